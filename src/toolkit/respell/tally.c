/* Hash tables with open addressing, for keys that are hashes already. */
#include "toolkit/respell/tally.h"

/* A key of 0 marks a free slot. */
static struct tally_slot *find(const tally *t, uint64_t key)
{
    size_t i = first_slot(key, t->n_slots);
    while (t->slots[i].key && t->slots[i].key != key)
        i = (i + 1) & (t->n_slots - 1);
    return &t->slots[i];
}

static bool grow(tally *t)
{
    tally old = *t;
    t->n_slots = old.n_slots ? 2 * old.n_slots : 256;
    if (!(t->slots = mem_new(t->n_slots, sizeof *t->slots))) {
        *t = old;
        return false;
    }
    for (size_t i = 0; i < old.n_slots; i++)
        if (old.slots[i].key)
            *find(t, old.slots[i].key) = old.slots[i];
    mem_free(old.slots);
    return true;
}

uint32_t *tally_at(tally *t, uint64_t key)
{
    if (3 * t->n_keys >= 2 * t->n_slots && !grow(t)) {
        t->failed = true;
        t->spare = 0;
        return &t->spare;
    }
    struct tally_slot *slot = find(t, key);
    t->n_keys += !slot->key;
    slot->key = key;
    return &slot->value;
}

uint32_t tally_get(const tally *t, uint64_t key)
{
    return t->n_slots ? find(t, key)->value : 0;
}

void tally_clear(tally *t)
{
    if (t->n_keys)
        memset(t->slots, 0, t->n_slots * sizeof *t->slots);
    t->n_keys = 0;
    t->failed = false;
}

void tally_free(tally *t)
{
    mem_free(t->slots);
    *t = (tally){0};
}

void tally_freeze(const tally *t, buf *out)
{
    size_t n = t->n_keys + t->n_keys * 2 / 3 + 1;
    buf_clear(out);
    if (t->failed || !buf_reserve(out, n * sizeof(frozen_slot))) {
        out->failed = true;
        return;
    }
    out->len = n * sizeof(frozen_slot);
    frozen_slot *slots = memset(out->at, 0, out->len);
    for (size_t from = 0; from < t->n_slots; from++) {
        struct tally_slot slot = t->slots[from];
        if (!slot.value)
            continue;
        size_t i = first_slot(slot.key, n);
        while (slots[i].value)
            i = i + 1 < n ? i + 1 : 0;
        slots[i] = (frozen_slot){(uint32_t)slot.key, slot.value};
    }
}
