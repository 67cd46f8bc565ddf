/* Reporting a failed system call. */
#ifndef SAYSO_TOOLKIT_IO_FILE_ERROR_H
#define SAYSO_TOOLKIT_IO_FILE_ERROR_H

#include <errno.h>
#include <string.h>

#include "core/text/error.h"

/* "cannot read in.txt: Permission denied", for the verb "read" and a value of errno. */
static inline sayso_status file_error(sayso_error *error, const char *verb, const char *name,
                                      int cause)
{
    if (cause == ENOMEM)
        return error_memory(error);
    return error_set(error, SAYSO_ERROR_FILE, "cannot %s %s: %s", verb, name, strerror(cause));
}

#endif
