/* Words and punctuation. Scripts without spaces are cut by ICU's dictionaries. */
#include "toolkit/respell/tokens.h"

#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>

#include "core/text/unicode.h"
#include "core/text/utf8.h"

bool is_white(int32_t c)
{
    return c < 0x80 ? c == ' ' || (c >= '\t' && c <= '\r') : u_isUWhiteSpace(c);
}

bool is_word_letter(int32_t c)
{
    if (c < 0x80)
        return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c >= '0' && c <= '9') || c == '_' ||
               c == '@' || c == '#';
    return c == 0x200C || (U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_N_MASK | U_GC_CO_MASK));
}

/* Marks and joiners go with whatever they follow. */
static bool is_attached(int32_t c)
{
    return c >= 0x300 && (c == 0x200D || (U_GET_GC_MASK(c) & U_GC_M_MASK));
}

bool is_set_solid(int32_t c)
{
    return (c >= 0x3001 && c <= 0x30FF) || (c >= 0x3400 && c <= 0x9FFF) ||
           (c >= 0xFF01 && c <= 0xFF9F) || (c >= 0x20000 && c <= 0x3FFFF);
}

/* Whether one such character between letters leaves them one word, as in "it's" or "zu¬sammen". */
static bool is_inner_sign(int32_t c)
{
    return c < 0x80 ? c > ' ' && strchr("'`-./:&*+=|~^", c)
                    : c == 0xAC || c == 0xAD || c == 0xB4 || c == 0xB7 || c == 0x2019 ||
                          u_hasBinaryProperty(c, UCHAR_HYPHEN);
}

static bool is_link(slice text)
{
    size_t scheme = 0;
    while (scheme < text.len && scheme < 6 && text.at[scheme] >= 'a' && text.at[scheme] <= 'z')
        scheme++;
    return (text.len > 4 && memcmp(text.at, "www.", 4) == 0) ||
           (scheme && text.len > scheme + 3 && memcmp(text.at + scheme, "://", 3) == 0);
}

bool is_address(slice text)
{
    return text.len && (text.at[0] == '#' || memchr(text.at, '@', text.len) || is_link(text));
}

static void add_token(tokenizer *t, slice text, size_t start, size_t end, token_kind kind)
{
    raw_token token = {.start = (uint32_t)start, .end = (uint32_t)end, .kind = kind};
    buf_clear(&t->lower);
    utf8_add_lower(&t->lower, (slice){text.at + start, end - start});
    slice lower = buf_slice(&t->lower);
    token.key = slice_hash(lower);
    for (size_t i = 0, front = 0, back = lower.len; i < COUNT_OF(token.head) && back; i++) {
        token.head[i] = utf8_next(lower.at, &front);
        token.tail[i] = utf8_previous(lower.at, &back);
    }
    token.has_capital = lower.len && utf8_next(text.at, &start) != token.head[0];
    t->failed |= t->lower.failed || !VEC_PUSH(t->tokens, token);
}

static void add_unspaced(tokenizer *t, slice text, size_t start, size_t end)
{
    UErrorCode status = U_ZERO_ERROR;
    if (!t->breaks)
        t->breaks = ubrk_open(UBRK_WORD, "", NULL, 0, &status);
    t->unspaced = utext_openUTF8(t->unspaced, text.at + start, (int64_t)(end - start), &status);
    if (U_SUCCESS(status))
        ubrk_setUText(t->breaks, t->unspaced, &status);
    t->failed |= U_FAILURE(status);
    for (int32_t from = 0, to; U_SUCCESS(status) && (to = ubrk_next(t->breaks)) != UBRK_DONE;
         from = to)
        add_token(t, text, start + (size_t)from, start + (size_t)to, TOKEN_WORD);
}

static size_t word_end(slice text, size_t end, bool is_cut, bool *has_unspaced)
{
    for (size_t next = end; next < text.len; end = next) {
        int32_t c = utf8_next(text.at, &next);
        if (is_word_letter(c) || is_attached(c))
            *has_unspaced |= !is_cut && unicode_is_unspaced(c);
        else if (next == text.len || !(is_inner_sign(c) || (is_cut && c == ' ')) ||
                 !is_word_letter(utf8_next(text.at, &next)))
            break;
    }
    return end;
}

static size_t sign_end(slice text, size_t end, bool takes_letters)
{
    for (size_t next = end; next < text.len; end = next) {
        int32_t c = utf8_next(text.at, &next);
        if (is_white(c) || (!takes_letters && is_word_letter(c)))
            break;
    }
    return end;
}

passage tokenizer_cut(tokenizer *t, slice text, bool is_cut)
{
    t->tokens.n = 0;
    t->failed = false;
    for (size_t start = 0, end = 0; start < text.len; start = end) {
        int32_t c = utf8_next(text.at, &end);
        if (is_white(c))
            continue;
        size_t gap = t->tokens.n ? start - t->tokens.at[t->tokens.n - 1].end : 0;
        if (!is_cut && (gap == 2 || gap == 3) && memcmp(text.at + start - gap, "   ", gap) == 0)
            add_token(t, text, start - 1, start - 1, TOKEN_BLANK);
        bool is_word = is_word_letter(c), has_unspaced = false;
        if (is_word && is_link((slice){text.at + start, text.len - start}))
            end = sign_end(text, end, true);
        else
            end =
                is_word ? word_end(text, start, is_cut, &has_unspaced) : sign_end(text, end, false);
        if (has_unspaced && !is_address((slice){text.at + start, end - start}))
            add_unspaced(t, text, start, end);
        else
            add_token(t, text, start, end, is_word ? TOKEN_WORD : TOKEN_PUNCTUATION);
    }
    return (passage){text, t->tokens.at, t->tokens.n};
}

void tokenizer_free(tokenizer *t)
{
    if (t->breaks)
        ubrk_close(t->breaks);
    if (t->unspaced)
        utext_close(t->unspaced);
    VEC_FREE(t->tokens);
    buf_free(&t->lower);
}

void passage_add(buf *out, passage p, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        if (i > first && passage_gap(p, i))
            buf_add_byte(out, ' ');
        buf_add(out, p.text.at + p.at[i].start, p.at[i].end - p.at[i].start);
    }
}

size_t window_end(slice line, size_t max_bytes)
{
    if (line.len <= max_bytes)
        return line.len;
    for (size_t end = max_bytes; end; end--)
        if (line.at[end - 1] == ' ' || line.at[end - 1] == '\t')
            return end;
    while (utf8_is_trail(line.at[max_bytes]))
        max_bytes--;
    return max_bytes;
}
