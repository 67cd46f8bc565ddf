/* The lists of `clean --check` and `graphemes --inventory`. */
#include "toolkit/corpus/report/lists.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "core/text/error.h"
#include "core/text/utf8.h"
#include "toolkit/corpus/json.h"

/* ---- Findings ---- */

enum { MAX_SHOWN_BYTES = 48 };

static void add_code_points(buf *out, slice text)
{
    size_t pos = 0;
    if (utf8_valid_prefix(text) < text.len) {
        buf_add_string(out, " invalid bytes");
        return;
    }
    while (pos < text.len && pos < MAX_SHOWN_BYTES)
        buf_printf(out, " U+%04X", (unsigned)utf8_next(text.at, &pos));
    buf_add_string(out, !text.len ? " nothing" : pos < text.len ? " ..." : "");
}

/* The word around a span, as it is once repaired, so that no control reaches a terminal. */
static slice word_around(slice text, size_t start, size_t end)
{
    size_t first = start;
    size_t last = start;
    while (first && (unsigned char)text.at[first - 1] > ' ' &&
           (start - first < MAX_SHOWN_BYTES || utf8_is_trail(text.at[first])))
        first--;
    while (last < text.len && (last < end || (unsigned char)text.at[last] > ' ') &&
           (last - start < MAX_SHOWN_BYTES || utf8_is_trail(text.at[last])))
        last++;
    return (slice){text.at + first, last - first};
}

void report_add_findings(buf *raw, size_t index, slice line, const sayso_result *result, bool json)
{
    slice repaired;
    repaired.at = sayso_result_text(result, &repaired.len);
    const sayso_span *span;
    for (size_t i = 0; (span = sayso_result_span(result, i)); i++) {
        slice before = {line.at + span->in_start, span->in_end - span->in_start};
        slice after = {repaired.at + span->out_start, span->out_end - span->out_start};
        buf_printf(raw, "%zu ", index);
        if (json) {
            json_writer j = json_begin(raw);
            json_add_span(&j, span, line, repaired);
            json_end(&j);
        } else {
            buf_printf(raw, "%zu: %s:", span->in_start + 1, span->rule);
            add_code_points(raw, before);
            if (!slice_equals(before, after)) {
                buf_add_string(raw, " ->");
                add_code_points(raw, after);
            }
            buf_add_string(raw, " in ");
            buf_add_json(raw, word_around(repaired, span->out_start, span->out_end));
        }
        buf_add_byte(raw, '\n');
    }
}

static void add_finding(report *r, slice raw_line, const char *name, size_t n_earlier)
{
    size_t line = n_earlier + 1 + strtoul(raw_line.at, NULL, 10);
    slice index;
    slice_split(&raw_line, ' ', &index);
    if (r->job->json) {
        json_writer j = json_begin(&r->text);
        json_name(&j, "file", name);
        json_count(&j, "line", line);
        json_members(&j, raw_line);
        json_end(&j);
    } else {
        buf_printf(&r->text, "%s:%zu:", name, line);
        buf_add(&r->text, raw_line.at, raw_line.len);
    }
    buf_add_byte(&r->text, '\n');
    r->n_findings++;
}

/* ---- The inventory ---- */

/* Spaces and controls are no part of an alphabet. */
static void count_grapheme(report *r, slice grapheme)
{
    size_t len = 0;
    utf8proc_category_t category = utf8proc_category(utf8_next(grapheme.at, &len));
    if (len == grapheme.len && category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_CC)
        return;
    uint32_t number = key_set_add(&r->graphemes, grapheme.at, grapheme.len);
    if (r->graphemes.failed || (number == r->tallies.n && !VEC_PUSH(r->tallies, (tally){0})))
        r->text.failed = true;
    else
        r->tallies.at[number].count++;
}

static int compare_tallies(const void *a, const void *b)
{
    const tally *x = a;
    const tally *y = b;
    if (x->count != y->count)
        return x->count > y->count ? -1 : 1;
    bool is_shorter = x->grapheme.len < y->grapheme.len;
    int order = memcmp(x->grapheme.at, y->grapheme.at, (is_shorter ? x : y)->grapheme.len);
    return order ? order : is_shorter ? -1 : 1;
}

/* ---- Both ---- */

static sayso_status write_text(report *r, output *out, sayso_error *error)
{
    if (r->text.failed)
        return error_memory(error);
    sayso_status status = output_write(out, buf_slice(&r->text), error);
    buf_clear(&r->text);
    return status;
}

sayso_status report_take(report *r, slice raw, const char *name, size_t n_earlier, output *out,
                         sayso_error *error)
{
    if (!r->job->checks && !r->job->takes_inventory)
        return output_write(out, raw, error);
    for (slice line; !r->text.failed && slice_split(&raw, '\n', &line);) {
        if (line.len && r->job->checks)
            add_finding(r, line, name, n_earlier);
        else if (line.len)
            count_grapheme(r, line);
    }
    return write_text(r, out, error);
}

sayso_status report_finish(report *r, output *out, sayso_error *error)
{
    if (!r->tallies.n)
        return SAYSO_OK;
    for (uint32_t i = 0; i < r->tallies.n; i++)
        r->tallies.at[i].grapheme = key_set_at(&r->graphemes, i);
    qsort(r->tallies.at, r->tallies.n, sizeof *r->tallies.at, compare_tallies);
    VEC_EACH (t, r->tallies) {
        if (r->job->json) {
            json_writer j = json_begin(&r->text);
            json_text(&j, "grapheme", t->grapheme);
            json_count(&j, "count", t->count);
            json_end_line(&j);
        } else {
            buf_add(&r->text, t->grapheme.at, t->grapheme.len);
            buf_printf(&r->text, "\t%zu\n", t->count);
        }
    }
    return write_text(r, out, error);
}

sayso_status report_verdict(const report *r, sayso_error *error)
{
    if (!r->n_findings)
        return SAYSO_OK;
    return error_set(error, SAYSO_ERROR_FORMAT, "the text is malformed in %zu place%s",
                     r->n_findings, r->n_findings == 1 ? "" : "s");
}

void report_free(report *r)
{
    buf_free(&r->text);
    key_set_free(&r->graphemes);
    VEC_FREE(r->tallies);
}
