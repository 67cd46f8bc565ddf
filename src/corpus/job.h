/* The inside of a job, for the code that runs it. */
#ifndef SAYSO_CORPUS_JOB_H
#define SAYSO_CORPUS_JOB_H

#include "sayso.h"
#include "text/buf.h"
#include "text/vec.h"

typedef struct job_source {
    buf text; /* the text itself, or a path */
    bool is_path;
} job_source;

struct sayso_job {
    sayso_options *options;
    sayso_pipeline *pipeline;
    VEC(job_source) sources;
    size_t max_threads;
    bool json;
    bool checks, takes_inventory; /* see report.h */
    bool needs_spans;             /* and so takes whole lines, one at a time */
};

#endif
