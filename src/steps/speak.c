/* The step `speak`: written text to spoken words. */
#include "engine/classify.h"
#include "steps/step.h"

typedef struct speaker {
    classifier classifier;
    buf details;
    bool after_span;   /* the output so far ends with a span */
    bool ends_in_word; /* and that span wants a space before another word */
} speaker;

static void pad(step_io *io)
{
    static const step_label unreported = {0};
    step_replace(io, io->settled, (slice){" ", 1}, &unreported);
}

/* Words that stand in for a symbol must not run into their neighbours: "a+b" is "a plus b". */
static void keep_plain(speaker *s, const pack *p, size_t end, step_io *io)
{
    if (end == io->settled)
        return;
    if (s->after_span && s->ends_in_word &&
        pack_flags_at(p, io->text, io->settled) & PACK_CHAR_WORD)
        pad(io);
    step_keep(io, end);
    s->after_span = false;
}

static void put_span(speaker *s, const pack *p, const candidate *span, step_io *io)
{
    slice words = span->spoken;
    step_label label = {.class_name = pack_string(p, span->rule->class_name),
                        .rule = pack_string(p, span->rule->name),
                        .flags = span->rule->is_last_resort ? SAYSO_SPAN_LAST_RESORT : 0};
    if (span->rival) {
        buf_clear(&s->details);
        buf_add_string(&s->details, "{\"or\":");
        buf_add_json(&s->details, slice_of(pack_string(p, span->rival->class_name)));
        buf_add_byte(&s->details, '}');
        io->out->failed |= s->details.failed;
        label.flags |= SAYSO_SPAN_AMBIGUOUS;
        label.details = buf_slice(&s->details);
    }
    if (!s->after_span)
        s->ends_in_word = pack_flags_before(p, io->text, span->start) & PACK_CHAR_WORD;
    if (s->ends_in_word && pack_flags_at(p, words, 0) & PACK_CHAR_WORD)
        pad(io);
    step_replace(io, span->end - span->keeps_dot, words, &label);
    if (words.len)
        s->ends_in_word = words.at[words.len - 1] == ',' ||
                          pack_flags_before(p, words, words.len) & PACK_CHAR_WORD;
    s->after_span = true;
}

static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    const language *lang = step;
    speaker *s = state;
    s->classifier.finds_rivals = io->edits != NULL;
    classifier_begin(&s->classifier, lang, io->text, io->final);
    for (;;) {
        candidate span;
        sayso_status status = classifier_next(&s->classifier, io->settled, &span, error);
        if (status != SAYSO_OK)
            return status;
        keep_plain(s, &lang->pack, span.start, io);
        if (!span.rule)
            return SAYSO_OK;
        if (!candidate_is_unchanged(&span) && !language_leaves(lang, span.rule))
            put_span(s, &lang->pack, &span, io);
        keep_plain(s, &lang->pack, span.end, io);
    }
}

static void reset(void *state)
{
    ((speaker *)state)->after_span = false;
}

static void release(void *state)
{
    speaker *s = state;
    classifier_free(&s->classifier);
    buf_free(&s->details);
}

const step_type speak_step = {.name = "speak",
                              .wants_clean = true,
                              .open = language_open_step,
                              .close = language_close_step,
                              .state_size = sizeof(speaker),
                              .reset = reset,
                              .release = release,
                              .run = run};
