/* Numbers filed under hashed keys: a tally grows during training, and is frozen for the model. */
#ifndef SAYSO_TOOLKIT_RESPELL_TALLY_H
#define SAYSO_TOOLKIT_RESPELL_TALLY_H

#include "core/text/buf.h"
#include "core/text/vec.h"

/* A key made from two others. Stored models depend on its values. */
static inline uint64_t key_of(uint64_t a, uint64_t b)
{
    uint64_t key = a + (b + 1) * 0x9E3779B97F4A7C15U;
    key = (key ^ key >> 32) * 0xD6E8FEB86659FD93U;
    return key ^ key >> 29;
}

static inline uint64_t key_of_three(uint64_t a, uint64_t b, uint64_t c)
{
    return key_of(key_of(a, b), c);
}

/* The next number of a fixed sequence, from 0 up to 1. */
static inline float next_chance(uint64_t *seed)
{
    *seed = key_of(*seed, 0);
    return (float)(*seed >> 40) / (1 << 24);
}

/* A zeroed one is empty. A failed allocation sticks in `failed`. */
typedef struct tally {
    struct tally_slot {
        uint64_t key;
        uint32_t value;
    } * slots;
    size_t n_keys, n_slots;
    uint32_t spare;
    bool failed;
} tally;

/* The key's number, which starts at 0. The pointer holds until the next call. */
uint32_t *tally_at(tally *t, uint64_t key);
uint32_t tally_get(const tally *t, uint64_t key);
void tally_clear(tally *t);
void tally_free(tally *t);

/* It keeps half of each key, and the other half chooses the slot. A value of 0 marks a free one. */
typedef struct frozen_slot {
    uint32_t check, value;
} frozen_slot;

typedef struct frozen_tally {
    const frozen_slot *at;
    size_t n;
} frozen_tally;

/* Replaces the content of `out` with frozen_slots. */
void tally_freeze(const tally *t, buf *out);

static inline size_t first_slot(uint64_t key, size_t n_slots)
{
    return (size_t)((key >> 32) * n_slots >> 32);
}

/* A model is far larger than the processor's cache. Asking early for many keys lets their waits for
 * memory overlap. */
static inline void frozen_expect(frozen_tally t, uint64_t key)
{
    __builtin_prefetch(&t.at[first_slot(key, t.n)]);
}

static inline uint32_t frozen_get(frozen_tally t, uint64_t key)
{
    size_t i = first_slot(key, t.n);
    while (t.at[i].value && t.at[i].check != (uint32_t)key)
        i = i + 1 < t.n ? i + 1 : 0;
    return t.at[i].value;
}

#endif
