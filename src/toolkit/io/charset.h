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

/* "UTF-16LE" or "UTF-16BE" if the zero bytes of a text without a byte order mark say so. */
const char *charset_guess_wide(slice bytes);

/* The likely encoding of a text that has more invalid sequences than valid ones beyond ASCII.
 * NULL for any other text: that is UTF-8, perhaps with some damage. */
const char *charset_guess(slice bytes);

/* Ends the message of an error of encoding with that guess, if there is one. */
void charset_add_hint(sayso_error *error, const char *guess);

#endif
