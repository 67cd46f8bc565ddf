/* The step that starts every pipeline, in its two forms: invalid UTF-8 is an error, or U+FFFD. */
#ifndef SAYSO_STEPS_DECODE_H
#define SAYSO_STEPS_DECODE_H

#include "steps/step.h"

extern const step_type decode_strict_step, decode_replacing_step;

#endif
