/* Finding UTF-8 that was read as MacRoman and saved again, as Excel on a Mac does: "√©" for "é". */
#ifndef SAYSO_TOOLKIT_SCRUB_MACROMAN_H
#define SAYSO_TOOLKIT_SCRUB_MACROMAN_H

#include "core/text/buf.h"

/* Such text starts with one of these bytes. */
#define MACROMAN_FIRST_BYTES "\xC2\xC3\xC5\xC6\xE2\xEF"

/* If the line has such text at `start`, adds what it stands for and gives its end; else gives 0.
 * *last is the last character beyond ASCII if that was mended here, or else 0, and is kept up. */
size_t macroman_mend(slice line, size_t start, int32_t *last, buf *out);

#endif
