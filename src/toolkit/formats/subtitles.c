/* SubRip and WebVTT. A cue is a row, and its markup stays where it is. */
#include "core/markup/html_entity.h"
#include "core/text/error.h"
#include "core/text/limit.h"
#include "toolkit/formats/record.h"

enum { MAX_TAG_BYTES = 200 };

static const char *find_arrow(slice line)
{
    line = record_trim(line);
    return line.len && byte_is_digit(*line.at) ? memmem(line.at, line.len, "-->", 3) : NULL;
}

static bool is_number(slice line)
{
    line = record_trim(line);
    return line.len && slice_count_digits(line) == line.len;
}

/* A cue takes the blank line after it along, so that it can be dropped whole. Where that line is
 * missing, the next cue's times end it. */
static size_t measure(const record_layout *layout, slice text, bool final)
{
    (void)layout;
    bool has_times = false;
    slice previous = {text.at, 0};
    slice rest = text;
    for (slice line; rest.len && slice_split(&rest, '\n', &line); previous = line) {
        size_t end = text.len - rest.len;
        /* YouTube's cues start with a line that holds one space. */
        bool is_blank = !record_trim(line).len && !(layout->format == &vtt_format && line.len &&
                                                    *line.at == ' ' && find_arrow(previous));
        if (is_blank || end > LIMIT_CELL_BYTES)
            return end;
        if (find_arrow(line) && (has_times || slice_starts_with(text, "WEBVTT")))
            return (size_t)((is_number(previous) ? previous.at : line.at) - text.at);
        has_times |= find_arrow(line) != NULL;
    }
    return final ? text.len : 0;
}

static sayso_status parse(record *r, sayso_error *error)
{
    slice rest = record_trim(r->body);
    slice line = {0};
    slice id = {0};
    slice_split(&rest, '\n', &line);
    if (!find_arrow(line)) {
        id = record_trim(line);
        slice_split(&rest, '\n', &line);
    }
    const char *arrow = find_arrow(line);
    if (!arrow) {
        r->is_row = !slice_starts_with(id, "WEBVTT") && !slice_starts_with(id, "NOTE") &&
                    !slice_starts_with(id, "STYLE") && !slice_starts_with(id, "REGION");
        return r->is_row ? error_set(error, SAYSO_ERROR_FORMAT, "the cue has no line of times")
                         : SAYSO_OK;
    }
    slice settings = record_trim((slice){arrow + 3, (size_t)(line.at + line.len - arrow - 3)});
    slice end = {0};
    slice_split(&settings, ' ', &end);
    slice_split(&(slice){end.at, end.len}, '\t', &end);
    const record_field fields[] = {
        {slice_of("text"), rest.at ? record_trim(rest) : (slice){line.at + line.len, 0}},
        {slice_of("start"), record_trim((slice){line.at, (size_t)(arrow - line.at)})},
        {slice_of("end"), end},
        {slice_of("id"), id}};
    sayso_status status = SAYSO_OK;
    for (size_t i = 0; status == SAYSO_OK && i < COUNT_OF(fields) - !id.len; i++)
        status = record_add_field(r, fields[i].name, fields[i].raw, error);
    return status;
}

/* The length of "<i>", "</font>", "<00:01.5>" or "{\an8}" at pos, or 0. */
static size_t measure_tag(slice text, size_t pos)
{
    const char *at = text.at + pos;
    size_t len = text.len - pos < MAX_TAG_BYTES ? text.len - pos : MAX_TAG_BYTES;
    if (len < 3 || (*at != '<' && *at != '{'))
        return 0;
    bool is_letter = (at[1] | 0x20) >= 'a' && (at[1] | 0x20) <= 'z';
    size_t colon = 1 + slice_count_digits((slice){at + 1, len - 1});
    bool is_time = colon > 1 && colon + 1 < len && at[colon] == ':' && byte_is_digit(at[colon + 1]);
    if (*at == '{' ? at[1] != '\\' : !is_letter && !is_time && at[1] != '/')
        return 0;
    const char *end = memchr(at, *at == '<' ? '>' : '}', len);
    return end ? (size_t)(end + 1 - at) : 0;
}

/* Cuts off the words up to the next gap, and that gap: tags and line breaks, with the spaces around
 * them. */
static bool next_piece(slice *rest, slice *words, slice *gap)
{
    if (!rest->at)
        return false;
    size_t start = 0;
    while (start < rest->len && rest->at[start] != '\n' && !measure_tag(*rest, start))
        start++;
    size_t end = start;
    for (size_t len = 1; len && end < rest->len; end += len)
        len = record_trim((slice){rest->at + end, 1}).len ? measure_tag(*rest, end) : 1;
    while (start && !record_trim((slice){rest->at + start - 1, 1}).len)
        start--;
    *words = (slice){rest->at, start};
    *gap = (slice){rest->at + start, end - start};
    *rest = gap->len ? (slice){rest->at + end, rest->len - end} : (slice){0};
    return true;
}

/* Adds words with WebVTT's character references read. SubRip has none. */
static void add_unescaped(const record *r, slice words, buf *out)
{
    for (size_t pos = 0; pos < words.len;) {
        html_entity entity;
        size_t end = words.at[pos] == '&' && r->layout->format == &vtt_format
                         ? html_entity_read(words, pos + 1, &entity)
                         : 0;
        if (end)
            html_entity_add(out, entity);
        else
            buf_add_byte(out, words.at[pos]);
        pos = end ? end : pos + 1;
    }
}

static void add_escaped(const record *r, slice words, buf *out)
{
    for (const char *at = words.at; at < words.at + words.len; at++) {
        if (r->layout->format == &vtt_format && (*at == '&' || *at == '<' || *at == '>'))
            buf_add_string(out, *at == '&' ? "&amp;" : *at == '<' ? "&lt;" : "&gt;");
        else
            buf_add_byte(out, *at);
    }
}

static bool has_space_outside_tags(slice gap)
{
    size_t pos = 0;
    for (size_t len; pos < gap.len && (len = measure_tag(gap, pos));)
        pos += len;
    return pos < gap.len;
}

static sayso_status decode(record *r, slice raw, bool to_put_back, buf *out, sayso_error *error)
{
    (void)error;
    size_t start = out->len;
    for (slice words, gap; next_piece(&raw, &words, &gap);) {
        add_unescaped(r, words, out);
        if (gap.len && to_put_back)
            buf_add_byte(out, '\n');
        else if (raw.len && out->len > start && has_space_outside_tags(gap))
            buf_add_byte(out, ' ');
    }
    return SAYSO_OK;
}

static void encode(record *r, slice raw, slice text, buf *out)
{
    size_t start = out->len;
    for (slice line; slice_split(&text, '\n', &line);) {
        slice words;
        slice gap = {" ", text.at != NULL};
        next_piece(&raw, &words, &gap);
        add_escaped(r, line, out);
        /* A line that lost all its text must go, since a blank one would end the cue. */
        if (!line.len && (out->len == start || out->at[out->len - 1] == '\n'))
            while (gap.len && !record_trim((slice){gap.at, 1}).len)
                gap = (slice){gap.at + 1, gap.len - 1};
        buf_add(out, gap.at, gap.len);
    }
    while (out->len > start && (out->at[out->len - 1] == '\n' || out->at[out->len - 1] == '\r'))
        out->len--;
}

const record_format srt_format = {
    .name = "srt", .measure = measure, .parse = parse, .decode = decode, .encode = encode};
const record_format vtt_format = {
    .name = "vtt", .measure = measure, .parse = parse, .decode = decode, .encode = encode};
