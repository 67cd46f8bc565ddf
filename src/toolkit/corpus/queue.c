/* The queue of batches on their way out. */
#include "toolkit/corpus/queue.h"

#include "core/text/error.h"

sayso_status queue_open(queue *q, const sayso_job *job, sink *to, sayso_error *error)
{
    *q = (queue){.lock = PTHREAD_MUTEX_INITIALIZER,
                 .moved = PTHREAD_COND_INITIALIZER,
                 .n_slots =
                     job->max_threads + 4, /* the spare ones let threads run past a slow batch */
                 .sink = to};
    q->slots = mem_new(q->n_slots, sizeof *q->slots);
    return q->slots ? SAYSO_OK : error_memory(error);
}

void queue_close(queue *q)
{
    if (!q->slots)
        return;
    for (size_t i = 0; i < q->n_slots; i++)
        batch_free(&q->slots[i].batch);
    mem_free(q->slots);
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
        bool goes_on =
            sink_take(q->sink, &slot->batch, &q->error) == SAYSO_OK && !q->sink->out.reader_left;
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
