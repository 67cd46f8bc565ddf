/* Writing results as JSON. docs/cli.md describes the fields. */
#include "toolkit/corpus/json.h"

#include "core/text/utf8.h"

/* With the option "invalid" at "replace", the input may hold bytes that JSON must not. */
void json_add_mended(buf *out, slice text)
{
    if (utf8_valid_prefix(text) == text.len) {
        buf_add_json(out, text);
        return;
    }
    buf mended = {0};
    utf8_add_mended(&mended, text);
    buf_add_json(out, buf_slice(&mended));
    out->failed |= mended.failed;
    buf_free(&mended);
}

static void add_name(buf *out, const char *key, const char *name)
{
    buf_add_string(out, key);
    if (name)
        buf_add_json(out, slice_of(name));
    else
        buf_add_string(out, "null");
}

/* A span has four of these, and printf would take longer over them than the steps do. */
static void add_offset(buf *out, const char *key, size_t offset)
{
    char digits[24];
    size_t start = sizeof digits;
    do
        digits[--start] = (char)('0' + offset % 10);
    while ((offset /= 10) > 0);
    buf_add_string(out, key);
    buf_add(out, digits + start, sizeof digits - start);
}

static void add_members(buf *out, const char *object)
{
    const char *first = strchr(object, '"');
    const char *end = strrchr(object, '}');
    if (first && end && first < end) {
        buf_add_byte(out, ',');
        buf_add(out, first, (size_t)(end - first));
    }
}

/* A span may take in the line break, which the object leaves out. */
static slice part_of(slice text, size_t start, size_t end)
{
    end = end < text.len ? end : text.len;
    start = start < end ? start : end;
    return (slice){text.at + start, end - start};
}

void json_add_span(buf *out, const sayso_span *span, slice line, slice output)
{
    slice before = part_of(line, span->in_start, span->in_end);
    slice after = part_of(output, span->out_start, span->out_end);
    add_name(out, "{\"step\":", span->step);
    add_name(out, ",\"class\":", span->class_name);
    add_name(out, ",\"rule\":", span->rule);
    add_offset(out, ",\"in_start\":", (size_t)(before.at - line.at));
    add_offset(out, ",\"in_end\":", (size_t)(before.at - line.at) + before.len);
    add_offset(out, ",\"out_start\":", (size_t)(after.at - output.at));
    add_offset(out, ",\"out_end\":", (size_t)(after.at - output.at) + after.len);
    buf_add_string(out, ",\"input\":");
    json_add_mended(out, before);
    buf_add_string(out, ",\"output\":");
    buf_add_json(out, after);
    if (span->flags & SAYSO_SPAN_LAST_RESORT)
        buf_add_string(out, ",\"last_resort\":true");
    if (span->details)
        add_members(out, span->details);
    buf_add_byte(out, '}');
}

void json_add_result(buf *out, slice line, const sayso_result *result)
{
    slice output;
    output.at = sayso_result_text(result, &output.len);
    if (output.len && output.at[output.len - 1] == '\n')
        output.len--;
    buf_add_string(out, "{\"input\":");
    json_add_mended(out, line);
    buf_add_string(out, ",\"output\":");
    buf_add_json(out, output);
    for (size_t i = sayso_result_n_spans(result); i-- > 0;) {
        const sayso_span *span = sayso_result_span(result, i);
        if (span->flags & SAYSO_SPAN_ANSWER) { /* it takes the place of the spans */
            add_members(out, span->details);
            buf_add_string(out, "}\n");
            return;
        }
    }
    buf_add_string(out, ",\"spans\":[");
    for (size_t i = 0; i < sayso_result_n_spans(result); i++) {
        if (i)
            buf_add_byte(out, ',');
        json_add_span(out, sayso_result_span(result, i), line, output);
    }
    buf_add_string(out, "]}\n");
}
