/* The step `write`: spoken words to written text. */
#include "engine/hear.h"
#include "steps/step.h"

static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    const language *lang = step;
    hearer *h = state;
    hearer_begin(h, lang, io->text, io->final);
    for (;;) {
        heard_span span;
        sayso_status status = hearer_next(h, io->settled, &span, error);
        if (status != SAYSO_OK)
            return status;
        step_keep(io, span.start);
        if (!span.rule)
            return SAYSO_OK;

        /* A rule that writes the words as they are only shields them from other rules. */
        if (slice_equals(span.written, (slice){h->words.at + span.start, span.end - span.start})) {
            step_keep(io, span.end);
            continue;
        }
        /* One dot serves both "p.m." and the end of the sentence. */
        if (span.written.len && span.written.at[span.written.len - 1] == '.' &&
            span.end < io->text.len && io->text.at[span.end] == '.')
            span.written.len--;
        step_label label = {.class_name = pack_string(&lang->pack, span.rule->class_name),
                            .rule = pack_string(&lang->pack, span.rule->name)};
        step_replace(io, span.end, span.written, &label);
    }
}

static void release(void *state)
{
    hearer_free(state);
}

const step_type write_step = {.name = "write",
                              .wants_clean = true,
                              .open = language_open_step,
                              .close = language_close_step,
                              .state_size = sizeof(hearer),
                              .release = release,
                              .run = run};
