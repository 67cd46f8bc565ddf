/* Numbering byte strings: equal keys get one number, counted from 0 in order of arrival. */
#ifndef SAYSO_CORE_TEXT_KEY_SET_H
#define SAYSO_CORE_TEXT_KEY_SET_H

#include "core/text/buf.h"
#include "core/text/vec.h"

/* A zeroed set is empty. A failed allocation sticks in `failed` until the set is cleared. */
typedef struct key_set {
    buf bytes;
    VEC(size_t) ends;
    VEC(uint32_t) slots; /* a key's number and 1, under a tag; or 0 */
    bool failed;
} key_set;

/* The key's number, which is the old key_set_size() if it is new, and 0 if memory ran out. */
uint32_t key_set_add(key_set *set, const void *key, size_t len);

/* False if the key is not there. */
bool key_set_find(const key_set *set, slice key, uint32_t *number);

static inline uint32_t key_set_size(const key_set *set)
{
    return (uint32_t)set->ends.n;
}

/* Borrowed until the next key is added. Keys lie end to end, so arrays of one type stay aligned. */
static inline slice key_set_at(const key_set *set, uint32_t number)
{
    size_t start = number ? set->ends.at[number - 1] : 0;
    return (slice){buf_slice(&set->bytes).at + start, set->ends.at[number] - start};
}

/* Takes constant time, however large the set was. */
void key_set_clear(key_set *set);
void key_set_free(key_set *set);

#endif
