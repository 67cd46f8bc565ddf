/* Running a job. Every thread, the caller's too, reads a block, runs it and queues the result. */
#include <unistd.h>

#include "core/text/error.h"
#include "core/text/limit.h"
#include "toolkit/corpus/queue.h"

typedef struct worker {
    struct run *run;
    pthread_t thread;
    lanes lanes;
    record record;
    buf block;
} worker;

typedef struct run {
    sayso_job *job;
    chains chains;
    sink sink;
    queue queue;
    bool writes_to_stdout;

    pthread_mutex_t reading; /* guards all that follows */
    records from;
    job_source *source; /* that is being read, or NULL */
    size_t n_opened;    /* of the job's sources */
    bool ended;
    size_t n_read_bytes;
    sayso_error error; /* why the input ended early */
    worker workers[LIMIT_THREADS];
    size_t n_workers;
} run;

/* ---- Opening a source ---- */

/* Before sleeping on a quiet pipe, make sure that no earlier line has already failed the job. */
static bool is_worth_waiting(void *context)
{
    return queue_drain(context);
}

static sayso_status open_input(run *r, const job_source *source)
{
    input *in = &r->from.from.in;
    if (!source->is_path) {
        input_open_text(in, buf_slice(&source->text));
        return SAYSO_OK;
    }
    /* Opening a named pipe can wait for ever, too. */
    if (input_is_pipe(source->text.at) && !is_worth_waiting(&r->queue)) {
        input_open_text(in, slice_of(""));
        return SAYSO_OK;
    }
    sayso_status status = input_open(in, source->text.at, &r->error);
    in->on_stall = is_worth_waiting;
    in->context = &r->queue;
    if (status == SAYSO_OK && r->writes_to_stdout &&
        output_feeds(&(output){.fd = STDOUT_FILENO}, in->fd))
        return error_set(&r->error, SAYSO_ERROR_FILE, "%s is both the input and the output",
                         in->name);
    return status;
}

static sayso_status open_source(run *r, job_source *source)
{
    records_setup setup = r->job->reading;
    if (!source->is_path && !setup.format && !setup.field)
        setup.format = "text";
    if (!(source->layout = mem_new(1, sizeof *source->layout)))
        return error_memory(&r->error);
    sayso_status status = open_input(r, source);
    r->from.from.is_live = r->job->is_live && r->from.from.in.may_stall;
    if (status == SAYSO_OK)
        status = records_begin(&r->from, &setup, &r->error);
    *source->layout = r->from.layout; /* which must outlive the reading; see close_source() */
    return status == SAYSO_OK ? layout_check(r->job, &r->from, &r->error) : status;
}

static void close_source(run *r)
{
    r->from.layout = (record_layout){0};
    records_close(&r->from);
    r->source = NULL;
}

/* ---- Working ---- */

static bool goes_by_rows(const sayso_job *job, const job_source *source)
{
    return job->is_corpus || source->layout->format != &text_format;
}

/* Reads the worker's next block and gives it its place in the output. NULL when there is none. */
static batch *take(worker *w)
{
    run *r = w->run;
    bool starts_input = !r->source;
    if (r->ended || (starts_input && r->n_opened == r->job->sources.n))
        return NULL;
    if (starts_input)
        r->source = &r->job->sources.at[r->n_opened++];
    /* A finished file is read again only for the duplicates of later ones. */
    bool is_read = !r->source->is_finished || (r->job->filters.dedupes && !r->sink.is_idle);
    sayso_status status = starts_input && is_read ? open_source(r, r->source) : SAYSO_OK;
    size_t first_line = 0;
    buf_clear(&w->block);
    if (status == SAYSO_OK && is_read)
        status =
            records_next_block(&r->from, !r->job->needs_spans && !goes_by_rows(r->job, r->source),
                               &w->block, &first_line, &r->error);
    batch *b = status == SAYSO_OK ? queue_take(&r->queue) : NULL;
    if ((r->ended = !b))
        return NULL;
    buf spare = b->block;
    b->block = w->block;
    w->block = spare;
    b->source = r->source;
    b->starts_input = starts_input;
    b->ends_input = !b->block.len;
    b->first_line = first_line;
    b->n_read_bytes = r->from.from.in.n_read_bytes;
    batch_start(b);
    if (b->ends_input)
        close_source(r);
    return b;
}

/* One stream must see all the pieces of a line, so the other threads wait meanwhile. */
static void run_long_line(worker *w, batch *b)
{
    for (; b; b = take(w)) {
        bool ends_line = !w->run->from.from.in_long_line;
        batch_run_piece(b, w->lanes.by_tag.at->steps, ends_line);
        queue_put(&w->run->queue, b);
        if (ends_line)
            break;
    }
}

/* The same for all the blocks of an input, if a step looks across its lines. */
static void run_whole_input(worker *w, batch *b)
{
    batch_stream stream = {.result = w->lanes.by_tag.at->steps};
    for (; b; b = take(w)) {
        bool ends_input = b->ends_input;
        batch_run_in_stream(b, w->run->job, &stream);
        queue_put(&w->run->queue, b);
        if (ends_input)
            break;
    }
    buf_free(&stream.whole);
}

static sayso_status worker_open(worker *w, run *r, sayso_error *error)
{
    lane usual;
    *w = (worker){.run = r, .lanes.all = &r->chains};
    return r->job->lang_field ? SAYSO_OK : lanes_find(&w->lanes, slice_of(""), &usual, error);
}

static void worker_close(worker *w)
{
    lanes_free(&w->lanes);
    record_free(&w->record);
    buf_free(&w->block);
}

static void *work(void *context);

/* macOS gives a thread half a megabyte of stack unless it is asked for more. */
static bool start_thread(worker *w)
{
    enum { STACK_BYTES = 8 << 20 };
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    bool started = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
                   pthread_create(&w->thread, &attributes, work, w) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

/* A thread is started for each block's worth of input, so a short job starts none. If the system
 * refuses one, the others do its share. */
static void add_worker(run *r, size_t n_new_bytes)
{
    r->n_read_bytes += n_new_bytes;
    if (r->n_workers == r->job->max_threads || r->n_read_bytes <= r->n_workers * LIMIT_BLOCK_BYTES)
        return;
    worker *w = &r->workers[r->n_workers];
    if (worker_open(w, r, NULL) == SAYSO_OK && start_thread(w))
        r->n_workers++;
    else
        worker_close(w);
}

static void *work(void *context)
{
    worker *w = context;
    run *r = w->run;
    pthread_mutex_lock(&r->reading);
    for (batch *b; (b = take(w));) {
        if (r->job->crosses_lines && !b->ends_input && !goes_by_rows(r->job, b->source)) {
            run_whole_input(w, b);
            continue;
        }
        if (r->from.from.in_long_line) {
            run_long_line(w, b);
            continue;
        }
        add_worker(r, b->block.len);
        pthread_mutex_unlock(&r->reading);
        if (!b->ends_input && goes_by_rows(r->job, b->source))
            batch_run_rows(b, r->job, &w->lanes, &w->record);
        else if (!b->ends_input)
            batch_run_lines(b, r->job, w->lanes.by_tag.at->steps);
        queue_put(&r->queue, b);
        pthread_mutex_lock(&r->reading);
    }
    pthread_mutex_unlock(&r->reading);
    return NULL;
}

static sayso_status run_workers(run *r, sayso_error *error)
{
    r->n_workers = 1;
    if (worker_open(&r->workers[0], r, &r->error) == SAYSO_OK)
        work(&r->workers[0]);
    for (size_t i = 0; i < r->n_workers; i++) {
        if (i)
            pthread_join(r->workers[i].thread, NULL);
        worker_close(&r->workers[i]);
    }
    /* What stopped the queue lies earlier in the input than what stopped the reading. */
    const sayso_error *first = r->queue.stopped ? &r->queue.error : &r->error;
    if (error && first->status != SAYSO_OK)
        *error = *first;
    return first->status;
}

sayso_status sayso_job_run(sayso_job *job, sayso_error *error)
{
    run r = {.job = job,
             .chains = {.job = job, .lock = PTHREAD_MUTEX_INITIALIZER},
             .reading = PTHREAD_MUTEX_INITIALIZER};
    buf_clear(&job->summary);
    sayso_status status = sources_plan(job, error);
    if (status == SAYSO_OK)
        status = sink_open(&r.sink, job, error);
    r.writes_to_stdout = r.sink.out.name && !r.sink.out.owns_fd;
    if (status == SAYSO_OK)
        status = queue_open(&r.queue, job, &r.sink, error);
    if (status == SAYSO_OK)
        status = run_workers(&r, error);
    if (status == SAYSO_OK)
        status = sink_finish(&r.sink, error);
    close_source(&r);
    queue_close(&r.queue);
    sink_close(&r.sink);
    chains_free(&r.chains);
    VEC_EACH (source, job->sources)
        source_release(source);
    pthread_mutex_destroy(&r.reading);
    return status;
}
