/* A file that is one JSON document, parsed by Jansson. */
#ifndef SAYSO_IO_JSON_DOCUMENT_H
#define SAYSO_IO_JSON_DOCUMENT_H

#include <jansson.h>

#include "sayso.h"

/* Reads it as any input is read: compressed or not, in the option "encoding". Every number is a
 * real. Release *out with json_decref(); on failure it is NULL. */
sayso_status json_document_read(const char *path, const sayso_options *options, json_t **out,
                                sayso_error *error);

#endif
