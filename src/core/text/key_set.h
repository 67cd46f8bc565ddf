/* The hash table. A key_set numbers byte strings: equal keys get one number, counted from 0 in
 * order of arrival. A KEY_MAP keeps a value under each number. */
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

/* A zeroed map is empty. values.at[i] belongs to key_set_at(&keys, i). */
#define KEY_MAP(type)                                                                              \
    struct {                                                                                       \
        key_set keys;                                                                              \
        VEC(type) values;                                                                          \
    }

/* Points to the value of a slice, zeroed if that is new, until another is added. NULL if memory ran
 * out, which sticks in keys.failed. */
#define KEY_MAP_AT(map, ...)                                                                       \
    key_map_at(&(map).keys, &(map).values.at, &(map).values.n, &(map).values.cap,                  \
               sizeof *(map).values.at, __VA_ARGS__)

/* The same, but NULL if the key is not there. */
#define KEY_MAP_FIND(map, ...)                                                                     \
    key_map_find(&(map).keys, (map).values.at, sizeof *(map).values.at, __VA_ARGS__)

#define KEY_MAP_CLEAR(map) (key_set_clear(&(map).keys), (map).values.n = 0)
#define KEY_MAP_FREE(map) (key_set_free(&(map).keys), VEC_FREE((map).values))

/* A number, or a struct without padding, as a key. */
#define KEY_OF(object) ((slice){(const char *)&(object), sizeof(object)})

/* `values` is the address of the array's pointer. */
void *key_map_at(key_set *keys, void *values, size_t *n, size_t *cap, size_t item_size, slice key);
void *key_map_find(const key_set *keys, void *values, size_t item_size, slice key);

#endif
