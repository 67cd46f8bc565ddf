/* Sentences: where one starts, and the step that hands them out whole, one a line. */
#include <stdlib.h>

#include "core/steps/live.h"
#include "core/text/error.h"
#include "core/text/limit.h"
#include "core/text/unicode.h"
#include "core/text/utf8.h"

/* Spaces, quotes and digits that are looked back over. All fit in LIMIT_CONTEXT_BYTES. */
enum { MAX_RUN_CHARS = 12 };

/* No-break spaces hold a sentence together. */
static bool is_blank(int32_t c)
{
    if (c < 0x1680)
        return c == ' ' || c == '\t' || c == '\r';
    return c != 0x2007 && c != 0x202F && unicode_has(c, UNICODE_WHITE_SPACE);
}

static bool is_closer(int32_t c)
{
    return c == '"' || c == '\'' || c == '*' || c == '_' ||
           unicode_is_in(c, CATEGORY(PE) | CATEGORY(PF) | CATEGORY(PI));
}

static bool is_digit(int32_t c)
{
    return unicode_is_in(c, CATEGORY(ND));
}

static int32_t char_before(slice text, size_t pos)
{
    return pos ? utf8_previous(text.at, &pos) : '\n';
}

static size_t back_over(slice text, size_t pos, bool (*test)(int32_t))
{
    for (size_t n = 0; n < MAX_RUN_CHARS && pos && test(char_before(text, pos)); n++)
        utf8_previous(text.at, &pos);
    return pos;
}

/* The dot of the "2." that starts an item; or, unless a span has handed it back as a full stop,
 * that of an initial or an ellipsis. */
static bool is_inner_dot(slice text, size_t dot, bool follows_span)
{
    size_t number = back_over(text, dot, is_digit);
    if (number < dot)
        return char_before(text, back_over(text, number, is_blank)) == '\n';
    if (follows_span || !dot)
        return !follows_span;
    int32_t last = utf8_previous(text.at, &dot);
    int32_t before = char_before(text, dot);
    return last == '.' || (unicode_has(last, UNICODE_CASED) &&
                           (is_blank(before) || before == '\n' || before == '.'));
}

bool sentence_starts_at(slice text, size_t pos, size_t plain_from)
{
    size_t next = pos;
    int32_t first = utf8_next(text.at, &next);
    if (first == '\n' || is_blank(first) || unicode_is_in(first, CATEGORY(LL)))
        return false;
    size_t gap = back_over(text, pos, is_blank);
    size_t end = back_over(text, gap, is_closer);
    if (end <= plain_from)
        return false;
    int32_t sign = utf8_previous(text.at, &end);
    if (!unicode_has(sign, UNICODE_SENTENCE_TERMINAL))
        return false;
    /* Only the wide signs of Chinese and Japanese need no space after them. */
    if (gap == pos)
        return (sign == 0x3002 || sign == 0xFF01 || sign == 0xFF1F) &&
               unicode_is_in(first, CATEGORY_LETTER | CATEGORY(ND));
    return sign != '.' || !is_inner_dot(text, end, end == plain_from);
}

bool sentence_ends_at(slice text, size_t pos)
{
    pos = back_over(text, back_over(text, pos, is_blank), is_closer);
    int32_t sign = pos ? utf8_previous(text.at, &pos) : '\n';
    if (sign != '.')
        return unicode_has(sign, UNICODE_SENTENCE_TERMINAL);
    size_t n_letters = 0;
    int32_t first = 0;
    for (; n_letters <= 4 && unicode_is_in(char_before(text, pos), CATEGORY_LETTER); n_letters++)
        first = utf8_previous(text.at, &pos);
    return !n_letters || n_letters > (unicode_is_in(first, CATEGORY(LU)) ? 4 : 2);
}

/* ---- The step ---- */

static sayso_status open_step(const sayso_options *options, void **step, sayso_error *error)
{
    const char *value = sayso_options_get(options, "max-sentence");
    char *end;
    long n = strtol(value, &end, 10);
    if (*end || n < 1 || n > LIMIT_SENTENCE_CHARS)
        return error_set(error, SAYSO_ERROR_USAGE,
                         "the option \"max-sentence\" takes a number from 1 to %d, not \"%s\"",
                         LIMIT_SENTENCE_CHARS, value);
    size_t *max_chars = *step = mem_new(1, sizeof *max_chars);
    if (!max_chars)
        return error_memory(error);
    *max_chars = (size_t)n;
    return SAYSO_OK;
}

/* Where the sentence that starts at `start` ends; SIZE_MAX if that is not known yet. One that is
 * too long ends at a clause past its first third, or else at a space, or else before a letter. */
static size_t find_end(const step_io *io, size_t start, size_t max_chars)
{
    size_t clause = 0;
    size_t space = 0;
    size_t letter = 0;
    int32_t last = 0;
    for (size_t pos = start, n = 0; pos < io->text.len; n++) {
        size_t at = pos;
        int32_t c = utf8_next(io->text.at, &pos);
        if (c == '\n')
            return at;
        if (n > max_chars / 3 && (is_blank(c) || last >= 0x3000) &&
            unicode_has(last, UNICODE_TERMINAL_PUNCTUATION))
            clause = at;
        if (is_blank(c))
            space = at;
        else if (n && (c < 0x80 || !unicode_is_in(c, CATEGORY_MARK)))
            letter = at;
        size_t n_tag_bytes = c == '<' || c == '[' ? tag_len(io->text, at, io->final) : 0;
        if (n_tag_bytes == TAG_UNDECIDED)
            return SIZE_MAX;
        for (; pos < at + n_tag_bytes; n++) /* a tag is never split */
            utf8_next(io->text.at, &pos);
        if (n >= max_chars && at > start)
            return clause ? clause : space ? space : letter ? letter : at;
        last = c;
    }
    return io->final ? io->text.len : SIZE_MAX;
}

static bool is_speakable(slice text, size_t pos, size_t end)
{
    while (pos < end) {
        int32_t c = utf8_next(text.at, &pos);
        if (!is_blank(c) && !unicode_is_in(c, CATEGORY_PUNCTUATION))
            return true;
    }
    return false;
}

static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    (void)state, (void)error;
    while (io->settled < io->text.len) {
        size_t next = io->settled;
        int32_t c = utf8_next(io->text.at, &next);
        if (c == '\n' || is_blank(c)) {
            step_put(io, next, "");
            continue;
        }
        size_t end = find_end(io, io->settled, *(const size_t *)step);
        if (end == SIZE_MAX)
            break;
        while (is_blank(char_before(io->text, end)))
            utf8_previous(io->text.at, &end);
        if (is_speakable(io->text, io->settled, end)) {
            step_keep(io, end);
            step_put(io, end, "\n");
        } else {
            step_put(io, end, "");
        }
    }
    return SAYSO_OK;
}

const step_type sentences_step = {
    .name = "sentences", .regroups_lines = true, .open = open_step, .close = mem_free, .run = run};
