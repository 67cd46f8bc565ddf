/* Mending mojibake. A text of depth 0 is as it should be, and each misreading adds one. */
#include "toolkit/scrub/mojibake.h"

#include <utf8proc.h>

#include "core/markup/html_entity.h"
#include "core/text/utf8.h"
#include "core/text/vec.h"

enum { MAX_DEPTH = 3, MAX_RUN_CHARS = 24, EVIDENCE_BYTES = 200 };

static int byte_of(int32_t c)
{
    for (int byte = 0x80; c > 0xFF && byte < 0xA0; byte++)
        if (html_meaning_of_control(byte) == c)
            return byte;
    return c <= 0xFF ? c : -1;
}

/* One character, and those that its bytes were taken for. */
typedef struct misread {
    int32_t c;
    int32_t parts[4];
    size_t n_parts;
} misread;

/* Reads a character that was misread `depth` times, and moves past it. */
static bool read_at(slice line, size_t *pos, int depth, misread *m)
{
    if (*pos >= line.len)
        return false;
    if (!depth) {
        m->c = utf8_next(line.at, pos);
        return true;
    }
    char bytes[4] = {0};
    size_t end = *pos;
    size_t n = 1;
    for (m->n_parts = 0; m->n_parts < n; m->n_parts++) {
        misread part;
        int byte = read_at(line, &end, depth - 1, &part) ? byte_of(part.c) : -1;
        if (byte < (m->n_parts ? 0x80 : 0xC2))
            return false;
        if (!m->n_parts)
            n = byte < 0xE0 ? 2 : byte < 0xF0 ? 3 : 4;
        bytes[m->n_parts] = (char)byte;
        m->parts[m->n_parts] = part.c;
    }
    size_t len = 0;
    if (utf8_valid_prefix((slice){bytes, n}) < n)
        return false;
    m->c = utf8_next(bytes, &len);
    /* New emoji may be unknown to utf8proc. */
    if (utf8proc_category(m->c) == UTF8PROC_CATEGORY_CN && (m->c < 0x1F000 || m->c > 0x1FAFF))
        return false;
    *pos = end;
    return true;
}

static bool is_one_of(int32_t c, const char *characters)
{
    for (size_t pos = 0; characters[pos];)
        if (utf8_next(characters, &pos) == c)
            return true;
    return false;
}

static bool is_lower(int32_t c)
{
    return utf8proc_category(c) == UTF8PROC_CATEGORY_LL;
}

static bool is_upper(int32_t c)
{
    return utf8proc_category(c) == UTF8PROC_CATEGORY_LU;
}

/* Whether correct text could have these characters between those two: "IRMÃ”", "Fuß“",
 * "café…”", "NESTLÉ®", "Úžasný", "5 Å²" and "2×£5" all spell valid UTF-8 by chance. */
static bool may_be_innocent(const misread *m, int32_t before, int32_t after)
{
    int32_t first = m->parts[0];
    int32_t last = m->parts[m->n_parts - 1];
    if (first == 0xD7)
        return last >= 0xA0;
    if (first == 0xE2 || (is_lower(before) && is_upper(first))) /* no word ends in â */
        return false;
    for (size_t i = 1; i < m->n_parts; i++)
        if (!is_one_of(m->parts[i], "\u00A0\u00AD’‘”“»«›‹…–—•·®™©°¹²³†‡šžŠŽ"))
            return false;
    if (m->n_parts > 2 && !is_lower(before) && !is_upper(before)) /* a word of one letter */
        return is_one_of(first, "àáèéí");
    if (first == 0xC2) /* before a sign, as in "Â©" */
        return is_upper(before) && m->c < 0xA0;
    if (first == 0xC3 && !is_upper(before))
        return is_one_of(before, "«“„‘‚»”");
    bool goes_on = is_lower(after) || is_upper(after);
    if (!goes_on || is_one_of(last, "šžŠŽ\u00AD"))
        return !(first == 0xC3 && goes_on);
    /* Only these stand between two letters: "JOSÉ’S", "É\u00A0verdade". */
    return is_one_of(last, "\u00A0’…–—·") &&
           !(first <= 0xC5 && last != 0x2019 && is_lower(after)) &&
           !(first == 0xC3 && last == 0x2013);
}

typedef struct run {
    size_t end;
    int32_t chars[MAX_RUN_CHARS];
    size_t n;
    bool is_sure;
} run;

/* Two such characters in a row are no accident. */
static run find_run(slice line, size_t start, int depth)
{
    run r = {.end = start};
    misread first;
    if (!read_at(line, &r.end, depth, &first))
        return r;
    r.chars[r.n++] = first.c;
    for (misread m; r.n < MAX_RUN_CHARS && read_at(line, &r.end, depth, &m);)
        r.chars[r.n++] = m.c;
    size_t next = r.end;
    int32_t before = start ? utf8_previous(line.at, &start) : ' ';
    int32_t after = next < line.len ? utf8_next(line.at, &next) : ' ';
    r.is_sure = r.n > 1 || !may_be_innocent(&first, before, after);
    return r;
}

static bool precedes_mojibake(slice line, size_t pos, int depth)
{
    size_t end = line.len - pos < EVIDENCE_BYTES ? line.len : pos + EVIDENCE_BYTES;
    while (pos < end && (unsigned char)line.at[pos] < 0x80)
        pos++;
    return pos < end && find_run(line, pos, depth).is_sure;
}

/* The last byte of ” has no character in Windows-1252, so it is often lost. */
static size_t mend_lost_quote(slice line, size_t start, buf *out)
{
    static const char forms[][12] = {"â€\uFFFD", "â€"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        size_t end = start + strlen(forms[i]);
        if (end <= line.len && memcmp(line.at + start, forms[i], end - start) == 0) {
            buf_add_string(out, "”");
            return end;
        }
    }
    return 0;
}

size_t mojibake_mend(slice line, size_t start, int *last_depth, buf *out)
{
    run runs[MAX_DEPTH + 1];
    int depth = 0;
    while (depth < MAX_DEPTH && (runs[depth + 1] = find_run(line, start, depth + 1)).n)
        depth++;
    if (!depth)
        return mend_lost_quote(line, start, out);
    for (; depth; depth--) {
        const run *r = &runs[depth];
        if (!r->is_sure && depth != *last_depth && !precedes_mojibake(line, r->end, depth) &&
            (depth == 1 || r->chars[0] > 0x17F))
            continue;
        for (size_t i = 0; i < r->n; i++)
            buf_add_char(out, r->chars[i]);
        *last_depth = depth;
        return r->end;
    }
    return 0;
}
