/* Building a pipeline from the names of its steps. */
#include "core/pipeline/pipeline.h"

#include "core/host/host.h"
#include "core/pipeline/decode.h"
#include "core/rules/language.h"
#include "core/steps/clean.h"
#include "core/steps/live.h"
#include "core/steps/write.h"
#include "core/text/error.h"
#include "core/text/options.h"

#define STEP(type) extern const step_type type;
#include "core/pipeline/step_table.def"
#undef STEP

static const step_type *const step_types[] = {
#define STEP(type) &(type),
#include "core/pipeline/step_table.def"
#undef STEP
};

/* The core's steps and then its host's; NULL just past the last. */
static const step_type *step_at(size_t index)
{
    return index < COUNT_OF(step_types) ? step_types[index]
                                        : host_steps[index - COUNT_OF(step_types)];
}

const char *sayso_version(void)
{
    return SAYSO_VERSION;
}

static sayso_status unknown_step(slice name, sayso_error *error)
{
    buf known = {0};
    for (size_t i = 0; step_at(i); i++)
        buf_printf(&known, "%s%s", known.len ? ", " : "", step_at(i)->name);
    error_describe(error, SAYSO_ERROR_USAGE, "there is no step \"%.*s\"; the steps are %s",
                   (int)name.len, name.at, buf_string(&known));
    buf_free(&known);
    return SAYSO_ERROR_USAGE;
}

static bool has_cleaned(const sayso_pipeline *pipeline)
{
    for (size_t i = 0; i < pipeline->n_steps; i++)
        if (strcmp(pipeline->steps[i].type->name, implied_clean_step.name) == 0)
            return true;
    return false;
}

static sayso_status open_step(sayso_pipeline *pipeline, const step_type *type,
                              const sayso_options *options, sayso_error *error)
{
    if (pipeline->n_steps == LIMIT_STEPS)
        return error_set(error, SAYSO_ERROR_LIMIT, "a pipeline has at most %d steps",
                         LIMIT_STEPS - 1);
    struct pipeline_step *step = &pipeline->steps[pipeline->n_steps++];
    step->type = type;
    return type->open ? type->open(options, &step->shared, error) : SAYSO_OK;
}

/* `speak`, with the steps that the options put around it. */
static sayso_status add_speaking(sayso_pipeline *pipeline, const sayso_options *options,
                                 sayso_error *error)
{
    bool is_ssml = options_is(options, "markup", "ssml");
    bool strips = options_is(options, "markup", "markdown") ||
                  options_is(options, "emoji", "drop") || options_is(options, "emoji", "name");
    bool cleans = options_on(options, "clean") && !has_cleaned(pipeline);
    bool splits = options_on(options, "sentences");
    bool is_bare = options_on(options, "asr");
    bool unwraps = options_on(options, "unwrap");
    bool traces = options_on(options, "offsets") && pipeline->wants_spans;
    if (is_ssml && (splits || is_bare || unwraps))
        return error_set(error, SAYSO_ERROR_USAGE,
                         "SSML comes out as SSML, so it cannot have the option \"%s\"",
                         splits    ? "sentences"
                         : is_bare ? "asr"
                                   : "unwrap");
    const step_type *const plain[] = {
        unwraps ? &unwrap_step : NULL,       strips ? &markdown_step : NULL,
        cleans ? &implied_clean_step : NULL, splits ? &speak_sentences_step : &speak_step,
        splits ? &sentences_step : NULL,     is_bare ? &asr_step : NULL,
        traces ? &words_step : NULL};
    const step_type *const ssml[COUNT_OF(plain)] = {
        &ssml_read_step, cleans ? &ssml_clean_step : NULL, &ssml_speak_step,
        traces ? &ssml_words_step : NULL, &ssml_write_step};
    const step_type *const *chain = is_ssml ? ssml : plain;
    sayso_status status = SAYSO_OK;
    void *markdown = NULL;
    for (size_t i = 0; status == SAYSO_OK && i < COUNT_OF(plain); i++) {
        if (!chain[i] || (status = open_step(pipeline, chain[i], options, error)) != SAYSO_OK)
            continue;
        void *opened = pipeline->steps[pipeline->n_steps - 1].shared;
        if (chain[i] == &markdown_step)
            markdown = opened;
        else if (markdown && chain[i]->open == language_open_step)
            status = markdown_step_bind(markdown, opened, options, error);
    }
    return status;
}

static sayso_status add_writing(sayso_pipeline *pipeline, const sayso_options *options,
                                sayso_error *error)
{
    sayso_status status = options_on(options, "drop-fillers")
                              ? open_step(pipeline, &fillers_step, options, error)
                              : SAYSO_OK;
    const step_type *type = options_on(options, "dictation") ? &dictation_step : &write_step;
    return status == SAYSO_OK ? open_step(pipeline, type, options, error) : status;
}

static sayso_status add_step(sayso_pipeline *pipeline, slice name, const sayso_options *options,
                             sayso_error *error)
{
    const step_type *type;
    for (size_t i = 0; (type = step_at(i)) && !slice_equals(slice_of(type->name), name);)
        i++;
    if (!type)
        return unknown_step(name, error);
    if (type == &speak_step)
        return add_speaking(pipeline, options, error);
    sayso_status status = SAYSO_OK;
    if (type->wants_clean && options_on(options, "clean") && !has_cleaned(pipeline))
        status = open_step(pipeline, &implied_clean_step, options, error);
    if (status == SAYSO_OK && type == &write_step)
        return add_writing(pipeline, options, error);
    return status == SAYSO_OK ? open_step(pipeline, type, options, error) : status;
}

sayso_status sayso_pipeline_new(const char *steps, const sayso_options *options,
                                sayso_pipeline **out, sayso_error *error)
{
    sayso_pipeline *pipeline = mem_new(1, sizeof *pipeline);
    *out = NULL;
    if (!pipeline)
        return error_memory(error);
    pipeline->wants_spans = options_on(options, "spans");
    pipeline->steps[pipeline->n_steps++].type =
        options_is(options, "invalid", "replace") ? &decode_replacing_step : &decode_strict_step;

    sayso_options *settled;
    sayso_status status = language_settle_options(options, &settled, error);
    slice rest = *steps ? slice_of(steps) : (slice){0};
    for (slice name; status == SAYSO_OK && slice_split(&rest, ',', &name);)
        status = add_step(pipeline, name, settled, error);
    sayso_options_free(settled);
    if (status == SAYSO_OK)
        *out = pipeline;
    else
        sayso_pipeline_free(pipeline);
    return status;
}

void sayso_pipeline_free(sayso_pipeline *pipeline)
{
    for (size_t i = 0; pipeline && i < pipeline->n_steps; i++)
        if (pipeline->steps[i].shared)
            pipeline->steps[i].type->close(pipeline->steps[i].shared);
    mem_free(pipeline);
}
