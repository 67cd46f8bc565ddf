/* The scores as JSON, and as the page that is drawn from it. See docs/reference/scores.md. */
#include <unicode/uloc.h>

#include "core/text/json.h"
#include "toolkit/formats/html.h"
#include "toolkit/score/evaluation.h"

enum { RATE_PLACES = 4 };

/* `metrics` has a bit for each that these counts may have. */
static void add_some_scores(const sayso_evaluation *e, unsigned metrics, const sayso_counts *counts,
                            json_writer *j)
{
    static const char *const names[] = {
        "utterances",    "wrong_utterances", "words",      "word_errors", "hits",
        "substitutions", "deletions",        "insertions", "chars",       "char_errors"};
    metrics &= e->scorer->metrics;
    size_t n = metrics & 1 << METRIC_CER ? COUNT_OF(names)
               : metrics & WORD_METRICS  ? SAYSO_COUNT_CHARS
                                         : counts->n[SAYSO_COUNT_UTTERANCES] > 0;
    for (int m = 0; m < N_METRICS; m++)
        if (metrics >> m & 1)
            json_decimal(j, metric_names[m], counts_metric(counts, (metric)m), RATE_PLACES);
    for (size_t i = 0; i < n; i++)
        json_count(j, names[i], counts->n[i]);
    for (int m = 0; m < N_METRICS; m++) {
        const share *s = &metric_shares[m];
        if (metrics >> m & 1 && s->whole_name)
            json_count(j, s->whole_name, counts->n[s->whole]);
        if (metrics >> m & 1 && s->part_name)
            json_count(j, s->part_name, counts->n[s->part]);
    }
}

/* Of one or more utterances. */
static void add_scores(const sayso_evaluation *e, const sayso_counts *counts, json_writer *j)
{
    add_some_scores(e, ~(unsigned)MEETING_METRICS, counts, j);
}

static void add_estimates(const sayso_evaluation *e, const system_score *system, json_writer *j)
{
    json_open_object(j, "intervals");
    for (int m = 0; m < N_METRICS; m++) {
        if (!evaluation_has_by_row(e, m))
            continue;
        json_open_object(j, metric_names[m]);
        json_decimal(j, "low", system->estimates[m].low, RATE_PLACES);
        json_decimal(j, "high", system->estimates[m].high, RATE_PLACES);
        if (system != e->systems.at)
            json_decimal(j, "p", system->estimates[m].p, RATE_PLACES);
        json_close(j);
    }
    json_close(j);
}

static void add_forgiven(const sayso_evaluation *e, const system_score *system, json_writer *j)
{
    json_open_object(j, "forgiven");
    for (int why = AS_ACCENTS; why < END_EQUIVALENCES; why++) {
        uint64_t n_saved = system->total.n[COUNT_FORGIVEN + why - 1];
        if (n_saved || scorer_forgives(e->scorer, (equivalence)why))
            json_count(j, equivalence_names[why - 1], n_saved);
    }
    json_close(j);
}

static void add_breakdowns(const sayso_evaluation *e, const system_score *system, json_writer *j)
{
    json_open_array(j, "classes");
    VEC_EACH (c, system->classes) {
        json_open_object(j, NULL);
        json_name(j, "name", c->name);
        json_count(j, "words", c->n_words);
        json_count(j, "word_errors", c->n_errors);
        if (evaluation_has(e, METRIC_ENTITIES)) {
            json_count(j, "all_entities", c->n_entities);
            json_count(j, "right_entities", c->n_right_entities);
        }
        json_close(j);
    }
    json_close(j);
    json_open_array(j, "groups");
    for (uint32_t i = 0; i < system->groups.n; i++) {
        json_open_object(j, NULL);
        json_text(j, "name", key_set_at(&e->groups, i));
        add_scores(e, &system->groups.at[i], j);
        json_close(j);
    }
    json_close(j);
    json_open_array(j, "confusions");
    VEC_EACH (c, system->confusions) {
        json_open_object(j, NULL);
        json_text(j, "reference", scorer_word(e->scorer, c->edit.ref));
        json_text(j, "hypothesis", scorer_word(e->scorer, c->edit.hyp));
        json_count(j, "count", c->count);
        json_close(j);
    }
    json_close(j);
}

static void add_terms(const sayso_evaluation *e, const system_score *system, json_writer *j)
{
    static const char *const outcomes[N_TERM_OUTCOMES] = {"found", "missed", "invented"};
    const key_set *names = &e->scorer->terms.names;
    json_open_array(j, "terms");
    for (uint32_t i = 0; i < key_set_size(names); i++) {
        json_open_object(j, NULL);
        json_text(j, "term", key_set_at(names, i));
        for (int outcome = 0; outcome < N_TERM_OUTCOMES; outcome++)
            json_count(j, outcomes[outcome], system->terms[i].n[outcome]);
        json_close(j);
    }
    json_close(j);
}

static void add_recordings(const sayso_evaluation *e, const system_score *system, json_writer *j)
{
    json_open_array(j, "recordings");
    VEC_EACH (r, system->recordings) {
        json_open_object(j, NULL);
        json_text(j, "name", transcript_text(e->transcripts.at, r->name));
        add_some_scores(e, MEETING_METRICS, &r->counts, j);
        json_close(j);
    }
    json_close(j);
}

static void add_system(const sayso_evaluation *e, const system_score *system, json_writer *j)
{
    const transcript *t = system->output;
    json_open_object(j, NULL);
    json_text(j, "name", buf_slice(&t->name));
    add_some_scores(e, ~0U, &system->total, j);
    json_count(j, "missing", system->n_missing);
    json_count(j, "extra", t->n_extra);
    json_name(j, "paired_by", *t->paired_by ? t->paired_by : "position");
    if (e->n_resamples)
        add_estimates(e, system, j);
    if (e->scorer->has_homophones) {
        json_open_object(j, "unfolded");
        add_scores(e, &system->unfolded, j);
        json_close(j);
    }
    if (e->scorer->metrics & WORD_METRICS)
        add_forgiven(e, system, j);
    add_breakdowns(e, system, j);
    if (system->recordings.n)
        add_recordings(e, system, j);
    if (system->terms)
        add_terms(e, system, j);
    json_close(j);
}

void report_add_json(const sayso_evaluation *e, buf *out)
{
    json_writer j = json_begin(out);
    json_count(&j, "version", 1);
    json_text(&j, "signature", buf_slice(&e->scorer->signature));
    json_count(&j, "references", e->n_references);
    json_count(&j, "bootstrap", e->n_resamples);
    json_count(&j, "seed", e->seed);
    json_open_array(&j, "systems");
    VEC_EACH (system, e->systems)
        add_system(e, system, &j);
    json_close(&j);
    if (e->ranking.n > 1) {
        json_open_object(&j, "ranking");
        json_name(&j, "metric", metric_names[evaluation_first_metric(e)]);
        if (e->n_resamples)
            json_decimal(&j, "p", e->lead_p, RATE_PLACES);
        json_open_array(&j, "systems");
        VEC_EACH (place, e->ranking)
            json_count(&j, NULL, *place);
    }
    json_end_line(&j);
}

static void add_alignment(const sayso_evaluation *e, const system_score *system, size_t row,
                          json_writer *j)
{
    size_t n;
    const kept_edit *edits = evaluation_edits(system, row, &n);
    json_open_array(j, "alignment");
    for (size_t i = 0; i < n; i++) {
        json_open_array(j, NULL);
        json_text(j, NULL, (slice){(const char *)&edits[i].kind, 1});
        json_text(j, NULL, scorer_word(e->scorer, edits[i].ref));
        json_text(j, NULL, scorer_word(e->scorer, edits[i].hyp));
        json_close(j);
    }
    json_close(j);
    /* Each of these is a list of a step's place in the alignment, and a name. */
    for (int of_errors = 0; of_errors < 2; of_errors++) {
        json_open_array(j, of_errors ? "error_classes" : "forgiven");
        for (size_t i = 0; i < n; i++) {
            if (of_errors ? edits[i].kind == SAYSO_EDIT_MATCH || !system->classes.n : !edits[i].why)
                continue;
            json_open_array(j, NULL);
            json_count(j, NULL, i);
            json_name(j, NULL,
                      of_errors ? system->classes.at[edits[i].class_rank].name
                                : equivalence_names[edits[i].why - 1]);
            json_close(j);
        }
        json_close(j);
    }
}

static void add_utterance(const sayso_evaluation *e, const system_score *system, size_t row,
                          buf *id, buf *out)
{
    const transcript *ref = e->transcripts.at;
    sayso_counts counts = evaluation_counts(e, system, row);
    json_writer j = json_begin(out);
    buf_clear(id);
    evaluation_add_id(e, row, id);
    out->failed |= id->failed;
    json_text(&j, "id", buf_slice(id));
    json_text(&j, "name", buf_slice(&system->output->name));
    if (ref->rows.at[row].group.len)
        json_text(&j, "group", transcript_text(ref, ref->rows.at[row].group));
    add_scores(e, &counts, &j);
    json_count(&j, "missing", !system->output->rows.at[row].line);
    json_text(&j, "reference", evaluation_text(ref, row).text);
    json_text(&j, "hypothesis", evaluation_text(system->output, row).text);
    add_alignment(e, system, row, &j);
    json_end_line(&j);
}

void report_add_utterances(const sayso_evaluation *e, buf *out)
{
    buf id = {0};
    for (size_t row = 0; row < evaluation_n_rows(e); row++)
        VEC_EACH (system, e->systems)
            add_utterance(e, system, row, &id, out);
    buf_free(&id);
}

EMBED(score_style, "src/toolkit/score/report/page.css");
EMBED(score_script, "src/toolkit/score/report/page.js");

/* The page's data is the report, a line of what only the page needs, and the utterances. */
void report_add_html(const sayso_evaluation *e, buf *out)
{
    const char *tag = sayso_options_get(e->options, "lang");
    buf data = {0};
    buf verdict = {0};
    report_add_json(e, &data);
    report_add_verdict(e, &verdict);
    json_writer j = json_begin(&data);
    json_name(&j, "language", tag);
    json_bool(&j, "right_to_left", uloc_isRightToLeft(tag));
    json_text(&j, "verdict", buf_slice(&verdict));
    json_end_line(&j);
    report_add_utterances(e, &data);
    html_add_page(out, "Scores", buf_slice(&data), score_style, score_script);
    out->failed |= data.failed || verdict.failed;
    buf_free(&data);
    buf_free(&verdict);
}
