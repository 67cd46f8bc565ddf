/* Gathering the texts of an evaluation, and handing out its reports. */
#include "toolkit/score/evaluation.h"

#include "core/text/error.h"
#include "core/text/limit.h"
#include "core/text/options.h"
#include "toolkit/io/claims.h"
#include "toolkit/io/output.h"

static sayso_status parse_count(const sayso_options *options, const char *name, size_t most,
                                size_t *count, sayso_error *error)
{
    const char *text = sayso_options_get(options, name);
    const char *at = text;
    for (*count = 0; at && *at >= '0' && *at <= '9' && *count <= most; at++)
        *count = *count * 10 + (size_t)(*at - '0');
    if (!text || (at > text && !*at && *count <= most))
        return SAYSO_OK;
    return error_set(error, SAYSO_ERROR_USAGE,
                     "the option \"%s\" takes a whole number up to %zu, not \"%s\"", name, most,
                     text);
}

sayso_status sayso_evaluation_new(const sayso_options *options, sayso_evaluation **out,
                                  sayso_error *error)
{
    sayso_evaluation *e = mem_new(1, sizeof *e);
    sayso_status status = e ? options_copy(options, &e->options, error) : error_memory(error);
    *out = NULL;
    if (status == SAYSO_OK &&
        (status = parse_count(options, "bootstrap", LIMIT_RESAMPLES, &e->n_resamples, error)) ==
            SAYSO_OK &&
        (status = parse_count(options, "seed", UINT32_MAX, &e->seed, error)) == SAYSO_OK &&
        (status = parse_count(options, "confusions", UINT32_MAX, &e->n_confusions, error)) ==
            SAYSO_OK &&
        (status = claims_check(options, "score", NULL, 0, &e->audience, error)) == SAYSO_OK &&
        (status = sayso_scorer_new(options, &e->scorer, error)) == SAYSO_OK)
        *out = e;
    else
        sayso_evaluation_free(e);
    return status;
}

static void drop_texts(sayso_evaluation *e)
{
    VEC_EACH (t, e->transcripts)
        transcript_free(t);
    VEC_FREE(e->transcripts);
}

static sayso_status read_next(sayso_evaluation *e, const char *path, transcript_role role,
                              sayso_error *error)
{
    sayso_status status = claims_check(e->options, "score", &path, 1, &e->audience, error);
    if (status != SAYSO_OK)
        return status;
    if (!VEC_PUSH(e->transcripts, (transcript){0}))
        return error_memory(error);
    return transcript_read(&e->transcripts.at[e->transcripts.n - 1], path, role, e->options, error);
}

static sayso_status read_more_references(sayso_evaluation *e, sayso_error *error)
{
    const char *list = sayso_options_get(e->options, "references");
    slice rest = list ? slice_of(list) : (slice){0};
    sayso_status status = SAYSO_OK;
    buf path = {0};
    for (slice item; status == SAYSO_OK && slice_split(&rest, ',', &item);) {
        buf_clear(&path);
        buf_add(&path, item.at, item.len);
        status = path.failed ? error_memory(error)
                             : read_next(e, buf_string(&path), ROLE_REFERENCE, error);
    }
    buf_free(&path);
    e->n_references = e->transcripts.n;
    if (status == SAYSO_OK && e->n_references > LIMIT_REFERENCES)
        return error_set(error, SAYSO_ERROR_LIMIT, "there are more than %d references",
                         LIMIT_REFERENCES);
    return status;
}

static sayso_status read_all(sayso_evaluation *e, const char *reference,
                             const char *const *hypotheses, size_t n, sayso_error *error)
{
    if (!hypotheses && strcmp(reference, "-") == 0)
        return error_set(
            error, SAYSO_ERROR_USAGE,
            "a file that holds both sides is read twice, so it cannot be standard input");
    sayso_status status =
        read_next(e, reference, hypotheses ? ROLE_REFERENCE : ROLE_REFERENCE_COLUMN, error);
    if (status == SAYSO_OK && !evaluation_n_rows(e))
        return error_set(error, SAYSO_ERROR_FORMAT, "%s has no utterances", reference);
    if (status == SAYSO_OK)
        status = read_more_references(e, error);
    for (size_t i = 0; hypotheses && i < n && status == SAYSO_OK; i++)
        status = read_next(e, hypotheses[i], ROLE_HYPOTHESIS, error);
    if (status == SAYSO_OK && !hypotheses)
        status = read_next(e, reference, ROLE_HYPOTHESIS_COLUMN, error);
    const char *by = sayso_options_get(e->options, "pair-by");
    if (status == SAYSO_OK)
        status = transcript_pair(e->transcripts.at, e->transcripts.n, by, error);
    VEC_EACH (t, e->transcripts)
        if (status == SAYSO_OK && t->awaits_times)
            status = segments_pair(e->scorer, e->transcripts.at, t, error);
    return status;
}

sayso_status sayso_evaluation_read(sayso_evaluation *evaluation, const char *reference,
                                   const char *const *hypotheses, size_t n_hypotheses,
                                   sayso_error *error)
{
    evaluation_drop_scores(evaluation);
    drop_texts(evaluation);
    sayso_status status = read_all(evaluation, reference, hypotheses, n_hypotheses, error);
    if (status != SAYSO_OK)
        drop_texts(evaluation);
    return status;
}

static bool make_columns(sayso_evaluation *e, size_t n_references, size_t n_hypotheses)
{
    e->n_references = n_references;
    for (size_t i = 0; i < n_references + n_hypotheses; i++) {
        if (!VEC_PUSH(e->transcripts, (transcript){0}))
            return false;
        buf *name = &e->transcripts.at[i].name;
        buf_printf(name, i < n_references ? "reference %zu" : "system %zu",
                   (i < n_references ? i : i - n_references) + 1);
        if (name->failed)
            return false;
    }
    return true;
}

static stretch store_name(transcript *t, const char *name)
{
    stretch stored = {t->strings.len, 0};
    utf8_add_mended(&t->strings, slice_of(name ? name : ""));
    stored.len = t->strings.len - stored.start;
    return stored;
}

sayso_status sayso_evaluation_add(sayso_evaluation *evaluation, const char *id, const char *group,
                                  const sayso_text *references, size_t n_references,
                                  const sayso_text *hypotheses, size_t n_hypotheses,
                                  sayso_error *error)
{
    sayso_evaluation *e = evaluation;
    size_t n_rows = evaluation_n_rows(e);
    if (!n_references || n_references > LIMIT_REFERENCES ||
        (n_rows &&
         (n_references != e->n_references || n_references + n_hypotheses != e->transcripts.n)))
        return error_set(
            error, SAYSO_ERROR_USAGE,
            "each utterance needs as many references (1 to %d) and hypotheses as the first",
            LIMIT_REFERENCES);
    evaluation_drop_scores(e);
    if (!n_rows)
        drop_texts(e);
    sayso_status status =
        n_rows || make_columns(e, n_references, n_hypotheses) ? SAYSO_OK : error_memory(error);
    for (size_t i = 0; i < e->transcripts.n && status == SAYSO_OK; i++) {
        transcript *t = &e->transcripts.at[i];
        sayso_text given = i < n_references ? references[i] : hypotheses[i - n_references];
        slice text;
        if ((status = scorer_check_text(given, &text, error)) != SAYSO_OK)
            break;
        transcript_row row = {.line = given.text || !i ? n_rows + 1 : 0};
        t->strings.failed = false;
        row.id = store_name(t, i ? NULL : id);
        row.group = store_name(t, i ? NULL : group);
        row.text = transcript_store(t, text);
        if (t->strings.failed || !VEC_PUSH(t->rows, row))
            status = error_memory(error);
    }
    for (size_t i = 0; i < e->transcripts.n && status != SAYSO_OK; i++)
        e->transcripts.at[i].rows.n = n_rows;
    return status;
}

void evaluation_add_id(const sayso_evaluation *e, size_t row, buf *out)
{
    const transcript *t = e->transcripts.at;
    if (t->rows.at[row].id.len)
        utf8_add_mended(out, transcript_text(t, t->rows.at[row].id));
    else
        buf_printf(out, "%zu", t->rows.at[row].line);
}

void evaluation_locate(const transcript *t, size_t line, sayso_error *error)
{
    if (!error)
        return;
    sayso_error cause = *error;
    error_describe(error, cause.status, "%s:%zu: %s", t->name.at, line, cause.message);
}

enum { REPORT_UTTERANCES, REPORT_HTML, REPORT_JSON, REPORT_TABLE, N_REPORTS };

static const struct {
    const char *name;
    void (*add)(const sayso_evaluation *e, buf *out);
} reports[N_REPORTS] = {{"utterances", report_add_utterances},
                        {"html", report_add_html},
                        {"json", report_add_json},
                        {"table", report_add_table}};

static sayso_status make_report(sayso_evaluation *e, size_t kind, buf *out, sayso_error *error)
{
    if (!evaluation_n_rows(e) || e->transcripts.n == e->n_references)
        return error_set(error, SAYSO_ERROR_USAGE, "there are no hypotheses to score");
    bool wants_edits = kind <= REPORT_HTML || options_on(e->options, "alignments");
    sayso_status status = evaluation_score(e, wants_edits, error);
    if (status != SAYSO_OK)
        return status;
    reports[kind].add(e, out);
    return buf_reserve(out, 1) && !out->failed ? SAYSO_OK : error_memory(error);
}

sayso_status sayso_evaluation_report(sayso_evaluation *evaluation, const char *kind, char **out,
                                     sayso_error *error)
{
    buf text = {0};
    size_t i = 0;
    *out = NULL;
    while (i < N_REPORTS && strcmp(reports[i].name, kind) != 0)
        i++;
    if (i == N_REPORTS)
        return error_set(error, SAYSO_ERROR_USAGE,
                         "a report is table, json, utterances or html, not \"%s\"", kind);
    sayso_status status = make_report(evaluation, i, &text, error);
    if (status == SAYSO_OK)
        *out = (char *)buf_string(&text);
    else
        buf_free(&text);
    return status;
}

sayso_status evaluation_save(const sayso_evaluation *e, const char *path, slice text,
                             sayso_error *error)
{
    output file = {0};
    sayso_status status = output_open(&file, (destination){path, e->audience}, error);
    if (status == SAYSO_OK && (status = output_write(&file, text, error)) == SAYSO_OK)
        status = output_finish(&file, error);
    output_close(&file);
    return status;
}

sayso_status sayso_evaluation_write(sayso_evaluation *evaluation, sayso_error *error)
{
    sayso_status status = SAYSO_OK;
    size_t summary = options_on(evaluation->options, "json") ? REPORT_JSON : REPORT_TABLE;
    for (size_t i = 0; i < N_REPORTS && status == SAYSO_OK; i++) {
        const char *path =
            sayso_options_get(evaluation->options, i <= REPORT_HTML ? reports[i].name : "output");
        buf text = {0};
        if ((i <= REPORT_HTML ? path != NULL : i == summary) &&
            (status = make_report(evaluation, i, &text, error)) == SAYSO_OK)
            status = evaluation_save(evaluation, path, buf_slice(&text), error);
        buf_free(&text);
    }
    return status;
}

void sayso_evaluation_cancel(sayso_evaluation *evaluation)
{
    sayso_scorer_cancel(evaluation->scorer);
}

void sayso_evaluation_free(sayso_evaluation *evaluation)
{
    if (!evaluation)
        return;
    evaluation_drop_scores(evaluation);
    drop_texts(evaluation);
    sayso_scorer_free(evaluation->scorer);
    sayso_options_free(evaluation->options);
    mem_free(evaluation);
}
