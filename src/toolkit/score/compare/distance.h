/* Edit distance between two arrays of small numbers, 64 rows of the table at a time. */
#ifndef SAYSO_TOOLKIT_SCORE_COMPARE_DISTANCE_H
#define SAYSO_TOOLKIT_SCORE_COMPARE_DISTANCE_H

#include <stdatomic.h>
#include <stdint.h>

#include "core/text/buf.h"
#include "core/text/vec.h"
#include "sayso.h"

typedef VEC(uint32_t) symbols;

/* One thread's working memory, zeros at first. */
typedef struct distance {
    atomic_bool is_cancelled; /* by another thread: what is long then fails */
    size_t n_errors;
    buf steps; /* after distance_align(): a sayso_edit_kind for each step, in order */

    VEC(uint64_t) rows_of; /* by symbol: the rows of the block in hand that hold it */
    VEC(int8_t) edge;      /* by column: the slope along the block's upper edge */
    VEC(int8_t) saved;     /* the edge of each block, to work it out again on the way back */
    VEC(uint64_t) slopes;  /* by column: the rows at which the distance rises, and falls */
} distance;

/* Both set n_errors, and give false if memory ran out or they were cancelled. Every symbol is below
 * n_symbols. */
bool distance_measure(distance *d, const symbols *a, const symbols *b, size_t n_symbols);
bool distance_align(distance *d, const symbols *a, const symbols *b, size_t n_symbols);

void distance_free(distance *d);

#endif
