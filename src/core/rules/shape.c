/* Matching shapes. The automaton is deterministic over characters; a table entry, looked up in the
 * lexicon, opens a second way on from the same place. */
#include "core/rules/shape.h"

#include "core/pack/dictionary.h"

#define INLINE static inline __attribute__((always_inline))

typedef struct search {
    shape_matcher *m;
    size_t origin, max_len;
    shape_points *found;
    const char *start; /* the text at the origin */
    size_t in_sight;   /* how many bytes from there are within both the text and max_len */
    bool is_beside;
} search;

enum { AT_LINE_EDGE = -1, OUT_OF_SIGHT = -2 };
enum { SOON_BYTES = 32 };

/* The offset of the byte that lies len bytes from the origin. */
static size_t offset_of(const search *s, pack_side side, size_t len)
{
    return side == PACK_RIGHT ? s->origin + len : s->origin - 1 - len;
}

static bool is_in_tag(const shape_matcher *m, size_t pos)
{
    return m->with_tags && m->with_tags[pos] != m->text.at[pos];
}

/* To a condition, tags and the spaces around them are one space: "Dr. <break/> Lee" is "Dr. Lee".
 * Moves *len past those that lie there. True if their space has not been read yet. */
static bool pass_tags(const search *s, pack_side side, size_t *len)
{
    const shape_matcher *m = s->m;
    bool needs_space = !*len || m->text.at[offset_of(s, side, *len - 1)] != ' ';
    while (*len < s->in_sight &&
           (m->text.at[offset_of(s, side, *len)] == ' ' || is_in_tag(m, offset_of(s, side, *len))))
        ++*len;
    return needs_space;
}

/* Reads the character that lies *len bytes from the origin, and counts it. */
INLINE int32_t read_char(const search *s, pack_side side, size_t *len)
{
    if (*len < s->in_sight) {
        signed char byte =
            (signed char)(side == PACK_RIGHT ? s->start[*len] : *(s->start - 1 - *len));
        if (__builtin_expect(byte > '\r', 1)) {
            ++*len;
            return byte;
        }
        if (byte == '\n' && s->is_beside && is_in_tag(s->m, offset_of(s, side, *len)) &&
            pass_tags(s, side, len))
            return ' ';
    }
    shape_matcher *m = s->m;
    size_t pos = side == PACK_RIGHT ? s->origin + *len : s->origin - *len;
    if (side == PACK_RIGHT && pos == m->text.len && !m->final) {
        m->pending = true;
        return OUT_OF_SIGHT;
    }
    if (*len >= s->max_len)
        return OUT_OF_SIGHT;
    if (pos == (side == PACK_RIGHT ? m->text.len : 0))
        return AT_LINE_EDGE;
    int32_t c = side == PACK_RIGHT ? utf8_next(m->text.at, &pos) : utf8_previous(m->text.at, &pos);
    if (c == '\n' || c == '\r')
        return AT_LINE_EDGE;
    *len = side == PACK_RIGHT ? pos - s->origin : s->origin - pos;
    return c;
}

/* Keeps points sorted by length, without repeats. */
static void insert_point(shape_matcher *m, shape_points *points, size_t len, uint32_t shape)
{
    size_t at = points->n;
    while (at && points->at[at - 1].len > len)
        at--;
    for (size_t i = at; i && points->at[i - 1].len == len; i--)
        if (points->at[i - 1].shape == shape)
            return;
    if (!VEC_RESERVE(*points, points->n + 1)) {
        m->failed = true;
        return;
    }
    for (size_t i = points->n++; i > at; i--)
        points->at[i] = points->at[i - 1];
    points->at[at] = (shape_point){(uint32_t)len, shape};
}

INLINE void add_point(shape_matcher *m, shape_points *points, size_t len, uint32_t shape)
{
    size_t n = points->n;
    if (n == points->cap || (n && points->at[n - 1].len >= len))
        insert_point(m, points, len, shape);
    else
        points->at[points->n++] = (shape_point){(uint32_t)len, shape};
}

INLINE uint32_t child_for_byte(const pack *p, uint32_t node, unsigned byte)
{
    uint32_t child = p->lexicon[node].base + byte;
    return p->lexicon[child].parent == node ? child : 0;
}

/* Node 0 is no node, and has no children. */
INLINE uint32_t child_of(const pack *p, uint32_t node, int32_t c)
{
    if (c < 0x80)
        return child_for_byte(p, node, (unsigned)c);
    unsigned n_trail = c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
    node = child_for_byte(p, node, (0xFF80U >> n_trail | (unsigned)c >> 6 * n_trail) & 0xFF);
    while (n_trail--)
        node = child_for_byte(p, node, 0x80 | ((unsigned)c >> 6 * n_trail & 0x3F));
    return node;
}

static void open_tables(shape_matcher *m, const pack_shape *shape, const pack_table_set *ends,
                        size_t len)
{
    const uint32_t *pair = m->pack->lists + shape->tables.first;
    const pack_table_set *wanted = &m->pack->table_sets[shape->table_set];
    /* Where rules start there are dozens of tables, and a key is in one or two of them. */
    uint32_t n_left = ends->members.n;
    for (unsigned i = 0; !ends->members.n && i < COUNT_OF(ends->bits); i++)
        n_left += (uint32_t)__builtin_popcountll(ends->bits[i] & wanted->bits[i]);
    for (const uint32_t *end = pair + 2 * (size_t)shape->tables.n; n_left && pair < end;
         pair += 2) {
        if (pack_has_table(m->pack->lists, ends, pair[0])) {
            add_point(m, &m->open, len, pair[1]);
            n_left--;
        }
    }
}

/* Whether a match could go on from a shape with a character, or end before it. */
static bool may_go_on(const pack *p, uint32_t shape, int32_t last, int32_t next)
{
    uint32_t move = p->shapes[shape].move;
    return next < 0 ||
           pack_row_move(pack_row(p->moves, move), p->columns, pack_char_class(p, next)) ||
           (move & PACK_MOVE_ACCEPTS && !(pack_char_flags(p, last) & PACK_CHAR_WORD &&
                                          pack_char_flags(p, next) & PACK_CHAR_WORD));
}

/* The dictionary is asked only about a stretch after which the pattern can go on, so as a rule
 * about the whole word alone. */
static void follow_lookup(const search *s, pack_side side, const uint32_t *pair, size_t start)
{
    shape_matcher *m = s->m;
    const pack *p = m->pack;
    const pack_lookup *lookup = &p->lookups[pair[0]];
    const pack_dictionary *d = &p->dictionaries[lookup->dictionary];
    size_t read = start;
    int32_t c = read_char(s, side, &read);
    for (size_t n = 0; n < d->longest && c >= 0 && dictionary_may_hold(d, pack_fold_char(p, c));
         n++) {
        size_t len = read;
        int32_t last = c;
        c = read_char(s, side, &read);
        size_t first = side == PACK_RIGHT ? s->origin + start : s->origin - len;
        if (may_go_on(p, pair[1], last, c) &&
            dictionary_matches(p, lookup, m->text, first, first + len - start))
            add_point(m, &m->open, len, pair[1]);
    }
}

INLINE void follow_tables(const search *s, pack_side side, const pack_shape *shape, size_t len)
{
    const pack *p = s->m->pack;
    for (size_t i = 0; i < shape->n_lookups; i++)
        follow_lookup(s, side, p->lists + shape->tables.first + 2 * (shape->tables.n + i), len);
    const pack_table_set *wanted = &p->table_sets[shape->table_set];
    uint32_t node = p->info->lexicon_roots[side];
    for (int32_t c; (c = read_char(s, side, &len)) >= 0;) {
        node = child_of(p, node, pack_fold_char(p, c));
        if (!pack_tables_meet(&p->table_sets[p->lexicon[node].below], wanted))
            return;
        const pack_table_set *ends = &p->table_sets[p->lexicon[node].ends];
        if (pack_tables_meet(ends, wanted))
            open_tables(s->m, shape, ends, len);
    }
}

INLINE void follow_characters(const search *s, pack_side side, shape_point from)
{
    const pack *p = s->m->pack;
    size_t len = from.len;
    for (uint32_t move = p->shapes[from.shape].move; move >> PACK_MOVE_FLAG_BITS;) {
        const uint32_t *row = pack_row(p->moves, move);
        size_t row_len = len;
        if (move & PACK_MOVE_ACCEPTS)
            add_point(s->m, s->found, len, row[PACK_ROW_SHAPE]);
        int32_t c = read_char(s, side, &len);
        if (c < 0) {
            move = pack_row_move(row, p->columns, PACK_LINE_BREAK);
            if (c == AT_LINE_EDGE && move & PACK_MOVE_ACCEPTS)
                add_point(s->m, s->found, len, pack_row(p->moves, move)[PACK_ROW_SHAPE]);
            return;
        }
        move = pack_row_move(row, p->columns, pack_char_class(p, c));
        if (move & PACK_MOVE_TABLES)
            follow_tables(s, side, &p->shapes[row[PACK_ROW_SHAPE]], row_len);
    }
}

/* Taking the open points nearest first means that none is ever opened twice. */
INLINE void search_from(shape_matcher *m, pack_side side, uint32_t shape, size_t pos,
                        size_t max_len, bool is_beside, shape_points *found)
{
    size_t left = side == PACK_RIGHT ? m->text.len - pos : pos;
    const search s = {
        m, pos, max_len, found, m->text.at + pos, left < max_len ? left : max_len, is_beside};
    shape_point point = {0, shape};
    found->n = m->open.n = 0;
    for (size_t i = 0;; point = m->open.at[i++]) {
        follow_characters(&s, side, point);
        if (i == m->open.n)
            return;
    }
}

void shape_match(shape_matcher *m, uint32_t shape, size_t pos, size_t max_len, shape_points *found)
{
    search_from(m, PACK_RIGHT, shape, pos, max_len, false, found);
}

/* Most conditions fail within a few ASCII characters, and this finds that out at little cost. It
 * gives up after a few more, or each number of "1-1-1-…" would read all the rest. */
INLINE bool soon_fails(const shape_matcher *m, uint32_t shape, pack_side side, size_t pos)
{
    const pack *p = m->pack;
    const signed char *text = (const signed char *)m->text.at;
    size_t left = side == PACK_RIGHT ? m->text.len - pos : pos;
    size_t reach = left < SOON_BYTES ? left : SOON_BYTES;
    size_t stop = side == PACK_RIGHT ? pos + reach : pos - reach;
    for (uint32_t move = p->shapes[shape].move; move;) {
        if (move & (PACK_MOVE_ACCEPTS | PACK_MOVE_TABLES) || pos == stop)
            return false;
        signed char byte = text[side == PACK_RIGHT ? pos++ : --pos];
        if (byte <= '\r')
            return false;
        move = pack_row_move(pack_row(p->moves, move), p->columns, pack_char_class(p, byte));
    }
    return true;
}

static bool search_beside(shape_matcher *m, uint32_t shape, pack_side side, size_t pos, size_t *len)
{
    bool was_pending = m->pending;
    if (side == PACK_RIGHT)
        search_from(m, PACK_RIGHT, shape, pos, LIMIT_REACH_BYTES, true, &m->found);
    else
        search_from(m, PACK_LEFT, shape, pos, LIMIT_REACH_BYTES, true, &m->found);
    VEC_EACH (point, m->found) {
        size_t edge = side == PACK_RIGHT ? pos + point->len : pos - point->len;
        if (point->len < LIMIT_REACH_BYTES && pack_inside_word(m->pack, m->text, edge))
            continue;
        /* What is still to come cannot undo a match that has text beyond it. */
        if (edge < m->text.len)
            m->pending = was_pending;
        *len = point->len;
        return true;
    }
    return false;
}

INLINE bool is_beside(shape_matcher *m, uint32_t shape, pack_side side, size_t pos, size_t *len)
{
    bool fails = side == PACK_RIGHT ? soon_fails(m, shape, PACK_RIGHT, pos)
                                    : soon_fails(m, shape, PACK_LEFT, pos);
    return !fails && search_beside(m, shape, side, pos, len);
}

bool shape_is_beside(shape_matcher *m, uint32_t shape, pack_side side, size_t pos, size_t *len)
{
    return is_beside(m, shape, side, pos, len);
}

/* Either `rule` or `class_name`, if it is given, says which rules count. */
static bool is_whole(shape_matcher *m, uint32_t shape, slice text, uint32_t rule,
                     const char *class_name)
{
    const pack *p = m->pack;
    slice outer_text = m->text;
    bool outer_final = m->final;
    m->text = text;
    m->final = true;
    shape_match(m, shape, 0, text.len + 1, &m->found);
    m->text = outer_text;
    m->final = outer_final;
    for (size_t i = m->found.n; i-- > 0 && m->found.at[i].len == text.len;) {
        pack_range rules = p->shapes[m->found.at[i].shape].rules;
        for (uint32_t j = 0; j < rules.n; j++) {
            uint32_t found = p->lists[rules.first + j];
            if (class_name ? !strcmp(pack_string(p, p->rules[found].class_name), class_name)
                           : rule == PACK_NONE || found == rule)
                return true;
        }
    }
    return false;
}

bool shape_is_whole(shape_matcher *m, uint32_t shape, slice text, uint32_t rule)
{
    return is_whole(m, shape, text, rule, NULL);
}

bool shape_is_of_class(shape_matcher *m, slice text, const char *class_name)
{
    return is_whole(m, m->pack->info->shape, text, PACK_NONE, class_name);
}

INLINE bool condition_matches(shape_matcher *m, const pack_condition *c, size_t start, size_t end,
                              slice written)
{
    size_t len;
    return c->side == PACK_WHOLE
               ? shape_is_whole(m, c->shape, written, PACK_NONE)
               : is_beside(m, c->shape, c->side, c->side == PACK_LEFT ? start : end, &len);
}

bool shape_settles_guess(shape_matcher *m, const pack_guard *guard, size_t start, size_t end,
                         slice written)
{
    const pack_condition *c = m->pack->conditions + guard->conditions.first;
    for (uint32_t i = 0; i < guard->conditions.n; i++, c++)
        if (c->negated == PACK_CONDITION_SETTLES && condition_matches(m, c, start, end, written))
            return true;
    return false;
}

const pack_condition *shape_failed_condition(shape_matcher *m, const pack_guard *guard,
                                             size_t start, size_t end, slice written)
{
    const pack_condition *c = m->pack->conditions + guard->conditions.first;
    for (const pack_condition *last = c + guard->conditions.n; c < last;) {
        const pack_condition *first = c++;
        bool is_cue = first->negated == PACK_CONDITION_CUE;
        if (first->negated > 1 && !is_cue)
            continue;
        bool holds = condition_matches(m, first, start, end, written) != (first->negated == 1);
        for (; is_cue && c < last && c->negated == PACK_CONDITION_CUE; c++)
            holds = holds || condition_matches(m, c, start, end, written);
        if (!holds)
            return first;
    }
    return NULL;
}

bool shape_is_key(const pack *p, uint32_t table, slice text)
{
    uint32_t node = p->info->lexicon_roots[PACK_RIGHT];
    for (size_t pos = 0; node && pos < text.len; pos++)
        node = child_for_byte(p, node, (unsigned char)text.at[pos]);
    return pack_has_table(p->lists, &p->table_sets[p->lexicon[node].ends], table);
}

void shape_matcher_free(shape_matcher *m)
{
    VEC_FREE(m->open);
    VEC_FREE(m->found);
}
