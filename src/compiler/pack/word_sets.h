/* The words that a template can say at its start, found by following its inverted maps. */
#ifndef SAYSO_COMPILER_PACK_WORD_SETS_H
#define SAYSO_COMPILER_PACK_WORD_SETS_H

#include "compiler/pack/packer.h"

/* The buckets of some words. */
typedef struct word_set {
    uint64_t bits[(1 << PACK_WORD_BITS) / 64];
    bool is_any; /* there are too many to list, or there may be no word at all */
} word_set;

/* How some templates start. Zero it first. */
typedef struct openings {
    word_set firsts, seconds;
    word_set alone; /* the first words after which no second need come */
} openings;

void word_set_add(word_set *all, const word_set *some);

/* The first word of a text. */
word_set word_set_of(packer *p, const char *text);

void openings_add(packer *p, uint32_t first_item, openings *all);

/* The next word from an item on, which stands after a template's first word. */
word_set later_words(packer *p, uint32_t item);

#endif
