/* The inside of a job, for the code that runs it. */
#ifndef SAYSO_TOOLKIT_CORPUS_JOB_H
#define SAYSO_TOOLKIT_CORPUS_JOB_H

#include <stdatomic.h>

#include "toolkit/corpus/filter/filters.h"
#include "toolkit/formats/records.h"
#include "toolkit/io/audience.h"

typedef struct job_source {
    buf text; /* the text itself, or a path */
    bool is_path;
    size_t size_bytes;  /* 0 if it is not known */
    size_t mirror_from; /* where the part of the path starts that a folder of outputs repeats */
    audience folders;   /* of those that it was found in */

    /* For one run. */
    audience audience;     /* of its own output */
    char *target;          /* its own output, in a folder of outputs */
    bool is_finished;      /* by an earlier run */
    record_layout *layout; /* from when it is opened until its last batch is written */
} job_source;

/* What decides a corpus job's output, besides its input. */
typedef struct job_recipe {
    uint64_t signature;      /* of the steps, the options and the files that those name */
    struct timespec changed; /* when the last of those files was */
    bool is_unknown;         /* one of them is a pipe */
} job_recipe;

struct sayso_job {
    char *steps;
    sayso_options *options;
    sayso_pipeline *pipeline; /* NULL if each row names its language */
    records_setup reading;
    const char *into, *lang_field; /* borrowed from the options, like every string here */
    size_t max_threads;

    VEC(job_source) sources;
    size_t n_operands, n_folders;
    size_t n_ignored; /* files in those folders, of other kinds */
    bool ignores_parquet;
    audience audience; /* of what is made from all the sources, for one run */

    bool json;
    bool checks, takes_inventory; /* see report.h */
    bool needs_spans;             /* and so takes whole lines, one at a time */
    bool takes_turns;             /* a form feed ends one text, and another follows */
    bool is_live;                 /* plain text is run as it comes, not in whole lines */
    bool crosses_lines, regroups_lines, changes_kind; /* see step.h */

    bool is_corpus; /* rows are counted, filtered and rejected one by one */
    bool is_strict, is_dry, keeps_stats;
    filters filters;
    job_recipe recipe;

    void (*watch)(const sayso_progress *progress, void *context);
    void *watch_context;
    atomic_bool is_cancelled;
    buf summary;
};

/* Whether the output is the input with one field changed, rather than a report on it. */
static inline bool job_rewrites(const sayso_job *job)
{
    return !job->json && !job->checks && !job->takes_inventory;
}

/* Whether the job can be done on a file that has just been opened. */
sayso_status layout_check(const sayso_job *job, records *file, sayso_error *error);

/* ---- sources.c ---- */

/* Gives each source its target if the output is a folder, finds those that are finished, and
 * refuses outputs that would harm an input or each other. */
sayso_status sources_plan(sayso_job *job, sayso_error *error);

bool job_has_parquet_name(const char *path);

/* Frees what a run gave the source. */
void source_release(job_source *source);

/* ---- resume.c ---- */

/* Call it before the steps load their files, so that an edit in between is not missed. */
sayso_status resume_read_recipe(sayso_job *job, sayso_error *error);

/* Marks the sources whose outputs need not be made again. */
void resume_find_finished(sayso_job *job, const char *output_path);

#endif
