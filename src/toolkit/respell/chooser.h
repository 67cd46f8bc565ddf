/* Logistic regression that chooses among the labels seen for a subject, such as what the letter "v"
 * becomes, by clues such as the letters around it. */
#ifndef SAYSO_TOOLKIT_RESPELL_CHOOSER_H
#define SAYSO_TOOLKIT_RESPELL_CHOOSER_H

#include "toolkit/respell/lists.h"

enum { CHOOSER_MAX_LABELS = 48, CHOOSER_MAX_CLUES = 20 };

/* The first key is the subject, and the others are made from it. */
typedef struct clues {
    uint64_t keys[CHOOSER_MAX_CLUES];
    size_t n;
} clues;

/* Starts fetching what chooser_ask() will need. */
void chooser_expect(const respell_model *model, const clues *c);

/* Gives the labels of the subject's list with their chances, and their number. */
size_t chooser_ask(const respell_model *model, list_view subject, const clues *c,
                   list_item out[CHOOSER_MAX_LABELS]);

typedef struct chooser_case {
    uint32_t subject, label; /* once prepared, the label is a place in the subject's list */
    uint32_t first_clue, n_clues;
    uint32_t folds; /* a bit for each that has this case */
} chooser_case;

/* What to learn from. Zero it, count every case, prepare it, add every case, and finish it. */
typedef struct chooser {
    uint32_t min_count; /* a rarer label is never chosen */
    float rate;
    label_lists subjects, clue_lists;
    VEC(chooser_case) cases;
    VEC(uint32_t) clues;
    bool is_prepared, failed;
} chooser;

/* Counts a case or, once the chooser is prepared, adds it. */
void chooser_show(chooser *ch, const clues *c, uint32_t label, uint32_t folds);
bool chooser_prepare(chooser *ch);
bool chooser_finish(chooser *ch);

/* Learns from the cases that are in any of these folds. False if memory ran out. */
bool chooser_train(const chooser *ch, uint32_t folds, list_store *out);

void chooser_free(chooser *ch);

#endif
