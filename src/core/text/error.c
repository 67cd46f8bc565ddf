/* Reporting a failure. */
#include "core/text/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "core/text/utf8.h"

/* A message may quote bad input, or be cut inside a character, and must still be UTF-8. */
static void mend(char *message)
{
    size_t len = 0;
    for (slice rest = slice_of(message); rest.len;) {
        size_t n = utf8_valid_prefix(rest);
        if (n) {
            memmove(message + len, rest.at, n);
            len += n;
        } else {
            n = utf8_invalid_len(rest, &(bool){0});
            message[len++] = '?';
        }
        rest = (slice){rest.at + n, rest.len - n};
    }
    message[len] = '\0';
}

void error_describe(sayso_error *error, sayso_status status, const char *format, ...)
{
    if (!error)
        return;
    va_list args;
    va_start(args, format);
    (void)vsnprintf(error->message, sizeof error->message, format, args);
    va_end(args);
    mend(error->message);
    error->status = status;
    error->offset_bytes = 0;
}
