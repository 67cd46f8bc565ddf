/* Walking a transducer's paths in order of preference, narrowing the features on the way. */
#ifndef SAYSO_CORE_RULES_WALK_H
#define SAYSO_CORE_RULES_WALK_H

#include "core/pack/pack.h"
#include "core/text/ascii.h"
#include "core/text/vec.h"

typedef struct walk_frame {
    feature_set features;
    const pack_state *state;
    const pack_arc *arc; /* the next to try */
    uint32_t pos, out_len;
} walk_frame;

typedef struct walk_mark {
    feature_set features;
    uint32_t walk, state, pos;
} walk_mark;

typedef struct walk_memo walk_memo;

/* One thread's working memory: zeros, then walker_begin() before each span. */
typedef struct walker {
    const pack *pack;
    sayso_status status; /* sticks until the next walker_begin() */
    buf out;
    VEC(walk_frame) stack;
    VEC(walk_mark) marks; /* a hash set of where long walks have been */
    size_t n_marked;
    uint32_t n_walks, n_steps;
    size_t furthest;  /* place in the words to which the listener has come, if only to look */
    walk_memo *memos; /* for walk_first() and walk_once() */
    const pack_header *memos_of; /* the pack that they hold for */
} walker;

/* Called at the end of each path, with its output at the end of walker.out. It may start other
 * walks. True stops the walk. */
typedef bool walk_visitor(void *context, size_t end, feature_set features);

void walker_begin(walker *w, const pack *p);

/* Visits the paths that take all of the input. True if the visitor stopped it, and the output then
 * stays; otherwise walker.out is as it was. In a long walk, paths that differ only in their output
 * are visited once. */
bool walk_written(walker *w, uint32_t map, slice input, feature_set features, walk_visitor *visit,
                  void *context);

/* Takes the first of those paths: adds its output and narrows *features. False if there is none. */
bool walk_first(walker *w, uint32_t map, slice input, feature_set *features);

/* Adds to walker.out and narrows *features, or else gives false and leaves them alone. */
typedef bool walk_job(walker *w, const void *context, feature_set *features);

/* Does a job, or repeats what it did lately. All that it does must follow from the features, the
 * input and the rule, which is a number in PACK_RULES. */
bool walk_once(walker *w, uint32_t rule, slice input, feature_set features, walk_job *job,
               const void *context);

/* The first of a state's arcs that does not ask for another byte. */
static inline const pack_arc *walk_first_arc(const pack *p, const pack_state *state, unsigned byte)
{
    const char *highs = p->arc_highs + state->first_arc;
    size_t i = 0;
    for (size_t n = 8; n == 8 && i < state->n_ranged; i += n)
        n = ascii_count_below(ascii_load(highs + i), byte);
    const pack_arc *arcs = p->arcs + state->first_arc;
    return i < state->n_ranged && arcs[i].low <= byte ? arcs + i : arcs + state->n_ranged;
}

/* The arc to try after one that was tried on this byte. */
static inline const pack_arc *walk_arc_after(const pack_arc *arc, const pack_arc *unranged,
                                             unsigned byte)
{
    return ++arc < unranged && arc->low > byte ? unranged : arc;
}

/* False if no path from a state can take the input from pos on. */
static inline bool walk_is_viable(const pack_state *state, slice input, size_t pos)
{
    size_t left = input.len - pos;
    return (state->lengths >> (left < 31 ? left : 31) & 1) &&
           (!left || (state->firsts >> (input.at[pos] & 31) & 1));
}

static inline void walker_reach(walker *w, size_t pos)
{
    w->furthest = pos > w->furthest ? pos : w->furthest;
}

/* Counts one step towards LIMIT_WALK_STEPS. False if the walker has failed. */
static inline bool walker_spend(walker *w)
{
    if (++w->n_steps > LIMIT_WALK_STEPS)
        w->status = SAYSO_ERROR_LIMIT;
    return w->status == SAYSO_OK;
}

void walker_free(walker *w);

#endif
