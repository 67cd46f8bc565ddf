/* Finding each reference's hypothesis: by position, by id or by time. */
#include <stdio.h>
#include <stdlib.h>

#include "core/text/error.h"
#include "toolkit/formats/transcript/transcript.h"

/* Adds a row's text to another's, which must be empty or the last thing stored. */
static void append(transcript *t, transcript_row *to, const transcript_row *row)
{
    if (!buf_reserve(&t->strings, row->text.len + 2))
        return;
    if (!to->text.len)
        to->text.start = t->strings.len;
    else
        buf_add_byte(&t->strings, ' ');
    transcript_store(t, transcript_text(t, row->text));
    to->text.len = t->strings.len - to->text.start;
}

bool transcript_join(transcript *t)
{
    transcript_row whole = {.line = 1};
    if (t->rows.n)
        whole.id = t->rows.at[0].id;
    VEC_EACH (row, t->rows)
        append(t, &whole, row);
    t->rows.n = t->times.n = t->fields.n = 0;
    t->kind = TRANSCRIPT_WHOLE;
    return VEC_PUSH(t->rows, whole) && !t->strings.failed;
}

static char lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
}

static int compare_names(slice a, slice b)
{
    for (size_t i = 0; i < a.len && i < b.len; i++)
        if (lower(a.at[i]) != lower(b.at[i]))
            return lower(a.at[i]) - lower(b.at[i]);
    return (a.len > b.len) - (a.len < b.len);
}

static int compare_places(const timed_row *a, const timed_row *b)
{
    int order = compare_names(a->recording, b->recording);
    return order ? order : compare_names(a->channel, b->channel);
}

static int by_start(const timed_row *a, const timed_row *b)
{
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start)
                                : (a->row > b->row) - (a->row < b->row);
}

static int by_channel_and_start(const void *a, const void *b)
{
    int order = compare_places(a, b);
    return order ? order : by_start(a, b);
}

static int by_recording_and_start(const void *a, const void *b)
{
    int order = compare_names(((const timed_row *)a)->recording, ((const timed_row *)b)->recording);
    return order ? order : by_start(a, b);
}

/* It makes room for the texts to be copied once, so that the names stay where they are. */
static bool sort_times(transcript *t, int (*order)(const void *, const void *))
{
    if (!buf_reserve(&t->strings, t->strings.len + 3 * t->rows.n + 1))
        return false;
    VEC_EACH (time, t->times) {
        time->recording = transcript_text(t, time->names[0]);
        time->channel = transcript_text(t, time->names[1]);
    }
    if (t->times.n)
        qsort(t->times.at, t->times.n, sizeof *t->times.at, order);
    return true;
}

static void note_extra(transcript *t, const transcript_row *row)
{
    if (!t->n_extra++)
        t->first_extra = row->id;
}

static void note_pairing(transcript *t, const char *how)
{
    (void)snprintf(t->paired_by, sizeof t->paired_by, "%s", how);
}

static void replace_rows(transcript *t, transcript_row *rows, size_t n)
{
    mem_free(t->rows.at);
    t->rows.at = rows;
    t->rows.n = t->rows.cap = n;
}

/* Makes a row of each recording, for pairing with a file that has no times. */
static bool join_recordings(transcript *t)
{
    transcript_row *rows = mem_new(t->rows.n + 1, sizeof *rows);
    size_t n = 0;
    if (!rows || !sort_times(t, by_recording_and_start)) {
        mem_free(rows);
        return false;
    }
    VEC_EACH (time, t->times) {
        if (time->row == SIZE_MAX)
            continue;
        if (!n || compare_names(transcript_text(t, rows[n - 1].id), time->recording) != 0)
            rows[n++] = (transcript_row){.id = time->names[0], .line = t->rows.at[time->row].line};
        append(t, &rows[n - 1], &t->rows.at[time->row]);
    }
    replace_rows(t, rows, n);
    t->kind = n == 1 ? TRANSCRIPT_WHOLE : TRANSCRIPT_IDS;
    return true;
}

/* As in sclite, a word goes to the first segment that ends after its middle, or else to the last.
 */
static sayso_status pair_by_time(transcript *ref, transcript *hyp, transcript_row *rows,
                                 sayso_error *error)
{
    if (!sort_times(ref, by_channel_and_start) || !sort_times(hyp, by_channel_and_start))
        return error_memory(error);
    const timed_row *word = hyp->times.at;
    size_t n_left = hyp->times.n;
    for (size_t i = 0, first_of_channel = 0; i < ref->times.n; i++) {
        const timed_row *segment = &ref->times.at[i];
        bool is_last = i + 1 == ref->times.n || compare_places(segment, segment + 1) != 0;
        for (; n_left && compare_places(word, segment) < 0; word++, n_left--)
            note_extra(hyp, &hyp->rows.at[word->row]);
        if (!i || compare_places(segment - 1, segment) != 0)
            first_of_channel = n_left && !compare_places(word, segment) ? word->row + 1 : 0;
        if (segment->row != SIZE_MAX && first_of_channel)
            rows[segment->row].line = hyp->rows.at[first_of_channel - 1].line;
        for (; n_left && !compare_places(word, segment) &&
               (is_last || (word->start + word->end) / 2 < segment->end);
             word++, n_left--)
            if (segment->row != SIZE_MAX)
                append(hyp, &rows[segment->row], &hyp->rows.at[word->row]);
    }
    for (; n_left; word++, n_left--)
        note_extra(hyp, &hyp->rows.at[word->row]);
    return SAYSO_OK;
}

static sayso_status pair_by_position(const transcript *ref, transcript *hyp, sayso_error *error)
{
    note_pairing(hyp, "position");
    if (ref->rows.n == hyp->rows.n)
        return SAYSO_OK;
    return error_set(error, SAYSO_ERROR_FORMAT,
                     "%s has %zu lines of text and %s has %zu; without ids on both sides, they "
                     "are paired by position",
                     ref->name.at, ref->rows.n, hyp->name.at, hyp->rows.n);
}

static sayso_status pair(transcript *ref, transcript *hyp, const char *by, sayso_error *error)
{
    bool are_whole = ref->kind == TRANSCRIPT_WHOLE && hyp->kind == TRANSCRIPT_WHOLE;
    bool is_timed = hyp->kind == TRANSCRIPT_WORDS;
    if (are_whole || hyp->shares_rows || !ref->rows.n ||
        (!hyp->rows.n && ref->kind == TRANSCRIPT_LINES) ||
        (by && !is_timed && strcmp(by, "position") == 0))
        return pair_by_position(ref, hyp, error);
    transcript_row *rows = mem_new(ref->rows.n + 1, sizeof *rows);
    if (!rows)
        return error_memory(error);
    size_t n_given = hyp->rows.n;
    bool is_paired = true;
    note_pairing(hyp, is_timed ? "time" : "id");
    sayso_status status = is_timed  ? pair_by_time(ref, hyp, rows, error)
                          : n_given ? transcript_pair_by_key(ref, hyp, by, rows, &is_paired, error)
                                    : SAYSO_OK;
    if (!is_paired) {
        mem_free(rows);
        return status == SAYSO_OK ? pair_by_position(ref, hyp, error) : status;
    }
    replace_rows(hyp, rows, ref->rows.n);
    if (status != SAYSO_OK || !n_given || hyp->n_extra < n_given)
        return status;
    slice extra = transcript_text(hyp, hyp->first_extra);
    return error_set(error, SAYSO_ERROR_FORMAT,
                     "%s has none of the recordings and channels of %s, such as \"%.*s\"",
                     ref->name.at, hyp->name.at, (int)extra.len, extra.at);
}

/* Blank lines at the end of a file are utterances only as far as every other file reaches. */
static void drop_final_blanks(transcript *all, size_t n)
{
    size_t fewest = SIZE_MAX;
    for (const transcript *t = all; t < all + n; t++)
        fewest = t->rows.n && t->rows.n < fewest ? t->rows.n : fewest;
    for (transcript *t = all; t < all + n; t++) {
        size_t n_rows = t->rows.n;
        while (t->kind == TRANSCRIPT_LINES && n_rows > fewest &&
               !record_trim(transcript_text(t, t->rows.at[n_rows - 1].text)).len)
            n_rows--;
        t->rows.n = n_rows == fewest ? n_rows : t->rows.n;
    }
}

sayso_status transcript_pair(transcript *all, size_t n, const char *by, sayso_error *error)
{
    bool has_whole = false;
    for (transcript *t = all + 1; t < all + n; t++)
        has_whole |= t->kind == TRANSCRIPT_WHOLE;
    for (transcript *t = all; t < all + n; t++) {
        bool keeps_times = t->kind == TRANSCRIPT_WORDS
                               ? all->kind == TRANSCRIPT_SEGMENTS
                               : t->kind != TRANSCRIPT_SEGMENTS || !has_whole;
        if (!keeps_times && !join_recordings(t))
            return error_memory(error);
        has_whole |= t->kind == TRANSCRIPT_WHOLE;
    }
    sayso_status status = SAYSO_OK;
    for (transcript *t = all + 1; t < all + n && status == SAYSO_OK; t++)
        status = transcript_find_ids(all, t, error);
    drop_final_blanks(all, n);
    for (transcript *t = all; t < all + n && status == SAYSO_OK; t++) {
        if (has_whole && t->kind == TRANSCRIPT_LINES && !transcript_join(t))
            return error_memory(error);
        if (t > all)
            status = pair(all, t, by, error);
    }
    return status;
}
