/* Running a pipeline over a block of lines. */
#include "corpus/batch.h"

#include "corpus/json.h"
#include "corpus/report.h"
#include "io/lines.h"
#include "text/error.h"

static void start(batch *b)
{
    buf_clear(&b->held);
    b->output = buf_slice(&b->held);
    b->n_lines = 0;
    b->error.status = SAYSO_OK;
}

static slice text_of(const sayso_result *result)
{
    slice text;
    text.at = sayso_result_text(result, &text.len);
    return text;
}

static void hold(batch *b, slice text)
{
    buf_add(&b->held, text.at, text.len);
}

static void use_held(batch *b)
{
    if (b->held.failed) {
        start(b);
        (void)error_memory(&b->error);
    }
    b->output = buf_slice(&b->held);
}

void batch_run(batch *b, const sayso_job *job, sayso_result *result, slice block)
{
    start(b);
    if (!job->needs_spans && sayso_run(result, block.at, block.len, NULL) == SAYSO_OK) {
        b->output = text_of(result);
        b->n_lines = lines_count(block);
        return;
    }
    /* Going line by line also finds the line that made the whole block fail. */
    for (slice line; block.len && slice_split(&block, '\n', &line); b->n_lines++) {
        if (sayso_run(result, line.at, line.len + 1, &b->error) != SAYSO_OK)
            break;
        if (job->checks)
            report_add_findings(&b->held, b->n_lines, line, result, job->json);
        else if (job->needs_spans)
            json_add_result(&b->held, line, result);
        else
            hold(b, text_of(result));
    }
    use_held(b);
}

void batch_run_piece(batch *b, sayso_result *result, slice piece, bool ends_line)
{
    start(b);
    if (sayso_feed(result, piece.at, piece.len, &b->error) != SAYSO_OK)
        return;
    b->output = text_of(result);
    if (!ends_line)
        return;
    hold(b, b->output);
    if (sayso_flush(result, &b->error) == SAYSO_OK) {
        hold(b, text_of(result));
        b->n_lines = 1;
    }
    use_held(b);
}

void batch_hold(batch *b)
{
    if (b->output.at == b->held.at)
        return;
    hold(b, b->output);
    use_held(b);
}
