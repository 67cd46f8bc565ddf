/* Setting a job up: its pipeline, its options and its inputs. */
#include "corpus/job.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/input.h"
#include "text/error.h"
#include "text/limit.h"
#include "text/options.h"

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
    job->checks = options_on(job->options, "check");
    job->takes_inventory = options_on(job->options, "inventory");
    job->needs_spans = job->checks || (job->json && !job->takes_inventory);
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

sayso_status sayso_job_new(const char *steps, const sayso_options *options, sayso_job **out,
                           sayso_error *error)
{
    sayso_job *job = mem_new(1, sizeof *job);
    *out = NULL;
    if (!job)
        return error_memory(error);
    sayso_status status = options_copy(options, &job->options, error);
    if (status == SAYSO_OK)
        status = read_form(job, steps, error);
    if (status == SAYSO_OK)
        status = read_threads(job, error);
    if (status == SAYSO_OK)
        status = sayso_pipeline_new(steps, job->options, &job->pipeline, error);
    if (status == SAYSO_OK)
        *out = job;
    else
        sayso_job_free(job);
    return status;
}

static sayso_status add_source(sayso_job *job, slice text, bool is_path, sayso_error *error)
{
    job_source source = {.is_path = is_path};
    buf_add(&source.text, text.at, text.len);
    if (!source.text.failed && VEC_PUSH(job->sources, source))
        return SAYSO_OK;
    buf_free(&source.text);
    return error_memory(error);
}

sayso_status sayso_job_add_file(sayso_job *job, const char *path, sayso_error *error)
{
    sayso_status status = input_check(path, error);
    return status == SAYSO_OK ? add_source(job, slice_of(path), true, error) : status;
}

sayso_status sayso_job_add_text(sayso_job *job, const char *text, size_t len_bytes,
                                sayso_error *error)
{
    /* An empty file has no lines, but an empty text is one. */
    return add_source(job, len_bytes ? (slice){text, len_bytes} : slice_of("\n"), false, error);
}

void sayso_job_free(sayso_job *job)
{
    if (!job)
        return;
    VEC_EACH (source, job->sources)
        buf_free(&source->text);
    VEC_FREE(job->sources);
    sayso_pipeline_free(job->pipeline);
    sayso_options_free(job->options);
    mem_free(job);
}
