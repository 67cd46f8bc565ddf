/* The step `match`: for each line, the entries of a taxonomy that are most like it. */
#include "core/steps/step.h"
#include "core/text/error.h"
#include "core/text/json.h"
#include "core/text/limit.h"
#include "toolkit/match/search.h"

typedef struct settings {
    match_model model;
    match_cutoff cutoff;
} settings;

typedef struct worker {
    match_search search;
    buf answer, details;
} worker;

static sayso_status open_step(const sayso_options *options, void **step, sayso_error *error)
{
    settings *s = *step = mem_new(1, sizeof *s);
    if (!s)
        return error_memory(error);
    sayso_status status = match_cutoff_read(&s->cutoff, options, error);
    return status == SAYSO_OK ? match_model_open(&s->model, options, error) : status;
}

static void close_step(void *step)
{
    model_file_close(&((settings *)step)->model.file);
    mem_free(step);
}

static void add_answer(buf *out, const match_model *m, const match_search *search)
{
    if (!search->hits.n)
        buf_add_string(out, "no match");
    VEC_EACH (hit, search->hits) {
        const match_entry *entry = &m->entries[hit->entry];
        buf_printf(out, "%s%s\t%s\t", out->len ? "\t" : "", m->strings + entry->id,
                   m->strings + entry->label);
        buf_add_decimal(out, hit->score, 3);
    }
}

static void add_details(buf *out, const match_model *m, const match_search *search)
{
    json_writer j = json_begin(out);
    json_open_array(&j, "matches");
    VEC_EACH (hit, search->hits) {
        const match_entry *entry = &m->entries[hit->entry];
        json_open_object(&j, NULL);
        json_name(&j, "id", m->strings + entry->id);
        json_name(&j, "label", m->strings + entry->label);
        json_decimal(&j, "score", hit->score, 3);
        json_close(&j);
    }
    json_end(&j);
}

static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    const settings *s = step;
    worker *w = state;
    for (slice line; step_next_line(io, &line) && line.len <= LIMIT_PHRASE_BYTES;
         step_end_line(io)) {
        slice context = line;
        slice text = line;
        slice_split(&context, '\t', &text);
        if (!match_search_run(&w->search, &s->model, text, context))
            return error_memory(error);
        match_search_keep(&w->search, s->cutoff);
        buf_clear(&w->answer);
        buf_clear(&w->details);
        if (line.len)
            add_answer(&w->answer, &s->model, &w->search);
        if (io->edits)
            add_details(&w->details, &s->model, &w->search);
        if (w->answer.failed || w->details.failed)
            return error_memory(error);
        step_label label = {w->search.hits.n ? "match" : "no-match", NULL, SAYSO_SPAN_ANSWER,
                            buf_slice(&w->details)};
        step_replace(io, io->settled + line.len, buf_slice(&w->answer), &label);
    }
    if (io->text.len - io->settled > LIMIT_PHRASE_BYTES)
        return error_set(error, SAYSO_ERROR_LIMIT, "a line for match is over %d bytes long",
                         LIMIT_PHRASE_BYTES);
    return SAYSO_OK;
}

static void release(void *state)
{
    worker *w = state;
    match_search_free(&w->search);
    buf_free(&w->answer);
    buf_free(&w->details);
}

const step_type match_step = {.name = "match",
                              .changes_kind = true,
                              .open = open_step,
                              .close = close_step,
                              .state_size = sizeof(worker),
                              .release = release,
                              .run = run};
