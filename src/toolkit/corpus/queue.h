/* Writing the batches of several threads in the order of the input.
 *
 * A thread that finishes out of turn leaves its batch here and goes on; whoever writes the batch
 * before it writes that one too. */
#ifndef SAYSO_TOOLKIT_CORPUS_QUEUE_H
#define SAYSO_TOOLKIT_CORPUS_QUEUE_H

#include <pthread.h>

#include "toolkit/corpus/sink.h"

typedef struct queue {
    pthread_mutex_t lock;
    pthread_cond_t moved;
    struct queue_slot {
        batch batch;
        bool waiting;
    } * slots; /* a ring, by ticket */
    size_t n_slots;
    size_t n_taken, n_written; /* tickets */
    bool stopped;              /* by an error or a closed pipe */

    /* These belong to the thread whose turn it is. */
    sink *sink;
    sayso_error error;
} queue;

sayso_status queue_open(queue *q, const sayso_job *job, sink *to, sayso_error *error);
void queue_close(queue *q);

/* The batch for the next place in the output, once there is room. NULL if the job has stopped. */
batch *queue_take(queue *q);

/* Writes a batch that was taken, now or when its turn comes. If it has an error, the job stops
 * there. */
void queue_put(queue *q, batch *b);

/* Waits until every batch that was taken is written. False if the job has stopped. */
bool queue_drain(queue *q);

#endif
