/* A line's result as a JSON object. */
#ifndef SAYSO_TOOLKIT_CORPUS_JSON_H
#define SAYSO_TOOLKIT_CORPUS_JSON_H

#include "core/text/buf.h"
#include "sayso.h"

/* Adds the object and a line break, for a result that has just been run over `line` and its LF. */
void json_add_result(buf *out, slice line, const sayso_result *result);

/* One span of a line and its output, as an object. */
void json_add_span(buf *out, const sayso_span *span, slice line, slice output);

/* Any bytes as a string. */
void json_add_mended(buf *out, slice text);

#endif
