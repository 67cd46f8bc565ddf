/* Setting a job up: its pipeline and its options. */
#include "toolkit/corpus/job.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/pipeline/pipeline.h"
#include "core/rules/language.h"
#include "core/text/error.h"
#include "core/text/limit.h"
#include "core/text/options.h"

static long count_cores(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    long n = sysconf(_SC_NPROCESSORS_ONLN);
    return n > 0 ? n : 1;
}

static sayso_status read_threads(sayso_job *job, sayso_error *error)
{
    const char *value = sayso_options_get(job->options, "threads");
    char *end = NULL;
    long n = value ? strtol(value, &end, 10) : count_cores();
    if (value && (*end || n < 1))
        return error_set(error, SAYSO_ERROR_USAGE,
                         "the option \"threads\" takes a whole number from 1, not \"%s\"", value);
    job->max_threads = n < LIMIT_THREADS ? (size_t)n : LIMIT_THREADS;
    return SAYSO_OK;
}

static sayso_status read_form(sayso_job *job, const char *steps, sayso_error *error)
{
    const char *last_step = strrchr(steps, ',') ? strrchr(steps, ',') + 1 : steps;
    job->json = options_on(job->options, "json");
    job->takes_turns = job->crosses_lines = options_on(job->options, "turns");
    job->is_live = job->takes_turns || options_on(job->options, "stream");
    job->checks = options_on(job->options, "check");
    job->takes_inventory = options_on(job->options, "inventory");
    job->needs_spans = job->checks || (job->json && !job->takes_inventory) || job->keeps_stats ||
                       job->filters.guess_flags;
    if (job->takes_turns && (job->json || job->is_corpus))
        return error_set(
            error, SAYSO_ERROR_USAGE,
            "the option \"turns\" is for a stream of plain text, not for JSON or rows");
    if (job->is_corpus && (job->checks || job->takes_inventory))
        return error_set(error, SAYSO_ERROR_USAGE,
                         "a corpus job lists such things with \"report\"");
    if (job->checks && strcmp(steps, "clean") != 0)
        return error_set(error, SAYSO_ERROR_USAGE, "the option \"check\" is for clean alone");
    if (job->takes_inventory && strcmp(last_step, "graphemes") != 0)
        return error_set(error, SAYSO_ERROR_USAGE,
                         "the option \"inventory\" needs graphemes as the last step");
    sayso_status status =
        sayso_options_set(job->options, "spans", job->needs_spans ? "true" : "false", error);
    if (status == SAYSO_OK && job->takes_inventory)
        status = sayso_options_set(job->options, "separator", "\n", error);
    return status;
}

static sayso_status read_fields(sayso_job *job, const char *steps, sayso_error *error)
{
    records_setup *setup = &job->reading;
    job->into = sayso_options_get(job->options, "into");
    job->lang_field = sayso_options_get(job->options, "lang-field");
    sayso_status status = records_setup_read(setup, job->options, error);
    /* Unless fields are asked for, a line that looks like a record is still a line. */
    setup->sniffs = job->is_corpus || setup->field || job->into || job->lang_field;
    setup->keeps_times = strcmp(steps, "write") == 0 && !setup->sniffs && !job->json;
    /* The tabs in a line for `check` are its own, whatever the file is called. */
    bool takes_tabs = strcspn(steps, ",") == strlen("check") && strncmp(steps, "check", 5) == 0;
    if (takes_tabs && !setup->format && !setup->field)
        setup->format = "text";
    return status;
}

static sayso_status read_corpus_options(sayso_job *job, sayso_error *error)
{
    job->is_strict = options_on(job->options, "strict");
    job->is_dry = options_on(job->options, "dry-run");
    job->keeps_stats = job->is_dry || sayso_options_get(job->options, "report");
    sayso_status status = resume_read_recipe(job, error);
    return status == SAYSO_OK ? filters_open(&job->filters, job->options, error) : status;
}

static sayso_status open_pipeline(sayso_job *job, sayso_error *error)
{
    sayso_status status = sayso_pipeline_new(job->steps, job->options, &job->pipeline, error);
    for (size_t i = 0; status == SAYSO_OK && i < job->pipeline->n_steps; i++) {
        job->crosses_lines |= job->pipeline->steps[i].type->crosses_lines;
        job->regroups_lines |= job->pipeline->steps[i].type->regroups_lines;
        job->changes_kind |= job->pipeline->steps[i].type->changes_kind;
    }
    if (!job->lang_field)
        return status;
    /* It was made only to find mistakes in the steps and options. */
    sayso_pipeline_free(job->pipeline);
    job->pipeline = NULL;
    return status;
}

static sayso_status new_job(const char *steps, const sayso_options *options, bool is_corpus,
                            sayso_job **out, sayso_error *error)
{
    sayso_job *job = mem_new(1, sizeof *job);
    *out = NULL;
    if (!job)
        return error_memory(error);
    job->is_corpus = is_corpus;
    job->is_strict = true;
    job->steps = mem_string(steps);
    sayso_status status =
        job->steps ? language_settle_options(options, &job->options, error) : error_memory(error);
    if (status == SAYSO_OK && is_corpus)
        status = read_corpus_options(job, error);
    if (status == SAYSO_OK)
        status = read_form(job, steps, error);
    if (status == SAYSO_OK)
        status = read_fields(job, steps, error);
    if (status == SAYSO_OK)
        status = read_threads(job, error);
    if (status == SAYSO_OK)
        status = open_pipeline(job, error);
    if (status == SAYSO_OK)
        *out = job;
    else
        sayso_job_free(job);
    return status;
}

sayso_status sayso_job_new(const char *steps, const sayso_options *options, sayso_job **out,
                           sayso_error *error)
{
    return new_job(steps, options, false, out, error);
}

sayso_status sayso_job_new_corpus(const char *steps, const sayso_options *options, sayso_job **out,
                                  sayso_error *error)
{
    return new_job(steps, options, true, out, error);
}

void sayso_job_watch(sayso_job *job, void (*watch)(const sayso_progress *progress, void *context),
                     void *context)
{
    job->watch = watch;
    job->watch_context = context;
}

void sayso_job_cancel(sayso_job *job)
{
    job->is_cancelled = true;
}

const char *sayso_job_summary(sayso_job *job)
{
    return buf_string(&job->summary);
}

void sayso_job_free(sayso_job *job)
{
    if (!job)
        return;
    VEC_EACH (source, job->sources)
        buf_free(&source->text);
    VEC_FREE(job->sources);
    filters_close(&job->filters);
    sayso_pipeline_free(job->pipeline);
    sayso_options_free(job->options);
    buf_free(&job->summary);
    mem_free(job->steps);
    mem_free(job);
}
