/* The training data: sentences cut into units, each some raw tokens with their standard spelling.
 */
#ifndef SAYSO_TOOLKIT_RESPELL_TRAIN_LESSONS_H
#define SAYSO_TOOLKIT_RESPELL_TRAIN_LESSONS_H

#include "core/text/key_set.h"
#include "sayso.h"
#include "toolkit/respell/tokens.h"
#include "toolkit/respell/train/align.h"

enum { N_FOLDS = 6 };

typedef struct lesson_unit {
    uint32_t first, end;    /* tokens of its sentence */
    uint32_t raw, standard; /* in lessons.spellings */
} lesson_unit;

typedef enum lesson_source {
    FROM_PAIRS,
    FROM_STANDARD, /* standard text, as it is */
    FROM_HABITS,   /* made noisy from other text */
    FROM_ANSWERS,  /* the standard side of a pair, as it is */
    FROM_LIST,     /* words of the list in a row, as they are */
    N_SOURCES
} lesson_source;

typedef struct lesson {
    size_t text_start, text_len;
    size_t first_token, n_tokens, first_unit, n_units;
    lesson_source source;
    uint32_t fold; /* a sentence that was made from another is in the same */
} lesson;

/* A zeroed one is empty. A failed allocation sticks in `failed`. */
typedef struct lessons {
    VEC(lesson) all;
    buf texts;
    VEC(raw_token) tokens;
    VEC(lesson_unit) units;
    key_set spellings;
    key_set listed; /* the word list, in lower case */

    tokenizer tokenizer;
    letter_aligner aligner;
    buf scratch;
    bool failed;
} lessons;

/* A sentence is built from pieces, each with its standard spelling, and then ended. A piece whose
 * standard spelling is empty belongs to the one before. */
void lessons_add_piece(lessons *l, slice raw, slice standard, bool is_token);
void lessons_end_sentence(lessons *l, lesson_source source, uint32_t fold);

static inline passage lesson_passage(const lessons *l, const lesson *one)
{
    return (passage){{l->texts.at + one->text_start, one->text_len},
                     l->tokens.at + one->first_token,
                     one->n_tokens};
}

static inline slice lessons_spelling(const lessons *l, uint32_t number)
{
    return key_set_at(&l->spellings, number);
}

void lessons_free(lessons *l);

/* ---- sources.c ---- */

/* Reads the files that the options name, and makes what further sentences are needed. */
sayso_status lessons_read(lessons *l, const sayso_options *options, sayso_error *error);

#endif
