/* The step `write`: spoken words to written text. */
#include "engine/hear.h"
#include "steps/step.h"

typedef struct writer {
    hearer hearer;
    user_search user;
} writer;

/* The user's lexicon first, and the grammar in the text before its next match. */
static sayso_status next_span(writer *w, const language *lang, const step_io *io, heard_span *span,
                              sayso_error *error)
{
    user_match match = {.state = USER_NONE, .start = io->text.len};
    sayso_status status =
        lang->lexicon ? user_search_next(&w->user, io->settled, &match, error) : SAYSO_OK;
    if (status == SAYSO_OK)
        status = hearer_next(&w->hearer, io->settled, match.start, span, error);
    if (status != SAYSO_OK)
        return status;
    if (span->rule || span->start < match.start || match.state != USER_FOUND)
        return SAYSO_OK;
    *span = (heard_span){user_match_rule(&lang->pack, &match), match.start, match.end, {0}};
    return user_search_text(&w->user, &match, 0, &span->written, error);
}

/* A rule that writes the words as they are only shields them from other rules. */
static bool is_unchanged(const writer *w, const step_io *io, const heard_span *span)
{
    const char *words = span->rule->says.n ? w->hearer.words.at : io->text.at;
    return slice_equals(span->written, (slice){words + span->start, span->end - span->start});
}

static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    const language *lang = step;
    writer *w = state;
    hearer_begin(&w->hearer, lang, io->text, io->final);
    user_search_begin(&w->user, lang->lexicon, io->text, io->final);
    for (;;) {
        heard_span span;
        sayso_status status = next_span(w, lang, io, &span, error);
        if (status != SAYSO_OK)
            return status;
        step_keep(io, span.start);
        if (!span.rule)
            return SAYSO_OK;
        if (is_unchanged(w, io, &span) || language_leaves(lang, span.rule)) {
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
    writer *w = state;
    hearer_free(&w->hearer);
    user_search_free(&w->user);
}

const step_type write_step = {.name = "write",
                              .wants_clean = true,
                              .open = language_open_for_writing,
                              .close = language_close_step,
                              .state_size = sizeof(writer),
                              .release = release,
                              .run = run};
