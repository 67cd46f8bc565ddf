/* The steps that options put before `write`, and in its place. */
#ifndef SAYSO_CORE_STEPS_WRITE_H
#define SAYSO_CORE_STEPS_WRITE_H

#include "core/rules/language.h"
#include "core/steps/step.h"

/* Before it, so that a number is heard whole across an "um". */
extern const step_type fillers_step;

/* In its place: it may also break a line. */
extern const step_type dictation_step;

/* Adds the bit of one of PACK_MODE_NAMES. It is an error if the language has no rule for it. */
sayso_status write_add_mode(const language *lang, const char *name, uint32_t *modes,
                            sayso_error *error);

#endif
