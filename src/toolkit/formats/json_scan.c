/* Scanning JSON. */
#include "toolkit/formats/json_scan.h"

#include <unicode/utf8.h>

#include "core/text/limit.h"
#include "core/text/vec.h"

static inline char peek(json_walk *w)
{
    for (; w->at < w->end; w->at++)
        if (*w->at > ' ' || (*w->at != ' ' && *w->at != '\t' && *w->at != '\r' && *w->at != '\n'))
            return *w->at;
    return '\0';
}

static inline bool accept(json_walk *w, char byte)
{
    bool is_there = peek(w) == byte;
    w->at += is_there;
    return is_there;
}

/* Keeps the first cause, which is the innermost. */
static bool fail(json_walk *w, const char *fault)
{
    w->fault = w->failed ? w->fault : fault;
    w->failed = true;
    return false;
}

/* The closing quote is the first after an even number of backslashes. */
static bool skip_string(json_walk *w)
{
    for (const char *quote = w->at;
         (quote = memchr(quote + 1, '"', (size_t)(w->end - quote - 1)));) {
        const char *before = quote;
        while (before[-1] == '\\')
            before--;
        if ((quote - before) % 2 == 0) {
            w->at = quote + 1;
            return true;
        }
    }
    return fail(w, "a string is not closed");
}

static bool skip_digits(json_walk *w)
{
    const char *start = w->at;
    while (w->at < w->end && *w->at >= '0' && *w->at <= '9')
        w->at++;
    return w->at > start;
}

static bool skip_either(json_walk *w, char a, char b)
{
    bool is_there = w->at < w->end && (*w->at == a || *w->at == b);
    w->at += is_there;
    return is_there;
}

static bool skip_scalar(json_walk *w)
{
    static const char words[][10] = {"true", "false", "null", "NaN", "Infinity"};
    skip_either(w, '-', '-');
    if (skip_digits(w)) {
        if (skip_either(w, '.', '.') && !skip_digits(w))
            return false;
        if (!skip_either(w, 'e', 'E'))
            return true;
        skip_either(w, '+', '-');
        return skip_digits(w);
    }
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        size_t len = strlen(words[i]);
        if ((size_t)(w->end - w->at) >= len && memcmp(w->at, words[i], len) == 0) {
            w->at += len;
            return true;
        }
    }
    return false;
}

static bool skip_value(json_walk *w)
{
    char first = peek(w);
    if (first != '{' && first != '[')
        return first == '"' ? skip_string(w) : skip_scalar(w);
    json_walk inner = json_walk_into((slice){w->at, (size_t)(w->end - w->at)});
    inner.depth = w->depth + 1;
    if (inner.depth >= LIMIT_JSON_DEPTH)
        fail(&inner, "it is nested too deeply");
    for (slice key, value; json_walk_next(&inner, &key, &value);)
        continue;
    w->at = inner.at;
    return !inner.failed || fail(w, inner.fault);
}

json_walk json_walk_into(slice text)
{
    json_walk w = {.at = text.at, .end = text.at + text.len};
    w.closer = accept(&w, '{') ? '}' : ']';
    if (w.closer == ']' && !accept(&w, '['))
        fail(&w, "expected {");
    return w;
}

static bool take_value(json_walk *w, slice *value)
{
    peek(w);
    value->at = w->at;
    bool is_good = skip_value(w);
    value->len = (size_t)(w->at - value->at);
    return is_good || fail(w, "expected a value");
}

bool json_walk_next(json_walk *walk, slice *key, slice *value)
{
    if (walk->failed || accept(walk, walk->closer))
        return false;
    *key = (slice){walk->at, 0};
    if (walk->has_begun && !accept(walk, ','))
        return fail(walk, walk->closer == '}' ? "expected , or }" : "expected , or ]");
    walk->has_begun = true;
    if (walk->closer == '}' && (peek(walk) != '"' || !take_value(walk, key)))
        return fail(walk, "expected a key in double quotes");
    if (walk->closer == '}' && !accept(walk, ':'))
        return fail(walk, "expected :");
    return take_value(walk, value);
}

/* The value of "\uXXXX" at `at`, or -1. Python writes all but ASCII so, which makes this hot. */
static inline int32_t escaped_unit(const char *at, const char *end)
{
    enum { HEX = 16 };
    static const uint8_t digits[UINT8_MAX + 1] = {
        ['0'] = HEX,      17, 18, 19, 20, 21, 22, 23, 24, 25, ['A'] = HEX + 10, 27, 28, 29, 30, 31,
        ['a'] = HEX + 10, 27, 28, 29, 30, 31};
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    const unsigned char *s = (const unsigned char *)at + 2;
    int a = digits[s[0]], b = digits[s[1]], c = digits[s[2]], d = digits[s[3]];
    return a & b & c & d & HEX ? (a - HEX) << 12 | (b - HEX) << 8 | (c - HEX) << 4 | (d - HEX) : -1;
}

bool json_add_unescaped(buf *out, slice string, bool replaces_invalid)
{
    static const char escapes[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    const char *at = string.at + 1;
    const char *end = string.at + string.len - 1;
    while (at < end) {
        if (*at != '\\' && at[1] == '\\') { /* a space between two escaped words */
            buf_add_byte(out, *at++);
        } else if (*at != '\\') {
            const char *next = memchr(at, '\\', (size_t)(end - at));
            buf_add(out, at, (size_t)((next ? next : end) - at));
            at = next ? next : end;
            continue;
        }
        int32_t c = escaped_unit(at, end);
        if (c < 0) {
            const char *escape = memchr(escapes, at[1], sizeof escapes - 1);
            if (!escape)
                return false;
            buf_add_byte(out, meanings[escape - escapes]);
            at += 2;
            continue;
        }
        at += 6;
        int32_t trail = (c & 0xFC00) == 0xD800 ? escaped_unit(at, end) : -1;
        if (trail >= 0xDC00 && trail <= 0xDFFF) {
            c = 0x10000 + ((c & 0x3FF) << 10 | (trail & 0x3FF));
            at += 6;
        } else if ((c & 0xF800) == 0xD800) {
            if (!replaces_invalid)
                return false;
            c = 0xFFFD;
        }
        if (buf_reserve(out, U8_MAX_LENGTH))
            U8_APPEND_UNSAFE(out->at, out->len, c);
    }
    return true;
}
