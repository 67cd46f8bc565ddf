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

/* As sayso_run(), and moves the starts and ends of some ranges of the text, which stand in turn in
 * `marks`, to their places in the output. The range that lay inside something that was replaced
 * whole comes out reversed: from the end of the replacement to its start. */
sayso_status result_run_marked(sayso_result *result, slice text, size_t *marks, size_t n_marks,
                               sayso_error *error);

#endif
