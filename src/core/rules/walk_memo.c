/* Remembering the first path of short walks. Text repeats its years, months and small numbers as it
 * does its words, and the first path is nearly always the one that is used. */
#include "core/rules/walk.h"

enum { MEMO_BITS = 10, MAX_IN_BYTES = 16, MAX_OUT_BYTES = 84 };

struct walk_memo {
    feature_set features, features_after;
    uint32_t map; /* 0 in an unused one */
    uint32_t n_steps;
    uint8_t n_in, n_out;
    bool has_path;
    char in[MAX_IN_BYTES], out[MAX_OUT_BYTES];
};

static bool take_first(void *context, size_t end, feature_set features)
{
    (void)end;
    *(feature_set *)context = features;
    return true;
}

bool walk_first(walker *w, uint32_t map, slice input, feature_set *features)
{
    if (input.len > MAX_IN_BYTES || !map)
        return walk_written(w, map, input, *features, take_first, features);
    if (!w->memos && !(w->memos = mem_new((size_t)1 << MEMO_BITS, sizeof *w->memos))) {
        w->status = SAYSO_ERROR_MEMORY;
        return false;
    }
    uint64_t key = features_key(*features) + map;
    for (size_t i = 0; i < input.len; i++)
        key = key * 131 + (unsigned char)input.at[i];
    walk_memo *memo = &w->memos[pack_hash_head(key, MEMO_BITS)];
    if (memo->map == map && features_equal(memo->features, *features) &&
        slice_equals((slice){memo->in, memo->n_in}, input)) {
        /* The steps still count, so that no limit depends on what came before. */
        w->n_steps += memo->n_steps;
        if (w->n_steps > LIMIT_WALK_STEPS)
            w->status = SAYSO_ERROR_LIMIT;
        buf_add(&w->out, memo->out, memo->n_out);
        *features = memo->features_after;
        return memo->has_path && w->status == SAYSO_OK;
    }

    feature_set before = *features;
    size_t out_start = w->out.len;
    uint32_t steps_before = w->n_steps;
    bool has_path = walk_written(w, map, input, before, take_first, features);
    size_t n_out = w->out.len - out_start;
    if (w->status != SAYSO_OK || n_out > MAX_OUT_BYTES)
        return has_path;
    *memo = (walk_memo){.features = before,
                        .features_after = *features,
                        .map = map,
                        .n_steps = w->n_steps - steps_before,
                        .n_in = (uint8_t)input.len,
                        .n_out = (uint8_t)n_out,
                        .has_path = has_path};
    memcpy(memo->in, input.at, input.len);
    memcpy(memo->out, buf_slice(&w->out).at + out_start, n_out);
    return has_path;
}
