/* Putting timed rows in order. */
#include <stdlib.h>

#include "toolkit/formats/transcript/transcript.h"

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

int transcript_compare_recordings(const timed_row *a, const timed_row *b)
{
    return compare_names(a->recording, b->recording);
}

int transcript_compare_places(const timed_row *a, const timed_row *b)
{
    int order = compare_names(a->recording, b->recording);
    return order ? order : compare_names(a->channel, b->channel);
}

static int by_place_and_start(const void *left, const void *right)
{
    const timed_row *a = left;
    const timed_row *b = right;
    int order = transcript_compare_places(a, b);
    return order                  ? order
           : a->start != b->start ? (a->start > b->start) - (a->start < b->start)
                                  : (a->row > b->row) - (a->row < b->row);
}

bool transcript_sort_times(transcript *t, time_order order)
{
    if (!buf_reserve(&t->strings, t->strings.len + 3 * t->rows.n + 1))
        return false;
    VEC_EACH (time, t->times) {
        time->recording = transcript_text(t, time->names[0]);
        time->channel =
            order == BY_RECORDING
                ? slice_of("")
                : transcript_text(t, order == BY_CHANNEL ? time->names[1] : time->speaker);
    }
    if (t->times.n)
        qsort(t->times.at, t->times.n, sizeof *t->times.at, by_place_and_start);
    return true;
}

size_t transcript_end_of_channel(const transcript *t, size_t first)
{
    size_t end = first + 1;
    while (end < t->times.n && !transcript_compare_places(&t->times.at[first], &t->times.at[end]))
        end++;
    return end;
}

bool transcript_find_channel(const transcript *t, const timed_row *other, size_t *place)
{
    while (*place < t->times.n && transcript_compare_places(&t->times.at[*place], other) < 0)
        ++*place;
    return *place < t->times.n && !transcript_compare_places(&t->times.at[*place], other);
}
