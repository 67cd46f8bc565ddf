/* Trying a model on sentences that it has not seen, to set its threshold and tell how it does. */
#ifndef SAYSO_LEARN_RESPELL_TRIAL_H
#define SAYSO_LEARN_RESPELL_TRIAL_H

#include "learn/respell/lessons.h"
#include "learn/respell/speller.h"

/* Adds the figures to the report. False if memory ran out. */
bool respell_trial(const lessons *l, uint32_t fold, const respell_model *model, speller *s,
                   float *threshold, buf *report);

#endif
