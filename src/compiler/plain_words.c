/* The scanner's filter: which plain words, followed by a space, can start a span. It is found by
 * walking the shapes and the lexicon together, as far as the eight bytes that the filter hashes. */
#include "compiler/packer.h"

enum { HEAD = 8, MAX_VISITS = 2000000, LATIN_FIRST = 0x100, LATIN_END = 0x180 };

typedef struct explorer {
    packer *p;
    bool *leads_somewhere; /* for each shape: a match can go on past more letters from it */
    bool *takes_latin;     /* for each shape: it can do so by a letter of Latin Extended-A */
    bool folds_latin;      /* such a letter may stand for any other in the lexicon */
    char word[HEAD];
    size_t n_visits;
} explorer;

static void visit_shape(explorer *e, uint32_t shape, size_t len);

static uint32_t move_on(const packer *p, uint32_t shape, int32_t c)
{
    size_t block = (size_t)p->char_blocks.at[c >> PACK_BLOCK_BITS] << PACK_BLOCK_BITS;
    size_t char_class = p->char_classes.at[block | (size_t)(c % (1 << PACK_BLOCK_BITS))];
    return p->moves.at[shape * p->info.at->n_classes + char_class] & ~(uint32_t)PACK_SHAPE_NOTABLE;
}

static bool is_plain(int32_t c, size_t len)
{
    return (c >= 'a' && c <= 'z') || (!len && c >= 'A' && c <= 'Z');
}

static bool word_can_end_at(const packer *p, uint32_t shape)
{
    return p->shapes.at[shape].rules.n || move_on(p, shape, ' ');
}

static void mark(explorer *e, size_t len)
{
    uint32_t bit = pack_hash_word(e->word, len, PACK_PLAIN_BITS);
    e->p->plain_words.at[bit / 8] |= (uint8_t)(1U << bit % 8);
}

static void mark_before_latin(explorer *e, size_t len)
{
    for (int first_byte = 0xC4; first_byte <= 0xC5; first_byte++) {
        e->word[len] = (char)first_byte;
        mark(e, len + 1);
    }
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

static void visit_node(explorer *e, const pack_shape *shape, const pack_node *here, size_t len)
{
    const packer *p = e->p;
    if (len == HEAD) {
        mark(e, len);
        return;
    }
    for (uint32_t i = 0; i < shape->tables.n; i++)
        if (pack_has_table(&p->table_sets.at[here->ends], p->lists.at[shape->tables.first + 2 * i]))
            visit_shape(e, p->lists.at[shape->tables.first + 2 * i + 1], len);
    if (e->folds_latin || child_of(p, shape, here, 0xC4) || child_of(p, shape, here, 0xC5))
        mark_before_latin(e, len);
    for (int32_t c = ' '; c <= 'z'; c++) {
        const pack_node *child = child_of(p, shape, here, (uint32_t)c);
        if (!child)
            continue;
        if (c == ' ')
            mark(e, len);
        if (is_plain(c, len) && e->n_visits++ < MAX_VISITS) {
            e->word[len] = (char)c;
            visit_node(e, shape, child, len + 1);
        }
    }
}

static void visit_shape(explorer *e, uint32_t shape, size_t len)
{
    const packer *p = e->p;
    if (len == HEAD || word_can_end_at(p, shape))
        mark(e, len);
    if (len == HEAD)
        return;
    if (e->takes_latin[shape])
        mark_before_latin(e, len);
    for (int32_t c = 'A'; c <= 'z'; c++) {
        if (is_plain(c, len) && e->leads_somewhere[move_on(p, shape, c)] &&
            e->n_visits++ < MAX_VISITS) {
            e->word[len] = (char)c;
            visit_shape(e, move_on(p, shape, c), len + 1);
        }
    }
    if (p->shapes.at[shape].tables.n)
        visit_node(e, &p->shapes.at[shape], &p->lexicon.at[p->info.at->lexicon_roots[PACK_RIGHT]],
                   len);
}

void pack_plain_words(packer *p)
{
    explorer e = {.p = p, .leads_somewhere = allocate(p->shapes.n, sizeof(bool))};
    e.takes_latin = allocate(p->shapes.n, sizeof(bool));
    VEC_EACH (fold, p->folds)
        e.folds_latin = e.folds_latin || (fold->from >= LATIN_FIRST && fold->from < LATIN_END);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t shape = 1; shape < p->shapes.n; shape++) {
            bool leads = word_can_end_at(p, shape) || p->shapes.at[shape].tables.n;
            for (int32_t c = 'a'; c <= 'z'; c++)
                leads = leads || e.leads_somewhere[move_on(p, shape, c)];
            for (int32_t c = LATIN_FIRST; c < LATIN_END && !e.takes_latin[shape]; c++)
                e.takes_latin[shape] = e.leads_somewhere[move_on(p, shape, c)];
            leads = leads || e.takes_latin[shape];
            changed = changed || leads != e.leads_somewhere[shape];
            e.leads_somewhere[shape] = leads;
        }
    }
    while (p->plain_words.n < (1U << PACK_PLAIN_BITS) / 8)
        PUSH(p->plain_words, 0);
    visit_shape(&e, p->info.at->shape, 0);
    /* A rule that can start with any word leaves the scanner nothing to skip. */
    if (e.n_visits > MAX_VISITS)
        memset(p->plain_words.at, 0xFF, p->plain_words.n);
    mem_free(e.leads_somewhere);
    mem_free(e.takes_latin);
}
