/* The cues of SubRip and WebVTT, as tools write them. A cue is a row. What is no cue, such as a
 * note or a style, is passed on as it is. */
#include "toolkit/formats/subtitles.h"

#include "core/text/error.h"
#include "core/text/limit.h"

/* ---- Times ---- */

static bool take(slice *text, const char *start)
{
    if (!slice_starts_with(*text, start))
        return false;
    *text = (slice){text->at + strlen(start), text->len - strlen(start)};
    return true;
}

static bool take_number(slice *text, double *number, double *scale)
{
    size_t n = slice_count_digits(*text);
    *number = 0;
    *scale = 1;
    for (size_t i = 0; i < n; i++) {
        *number = *number * 10 + (text->at[i] - '0');
        *scale *= 10;
    }
    *text = (slice){text->at + n, text->len - n};
    return n > 0;
}

/* Cuts off "01:02:03,500", and counts its parts. Shifting makes any part negative, and machine
 * translation puts spaces after the colons. */
static size_t take_time(slice *text, double *seconds)
{
    double number;
    double scale;
    size_t n_parts = 0;
    bool is_negative = false;
    *seconds = 0;
    do {
        *text = record_trim(*text);
        is_negative |= take(text, "-");
        if (!take_number(text, &number, &scale))
            return 0;
        *seconds = *seconds * 60 + number;
    } while (++n_parts < 3 && take(text, ":"));
    if (n_parts > 1 && (take(text, ",") || take(text, ".") || take(text, ":"))) {
        is_negative |= take(text, "-");
        n_parts += take_number(text, &number, &scale);
        *seconds += number / scale;
    }
    *seconds = is_negative ? -*seconds : *seconds;
    return n_parts;
}

/* Divides a line at its arrow, which editors also save as "->", "- >" or with a long dash. */
static bool split_at_arrow(slice line, slice *start, slice *rest)
{
    const char *tip = line.len ? memchr(line.at, '>', line.len) : NULL;
    if (!tip)
        return false;
    size_t len = (size_t)(tip - line.at);
    *rest = record_trim((slice){tip + 1, line.len - len - 1});
    *start = record_trim((slice){line.at, len});
    size_t n_before = start->len;
    while (start->len &&
           (strchr("- ", start->at[start->len - 1]) || start->at[start->len - 1] & 0x80))
        start->len--;
    bool has_shaft = start->len < n_before;
    *start = record_trim(*start);
    return has_shaft;
}

bool subtitles_read_times(slice line, bool is_vtt, double seconds[2])
{
    double times[2];
    slice start;
    slice rest;
    line = record_trim(line);
    if (!line.len || (!byte_is_digit(*line.at) && *line.at != '-') ||
        !split_at_arrow(line, &start, &rest) || memchr(start.at, '<', start.len))
        return false;
    bool is_one_word = !memchr(start.at, ' ', start.len);
    size_t n_start = take_time(&start, &times[0]);
    size_t n_end = take_time(&rest, &times[1]);
    if (seconds)
        memcpy(seconds, times, sizeof times);
    /* One whole time is enough to know the line, however damaged the other is. */
    n_start *= !start.len;
    return n_start == 4 || (n_end == 4 && is_one_word) ||
           (n_start > 1 && n_end > 1 &&
            (is_vtt ? n_start > 2 || !rest.len : n_start > 2 && !rest.len));
}

bool subtitles_have_cue(slice text, bool is_vtt)
{
    for (slice line; slice_split(&text, '\n', &line);)
        if (subtitles_read_times(line, is_vtt, NULL))
            return true;
    return false;
}

void subtitles_get_times(const record *cue, double seconds[2])
{
    for (size_t i = 0; i < 2; i++)
        take_time(&(slice){cue->fields.at[i + 1].raw.at, cue->fields.at[i + 1].raw.len},
                  &seconds[i]);
}

/* ---- Cues ---- */

/* Files that were joined with cat have a byte order mark at the start of each. */
static slice trim_line(slice line)
{
    take(&line, "\uFEFF");
    return record_trim(line);
}

static bool is_number(slice line)
{
    line = trim_line(line);
    return line.len && slice_count_digits(line) == line.len;
}

static bool is_empty(slice line)
{
    while (take(&line, "\r"))
        continue;
    return !line.len;
}

/* What has been seen of a record. */
typedef struct cue_scan {
    bool is_vtt, has_times;
    slice id;   /* of the cue; empty if it has none */
    slice last; /* the last line that is not blank, since the times */
    bool blank_before_last, blank_after_last;
} cue_scan;

/* Whether the last line belongs to the times that follow, and not to the text before them. */
static bool ends_in_id(const cue_scan *s)
{
    if (!s->last.len || slice_starts_with(s->last, "WEBVTT"))
        return false;
    if (!is_number(s->last))
        return s->blank_before_last && !s->blank_after_last &&
               (s->is_vtt || !s->has_times || (s->id.len && !is_number(s->id)));
    if (!s->has_times)
        return true;
    return s->blank_after_last ? s->blank_before_last && s->id.len
                               : s->blank_before_last || s->id.len;
}

/* A SubRip cue ends where the next begins, and a WebVTT cue at an empty line too. It takes the
 * blank lines after it along, so that it can be dropped whole. */
static size_t measure(const record_layout *layout, slice text, bool final)
{
    cue_scan s = {.is_vtt = layout->format == &vtt_format, .blank_after_last = true};
    slice rest = text;
    for (slice line; rest.len && slice_split(&rest, '\n', &line);) {
        size_t end = text.len - rest.len;
        if ((s.is_vtt && is_empty(line)) || end > LIMIT_CELL_BYTES)
            return end;
        if (!record_trim(line).len) {
            s.blank_after_last = true;
        } else if (!subtitles_read_times(line, s.is_vtt, NULL)) {
            s.last = line;
            s.blank_before_last = s.blank_after_last;
            s.blank_after_last = false;
        } else {
            slice id = ends_in_id(&s) ? s.last : (slice){line.at, 0};
            if (id.at > text.at)
                return (size_t)(id.at - text.at);
            s = (cue_scan){.is_vtt = s.is_vtt, .has_times = true, .id = id};
        }
    }
    return final ? text.len : 0;
}

static sayso_status parse(record *r, sayso_error *error)
{
    if (r->raw.len > LIMIT_CELL_BYTES)
        return error_set(error, SAYSO_ERROR_LIMIT, "the cue is longer than %d MB",
                         LIMIT_CELL_BYTES >> 20);
    slice rest = r->body;
    slice line = {0};
    slice id = {0};
    r->is_row = false;
    while (!r->is_row && slice_split(&rest, '\n', &line)) {
        r->is_row = subtitles_read_times(line, r->layout->format == &vtt_format, NULL);
        id = r->is_row || id.len ? id : trim_line(line);
    }
    slice start;
    slice end;
    if (!r->is_row || !split_at_arrow(line, &start, &end))
        return SAYSO_OK;
    slice settings = end;
    take_time(&settings, &(double){0});
    end.len = (size_t)(settings.at - end.at);
    const record_field fields[] = {
        {slice_of("text"), rest.at ? record_trim(rest) : (slice){line.at + line.len, 0}},
        {slice_of("start"), start},
        {slice_of("end"), end},
        {slice_of("id"), id}};
    sayso_status status = SAYSO_OK;
    for (size_t i = 0; status == SAYSO_OK && i < COUNT_OF(fields) - !id.len; i++)
        status = record_add_field(r, fields[i].name, fields[i].raw, error);
    return status;
}

const record_format srt_format = {.name = "srt",
                                  .measure = measure,
                                  .parse = parse,
                                  .decode = cue_text_decode,
                                  .encode = cue_text_encode,
                                  .has_marks = true};
const record_format vtt_format = {.name = "vtt",
                                  .measure = measure,
                                  .parse = parse,
                                  .decode = cue_text_decode,
                                  .encode = cue_text_encode,
                                  .has_marks = true};
