/* Reporting a failure. */
#include "text/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_describe(sayso_error *error, sayso_status status, const char *format, ...)
{
    if (!error)
        return;
    va_list args;
    va_start(args, format);
    (void)vsnprintf(error->message, sizeof error->message, format, args);
    va_end(args);
    error->status = status;
    error->offset_bytes = 0;
}
