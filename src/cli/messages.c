/* Telling the user what went wrong, and what they may have meant. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

void complain(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    (void)fflush(stdout);
    (void)fputs("sayso: ", stderr);
    (void)vfprintf(stderr, format, args);
    (void)fputc('\n', stderr);
    (void)fflush(stderr);
    va_end(args);
}

int report(const sayso_error *error)
{
    complain("%s", error->message);
    if (error->status == SAYSO_ERROR_ENCODING)
        complain(
            "name the encoding with --encoding, or read past such bytes with --invalid replace");
    bool misused = error->status == SAYSO_ERROR_USAGE || error->status == SAYSO_ERROR_LANGUAGE;
    return misused ? EXIT_USAGE : EXIT_FAILED;
}

void *need(void *block)
{
    if (!block) {
        complain("out of memory");
        exit(EXIT_FAILED);
    }
    return block;
}

char *new_string(const char *format, ...)
{
    char *text;
    va_list args;
    va_start(args, format);
    int len = vasprintf(&text, format, args);
    va_end(args);
    return need(len < 0 ? NULL : text);
}

enum { MAX_NAME_BYTES = 32 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Edit distance, in which two swapped letters count once. */
static size_t distance(const char *a, size_t a_len, const char *b, size_t b_len)
{
    size_t d[MAX_NAME_BYTES + 1][MAX_NAME_BYTES + 1] = {{0}};
    for (size_t i = 0; i <= a_len; i++) {
        for (size_t j = 0; j <= b_len; j++) {
            if (!i || !j) {
                d[i][j] = i + j;
                continue;
            }
            d[i][j] = least(least(d[i - 1][j], d[i][j - 1]) + 1,
                            d[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                d[i][j] = least(d[i][j], d[i - 2][j - 2] + 1);
        }
    }
    return d[a_len][b_len];
}

void suggestion_offer(suggestion *s, const char *name)
{
    size_t typed_len = strlen(s->typed);
    size_t name_len = strlen(name);
    size_t shorter = least(typed_len, name_len);
    if (typed_len > MAX_NAME_BYTES || name_len > MAX_NAME_BYTES)
        return;
    /* "lang" for "languages" and "language" for "lang" are as near as one slip. */
    bool shares_start = shorter >= 3 && strncmp(s->typed, name, shorter) == 0;
    size_t d = shares_start ? 1 : distance(s->typed, typed_len, name, name_len);
    if (d <= (name_len + 1) / 3 && (!s->best || d < s->distance)) {
        s->best = name;
        s->distance = d;
    }
}
