/* The scanner's filter: which plain words, followed by a space, can start a span. It is found by
 * walking the shapes and the lexicon together, as far as the eight bytes that the filter hashes. */
#include "compiler/packer.h"

enum { HEAD = 8, MAX_VISITS = 2000000 };

typedef struct explorer {
    packer *p;
    bool *leads_somewhere; /* for each shape: a match can go on past more letters from it */
    char word[HEAD];
    size_t n_visits;
} explorer;

static void visit_shape(explorer *e, uint32_t shape, size_t len);

static uint32_t move_on(const packer *p, uint32_t shape, char c)
{
    return p->moves.at[shape * p->info.at->n_classes + p->char_classes.at[(int)c]] &
           ~(uint32_t)PACK_SHAPE_NOTABLE;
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
    for (char c = ' '; c <= 'z'; c++) {
        const pack_node *child = &p->lexicon.at[here->base + (uint32_t)c];
        if (child->parent != here - p->lexicon.at ||
            !pack_tables_meet(&p->table_sets.at[child->below], &p->table_sets.at[shape->table_set]))
            continue;
        if (c == ' ')
            mark(e, len);
        if (is_plain(c, len) && e->n_visits++ < MAX_VISITS) {
            e->word[len] = c;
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
    for (char c = 'A'; c <= 'z'; c++) {
        if (is_plain(c, len) && e->leads_somewhere[move_on(p, shape, c)] &&
            e->n_visits++ < MAX_VISITS) {
            e->word[len] = c;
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
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t shape = 1; shape < p->shapes.n; shape++) {
            bool leads = word_can_end_at(p, shape) || p->shapes.at[shape].tables.n;
            for (char c = 'a'; c <= 'z'; c++)
                leads = leads || e.leads_somewhere[move_on(p, shape, c)];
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
}
