/* Remembering the first path of short walks, and what rules said of short spans. Text repeats its
 * years, months and small numbers as it does its words, and the first path is nearly always the one
 * that is used. */
#include "core/rules/walk.h"

enum { MEMO_BITS = 11, MAX_IN_BYTES = 16, MAX_SPAN_BYTES = 8, MAX_OUT_BYTES = 84 };

#define OF_RULE ((uint32_t)1 << 31)

struct walk_memo {
    feature_set features, features_after;
    uint32_t owner; /* a map, or OF_RULE and a rule; 0 in an unused one */
    uint32_t n_steps;
    uint8_t n_in, n_out;
    bool has_path;
    char in[MAX_IN_BYTES], out[MAX_OUT_BYTES];
};

static inline bool recall(walker *w, uint32_t owner, slice input, feature_set *features,
                          walk_job *job, const void *context)
{
    if (!w->memos && !(w->memos = mem_new((size_t)1 << MEMO_BITS, sizeof *w->memos))) {
        w->status = SAYSO_ERROR_MEMORY;
        return false;
    }
    uint64_t key = features_key(*features) + ((uint64_t)owner << 24);
    for (size_t i = 0; i < input.len; i++)
        key = key * 131 + (unsigned char)input.at[i];
    walk_memo *memo = &w->memos[pack_hash_head(key, MEMO_BITS)];
    if (memo->owner == owner && features_equal(memo->features, *features) &&
        slice_equals((slice){memo->in, memo->n_in}, input)) {
        /* The steps still count, so that no limit depends on what came before. */
        w->n_steps += memo->n_steps;
        if (w->n_steps > LIMIT_WALK_STEPS)
            w->status = SAYSO_ERROR_LIMIT;
        buf_add(&w->out, memo->out, memo->n_out);
        if (w->out.failed)
            w->status = SAYSO_ERROR_MEMORY;
        *features = memo->features_after;
        return memo->has_path && w->status == SAYSO_OK;
    }

    feature_set before = *features;
    size_t out_start = w->out.len;
    uint32_t steps_before = w->n_steps;
    bool has_path = job(w, context, features);
    size_t n_out = w->out.len - out_start;
    if (w->status != SAYSO_OK || n_out > MAX_OUT_BYTES)
        return has_path;
    memo->features = before;
    memo->features_after = *features;
    memo->owner = owner;
    memo->n_steps = w->n_steps - steps_before;
    memo->n_in = (uint8_t)input.len;
    memo->n_out = (uint8_t)n_out;
    memo->has_path = has_path;
    memcpy(memo->in, input.at, input.len);
    memcpy(memo->out, buf_slice(&w->out).at + out_start, n_out);
    return has_path;
}

typedef struct first_walk {
    uint32_t map;
    slice input;
} first_walk;

static bool take_first(void *context, size_t end, feature_set features)
{
    (void)end;
    *(feature_set *)context = features;
    return true;
}

static bool walk_to_first(walker *w, const void *context, feature_set *features)
{
    const first_walk *walk = context;
    return walk_written(w, walk->map, walk->input, *features, take_first, features);
}

bool walk_first(walker *w, uint32_t map, slice input, feature_set *features)
{
    first_walk walk = {map, input};
    return input.len > MAX_IN_BYTES || !map ? walk_to_first(w, &walk, features)
                                            : recall(w, map, input, features, walk_to_first, &walk);
}

bool walk_once(walker *w, uint32_t rule, slice input, feature_set features, walk_job *job,
               const void *context)
{
    return input.len > MAX_SPAN_BYTES ? job(w, context, &features)
                                      : recall(w, OF_RULE | rule, input, &features, job, context);
}
