/* Whisper's normalizers and the Open ASR Leaderboard's, faults included, for comparing with
 * published figures. A language with Whisper tables gets the long treatment; any other gets the
 * "basic" one. */
#include <unicode/ucasemap.h>
#include <utf8proc.h>

#include "toolkit/score/compare/spaces.h"
#include "toolkit/score/scorer.h"

/* As Python's str.lower(), which knows a last sigma and the dot of İ. */
static void add_lower(sayso_scorer *s, slice text, buf *out)
{
    UErrorCode code = U_ZERO_ERROR;
    if (!s->case_map)
        s->case_map = ucasemap_open("", 0, &code);
    if (U_SUCCESS(code) && text.len < INT32_MAX / 2 && buf_reserve(out, 2 * text.len + 1))
        out->len += (size_t)ucasemap_utf8ToLower(s->case_map, out->at + out->len,
                                                 (int32_t)(2 * text.len + 1), text.at,
                                                 (int32_t)text.len, &code);
    out->failed |= U_FAILURE(code) || text.len >= INT32_MAX / 2;
}

/* Deletes from each opening bracket to the next closing one: "a < b and c > d" loses its middle.
 * Empty parentheses stay. */
static void drop_brackets(buf *text, const char *opening, const char *closing)
{
    size_t len = 0;
    size_t opened = SIZE_MAX;
    for (size_t i = 0; i < text->len; i++) {
        char byte = text->at[len++] = text->at[i];
        if (byte && opened == SIZE_MAX && strchr(opening, byte)) {
            opened = len - 1;
        } else if (byte && opened != SIZE_MAX && strchr(closing, byte)) {
            len = byte == ')' && len == opened + 2 ? len : opened;
            opened = SIZE_MAX;
        }
    }
    text->len = len;
}

/* Leaves NFKC in the unit, or NFKD but for the order of marks. utf8proc_map() is quadratic in
 * those. */
static bool decompose(nfc_unit *unit, slice text, bool composes)
{
    enum { MAX_PARTS = 32 }; /* U+FDFA, the longest, has 18 */
    unit->chars.n = 0;
    for (size_t pos = 0; pos < text.len;) {
        if (!VEC_RESERVE(unit->chars, unit->chars.n + MAX_PARTS))
            return false;
        unit->chars.n += (size_t)utf8proc_decompose_char(
            utf8_next(text.at, &pos), unit->chars.at + unit->chars.n, MAX_PARTS,
            UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT, NULL);
    }
    return !composes || nfc_finish(unit);
}

/* Adds text in a compatibility form, with spaces for its marks, symbols and punctuation. */
static void add_bare(sayso_scorer *s, slice text, bool is_basic, buf *out)
{
    const equivalents *e = &s->equivalents;
    out->failed |= !decompose(&s->nfc, text, is_basic);
    VEC_EACH (part, s->nfc.chars) {
        int32_t c = *part;
        char bytes[4];
        slice character = {bytes, (size_t)utf8proc_encode_char(c, (uint8_t *)bytes)};
        const equivalent *row = equivalents_find(e, SECTION_WHISPER_LETTERS, character);
        if (row)
            equivalents_add_text(e, row, slice_of(""), out);
        else if (!strchr("MSP", *utf8proc_category_string(c)))
            buf_add(out, character.at, character.len);
        else if (is_basic || utf8proc_category(c) != UTF8PROC_CATEGORY_MN)
            buf_add_byte(out, ' ');
    }
}

static void respell(const equivalents *e, slice text, buf *out)
{
    for (slice word; spaces_next_word(&text, &word);) {
        const equivalent *row = equivalents_find(e, SECTION_WHISPER_SPELLINGS, word);
        word = row ? key_set_at(&e->texts, row->to) : word;
        buf_add(out, word.at, word.len);
        buf_add(out, " ", text.len > 0);
    }
}

/* Moves on to the next stage: gives what `from` holds, and empties `to`. */
static slice pass_on(buf *from, buf *to)
{
    to->len = 0;
    to->failed = from->failed;
    return buf_slice(from);
}

void whisper_normalize(sayso_scorer *s, slice text, buf *out)
{
    equivalents *e = &s->equivalents;
    buf *a = &s->scratch[0];
    buf *b = &s->scratch[1];
    buf_clear(a);
    add_lower(s, text, a);
    drop_brackets(a, "[<", "]>");
    drop_brackets(a, "(", ")");
    if (!e->first_rows[SECTION_WHISPER_NUMBERS].n) {
        add_bare(s, pass_on(a, b), true, b);
        add_lower(s, buf_slice(b), out);
    } else {
        patterns_rewrite(&e->patterns, &e->rules[SECTION_WHISPER_FIRST], a);
        add_bare(s, pass_on(a, b), false, b);
        patterns_rewrite(&e->patterns, &e->rules[SECTION_WHISPER_BEFORE_NUMBERS], b);
        whisper_write_numbers(e, pass_on(b, a), &s->mended, a);
        patterns_rewrite(&e->patterns, &e->rules[SECTION_WHISPER_AFTER_NUMBERS], a);
        respell(e, pass_on(a, b), b);
        patterns_rewrite(&e->patterns, &e->rules[SECTION_WHISPER_LAST], b);
        buf_add(out, b->at, b->len);
    }
    out->failed |= b->failed;
}
