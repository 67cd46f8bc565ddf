/* What one thread does with one block of lines. */
#ifndef SAYSO_CORPUS_BATCH_H
#define SAYSO_CORPUS_BATCH_H

#include "corpus/job.h"
#include "io/input.h"

typedef struct batch {
    const char *name; /* of the input that the lines came from */
    input_encoding encoding;
    bool starts_input;

    slice output; /* of the lines that went well; it lies in `held` or in the thread's result */
    buf held;
    size_t n_lines;    /* that went well */
    sayso_error error; /* of the line after those; its status is SAYSO_OK if there is none */
} batch;

/* Runs the job's pipeline over whole lines, up to the first that fails. */
void batch_run(batch *b, const sayso_job *job, sayso_result *result, slice block);

/* Runs it over a piece of a long line. */
void batch_run_piece(batch *b, sayso_result *result, slice piece, bool ends_line);

/* Makes the output outlive the result's next run. */
void batch_hold(batch *b);

#endif
