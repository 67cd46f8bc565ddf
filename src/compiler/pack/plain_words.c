/* What the scanner may pass: which pairs of bytes end a word and start nothing, and which plain
 * words can start a span all the same. Both are found by walking the shapes and the lexicon
 * together, as far as the eight bytes that the filter hashes. */
#include "compiler/pack/packer.h"
#include "core/text/ascii.h"

enum { HEAD = 8, MAX_VISITS = 2000000 };

/* A shape that more words than this reach is reached by words in general, as in an address. */
enum { MANY_WORDS = 500 };

typedef struct explorer {
    packer *p;
    bool *is_live;    /* for each shape: a rule for speaking can match from it */
    bool folds_latin; /* a Latin letter beyond ASCII may stand for any other in the lexicon */

    /* The rest is for one kind of word: before a space, or before any other sign. */
    bool before_sign;
    bool *can_end;         /* for each shape: a match can end with the word, or go on past it */
    bool *leads_somewhere; /* for each shape: it can do so after more letters */
    bool *takes_latin;     /* for each shape: the next of them can be a Latin one beyond ASCII */
    char word[HEAD];
    size_t n_visits;
} explorer;

/* ---- Steps ---- */

static uint32_t move_on(const packer *p, uint32_t shape, int32_t c)
{
    return packed_move(p, shape, packed_class(p, c));
}

static const pack_node *lexicon_root(const packer *p)
{
    return &p->lexicon.at[p->info.at->lexicon_roots[PACK_RIGHT]];
}

/* The child for a byte, if a key of one of the shape's tables lies that way. */
static const pack_node *child_of(const packer *p, const pack_shape *shape, const pack_node *here,
                                 uint32_t byte)
{
    const pack_node *child = &p->lexicon.at[here->base + byte];
    bool is_wanted =
        child->parent == here - p->lexicon.at &&
        pack_tables_meet(&p->table_sets.at[child->below], &p->table_sets.at[shape->table_set]);
    return is_wanted ? child : NULL;
}

/* The shape that follows the i-th of a shape's tables, if that has a key at the node; or else 0. */
static uint32_t after_table(const packer *p, const pack_shape *shape, uint32_t i,
                            const pack_node *here)
{
    const uint32_t *pair = &p->lists.at[shape->tables.first + 2 * i];
    return pack_has_table(p->lists.at, &p->table_sets.at[here->ends], pair[0]) ? pair[1] : 0;
}

/* Whether a rule for speaking matches at a shape; if `inside_word`, one that surely may end there.
 */
static bool accepts(const packer *p, uint32_t shape, bool inside_word)
{
    pack_range rules = p->shapes.at[shape].rules;
    for (uint32_t i = 0; i < rules.n && p->rules.n; i++) {
        const pack_rule *rule = &p->rules.at[p->lists.at[rules.first + i]];
        if (!rule->is_write_only &&
            (!inside_word || (rule->is_last_resort && !rule->speaking.conditions.n)))
            return true;
    }
    return false;
}

static bool is_sign(int c)
{
    return c > 0 && c < 0x80 && c != ' ' && !pack_is_plain(c, true) && !(c >= '0' && c <= '9');
}

static void find_live_shapes(explorer *e)
{
    const packer *p = e->p;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t shape = (uint32_t)p->shapes.n; shape-- > 1;) {
            pack_range tables = p->shapes.at[shape].tables;
            bool is_live = e->is_live[shape] || accepts(p, shape, false);
            for (uint32_t i = 0; i < tables.n && !is_live; i++)
                is_live = e->is_live[p->lists.at[tables.first + 2 * i + 1]];
            for (uint32_t i = 0; i < p->info.at->n_classes && !is_live; i++)
                is_live = e->is_live[packed_move(p, shape, i)];
            changed = changed || is_live != e->is_live[shape];
            e->is_live[shape] = is_live;
        }
    }
}

/* ---- Pairs ---- */

/* Whether a condition on the right may hold before a byte. A line break may be a tag, which to a
 * condition is a space. */
static bool may_hold(const packer *p, uint32_t condition, unsigned char next)
{
    const pack_shape *shape = &p->shapes.at[condition];
    if (shape->move & PACK_MOVE_ACCEPTS || shape->tables.n || shape->n_lookups)
        return true;
    if (next == '\n')
        return packed_move(p, condition, PACK_LINE_BREAK) || move_on(p, condition, ' ');
    return next < ' ' || next >= 0x80 || move_on(p, condition, next);
}

/* Whether a span may end at a shape, before a byte. A last resort for the comma of "5,7" needs a
 * digit next, and so stops no scan at ", ". SSML can waive the conditions of any other rule. */
static bool accepts_before(const packer *p, uint32_t shape, char next)
{
    pack_range rules = p->shapes.at[shape].rules;
    for (uint32_t i = 0; i < rules.n && p->rules.n; i++) {
        const pack_rule *rule = &p->rules.at[p->lists.at[rules.first + i]];
        bool may = !rule->is_write_only;
        for (uint32_t j = 0; may && rule->is_last_resort && j < rule->speaking.conditions.n; j++) {
            const pack_condition *c = &p->conditions.at[rule->speaking.conditions.first + j];
            may = c->side != PACK_RIGHT || c->negated || may_hold(p, c->shape, (unsigned char)next);
        }
        if (may)
            return true;
    }
    return false;
}

static bool shape_takes(const explorer *e, uint32_t shape, const char *text);

static bool node_takes(const explorer *e, const pack_shape *shape, const pack_node *here,
                       const char *text)
{
    if (!*text || (unsigned char)*text >= 0x80)
        return true;
    here = child_of(e->p, shape, here, (unsigned char)*text);
    for (uint32_t i = 0; here && i < shape->tables.n; i++) {
        uint32_t next = after_table(e->p, shape, i, here);
        if (accepts_before(e->p, next, text[1]) || shape_takes(e, next, text + 1))
            return true;
    }
    return here && node_takes(e, shape, here, text + 1);
}

/* Whether a match may take some of a text and end, or all of it. Beyond ASCII it may. */
static bool shape_takes(const explorer *e, uint32_t shape, const char *text)
{
    const packer *p = e->p;
    if (!e->is_live[shape] || !*text || (unsigned char)*text >= 0x80)
        return e->is_live[shape];
    uint32_t next = move_on(p, shape, *text);
    return accepts_before(p, next, text[1]) || shape_takes(e, next, text + 1) ||
           (p->shapes.at[shape].tables.n &&
            node_takes(e, &p->shapes.at[shape], lexicon_root(p), text));
}

/* For each shape, how many plain words lead to it, up to a little over MANY_WORDS. */
static uint32_t *count_words(const packer *p)
{
    uint32_t *counts = allocate(p->shapes.n, sizeof *counts);
    for (size_t len = 0; len < 2 * (size_t)HEAD; len++) {
        uint32_t *longer = allocate(p->shapes.n, sizeof *longer);
        for (int32_t c = 'A'; c <= 'z'; c++)
            longer[move_on(p, p->info.at->shape, c)] += pack_is_plain(c, true);
        for (uint32_t shape = 1; shape < p->shapes.n; shape++)
            for (int32_t c = 'a'; counts[shape] && c <= 'z'; c++)
                longer[move_on(p, shape, c)] += counts[shape];
        for (uint32_t shape = 1; shape < p->shapes.n; shape++)
            counts[shape] = longer[shape] > MANY_WORDS ? MANY_WORDS + 1 : longer[shape];
        mem_free(longer);
    }
    return counts;
}

static unsigned flags_of_pair(const explorer *e, const uint32_t *common, size_t n_common,
                              const char *pair)
{
    if (pair[0] == ' ' || pair[0] == '\n')
        return 0;
    if (!is_sign(pair[0]) || !pair[1])
        return PACK_PAIR_STARTS | PACK_PAIR_JOINS;
    unsigned flags = shape_takes(e, e->p->info.at->shape, pair) ? PACK_PAIR_STARTS : 0;
    for (size_t i = 0; i < n_common && !(flags & PACK_PAIR_JOINS); i++)
        flags |= shape_takes(e, common[i], pair) ? PACK_PAIR_JOINS : 0;
    return flags;
}

static void pack_pairs(const explorer *e)
{
    packer *p = e->p;
    uint32_t *counts = count_words(p);
    VEC(uint32_t) common = {0};
    for (uint32_t shape = 1; shape < p->shapes.n; shape++)
        if (counts[shape] > MANY_WORDS)
            PUSH(common, shape);
    for (unsigned i = 0; i < 1 << 16; i++) {
        if (i % 16 == 0)
            PUSH(p->pairs, 0);
        const char pair[] = {(char)(i >> 8), (char)i, '\0'};
        p->pairs.at[i / 16] |= flags_of_pair(e, common.at, common.n, pair) << i % 16 * 2;
    }
    VEC_FREE(common);
    mem_free(counts);
}

/* ---- Words ---- */

/* Whether a match can go on into what the scanner would pass after a word: from a node of the
 * shape's tables or, given NULL, from the shape. */
static bool goes_past_word(const explorer *e, uint32_t shape, const pack_node *here)
{
    const packer *p = e->p;
    for (int first = 1; first < 0x80; first++) {
        if (e->before_sign ? !is_sign(first) : first != ' ')
            continue;
        if (here ? !child_of(p, &p->shapes.at[shape], here, (uint32_t)first)
                 : !e->is_live[move_on(p, shape, first)])
            continue;
        for (int second = 0; second <= 0x80; second++) {
            const char pair[] = {(char)first, (char)second, '\0'};
            if (!(pack_pair_flags(p->pairs.at, pair) & PACK_PAIR_JOINS) &&
                (here ? node_takes(e, &p->shapes.at[shape], here, pair)
                      : shape_takes(e, shape, pair)))
                return true;
        }
    }
    return false;
}

static void mark(explorer *e, size_t len)
{
    uint32_t bit = pack_plain_bit(ascii_first(ascii_load(e->word), len), e->before_sign);
    e->p->plain_words.at[bit / 32] |= 1U << bit % 32;
}

static void mark_before_latin(explorer *e, size_t len)
{
    for (int first_byte = 0xC3; first_byte <= 0xC5; first_byte++) {
        e->word[len] = (char)first_byte;
        mark(e, len + 1);
    }
}

static void visit_shape(explorer *e, uint32_t shape, size_t len);

static void visit_node(explorer *e, uint32_t shape, const pack_node *here, size_t len)
{
    const packer *p = e->p;
    const pack_shape *tables = &p->shapes.at[shape];
    if (len == HEAD || goes_past_word(e, shape, here))
        mark(e, len);
    if (len == HEAD)
        return;
    for (uint32_t i = 0; i < tables->tables.n; i++)
        visit_shape(e, after_table(p, tables, i, here), len);
    if (e->folds_latin || child_of(p, tables, here, 0xC3) || child_of(p, tables, here, 0xC4) ||
        child_of(p, tables, here, 0xC5))
        mark_before_latin(e, len);
    for (int32_t c = 'A'; c <= 'z'; c++) {
        const pack_node *child = child_of(p, tables, here, (uint32_t)c);
        if (child && pack_is_plain(c, !len) && e->n_visits++ < MAX_VISITS) {
            e->word[len] = (char)c;
            visit_node(e, shape, child, len + 1);
        }
    }
}

static void visit_shape(explorer *e, uint32_t shape, size_t len)
{
    const packer *p = e->p;
    if (!e->leads_somewhere[shape])
        return;
    if (len && accepts(p, shape, true))
        e->n_visits = MAX_VISITS + 1; /* a last resort may take the start of any longer word */
    if (len == HEAD || e->can_end[shape])
        mark(e, len);
    if (len == HEAD)
        return;
    if (e->takes_latin[shape])
        mark_before_latin(e, len);
    for (int32_t c = 'A'; c <= 'z'; c++) {
        if (pack_is_plain(c, !len) && e->leads_somewhere[move_on(p, shape, c)] &&
            e->n_visits++ < MAX_VISITS) {
            e->word[len] = (char)c;
            visit_shape(e, move_on(p, shape, c), len + 1);
        }
    }
    if (p->shapes.at[shape].tables.n)
        visit_node(e, shape, lexicon_root(p), len);
}

static void find_leads(explorer *e)
{
    const packer *p = e->p;
    for (uint32_t shape = 1; shape < p->shapes.n; shape++) {
        e->can_end[shape] = accepts(p, shape, false) || goes_past_word(e, shape, NULL);
        e->leads_somewhere[shape] = e->can_end[shape] || shape == p->info.at->shape ||
                                    (p->shapes.at[shape].tables.n && e->is_live[shape]);
        e->takes_latin[shape] = false;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t shape = (uint32_t)p->shapes.n; shape-- > 1;) {
            for (int32_t c = PACK_LATIN_FIRST; c < PACK_LATIN_END && !e->takes_latin[shape]; c++)
                e->takes_latin[shape] =
                    pack_is_latin(c) && e->leads_somewhere[move_on(p, shape, c)];
            bool leads = e->leads_somewhere[shape] || e->takes_latin[shape];
            for (int32_t c = 'a'; c <= 'z' && !leads; c++)
                leads = e->leads_somewhere[move_on(p, shape, c)];
            changed = changed || leads != e->leads_somewhere[shape];
            e->leads_somewhere[shape] = leads;
        }
    }
}

static void pack_words(explorer *e, bool before_sign)
{
    e->before_sign = before_sign;
    e->n_visits = 0;
    find_leads(e);
    visit_shape(e, e->p->info.at->shape, 0);
    /* A rule that can start with any word leaves the scanner nothing to skip. */
    if (e->n_visits > MAX_VISITS)
        VEC_EACH (bits, e->p->plain_words)
            *bits |= 0x55555555U << before_sign;
}

void pack_plain_words(packer *p)
{
    bool *flags = allocate(4, p->shapes.n);
    explorer e = {.p = p,
                  .is_live = flags,
                  .can_end = flags + p->shapes.n,
                  .leads_somewhere = flags + 2 * p->shapes.n,
                  .takes_latin = flags + 3 * p->shapes.n};
    VEC_EACH (fold, p->folds)
        e.folds_latin = e.folds_latin || pack_is_latin((int32_t)fold->from);
    p->info.at->knows_latin_1 = true;
    find_live_shapes(&e);
    pack_pairs(&e);
    while (p->plain_words.n < PACK_N_PLAIN_WORDS)
        PUSH(p->plain_words, 0);
    pack_words(&e, false);
    pack_words(&e, true);
    mem_free(flags);
}
