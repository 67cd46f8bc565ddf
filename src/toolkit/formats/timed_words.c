/* Following timed words through a step. */
#include "toolkit/formats/timed_words.h"

#include "core/text/unicode.h"
#include "core/text/utf8.h"

bool timed_is_spaced(slice before, slice after)
{
    return !before.len || !after.len ||
           !unicode_is_unspaced(utf8_previous(before.at, &before.len)) ||
           !unicode_is_unspaced(utf8_next(after.at, &(size_t){0}));
}

void timed_begin_item(record *r, size_t origin, const char *gap, buf *out)
{
    size_t end = out->len - origin;
    buf_add_string(out, gap);
    out->failed |= !VEC_PUSH(r->marks, end) || !VEC_PUSH(r->marks, out->len - origin);
}

static size_t mark_in(const record *r, slice text, size_t index)
{
    return index < r->marks.n && r->marks.at[index] < text.len ? r->marks.at[index] : text.len;
}

timed_range timed_range_of(const record *r, slice text, size_t item)
{
    size_t start = mark_in(r, text, 2 * item + 1);
    size_t end = mark_in(r, text, 2 * item + 2);
    return (timed_range){start, end > start ? end : start};
}
