/* What one thread does with one block of an input. */
#ifndef SAYSO_TOOLKIT_CORPUS_BATCH_H
#define SAYSO_TOOLKIT_CORPUS_BATCH_H

#include "toolkit/corpus/chains.h"
#include "toolkit/corpus/filter/seen.h"

/* A part of one of a batch's buffers, or of its spans. */
typedef struct extent {
    size_t start, len;
} extent;

/* What became of a record. */
typedef struct batch_row {
    slice raw, field; /* in the block */
    size_t line;
    bool is_row, is_changed;
    reason rejected;
    lane lane;
    extent before, after, written, detail, spans, marks;
    fingerprint print;
} batch_row;

typedef struct batch {
    job_source *source;
    bool starts_input;
    bool ends_input; /* such a batch has an empty block */
    size_t first_line;
    size_t n_read_bytes; /* of the input, up to here */
    buf block;

    slice output; /* of the lines that went well; it lies in `held` or in the thread's result */
    buf held;
    sayso_error error; /* of the line after those; its status is SAYSO_OK if there is none */

    /* Only after batch_run_rows(). In `before` and `after`, an LF follows each row's text. */
    VEC(batch_row) rows;
    buf before, after, details, key;
    VEC(size_t) marks;     /* of subtitles, as record_take() gives them */
    VEC(sayso_span) spans; /* whose details are no longer there */
} batch;

/* Empties all but the block and its place. */
void batch_start(batch *b);

/* Runs the job's pipeline over plain lines, up to the first that fails. */
void batch_run_lines(batch *b, const sayso_job *job, sayso_result *result);

/* Runs it over a piece of a long line. */
void batch_run_piece(batch *b, sayso_result *result, bool ends_line);

/* An input that is run as one text. Zero it and set `result`; free `whole` afterwards. */
typedef struct batch_stream {
    sayso_result *result;
    size_t n_lines, n_bytes, line_start;
    buf whole;         /* the input so far, for JSON */
    bool is_in_line;   /* the output so far does not end in a line break */
    bool follows_turn; /* the input so far ends in a form feed */
} batch_stream;

/* Runs it over the next block of such an input, or over its end. */
void batch_run_in_stream(batch *b, const sayso_job *job, batch_stream *s);

/* Runs it over the chosen field of each record, and applies the filters. `scratch` is the thread's
 * own. */
void batch_run_rows(batch *b, const sayso_job *job, lanes *mine, record *scratch);

/* The same for one row that is its text alone, in the language that `tag` names. It is the batch's
 * only row, unless there is an error. The row is unreadable if text.at is NULL. `key` is the value
 * of the field by which duplicates are known. */
void batch_run_text(batch *b, const sayso_job *job, lanes *mine, slice text, slice tag, slice key);

/* Makes the output outlive the result's next run. */
void batch_hold(batch *b);

void batch_free(batch *b);

static inline slice extent_in(const buf *text, extent part)
{
    return (slice){buf_slice(text).at + part.start, part.len};
}

static inline slice result_text(const sayso_result *result)
{
    slice text;
    text.at = sayso_result_text(result, &text.len);
    return text;
}

#endif
