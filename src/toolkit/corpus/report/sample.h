/* Showing what happened to a row. */
#ifndef SAYSO_TOOLKIT_CORPUS_REPORT_SAMPLE_H
#define SAYSO_TOOLKIT_CORPUS_REPORT_SAMPLE_H

#include "toolkit/corpus/batch.h"

/* The text between two offsets, which may lie past its end. */
slice sample_part(slice text, size_t start, size_t end);

/* The start of a long text, in whole characters. */
slice sample_start(slice text, size_t max_bytes);

/* The input of a span, with the rest of the word that it is in. */
slice sample_token(slice text, const sayso_span *span);

/* Adds any bytes so that all can be seen and none steers a terminal: controls and invisible
 * characters as <U+200B>, and invalid bytes as <E9>. */
void sample_add_visible(buf *out, slice text);

/* For a dry run: a changed row before and after, or a rejected row and why. */
void sample_add_row(buf *out, const batch *b, const batch_row *row, bool in_colour);

#endif
