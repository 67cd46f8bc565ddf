/* UTF-8 validation. */
#include "core/text/utf8.h"

#include <utf8proc.h>

#include "core/text/error.h"

/* How many bytes of the sequence at s are in order; *want is how many a whole one has.
 * The second byte's range rules out overlong forms, surrogates and values past U+10FFFF. */
static inline size_t good_bytes(const unsigned char *s, size_t len, size_t *want)
{
    unsigned lead = s[0];
    *want = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC2 || lead > 0xF4)
        return 0;
    unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (len < 2 || s[1] < low || s[1] > high)
        return 1;
    size_t n = 2;
    while (n < *want && n < len && (s[n] & 0xC0) == 0x80)
        n++;
    return n;
}

/* How many of these eight bytes are valid: all, if each is ASCII or half of a two-byte character,
 * as in Latin, Cyrillic and Arabic text; seven if the last begins one; or else none. */
static size_t good_short_characters(const unsigned char *s)
{
    const uint64_t tops = 0x8080808080808080U;
    uint64_t block;
    memcpy(&block, s, sizeof block); /* little-endian, as packs are */
    uint64_t leads = block & block << 1 & tops;
    uint64_t trails = (block & tops) ^ leads;
    uint64_t past_c1 = (block & 0x1E1E1E1E1E1E1E1EU) + 0x7F7F7F7F7F7F7F7FU;
    if (leads << 8 != trails || (leads & (block << 2 | ~past_c1)))
        return 0;
    return 8 - (size_t)(leads >> 63);
}

size_t utf8_valid_prefix(slice text)
{
    const unsigned char *s = (const unsigned char *)text.at;
    size_t pos = 0;
    while (pos < text.len) {
        uint64_t block[2];
        if (s[pos] < 0xE0 && text.len - pos >= sizeof block) {
            memcpy(block, s + pos, sizeof block);
            size_t n = (block[0] | block[1]) & 0x8080808080808080U ? good_short_characters(s + pos)
                                                                   : sizeof block;
            pos += n;
            if (n)
                continue;
        }
        if (s[pos] < 0x80) {
            pos++;
            continue;
        }
        size_t want;
        if (good_bytes(s + pos, text.len - pos, &want) != want)
            break;
        pos += want;
    }
    return pos;
}

size_t utf8_invalid_len(slice text, bool *cut_short)
{
    size_t want;
    size_t good = good_bytes((const unsigned char *)text.at, text.len, &want);
    *cut_short = good == text.len;
    return good ? good : 1;
}

void utf8_describe_invalid(sayso_error *error, char byte, size_t offset_bytes)
{
    error_describe(error, SAYSO_ERROR_ENCODING, "invalid UTF-8 (0x%02X)", (unsigned char)byte);
    if (error)
        error->offset_bytes = offset_bytes;
}

void utf8_add_mended(buf *out, slice bytes)
{
    for (size_t pos = 0; pos < bytes.len;) {
        size_t valid = utf8_valid_prefix((slice){bytes.at + pos, bytes.len - pos});
        buf_add(out, bytes.at + pos, valid);
        pos += valid;
        if (pos < bytes.len) {
            bool cut_short;
            pos += utf8_invalid_len((slice){bytes.at + pos, bytes.len - pos}, &cut_short);
            buf_add_string(out, "\uFFFD");
        }
    }
}

bool utf8_mend(buf *text)
{
    if (utf8_valid_prefix(buf_slice(text)) == text->len)
        return true;
    buf mended = {0};
    utf8_add_mended(&mended, buf_slice(text));
    buf_free(text);
    *text = mended;
    return !mended.failed;
}

void utf8_add_lower(buf *out, slice text)
{
    for (size_t pos = 0; pos < text.len;)
        buf_add_char(out, utf8proc_tolower(utf8_next(text.at, &pos)));
}
