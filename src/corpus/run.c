/* Running a job. Every thread, the caller's too, reads a block, runs it and queues the result. */
#include "corpus/queue.h"
#include "io/lines.h"
#include "text/error.h"
#include "text/limit.h"

typedef struct worker {
    struct run *run;
    pthread_t thread;
    sayso_result *result;
    buf block;
} worker;

typedef struct run {
    const sayso_job *job;
    output out;
    queue queue;

    pthread_mutex_t reading; /* guards all that follows */
    lines from;
    size_t n_opened; /* of the job's sources */
    bool starts_input;
    bool ended;
    size_t n_read_bytes;
    sayso_error error; /* why the input ended early */
    worker workers[LIMIT_THREADS];
    size_t n_workers;
} run;

/* Before sleeping on a quiet pipe, make sure that no earlier line has already failed the job. */
static bool is_worth_waiting(void *context)
{
    return queue_drain(context);
}

static sayso_status open_next(run *r)
{
    job_source *source = &r->job->sources.at[r->n_opened++];
    input *in = &r->from.in;
    lines_close(&r->from);
    r->starts_input = true;
    if (!source->is_path) {
        input_open_text(in, buf_slice(&source->text));
        return SAYSO_OK;
    }
    /* Opening a named pipe can wait for ever, too. */
    if (input_is_pipe(buf_string(&source->text)) && !is_worth_waiting(&r->queue)) {
        input_open_text(in, slice_of(""));
        return SAYSO_OK;
    }
    sayso_status status = input_open(in, buf_string(&source->text), &r->error);
    in->on_stall = is_worth_waiting;
    in->context = &r->queue;
    if (status == SAYSO_OK && output_feeds(&r->out, in->fd))
        return error_set(&r->error, SAYSO_ERROR_FILE, "%s is both the input and the output",
                         in->name);
    return status;
}

/* False at the end of the last input, or on an error. */
static bool read_block(run *r, buf *block)
{
    sayso_status status = SAYSO_OK;
    buf_clear(block);
    while (status == SAYSO_OK) {
        if (r->n_opened)
            status =
                (r->job->needs_spans ? lines_next_whole : lines_next)(&r->from, block, &r->error);
        if (status != SAYSO_OK || block->len || r->n_opened == r->job->sources.n)
            break;
        status = open_next(r);
    }
    return status == SAYSO_OK && block->len;
}

/* Reads the worker's next block and gives it its place in the output. NULL when there is none. */
static batch *take(worker *w)
{
    run *r = w->run;
    batch *b = !r->ended && read_block(r, &w->block) ? queue_take(&r->queue) : NULL;
    r->ended = !b;
    if (b) {
        b->name = r->from.in.name;
        b->encoding = r->from.in.encoding;
        b->starts_input = r->starts_input;
        r->starts_input = false;
    }
    return b;
}

/* One stream must see all the pieces of a line, so the other threads wait meanwhile. */
static void run_long_line(worker *w, batch *b)
{
    for (; b; b = take(w)) {
        bool ends_line = !w->run->from.in_long_line;
        batch_run_piece(b, w->result, buf_slice(&w->block), ends_line);
        queue_put(&w->run->queue, b);
        if (ends_line)
            break;
    }
}

static void *work(void *context);

/* A thread is started for each block's worth of input, so a short job starts none. If the system
 * refuses one, the others do its share. */
static void add_worker(run *r, size_t n_new_bytes)
{
    r->n_read_bytes += n_new_bytes;
    if (r->n_workers == r->job->max_threads || r->n_read_bytes <= r->n_workers * LIMIT_BLOCK_BYTES)
        return;
    worker *w = &r->workers[r->n_workers];
    w->run = r;
    if (sayso_result_new(r->job->pipeline, &w->result, NULL) != SAYSO_OK)
        return;
    if (pthread_create(&w->thread, NULL, work, w) == 0)
        r->n_workers++;
    else
        sayso_result_free(w->result);
}

static void *work(void *context)
{
    worker *w = context;
    run *r = w->run;
    pthread_mutex_lock(&r->reading);
    for (batch *b; (b = take(w));) {
        if (r->from.in_long_line) {
            run_long_line(w, b);
            continue;
        }
        add_worker(r, w->block.len);
        pthread_mutex_unlock(&r->reading);
        batch_run(b, r->job, w->result, buf_slice(&w->block));
        queue_put(&r->queue, b);
        pthread_mutex_lock(&r->reading);
    }
    pthread_mutex_unlock(&r->reading);
    return NULL;
}

static sayso_status run_workers(run *r, sayso_error *error)
{
    r->workers[0].run = r;
    sayso_status status = sayso_result_new(r->job->pipeline, &r->workers[0].result, error);
    if (status != SAYSO_OK)
        return status;
    r->n_workers = 1;
    work(&r->workers[0]);
    for (size_t i = 0; i < r->n_workers; i++) {
        if (i)
            pthread_join(r->workers[i].thread, NULL);
        sayso_result_free(r->workers[i].result);
        buf_free(&r->workers[i].block);
    }
    /* What stopped the queue lies earlier in the input than what stopped the reading. */
    const sayso_error *first = r->queue.stopped ? &r->queue.error : &r->error;
    if (error && first->status != SAYSO_OK)
        *error = *first;
    return first->status;
}

sayso_status sayso_job_run(sayso_job *job, sayso_error *error)
{
    run r = {.job = job, .reading = PTHREAD_MUTEX_INITIALIZER};
    sayso_status status = output_open(&r.out, sayso_options_get(job->options, "output"), error);
    if (status == SAYSO_OK)
        status = queue_open(&r.queue, job, &r.out, error);
    if (status == SAYSO_OK)
        status = run_workers(&r, error);
    if (status == SAYSO_OK)
        status = report_finish(&r.queue.report, &r.out, error);
    if (status == SAYSO_OK)
        status = output_finish(&r.out, error);
    if (status == SAYSO_OK)
        status = report_verdict(&r.queue.report, error);
    lines_close(&r.from);
    queue_close(&r.queue);
    output_close(&r.out);
    pthread_mutex_destroy(&r.reading);
    return status;
}
