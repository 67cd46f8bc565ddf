/* The lines of NIST's trn, stm and ctm files, and of Rev's nlp. */
#include "toolkit/formats/transcript/transcript.h"

#include <math.h>

#include "core/text/error.h"
#include "toolkit/formats/nist.h"

/* Stores words without their tags: "um;tag1" is "um", and "\;" is a semicolon. */
static stretch store_untagged(transcript *t, slice text)
{
    size_t start = t->strings.len;
    for (slice word; (word = nist_next_field(&text)).len;) {
        buf_add(&t->strings, " ", t->strings.len > start);
        for (size_t i = 0; i < word.len && word.at[i] != ';'; i++) {
            i += word.at[i] == '\\' && i + 1 < word.len && word.at[i + 1] == ';';
            buf_add_byte(&t->strings, word.at[i]);
        }
    }
    return (stretch){start, t->strings.len - start};
}

static sayso_status add_row(line_reader *r, transcript_row row, sayso_error *error)
{
    row.line = r->line;
    return VEC_PUSH(r->to->rows, row) && !r->to->strings.failed ? SAYSO_OK : error_memory(error);
}

stretch transcript_speaker_of(const transcript *t, stretch id)
{
    slice text = transcript_text(t, id);
    for (size_t len = 1; len < text.len && !t->strings.failed; len++)
        if (text.at[len] == '-' || text.at[len] == '_')
            return (stretch){id.start, len};
    return id;
}

sayso_status transcript_add_trn(line_reader *r, slice line, sayso_error *error)
{
    slice text;
    slice id;
    if (!nist_split_trn(line, &text, &id))
        return error_set(error, SAYSO_ERROR_FORMAT, NIST_TRN_FAULT);
    transcript_row row = {.text = transcript_store(r->to, text)};
    row.id = transcript_store(r->to, id);
    row.group = transcript_speaker_of(r->to, row.id);
    row.group.len *= row.group.len < row.id.len;
    return add_row(r, row, error);
}

static timed_row take_place(const line_reader *r, slice *line)
{
    transcript *t = r->to;
    timed_row time = {.row = t->rows.n, .line = r->line};
    time.names[0] = transcript_store(t, nist_next_field(line));
    time.names[1] = transcript_store(t, nist_next_field(line));
    return time;
}

sayso_status transcript_add_stm(line_reader *r, slice line, sayso_error *error)
{
    transcript *t = r->to;
    slice start_of_line = line;
    timed_row time = take_place(r, &line);
    transcript_row row = {.group = transcript_store(t, nist_next_field(&line))};
    slice start = nist_next_field(&line);
    if (!nist_read_seconds(start, &time.start) ||
        !nist_read_seconds(nist_next_field(&line), &time.end))
        return error_set(error, SAYSO_ERROR_FORMAT, NIST_STM_FAULT);
    row.id = transcript_store(t, nist_next_field(&start_of_line));
    slice channel = nist_next_field(&start_of_line);
    buf_printf(&t->strings, "-%.*s-%.*s", (int)channel.len, channel.at, (int)start.len, start.at);
    row.id.len = t->strings.len - row.id.start;
    line = nist_stm_text(line);
    bool is_ignored = nist_is_ignored(line);
    time.row = is_ignored ? SIZE_MAX : time.row;
    time.speaker = row.group;
    time.text = row.text = store_untagged(t, line);
    if (!VEC_PUSH(t->times, time))
        return error_memory(error);
    return is_ignored ? SAYSO_OK : add_row(r, row, error);
}

/* The words from <ALT_BEGIN> to <ALT_END> become one row. It starts with the first, and as in
 * sclite its middle is that of the latest. */
sayso_status transcript_add_ctm(line_reader *r, slice line, sayso_error *error)
{
    transcript *t = r->to;
    size_t n_stored = t->strings.len;
    timed_row time = take_place(r, &line);
    double duration = 0;
    bool has_start = nist_read_seconds(nist_next_field(&line), &time.start);
    bool has_times = nist_read_seconds(nist_next_field(&line), &duration) && has_start;
    slice word = nist_next_field(&line);
    bool begins = slice_equals(word, slice_of("<ALT_BEGIN>"));
    bool ends = slice_equals(word, slice_of("<ALT_END>"));
    bool parts = slice_equals(word, slice_of("<ALT>"));
    if (begins ? r->in_choice : (ends || parts) && !r->in_choice)
        return error_set(error, SAYSO_ERROR_FORMAT, "%.*s is out of place", (int)word.len, word.at);
    if (!word.len || (!has_times && !begins && !r->in_choice))
        return error_set(error, SAYSO_ERROR_FORMAT,
                         "a ctm line needs a file, a channel, a start, a duration and a word");
    word = begins ? slice_of("{") : ends ? slice_of("}") : parts ? slice_of("/") : word;
    time.end = has_times ? time.start + duration : NAN;
    if (!r->in_choice) {
        r->in_choice = begins;
        time.text = store_untagged(t, word);
        transcript_row row = {.id = time.names[0], .text = time.text};
        return VEC_PUSH(t->times, time) ? add_row(r, row, error) : error_memory(error);
    }
    timed_row *first = &t->times.at[t->times.n - 1];
    if (isnan(first->end)) {
        first->start = time.start;
        first->end = time.end;
    } else if (has_times) {
        first->end = fmax(first->end, time.start + time.end - first->start);
    }
    t->strings.len = n_stored;
    buf_add_byte(&t->strings, ' ');
    first->text.len += store_untagged(t, word).len + 1;
    t->rows.at[first->row].text = first->text;
    r->in_choice = !ends;
    return SAYSO_OK;
}

sayso_status transcript_add_nlp(line_reader *r, slice line, sayso_error *error)
{
    bool is_header = !r->token_column;
    size_t start = r->to->strings.len;
    size_t column = 1;
    for (slice cell; slice_split(&line, '|', &cell); column++) {
        if (is_header && names_match(cell, slice_of("token")))
            r->token_column = column;
        else if (is_header && names_match(cell, slice_of("punctuation")))
            r->punctuation_column = column;
        else if (!is_header && (column == r->token_column || column == r->punctuation_column))
            transcript_store(r->to, record_trim(cell));
    }
    if (!r->token_column)
        return error_set(error, SAYSO_ERROR_FORMAT,
                         "an nlp file must start with a header such as token|speaker|ts|endTs");
    transcript_row row = {.text = {start, r->to->strings.len - start}};
    return is_header ? SAYSO_OK : add_row(r, row, error);
}
