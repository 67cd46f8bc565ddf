/* For steps that work on a sentence at a time, and need not hold a long line whole. */
#ifndef SAYSO_TOOLKIT_RESPELL_WINDOW_H
#define SAYSO_TOOLKIT_RESPELL_WINDOW_H

#include "core/steps/step.h"
#include "core/text/limit.h"
#include "toolkit/respell/tokens.h"

/* Finds the next line with its line break, or the next piece of a long one, if it has all come. */
static inline bool step_next_window(const step_io *io, slice *window)
{
    slice rest = {io->text.at + io->settled, io->text.len - io->settled};
    bool is_long = rest.len > LIMIT_RESPELL_WINDOW_BYTES;
    const char *end =
        rest.len ? memchr(rest.at, '\n', is_long ? LIMIT_RESPELL_WINDOW_BYTES : rest.len) : NULL;
    *window = (slice){rest.at, end ? (size_t)(end + 1 - rest.at)
                                   : window_end(rest, LIMIT_RESPELL_WINDOW_BYTES)};
    return end || is_long || (io->final && rest.len);
}

#endif
