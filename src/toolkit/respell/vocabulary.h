/* How likely a standard word is: a mix of its share of the known words and, so that no word is
 * impossible, of a Kneser-Ney model of their letters. Both work on the start of a word too. */
#ifndef SAYSO_TOOLKIT_RESPELL_VOCABULARY_H
#define SAYSO_TOOLKIT_RESPELL_VOCABULARY_H

#include "toolkit/respell/model.h"

/* The start of a word. */
typedef struct word_start {
    uint64_t key;
    double by_letters;
    uint32_t share, gram;
} word_start;

#define WORD_START ((word_start){.by_letters = 1, .share = 1U << 31, .gram = 1})

enum { MAX_WORDS_ABREAST = 16 };

/* Adds a letter to each of n words; a space ends one. Each stage is done for them all before the
 * next, so that their waits for memory overlap. */
void word_starts_add(const respell_model *model, word_start *const *words, const int32_t *letters,
                     size_t n);
float word_start_log(const word_start *w);
float word_start_letters_log(const word_start *w);

/* The logarithms for whole lower-case words with spaces between: mixed, and by letters alone. */
float vocabulary_log(const respell_model *model, slice words, float *by_letters);

/* A zeroed one is empty. */
typedef struct vocabulary {
    tally prefixes, links;
    VEC(struct counted_gram) grams;
    bool failed;
} vocabulary;

/* Adds a lower-case word that makes up this share of all; its letters are counted if it is to be a
 * model for others. */
void vocabulary_add(vocabulary *v, slice word, double share, bool is_model);

/* Fills three of a model's sections, and frees the vocabulary. */
void vocabulary_finish(vocabulary *v, buf *sections);

#endif
