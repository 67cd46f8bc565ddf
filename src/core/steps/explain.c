/* The step `explain`: each line, then the rule that won each of its spans and the rules that lost.
 */
#include "core/speak/classify.h"
#include "core/steps/step.h"
#include "core/text/error.h"

typedef struct explainer {
    classifier classifier;
    tag_hider tags;
    buf report;
} explainer;

static void add_reason(explainer *e, const pack *p, const candidate *c, const candidate *winner)
{
    switch (c->verdict) {
    case VERDICT_WON:
        buf_add_string(&e->report, c->rule->is_last_resort ? "as the last resort, says " : "says ");
        buf_add_json(&e->report, c->spoken);
        if (c->rival)
            buf_printf(&e->report, ", a guess: it may be of the class %s",
                       pack_string(p, c->rival));
        break;
    case VERDICT_OUTRANKED:
        buf_add_string(&e->report, c->cuts_number && winner->rule->is_last_resort
                                       ? "would cut a number in two"
                                   : c->end < winner->end ? "is shorter"
                                                          : "comes later");
        buf_add_string(&e->report, "; it would say ");
        buf_add_json(&e->report, c->spoken);
        break;
    case VERDICT_STYLE:
        buf_add_string(&e->report, "is for another style");
        break;
    case VERDICT_CONDITION:
        buf_printf(&e->report, "%s at %s",
                   c->failed_condition->negated == PACK_CONDITION_CUE ? "has none of the cues"
                                                                      : "fails the condition",
                   pack_string(p, c->failed_condition->place));
        break;
    case VERDICT_NO_PATH:
        buf_add_string(&e->report, "has no way to say it");
        break;
    }
}

static void add_candidate(explainer *e, const candidate *c, const candidate *winner)
{
    const pack *p = &e->classifier.lang->pack;
    if (c == e->classifier.candidates.at)
        buf_printf(&e->report, "\n  at byte %zu", c->start);
    buf_add_string(&e->report, c->verdict == VERDICT_WON ? "\n    won  " : "\n    lost ");
    buf_add_json(&e->report, (slice){e->classifier.shapes.text.at + c->start, c->end - c->start});
    buf_printf(&e->report, "  %s (%s, %s) ", pack_string(p, c->rule->name),
               pack_string(p, c->rule->class_name), pack_string(p, c->rule->place));
    add_reason(e, p, c, winner);
    for (uint32_t i = 0; c->verdict == VERDICT_WON && i < c->rule->pieces.n; i++) {
        const pack_piece *piece = &p->pieces[c->rule->pieces.first + i];
        buf_printf(&e->report, "\n           %s:%lu: %s", pack_string(p, piece->file),
                   (unsigned long)piece->line, pack_string(p, piece->what));
    }
}

static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    static const step_label unreported = {0};
    explainer *e = state;
    e->classifier.depth = CLASSIFY_ALL;
    for (slice line; step_next_line(io, &line); step_end_line(io)) {
        buf_clear(&e->report);
        const language *lang = step;
        slice view;
        sayso_status status = tags_hide_in_line(&e->tags, line, lang->lexicon, &view, error);
        if (status != SAYSO_OK)
            return status;
        classifier_begin(&e->classifier, lang, view, true);
        e->classifier.shapes.with_tags = line.at;
        for (candidate span = {0}; span.end < line.len;) {
            status = classifier_next(&e->classifier, span.end, &span, error);
            if (status != SAYSO_OK)
                return status;
            VEC_EACH (c, e->classifier.candidates)
                add_candidate(e, c, &span);
        }
        if (e->report.failed)
            return error_memory(error);
        step_keep(io, io->settled + line.len);
        step_replace(io, io->settled, buf_slice(&e->report), &unreported);
    }
    return SAYSO_OK;
}

static void release(void *state)
{
    explainer *e = state;
    classifier_free(&e->classifier);
    tag_hider_free(&e->tags);
    buf_free(&e->report);
}

const step_type explain_step = {.name = "explain",
                                .changes_kind = true,
                                .wants_clean = true,
                                .open = language_open_step,
                                .close = language_close_step,
                                .state_size = sizeof(explainer),
                                .release = release,
                                .run = run};
