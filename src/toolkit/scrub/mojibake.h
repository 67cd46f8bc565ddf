/* Finding UTF-8 that was read as Windows-1252 or Latin-1 and saved again: "Ã©" for "é". */
#ifndef SAYSO_TOOLKIT_SCRUB_MOJIBAKE_H
#define SAYSO_TOOLKIT_SCRUB_MOJIBAKE_H

#include "core/text/buf.h"

/* Such text starts with a character from U+00C2 to U+00F4, and so with this byte. */
#define MOJIBAKE_FIRST_BYTE '\xC3'

/* If the line has mojibake at `start`, adds what it stands for and gives its end; else gives 0.
 * *last_depth is how often the last character beyond ASCII had been misread, and is kept up. */
size_t mojibake_mend(slice line, size_t start, int *last_depth, buf *out);

#endif
