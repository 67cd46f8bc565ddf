/* The character transducer: each letter of a raw word becomes a piece of the standard one, and a
 * beam search weighs the pieces against the vocabulary. */
#ifndef SAYSO_TOOLKIT_RESPELL_SEARCH_H
#define SAYSO_TOOLKIT_RESPELL_SEARCH_H

#include "toolkit/respell/spelling.h"
#include "toolkit/respell/vocabulary.h"

enum { SEARCH_MAX_FOUND = 8 };

/* How much the vocabulary counts beside the letters, which know something of it already. */
#define VOCABULARY_WEIGHT 0.8F

typedef struct search_found {
    struct {
        size_t start, len; /* in the caller's buffer */
        float by_pieces;
        float as_words, by_letters;
        /* as vocabulary_log() would give them */ /* the logarithm of the chance of its pieces
                                                   */
    } at[SEARCH_MAX_FOUND];
    size_t n;
    float unchanged; /* by_pieces, for the word as it is */
} search_found;

/* Adds the best spellings of a lower-case word to `texts`. */
void respell_search(const respell_model *model, const spelled *word, buf *texts, search_found *out);

#endif
