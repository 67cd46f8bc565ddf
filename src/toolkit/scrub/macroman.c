/* Mending MacRoman's mojibake. Its first bytes are everyday punctuation and its later ones accented
 * letters, so "l’été" spells valid UTF-8 too: only what right text would not have is mended. */
#include "toolkit/scrub/macroman.h"

#include <utf8proc.h>

#include "core/text/utf8.h"
#include "core/text/vec.h"

enum { MAX_RUN_CHARS = 24, EVIDENCE_BYTES = 200, FIRST_TRAIL = 0x80, FIRST_LEAD = 0xC2 };

/* What the bytes that go on with a character of UTF-8, and those that start one, are taken for. */
static const uint16_t trails[] =
    u"ÄÅÇÉÑÖÜáàâäãåçéèêëíìîïñóòôöõúùûü†°¢£§•¶ß®©™´¨≠ÆØ∞±≤≥¥µ∂∑∏π∫ªºΩæø";
static const uint16_t leads[] = u"¬√ƒ≈∆«»…\u00A0ÀÃÕŒœ–—“”‘’÷◊ÿŸ⁄€‹›ﬁﬂ‡·‚„‰ÂÊÁËÈÍÎÏÌÓÔ\uF8FF";

/* The place of a character among some, or -1. */
static int place_in(const uint16_t *characters, int32_t c)
{
    for (int i = 0; c >= 0x80 && characters[i]; i++)
        if (characters[i] == c)
            return i;
    return -1;
}

static bool is_in(const uint16_t *characters, int32_t c)
{
    return place_in(characters, c) >= 0;
}

static bool is_lower(int32_t c)
{
    return utf8proc_category(c) == UTF8PROC_CATEGORY_LL;
}

static bool is_latin_letter(int32_t c)
{
    return c < 0x250 && c != 0xB5 && (is_lower(c) || utf8proc_category(c) == UTF8PROC_CATEGORY_LU);
}

/* One character, the first and the last that its bytes were taken for, and its place. */
typedef struct misread {
    int32_t c, lead, trail;
    size_t start, end;
} misread;

static bool read_at(slice line, size_t start, misread *m)
{
    *m = (misread){.start = start, .end = start};
    if (start >= line.len)
        return false;
    m->lead = utf8_next(line.at, &m->end);
    int place = place_in(leads, m->lead);
    if (place < 0)
        return false;
    char bytes[4] = {(char)(FIRST_LEAD + place)};
    size_t n = FIRST_LEAD + place < 0xE0 ? 2 : FIRST_LEAD + place < 0xF0 ? 3 : 4;
    for (size_t i = 1; i < n; i++) {
        m->trail = m->end < line.len ? utf8_next(line.at, &m->end) : 0;
        if ((place = place_in(trails, m->trail)) < 0)
            return false;
        bytes[i] = (char)(FIRST_TRAIL + place);
    }
    size_t len = 0;
    if (utf8_valid_prefix((slice){bytes, n}) < n)
        return false;
    m->c = utf8_next(bytes, &len);
    /* Right text spells these by chance more often than any text has them: controls, and from
     * "«é", "…à", " à" and "ﬁé" rare Latin and phonetic letters, Syriac and Thaana. */
    if (m->c < 0xA0 || (m->c >= 0x1C0 && m->c < 0x300 && !is_in(u"ȘșȚțɔəɛʻʼ", m->c)) ||
        (m->c >= 0x700 && m->c < 0x800))
        return false;
    /* New emoji may be unknown to utf8proc. */
    return utf8proc_category(m->c) != UTF8PROC_CATEGORY_CN || (m->c >= 0x1F000 && m->c <= 0x1FAFF);
}

/* How many ASCII letters touch a character on either side, up to a few. */
typedef struct neighbours {
    size_t n_before, n_after;
    char before, after;
} neighbours;

static bool is_ascii_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static neighbours find_neighbours(slice line, const misread *m)
{
    enum { ENOUGH = 4 };
    neighbours n = {.before = ' ', .after = ' '};
    if (m->start)
        n.before = line.at[m->start - 1];
    if (m->end < line.len)
        n.after = line.at[m->end];
    while (n.n_before < ENOUGH && n.n_before < m->start &&
           is_ascii_letter(line.at[m->start - n.n_before - 1]))
        n.n_before++;
    while (n.n_after < ENOUGH && m->end + n.n_after < line.len &&
           is_ascii_letter(line.at[m->end + n.n_after]))
        n.n_after++;
    return n;
}

/* Latin letters and signs start with a sign of mathematics, as do "2√π", "≈£5" and "∆µ". */
static bool is_sure_as_latin(const misread *m, neighbours n)
{
    bool is_in_word = n.n_before > 1 || n.n_after > 2 || (n.n_before && n.n_after);
    if (m->lead == u'¬') /* also a scanned book's hyphen: "gro¬ße" */
        return !is_in(u"πΩµ∂∑∏∫ß", m->trail) ||
               (m->trail == u'ß' ? !n.n_before : is_in_word || byte_is_digit(n.before));
    if (m->lead == u'ƒ' && is_in(u"áàãéèíìóòõúù", m->trail)) /* a letter of Ewe: "aƒé" */
        return n.n_before > 3 || (n.n_before && !strchr("aeiouAEIOU", n.before));
    if (is_in(u"£¥¢±", m->trail) && byte_is_digit(n.after))
        return false;
    if (is_in(u"£¥¢∞±µ∂∑∏π∫Ω", m->trail))
        return is_in_word && (is_lower(m->c) || !is_lower(n.before));
    return m->lead == u'√' || m->lead == u'ƒ' || n.n_before || n.n_after;
}

static bool is_sure_alone(slice line, const misread *m)
{
    neighbours n = find_neighbours(line, m);
    if (is_in(u"¬√ƒ≈∆", m->lead))
        return is_sure_as_latin(m, n);
    if (m->lead == u'Ã') /* an accent of its own, as in a Mac's file names; "Ã©" is Windows' */
        return is_lower(n.before) && m->c <= 0x30C;
    if (m->lead == u'»' || m->lead == u'…') /* Romanian and Azerbaijani */
        return is_lower(n.before) && is_lower(n.after) && is_in(u"șțə", m->c);
    if (m->lead == u'‚') /* also a quote: "‚Ääni‘" */
        return !is_latin_letter(m->trail) || (m->c >= 0x2010 && m->c <= 0x2027) || !n.n_after;
    if (m->c >= 0x4E00 && m->c <= 0x9FFF) /* one Chinese character, if it ends in mathematics */
        return is_in(u"≠∞≤≥∂∑∏π∫Ω", m->trail);
    /* India's scripts, Vietnamese, a byte order mark, an emoji's selector, and emoji. */
    return (m->lead == u'‡' && m->c >= 0x900) || (m->c >= 0x1EA0 && m->c <= 0x1EF9) ||
           m->c == 0xFEFF || m->c == 0xFE0F || m->c > 0xFFFF;
}

/* Whether two letters could be of one word. */
static bool are_akin(int32_t a, int32_t b)
{
    if (a >= 0x3000 || b >= 0x3000)
        return a >= 0x3000 && b >= 0x3000;
    if (a >= 0x1000 || b >= 0x1000)
        return a >= 0x1000 && b >= 0x1000 && a >> 12 == b >> 12;
    return a < 0x370 ? b < 0x370 : a >> 8 == b >> 8;
}

/* Two in a row are no accident, but for punctuation before letters: Navajo "’á’í". */
static bool is_sure_pair(const misread *a, const misread *b)
{
    if (!are_akin(a->c, b->c) || is_in(u"«»…\u00A0ÀÃÕ", a->lead))
        return false;
    return !is_in(u"–—“”‘’Œœƒ", a->lead) || !is_latin_letter(a->trail) ||
           !is_latin_letter(b->trail);
}

typedef struct run {
    misread chars[MAX_RUN_CHARS];
    size_t n;
    bool is_sure;
} run;

static void find_run(slice line, size_t start, run *r)
{
    r->is_sure = false;
    for (r->n = 0; r->n < MAX_RUN_CHARS && read_at(line, start, &r->chars[r->n]); r->n++) {
        const misread *m = &r->chars[r->n];
        r->is_sure = r->is_sure || is_sure_alone(line, m) || (r->n && is_sure_pair(m - 1, m));
        start = m->end;
    }
}

/* The first character of the next run that is sure, if no right one comes before it; or 0. */
static int32_t find_evidence(slice line, size_t pos)
{
    size_t end = line.len - pos < EVIDENCE_BYTES ? line.len : pos + EVIDENCE_BYTES;
    for (run r;; pos = r.chars[r.n - 1].end) {
        while (pos < end && (unsigned char)line.at[pos] < 0x80)
            pos++;
        if (pos >= end)
            return 0;
        find_run(line, pos, &r);
        if (!r.n || r.is_sure)
            return r.n ? r.chars[0].c : 0;
    }
}

/* Next to mojibake a doubtful character is mended too, but not into another script within a Latin
 * word: a line may hold both "l’école" and "caf√©". */
static bool fits_evidence(slice line, const run *r, int32_t evidence)
{
    const misread *m = r->chars;
    if (!evidence || m->lead == u'Ã')
        return evidence && is_ascii_letter(find_neighbours(line, m).before);
    if (m->c < 0x370 || m->c >= 0x800 || are_akin(m->c, evidence))
        return true;
    return !find_neighbours(line, m).n_before && !find_neighbours(line, &m[r->n - 1]).n_after &&
           !is_latin_letter(evidence);
}

size_t macroman_mend(slice line, size_t start, int32_t *last, buf *out)
{
    run r;
    find_run(line, start, &r);
    if (!r.n)
        return 0;
    size_t end = r.chars[r.n - 1].end;
    if (!r.is_sure && !fits_evidence(line, &r, *last) &&
        !fits_evidence(line, &r, find_evidence(line, end)))
        return 0;
    for (size_t i = 0; i < r.n; i++)
        buf_add_char(out, *last = r.chars[i].c);
    return end;
}
