/* Splitting text into bare words. */
#include "core/rules/words.h"

#include <utf8proc.h>

#include "core/text/utf8.h"

enum { MAX_FOLDED = 4 }; /* characters that one can become in lower case */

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

bool words_have_sign(slice text)
{
    for (size_t pos = 0; pos < text.len;) {
        int32_t c = utf8_next(text.at, &pos);
        /* "〇" is how Japanese spells zero. */
        if (c == '~' || (c != u'〇' && kind_of(c) == SYMBOL))
            return true;
    }
    return false;
}

bool words_have_letter(slice text)
{
    for (size_t pos = 0; pos < text.len;)
        if (kind_of(utf8_next(text.at, &pos)) == LETTER)
            return true;
    return false;
}

/* Fills s->nfc.chars. False if memory ran out. */
static bool decode(word_splitter *s, slice text)
{
    utf8proc_option_t options = s->is_lossy ? UTF8PROC_CASEFOLD | UTF8PROC_IGNORE : 0;
    bool is_ascii = true;
    s->nfc.chars.n = 0;
    for (size_t pos = 0; pos < text.len;) {
        int32_t folded[MAX_FOLDED] = {utf8_next(text.at, &pos)};
        if (*folded < 0x80) {
            if (!VEC_PUSH(s->nfc.chars, *folded))
                return false;
            continue;
        }
        is_ascii = false;
        utf8proc_ssize_t n = utf8proc_decompose_char(*folded, folded, MAX_FOLDED, options, NULL);
        for (utf8proc_ssize_t i = 0; i < n && i < MAX_FOLDED; i++)
            if (!nfc_add(&s->nfc, folded[i]))
                return false;
    }
    return is_ascii || nfc_finish(&s->nfc);
}

void words_split(void *splitter, slice text, buf *out)
{
    word_splitter *s = splitter;
    if (!decode(s, text)) {
        out->failed = true;
        return;
    }
    kind last = BREAK;
    for (size_t i = 0; i < s->nfc.chars.n; i++) {
        int32_t c = s->nfc.chars.at[i];
        kind k = kind_of(c);
        if (k == APOSTROPHE) {
            if (!s->is_lossy && last == LETTER && i + 1 < s->nfc.chars.n &&
                kind_of(s->nfc.chars.at[i + 1]) == LETTER)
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
    nfc_free(&s->nfc);
}
