/* The one interface of every text-to-text job.
 *
 * A step is shown some settled text, for context, and then the text that is still open. It moves
 * through the open text with step_keep() and step_replace(), and stops where what comes next could
 * change its mind; it is shown the rest again when more has arrived. On final input it must reach
 * the end. Lines are shared out among threads, unless a step says that it looks across line breaks.
 */
#ifndef SAYSO_CORE_STEPS_STEP_H
#define SAYSO_CORE_STEPS_STEP_H

#include "core/rules/tags.h"
#include "core/text/edits.h"
#include "sayso.h"

typedef struct step_io {
    slice text;     /* valid UTF-8 in whole characters; LIMIT_CONTEXT_BYTES of it may be settled */
    size_t settled; /* where the open text starts; the step moves it on */
    size_t seen;    /* where the text ended when the step was last shown it; 0 will do */
    bool final;     /* no more text will come */
    buf *out;
    edit_map *edits;  /* NULL when nobody wants spans, so that details need not be made */
    size_t origin[2]; /* by edit_side, the stream offsets of text.at[0] and out->at[0] */
} step_io;

/* What a span says about a change. The names must live as long as the step. */
typedef struct step_label {
    const char *class_name; /* NULL for a change that is not worth a span */
    const char *rule;
    unsigned flags;
    slice details; /* a JSON object, or empty; it is copied */
} step_label;

/* Copies the open text up to `end`. */
static inline void step_keep(step_io *io, size_t end)
{
    buf_add(io->out, io->text.at + io->settled, end - io->settled);
    io->settled = end;
}

/* Puts `with` in place of the open text up to `end`. */
void step_replace(step_io *io, size_t end, slice with, const step_label *label);

/* The same for a change that is not worth a span. */
static inline void step_put(step_io *io, size_t end, const char *with)
{
    step_replace(io, end, slice_of(with), &(step_label){0});
}

static inline tag_input step_tag_input(const step_io *io)
{
    return (tag_input){io->text, io->settled, io->origin[EDIT_IN], io->final};
}

/* For steps that work on whole lines: finds the next one that is complete, without its line break.
 * Pass over it with step_replace() or step_keep(), then call step_end_line(). */
bool step_next_line(const step_io *io, slice *line);
void step_end_line(step_io *io);

typedef struct step_type {
    const char *name;
    bool wants_clean;    /* a pipeline cleans the text first, unless the option "clean" is off */
    bool crosses_lines;  /* it needs the whole of a text, in order */
    bool regroups_lines; /* a line may give several lines, or none */
    bool changes_kind;   /* it gives another kind of thing, which may not replace its input */

    /* Builds what threads share, if anything. After a failure close() is still called, if *step is
     * set. */
    sayso_status (*open)(const sayso_options *options, void **step, sayso_error *error);
    void (*close)(void *step);

    /* Each thread's own state starts as this many zero bytes. reset() is called between texts and
     * release() at the end; either may be NULL. */
    size_t state_size;
    void (*reset)(void *state);
    void (*release)(void *state);

    /* The caller checks io->out for a failed allocation. */
    sayso_status (*run)(const void *step, void *state, step_io *io, sayso_error *error);
} step_type;

#endif
