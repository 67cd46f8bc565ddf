/* The lexicon: one trie for the keys of all the tables that patterns name. */
#include <stdlib.h>

#include "compiler/pack/packer.h"
#include "core/text/utf8.h"

typedef struct entry {
    const char *key; /* with its characters reversed, if it is read leftwards */
    uint32_t table;
} entry;

uint32_t table_number(packer *p, definition *table, place at)
{
    if (!table->table_number) {
        if (p->tables.n == LIMIT_PATTERN_TABLES)
            fail(at, "patterns can name at most %d tables", LIMIT_PATTERN_TABLES);
        PUSH(p->tables, table);
        table->table_number = (uint32_t)p->tables.n;
    }
    return table->table_number - 1;
}

uint16_t add_table_set(packer *p, const table_mask *tables, bool is_exact)
{
    pack_table_set set = {0};
    bool has_high = false;
    for (size_t i = 0; i < COUNT_OF(tables->bits); i++) {
        set.bits[i % COUNT_OF(set.bits)] |= tables->bits[i];
        has_high |= i >= COUNT_OF(set.bits) && tables->bits[i];
    }
    if (is_exact && has_high) {
        uint32_t members[LIMIT_PATTERN_TABLES];
        size_t n = 0;
        for (uint32_t table = 0; table < p->tables.n; table++)
            if (table_mask_has(tables, table))
                members[n++] = table;
        set.members = packer_list(p, members, n);
    }
    struct dict_entry *known = dict_entry(&p->table_set_numbers, KEY_OF(set));
    if (!known->number) {
        if (p->table_sets.n > UINT16_MAX)
            fail((place){p->b.g->files.at[0], 0}, "the tables overlap in too many ways");
        PUSH(p->table_sets, set);
        known->number = p->table_sets.n;
    }
    return (uint16_t)(known->number - 1);
}

static const char *reversed(const char *text)
{
    buf backwards = {0};
    for (size_t pos = strlen(text); pos;)
        buf_add_char(&backwards, utf8_previous(text, &pos));
    return finish_text(&backwards);
}

static int by_key(const void *a, const void *b)
{
    return strcmp(((const entry *)a)->key, ((const entry *)b)->key);
}

static void reserve_nodes(packer *p, size_t n)
{
    while (p->lexicon.n < n)
        PUSH(p->lexicon, (pack_node){.parent = PACK_NONE});
}

/* The first base, near the end of the array, at which these bytes all find free places. */
static size_t find_base(packer *p, const entry *const *starts, size_t n, size_t len)
{
    enum { LOOK_BACK = 700 };
    for (size_t base = p->lexicon.n > LOOK_BACK ? p->lexicon.n - LOOK_BACK : 2;; base++) {
        size_t i = 0;
        reserve_nodes(p, base + 256);
        while (i < n &&
               p->lexicon.at[base + (unsigned char)starts[i]->key[len]].parent == PACK_NONE)
            i++;
        if (i == n)
            return base;
    }
}

/* Fills in the node for the entries from `first` to `end`, which share their first `len` bytes. */
static void fill_node(packer *p, size_t index, const entry *first, const entry *end, size_t len)
{
    table_mask ends = {0};
    table_mask below = {0};
    VEC(const entry *) starts = {0};
    for (const entry *e = first; e < end; e++) {
        table_mask_add(&below, e->table);
        if (!e->key[len])
            table_mask_add(&ends, e->table);
        if (e->key[len] && (e == first || e[-1].key[len] != e->key[len]))
            PUSH(starts, e);
    }
    size_t base = find_base(p, starts.at, starts.n, len);
    p->lexicon.at[index].base = (uint32_t)base;
    p->lexicon.at[index].ends = add_table_set(p, &ends, true);
    p->lexicon.at[index].below = add_table_set(p, &below, false);
    VEC_EACH (start, starts)
        p->lexicon.at[base + (unsigned char)(*start)->key[len]].parent = (uint32_t)index;
    for (size_t i = 0; i < starts.n; i++)
        fill_node(p, base + (unsigned char)starts.at[i]->key[len], starts.at[i],
                  i + 1 < starts.n ? starts.at[i + 1] : end, len + 1);
    VEC_FREE(starts);
}

uint32_t pack_lexicon(packer *p, const table_mask *tables, pack_side side)
{
    VEC(entry) entries = {0};
    for (uint32_t table = 0; table < p->tables.n; table++) {
        if (tables && !table_mask_has(tables, table))
            continue;
        VEC_EACH (r, p->tables.at[table]->rows) {
            VEC_EACH (key, r->keys) {
                const char *text = (*key)->text;
                if (text && strlen(text) > LIMIT_SPAN_BYTES)
                    fail(r->at, "a key has at most %d bytes", LIMIT_SPAN_BYTES);
                if (text)
                    PUSH(entries, (entry){side == PACK_LEFT ? reversed(text) : text, table});
            }
        }
    }
    uint32_t root = 1 + side; /* below the lowest place that a child can have */
    reserve_nodes(p, 256);
    if (entries.n) {
        qsort(entries.at, entries.n, sizeof *entries.at, by_key);
        fill_node(p, root, entries.at, entries.at + entries.n, 0);
    }
    VEC_FREE(entries);
    return root;
}
