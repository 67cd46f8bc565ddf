/* Telling a tag from a comparison, an address or a remark in brackets. Angle brackets are rare in
 * prose, so their form decides. Square ones are common, and need a known word too. */
#include "core/rules/tags.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "core/text/limit.h"
#include "core/text/utf8.h"

enum { MAX_WORD_BYTES = 40, MAX_WORDS = 5, SHORTEST_SHOUTED_NAME = 5 };

/* The text from a tag's first byte on. */
typedef struct reader {
    slice text;
    size_t max_len;
    bool final;
    bool starved; /* it looked at text that has not come yet */
} reader;

/* A byte, or 0 at the end of the line or of what a tag may hold. */
static char peek(reader *r, size_t at)
{
    r->starved |= at < r->max_len && at >= r->text.len && !r->final;
    if (at >= r->max_len || at >= r->text.len || r->text.at[at] == '\n' || r->text.at[at] == '\r')
        return 0;
    return r->text.at[at];
}

static bool is_letter(char byte)
{
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

static bool is_among(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

static size_t skip_among(reader *r, size_t at, const char *set)
{
    while (is_among(peek(r, at), set))
        at++;
    return at;
}

static size_t skip_until(reader *r, size_t at, const char *set)
{
    while (peek(r, at) && !is_among(peek(r, at), set))
        at++;
    return at;
}

/* Passes ASCII letters and digits, and any of `others`. */
static size_t skip_name(reader *r, size_t at, const char *others)
{
    for (char byte; is_letter(byte = peek(r, at)) || byte_is_digit(byte) || is_among(byte, others);)
        at++;
    return at;
}

/* ---- Known words ---- */

typedef enum word_kind { UNKNOWN, ALONE, EVENT } word_kind;

static const struct tag_word {
    char text[MAX_WORD_BYTES];
    word_kind kind;
} tag_words[] = {
#define TAG_WORD(text, kind) {text, kind},
#include "data/tag-words.def"
#undef TAG_WORD
};

static int compare_words(const void *text, const void *word)
{
    return strcmp(text, ((const struct tag_word *)word)->text);
}

static word_kind look_up(const char *text)
{
    const struct tag_word *word =
        bsearch(text, tag_words, COUNT_OF(tag_words), sizeof *tag_words, compare_words);
    return word ? word->kind : UNKNOWN;
}

/* Case does not count, nor the number of "speaker2". */
static word_kind kind_of(slice word)
{
    char lower[MAX_WORD_BYTES + 4];
    size_t len = 0;
    while (word.len && byte_is_digit(word.at[word.len - 1]))
        word.len--;
    for (size_t pos = 0; pos < word.len && len < MAX_WORD_BYTES;)
        len += (size_t)utf8proc_encode_char(utf8proc_tolower(utf8_next(word.at, &pos)),
                                            (utf8proc_uint8_t *)lower + len);
    lower[len] = '\0';
    return look_up(lower);
}

/* ---- [noise] ---- */

/* "SPEAKER_01", "blank_audio" and "NOISE" are no words of prose, but "FBI" and "COVID-19" are. */
static bool is_identifier(reader *r, size_t end)
{
    if (skip_name(r, 1, "_") != end)
        return false;
    return memchr(r->text.at, '_', end) ||
           (end > SHORTEST_SHOUTED_NAME && skip_among(r, 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == end);
}

/* "pause:750ms", "speed=1.2"; but not "x=5" or "https://a.com". */
static bool is_setting(reader *r, size_t end)
{
    size_t sign = skip_among(r, 1, "abcdefghijklmnopqrstuvwxyz_-");
    return sign > 3 && sign + 1 < end && is_among(peek(r, sign), ":=") &&
           skip_name(r, sign + 1, "_-+.%") == end;
}

/* "noise", "clears throat", "pause 2s", "inaudible 00:12": a known word and perhaps its value, or a
 * few words that start or end with an event. */
static bool is_known_phrase(reader *r, size_t end)
{
    word_kind first = UNKNOWN;
    word_kind last = UNKNOWN;
    size_t n_words = 0;
    for (size_t at = skip_among(r, 1, " "); at < end; at = skip_among(r, at, " ,-_:=")) {
        size_t start = at;
        if (byte_is_digit(peek(r, at))) {
            size_t unit = skip_among(r, skip_name(r, at, ".:%"), " ");
            return last && n_words <= 2 && skip_name(r, unit, "") == end;
        }
        while (at < end && !is_among(peek(r, at), " ,-_:="))
            at++;
        if (++n_words > MAX_WORDS)
            return false;
        last = kind_of((slice){r->text.at + start, at - start});
        first = n_words == 1 ? last : first;
    }
    return n_words == 1 ? first != UNKNOWN : last == EVENT || (first == EVENT && n_words <= 3);
}

/* The letters that phonetic script has and addresses have not: æ, ð, ŋ, θ and those from U+0250. */
static bool is_phonetic(int32_t c)
{
    return c == u'æ' || c == u'ð' || c == u'ŋ' || c == u'θ' || (c >= 0x250 && c <= 0x2FF) ||
           (c >= 0x1D00 && c <= 0x1DBF);
}

/* Each of these gives the length of a tag, or 0. This is Kokoro's "[word](/wˈɜɹd/)", or its stress
 * as in "[word](-1)", with the "(" at `at`. "[docs](/docs/)" is a link. */
static size_t read_pronounced(reader *r, size_t at)
{
    r->max_len = LIMIT_MARKDOWN_LINK_BYTES;
    if (is_among(peek(r, at + 1), "+-"))
        return is_among(peek(r, at + 2), "12") && peek(r, at + 3) == ')' ? at + 4 : 0;
    size_t end = peek(r, at + 1) == '/' ? skip_until(r, at + 2, "/()") : 0;
    if (!end || peek(r, end) != '/' || peek(r, end + 1) != ')')
        return 0;
    for (size_t pos = at + 2; pos < end;)
        if (is_phonetic(utf8_next(r->text.at, &pos)))
            return end + 2;
    return 0;
}

static size_t read_worded(reader *r, char closer)
{
    r->max_len = LIMIT_TAG_BYTES;
    if (byte_is_digit(peek(r, 1)))
        return 0;
    size_t end = 1;
    while ((end = skip_name(r, end, " ,-_:=+.%'")), peek(r, end) & 0x80)
        end++;
    if (peek(r, end) != closer)
        return 0;
    size_t len = closer == ']' && peek(r, end + 1) == '(' ? read_pronounced(r, end + 1) : 0;
    if (len)
        return len;
    return is_identifier(r, end) || is_setting(r, end) || is_known_phrase(r, end) ? end + 1 : 0;
}

/* ---- <unk> ---- */

/* The end of the value after an attribute's "=", or 0. */
static size_t skip_value(reader *r, size_t at)
{
    char quote = peek(r, at = skip_among(r, at, " "));
    if (!is_among(quote, "\"'")) {
        size_t end = skip_until(r, at, " <>");
        return end > at ? end : 0;
    }
    size_t end = skip_until(r, at + 1, quote == '"' ? "\"<" : "'<");
    return peek(r, end) == quote ? end + 1 : 0;
}

/* Words without values, as in "<foreign language>", would also fit "a<b and c>d". So they count
 * only after a name of three letters that stands apart. */
static size_t read_element(reader *r, bool follows_word)
{
    size_t start = 1 + (peek(r, 1) == '/');
    if (!is_letter(peek(r, start)))
        return 0;
    size_t at = skip_name(r, start, "_:-");
    bool takes_words = !follows_word && at - start >= 3;
    for (size_t name; at && (name = skip_among(r, at, " ")) > at && is_letter(peek(r, name));) {
        at = skip_name(r, name, "_:-");
        size_t sign = skip_among(r, at, " ");
        if (peek(r, sign) == '=')
            at = skip_value(r, sign + 1);
        else if (!takes_words)
            return 0;
    }
    if (!at)
        return 0;
    size_t slash = skip_among(r, at, " ");
    at = peek(r, slash) == '/' ? slash + 1 : r->text.at[at - 1] == '"' ? slash : at;
    return peek(r, at) == '>' ? at + 1 : 0;
}

/* "<|en|>", "<|0.00|>", and the pause "<#0.5#>". */
static size_t read_fenced(reader *r, char fence)
{
    size_t end = skip_name(r, 2, "_-.:/");
    return end > 2 && peek(r, end) == fence && peek(r, end + 1) == '>' ? end + 2 : 0;
}

/* "<!-- a comment -->", "<?xml version="1.0"?>". */
static size_t read_remark(reader *r)
{
    if (!is_letter(peek(r, 2)) && skip_among(r, 2, "-") < 4)
        return 0;
    size_t end = skip_until(r, 2, "<>");
    return peek(r, end) == '>' ? end + 1 : 0;
}

/* A tokenizer's byte, "<0x0A>", and a caption's time, "<00:01.500>". */
static size_t read_numbered(reader *r)
{
    size_t end = skip_among(r, 1, "0123456789:");
    if (end == 2 && peek(r, 1) == '0' && peek(r, 2) == 'x')
        return skip_among(r, 3, "0123456789ABCDEF") == 5 && peek(r, 5) == '>' ? 6 : 0;
    bool is_time = end >= 6 && peek(r, end - 3) == ':' && peek(r, end) == '.' &&
                   skip_among(r, end + 1, "0123456789") == end + 4;
    return is_time && peek(r, end + 4) == '>' ? end + 5 : 0;
}

static size_t read_angled(reader *r, bool follows_word)
{
    char first = peek(r, 1);
    if (is_among(first, "|#"))
        return read_fenced(r, first);
    if (is_among(first, "!?"))
        return read_remark(r);
    if (byte_is_digit(first))
        return read_numbered(r);
    size_t len = read_element(r, follows_word);
    return len || first == ' ' ? len : read_worded(r, '>');
}

size_t tag_len(slice text, size_t pos, bool final)
{
    if (text.at[pos] != '<' && text.at[pos] != '[')
        return 0;
    reader r = {{text.at + pos, text.len - pos}, LIMIT_ELEMENT_BYTES, final, false};
    bool follows_word = pos && (is_letter(text.at[pos - 1]) || byte_is_digit(text.at[pos - 1]));
    size_t len = text.at[pos] == '<' ? read_angled(&r, follows_word) : read_worded(&r, ']');
    return r.starved ? TAG_UNDECIDED : len;
}
