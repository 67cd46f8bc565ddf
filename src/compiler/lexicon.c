/* The lexicon: one trie for the keys of all the tables that patterns name. */
#include <stdlib.h>

#include "compiler/packer.h"
#include "text/utf8.h"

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

uint32_t add_table_set(packer *p, const pack_table_set *set)
{
    size_t i = 0;
    while (i < p->table_sets.n && memcmp(&p->table_sets.at[i], set, sizeof *set) != 0)
        i++;
    if (i > UINT16_MAX)
        fail((place){p->b.g->files.at[0], 0}, "the tables overlap in too many ways");
    if (i == p->table_sets.n)
        PUSH(p->table_sets, *set);
    return (uint32_t)i;
}

static const char *reversed(const char *text)
{
    buf backwards = {0};
    for (size_t pos = strlen(text); pos;)
        buf_add_char(&backwards, utf8_previous(text, &pos));
    return finish_text(&backwards);
}

/* UTF-8 sorts as its code points do. */
static int by_key(const void *a, const void *b)
{
    return strcmp(((const entry *)a)->key, ((const entry *)b)->key);
}

/* Fills in the node for the entries from `first` to `end`, which share their first `len` bytes. */
static void fill_node(packer *p, size_t index, const entry *first, const entry *end, size_t len)
{
    pack_table_set ends = {0};
    pack_table_set below = {0};
    VEC(const entry *) starts = {0};
    pack_range children = {(uint32_t)p->lexicon.n, 0};
    for (const entry *e = first; e < end; e++) {
        below.bits[e->table / 64] |= (uint64_t)1 << e->table % 64;
        ends.bits[e->table / 64] |= (uint64_t)!e->key[len] << e->table % 64;
        int32_t c = utf8_next(e->key, &(size_t){len});
        if (c && (!starts.n || p->lexicon.at[p->lexicon.n - 1].code_point != c)) {
            PUSH(p->lexicon, (pack_node){.code_point = c});
            PUSH(starts, e);
        }
    }
    children.n = (uint32_t)starts.n;
    p->lexicon.at[index].children = children;
    p->lexicon.at[index].ends = (uint16_t)add_table_set(p, &ends);
    p->lexicon.at[index].below = (uint16_t)add_table_set(p, &below);
    for (size_t i = 0; i < starts.n; i++) {
        size_t next_len = len;
        utf8_next(starts.at[i]->key, &next_len);
        fill_node(p, children.first + i, starts.at[i], i + 1 < starts.n ? starts.at[i + 1] : end,
                  next_len);
    }
    VEC_FREE(starts);
}

uint32_t pack_lexicon(packer *p, const pack_table_set *tables, pack_side side)
{
    VEC(entry) entries = {0};
    for (uint32_t table = 0; table < p->tables.n; table++) {
        if (tables && !pack_has_table(tables, table))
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
    uint32_t root = (uint32_t)p->lexicon.n;
    PUSH(p->lexicon, (pack_node){0});
    if (entries.n) {
        qsort(entries.at, entries.n, sizeof *entries.at, by_key);
        fill_node(p, root, entries.at, entries.at + entries.n, 0);
    }
    VEC_FREE(entries);
    return root;
}
