/* What a normalizer lost, found by comparing its input with its output. */
#ifndef SAYSO_TOOLKIT_SCORE_AUDIT_AUDIT_H
#define SAYSO_TOOLKIT_SCORE_AUDIT_AUDIT_H

#include "toolkit/score/evaluation.h"

typedef enum loss_kind {
    LOSS_MARKS,
    LOSS_LETTERS,
    LOSS_SHATTERED,
    LOSS_MERGED,
    LOSS_VALUES,
    N_LOSSES
} loss_kind;

typedef struct loss {
    uint64_t count;   /* of words */
    key_set examples; /* the text before, a tab and the text after */
    symbols tallies;  /* of each example */
} loss;

/* Zeros, and then the two scorers. */
typedef struct auditor {
    sayso_scorer *fair; /* it judges values, and its buffers are borrowed */
    step_runner clean;
    uint64_t n_words;
    loss losses[N_LOSSES];
    loss changes; /* every word, with what became of it */
    symbols before, after;
    buf example;
    bool failed;
} auditor;

sayso_status audit_line(auditor *a, slice before, slice after, sayso_error *error);

/* Finds the words that were merged, once every line has been seen. */
void audit_finish(auditor *a);

void audit_free(auditor *a);

#endif
