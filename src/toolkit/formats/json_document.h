/* A JSON object that is read whole: a file, or a row of one. */
#ifndef SAYSO_TOOLKIT_FORMATS_JSON_DOCUMENT_H
#define SAYSO_TOOLKIT_FORMATS_JSON_DOCUMENT_H

#include "core/text/buf.h"
#include "sayso.h"

/* Reads a file as any input is read, compressed or not and in the option "encoding", and checks
 * that it is one object. */
sayso_status json_document_read(const char *path, const sayso_options *options, buf *out,
                                sayso_error *error);

/* The value of an object's member, as it is written; .at is NULL if there is none. */
slice json_member(slice object, const char *name);

/* Says why json_walk_next() did not get through a text, and gives the line of the fault in it.
 * `what` is "row" or "file". */
sayso_status json_explain(slice text, const char *what, size_t *line, sayso_error *error);

#endif
