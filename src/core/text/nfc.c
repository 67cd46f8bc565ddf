/* NFC by utf8proc, but for the ordering of marks, which takes it quadratic time. */
#include "core/text/nfc.h"

#include <string.h>
#include <utf8proc.h>

#include "core/text/utf8.h"

enum { MAX_DECOMPOSITION = 4, FEW_MARKS = 16, N_COMBINING_CLASSES = 256 };

static int combining_class(int32_t c)
{
    return utf8proc_get_property(c)->combining_class;
}

bool nfc_add(nfc_unit *unit, int32_t c)
{
    if (!VEC_RESERVE(unit->chars, unit->chars.n + MAX_DECOMPOSITION))
        return false;
    unit->chars.n += (size_t)utf8proc_decompose_char(c, unit->chars.at + unit->chars.n,
                                                     MAX_DECOMPOSITION, UTF8PROC_DECOMPOSE, NULL);
    return true;
}

static void sort_few(int32_t *marks, size_t n)
{
    for (size_t i = 1; i < n; i++) {
        int32_t mark = marks[i];
        size_t j = i;
        for (; j && combining_class(marks[j - 1]) > combining_class(mark); j--)
            marks[j] = marks[j - 1];
        marks[j] = mark;
    }
}

static void sort_many(int32_t *marks, size_t n, int32_t *spare)
{
    size_t next[N_COMBINING_CLASSES + 1] = {0};
    memcpy(spare, marks, n * sizeof *marks);
    for (size_t i = 0; i < n; i++)
        next[combining_class(spare[i]) + 1]++;
    for (size_t i = 1; i < N_COMBINING_CLASSES; i++)
        next[i] += next[i - 1];
    for (size_t i = 0; i < n; i++)
        marks[next[combining_class(spare[i])]++] = spare[i];
}

static void swap_for(nfc_unit *unit, int32_t old, int32_t new)
{
    VEC_EACH (c, unit->chars)
        *c = *c == old ? new : *c;
}

/* utf8proc 2.8 takes the old Hangul vowel U+11A7 for "no final consonant", and deletes it
 * after a syllable. A surrogate, which no text has, stands in for it. */
static void compose(nfc_unit *unit)
{
    enum { OLD_VOWEL = 0x11A7, STAND_IN = 0xD800 };
    swap_for(unit, OLD_VOWEL, STAND_IN);
    unit->chars.n = (size_t)utf8proc_normalize_utf32(
        unit->chars.at, (utf8proc_ssize_t)unit->chars.n, UTF8PROC_COMPOSE | UTF8PROC_STABLE);
    swap_for(unit, STAND_IN, OLD_VOWEL);
}

bool nfc_finish(nfc_unit *unit)
{
    for (size_t start = 0, n; start < unit->chars.n; start += n + 1) {
        int32_t *marks = unit->chars.at + start;
        for (n = 0; start + n < unit->chars.n && combining_class(marks[n]);)
            n++;
        if (n <= FEW_MARKS)
            sort_few(marks, n);
        else if (VEC_RESERVE(unit->spare, n))
            sort_many(marks, n, unit->spare.at);
        else
            return false;
    }
    compose(unit);
    return true;
}

void nfc_add_text(nfc_unit *unit, slice text, buf *out)
{
    bool ok = true;
    unit->chars.n = 0;
    for (size_t pos = 0; ok && pos < text.len;)
        ok = nfc_add(unit, utf8_next(text.at, &pos));
    out->failed |= !ok || !nfc_finish(unit);
    VEC_EACH (c, unit->chars)
        buf_add_char(out, *c);
}

void nfc_free(nfc_unit *unit)
{
    VEC_FREE(unit->chars);
    VEC_FREE(unit->spare);
}
