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

_Static_assert(LIMIT_RESPELL_WORD_CHARS < 64, "a word has a bit for each letter");

size_t spelling_distance(const spelled *a, const spelled *b)
{
    /* Bit i of each mask stands for the i-th letter of a (Myers's algorithm). */
    uint64_t rises = UINT64_MAX, falls = 0;
    size_t first = 0, a_end = a->n, b_end = b->n;
    while (first < a_end && first < b_end && a->at[first] == b->at[first])
        first++;
    for (; a_end > first && b_end > first && a->at[a_end - 1] == b->at[b_end - 1]; a_end--)
        b_end--;
    for (size_t j = first; j < b_end; j++) {
        uint64_t same = 0;
        for (size_t i = a_end; i-- > first;)
            same = same << 1 | (a->at[i] == b->at[j]);
        uint64_t is_free = (((same & rises) + rises) ^ rises) | same | falls;
        uint64_t grew = (falls | ~(is_free | rises)) << 1 | 1, shrank = (rises & is_free) << 1;
        rises = shrank | ~(is_free | grew);
        falls = grew & is_free;
    }
    uint64_t letters = ((uint64_t)1 << (a_end - first)) - 1;
    return b_end - first + (size_t)__builtin_popcountll(rises & letters) -
           (size_t)__builtin_popcountll(falls & letters);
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

static bool differ_in_marks(slice a, slice b)
{
    size_t n = 0;
    while (n < a.len && n < b.len && a.at[n] == b.at[n])
        n++;
    while (n && n < a.len && utf8_is_trail(a.at[n]))
        n--;
    return hash_without_marks((slice){a.at + n, a.len - n}) ==
           hash_without_marks((slice){b.at + n, b.len - n});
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
    if (differ_in_marks(raw, standard))
        return CHANGE_MARKS;
    if (raw.len > standard.len && spelling_squeezed(raw) == spelling_squeezed(standard))
        return CHANGE_REPEATS;
    spelled a, b;
    spelling_decode(raw, &a);
    spelling_decode(standard, &b);
    return 2 * spelling_distance(&a, &b) > (a.n > b.n ? a.n : b.n) ? CHANGE_WORD : CHANGE_LETTERS;
}
