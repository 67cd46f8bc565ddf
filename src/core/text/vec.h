/* Growable arrays of any type. A zeroed one is empty. */
#ifndef SAYSO_CORE_TEXT_VEC_H
#define SAYSO_CORE_TEXT_VEC_H

#include <stdbool.h>
#include <stddef.h>

#include "core/text/memory.h"

#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *at; /* NOLINT(bugprone-macro-parentheses) */                                         \
        size_t n, cap;                                                                             \
    }

/* Makes room for `want` items in all. False if memory ran out; the array is then as it was. */
#define VEC_RESERVE(v, want)                                                                       \
    ((want) <= (v).cap || vec_grow(&(v).at, &(v).cap, (want), sizeof *(v).at))

/* Appends an item, which may be a compound literal. False if memory ran out. */
#define VEC_PUSH(v, ...) (VEC_RESERVE(v, (v).n + 1) && ((v).at[(v).n] = (__VA_ARGS__), ++(v).n))

#define VEC_FREE(v) (mem_free((v).at), (v).at = NULL, (v).n = (v).cap = 0)

/* Runs the next statement with `item` pointing to each item in turn. */
#define VEC_EACH(item, v)                                                                          \
    for (__typeof__(&*(v).at) item = (v).at; /* NOLINT(bugprone-macro-parentheses) */              \
         (item) && (item) < (v).at + (v).n; (item)++)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* items is the address of the array's pointer. */
bool vec_grow(void *items, size_t *cap, size_t want, size_t item_size);

#endif
