/* Cutting a phrase into the terms that are indexed: words, neighbouring words, and trigrams.
 * Stored models depend on these hashes, so a change here needs a new format. */
#ifndef SAYSO_TOOLKIT_MATCH_PHRASE_H
#define SAYSO_TOOLKIT_MATCH_PHRASE_H

#include "core/text/buf.h"
#include "core/text/vec.h"

typedef struct phrase_word {
    uint64_t hash;
    uint64_t joined_hash; /* with the word before it, as one word; 0 if punctuation parts them */
    uint32_t start, n_chars;
    bool is_aside; /* it follows a bracket, comma, bar or spaced dash: "Cook (Penang)" */
} phrase_word;

/* Zero it once and reuse it. */
typedef struct phrase {
    VEC(int32_t) chars;
    VEC(phrase_word) words;
    VEC(uint64_t) grams;
} phrase;

/* Finds the words, without case, accents or punctuation. False if memory ran out. */
bool phrase_read(phrase *p, slice text);

/* Puts the distinct trigrams of one word in p->grams. False if memory ran out. */
bool phrase_find_grams(phrase *p, const phrase_word *word);

void phrase_free(phrase *p);

#endif
