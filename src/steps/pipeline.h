/* The inside of a pipeline, for the code that runs it. */
#ifndef SAYSO_STEPS_PIPELINE_H
#define SAYSO_STEPS_PIPELINE_H

#include "steps/step.h"
#include "text/limit.h"

struct sayso_pipeline {
    struct pipeline_step {
        const step_type *type;
        void *shared;
    } steps[LIMIT_STEPS];
    size_t n_steps;
    bool wants_spans;
};

#endif
