/* Toy steps. */
#include "support/toy.h"

#include "core/pipeline/pipeline.h"
#include "core/text/error.h"
#include "core/text/utf8.h"
#include "support/unit.h"

const char *const toy_pieces[] = {"1", "2", "12", "é", "%", "e", "ee", "one", " t", "x", "x",
                                  "n", "t", "o",  "w", "a", "b", " ",  "\n",  "€",  "😀", NULL};

typedef struct rewrite {
    const char *from, *to; /* longer matches come first */
    step_label label;
} rewrite;

static sayso_status run_rewrites(const rewrite *table, step_io *io)
{
    while (io->settled < io->text.len) {
        slice open = {io->text.at + io->settled, io->text.len - io->settled};
        const rewrite *r = table;
        for (; r->from; r++) {
            size_t len = strlen(r->from);
            if (memcmp(open.at, r->from, len < open.len ? len : open.len) != 0)
                continue;
            if (len <= open.len)
                break;
            if (!io->final)
                return SAYSO_OK;
        }
        size_t end = io->settled;
        utf8_next(io->text.at, &end);
        if (r->from)
            step_replace(io, io->settled + strlen(r->from), slice_of(r->to), &r->label);
        else
            step_keep(io, end);
    }
    return SAYSO_OK;
}

static sayso_status grow(const void *step, void *state, step_io *io, sayso_error *error)
{
    static const rewrite table[] = {
        {"12", "twelve", {"number", "twelve", .details = {"{\"value\":12}", 12}}},
        {"1", "one", {"number", "one", .details = {"{}", 2}}},
        {"é", "ee", {"letter", .rule = "acute"}},
        {"%", "\"percent\"", {"symbol", .rule = "any", .flags = SAYSO_SPAN_LAST_RESORT}},
        {0}};
    (void)step, (void)state, (void)error;
    return run_rewrites(table, io);
}

static sayso_status shrink(const void *step, void *state, step_io *io, sayso_error *error)
{
    static const rewrite table[] = {{"e t", "+", {"join", .rule = "plus"}},
                                    {"ee", "i", {"letter", "ee", .details = {"{\"n\":2}", 7}}},
                                    {"one", "1", {"number", .rule = "digit"}},
                                    {"x", "", {"letter", .rule = "drop"}},
                                    {0}};
    (void)step, (void)state, (void)error;
    return run_rewrites(table, io);
}

static sayso_status quiet(const void *step, void *state, step_io *io, sayso_error *error)
{
    static const rewrite table[] = {{"o", "oo", {0}}, {"w", "", {0}}, {0}};
    (void)step, (void)state, (void)error;
    return run_rewrites(table, io);
}

static sayso_status insert(const void *step, void *state, step_io *io, sayso_error *error)
{
    static const step_label label = {"gap", .rule = "underscore"};
    (void)step, (void)state, (void)error;
    while (io->settled < io->text.len) {
        size_t end = io->settled;
        int32_t c = utf8_next(io->text.at, &end);
        if (c == 't')
            step_replace(io, io->settled, slice_of("_"), &label);
        step_keep(io, end);
        if (c == 'n')
            step_replace(io, end, slice_of("_"), &label);
    }
    return SAYSO_OK;
}

static sayso_status context(const void *step, void *state, step_io *io, sayso_error *error)
{
    static const step_label label = {"letter", .rule = "after-a"};
    (void)step, (void)state, (void)error;
    while (io->settled < io->text.len) {
        const char *at = io->text.at + io->settled;
        size_t end = io->settled;
        if (utf8_next(io->text.at, &end) == 'b' && io->settled >= 4 && at[-4] == 'a' &&
            !memchr(at - 4, '\n', 4))
            step_replace(io, end, slice_of("B!"), &label);
        else
            step_keep(io, end);
    }
    return SAYSO_OK;
}

static sayso_status bracket(const void *step, void *state, step_io *io, sayso_error *error)
{
    static const step_label label = {"line", .rule = "brackets"};
    buf *scratch = state;
    (void)step;
    for (slice line; step_next_line(io, &line); step_end_line(io)) {
        if (line.len && line.at[0] == '!')
            return error_set(error, SAYSO_ERROR_FORMAT, "the line shouts");
        buf_clear(scratch);
        buf_add_byte(scratch, '[');
        buf_add(scratch, line.at, line.len);
        buf_add_byte(scratch, ']');
        if (scratch->failed)
            return error_memory(error);
        step_replace(io, io->settled + line.len, buf_slice(scratch), &label);
    }
    return SAYSO_OK;
}

static void release_scratch(void *state)
{
    buf_free(state);
}

void toy_add(sayso_pipeline *pipeline, const char *letters)
{
    static const step_type types[] = {
        {"grow", .run = grow},
        {"shrink", .run = shrink},
        {"insert", .run = insert},
        {"quiet", .run = quiet},
        {"context", .run = context},
        {"lines", .run = bracket, .state_size = sizeof(buf), .release = release_scratch}};
    for (; *letters; letters++)
        for (size_t i = 0; i < COUNT_OF(types); i++)
            if (types[i].name[0] == *letters)
                pipeline->steps[pipeline->n_steps++].type = &types[i];
}

sayso_pipeline *toy_pipeline(const char *letters, const sayso_options *options)
{
    sayso_pipeline *pipeline;
    assert_ok(sayso_pipeline_new("", options, &pipeline, NULL));
    toy_add(pipeline, letters);
    return pipeline;
}
