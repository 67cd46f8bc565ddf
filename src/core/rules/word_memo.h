/* Remembering what the dictionaries said of recent words. Each hint and condition of a number asks
 * about the same few neighbours. */
#ifndef SAYSO_CORE_RULES_WORD_MEMO_H
#define SAYSO_CORE_RULES_WORD_MEMO_H

#include "core/pack/dictionary.h"

/* One thread's. A zeroed one is empty. */
typedef struct word_memo {
    struct remembered_word *words;
    const pack_header *header; /* of the pack that they hold for */
} word_memo;

/* What dictionary_readings() gives for the dictionary of a lookup. */
pack_range word_memo_readings(word_memo *memo, const pack *p, const pack_lookup *lookup, slice text,
                              size_t start, size_t end);

void word_memo_free(word_memo *memo);

#endif
