/* The step that drops fillers, such as "um", ahead of `write`. */
#include <utf8proc.h>

#include "core/steps/write.h"
#include "core/text/error.h"
#include "core/text/options.h"
#include "core/write/commands.h"

typedef struct dropper {
    hearer hearer;
    tag_hider tags;
    size_t opening_end; /* the stream offset after the last filler that opened a sentence, or 0 */
    bool owes_capital;  /* that filler had the sentence's capital, which the next word now gets */
} dropper;

static void pay_capital(dropper *d, step_io *io, size_t plain_end)
{
    if (!d->owes_capital || plain_end <= io->settled)
        return;
    d->owes_capital = false;
    size_t end = io->settled;
    int32_t c = utf8_next(io->text.at, &end);
    utf8proc_uint8_t capital[4];
    size_t len = (size_t)utf8proc_encode_char(utf8proc_totitle(c), capital);
    if (utf8proc_totitle(c) != c)
        step_replace(io, end, (slice){(const char *)capital, len}, &(step_label){0});
}

static sayso_status drop_fillers(dropper *d, const pack *p, step_io *io, sayso_error *error)
{
    for (;;) {
        heard_span span;
        sayso_status status =
            hearer_next(&d->hearer, io->settled, io->text.len, false, &span, error);
        if (status != SAYSO_OK)
            return status;
        size_t start = span.start;
        bool follows_opening = d->opening_end && d->opening_end == io->origin[EDIT_IN] + start;
        bool opens = follows_opening || filler_opens_sentence(io->text, start);
        bool is_ready = span.rule && filler_widen(io->text, io->settled, io->final, opens, &span);
        size_t plain_end =
            is_ready || io->final ? span.start : gap_start(io->text, io->settled, start);
        pay_capital(d, io, plain_end);
        step_keep(io, plain_end);
        if (!is_ready)
            return SAYSO_OK;
        step_label label = {.class_name = pack_string(p, span.rule->class_name),
                            .rule = pack_string(p, span.rule->name)};
        step_replace(io, span.end, slice_of(""), &label);
        if (opens) {
            int32_t first = utf8_next(io->text.at, &start);
            d->owes_capital |= utf8proc_tolower(first) != first;
            d->opening_end = io->origin[EDIT_IN] + span.end;
        }
    }
}

static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    const language *lang = step;
    dropper *d = state;
    slice text;
    sayso_status status =
        tags_hide(&d->tags, step_tag_input(io), TAG_AS_LINE_BREAK, NULL, &text, error);
    if (status != SAYSO_OK)
        return status;
    d->hearer.modes = PACK_MODE_FILLERS;
    d->hearer.origin = io->origin[EDIT_IN];
    hearer_begin(&d->hearer, lang, text, io->final);
    return drop_fillers(d, &lang->pack, io, error);
}

/* The lexicon is for `write` itself. */
static sayso_status open_step(const sayso_options *options, void **step, sayso_error *error)
{
    sayso_options *own;
    sayso_status status = options_copy(options, &own, error);
    if (status == SAYSO_OK)
        status = sayso_options_set(own, "lexicon", NULL, error);
    if (status == SAYSO_OK)
        status = language_open_for_writing(own, step, error);
    sayso_options_free(own);
    return status == SAYSO_OK ? write_add_mode(*step, "fillers", &(uint32_t){0}, error) : status;
}

static void reset(void *state)
{
    dropper *d = state;
    tag_hider_reset(&d->tags);
    d->hearer.past = (heard_past){0};
    d->opening_end = 0;
    d->owes_capital = false;
}

static void release(void *state)
{
    dropper *d = state;
    hearer_free(&d->hearer);
    tag_hider_free(&d->tags);
}

const step_type fillers_step = {.name = "write",
                                .open = open_step,
                                .close = language_close_step,
                                .state_size = sizeof(dropper),
                                .reset = reset,
                                .release = release,
                                .run = run};
