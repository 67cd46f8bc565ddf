/* The scores as JSON, and as the page that is drawn from it. docs/scoring.md has the fields. */
#include "core/text/json.h"
#include "toolkit/formats/html.h"
#include "toolkit/score/evaluation.h"

enum { RATE_PLACES = 4 };

static void add_scores(const sayso_evaluation *e, const sayso_counts *counts, json_writer *j)
{
    static const char *const names[] = {
        "utterances",    "wrong_utterances", "words",      "word_errors", "hits",
        "substitutions", "deletions",        "insertions", "chars",       "char_errors"};
    size_t n = evaluation_has(e, METRIC_CER)       ? COUNT_OF(names)
               : e->scorer->metrics & WORD_METRICS ? SAYSO_COUNT_CHARS
                                                   : 1;
    for (int m = 0; m < N_METRICS; m++)
        if (evaluation_has(e, m))
            json_decimal(j, metric_names[m], counts_metric(counts, (metric)m), RATE_PLACES);
    for (size_t i = 0; i < n; i++)
        json_count(j, names[i], counts->n[i]);
}

static void add_estimates(const sayso_evaluation *e, const system_score *system, json_writer *j)
{
    json_open_object(j, "intervals");
    for (int m = 0; m < N_METRICS; m++) {
        if (!evaluation_has(e, m))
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

static void add_system(const sayso_evaluation *e, const system_score *system, json_writer *j)
{
    const transcript *t = system->output;
    json_open_object(j, NULL);
    json_text(j, "name", buf_slice(&t->name));
    add_scores(e, &system->total, j);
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

HTML_EMBED(score_style, "src/toolkit/score/report/page.css");
HTML_EMBED(score_script, "src/toolkit/score/report/page.js");

void report_add_html(const sayso_evaluation *e, buf *out)
{
    buf data = {0};
    report_add_json(e, &data);
    report_add_utterances(e, &data);
    html_begin(out, "Scores", score_style);
    html_add_data(out, "data", buf_slice(&data));
    html_end(out, score_script);
    out->failed |= data.failed;
    buf_free(&data);
}
