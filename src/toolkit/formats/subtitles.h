/* SubRip and WebVTT. */
#ifndef SAYSO_TOOLKIT_FORMATS_SUBTITLES_H
#define SAYSO_TOOLKIT_FORMATS_SUBTITLES_H

#include "toolkit/formats/record.h"

/* Whether a line is a cue's times, as "3 --> 4 is the move" is not. `seconds` may be NULL. */
bool subtitles_read_times(slice line, bool is_vtt, double seconds[2]);

/* Whether any of the lines is. */
bool subtitles_have_cue(slice text, bool is_vtt);

/* The start and end of a cue that was parsed. */
void subtitles_get_times(const record *cue, double seconds[2]);

/* ---- cue_text.c ---- */

/* A format's `decode` and `encode`. */
sayso_status cue_text_decode(record *cue, slice raw, bool to_put_back, buf *out,
                             sayso_error *error);
void cue_text_encode(record *cue, slice raw, slice text, buf *out);

/* Adds the lines that have text, without their markup, each with an LF after it. */
void cue_text_add_lines(record *cue, buf *out);

#endif
