/* Dictated marks and dropped fillers: what becomes of the spaces and commas around them. */
#ifndef SAYSO_CORE_WRITE_COMMANDS_H
#define SAYSO_CORE_WRITE_COMMANDS_H

#include "core/write/hear.h"

/* Where the few spaces and commas start that stand just before pos; not before `floor`. A stream
 * holds them back, since the next span may take them. */
size_t gap_start(slice text, size_t floor, size_t pos);

/* Each of these widens a span over what goes with it, but not to before `floor`. False if more text
 * must come first. */

/* "Sam comma" loses its space, and so does "Sam, comma," the commas that a recognizer gave it. What
 * is written then lies in `mark`. */
bool command_obey(slice text, size_t floor, bool final, heard_span *span, buf *mark);

/* A filler goes with the gap before it and its comma; or, if it opens a sentence, with all the
 * marks after it. */
bool filler_widen(slice text, size_t floor, bool final, bool opens_sentence, heard_span *span);

bool filler_opens_sentence(slice text, size_t pos);

#endif
