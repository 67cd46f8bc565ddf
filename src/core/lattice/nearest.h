/* Finding the reading in a lattice that is nearest to some words, whatever their spacing. */
#ifndef SAYSO_CORE_LATTICE_NEAREST_H
#define SAYSO_CORE_LATTICE_NEAREST_H

#include "core/lattice/lattice.h"

/* How far a path has come. Words are compared as one string of letters, without their spaces. */
typedef struct nearest_progress {
    uint32_t n_letters; /* in bytes */
    uint32_t n_errors;
} nearest_progress;

/* One thread's working memory, zeros at first, and the outcome of its last search. */
typedef struct nearest {
    /* Words inserted, deleted or replaced, in the high half; what breaks ties, in the low. */
    uint64_t cost;
    VEC(uint32_t) choices;          /* for lattice_add_reading() */
    VEC(nearest_progress) progress; /* by node; known where two pieces meet */
    struct nearest_search *search;
} nearest;

#define NEAREST_NONE UINT64_MAX

/* `words` are normalized as the lattice's were. If `exactly`, no error is allowed, and the cost may
 * be NEAREST_NONE. False if memory ran out. */
bool nearest_find(nearest *n, const lattice *l, slice words, bool exactly);

/* Adds the words that the last search set against a piece. */
void nearest_add_words(const nearest *n, const lattice_piece *piece, buf *out);

void nearest_free(nearest *n);

#endif
