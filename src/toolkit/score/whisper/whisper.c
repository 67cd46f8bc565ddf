/* An imitation of Whisper's normalizers, faults included, for comparing with published figures.
 * A language with Whisper tables gets the long treatment; any other gets the "basic" one. */
#include <utf8proc.h>

#include "toolkit/score/compare/spaces.h"
#include "toolkit/score/scorer.h"

static bool is_digit(slice text, size_t pos)
{
    return pos < text.len && text.at[pos] >= '0' && text.at[pos] <= '9';
}

static bool is_word_byte(char byte)
{
    return byte == '_' || (byte >= '0' && byte <= '9') || (byte >= 'a' && byte <= 'z') ||
           (unsigned char)byte >= 0x80;
}

/* Deletes from each opening bracket to the next closing one: "a < b and c > d" loses its middle. */
static void drop_brackets(buf *text, const char *opening, const char *closing)
{
    size_t len = 0;
    size_t opened = SIZE_MAX;
    for (size_t i = 0; i < text->len; i++) {
        char byte = text->at[len++] = text->at[i];
        if (byte && opened == SIZE_MAX && strchr(opening, byte)) {
            opened = len - 1;
        } else if (byte && opened != SIZE_MAX && strchr(closing, byte)) {
            len = opened;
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
            buf_add_char(out, utf8proc_tolower(c));
        else if (is_basic || utf8proc_category(c) != UTF8PROC_CATEGORY_MN)
            buf_add_byte(out, ' ');
    }
}

/* The length of the word at text[pos], with the apostrophes inside it. */
static size_t word_len(slice text, size_t pos)
{
    size_t end = pos;
    while (end < text.len &&
           (is_word_byte(text.at[end]) ||
            (text.at[end] == '\'' && end + 1 < text.len && is_word_byte(text.at[end + 1]))))
        end++;
    return end - pos;
}

/* Drops fillers, and expands contractions and titles whatever stands around them. */
static void rewrite_words(equivalents *e, slice text, buf *out)
{
    for (size_t pos = 0; pos < text.len;) {
        slice word = {text.at + pos, word_len(text, pos)};
        slice stem;
        if (!word.len) {
            buf_add_byte(out, text.at[pos++]);
            continue;
        }
        pos += word.len;
        size_t n_next = pos < text.len && text.at[pos] == ' ' ? word_len(text, pos + 1) : 0;
        const equivalent *row =
            n_next && memchr(word.at, '\'', word.len)
                ? equivalents_match(e, SECTION_WHISPER_REWRITES,
                                    (slice){word.at, word.len + 1 + n_next}, &stem)
                : NULL;
        bool takes_next = row && stem.len < word.len;
        pos += takes_next ? n_next + 1 : 0;
        if (takes_next || (row = equivalents_match(e, SECTION_WHISPER_REWRITES, word, &stem)))
            equivalents_add_text(e, row, stem, out);
        else if (!equivalents_find(e, SECTION_WHISPER_FILLERS, word))
            buf_add(out, word.at, word.len);
    }
}

static void close_up_apostrophes(buf *text)
{
    size_t len = 0;
    for (size_t i = 0; i < text->len; i++) {
        while (text->at[i] == '\'' && len && text->at[len - 1] == ' ')
            len--;
        text->at[len++] = text->at[i];
    }
    text->len = len;
}

static void drop_separators(slice text, buf *out)
{
    for (size_t i = 0; i < text.len; i++)
        if (text.at[i] != ',' || !i || !is_digit(text, i - 1) || !is_digit(text, i + 1))
            buf_add_byte(out,
                         (char)(text.at[i] == '.' && !is_digit(text, i + 1) ? ' ' : text.at[i]));
}

/* Respells each word, and drops the signs that belong to no number. */
static void finish_words(sayso_scorer *s, slice text, buf *out)
{
    equivalents *e = &s->equivalents;
    for (slice word; spaces_next_word(&text, &word);) {
        size_t kept = 0;
        for (size_t pos = 0, start = 0; pos <= word.len; start = pos) {
            int32_t c = pos < word.len ? utf8_next(word.at, &pos) : (pos++, 0);
            bool is_sign = c == '.' || utf8proc_category(c) == UTF8PROC_CATEGORY_SC;
            if (pos > word.len || (is_sign && !is_digit(word, pos)) ||
                (c == '%' && !(start && is_digit(word, start - 1)))) {
                equivalents_respell(e, (slice){word.at + kept, start - kept}, &s->scratch[2], out);
                buf_add_byte(out, ' ');
                kept = pos;
            }
        }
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
    utf8_add_lower(a, text);
    drop_brackets(a, "[<", "]>");
    drop_brackets(a, "(", ")");
    if (!e->first_rows[SECTION_WHISPER_NUMBERS].n) {
        add_bare(s, buf_slice(a), true, out);
    } else {
        close_up_apostrophes(a);
        rewrite_words(e, pass_on(a, b), b);
        drop_separators(pass_on(b, a), a);
        add_bare(s, pass_on(a, b), false, b);
        whisper_write_numbers(e, pass_on(b, a), a);
        finish_words(s, buf_slice(a), out);
    }
    out->failed |= a->failed;
}
