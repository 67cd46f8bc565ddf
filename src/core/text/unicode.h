/* What kind of character a code point is. Categories come from utf8proc, and the properties that it
 * lacks from data/unicode.def. Anything that is no code point is unassigned, and has none. */
#ifndef SAYSO_CORE_TEXT_UNICODE_H
#define SAYSO_CORE_TEXT_UNICODE_H

#include <stdbool.h>
#include <stdint.h>
#include <utf8proc.h>

/* Sets of general categories, to be joined with |. */
#define CATEGORY(name) (1U << UTF8PROC_CATEGORY_##name)
enum {
    CATEGORY_LETTER = CATEGORY(LU) | CATEGORY(LL) | CATEGORY(LT) | CATEGORY(LM) | CATEGORY(LO),
    CATEGORY_MARK = CATEGORY(MN) | CATEGORY(MC) | CATEGORY(ME),
    CATEGORY_NUMBER = CATEGORY(ND) | CATEGORY(NL) | CATEGORY(NO),
    CATEGORY_PUNCTUATION = CATEGORY(PC) | CATEGORY(PD) | CATEGORY(PS) | CATEGORY(PE) |
                           CATEGORY(PI) | CATEGORY(PF) | CATEGORY(PO)
};

static inline bool unicode_is_in(int32_t c, unsigned categories)
{
    return categories >> utf8proc_category(c) & 1;
}

/* All but UNICODE_UNSPACED are Unicode's properties of these names. */
typedef enum unicode_property {
    UNICODE_CASED = 1,
    UNICODE_EMOJI = 2,
    UNICODE_EMOJI_PRESENTATION = 4,
    UNICODE_SENTENCE_TERMINAL = 8,
    UNICODE_TERMINAL_PUNCTUATION = 16,
    UNICODE_UNSPACED = 32,
    UNICODE_WHITE_SPACE = 64
} unicode_property;

bool unicode_has(int32_t c, unicode_property property);

/* Whether a character's script puts no spaces between words: Han and kana with their punctuation,
 * and Thai and the like, whose line breaks need a dictionary. */
static inline bool unicode_is_unspaced(int32_t c)
{
    return c >= 0xE00 && unicode_has(c, UNICODE_UNSPACED);
}

#endif
