/* The inside of a pipeline, for the code that runs it. */
#ifndef SAYSO_CORE_PIPELINE_PIPELINE_H
#define SAYSO_CORE_PIPELINE_PIPELINE_H

#include "core/steps/step.h"
#include "core/text/limit.h"

struct sayso_pipeline {
    struct pipeline_step {
        const step_type *type;
        void *shared;
    } steps[LIMIT_STEPS];
    size_t n_steps;
    bool wants_spans;
};

#endif
