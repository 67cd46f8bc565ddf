/* Distances, hashes and case of single words. */
#include "toolkit/respell/spelling.h"

#include <utf8proc.h>

#include "core/text/utf8.h"

const char *const change_kind_names[] = {"case",  "marks",   "repeats", "split",
                                         "merge", "letters", "word"};

bool spelling_decode(slice text, spelled *out)
{
    size_t pos = 0;
    for (out->n = 0; pos < text.len && out->n < COUNT_OF(out->at);)
        out->at[out->n++] = utf8_next(text.at, &pos);
    return pos == text.len;
}

size_t spelling_distance(const spelled *a, const spelled *b)
{
    size_t row[LIMIT_RESPELL_WORD_CHARS + 1];
    for (size_t j = 0; j <= b->n; j++)
        row[j] = j;
    for (size_t i = 0; i < a->n; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b->n; j++) {
            size_t swap = diagonal + (a->at[i] != b->at[j]);
            size_t gap = (row[j] < row[j + 1] ? row[j] : row[j + 1]) + 1;
            diagonal = row[j + 1];
            row[j + 1] = swap < gap ? swap : gap;
        }
    }
    return row[b->n];
}

uint64_t spelling_squeezed(slice text)
{
    uint64_t key = 0;
    int32_t before = -1;
    for (size_t pos = 0; pos < text.len;) {
        int32_t c = utf8_next(text.at, &pos);
        if (c != before || (c >= '0' && c <= '9'))
            key = key_of(key, (uint64_t)c);
        before = c;
    }
    return key;
}

uint64_t spelling_ending(slice text)
{
    uint64_t key = 0;
    for (size_t i = 0, pos = text.len; i < 2 && pos; i++)
        key = key_of(key, (uint64_t)utf8_previous(text.at, &pos));
    return key;
}

uint64_t spelling_edit(slice raw, slice standard)
{
    size_t same = 0;
    while (same < raw.len && same < standard.len && raw.at[same] == standard.at[same])
        same++;
    return key_of(slice_hash((slice){raw.at + same, raw.len - same}),
                  slice_hash((slice){standard.at + same, standard.len - same}));
}

letter_case spelling_case(slice text)
{
    size_t n_upper = 0, n_lower = 0;
    bool starts_upper = false;
    for (size_t pos = 0; pos < text.len;) {
        bool is_first = !pos;
        int32_t c = utf8_next(text.at, &pos);
        bool is_upper = c < 0x80 ? c >= 'A' && c <= 'Z' : utf8proc_tolower(c) != c;
        starts_upper |= is_first && is_upper;
        n_upper += is_upper;
        n_lower += c < 0x80 ? c >= 'a' && c <= 'z' : utf8proc_islower(c) != 0;
    }
    if (n_upper == starts_upper)
        return starts_upper ? CASE_CAPITAL : CASE_LOWER;
    return n_lower ? CASE_MIXED : CASE_UPPER;
}

void spelling_add_in_case(buf *out, slice lower, letter_case to)
{
    size_t pos = 0;
    while (pos < lower.len && (to == CASE_UPPER || (to == CASE_CAPITAL && !pos)))
        buf_add_char(out, utf8proc_toupper(utf8_next(lower.at, &pos)));
    buf_add(out, lower.at + pos, lower.len - pos);
}

static uint64_t hash_without_marks(slice text)
{
    uint64_t key = 0;
    for (size_t pos = 0; pos < text.len;) {
        int32_t parts[8];
        utf8proc_ssize_t n =
            utf8proc_decompose_char(utf8_next(text.at, &pos), parts, COUNT_OF(parts),
                                    UTF8PROC_DECOMPOSE | UTF8PROC_STRIPMARK, NULL);
        for (utf8proc_ssize_t i = 0; i < n && i < (utf8proc_ssize_t)COUNT_OF(parts); i++)
            key = key_of(key, (uint64_t)parts[i]);
    }
    return key;
}

static size_t count_spaces(slice text)
{
    size_t n = 0;
    for (size_t i = 0; i < text.len; i++)
        n += text.at[i] == ' ';
    return n;
}

change_kind spelling_change(slice raw, slice standard)
{
    if (slice_equals(raw, standard))
        return CHANGE_CASE;
    if (count_spaces(raw) != count_spaces(standard))
        return count_spaces(raw) < count_spaces(standard) ? CHANGE_SPLIT : CHANGE_MERGE;
    if (hash_without_marks(raw) == hash_without_marks(standard))
        return CHANGE_MARKS;
    if (raw.len > standard.len && spelling_squeezed(raw) == spelling_squeezed(standard))
        return CHANGE_REPEATS;
    spelled a, b;
    spelling_decode(raw, &a);
    spelling_decode(standard, &b);
    return 2 * spelling_distance(&a, &b) > (a.n > b.n ? a.n : b.n) ? CHANGE_WORD : CHANGE_LETTERS;
}
