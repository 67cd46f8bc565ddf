/* Formats that give each word its time: a ctm, and the JSON of Whisper and its like. A step sees
 * the words as running text, and those that it merges take the start of the first and the end of
 * the last. */
#ifndef SAYSO_TOOLKIT_FORMATS_TIMED_WORDS_H
#define SAYSO_TOOLKIT_FORMATS_TIMED_WORDS_H

#include "toolkit/formats/record.h"

/* A row of the first is a stretch of one channel's words, and of the second a whole document. */
extern const record_format timed_ctm_format, timed_json_format;

/* Whether a file that starts so is for timed_json_format. */
bool timed_json_starts(slice head);

/* ---- For the two formats ---- */

/* Whether running text has a space between two words. */
bool timed_is_spaced(slice before, slice after);

/* Starts the next item of the text that is being taken from `origin` on, after `gap`. r->marks gets
 * the end of the last item and the start of this one. */
void timed_begin_item(record *r, size_t origin, const char *gap, buf *out);

/* Where an item lies in the text that a step made. */
typedef struct timed_range {
    size_t start, end;
} timed_range;

timed_range timed_range_of(const record *r, slice text, size_t item);

/* Takes an item into the range of those before it, if the step made one word of them. Words that
 * had a space between them are one if they now touch. */
static inline bool timed_merge(timed_range *group, timed_range next, bool had_space)
{
    if (next.start >= group->end + had_space)
        return false;
    group->end = next.end > group->end ? next.end : group->end;
    return true;
}

static inline slice timed_text(slice text, timed_range range)
{
    return record_trim((slice){text.at + range.start, range.end - range.start});
}

#endif
