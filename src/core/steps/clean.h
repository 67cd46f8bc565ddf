/* The form of `clean` that a pipeline puts before a step that asks for it. */
#ifndef SAYSO_CORE_STEPS_CLEAN_H
#define SAYSO_CORE_STEPS_CLEAN_H

#include "core/steps/step.h"

/* It leaves out the cosmetic repairs, so that well-formed text passes byte for byte. */
extern const step_type implied_clean_step;

#endif
