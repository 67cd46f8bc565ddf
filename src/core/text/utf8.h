/* UTF-8: validated once on entry, then decoded without checks. */
#ifndef SAYSO_CORE_TEXT_UTF8_H
#define SAYSO_CORE_TEXT_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/text/buf.h"
#include "sayso.h"

/* The length of the longest start of text that is whole, valid characters. */
size_t utf8_valid_prefix(slice text);

/* For text that starts with an invalid sequence: the bytes that one U+FFFD stands for, by
 * Unicode's "maximal subpart" practice. *cut_short says that more input could still mend it. */
size_t utf8_invalid_len(slice text, bool *cut_short);

/* Fills in a SAYSO_ERROR_ENCODING for this byte. */
void utf8_describe_invalid(sayso_error *error, char byte, size_t offset_bytes);

/* Adds any bytes as valid text, with U+FFFD for each invalid sequence. */
void utf8_add_mended(buf *out, slice bytes);

/* The same in place. False if memory ran out. */
bool utf8_mend(buf *text);

/* Adds text in lower case, a character at a time. */
void utf8_add_lower(buf *out, slice text);

static inline bool utf8_is_trail(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* Decodes the character at text[*pos], which is valid, and moves past it. */
static inline int32_t utf8_next(const char *text, size_t *pos)
{
    const unsigned char *s = (const unsigned char *)text + *pos;
    if (s[0] < 0x80) {
        *pos += 1;
        return s[0];
    }
    if (s[0] < 0xE0) {
        *pos += 2;
        return (s[0] & 0x1F) << 6 | (s[1] & 0x3F);
    }
    if (s[0] < 0xF0) {
        *pos += 3;
        return (s[0] & 0x0F) << 12 | (s[1] & 0x3F) << 6 | (s[2] & 0x3F);
    }
    *pos += 4;
    return (s[0] & 0x07) << 18 | (s[1] & 0x3F) << 12 | (s[2] & 0x3F) << 6 | (s[3] & 0x3F);
}

/* Decodes the character that ends at text[*pos], and moves before it. */
static inline int32_t utf8_previous(const char *text, size_t *pos)
{
    do
        --*pos;
    while (utf8_is_trail(text[*pos]));
    size_t at = *pos;
    return utf8_next(text, &at);
}

#endif
