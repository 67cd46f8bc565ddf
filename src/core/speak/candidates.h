/* Collecting the candidates for a span: the rules that match at one place, best first. */
#ifndef SAYSO_CORE_SPEAK_CANDIDATES_H
#define SAYSO_CORE_SPEAK_CANDIDATES_H

#include "core/speak/classify.h"

/* Adds to c->candidates, from c->matches, as many as c->depth asks for. Those that can be said come
 * as VERDICT_OUTRANKED. The list is of no use if c->shapes.pending is then set. */
sayso_status candidates_collect(classifier *c, size_t pos, bool only_last_resorts,
                                sayso_error *error);

static inline void candidates_clear(classifier *c)
{
    c->candidates.n = c->n_said = 0;
}

/* The store for the next candidate that is said, or NULL without memory. */
candidate_store *candidates_next_store(classifier *c);

/* False without memory. */
static inline bool candidates_add(classifier *c, const candidate *k)
{
    c->n_said += k->verdict == VERDICT_OUTRANKED;
    return VEC_PUSH(c->candidates, *k);
}

/* Whether a loser shows that the winner is a guess. */
static inline bool candidate_rivals(const candidate *k, const candidate *winner)
{
    return !winner->rule->guess && k->verdict == VERDICT_OUTRANKED && k->end == winner->end &&
           k->rule->class_name != winner->rule->class_name &&
           !slice_equals(k->spoken, winner->spoken);
}

#endif
