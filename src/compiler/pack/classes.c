/* Character classes: characters that no pattern of the grammar tells apart share one. */
#include <stdlib.h>

#include "compiler/pack/packer.h"

enum { N_CODE_POINTS = 0x110000, BLOCK = 1 << PACK_BLOCK_BITS };

/* From `first` to the next run's, all characters behave alike. */
typedef struct run {
    int32_t first;
    uint32_t class;
} run;

typedef VEC(run) runs;

static void pack_folds(packer *p, char *is_edge)
{
    USet *folding = unicode_set("[\\p{Nd}\\p{Zs}]");
    VEC_EACH (fold, p->b.g->folds)
        uset_add(folding, fold->from);
    for (int32_t i = 0; i < uset_size(folding); i++) {
        int32_t c = uset_charAt(folding, i);
        is_edge[c] = is_edge[c + 1] = 1;
        if (grammar_fold(p->b.g, c) != c)
            PUSH(p->folds, (pack_fold){c, grammar_fold(p->b.g, c)});
    }
    uset_close(folding);
}

static uint8_t flags_of(const grammar *g, const USet *letters, const USet *unspaced, int32_t c)
{
    int32_t folded = grammar_fold(g, c);
    return (uset_contains(letters, folded) ? PACK_CHAR_LETTER : 0) |
           (uset_contains(unspaced, folded) ? PACK_CHAR_UNSPACED : 0) |
           (folded >= '0' && folded <= '9' ? PACK_CHAR_DIGIT : 0) |
           (folded != c ? PACK_CHAR_FOLDS : 0);
}

static void pack_blocks(packer *p, const runs *all)
{
    dict numbers = {0};
    const run *r = all->at;
    for (int32_t base = 0; base < N_CODE_POINTS; base += BLOCK) {
        uint8_t block[BLOCK];
        for (int32_t i = 0; i < BLOCK; i++) {
            r += r + 1 < all->at + all->n && r[1].first == base + i;
            block[i] = (uint8_t)r->class;
        }
        struct dict_entry *entry = dict_entry(&numbers, KEY_OF(block));
        if (!entry->number) {
            entry->number = numbers.n;
            for (int32_t i = 0; i < BLOCK; i++)
                PUSH(p->char_classes, block[i]);
        }
        PUSH(p->char_blocks, (uint16_t)(entry->number - 1));
    }
}

/* A class is known by its flags and by which sets it is in. */
static uint32_t class_of(packer *p, dict *classes, int32_t c, uint8_t flags, charset *const *sets,
                         size_t n_sets)
{
    int32_t folded = c == '\r' ? '\n' : grammar_fold(p->b.g, c);
    char *signature = allocate(n_sets + 2, 1);
    for (size_t i = 0; i < n_sets; i++)
        signature[i] = (char)uset_contains(sets[i]->members, folded);
    signature[n_sets] = (char)flags;
    signature[n_sets + 1] = (char)(folded == '\n');
    struct dict_entry *entry = dict_entry(classes, (slice){signature, n_sets + 2});
    if (!entry->number) {
        if (classes->n > UINT8_MAX + 1)
            fail((place){p->b.g->files.at[0], 0},
                 "the patterns tell too many characters apart; move their words into tables");
        entry->number = p->info.at->n_classes = (uint32_t)classes->n;
        p->info.at->class_flags[classes->n - 1] = flags;
        for (size_t i = 0; i < n_sets; i++)
            if (signature[i])
                PUSH(sets[i]->classes, (uint8_t)(classes->n - 1));
    }
    mem_free(signature);
    return (uint32_t)entry->number - 1;
}

void pack_classes(packer *p, charset *const *sets, size_t n_sets)
{
    char *is_edge = allocate(N_CODE_POINTS + 1, 1);
    USet *letters = unicode_word_letters();
    USet *unspaced = unicode_set("[\\p{L}\\p{M}\\u3007]");
    uset_removeAll(unspaced, letters);
    memset(is_edge, 1, 0x81);
    cut_at_edges(is_edge, unspaced);
    cut_at_edges(is_edge, letters);
    for (size_t i = 0; i < n_sets; i++)
        cut_at_edges(is_edge, sets[i]->members);
    pack_folds(p, is_edge);

    dict classes = {0};
    runs all = {0};
    class_of(p, &classes, '\n', 0, sets, n_sets); /* so that it is PACK_LINE_BREAK */
    for (int32_t c = 0; c < N_CODE_POINTS; c++)
        if (is_edge[c])
            PUSH(all, (run){c, class_of(p, &classes, c, flags_of(p->b.g, letters, unspaced, c),
                                        sets, n_sets)});
    pack_blocks(p, &all);
    uset_close(letters);
    uset_close(unspaced);
    mem_free(is_edge);
    VEC_FREE(all);
}

unsigned packed_class(const packer *p, int32_t c)
{
    return p->char_classes.at[(size_t)p->char_blocks.at[c / BLOCK] * BLOCK + (size_t)c % BLOCK];
}
