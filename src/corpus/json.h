/* A line's result as a JSON object. */
#ifndef SAYSO_CORPUS_JSON_H
#define SAYSO_CORPUS_JSON_H

#include "sayso.h"
#include "text/buf.h"

/* Adds the object and a line break, for a result that has just been run over `line` and its LF. */
void json_add_result(buf *out, slice line, const sayso_result *result);

#endif
