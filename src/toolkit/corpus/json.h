/* A line's result as a JSON object. */
#ifndef SAYSO_TOOLKIT_CORPUS_JSON_H
#define SAYSO_TOOLKIT_CORPUS_JSON_H

#include "core/text/json.h"
#include "sayso.h"

/* Adds the object and a line break, for a result that has just been run over `line` and its LF. */
void json_add_result(buf *out, slice line, const sayso_result *result);

/* One span of a line and its output, as members of the open object. */
void json_add_span(json_writer *j, const sayso_span *span, slice line, slice output);

#endif
