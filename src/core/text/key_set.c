/* Numbering byte strings, with an open hash table. */
#include "core/text/key_set.h"

/* Eight bytes at a time, since most keys are arrays of numbers. */
static uint64_t hash_of(slice key)
{
    uint64_t hash = key.len;
    for (size_t pos = 0; pos < key.len; pos += sizeof hash) {
        uint64_t block = 0;
        if (key.len - pos >= sizeof block)
            memcpy(&block, key.at + pos, sizeof block);
        else
            for (size_t i = pos; i < key.len; i++)
                block = block << 8 | (unsigned char)key.at[i];
        hash = (hash ^ block) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    return hash * 0x9E3779B97F4A7C15U;
}

/* A slot holds a key's number plus 1, which is less than the number of slots. The bits above that
 * hold a tag from its hash, so that a search seldom has to fetch another key's bytes. */
typedef struct found_slot {
    uint32_t *at;
    uint32_t tag;
} found_slot;

static found_slot slot_for(const key_set *set, slice key)
{
    uint64_t hash = hash_of(key);
    uint32_t mask = (uint32_t)(set->slots.n - 1);
    uint32_t tag = (uint32_t)hash & ~mask;
    for (size_t i = hash >> 32;; i++) {
        uint32_t *slot = &set->slots.at[i & mask];
        if (!*slot ||
            ((*slot & ~mask) == tag && slice_equals(key_set_at(set, (*slot & mask) - 1), key)))
            return (found_slot){slot, tag};
    }
}

static bool grow(key_set *set)
{
    size_t n = set->slots.n ? set->slots.n * 4 : 128;
    if (!VEC_RESERVE(set->slots, n))
        return false;
    memset(set->slots.at, 0, n * sizeof *set->slots.at);
    set->slots.n = n;
    for (uint32_t i = 0; i < set->ends.n; i++) {
        found_slot slot = slot_for(set, key_set_at(set, i));
        *slot.at = slot.tag | (i + 1);
    }
    return true;
}

uint32_t key_set_add(key_set *set, const void *key, size_t len)
{
    if (!set->failed && (set->ends.n * 2 < set->slots.n || grow(set))) {
        found_slot slot = slot_for(set, (slice){key, len});
        if (*slot.at)
            return (*slot.at ^ slot.tag) - 1;
        buf_add(&set->bytes, key, len);
        if (!set->bytes.failed && VEC_PUSH(set->ends, set->bytes.len)) {
            *slot.at = slot.tag | key_set_size(set);
            return key_set_size(set) - 1;
        }
    }
    set->failed = true;
    return 0;
}

bool key_set_find(const key_set *set, slice key, uint32_t *number)
{
    *number = UINT32_MAX;
    if (!set->slots.n)
        return false;
    found_slot slot = slot_for(set, key);
    if (*slot.at)
        *number = (*slot.at ^ slot.tag) - 1;
    return *slot.at != 0;
}

void key_set_clear(key_set *set)
{
    buf_clear(&set->bytes);
    set->ends.n = set->slots.n = 0;
    set->failed = false;
}

void key_set_free(key_set *set)
{
    buf_free(&set->bytes);
    VEC_FREE(set->ends);
    VEC_FREE(set->slots);
}

void *key_map_at(key_set *keys, void *values, size_t *n, size_t *cap, size_t item_size, slice key)
{
    keys->failed |= *n == *cap && !vec_grow(values, cap, *n + 1, item_size);
    uint32_t number = key_set_add(keys, key.at, key.len);
    if (keys->failed)
        return NULL;
    char *at;
    memcpy(&at, values, sizeof at);
    at += number * item_size;
    if (number < *n)
        return at;
    ++*n;
    return memset(at, 0, item_size);
}

void *key_map_find(const key_set *keys, void *values, size_t item_size, slice key)
{
    uint32_t number;
    return key_set_find(keys, key, &number) ? (char *)values + number * item_size : NULL;
}
