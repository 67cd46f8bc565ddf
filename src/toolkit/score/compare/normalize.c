/* Turning a stretch of text into the words that are compared. */
#include <unicode/ubrk.h>
#include <unicode/uchar.h>

#include "core/rules/words.h"
#include "core/text/unicode.h"
#include "toolkit/score/compare/spaces.h"
#include "toolkit/score/scorer.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD };

/* Adds the text with a space at each of ICU's word breaks that an unspaced script touches. */
static void add_with_breaks(sayso_scorer *s, slice text, buf *out)
{
    UErrorCode code = U_ZERO_ERROR;
    UText source = UTEXT_INITIALIZER;
    if (!s->word_breaks)
        s->word_breaks = ubrk_open(UBRK_WORD, "", NULL, 0, &code);
    utext_openUTF8(&source, text.at, (int64_t)text.len, &code);
    if (U_SUCCESS(code))
        ubrk_setUText(s->word_breaks, &source, &code);
    out->failed |= U_FAILURE(code);
    for (int32_t start = 0, end; U_SUCCESS(code) && (end = ubrk_next(s->word_breaks)) != UBRK_DONE;
         start = end) {
        size_t before = (size_t)end;
        size_t after = (size_t)end;
        buf_add(out, text.at + start, (size_t)(end - start));
        if (after < text.len && (unicode_is_unspaced(utf8_previous(text.at, &before)) ||
                                 unicode_is_unspaced(utf8_next(text.at, &after))))
            buf_add_byte(out, ' ');
    }
    utext_close(&source);
}

/* What nobody says aloud parts words: an emoji, or the "|" that is typed for a danda. */
static bool parts_words(int32_t c)
{
    return spaces_has(c) || c == 0x200B || (c != REPLACEMENT_CHARACTER && words_is_ornament(c));
}

/* The "'s" of "FBI's" follows a span, and keeps its apostrophe so that it can be joined again. */
static bool starts_with_ending(const sayso_scorer *s, slice text)
{
    size_t pos = 0;
    if (!text.len || (uintptr_t)text.at - (uintptr_t)s->line.at - 1 >= s->line.len)
        return false;
    int32_t first = utf8_next(text.at, &pos);
    return (first == '\'' || first == u'’') && pos < text.len &&
           u_isalpha(utf8_next(text.at, &pos));
}

static void add_folded(sayso_scorer *s, slice text, buf *out)
{
    size_t origin = out->len;
    bool has_unspaced = false;
    if (starts_with_ending(s, text))
        buf_add_byte(out, '\'');
    text = scorer_run(s, &s->fold, text);
    if (!buf_reserve(out, text.len))
        return;
    for (size_t pos = 0, start = 0; pos < text.len; start = pos) {
        int32_t c = utf8_next(text.at, &pos);
        if ((c >= 'a' && c <= 'z') || c == ' ')
            out->at[out->len++] = (char)c;
        else if (parts_words(c))
            out->at[out->len++] = ' ';
        else
            buf_add(out, text.at + start, pos - start);
        has_unspaced |= unicode_is_unspaced(c);
    }
    if (has_unspaced) {
        buf *copy = &s->scratch[0];
        buf_clear(copy);
        buf_add(copy, out->at + origin, out->len - origin);
        out->len = origin;
        out->failed |= copy->failed;
        add_with_breaks(s, buf_slice(copy), out);
    }
}

/* sclite knows no capitals but ASCII's. */
static void add_lowered(slice text, buf *out)
{
    for (const char *at = text.at; at < text.at + text.len; at++)
        buf_add_byte(out, (char)(*at >= 'A' && *at <= 'Z' ? *at | 0x20 : *at));
}

void scorer_normalize(void *scorer, slice text, buf *out)
{
    sayso_scorer *s = scorer;
    if (s->normalization == NORMALIZE_FAIR)
        add_folded(s, text, out);
    else if (s->normalization >= NORMALIZE_WHISPER)
        whisper_normalize(s, text, out);
    else if (s->normalization == NORMALIZE_SCLITE)
        add_lowered(text, out);
    else
        buf_add(out, text.at, text.len);
}
