/* The pipelines of a run, one for each language that its rows name, built when first needed. */
#ifndef SAYSO_TOOLKIT_CORPUS_CHAINS_H
#define SAYSO_TOOLKIT_CORPUS_CHAINS_H

#include <pthread.h>

#include "core/text/key_set.h"
#include "toolkit/corpus/job.h"

typedef struct chain {
    char tag[48];
    sayso_pipeline *steps;
    sayso_pipeline *key;    /* for finding duplicates */
    struct UCaseMap *cases; /* likewise */
    script_list scripts;
} chain;

/* What threads share. Set the job and the lock, and zero the rest. */
typedef struct chains {
    const sayso_job *job;
    pthread_mutex_t lock;
    VEC(chain *) built;
} chains;

void chains_free(chains *all);

/* One thread's use of a chain. */
typedef struct lane {
    const chain *chain;
    sayso_result *steps, *key;
} lane;

/* One thread's lanes. Set `all`, and zero the rest. */
typedef struct lanes {
    chains *all;
    key_set tags;
    VEC(lane) by_tag;
} lanes;

/* The lane for a tag as a row writes it: "hi", "en_GB", "tam_Taml". The empty tag is the job's own
 * language. One that the steps lack is SAYSO_ERROR_LANGUAGE. */
sayso_status lanes_find(lanes *mine, slice tag, lane *out, sayso_error *error);

void lanes_free(lanes *mine);

#endif
