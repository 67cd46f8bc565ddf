/* SegLST, the format of meeteval and the CHiME challenges: a JSON array of segments. */
#include "core/text/error.h"
#include "toolkit/formats/json_document.h"
#include "toolkit/formats/json_scan.h"
#include "toolkit/formats/nist.h"
#include "toolkit/formats/transcript/transcript.h"

bool transcript_is_seglst(slice document)
{
    json_walk walk = json_walk_into(document);
    slice key;
    slice first;
    return walk.closer == ']' && json_walk_next(&walk, &key, &first) &&
           json_member(first, "session_id").at;
}

/* A name may be a number. */
static bool store(transcript *t, slice value, stretch *out)
{
    out->start = t->strings.len;
    if (value.at && byte_is_digit(*value.at))
        transcript_store(t, value);
    else if (!value.at || *value.at != '"' || !json_add_unescaped(&t->strings, value, true))
        return false;
    out->len = t->strings.len - out->start;
    return true;
}

/* A time may be a string. */
static slice unquoted(slice value)
{
    return value.at && *value.at == '"' ? (slice){value.at + 1, value.len - 2} : value;
}

static sayso_status add_segment(transcript *t, slice segment, size_t line, sayso_error *error)
{
    timed_row time = {.row = t->rows.n, .line = line};
    slice start = unquoted(json_member(segment, "start_time"));
    slice end = unquoted(json_member(segment, "end_time"));
    if (!store(t, json_member(segment, "session_id"), &time.names[0]) ||
        !store(t, json_member(segment, "speaker"), &time.speaker) ||
        !store(t, json_member(segment, "words"), &time.text))
        return error_set(error, SAYSO_ERROR_FORMAT,
                         "a SegLST segment needs the strings session_id, speaker and words");
    if ((start.at && !nist_read_seconds(start, &time.start)) ||
        (end.at && !nist_read_seconds(end, &time.end)))
        return error_set(error, SAYSO_ERROR_FORMAT, "start_time and end_time must be in seconds");
    t->lacks_times |= !start.at || !end.at;
    transcript_row row = {.group = time.speaker, .text = time.text, .line = line};
    store(t, json_member(segment, "session_id"), &row.id);
    buf_add_byte(&t->strings, '-');
    transcript_store(t, start.at ? start : slice_of(""));
    row.id.len = t->strings.len - row.id.start;
    return !t->strings.failed && VEC_PUSH(t->times, time) && VEC_PUSH(t->rows, row)
               ? SAYSO_OK
               : error_memory(error);
}

sayso_status transcript_read_seglst(transcript *t, slice document, sayso_error *error)
{
    sayso_status status = SAYSO_OK;
    json_walk walk = json_walk_into(document);
    const char *counted = document.at;
    size_t line = 1;
    t->kind = TRANSCRIPT_SEGMENTS;
    t->has_speakers = true;
    if (walk.closer != ']')
        status = error_set(error, SAYSO_ERROR_FORMAT, "SegLST is a JSON array of segments");
    for (slice key, segment; status == SAYSO_OK && json_walk_next(&walk, &key, &segment);) {
        line += lines_count((slice){counted, (size_t)(segment.at - counted)});
        counted = segment.at;
        status = add_segment(t, segment, line, error);
    }
    if (status == SAYSO_OK &&
        (walk.failed || record_trim((slice){walk.at, (size_t)(walk.end - walk.at)}).len))
        status = json_explain(document, "file", &line, error);
    if (status != SAYSO_OK)
        input_name_line(error, t->name.at, line);
    return status;
}
