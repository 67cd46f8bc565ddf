/* Growable text. */
#include "core/text/buf.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <utf8proc.h>

#include "core/text/ascii.h"
#include "core/text/utf8.h"
#include "core/text/vec.h"

bool slice_split(slice *rest, char separator, slice *piece)
{
    if (!rest->at)
        return false;
    const char *end = memchr(rest->at, separator, rest->len);
    *piece = (slice){rest->at, end ? (size_t)(end - rest->at) : rest->len};
    *rest = end ? (slice){end + 1, rest->len - piece->len - 1} : (slice){NULL, 0};
    return true;
}

slice slice_trim(slice text)
{
    while (text.len && *text.at == ' ')
        text = (slice){text.at + 1, text.len - 1};
    while (text.len && text.at[text.len - 1] == ' ')
        text.len--;
    return text;
}

static int lower(char byte)
{
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

bool slice_equals_any_case(slice a, slice b)
{
    size_t n = 0;
    while (n < a.len && n < b.len && lower(a.at[n]) == lower(b.at[n]))
        n++;
    return n == a.len && n == b.len;
}

const char *slice_find_last(slice text, char byte)
{
    while (text.len >= 8 && !ascii_between(ascii_load(text.at + text.len - 8), byte, byte))
        text.len -= 8;
    while (text.len--)
        if (text.at[text.len] == byte)
            return text.at + text.len;
    return NULL;
}

uint64_t slice_hash(slice text)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < text.len; i++)
        hash = (hash ^ (unsigned char)text.at[i]) * 0x100000001b3U;
    return hash;
}

bool buf_grow(buf *b, size_t extra)
{
    if (extra < SIZE_MAX / 2 && vec_grow(&b->at, &b->cap, b->len + extra + 1, 1))
        return true;
    b->failed = true;
    return false;
}

void buf_add_char(buf *b, int32_t code_point)
{
    if (buf_reserve(b, 4))
        b->len += (size_t)utf8proc_encode_char(code_point, (utf8proc_uint8_t *)b->at + b->len);
}

void buf_printf(buf *b, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int len = vsnprintf(NULL, 0, format, args);
    va_end(args);
    if (len <= 0 || !buf_reserve(b, (size_t)len))
        return;
    va_start(args, format);
    b->len += (size_t)vsnprintf(b->at + b->len, (size_t)len + 1, format, args);
    va_end(args);
}

void buf_add_decimal(buf *b, double value, int n_places)
{
    uint64_t scale = 1;
    for (int i = 0; i < n_places; i++)
        scale *= 10;
    uint64_t scaled = (uint64_t)llround(fabs(value) * (double)scale);
    buf_printf(b, "%s%" PRIu64, value < 0 && scaled ? "-" : "", scaled / scale);
    if (n_places)
        buf_printf(b, ".%0*" PRIu64, n_places, scaled % scale);
}

/* Whether any of eight bytes is a control, a quote or a backslash. */
static bool needs_escape(const char *at)
{
    const uint64_t ones = 0x0101010101010101U;
    uint64_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    uint64_t borrows =
        (bytes - ones * ' ') | ((bytes ^ ones * '"') - ones) | ((bytes ^ ones * '\\') - ones);
    return borrows & ~bytes & ones * 0x80;
}

static void add_escaped(buf *b, slice text)
{
    size_t copied = 0;
    for (size_t i = 0; i < text.len; i++) {
        while (text.len - i > sizeof(uint64_t) && !needs_escape(text.at + i))
            i += sizeof(uint64_t);
        unsigned char c = (unsigned char)text.at[i];
        if (c >= 0x20 && c != '"' && c != '\\')
            continue;
        buf_add(b, text.at + copied, i - copied);
        copied = i + 1;
        if (c == '\n' || c == '\t' || c == '\r')
            buf_add(b, c == '\n' ? "\\n" : c == '\t' ? "\\t" : "\\r", 2);
        else if (c < 0x20)
            buf_printf(b, "\\u%04x", c);
        else
            buf_add(b, c == '"' ? "\\\"" : "\\\\", 2);
    }
    if (copied < text.len)
        buf_add(b, text.at + copied, text.len - copied);
}

void buf_add_json(buf *b, slice text)
{
    buf_add_byte(b, '"');
    while (text.len) {
        size_t n = utf8_valid_prefix(text);
        add_escaped(b, (slice){text.at, n});
        if (!n) {
            n = utf8_invalid_len(text, &(bool){0});
            buf_add_char(b, 0xFFFD);
        }
        text = (slice){text.at + n, text.len - n};
    }
    buf_add_byte(b, '"');
}

const char *buf_string(buf *b)
{
    if (!b->at)
        return "";
    b->at[b->len] = '\0';
    return b->at;
}

size_t buf_find(buf *b, size_t from, const char *word)
{
    const char *text = buf_string(b);
    for (; from < b->len; from += strlen(text + from) + 1) { /* the text may hold NULs */
        const char *found = strstr(text + from, word);
        if (found)
            return (size_t)(found - text);
    }
    return SIZE_MAX;
}

void buf_drop_front(buf *b, size_t len)
{
    if (!len)
        return;
    memmove(b->at, b->at + len, b->len - len);
    b->len -= len;
}

void buf_free(buf *b)
{
    mem_free(b->at);
    *b = (buf){0};
}
