/* The step `misspell`: standard text as it would be typed with another language's letters. */
#include <stdlib.h>

#include "core/text/error.h"
#include "toolkit/respell/habits.h"
#include "toolkit/respell/window.h"

typedef struct misspeller {
    habits habits;
    float level;
    uint64_t seed;
} misspeller;

static sayso_status open_step(const sayso_options *options, void **step, sayso_error *error)
{
    const char *value = sayso_options_get(options, "noise");
    char *end;
    long percent = strtol(value, &end, 10);
    if (*end || end == value || percent < 0 || percent > 100)
        return error_set(error, SAYSO_ERROR_USAGE,
                         "the option \"noise\" takes a whole number from 0 to 100, not \"%s\"",
                         value);
    misspeller *m = *step = mem_new(1, sizeof *m);
    if (!m)
        return error_memory(error);
    m->level = (float)percent / 100;
    m->seed = slice_hash(slice_of(sayso_options_get(options, "seed")));
    return habits_read(&m->habits, options, error);
}

static void close_step(void *step)
{
    habits_free(&((misspeller *)step)->habits);
    mem_free(step);
}

/* A line's writer is chosen by its own text, so that threads do not change the result. */
static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    static const step_label label = {.class_name = "noise", .rule = "letters"};
    const misspeller *m = step;
    buf *noisy = state;
    for (slice line; step_next_window(io, &line);) {
        size_t end = io->settled + line.len;
        while (line.len && (line.at[line.len - 1] == '\n' || line.at[line.len - 1] == '\r'))
            line.len--;
        buf_clear(noisy);
        habits_apply(&m->habits, line, m->level, key_of(m->seed, slice_hash(line)), noisy);
        if (noisy->failed)
            return error_memory(error);
        if (!slice_equals(buf_slice(noisy), line))
            step_replace(io, io->settled + line.len, buf_slice(noisy), &label);
        step_keep(io, end);
    }
    return SAYSO_OK;
}

static void release(void *state)
{
    buf_free(state);
}

const step_type misspell_step = {.name = "misspell",
                                 .open = open_step,
                                 .close = close_step,
                                 .state_size = sizeof(buf),
                                 .release = release,
                                 .run = run};
