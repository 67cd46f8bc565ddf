/* The audit of a normalizer: going through the texts, and reporting. */
#include "toolkit/score/audit/audit.h"

#include <inttypes.h>

#include "core/text/error.h"
#include "core/text/json.h"
#include "core/text/options.h"

enum { N_EXAMPLES = 5 };

static const char *const keys[N_LOSSES] = {"marks_deleted", "letters_deleted", "words_shattered",
                                           "words_merged", "values_changed"};

typedef struct audit {
    auditor found;
    double max_loss;
    bool has_hypotheses;
    sayso_counts scores[2]; /* before and after */
} audit;

static sayso_status parse_max_loss(const char *text, double *max_loss, sayso_error *error)
{
    const char *at = text;
    for (double scale = 0; (*at >= '0' && *at <= '9') || (*at == '.' && scale == 0); at++)
        if (*at == '.')
            scale = 1;
        else
            *max_loss =
                scale > 0 ? *max_loss + (*at - '0') * (scale /= 10) : *max_loss * 10 + (*at - '0');
    if (at > text && at - text < 10 && !at[*at == '%'])
        return SAYSO_OK;
    return error_set(error, SAYSO_ERROR_USAGE,
                     "the option \"max-loss\" takes a percentage such as 0.5, not \"%s\"", text);
}

/* The baseline of the WER: words without case or punctuation, and with every mark that clean keeps.
 */
static sayso_status open_scorers(const sayso_evaluation *e, auditor *a, sayso_scorer **baseline,
                                 sayso_scorer **verbatim, sayso_error *error)
{
    sayso_options *o;
    sayso_status status = options_copy(e->options, &o, error);
    if (status == SAYSO_OK &&
        (status = sayso_options_set(o, "metrics", "wer", error)) == SAYSO_OK &&
        (status = sayso_options_set(o, "normalize", "none", error)) == SAYSO_OK &&
        (status = sayso_scorer_new(o, verbatim, error)) == SAYSO_OK &&
        (status = sayso_options_set(o, "normalize", "fair", error)) == SAYSO_OK &&
        (status = sayso_scorer_new(o, &a->fair, error)) == SAYSO_OK &&
        (status = step_runner_open(&a->clean, "clean", o, error)) == SAYSO_OK &&
        (status = sayso_options_set(o, "distinguish", "all", error)) == SAYSO_OK &&
        (status = sayso_options_set(o, "skip", "all", error)) == SAYSO_OK &&
        (status = sayso_options_set(o, "with", "case,punctuation,joiners", error)) == SAYSO_OK)
        status = sayso_scorer_new(o, baseline, error);
    sayso_options_free(o);
    return status;
}

static sayso_status add_score(sayso_scorer *s, slice ref, slice hyp, sayso_counts *total,
                              sayso_error *error)
{
    return sayso_scorer_compare(s, &(sayso_text){ref.at, ref.len}, 1, (sayso_text){hyp.at, hyp.len},
                                total, error);
}

static sayso_status run_audit(const sayso_evaluation *e, bool normalizes, audit *a,
                              sayso_error *error)
{
    sayso_scorer *baseline = NULL;
    sayso_scorer *verbatim = NULL;
    buf normalized[2] = {{0}};
    sayso_status status = open_scorers(e, &a->found, &baseline, &verbatim, error);
    for (size_t row = 0; row < evaluation_n_rows(e) && status == SAYSO_OK; row++) {
        slice texts[2][2] = {{{0}}}; /* the reference and the hypothesis, each before and after */
        for (size_t side = 0; side <= a->has_hypotheses; side++) {
            const transcript *t = &e->transcripts.at[normalizes ? side : 2 * side];
            texts[side][0] = evaluation_text(t, row).text;
            buf_clear(&normalized[side]);
            if (normalizes)
                scorer_normalize(e->scorer, texts[side][0], &normalized[side]);
            texts[side][1] =
                normalizes ? buf_slice(&normalized[side]) : evaluation_text(t + 1, row).text;
        }
        status = normalized[0].failed || normalized[1].failed || e->scorer->failure.status
                     ? error_memory(error)
                     : audit_line(&a->found, texts[0][0], texts[0][1], error);
        for (int i = 0; i < 2 && a->has_hypotheses && status == SAYSO_OK; i++)
            status =
                add_score(i ? verbatim : baseline, texts[0][i], texts[1][i], &a->scores[i], error);
        if (status != SAYSO_OK)
            evaluation_locate(e->transcripts.at, e->transcripts.at->rows.at[row].line, error);
    }
    audit_finish(&a->found);
    sayso_scorer_free(baseline);
    sayso_scorer_free(verbatim);
    buf_free(&normalized[0]);
    buf_free(&normalized[1]);
    return status;
}

static double percent_of(const audit *a, loss_kind kind)
{
    return 100.0 * (double)a->found.losses[kind].count /
           (double)(a->found.n_words + !a->found.n_words);
}

/* Takes the commonest example that is left. False if there is none. */
static bool take_example(loss *l, slice *before, slice *after, uint32_t *count)
{
    uint32_t *best = l->tallies.at;
    VEC_EACH (tally, l->tallies)
        best = *tally > *best ? tally : best;
    if (!best || !*best)
        return false;
    *after = key_set_at(&l->examples, (uint32_t)(best - l->tallies.at));
    slice_split(after, '\t', before);
    *count = *best;
    *best = 0;
    return true;
}

static void add_json(audit *a, slice signature, bool passed, buf *out)
{
    json_writer j = json_begin(out);
    json_count(&j, "version", 1);
    json_bool(&j, "passed", passed);
    json_count(&j, "words", a->found.n_words);
    json_decimal(&j, "max_loss", a->max_loss, 4);
    for (int kind = 0; kind < N_LOSSES; kind++) {
        slice before;
        slice after;
        uint32_t count;
        json_open_object(&j, keys[kind]);
        json_count(&j, "count", a->found.losses[kind].count);
        json_decimal(&j, "percent", percent_of(a, (loss_kind)kind), 4);
        json_open_array(&j, "examples");
        for (int i = 0;
             i < N_EXAMPLES && take_example(&a->found.losses[kind], &before, &after, &count); i++) {
            json_open_object(&j, NULL);
            json_text(&j, "before", before);
            json_text(&j, "after", after);
            json_count(&j, "count", count);
            json_close(&j);
        }
        json_close(&j);
        json_close(&j);
    }
    for (int i = 0; i < 2 && a->has_hypotheses; i++)
        json_decimal(&j, i ? "wer_after" : "wer_before", counts_metric(&a->scores[i], METRIC_WER),
                     4);
    json_text(&j, "signature", signature);
    json_end_line(&j);
}

static void add_text(audit *a, slice signature, bool passed, buf *out)
{
    for (int kind = 0; kind < N_LOSSES; kind++) {
        slice before;
        slice after;
        uint32_t count;
        for (const char *c = keys[kind]; *c; c++)
            buf_add_byte(out, (char)(*c == '_' ? ' ' : *c));
        buf_printf(out, ": %" PRIu64 " (", a->found.losses[kind].count);
        buf_add_decimal(out, percent_of(a, (loss_kind)kind), 2);
        buf_add_string(out,
                       percent_of(a, (loss_kind)kind) > a->max_loss ? "%), too many\n" : "%)\n");
        for (int i = 0;
             i < N_EXAMPLES && take_example(&a->found.losses[kind], &before, &after, &count); i++) {
            buf_printf(out, "%8" PRIu32 "  ", count);
            report_add_shown(out, before.len ? before : slice_of("*"));
            buf_add_string(out, " -> ");
            report_add_shown(out, after.len ? after : slice_of("*"));
            buf_add_byte(out, '\n');
        }
    }
    for (int i = 0; i < 2 && a->has_hypotheses; i++) {
        buf_add_string(out,
                       i ? "WER after the normalizer: " : "\nWER without case and punctuation: ");
        buf_add_decimal(out, counts_metric(&a->scores[i], METRIC_WER), 2);
        buf_printf(out, ", of %" PRIu64 " words\n", a->scores[i].n[SAYSO_COUNT_WORDS]);
    }
    buf_printf(out, "\n%s: %" PRIu64 " words, and a limit of ", passed ? "passed" : "failed",
               a->found.n_words);
    buf_add_decimal(out, a->max_loss, 2);
    buf_add_string(out, "% for each kind of loss\n");
    report_add_shown(out, signature);
    buf_add_byte(out, '\n');
}

sayso_status sayso_evaluation_audit(sayso_evaluation *evaluation, char **report, bool *passed,
                                    sayso_error *error)
{
    const sayso_evaluation *e = evaluation;
    bool normalizes = sayso_options_get(e->options, "normalize") != NULL;
    size_t n_texts = e->transcripts.n * (normalizes ? 2 : 1);
    audit a = {.has_hypotheses = n_texts == 4};
    buf out = {0};
    *passed = false;
    if (report)
        *report = NULL;
    if (n_texts != 2 && n_texts != 4)
        return error_set(error, SAYSO_ERROR_USAGE,
                         "an audit takes BEFORE AFTER, or --normalize NAME and TEXT; the same for "
                         "hypotheses may follow");
    sayso_status status =
        parse_max_loss(sayso_options_get(e->options, "max-loss"), &a.max_loss, error);
    if (status == SAYSO_OK && (status = run_audit(e, normalizes, &a, error)) == SAYSO_OK) {
        *passed = true;
        for (int kind = 0; kind < N_LOSSES; kind++)
            *passed &= percent_of(&a, (loss_kind)kind) <= a.max_loss;
        (options_on(e->options, "json") ? add_json : add_text)(&a, buf_slice(&e->scorer->signature),
                                                               *passed, &out);
        if (out.failed || a.found.failed)
            status = error_memory(error);
        else if (!report)
            status =
                evaluation_save(e, sayso_options_get(e->options, "output"), buf_slice(&out), error);
    }
    if (status == SAYSO_OK && report)
        *report = (char *)buf_string(&out);
    else
        buf_free(&out);
    audit_free(&a.found);
    return status;
}
