/* Reporting a failure through a sayso_error, which may be NULL. */
#ifndef SAYSO_CORE_TEXT_ERROR_H
#define SAYSO_CORE_TEXT_ERROR_H

#include "sayso.h"

void error_describe(sayso_error *error, sayso_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Fills in the error and gives the status: `return error_set(error, status, "...")`.
 * A macro, so that an analyser sees which status comes back. */
#define error_set(error, status, ...) (error_describe((error), (status), __VA_ARGS__), (status))

#define error_memory(error) error_set((error), SAYSO_ERROR_MEMORY, "out of memory")

#endif
