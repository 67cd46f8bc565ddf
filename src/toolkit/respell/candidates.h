/* The spellings that a raw word may have, whatever its neighbours: those seen in training, those
 * that the search finds, and the word itself. */
#ifndef SAYSO_TOOLKIT_RESPELL_CANDIDATES_H
#define SAYSO_TOOLKIT_RESPELL_CANDIDATES_H

#include "toolkit/respell/features.h"
#include "toolkit/respell/model.h"
#include "toolkit/respell/spelling.h"
#include "toolkit/respell/vocabulary.h"

enum { MAX_CANDIDATES = 24 };

/* A standard word, or its ending, with its count. */
typedef struct counted_key {
    uint64_t key;
    float count;
} counted_key;

typedef struct candidate {
    uint32_t start, len; /* in candidate_store.texts */
    uint64_t key, edit;  /* hashes in lower case: of it, and of its spelling_edit() */
    counted_key first_word, last_word, ending;
    change_kind kind;
    bool keeps, was_seen;
    float features[N_WORD_FEATURES];
} candidate;

typedef struct candidate_set {
    uint32_t first, n; /* the first is the word as it is */
    uint32_t likeliest;
    uint64_t key;
    list_view in_context; /* its subject in the chooser of spellings */
    float weight;         /* how well it fits as one word: a logarithm */
} candidate_set;

/* One thread's candidates, kept since most words come again. A zeroed one is empty. */
typedef struct candidate_store {
    tally set_numbers;
    VEC(candidate_set) sets;
    VEC(candidate) candidates;
    buf texts, lower, drafts, cased;
    bool failed;
} candidate_store;

/* The number of a raw spelling's set. After a failure, `failed` is set and there is no such set. */
uint32_t candidates_find(candidate_store *store, const respell_model *model, slice raw);

static inline slice candidate_text(const candidate_store *store, const candidate *c)
{
    return (slice){buf_slice(&store->texts).at + c->start, c->len};
}

void candidates_clear(candidate_store *store);
void candidates_free(candidate_store *store);

#endif
