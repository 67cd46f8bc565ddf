/* Numbering byte strings, with an open hash table. */
#include "text/key_set.h"

/* Eight bytes at a time, since most keys are arrays of numbers. */
static size_t hash_of(slice key)
{
    uint64_t hash = key.len;
    for (size_t pos = 0; pos < key.len; pos += sizeof hash) {
        uint64_t block = 0;
        if (key.len - pos >= sizeof block)
            memcpy(&block, key.at + pos, sizeof block);
        else
            memcpy(&block, key.at + pos, key.len - pos);
        hash = (hash ^ block) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    return (size_t)(hash * 0x9E3779B97F4A7C15U >> 32);
}

static uint32_t *slot_for(const key_set *set, slice key)
{
    for (size_t i = hash_of(key);; i++) {
        uint32_t *slot = &set->slots.at[i & (set->slots.n - 1)];
        if (!*slot || slice_equals(key_set_at(set, *slot - 1), key))
            return slot;
    }
}

static bool grow(key_set *set)
{
    size_t n = set->slots.n ? set->slots.n * 4 : 128;
    if (!VEC_RESERVE(set->slots, n))
        return false;
    memset(set->slots.at, 0, n * sizeof *set->slots.at);
    set->slots.n = n;
    for (uint32_t i = 0; i < set->ends.n; i++)
        *slot_for(set, key_set_at(set, i)) = i + 1;
    return true;
}

uint32_t key_set_add(key_set *set, const void *key, size_t len)
{
    if (!set->failed && (set->ends.n * 2 < set->slots.n || grow(set))) {
        uint32_t *slot = slot_for(set, (slice){key, len});
        if (*slot)
            return *slot - 1;
        buf_add(&set->bytes, key, len);
        if (!set->bytes.failed && VEC_PUSH(set->ends, set->bytes.len))
            return (*slot = key_set_size(set)) - 1;
    }
    set->failed = true;
    return 0;
}

bool key_set_find(const key_set *set, slice key, uint32_t *number)
{
    uint32_t slot = set->slots.n ? *slot_for(set, key) : 0;
    *number = slot - 1;
    return slot != 0;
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
