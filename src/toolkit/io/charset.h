/* Encodings other than UTF-8, through ICU. */
#ifndef SAYSO_TOOLKIT_IO_CHARSET_H
#define SAYSO_TOOLKIT_IO_CHARSET_H

#include "core/text/buf.h"
#include "sayso.h"

typedef struct UConverter charset;

/* *out is NULL for UTF-8, which needs no converting. An unknown name is SAYSO_ERROR_USAGE. */
sayso_status charset_open(const char *name, charset **out, sayso_error *error);
void charset_close(charset *c);

/* Adds the bytes as UTF-8; half a character is kept for the next call. What the encoding does not
 * allow becomes a byte that is invalid in UTF-8, so that it is reported or replaced, with its line,
 * where any other is. */
void charset_convert(charset *c, slice bytes, bool is_last, buf *out);

#endif
