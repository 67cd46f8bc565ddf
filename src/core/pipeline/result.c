/* Running a pipeline: each step's output is the next one's input, whole or as a stream. */
#include "core/pipeline/spans.h"
#include "core/text/error.h"
#include "core/text/utf8.h"

/* The text between two steps. */
typedef struct channel {
    buf text;
    size_t settled; /* how much of it the reading step has passed */
    size_t n_open;  /* how much more that step has been shown */
    size_t origin;  /* the stream offset of its first byte */
} channel;

struct sayso_result {
    const sayso_pipeline *pipeline;
    channel channels[LIMIT_STEPS + 1]; /* step i reads channel i; the last one is the output */
    void *states[LIMIT_STEPS];
    edit_map maps[LIMIT_STEPS];
    span_list spans;
    bool in_stream;
    size_t *marks, n_marks; /* during result_run_marked() */
};

sayso_status sayso_result_new(const sayso_pipeline *pipeline, sayso_result **out,
                              sayso_error *error)
{
    sayso_result *result = mem_new(1, sizeof *result);
    *out = NULL;
    if (!result)
        return error_memory(error);
    result->pipeline = pipeline;
    for (size_t i = 0; i < pipeline->n_steps; i++) {
        if (!(result->states[i] = mem_new(1, pipeline->steps[i].type->state_size))) {
            sayso_result_free(result);
            return error_memory(error);
        }
    }
    *out = result;
    return SAYSO_OK;
}

void sayso_result_free(sayso_result *result)
{
    if (!result)
        return;
    for (size_t i = 0; i < result->pipeline->n_steps; i++) {
        const step_type *type = result->pipeline->steps[i].type;
        if (result->states[i] && type->release)
            type->release(result->states[i]);
        mem_free(result->states[i]);
        edit_map_free(&result->maps[i]);
    }
    for (size_t i = 0; i <= result->pipeline->n_steps; i++)
        buf_free(&result->channels[i].text);
    span_list_free(&result->spans);
    mem_free(result);
}

void sayso_reset(sayso_result *result)
{
    for (size_t i = 0; i < result->pipeline->n_steps; i++) {
        const step_type *type = result->pipeline->steps[i].type;
        if (type->reset)
            type->reset(result->states[i]);
        edit_map_clear(&result->maps[i]);
    }
    for (size_t i = 0; i <= result->pipeline->n_steps; i++) {
        channel *c = &result->channels[i];
        buf_clear(&c->text);
        c->settled = c->n_open = c->origin = 0;
    }
    buf_string(&result->channels[result->pipeline->n_steps].text);
    result->spans.spans.n = 0;
    result->in_stream = false;
}

static void drop_settled(channel *c, size_t keep_bytes)
{
    size_t drop = c->settled > keep_bytes ? c->settled - keep_bytes : 0;
    while (drop > 0 && drop < c->settled && utf8_is_trail(c->text.at[drop]))
        drop--;
    /* Waiting until as much can go as must be moved keeps the cost of a stream linear. */
    if (drop < c->text.len - drop)
        return;
    buf_drop_front(&c->text, drop);
    c->settled -= drop;
    c->origin += drop;
}

static sayso_status run_step(sayso_result *result, size_t i, slice text, bool final,
                             sayso_error *error)
{
    const struct pipeline_step *step = &result->pipeline->steps[i];
    channel *in = &result->channels[i];
    channel *out = in + 1;
    step_io io = {.text = text,
                  .settled = in->settled,
                  .seen = in->settled + in->n_open,
                  .final = final,
                  .out = &out->text,
                  .edits =
                      result->pipeline->wants_spans || result->n_marks ? &result->maps[i] : NULL,
                  .origin = {in->origin, out->origin}};
    sayso_status status = step->type->run(step->shared, result->states[i], &io, error);
    in->settled = io.settled;
    in->n_open = text.len - io.settled;
    if (status == SAYSO_OK && in->n_open > LIMIT_ROW_BYTES)
        return error_set(error, SAYSO_ERROR_LIMIT, "the line is longer than %d MB",
                         LIMIT_ROW_BYTES >> 20);
    return status == SAYSO_OK && out->text.failed ? error_memory(error) : status;
}

/* Passes the first channel's text, which the caller may hold, through every step. */
static sayso_status advance(sayso_result *result, slice text, bool final, sayso_error *error)
{
    const sayso_pipeline *pipeline = result->pipeline;
    channel *output = &result->channels[pipeline->n_steps];
    output->origin += output->text.len;
    output->text.len = 0;

    sayso_status status = result->channels[0].text.failed ? error_memory(error) : SAYSO_OK;
    for (size_t i = 0; status == SAYSO_OK && i < pipeline->n_steps; i++) {
        status = run_step(result, i, text, final, error);
        text = buf_slice(&result->channels[i + 1].text);
        for (size_t j = 0; status == SAYSO_OK && j < result->n_marks; j++)
            result->marks[j] =
                edit_map_offset(&result->maps[i], EDIT_IN, result->marks[j], j % 2 == 0);
    }
    size_t n_settled = final ? SIZE_MAX : output[-1].origin + output[-1].settled;
    if (status == SAYSO_OK && pipeline->wants_spans &&
        !span_list_take(&result->spans, pipeline, result->maps, n_settled))
        status = error_memory(error);
    if (status != SAYSO_OK) {
        sayso_reset(result);
        return status;
    }
    for (size_t i = 0; !final && i < pipeline->n_steps; i++)
        drop_settled(&result->channels[i], i ? LIMIT_CONTEXT_BYTES : 0);
    buf_string(&output->text);
    result->in_stream = !final;
    return SAYSO_OK;
}

sayso_status sayso_run(sayso_result *result, const char *text, size_t len_bytes, sayso_error *error)
{
    sayso_reset(result);
    return advance(result, (slice){text ? text : "", len_bytes}, true, error);
}

sayso_status result_run_marked(sayso_result *result, slice text, size_t *marks, size_t n_marks,
                               sayso_error *error)
{
    result->marks = marks;
    result->n_marks = n_marks;
    sayso_status status = sayso_run(result, text.at, text.len, error);
    result->n_marks = 0;
    return status;
}

sayso_status sayso_feed(sayso_result *result, const char *text, size_t len_bytes,
                        sayso_error *error)
{
    if (!result->in_stream)
        sayso_reset(result);
    buf_add(&result->channels[0].text, text, len_bytes);
    return advance(result, buf_slice(&result->channels[0].text), false, error);
}

sayso_status sayso_flush(sayso_result *result, sayso_error *error)
{
    if (!result->in_stream)
        sayso_reset(result);
    return advance(result, buf_slice(&result->channels[0].text), true, error);
}

const char *sayso_result_text(const sayso_result *result, size_t *len_bytes)
{
    slice text = buf_slice(&result->channels[result->pipeline->n_steps].text);
    if (len_bytes)
        *len_bytes = text.len;
    return text.at;
}

size_t sayso_result_n_spans(const sayso_result *result)
{
    return result->spans.spans.n;
}

const sayso_span *sayso_result_span(const sayso_result *result, size_t index)
{
    return index < result->spans.spans.n ? &result->spans.spans.at[index] : NULL;
}
