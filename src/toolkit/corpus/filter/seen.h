/* The texts that have been seen, as hashes: about 12 bytes for each. */
#ifndef SAYSO_TOOLKIT_CORPUS_FILTER_SEEN_H
#define SAYSO_TOOLKIT_CORPUS_FILTER_SEEN_H

#include "core/text/buf.h"

/* 72 bits, with which one false match in a billion rows has a chance of 1 in 10,000. */
typedef struct fingerprint {
    uint64_t bits;
    uint8_t shard;
} fingerprint;

fingerprint fingerprint_of(slice text);

/* A zeroed set is empty. Its shards grow one at a time, so it is never held twice. */
typedef struct seen {
    struct seen_shard {
        uint64_t *slots;
        size_t n, cap;
    } shards[UINT8_MAX + 1];
} seen;

/* False if memory ran out. */
bool seen_add(seen *set, fingerprint print, bool *is_new);

void seen_free(seen *set);

#endif
