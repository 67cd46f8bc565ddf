/* Building a model's sections, all but the ranker, from some of the folds of the lessons. */
#ifndef SAYSO_TOOLKIT_RESPELL_TRAIN_BUILD_H
#define SAYSO_TOOLKIT_RESPELL_TRAIN_BUILD_H

#include "toolkit/respell/chooser.h"
#include "toolkit/respell/train/lessons.h"

enum { ALL_FOLDS = (1 << N_FOLDS) - 1 };

/* What all folds share. Zero it and set `lessons`. */
typedef struct respell_builder {
    lessons *lessons;
    key_set labels; /* each with its NUL, so that the set's bytes are the section */
    chooser letters, gaps, spellings;
    respell_settings settings;
    bool hides_listed; /* some sentences were made from the word list */
    buf raw, standard, label;
    buf sections[RESPELL_N_SECTIONS];
    bool failed;
} respell_builder;

static inline bool teaches_changes(const lesson *one)
{
    return one->source == FROM_PAIRS || one->source == FROM_HABITS;
}

/* The offset of a text among the labels. */
uint32_t builder_label(respell_builder *b, slice text);

/* Puts a unit's two spellings, in lower case, into b->raw and b->standard. */
void builder_lower(respell_builder *b, const lesson_unit *unit);

/* Gives the choosers their cases. Each of these gives false if memory ran out. */
bool builder_prepare(respell_builder *b);

/* `folds` has a bit for each. The model borrows the sections until the next call. */
bool builder_build(respell_builder *b, uint32_t folds, respell_model *out);

/* The sections as they are now. */
bool builder_view(respell_builder *b, slice sections[RESPELL_N_SECTIONS], respell_model *out);

void builder_free(respell_builder *b);

#endif
