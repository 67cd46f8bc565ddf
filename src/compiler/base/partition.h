/* Finding the states of an automaton that behave alike. */
#ifndef SAYSO_COMPILER_BASE_PARTITION_H
#define SAYSO_COMPILER_BASE_PARTITION_H

#include "compiler/base/support.h"

/* A state has at most one edge with each label. */
typedef struct edge {
    uint32_t from, label, to;
} edge;

/* Given a kind for each state, changes them to the coarsest kinds within those whose states have
 * edges with the same labels to the same kinds. They are numbered in order of their first states.
 */
void refine_kinds(uint32_t *kinds, size_t n_states, const edge *edges, size_t n_edges);

#endif
