/* Running a pipeline over a block of plain lines. */
#include "toolkit/corpus/batch.h"

#include "core/text/error.h"
#include "core/text/limit.h"
#include "toolkit/corpus/json.h"
#include "toolkit/corpus/report/lists.h"

void batch_start(batch *b)
{
    buf_clear(&b->held);
    buf_clear(&b->before);
    buf_clear(&b->after);
    buf_clear(&b->details);
    b->output = buf_slice(&b->held);
    b->rows.n = b->spans.n = b->marks.n = 0;
    b->error.status = SAYSO_OK;
}

static void hold(batch *b, slice text)
{
    buf_add(&b->held, text.at, text.len);
}

static void use_held(batch *b)
{
    if (b->held.failed) {
        batch_start(b);
        (void)error_memory(&b->error);
    }
    b->output = buf_slice(&b->held);
}

static void locate(batch *b, size_t line)
{
    input_locate(&b->error, b->source->layout->name, b->source->layout->encoding, line);
}

void batch_run_lines(batch *b, const sayso_job *job, sayso_result *result)
{
    slice rest = buf_slice(&b->block);
    if (!job->needs_spans && sayso_run(result, rest.at, rest.len, NULL) == SAYSO_OK) {
        b->output = result_text(result);
        return;
    }
    /* Going line by line also finds the line that made the whole block fail. */
    size_t index = 0;
    for (slice line; rest.len && slice_split(&rest, '\n', &line); index++) {
        if (sayso_run(result, line.at, line.len + 1, &b->error) != SAYSO_OK) {
            locate(b, b->first_line + index);
            break;
        }
        if (job->checks)
            report_add_findings(&b->held, index, line, result, job->json);
        else if (job->needs_spans)
            json_add_result(&b->held, line, result);
        else
            hold(b, result_text(result));
    }
    use_held(b);
}

void batch_run_piece(batch *b, sayso_result *result, bool ends_line)
{
    if (sayso_feed(result, b->block.at, b->block.len, &b->error) == SAYSO_OK)
        b->output = result_text(result);
    if (b->error.status == SAYSO_OK && ends_line) {
        hold(b, b->output);
        if (sayso_flush(result, &b->error) == SAYSO_OK)
            hold(b, result_text(result));
        use_held(b);
    }
    if (b->error.status != SAYSO_OK)
        locate(b, b->first_line);
}

/* Offsets count from the start of a text, so its JSON is one object. */
static void end_stream(batch *b, const sayso_job *job, batch_stream *s)
{
    slice whole = buf_slice(&s->whole);
    b->held.failed |= s->whole.failed;
    if (sayso_flush(s->result, &b->error) != SAYSO_OK)
        locate(b, s->n_lines);
    else if (!job->json)
        hold(b, result_text(s->result));
    else if (whole.len && sayso_run(s->result, whole.at, whole.len, &b->error) == SAYSO_OK)
        json_add_result(&b->held, (slice){whole.at, whole.len - 1}, s->result);
}

static void hold_settled(batch *b, batch_stream *s)
{
    slice text = result_text(s->result);
    hold(b, text);
    if (text.len)
        s->is_in_line = text.at[text.len - 1] != '\n';
}

/* Ends the turns that end in a piece of a line, and leaves what follows the last. A line break
 * right after a form feed belongs to it. */
static sayso_status end_turns(batch *b, batch_stream *s, slice *piece)
{
    for (slice turn; memchr(piece->at, '\f', piece->len) && slice_split(piece, '\f', &turn);) {
        if (sayso_feed(s->result, turn.at, turn.len, &b->error) != SAYSO_OK)
            return b->error.status;
        hold_settled(b, s);
        if (sayso_flush(s->result, &b->error) != SAYSO_OK)
            return b->error.status;
        hold_settled(b, s);
        hold(b, slice_of(s->is_in_line ? "\n\f\n" : "\f\n"));
        s->is_in_line = false;
        s->n_bytes = s->line_start = 0;
        s->follows_turn = true;
    }
    if (s->follows_turn && piece->len) {
        piece->len -= *piece->at == '\n';
        s->follows_turn = false;
    }
    return SAYSO_OK;
}

/* It feeds a line at a time, so that an error can name its line. */
void batch_run_in_stream(batch *b, const sayso_job *job, batch_stream *s)
{
    slice rest = buf_slice(&b->block);
    if (job->json)
        buf_add(&s->whole, rest.at, rest.len);
    if (s->whole.len > LIMIT_ROW_BYTES) {
        error_describe(&b->error, SAYSO_ERROR_LIMIT,
                       "with --json, marked-up text is at most %d MB long", LIMIT_ROW_BYTES >> 20);
        locate(b, s->n_lines + 1);
        return;
    }
    for (slice line; rest.len && slice_split(&rest, '\n', &line);) {
        bool is_ended = rest.at != NULL;
        line.len += is_ended;
        if ((job->takes_turns && end_turns(b, s, &line) != SAYSO_OK) ||
            sayso_feed(s->result, line.at, line.len, &b->error) != SAYSO_OK) {
            b->error.offset_bytes -= s->line_start;
            locate(b, s->n_lines + 1);
            break;
        }
        if (!job->json)
            hold_settled(b, s);
        s->n_bytes += line.len;
        s->n_lines += is_ended;
        s->line_start = is_ended ? s->n_bytes : s->line_start;
    }
    if (b->ends_input)
        end_stream(b, job, s);
    use_held(b);
}

void batch_hold(batch *b)
{
    if (b->output.at == b->held.at)
        return;
    hold(b, b->output);
    use_held(b);
}

void batch_free(batch *b)
{
    buf_free(&b->block);
    buf_free(&b->held);
    buf_free(&b->before);
    buf_free(&b->after);
    buf_free(&b->details);
    buf_free(&b->key);
    VEC_FREE(b->rows);
    VEC_FREE(b->spans);
    VEC_FREE(b->marks);
}
