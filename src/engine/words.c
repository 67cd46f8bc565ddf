/* Splitting text into bare words. */
#include "engine/words.h"

#include <utf8proc.h>

#include "text/utf8.h"

typedef enum kind { LETTER, APOSTROPHE, BREAK, SYMBOL, ORNAMENT } kind;

static kind kind_of(int32_t c)
{
    if ((c | 0x20) >= 'a' && (c | 0x20) <= 'z')
        return LETTER;
    switch (c) {
    case '\'':
    case u'’':
    case u'ʼ':
        return APOSTROPHE;
    case ' ':
    case '`':
    case u'´':
        return BREAK;
    /* Unicode files the first of these under punctuation, and the last under other symbols. */
    case '%':
    case u'٪':
    case u'％':
    case u'‰':
    case u'‱':
    case '&':
    case '@':
    case '#':
    case u'§':
    case u'°':
    case u'℃':
    case u'℉':
        return SYMBOL;
    case '|':
    case '~':
        return ORNAMENT;
    default:
        break;
    }
    switch (utf8proc_category_string(c)[0]) {
    case 'N':
        return SYMBOL;
    case 'S':
        return strchr("cm", utf8proc_category_string(c)[1]) ? SYMBOL : ORNAMENT;
    case 'P':
    case 'Z':
        return BREAK;
    default:
        return utf8proc_category(c) == UTF8PROC_CATEGORY_CC ? BREAK : LETTER;
    }
}

bool words_is_symbol(int32_t c)
{
    return kind_of(c) >= SYMBOL;
}

bool words_is_ornament(int32_t c)
{
    return kind_of(c) == ORNAMENT;
}

bool words_have_symbol(slice text)
{
    for (size_t pos = 0; pos < text.len;)
        if (words_is_symbol(utf8_next(text.at, &pos)))
            return true;
    return false;
}

bool words_have_letter(slice text)
{
    for (size_t pos = 0; pos < text.len;)
        if (kind_of(utf8_next(text.at, &pos)) == LETTER)
            return true;
    return false;
}

/* Fills s->characters. False if memory ran out. */
static bool decode(word_splitter *s, slice text)
{
    size_t n_ascii = 0;
    if (!VEC_RESERVE(s->characters, text.len + 1))
        return false;
    for (; n_ascii < text.len && (unsigned char)text.at[n_ascii] < 0x80; n_ascii++)
        s->characters.at[n_ascii] = (unsigned char)text.at[n_ascii];
    s->characters.n = n_ascii;
    if (n_ascii == text.len)
        return true;

    utf8proc_option_t options = UTF8PROC_COMPOSE | UTF8PROC_STABLE;
    if (s->is_lossy)
        options |= UTF8PROC_CASEFOLD | UTF8PROC_IGNORE;
    utf8proc_ssize_t n;
    while ((n = utf8proc_decompose((const uint8_t *)text.at, (utf8proc_ssize_t)text.len,
                                   s->characters.at, (utf8proc_ssize_t)s->characters.cap,
                                   options)) > (utf8proc_ssize_t)s->characters.cap)
        if (!VEC_RESERVE(s->characters, (size_t)n))
            return false;
    if (n < 0 || (n = utf8proc_normalize_utf32(s->characters.at, n, options)) < 0)
        return false;
    s->characters.n = (size_t)n;
    return true;
}

void words_split(void *splitter, slice text, buf *out)
{
    word_splitter *s = splitter;
    if (!decode(s, text)) {
        out->failed = true;
        return;
    }
    kind last = BREAK;
    for (size_t i = 0; i < s->characters.n; i++) {
        int32_t c = s->characters.at[i];
        kind k = kind_of(c);
        if (k == APOSTROPHE) {
            if (!s->is_lossy && last == LETTER && i + 1 < s->characters.n &&
                kind_of(s->characters.at[i + 1]) == LETTER)
                buf_add_byte(out, '\'');
            continue;
        }
        if (last != BREAK && (k != LETTER || last != LETTER))
            buf_add_byte(out, ' ');
        if (k != BREAK && c < 0x80)
            buf_add_byte(out, (char)(k == LETTER ? c | 0x20 : c));
        else if (k != BREAK)
            buf_add_char(out, utf8proc_tolower(c));
        last = k;
    }
}

void word_splitter_free(word_splitter *s)
{
    VEC_FREE(s->characters);
}
