/* The step that starts every pipeline, in its two forms: invalid UTF-8 is an error, or U+FFFD. */
#ifndef SAYSO_CORE_PIPELINE_DECODE_H
#define SAYSO_CORE_PIPELINE_DECODE_H

#include "core/steps/step.h"

extern const step_type decode_strict_step, decode_replacing_step;

#endif
