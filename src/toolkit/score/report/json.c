/* The scores as JSON, and as the page that is drawn from it. docs/scoring.md has the fields. */
#include <inttypes.h>
#include <math.h>

#include "core/text/utf8.h"
#include "toolkit/formats/html.h"
#include "toolkit/score/evaluation.h"

void report_add_decimal(buf *out, double value, int n_places)
{
    uint64_t scale = (uint64_t)pow(10, n_places);
    uint64_t scaled = (uint64_t)llround(fabs(value) * (double)scale);
    buf_printf(out, "%s%" PRIu64 ".%0*" PRIu64, value < 0 && scaled ? "-" : "", scaled / scale,
               n_places, scaled % scale);
}

void report_add_name(buf *out, slice name)
{
    buf mended = {0};
    utf8_add_mended(&mended, name);
    buf_add_json(out, buf_slice(&mended));
    out->failed |= mended.failed;
    buf_free(&mended);
}

/* A comma, unless this is the first item of its list or object. */
static void begin_item(buf *out)
{
    if (out->len && out->at[out->len - 1] != '[' && out->at[out->len - 1] != '{')
        buf_add_byte(out, ',');
}

static void add_key(buf *out, const char *key)
{
    begin_item(out);
    buf_add_json(out, slice_of(key));
    buf_add_byte(out, ':');
}

static void open_member(buf *out, const char *key, char bracket)
{
    add_key(out, key);
    buf_add_byte(out, bracket);
}

static void open_named(buf *out, slice name)
{
    begin_item(out);
    buf_add_string(out, "{\"name\":");
    report_add_name(out, name);
}

static void add_count(buf *out, const char *key, uint64_t count)
{
    add_key(out, key);
    buf_printf(out, "%" PRIu64, count);
}

static void add_rate(buf *out, const char *key, double rate)
{
    add_key(out, key);
    report_add_decimal(out, rate, 4);
}

static void add_scores(const sayso_evaluation *e, const sayso_counts *counts, buf *out)
{
    static const char *const names[] = {
        "utterances",    "wrong_utterances", "words",      "word_errors", "hits",
        "substitutions", "deletions",        "insertions", "chars",       "char_errors"};
    size_t n = evaluation_has(e, METRIC_CER)       ? COUNT_OF(names)
               : e->scorer->metrics & WORD_METRICS ? SAYSO_COUNT_CHARS
                                                   : 1;
    for (int m = 0; m < N_METRICS; m++)
        if (evaluation_has(e, m))
            add_rate(out, metric_names[m], counts_metric(counts, (metric)m));
    for (size_t i = 0; i < n; i++)
        add_count(out, names[i], counts->n[i]);
}

static void add_estimates(const sayso_evaluation *e, const system_score *system, buf *out)
{
    open_member(out, "intervals", '{');
    for (int m = 0; m < N_METRICS; m++) {
        if (!evaluation_has(e, m))
            continue;
        open_member(out, metric_names[m], '{');
        add_rate(out, "low", system->estimates[m].low);
        add_rate(out, "high", system->estimates[m].high);
        if (system != e->systems.at)
            add_rate(out, "p", system->estimates[m].p);
        buf_add_byte(out, '}');
    }
    buf_add_byte(out, '}');
}

static void add_edit(const sayso_evaluation *e, const kept_edit *edit, buf *out)
{
    begin_item(out);
    buf_add(out, (char[]){'[', '"', (char)edit->kind, '"', ','}, 5);
    buf_add_json(out, scorer_word(e->scorer, edit->ref));
    buf_add_byte(out, ',');
    buf_add_json(out, scorer_word(e->scorer, edit->hyp));
    buf_add_byte(out, ']');
}

static void add_breakdowns(const sayso_evaluation *e, const system_score *system, buf *out)
{
    open_member(out, "classes", '[');
    VEC_EACH (c, system->classes) {
        open_named(out, slice_of(c->name));
        add_count(out, "words", c->n_words);
        add_count(out, "word_errors", c->n_errors);
        buf_add_byte(out, '}');
    }
    buf_add_string(out, "],\"groups\":[");
    for (uint32_t i = 0; i < system->groups.n; i++) {
        open_named(out, key_set_at(&e->groups, i));
        add_scores(e, &system->groups.at[i], out);
        buf_add_byte(out, '}');
    }
    buf_add_string(out, "],\"confusions\":[");
    VEC_EACH (c, system->confusions) {
        begin_item(out);
        buf_add_string(out, "{\"reference\":");
        buf_add_json(out, scorer_word(e->scorer, c->edit.ref));
        add_key(out, "hypothesis");
        buf_add_json(out, scorer_word(e->scorer, c->edit.hyp));
        add_count(out, "count", c->count);
        buf_add_byte(out, '}');
    }
    buf_add_byte(out, ']');
}

void report_add_json(const sayso_evaluation *e, buf *out)
{
    buf_add_string(out, "{\"version\":1,\"signature\":");
    report_add_name(out, buf_slice(&e->scorer->signature));
    add_count(out, "references", e->n_references);
    add_count(out, "bootstrap", e->n_resamples);
    add_count(out, "seed", e->seed);
    open_member(out, "systems", '[');
    VEC_EACH (system, e->systems) {
        open_named(out, buf_slice(&system->output->name));
        add_scores(e, &system->total, out);
        add_count(out, "missing", system->n_missing);
        add_count(out, "extra", system->output->n_extra);
        add_key(out, "paired_by");
        report_add_name(
            out, slice_of(*system->output->paired_by ? system->output->paired_by : "position"));
        if (e->n_resamples)
            add_estimates(e, system, out);
        if (e->scorer->has_homophones) {
            open_member(out, "unfolded", '{');
            add_scores(e, &system->unfolded, out);
            buf_add_byte(out, '}');
        }
        add_breakdowns(e, system, out);
        buf_add_byte(out, '}');
    }
    buf_add_string(out, "]}\n");
}

static void add_utterance(const sayso_evaluation *e, const system_score *system, size_t row,
                          buf *id, buf *out)
{
    const transcript *ref = e->transcripts.at;
    sayso_counts counts = evaluation_counts(e, system, row);
    size_t n;
    buf_clear(id);
    evaluation_add_id(e, row, id);
    out->failed |= id->failed;
    buf_add_string(out, "{\"id\":");
    buf_add_json(out, buf_slice(id));
    add_key(out, "name");
    report_add_name(out, buf_slice(&system->output->name));
    if (ref->rows.at[row].group.len) {
        add_key(out, "group");
        buf_add_json(out, transcript_text(ref, ref->rows.at[row].group));
    }
    add_scores(e, &counts, out);
    add_count(out, "missing", !system->output->rows.at[row].line);
    add_key(out, "reference");
    buf_add_json(out, evaluation_text(ref, row).text);
    add_key(out, "hypothesis");
    buf_add_json(out, evaluation_text(system->output, row).text);
    open_member(out, "alignment", '[');
    for (const kept_edit *edit = evaluation_edits(system, row, &n); n--; edit++)
        add_edit(e, edit, out);
    buf_add_string(out, "]}\n");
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
