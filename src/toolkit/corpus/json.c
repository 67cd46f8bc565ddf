/* Writing results as JSON. docs/reference/cli.md describes the fields. */
#include "toolkit/corpus/json.h"

/* A span may take in the line break, which the object leaves out. */
static slice part_of(slice text, size_t start, size_t end)
{
    end = end < text.len ? end : text.len;
    start = start < end ? start : end;
    return (slice){text.at + start, end - start};
}

void json_add_span(json_writer *j, const sayso_span *span, slice line, slice output)
{
    slice before = part_of(line, span->in_start, span->in_end);
    slice after = part_of(output, span->out_start, span->out_end);
    json_name(j, "step", span->step);
    json_name(j, "class", span->class_name);
    json_name(j, "rule", span->rule);
    json_count(j, "in_start", (size_t)(before.at - line.at));
    json_count(j, "in_end", (size_t)(before.at - line.at) + before.len);
    json_count(j, "out_start", (size_t)(after.at - output.at));
    json_count(j, "out_end", (size_t)(after.at - output.at) + after.len);
    json_text(j, "input", before);
    json_text(j, "output", after);
    if (span->flags & SAYSO_SPAN_LAST_RESORT)
        json_bool(j, "last_resort", true);
    if (span->details)
        json_members(j, slice_of(span->details));
}

void json_add_result(buf *out, slice line, const sayso_result *result)
{
    slice output;
    output.at = sayso_result_text(result, &output.len);
    if (output.len && output.at[output.len - 1] == '\n')
        output.len--;
    json_writer j = json_begin(out);
    json_text(&j, "input", line);
    json_text(&j, "output", output);
    for (size_t i = sayso_result_n_spans(result); i-- > 0;) {
        const sayso_span *span = sayso_result_span(result, i);
        if (span->flags & SAYSO_SPAN_ANSWER) { /* it takes the place of the spans */
            json_members(&j, slice_of(span->details));
            json_end_line(&j);
            return;
        }
    }
    json_open_array(&j, "spans");
    for (size_t i = 0; i < sayso_result_n_spans(result); i++) {
        json_open_object(&j, NULL);
        json_add_span(&j, sayso_result_span(result, i), line, output);
        json_close(&j);
    }
    json_end_line(&j);
}
