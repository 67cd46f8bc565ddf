/* The fingerprints by which duplicates are known. */
#include "toolkit/corpus/filter/duplicates.h"

#include <unicode/ucasemap.h>
#include <unicode/uchar.h>

#include "core/text/utf8.h"

/* In bytes, lower case is at most three times as long: a Lithuanian "Ì" becomes three characters.
 */
enum { MAX_GROWTH = 3 };

static bool add_lower(slice text, const UCaseMap *cases, buf *out)
{
    UErrorCode code = U_ZERO_ERROR;
    size_t room = text.len * MAX_GROWTH + 1;
    if (room > INT32_MAX || !buf_reserve(out, room))
        return false;
    int32_t len =
        ucasemap_utf8ToLower(cases, out->at, (int32_t)room, text.at, (int32_t)text.len, &code);
    out->len = U_SUCCESS(code) ? (size_t)len : 0;
    return U_SUCCESS(code);
}

bool duplicates_print_text(slice text, const UCaseMap *cases, buf *scratch, fingerprint *out)
{
    buf_clear(scratch);
    if (!add_lower(text, cases, scratch))
        return false;
    /* Not full case folding, which would take "Maße" for "Masse". */
    size_t len = 0;
    bool owes_space = false;
    for (size_t pos = 0; pos < scratch->len;) {
        size_t start = pos;
        int32_t c = utf8_next(scratch->at, &pos);
        if (c < 0x80 ? c == ' ' || (c >= '\t' && c <= '\r') : u_isUWhiteSpace(c)) {
            owes_space = len > 0;
            continue;
        }
        if (owes_space)
            scratch->at[len++] = ' ';
        owes_space = false;
        while (start < pos)
            scratch->at[len++] = scratch->at[start++];
    }
    *out = fingerprint_of((slice){scratch->at, len});
    return true;
}

fingerprint duplicates_print_value(slice value, const char *name, size_t line, slice row)
{
    if (value.len)
        return fingerprint_of(value);
    const uint64_t place[] = {fingerprint_of(slice_of(name)).bits, line, fingerprint_of(row).bits};
    return fingerprint_of((slice){(const char *)place, sizeof place});
}
