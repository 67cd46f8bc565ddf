/* Matching shapes. Their sets take characters and table entries alike; a word of a dictionary opens
 * a second way on from the same place. */
#include "core/rules/shape.h"

#define INLINE static inline __attribute__((always_inline))

typedef struct search {
    shape_matcher *m;
    shape_sets *sets;
    size_t origin, max_len;
    shape_points *found;
    const char *start; /* the text at the origin */
    size_t in_sight;   /* how many bytes from there are within both the text and max_len */
    bool is_beside;
} search;

enum { AT_LINE_EDGE = -1, OUT_OF_SIGHT = -2 };

/* Nearly every condition that fails does so this near. */
enum { SIEVE_BYTES = 12 };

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

/* Keeps points sorted by length, one for each. */
static void insert_point(shape_matcher *m, shape_sets *sets, shape_points *points, size_t len,
                         shape_set set)
{
    size_t at = points->n;
    while (at && points->at[at - 1].len > len)
        at--;
    if (at && points->at[at - 1].len == len) {
        points->at[at - 1].set = shape_sets_move(sets, points->at[at - 1].set, SET_ON_UNION, set);
        return;
    }
    if (!VEC_RESERVE(*points, points->n + 1)) {
        m->failed = true;
        return;
    }
    for (size_t i = points->n++; i > at; i--)
        points->at[i] = points->at[i - 1];
    points->at[at] = (shape_point){(uint32_t)len, set};
}

INLINE void add_point(const search *s, shape_points *points, size_t len, shape_set set)
{
    size_t n = points->n;
    if (n == points->cap || (n && points->at[n - 1].len >= len))
        insert_point(s->m, s->sets, points, len, set);
    else
        points->at[points->n++] = (shape_point){(uint32_t)len, set};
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
            dictionary_allows(
                p, lookup,
                word_memo_readings(&m->words, p, lookup, m->text, first, first + len - start)))
            add_point(s, &m->open, len, shape_sets_move(s->sets, 0, SET_ON_SHAPE, pair[1]));
    }
}

/* For the shapes of a set from which the character c may start a word of a dictionary. */
static void follow_lookups(search s, pack_side side, shape_point from, int32_t c)
{
    const pack *p = s.m->pack;
    for (size_t i = 0, n = 1; i < n; i++) {
        shape_thread thread = shape_sets_threads(s.sets, from.set, &n)[i];
        const uint32_t *row = pack_row(p->moves, thread.move);
        if (thread.node ||
            !(pack_row_move(row, p->columns, pack_char_class(p, c)) & PACK_MOVE_TABLES))
            continue;
        const pack_shape *shape = &p->shapes[row[PACK_ROW_SHAPE]];
        for (size_t j = 0; j < shape->n_lookups; j++)
            follow_lookup(&s, side, p->lists + shape->tables.first + 2 * (shape->tables.n + j),
                          from.len);
    }
}

INLINE shape_set move_on(shape_sets *sets, shape_set set, pack_side side, int32_t c)
{
    return shape_sets_move(sets, set, side == PACK_RIGHT ? SET_ON_RIGHT : SET_ON_LEFT,
                           c == AT_LINE_EDGE ? SET_LINE_EDGE : (uint32_t)c);
}

INLINE size_t edge_of(const search *s, pack_side side, size_t len)
{
    return side == PACK_RIGHT ? s->origin + len : s->origin - len;
}

/* Whether a condition's match of this length ends at the edge of a word. */
INLINE bool holds_at(const search *s, pack_side side, size_t len)
{
    return len >= LIMIT_REACH_BYTES ||
           !pack_inside_word(s->m->pack, s->m->text, edge_of(s, side, len));
}

/* A condition needs only its shortest match, unless more text might undo that. */
INLINE void follow_characters(const search *s, pack_side side, shape_point from)
{
    size_t len = from.len;
    for (shape_set set = from.set; set >> SET_FLAG_BITS;) {
        if (set & SET_ACCEPTS && (!s->is_beside || holds_at(s, side, len))) {
            add_point(s, s->found, len, set);
            if (s->is_beside && edge_of(s, side, len) < s->m->text.len)
                return;
        }
        shape_point before = {(uint32_t)len, set};
        int32_t c = read_char(s, side, &len);
        if (c < 0) {
            if (c == AT_LINE_EDGE && (set = move_on(s->sets, set, side, c)) & SET_ACCEPTS)
                add_point(s, s->found, len, set);
            return;
        }
        set = move_on(s->sets, set, side, c);
        if (set & SET_LOOKS_UP)
            follow_lookups(*s, side, before, c);
    }
}

INLINE search search_at(shape_matcher *m, shape_sets *sets, pack_side side, size_t pos,
                        size_t max_len, bool is_beside, shape_points *found)
{
    size_t left = side == PACK_RIGHT ? m->text.len - pos : pos;
    return (search){
        m, sets, pos, max_len, found, m->text.at + pos, left < max_len ? left : max_len, is_beside};
}

/* Taking the open points nearest first means that none is ever opened twice. */
INLINE void search_from(const search s, pack_side side, uint32_t shape)
{
    shape_matcher *m = s.m;
    s.found->n = m->open.n = 0;
    if (shape_sets_begin(s.sets, m->pack)) {
        shape_point point = {0, shape_sets_move(s.sets, 0, SET_ON_SHAPE, shape)};
        for (size_t i = 0;; point = m->open.at[i++]) {
            follow_characters(&s, side, point);
            if (i == m->open.n)
                break;
        }
    }
    m->failed |= s.sets->failed;
}

void shape_match(shape_matcher *m, size_t pos, size_t max_len, shape_points *found)
{
    search_from(search_at(m, &m->spans, PACK_RIGHT, pos, max_len, false, found), PACK_RIGHT,
                m->pack->info->shape);
}

INLINE uint64_t sift(shape_matcher *m, shape_set sieve, pack_side side, size_t pos)
{
    const search s = search_at(m, &m->spans, side, pos, LIMIT_REACH_BYTES, true, NULL);
    bool was_pending = m->pending;
    shape_set set = sieve;
    int32_t c = 0;
    for (size_t len = 0; !(set & SET_IS_SIFTED) && len < SIEVE_BYTES && c != AT_LINE_EDGE &&
                         (c = read_char(&s, side, &len)) != OUT_OF_SIGHT;)
        set = move_on(s.sets, set, side, c);
    m->pending = was_pending;
    return shape_sets_facts(s.sets, sieve)->tags & ~shape_sets_facts(s.sets, set)->tags;
}

uint64_t shape_sift(shape_matcher *m, shape_set sieve, pack_side side, size_t pos)
{
    uint64_t failing =
        side == PACK_RIGHT ? sift(m, sieve, PACK_RIGHT, pos) : sift(m, sieve, PACK_LEFT, pos);
    m->failed |= m->spans.failed;
    return failing;
}

INLINE bool is_beside(shape_matcher *m, uint32_t shape, pack_side side, size_t pos, size_t *len)
{
    const search s = search_at(m, &m->others, side, pos, LIMIT_REACH_BYTES, true, &m->found);
    bool was_pending = m->pending;
    search_from(s, side, shape);
    if (!m->found.n)
        return false;
    *len = m->found.at[0].len;
    /* What is still to come cannot undo a match that has text beyond it. */
    if (edge_of(&s, side, *len) < m->text.len)
        m->pending = was_pending;
    return true;
}

bool shape_is_beside(shape_matcher *m, uint32_t shape, pack_side side, size_t pos, size_t *len)
{
    return side == PACK_RIGHT ? is_beside(m, shape, PACK_RIGHT, pos, len)
                              : is_beside(m, shape, PACK_LEFT, pos, len);
}

bool shape_may_precede(shape_matcher *m, uint32_t shape, slice ending)
{
    shape_sets *sets = &m->others;
    shape_set set =
        shape_sets_begin(sets, m->pack) ? shape_sets_move(sets, 0, SET_ON_SHAPE, shape) : 0;
    while (ending.len && set >> SET_FLAG_BITS && !(set & (SET_ACCEPTS | SET_LOOKS_UP)))
        set = move_on(sets, set, PACK_LEFT, (unsigned char)ending.at[--ending.len]);
    m->failed |= sets->failed;
    return set != 0;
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
    search_from(search_at(m, &m->others, PACK_RIGHT, 0, text.len + 1, false, &m->found), PACK_RIGHT,
                shape);
    m->text = outer_text;
    m->final = outer_final;
    if (!m->found.n || m->found.at[m->found.n - 1].len != text.len)
        return false;
    pack_range rules = shape_sets_facts(&m->others, m->found.at[m->found.n - 1].set)->rules;
    for (uint32_t i = 0; i < rules.n; i++) {
        uint32_t found = m->others.rules.at[rules.first + i];
        if (class_name ? !strcmp(pack_string(p, p->rules[found].class_name), class_name)
                       : rule == PACK_NONE || found == rule)
            return true;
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
               : shape_is_beside(m, c->shape, c->side, c->side == PACK_LEFT ? start : end, &len);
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
        node = shape_child_for_byte(p, node, (unsigned char)text.at[pos]);
    return pack_has_table(p->lists, &p->table_sets[p->lexicon[node].ends], table);
}

void shape_matcher_free(shape_matcher *m)
{
    VEC_FREE(m->open);
    VEC_FREE(m->found);
    shape_sets_free(&m->spans);
    shape_sets_free(&m->others);
    word_memo_free(&m->words);
}
