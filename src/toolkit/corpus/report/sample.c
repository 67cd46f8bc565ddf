/* The sample of a dry run. */
#include "toolkit/corpus/report/sample.h"

#include <utf8proc.h>

#include "core/text/utf8.h"

enum { MAX_TOKEN_BYTES = 64, LEAD_BYTES = 80, MAX_SHOWN_BYTES = 400 };

slice sample_part(slice text, size_t start, size_t end)
{
    end = end < text.len ? end : text.len;
    start = start < end ? start : end;
    return (slice){text.at + start, end - start};
}

slice sample_start(slice text, size_t max_bytes)
{
    while (max_bytes && max_bytes < text.len && utf8_is_trail(text.at[max_bytes]))
        max_bytes--;
    return sample_part(text, 0, max_bytes);
}

slice sample_token(slice text, const sayso_span *span)
{
    static const char outer[] = "\"'()[],.;:!?";
    size_t first = span->in_start < text.len ? span->in_start : text.len;
    size_t last = span->in_end < text.len ? span->in_end : text.len;
    size_t start = first;
    size_t end = last;
    while (start && (unsigned char)text.at[start - 1] > ' ' &&
           (first - start < MAX_TOKEN_BYTES / 2 || utf8_is_trail(text.at[start])))
        start--;
    while (end < text.len && (unsigned char)text.at[end] > ' ' &&
           (end - start < MAX_TOKEN_BYTES || utf8_is_trail(text.at[end])))
        end++;
    while (start < first && strchr(outer, text.at[start]))
        start++;
    while (end > last && strchr(outer, text.at[end - 1]))
        end--;
    return sample_start(sample_part(text, start, end), MAX_TOKEN_BYTES);
}

void sample_add_visible(buf *out, slice text)
{
    for (size_t pos = 0; pos < text.len;) {
        size_t start = pos;
        if (!utf8_valid_prefix(sample_part(text, pos, pos + 4))) {
            buf_printf(out, "<%02X>", (unsigned char)text.at[pos++]);
            continue;
        }
        int32_t c = utf8_next(text.at, &pos);
        utf8proc_category_t category = utf8proc_category(c);
        if (c == '\n' || c == '\t')
            buf_add_string(out, c == '\n' ? "↵" : "⇥");
        else if (c != ' ' && category >= UTF8PROC_CATEGORY_ZS)
            buf_printf(out, "<U+%04X>", (unsigned)c);
        else
            buf_add(out, text.at + start, pos - start);
    }
}

static void add_coloured(buf *out, slice text, const char *colour)
{
    buf_add_string(out, colour ? colour : "");
    sample_add_visible(out, text);
    buf_add_string(out, colour ? "\033[0m" : "");
}

/* One side of a row with its spans in colour. Of a long row, the part at its first span. */
static void add_side(buf *out, const batch *b, const batch_row *row, bool is_after,
                     const char *colour)
{
    slice text = is_after ? extent_in(&b->after, row->after) : extent_in(&b->before, row->before);
    size_t pos = 0;
    if (text.len > MAX_SHOWN_BYTES && row->spans.len) {
        const sayso_span *first = &b->spans.at[row->spans.start];
        size_t start = is_after ? first->out_start : first->in_start;
        pos = sample_start(text, start > LEAD_BYTES ? start - LEAD_BYTES : 0).len;
    }
    slice shown = sample_start(text, pos + MAX_SHOWN_BYTES);
    add_coloured(out, slice_of(is_after ? "+ " : "- "), colour);
    buf_add_string(out, pos ? "…" : "");
    for (size_t i = 0; i < row->spans.len; i++) {
        const sayso_span *span = &b->spans.at[row->spans.start + i];
        size_t start = is_after ? span->out_start : span->in_start;
        size_t end = is_after ? span->out_end : span->in_end;
        if (end <= pos || start >= shown.len)
            continue;
        sample_add_visible(out, sample_part(shown, pos, start));
        add_coloured(out, sample_part(shown, start > pos ? start : pos, end), colour);
        pos = end;
    }
    sample_add_visible(out, sample_part(shown, pos, shown.len));
    buf_add_string(out, shown.len < text.len ? "…\n" : "\n");
}

void sample_add_row(buf *out, const batch *b, const batch_row *row, bool in_colour)
{
    add_coloured(out, slice_of(b->source->layout->name), in_colour ? "\033[1m" : NULL);
    buf_printf(out, ":%zu", row->line);
    if (!row->rejected) {
        buf_add_byte(out, '\n');
        add_side(out, b, row, false, in_colour ? "\033[31m" : NULL);
        add_side(out, b, row, true, in_colour ? "\033[32m" : NULL);
        return;
    }
    buf_add_string(out, ": rejected, ");
    add_coloured(out, slice_of(reason_name(row->rejected)), in_colour ? "\033[33m" : NULL);
    buf_add_string(out, row->detail.len ? ": " : "");
    sample_add_visible(out, extent_in(&b->details, row->detail));
    slice text = row->before.len ? extent_in(&b->before, row->before) : record_trim(row->raw);
    buf_add_string(out, "\n  ");
    sample_add_visible(out, sample_start(text, MAX_SHOWN_BYTES));
    buf_add_string(out, text.len > MAX_SHOWN_BYTES ? "…\n" : "\n");
}
