/* The queue of batches on their way out. */
#include "corpus/queue.h"

#include "text/error.h"

sayso_status queue_open(queue *q, const sayso_job *job, output *out, sayso_error *error)
{
    *q = (queue){.lock = PTHREAD_MUTEX_INITIALIZER,
                 .moved = PTHREAD_COND_INITIALIZER,
                 .n_slots =
                     job->max_threads + 4, /* the spare ones let threads run past a slow batch */
                 .out = out,
                 .report.job = job};
    q->slots = mem_new(q->n_slots, sizeof *q->slots);
    return q->slots ? SAYSO_OK : error_memory(error);
}

void queue_close(queue *q)
{
    if (!q->slots)
        return;
    for (size_t i = 0; i < q->n_slots; i++)
        buf_free(&q->slots[i].batch.held);
    mem_free(q->slots);
    report_free(&q->report);
    pthread_cond_destroy(&q->moved);
    pthread_mutex_destroy(&q->lock);
}

batch *queue_take(queue *q)
{
    pthread_mutex_lock(&q->lock);
    while (!q->stopped && q->n_taken - q->n_written == q->n_slots)
        pthread_cond_wait(&q->moved, &q->lock);
    batch *b = q->stopped ? NULL : &q->slots[q->n_taken++ % q->n_slots].batch;
    pthread_mutex_unlock(&q->lock);
    return b;
}

/* False if nothing more should be written. */
static bool write_batch(queue *q, const batch *b)
{
    size_t n_earlier = b->starts_input ? 0 : q->n_lines;
    q->n_lines = n_earlier + b->n_lines;
    if (report_take(&q->report, b->output, b->name, n_earlier, q->out, &q->error) != SAYSO_OK ||
        q->out->reader_left)
        return false;
    if (b->error.status == SAYSO_OK)
        return true;
    q->error = b->error;
    input_locate(&q->error, b->name, b->encoding, q->n_lines + 1);
    return false;
}

static struct queue_slot *front(const queue *q)
{
    return &q->slots[q->n_written % q->n_slots];
}

void queue_put(queue *q, batch *b)
{
    struct queue_slot *slot = (struct queue_slot *)b;
    pthread_mutex_lock(&q->lock);
    if (slot != front(q)) {
        pthread_mutex_unlock(&q->lock);
        batch_hold(b);
        pthread_mutex_lock(&q->lock);
    }
    slot->waiting = true;
    while (!q->stopped && slot == front(q) && slot->waiting) {
        slot->waiting = false;
        pthread_mutex_unlock(&q->lock);
        bool goes_on = write_batch(q, &slot->batch);
        pthread_mutex_lock(&q->lock);
        q->stopped = !goes_on;
        q->n_written++;
        slot = front(q);
        pthread_cond_broadcast(&q->moved);
    }
    pthread_mutex_unlock(&q->lock);
}

bool queue_drain(queue *q)
{
    pthread_mutex_lock(&q->lock);
    while (!q->stopped && q->n_written < q->n_taken)
        pthread_cond_wait(&q->moved, &q->lock);
    bool goes_on = !q->stopped;
    pthread_mutex_unlock(&q->lock);
    return goes_on;
}
