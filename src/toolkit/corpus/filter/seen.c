/* Open hash tables of fingerprints. */
#include "toolkit/corpus/filter/seen.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/text/vec.h"

fingerprint fingerprint_of(slice text)
{
    XXH128_hash_t hash = XXH3_128bits(text.at ? text.at : "", text.len);
    return (fingerprint){hash.low64 ? hash.low64 : 1, (uint8_t)hash.high64};
}

static uint64_t *slot_for(const struct seen_shard *shard, uint64_t bits)
{
    size_t i = (size_t)((bits >> 32) * shard->cap >> 32);
    while (shard->slots[i] && shard->slots[i] != bits)
        i = i + 1 < shard->cap ? i + 1 : 0;
    return &shard->slots[i];
}

/* Growing by a quarter when 85% full leaves a shard at least 68% full. */
static bool grow(struct seen_shard *shard)
{
    struct seen_shard bigger = {.n = shard->n, .cap = shard->cap + shard->cap / 4 + 16};
    if (!(bigger.slots = mem_new(bigger.cap, sizeof *bigger.slots)))
        return false;
    for (size_t i = 0; i < shard->cap; i++)
        if (shard->slots[i])
            *slot_for(&bigger, shard->slots[i]) = shard->slots[i];
    mem_free(shard->slots);
    *shard = bigger;
    return true;
}

bool seen_add(seen *set, fingerprint print, bool *is_new)
{
    struct seen_shard *shard = &set->shards[print.shard];
    if (shard->n * 20 >= shard->cap * 17 && !grow(shard))
        return false;
    uint64_t *slot = slot_for(shard, print.bits);
    *is_new = !*slot;
    shard->n += *is_new;
    *slot = print.bits;
    return true;
}

void seen_free(seen *set)
{
    for (size_t i = 0; i < COUNT_OF(set->shards); i++)
        mem_free(set->shards[i].slots);
    *set = (seen){0};
}
