/* Trying a model on sentences that it has not seen, to set its threshold and tell how it does. */
#ifndef SAYSO_TOOLKIT_RESPELL_TRAIN_TRIAL_H
#define SAYSO_TOOLKIT_RESPELL_TRAIN_TRIAL_H

#include "toolkit/respell/speller.h"
#include "toolkit/respell/train/lessons.h"

/* Adds the figures to the report. False if memory ran out. */
bool respell_trial(const lessons *l, uint32_t fold, const respell_model *model, speller *s,
                   float *threshold, buf *report);

#endif
