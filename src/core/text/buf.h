/* Growable text. A failed allocation sticks in `failed`, so a writer checks once, at its end. */
#ifndef SAYSO_CORE_TEXT_BUF_H
#define SAYSO_CORE_TEXT_BUF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Borrowed text. */
typedef struct slice {
    const char *at;
    size_t len;
} slice;

/* A zeroed buffer is empty. There is always room for a NUL after its text. */
typedef struct buf {
    char *at;
    size_t len, cap;
    bool failed;
} buf;

bool buf_grow(buf *b, size_t extra);

/* Makes room for `extra` more bytes. */
static inline bool buf_reserve(buf *b, size_t extra)
{
    return extra < b->cap - b->len || buf_grow(b, extra);
}

static inline void buf_add(buf *b, const void *bytes, size_t len)
{
    if (len && buf_reserve(b, len)) {
        memcpy(b->at + b->len, bytes, len);
        b->len += len;
    }
}

static inline void buf_add_byte(buf *b, char byte)
{
    if (buf_reserve(b, 1))
        b->at[b->len++] = byte;
}

static inline void buf_add_string(buf *b, const char *text)
{
    buf_add(b, text, strlen(text));
}

static inline void buf_clear(buf *b)
{
    b->len = 0;
    b->failed = false;
}

static inline slice buf_slice(const buf *b)
{
    return (slice){b->at ? b->at : "", b->len};
}

static inline bool slice_equals(slice a, slice b)
{
    return a.len == b.len && (!a.len || memcmp(a.at, b.at, a.len) == 0);
}

static inline slice slice_of(const char *text)
{
    return (slice){text, strlen(text)};
}

static inline bool slice_starts_with(slice text, const char *start)
{
    return text.len >= strlen(start) && memcmp(text.at, start, strlen(start)) == 0;
}

static inline bool byte_is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* How many ASCII digits the text starts with. */
static inline size_t slice_count_digits(slice text)
{
    size_t n = 0;
    while (n < text.len && byte_is_digit(text.at[n]))
        n++;
    return n;
}

/* Cuts the text up to the next separator off the front of *rest. False when nothing is left:
 * "a," gives "a" and "", and the empty text gives "". */
bool slice_split(slice *rest, char separator, slice *piece);

/* Without the spaces at its two ends. */
slice slice_trim(slice text);

/* Equal, but for the case of ASCII letters. */
bool slice_equals_any_case(slice a, slice b);

/* The last place of an ASCII byte in the text, or NULL. */
const char *slice_find_last(slice text, char byte);

/* FNV-1a. Stored files depend on its values. */
uint64_t slice_hash(slice text);

void buf_add_char(buf *b, int32_t code_point);
void buf_printf(buf *b, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Rounded to so many places, with a decimal point in any locale. */
void buf_add_decimal(buf *b, double value, int n_places);

/* Adds any bytes as a JSON string, with its quotes, and U+FFFD for what is not UTF-8. For whole
 * objects, see json.h. */
void buf_add_json(buf *b, slice text);

/* The text with a NUL after it, borrowed until the buffer next changes. */
const char *buf_string(buf *b);

/* Where a word first stands at or after `from`, or SIZE_MAX. */
size_t buf_find(buf *b, size_t from, const char *word);

void buf_drop_front(buf *b, size_t len);
void buf_free(buf *b);

#endif
