/* Cutting an input into blocks of whole lines, each of which ends in one LF.
 *
 * A CR before an LF is part of the line's end. A lone CR ends a line only in a file that starts
 * with no LF in sight: elsewhere it is a stray, and splitting there would put every later line out
 * of step with the file's partners. */
#ifndef SAYSO_TOOLKIT_IO_LINES_H
#define SAYSO_TOOLKIT_IO_LINES_H

#include "toolkit/io/input.h"

/* Zero it and open `in`. */
typedef struct lines {
    input in;
    buf rest; /* read, but not yet handed out */
    enum { LINE_END_UNDECIDED, LINE_END_LF, LINE_END_CR } line_end;
    bool after_cr;
    bool keeps_crs;    /* set it to leave CRLF as it is */
    bool has_cells;    /* set it if an LF may stand inside a row of a file whose rows end in CR */
    bool is_live;      /* set it to get any line in pieces as they come; a lone CR then ends none */
    bool in_long_line; /* the last block was a piece of a line that goes on */
} lines;

/* Fills the block with the lines that have arrived, waiting only if there is none. It is empty at
 * the end. A line longer than LIMIT_HELD_LINE_BYTES comes in pieces that hold nothing else; all but
 * the last set in_long_line. */
sayso_status lines_next(lines *from, buf *block, sayso_error *error);

/* Adds the rest of a long line, if the block ends in a piece of one. first_line is the number of
 * the block's first, for the error past LIMIT_ROW_BYTES. */
sayso_status lines_finish(lines *from, buf *block, size_t first_line, sayso_error *error);

/* As lines_next(), but after what the block already holds. */
sayso_status lines_add_next(lines *from, buf *block, sayso_error *error);

/* Turns CRLF into LF, in whole lines from `start` on. */
void lines_drop_crs(buf *block, size_t start);

void lines_close(lines *from);

size_t lines_count(slice text);

#endif
