/* A token a line, and a blank line after each sentence. A sentence is a row. Each line is written
 * back as its first column, a tab and what became of it. */
#include "core/text/limit.h"
#include "toolkit/formats/record.h"

/* A sentence takes the blank line after it along. */
static size_t measure(const record_layout *layout, slice text, bool final)
{
    (void)layout;
    slice rest = text;
    for (slice line; rest.len && slice_split(&rest, '\n', &line);)
        if (!record_trim(line).len || text.len - rest.len > LIMIT_CONLL_SENTENCE_BYTES)
            return text.len - rest.len;
    return final ? text.len : 0;
}

/* The field runs from the first line's start to the end of the last that is not blank. */
static sayso_status parse(record *r, sayso_error *error)
{
    slice tokens = {r->body.at, 0}, rest = r->body;
    for (slice line; slice_split(&rest, '\n', &line) && record_trim(line).len;)
        tokens.len = (size_t)(line.at - tokens.at) + line.len - (line.at[line.len - 1] == '\r');
    r->is_row = tokens.len > 0;
    return r->is_row ? record_add_field(r, slice_of("text"), tokens, error) : SAYSO_OK;
}

static slice token_of(slice line)
{
    slice token = line;
    line.len -= line.len && line.at[line.len - 1] == '\r';
    slice_split(&line, '\t', &token);
    return token;
}

static sayso_status decode(record *r, slice raw, bool to_put_back, buf *out, sayso_error *error)
{
    (void)r;
    (void)error;
    for (slice line; slice_split(&raw, '\n', &line);) {
        buf_add(out, token_of(line).at, token_of(line).len);
        if (raw.at)
            buf_add_byte(out, to_put_back ? '\t' : ' ');
    }
    return SAYSO_OK;
}

/* The last line takes all that is left, so nothing is lost if a step adds a tab. */
static void encode(record *r, slice raw, slice text, buf *out)
{
    (void)r;
    for (slice line; slice_split(&raw, '\n', &line);) {
        slice result = text;
        if (raw.at && !slice_split(&text, '\t', &result))
            result = (slice){0};
        buf_add(out, token_of(line).at, token_of(line).len);
        buf_add_byte(out, '\t');
        buf_add(out, result.at, result.len);
        if (raw.at)
            buf_add_string(out, line.at[line.len - 1] == '\r' ? "\r\n" : "\n");
    }
}

const record_format conll_format = {.name = "conll",
                                    .measure = measure,
                                    .parse = parse,
                                    .decode = decode,
                                    .encode = encode,
                                    .always_encodes = true};
