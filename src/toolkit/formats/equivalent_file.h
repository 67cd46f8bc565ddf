/* A user's equivalent words: NIST's GLM, or a table of two columns or more. */
#ifndef SAYSO_TOOLKIT_FORMATS_EQUIVALENT_FILE_H
#define SAYSO_TOOLKIT_FORMATS_EQUIVALENT_FILE_H

#include "core/text/buf.h"
#include "sayso.h"

typedef void equivalent_taker(void *context, slice from, slice to);

/* Calls `take` for each row, and for each choice of a GLM's "{ a / b }". */
sayso_status equivalent_file_read(const char *path, equivalent_taker *take, void *context,
                                  sayso_error *error);

#endif
