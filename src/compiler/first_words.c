/* The index that `write` scans with: which rules can start with which spoken word. */
#include "compiler/packer.h"
#include "text/utf8.h"

/* A word is known by its first eight bytes, and its last character there may need three more. */
enum { HEAD = 8, MAX_VISITS = 200000 };

/* A point in a template, inside a map unless `state` is 0. It is compared by its bytes. */
typedef struct point {
    uint32_t item, state;
    uint32_t len;
    char word[HEAD + 4];
} point;

typedef struct explorer {
    packer *p;
    dict seen;
    VEC(uint32_t) buckets;
} explorer;

static void visit(explorer *e, point at);

static bool is_word_char(const packer *p, int32_t c)
{
    size_t block = p->char_blocks.at[c >> PACK_BLOCK_BITS];
    uint8_t class =
        p->char_classes.at[block << PACK_BLOCK_BITS | (size_t)c % (1 << PACK_BLOCK_BITS)];
    return p->info.at->class_flags[class] & PACK_CHAR_WORD;
}

static void mark(explorer *e, const point *at)
{
    if (at->len)
        PUSH(e->buckets, pack_hash_word(at->word, at->len, PACK_FIRST_WORD_BITS));
}

/* Adds a byte to the word. False if that has settled it. */
static bool add_byte(explorer *e, point *at, char byte)
{
    if (byte == ' ' && !at->len)
        return true;
    at->word[at->len++] = byte;
    slice word = {at->word, at->len};
    size_t whole = utf8_valid_prefix(word);
    if (whole < word.len)
        return word.len - whole < 4 && at->len < sizeof at->word;
    if (!is_word_char(e->p, utf8_previous(word.at, &whole)))
        at->len = (uint32_t)whole;
    else if (at->len < HEAD)
        return true;
    mark(e, at);
    return false;
}

static void follow_arc(explorer *e, point at, const pack_arc *arc, unsigned first)
{
    if (arc->high && !add_byte(e, &at, (char)first))
        return;
    for (unsigned i = 0; i < arc->n_in; i++)
        if (!add_byte(e, &at, e->p->strings.at[arc->text + i]))
            return;
    at.state = arc->next;
    visit(e, at);
}

static void visit_state(explorer *e, point at)
{
    const pack_state *state = &e->p->states.at[at.state];
    for (uint32_t i = 0; i < state->n_arcs; i++) {
        const pack_arc *arc = &e->p->arcs.at[state->first_arc + i];
        for (unsigned byte = arc->low; byte <= arc->high; byte++)
            follow_arc(e, at, arc, byte);
    }
    if (state->is_final) {
        at.item = e->p->items.at[at.item].next;
        at.state = 0;
        visit(e, at);
    }
}

static void visit(explorer *e, point at)
{
    if (e->seen.n > MAX_VISITS || dict_entry(&e->seen, KEY_OF(at))->number++)
        return;
    const pack_item *item = &e->p->items.at[at.item];
    if (at.state) {
        visit_state(e, at);
    } else if (item->kind == PACK_ITEM_END) {
        mark(e, &at);
    } else if (item->kind >= PACK_ITEM_FEATURES) {
        at.item = item->next;
        visit(e, at);
        at.item = item->other;
        if (item->kind != PACK_ITEM_FEATURES)
            visit(e, at);
    } else if (item->heard) {
        at.state = item->heard;
        visit(e, at);
    }
}

void pack_first_words(packer *p)
{
    pack_info *info = p->info.at;
    while (p->first_words.n < 1U << PACK_FIRST_WORD_BITS)
        PUSH(p->first_words, 0);
    for (uint32_t i = 0; i < info->write_order.n; i++) {
        const pack_rule *rule = &p->rules.at[p->lists.at[info->write_order.first + i]];
        uint64_t bit = (uint64_t)1 << i % 64;
        explorer e = {.p = p};
        for (uint32_t j = 0; j < rule->says.n; j++)
            if (!p->templates.at[rule->says.first + j].is_one_way)
                visit(&e, (point){.item = p->templates.at[rule->says.first + j].item});
        if (e.seen.n > MAX_VISITS)
            info->any_first_word |= bit;
        else
            VEC_EACH (bucket, e.buckets)
                p->first_words.at[*bucket] |= bit;
        VEC_FREE(e.buckets);
    }
}
