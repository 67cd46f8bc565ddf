/* Reading the files that options name: from the bytes that the caller added under that name, or
 * else through the host. */
#ifndef SAYSO_CORE_HOST_FILES_H
#define SAYSO_CORE_HOST_FILES_H

#include "core/host/host.h"

/* As host_read_bytes(). */
sayso_status file_read_bytes(const sayso_options *options, const char *path,
                             bool (*is_enough)(slice bytes, const void *context),
                             const void *context, buf *out, sayso_error *error);

/* As host_read_lexicon(). */
sayso_status file_read_lexicon(const sayso_options *options, const char *path, line_taker *take,
                               void *context, sayso_error *error);

#endif
