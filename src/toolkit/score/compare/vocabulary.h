/* Numbering words. Looking them up is most of the work of unnormalized scoring, so the recent short
 * ones are kept where one comparison finds them. */
#ifndef SAYSO_TOOLKIT_SCORE_COMPARE_VOCABULARY_H
#define SAYSO_TOOLKIT_SCORE_COMPARE_VOCABULARY_H

#include "core/text/key_set.h"

enum { RECENT_WORD_BITS = 13, RECENT_WORD_BYTES = 16 };

typedef struct recent_word {
    uint64_t head, tail; /* they overlap, and hold every byte between them */
    uint32_t len, number;
} recent_word;

typedef recent_word recent_words[1 << RECENT_WORD_BITS];

/* As key_set_add(), for a word that is not empty. Zero `recent` whenever the set is cleared. */
static inline uint32_t vocabulary_add(key_set *words, recent_words recent, slice word)
{
    const unsigned char *at = (const unsigned char *)word.at;
    uint64_t head = 0;
    uint64_t tail = 0;
    if (word.len > RECENT_WORD_BYTES)
        return key_set_add(words, at, word.len);
    if (word.len >= 8) {
        memcpy(&head, at, 8);
        memcpy(&tail, at + word.len - 8, 8);
    } else {
        /* Reading some bytes twice costs less than a branch on the length. */
        size_t last = word.len - 1;
        for (size_t i = 0; i < 7; i++)
            head = head << 8 | at[i < last ? i : last];
    }
    recent_word *r = &recent[(head + 3 * tail) * 0x9E3779B97F4A7C15U >> (64 - RECENT_WORD_BITS)];
    if (r->head != head || r->tail != tail || r->len != word.len)
        *r = (recent_word){head, tail, (uint32_t)word.len, key_set_add(words, at, word.len)};
    return r->number;
}

#endif
