/* Running a pipeline over the records of a block: take the texts out, run them, judge them, and put
 * them back. */
#include "core/pipeline/pipeline.h"
#include "core/text/error.h"
#include "core/text/utf8.h"
#include "toolkit/corpus/batch.h"
#include "toolkit/corpus/filter/duplicates.h"
#include "toolkit/corpus/json.h"
#include "toolkit/corpus/report/lists.h"
#include "toolkit/corpus/report/sample.h"

static bool is_live(const batch_row *row)
{
    return row->is_row && !row->rejected;
}

static extent extent_from(const buf *text, size_t start)
{
    return (extent){start, text->len - start};
}

/* Rejects a row that cannot be read or run, or else stops the batch before it. */
static void fail(batch *b, const sayso_job *job, batch_row *row, reason why, sayso_error *cause)
{
    bool is_rows_fault = cause->status != SAYSO_ERROR_MEMORY &&
                         cause->status != SAYSO_ERROR_USAGE &&
                         (why != REASON_LANGUAGE || cause->status == SAYSO_ERROR_LANGUAGE);
    if (job->is_strict || !is_rows_fault) {
        b->error = *cause;
        if (cause->status == SAYSO_ERROR_LANGUAGE) /* the file's fault, not the caller's */
            b->error.status = SAYSO_ERROR_FORMAT;
        input_name_line(&b->error, b->source->layout->name, row->line);
        b->rows.n = (size_t)(row - b->rows.at);
        return;
    }
    size_t start = b->details.len;
    buf_add_string(&b->details, cause->message);
    row->is_row = true;
    row->rejected = why;
    row->detail = extent_from(&b->details, start);
}

/* ---- Taking the texts out ---- */

static reason take_text(batch *b, const sayso_job *job, lanes *mine, record *r, batch_row *row,
                        sayso_error *cause)
{
    if (record_parse(r, cause) != SAYSO_OK)
        return REASON_UNREADABLE;
    if (!(row->is_row = r->is_row))
        return REASON_NONE;
    size_t start = b->before.len;
    if (record_take(r, NULL, &row->field, &b->before, cause) != SAYSO_OK) {
        b->before.len = start;
        return REASON_UNREADABLE;
    }
    row->before = extent_from(&b->before, start);
    buf_add_byte(&b->before, '\n');
    row->marks = (extent){b->marks.n, r->layout->format->has_marks ? r->marks.n : 0};
    for (size_t i = 0; i < row->marks.len; i++)
        b->before.failed |= !VEC_PUSH(b->marks, r->marks.at[i]);
    if (job->filters.key_field) {
        start = b->before.len;
        (void)record_get(r, job->filters.key_field, &b->before, NULL);
        row->print = duplicates_print_value(extent_in(&b->before, extent_from(&b->before, start)),
                                            r->layout->name, row->line, row->raw);
        b->before.len = start;
    }
    if (!job->lang_field)
        return REASON_NONE;

    /* A row that names no language is in the job's own. */
    start = b->before.len;
    (void)record_get(r, job->lang_field, &b->before, NULL);
    slice tag = record_trim(extent_in(&b->before, extent_from(&b->before, start)));
    b->before.len = start;
    return lanes_find(mine, tag, &row->lane, cause) == SAYSO_OK ? REASON_NONE : REASON_LANGUAGE;
}

static bool take_texts(batch *b, const sayso_job *job, lanes *mine, record *r)
{
    const record_layout *layout = b->source->layout;
    if (layout->replaces_invalid && !utf8_mend(&b->block))
        return false;
    slice rest = buf_slice(&b->block);
    bool is_valid = utf8_valid_prefix(rest) == rest.len;
    lane usual = job->lang_field ? (lane){0} : mine->by_tag.at[0];
    for (size_t line = b->first_line; rest.len && b->error.status == SAYSO_OK;) {
        record_cut(r, layout, &rest, &line);
        if (!VEC_PUSH(b->rows, (batch_row){.raw = r->raw, .line = r->line, .lane = usual}))
            return false;
        batch_row *row = &b->rows.at[b->rows.n - 1];
        sayso_error cause;
        reason why = is_valid || record_check_encoding(r, &cause) == SAYSO_OK
                         ? take_text(b, job, mine, r, row, &cause)
                         : REASON_ENCODING;
        if (why)
            fail(b, job, row, why, &cause);
    }
    return !b->before.failed;
}

/* For a batch whose one row is all of `before`. */
static reason take_bare_text(batch *b, lanes *mine, bool has_text, slice tag, sayso_error *cause)
{
    batch_row *row = b->rows.at;
    row->before = (extent){0, b->before.len - 1};
    row->raw = extent_in(&b->before, row->before);
    if (!has_text) {
        error_describe(cause, SAYSO_ERROR_FORMAT, "the text is null");
        return REASON_UNREADABLE;
    }
    record r = {.layout = b->source->layout, .raw = row->raw};
    if (record_check_encoding(&r, cause) != SAYSO_OK)
        return REASON_ENCODING;
    row->is_row = true;
    return lanes_find(mine, record_trim(tag), &row->lane, cause) == SAYSO_OK ? REASON_NONE
                                                                             : REASON_LANGUAGE;
}

/* ---- Running ---- */

/* One run over all the texts is faster than a run for each, if no step looks across an LF. False
 * if a row fails, or if the steps do not answer a line with a line. */
static bool run_together(batch *b, sayso_result *result)
{
    if (sayso_run(result, b->before.at, b->before.len, NULL) != SAYSO_OK)
        return false;
    slice all = result_text(result);
    if (lines_count(all) != lines_count(buf_slice(&b->before)))
        return false;
    buf_add(&b->after, all.at, all.len);
    slice rest = all;
    VEC_EACH (row, b->rows) {
        if (!is_live(row))
            continue;
        slice text = extent_in(&b->before, row->before);
        row->after.start = all.len - rest.len;
        for (slice line; slice_split(&text, '\n', &line);)
            slice_split(&rest, '\n', &line);
        row->after.len = all.len - rest.len - row->after.start - 1;
    }
    return true;
}

static bool run_alone(batch *b, const sayso_job *job, batch_row *row)
{
    sayso_error cause;
    sayso_result *result = row->lane.steps;
    slice text = extent_in(&b->before, row->before);
    size_t *marks = row->marks.len ? &b->marks.at[row->marks.start] : NULL;
    if (result_run_marked(result, (slice){text.at, text.len + 1}, marks, row->marks.len, &cause) !=
        SAYSO_OK) {
        fail(b, job, row, REASON_FAILED, &cause);
        return true;
    }
    slice after = result_text(result);
    after.len -= after.len && after.at[after.len - 1] == '\n';
    row->after = (extent){b->after.len, after.len};
    buf_add(&b->after, after.at, after.len);
    buf_add_byte(&b->after, '\n');

    row->spans = (extent){b->spans.n, job->is_corpus ? sayso_result_n_spans(result) : 0};
    for (size_t i = 0; i < row->spans.len; i++)
        if (!VEC_PUSH(b->spans, *sayso_result_span(result, i)))
            return false;
    size_t start = b->held.len;
    if (job->checks)
        report_add_findings(&b->held, row->line - b->first_line, text, result, job->json);
    else if (job->takes_inventory)
        buf_add(&b->held, result_text(result).at, result_text(result).len);
    else if (job->json)
        json_add_result(&b->held, text, result);
    row->written = extent_from(&b->held, start);
    return true;
}

static bool run_texts(batch *b, const sayso_job *job, lanes *mine)
{
    bool ran = !job->needs_spans && !job->lang_field && job_rewrites(job) && !job->crosses_lines &&
               !job->regroups_lines && !b->marks.n && run_together(b, mine->by_tag.at[0].steps);
    for (size_t i = 0; !ran && i < b->rows.n; i++)
        if (is_live(&b->rows.at[i]) && !run_alone(b, job, &b->rows.at[i]))
            return false;
    return !b->after.failed;
}

/* ---- Judging ---- */

static reason find_guess(batch *b, const batch_row *row, unsigned flags)
{
    for (size_t i = 0; i < row->spans.len; i++) {
        const sayso_span *span = &b->spans.at[row->spans.start + i];
        if (!(span->flags & flags))
            continue;
        slice token = sample_token(extent_in(&b->before, row->before), span);
        buf_printf(&b->details, "\"%.*s\" %s", (int)token.len, token.at,
                   span->flags & SAYSO_SPAN_LAST_RESORT ? "was read piece by piece"
                                                        : "could be of another class");
        return REASON_GUESS;
    }
    return REASON_NONE;
}

static void judge(batch *b, const sayso_job *job, batch_row *row)
{
    slice text = extent_in(&b->after, row->after);
    size_t start = b->details.len;
    row->rejected = filters_judge(&job->filters, &row->lane.chain->scripts, text, &b->details);
    if (!row->rejected && job->filters.guess_flags)
        row->rejected = find_guess(b, row, job->filters.guess_flags);
    row->detail = extent_from(&b->details, start);
    if (row->rejected || !job->filters.key_steps)
        return;
    sayso_error cause;
    if (sayso_run(row->lane.key, text.at, text.len, &cause) != SAYSO_OK) {
        fail(b, job, row, REASON_FAILED, &cause);
        return;
    }
    /* Rows of punctuation alone all fold to nothing, yet are not the same. */
    slice key = record_trim(result_text(row->lane.key));
    if (!duplicates_print_text(key.len ? key : text, row->lane.chain->cases, &b->key,
                               &row->print)) {
        (void)error_memory(&cause);
        fail(b, job, row, REASON_FAILED, &cause);
    }
}

/* ---- Putting the texts back ---- */

static bool put_back(batch *b, const sayso_job *job, record *r, batch_row *row)
{
    size_t start = b->held.len;
    slice text = extent_in(&b->after, row->after);
    if (row->is_row && job->into) {
        slice rest = row->raw;
        size_t line = row->line;
        record_cut(r, b->source->layout, &rest, &line);
        if (record_parse(r, NULL) != SAYSO_OK)
            return false;
        record_set(r, job->into, text, &b->held);
    } else if (row->is_changed || (row->is_row && b->source->layout->format->always_encodes)) {
        r->layout = b->source->layout;
        r->raw = row->raw;
        r->marks.n = 0;
        for (size_t i = 0; i < row->marks.len; i++)
            if (!VEC_PUSH(r->marks, b->marks.at[row->marks.start + i]))
                return false;
        record_replace(r, row->field, text, &b->held);
    } else {
        buf_add(&b->held, row->raw.at, row->raw.len);
    }
    row->written = extent_from(&b->held, start);
    return true;
}

/* ---- Whole batches ---- */

static void finish(batch *b, bool has_memory)
{
    if (!has_memory || b->held.failed || b->details.failed) {
        batch_start(b);
        (void)error_memory(&b->error);
    }
    b->output = buf_slice(&b->held);
}

static void weigh(batch *b, const sayso_job *job, batch_row *row)
{
    row->is_changed = is_live(row) && !slice_equals(extent_in(&b->before, row->before),
                                                    extent_in(&b->after, row->after));
    if (job->is_corpus && is_live(row))
        judge(b, job, row);
}

void batch_run_rows(batch *b, const sayso_job *job, lanes *mine, record *scratch)
{
    bool has_memory = take_texts(b, job, mine, scratch) && run_texts(b, job, mine);
    for (size_t i = 0; has_memory && i < b->rows.n; i++) {
        batch_row *row = &b->rows.at[i];
        weigh(b, job, row);
        if (i < b->rows.n && !row->rejected && job_rewrites(job))
            has_memory = put_back(b, job, scratch, row);
    }
    finish(b, has_memory);
}

void batch_run_text(batch *b, const sayso_job *job, lanes *mine, slice text, slice tag, slice key)
{
    buf_add(&b->before, text.at, text.len);
    if (b->source->layout->replaces_invalid && !utf8_mend(&b->before))
        b->before.failed = true;
    buf_add_byte(&b->before, '\n');
    if (b->before.failed || !VEC_PUSH(b->rows, (batch_row){.line = b->first_line})) {
        finish(b, false);
        return;
    }
    sayso_error cause;
    batch_row *row = b->rows.at;
    reason why = take_bare_text(b, mine, text.at != NULL, tag, &cause);
    if (job->filters.key_field)
        row->print = duplicates_print_value(key, b->source->layout->name, row->line, row->raw);
    if (why)
        fail(b, job, row, why, &cause);
    bool has_memory = why || (run_alone(b, job, row) && !b->after.failed);
    if (has_memory && b->rows.n)
        weigh(b, job, row);
    finish(b, has_memory);
}
