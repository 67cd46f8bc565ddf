/* The steps `clean` and `fold`, which differ only in their rules. */
#include "core/steps/clean.h"

#include "core/script/rewrite.h"
#include "core/text/error.h"
#include "core/text/json.h"
#include "core/text/options.h"

typedef struct cleaning {
    script rules;
    quotations quotations;
} cleaning;

typedef struct cleaner {
    rewrite_window window;
    tag_hider tags;
    slice view; /* what the rules see: the text, for `fold` with its tags hidden */
    buf text, details;
    unsigned move; /* at the start of the open text */
    bool has_begun, is_in_window;
} cleaner;

static sayso_status open_job(const sayso_options *options, script_job job, unsigned skipped_flags,
                             void **step, sayso_error *error)
{
    cleaning *shared = *step = mem_new(1, sizeof *shared);
    if (!shared)
        return error_memory(error);
    script *s = &shared->rules;
    sayso_status status = script_open(s, options, job, error);
    if (status != SAYSO_OK)
        return status;
    script_skip_flagged(s, skipped_flags);
    if (options_on(options, "keep-letters"))
        script_switch(s, slice_of("letters"), false);
    status = script_follow_switches(s, options, error);
    /* A key must not depend on the words around it, so fold knows no quotations. */
    if (status != SAYSO_OK || job != SCRIPT_CLEAN)
        return status;
    return quotations_open(&shared->quotations, s, options, error);
}

static sayso_status open_clean(const sayso_options *options, void **step, sayso_error *error)
{
    return open_job(options, SCRIPT_CLEAN, 0, step, error);
}

static sayso_status open_implied(const sayso_options *options, void **step, sayso_error *error)
{
    return open_job(options, SCRIPT_CLEAN, SCRIPT_RULE_COSMETIC, step, error);
}

static sayso_status open_fold(const sayso_options *options, void **step, sayso_error *error)
{
    unsigned skipped = options_on(options, "clean") ? 0 : SCRIPT_RULE_REPAIR;
    return open_job(options, SCRIPT_FOLD, skipped, step, error);
}

static void close_job(void *step)
{
    cleaning *shared = step;
    script_close(&shared->rules);
    quotations_close(&shared->quotations);
    mem_free(step);
}

static const char *name_of(const script *s, const rewrite_change *change)
{
    return change->rule == REWRITE_NFC ? "nfc" : script_rule_name(s, change->rule);
}

/* Changes that overlap make one span. It is named for the first, and lists the others. */
static step_label label_of(cleaner *c, const script *s, const rewrite_change *changes, size_t n)
{
    bool is_repair =
        changes->rule == REWRITE_NFC || s->pack.rules[changes->rule].flags & SCRIPT_RULE_REPAIR;
    step_label label = {.class_name = is_repair ? "repair" : "fold", .rule = name_of(s, changes)};
    buf_clear(&c->details);
    json_writer j = {0};
    for (size_t i = 1; i < n; i++) {
        size_t earlier = i;
        while (earlier && changes[earlier - 1].rule != changes[i].rule)
            earlier--;
        if (earlier)
            continue;
        if (!j.out) {
            j = json_begin(&c->details);
            json_open_array(&j, "also");
        }
        json_name(&j, NULL, name_of(s, &changes[i]));
    }
    json_end(&j);
    label.details = buf_slice(&c->details);
    return label;
}

/* The window starts at `origin`. What stands in for a byte of a tag becomes that byte again. */
static inline void add_cell(const cleaner *c, const step_io *io, size_t origin,
                            const rewrite_cell *cell, buf *out)
{
    size_t pos = origin + cell->start;
    if (cell->c == TAG_AS_WORD && pos < c->view.len && c->view.at[pos] == TAG_AS_WORD)
        buf_add_byte(out, io->text.at[pos]);
    else
        buf_add_char(out, cell->c);
}

static void put_changes(cleaner *c, const script *s, step_io *io)
{
    const rewrite_window *w = &c->window;
    size_t origin = io->settled;
    size_t cell = 0;
    for (size_t i = 0, n; i < w->changes.n; i += n) {
        const rewrite_change *changes = &w->changes.at[i];
        uint32_t end = changes->end;
        for (n = 1; i + n < w->changes.n && changes[n].start < end; n++)
            end = changes[n].end > end ? changes[n].end : end;
        buf_clear(&c->text);
        for (; cell < w->done.n && w->done.at[cell].start < end; cell++)
            if (w->done.at[cell].start >= changes->start)
                add_cell(c, io, origin, &w->done.at[cell], &c->text);
        step_label label = label_of(c, s, changes, n);
        io->out->failed |= c->text.failed || c->details.failed;
        step_keep(io, origin + changes->start);
        step_replace(io, origin + end, buf_slice(&c->text), &label);
    }
    step_keep(io, origin + w->n_read_bytes);
}

static void put_window(cleaner *c, const script *s, step_io *io)
{
    if (io->edits) {
        put_changes(c, s, io);
        return;
    }
    VEC_EACH (cell, c->window.done)
        add_cell(c, io, io->settled, cell, io->out);
    io->settled += c->window.n_read_bytes;
}

static sayso_status rewrite(const cleaning *shared, cleaner *c, step_io *io, sayso_error *error)
{
    const script *s = &shared->rules;
    if (!c->has_begun)
        c->move = s->machine->start;
    c->has_begun = true;
    for (;;) {
        if (!c->is_in_window) {
            size_t cut = io->settled;
            c->is_in_window = rewrite_skip(s, c->view, io->final, &cut, &c->move);
            step_keep(io, cut);
            if (!c->is_in_window)
                return SAYSO_OK;
            rewrite_open(&c->window, c->move, io->edits != NULL);
        }
        rewrite_input input = {c->view, io->settled, io->final, &shared->quotations};
        sayso_status status = rewrite_run(&c->window, s, &input, error);
        if (status != SAYSO_OK || !c->window.is_closed)
            return status;
        put_window(c, s, io);
        c->move = c->window.move;
        c->is_in_window = false;
    }
}

static sayso_status run_clean(const void *step, void *state, step_io *io, sayso_error *error)
{
    cleaner *c = state;
    c->view = io->text;
    return rewrite(step, c, io, error);
}

static sayso_status run_fold(const void *step, void *state, step_io *io, sayso_error *error)
{
    cleaner *c = state;
    sayso_status status =
        tags_hide(&c->tags, step_tag_input(io), TAG_AS_WORD, NULL, &c->view, error);
    return status == SAYSO_OK ? rewrite(step, c, io, error) : status;
}

static void reset(void *state)
{
    cleaner *c = state;
    c->has_begun = c->is_in_window = false;
    tag_hider_reset(&c->tags);
}

static void release(void *state)
{
    cleaner *c = state;
    rewrite_free(&c->window);
    tag_hider_free(&c->tags);
    buf_free(&c->text);
    buf_free(&c->details);
}

#define REWRITING_STEP(step_name, open_function, run_function)                                     \
    {                                                                                              \
        .name = (step_name), .open = (open_function), .close = close_job,                          \
        .state_size = sizeof(cleaner), .reset = reset, .release = release, .run = (run_function)   \
    }

const step_type clean_step = REWRITING_STEP("clean", open_clean, run_clean);
const step_type implied_clean_step = REWRITING_STEP("clean", open_implied, run_clean);
const step_type fold_step = REWRITING_STEP("fold", open_fold, run_fold);
