/* A transcript from subtitles. Rolling captions, such as YouTube's, show each line in several cues
 * as it moves up the screen; it was said once. */
#include "core/text/error.h"
#include "toolkit/formats/subtitles.h"
#include "toolkit/formats/transcript/transcript.h"

enum { MAX_ROLLING_LINES = 4 };

/* No viewer could read so short a cue: it is the step between two others. */
#define BLINK_SECONDS 0.1

typedef struct cue {
    stretch lines; /* each with an LF after it */
    double seconds[2];
} cue;

/* The length of the lines at the start of a cue that the one before it ends with. A cue that is on
 * show for a time has at least one new line, so "No." said twice is not taken for rolling. */
static size_t measure_carried(const transcript *t, const cue *earlier, const cue *later)
{
    slice before = transcript_text(t, earlier->lines);
    slice text = transcript_text(t, later->lines);
    bool is_blink = later->seconds[1] - later->seconds[0] < BLINK_SECONDS;
    size_t carried = 0;
    if (later->seconds[0] - earlier->seconds[1] > BLINK_SECONDS)
        return 0;
    slice rest = text;
    slice line;
    for (size_t n = 0; n < MAX_ROLLING_LINES && rest.len && slice_split(&rest, '\n', &line); n++) {
        size_t len = text.len - rest.len;
        if (len > before.len || (!rest.len && !is_blink))
            break;
        const char *tail = before.at + before.len - len;
        if (memcmp(tail, text.at, len) == 0 && (tail == before.at || tail[-1] == '\n'))
            carried = len;
    }
    return carried;
}

sayso_status transcript_read_captions(transcript *t, records *file, sayso_error *error)
{
    VEC(size_t) carried = {0}; /* for each row */
    size_t n_rolling = 0;
    cue last = {0};
    record *row;
    sayso_status status;
    t->kind = TRANSCRIPT_WHOLE;
    while ((status = records_next(file, &row, error)) == SAYSO_OK && row) {
        cue next = {.lines.start = t->strings.len};
        cue_text_add_lines(row, &t->strings);
        subtitles_get_times(row, next.seconds);
        next.lines.len = t->strings.len - next.lines.start;
        size_t len = measure_carried(t, &last, &next);
        n_rolling += len > 0;
        last = next;
        if (next.lines.len &&
            (!VEC_PUSH(carried, len) ||
             !VEC_PUSH(t->rows, (transcript_row){.text = next.lines, .line = row->line}))) {
            status = error_memory(error);
            break;
        }
    }
    bool rolls = n_rolling * 3 >= t->rows.n;
    size_t n_kept = 0;
    for (size_t i = 0; status == SAYSO_OK && i < carried.n; i++) {
        transcript_row kept = t->rows.at[i];
        size_t len = rolls ? carried.at[i] : 0;
        if (len == kept.text.len)
            continue;
        kept.text = (stretch){kept.text.start + len, kept.text.len - len - 1};
        for (char *at = t->strings.at + kept.text.start, *end = at + kept.text.len; at < end; at++)
            *at = (char)(*at == '\n' ? ' ' : *at);
        t->rows.at[n_kept++] = kept;
    }
    t->rows.n = n_kept;
    VEC_FREE(carried);
    return status;
}
