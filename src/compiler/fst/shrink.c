/* A quick first pass for machines without loops, as numbers and tables are. They are spliced from
 * many copies of the same parts; merging equal tails first leaves OpenFst a tenth of the work, and
 * often none. */
#include <stdlib.h>

#include "compiler/fst/build.h"

enum { UNSEEN = -3, ON_PATH = -2, DEAD = -1, MAX_DEPTH = 5000 };

typedef struct shrinker {
    const machine *old;
    machine *fresh;
    int *number;  /* each old state's number in the fresh machine */
    int *closure; /* for each old state, the last state in whose closure it was found, plus 1 */
    VEC(machine_arc) arcs;
    dict tails;
    bool gave_up, is_deterministic;
} shrinker;

/* Adds the labelled arcs that empty arcs lead to. Returns whether they lead to a final state. */
static bool gather(shrinker *s, int origin, int state)
{
    if (s->closure[state] == origin + 1)
        return false;
    s->closure[state] = origin + 1;
    bool is_final = machine_is_final(s->old, state);
    size_t n;
    const machine_arc *arcs = machine_arcs(s->old, state, &n);
    for (size_t i = 0; i < n; i++) {
        if (arcs[i].in || arcs[i].out)
            PUSH(s->arcs, (machine_arc){arcs[i].in, arcs[i].out, arcs[i].next});
        else
            is_final |= gather(s, origin, arcs[i].next);
    }
    return is_final;
}

static int by_labels(const void *a, const void *b)
{
    const machine_arc *x = a;
    const machine_arc *y = b;
    return x->in != y->in ? x->in - y->in : x->out != y->out ? x->out - y->out : x->next - y->next;
}

/* The fresh state for the arcs from `first` on. The start has to be state 0. */
static int state_for(shrinker *s, size_t first, bool is_final, bool is_start)
{
    size_t end = first;
    if (s->arcs.n > first + 1)
        qsort(s->arcs.at + first, s->arcs.n - first, sizeof *s->arcs.at, by_labels);
    for (size_t i = first; i < s->arcs.n; i++)
        if (s->arcs.at[i].next != DEAD &&
            (end == first || by_labels(&s->arcs.at[end - 1], &s->arcs.at[i])))
            s->arcs.at[end++] = s->arcs.at[i];
    if (end == first && !is_final)
        return DEAD;
    s->arcs.n = end;
    PUSH(s->arcs, (machine_arc){.next = is_final});
    const machine_arc *arcs = s->arcs.at + first;
    size_t n = end - first;
    struct dict_entry *entry =
        dict_entry(&s->tails, (slice){(const char *)arcs, (n + 1) * sizeof *arcs});
    if (entry->number)
        return (int)entry->number;
    int state = is_start ? 0 : machine_add_state(s->fresh);
    for (size_t i = 0; i < n; i++) {
        machine_add_arc(s->fresh, state, arcs[i].in, arcs[i].out, arcs[i].next);
        s->is_deterministic &= arcs[i].in != arcs[i + 1].in || arcs[i].out != arcs[i + 1].out;
    }
    if (is_final)
        machine_set_final(s->fresh, state);
    entry->number = (size_t)state;
    return state;
}

static int shrink_from(shrinker *s, int state, int depth)
{
    s->gave_up |= s->number[state] == ON_PATH || depth > MAX_DEPTH;
    if (s->gave_up || s->number[state] != UNSEEN)
        return s->number[state];
    s->number[state] = ON_PATH;
    size_t first = s->arcs.n;
    bool is_final = gather(s, state, state);
    for (size_t i = first, end = s->arcs.n; i < end; i++) {
        int next = shrink_from(s, s->arcs.at[i].next, depth + 1);
        s->arcs.at[i].next = next;
    }
    if (!s->gave_up)
        s->number[state] = state_for(s, first, is_final, depth == 0);
    s->arcs.n = first;
    return s->number[state];
}

machine *optimize(machine *m)
{
    if (machine_start(m) < 0)
        return m;
    size_t n = (size_t)machine_n_states(m);
    shrinker s = {.old = m, .fresh = machine_new(), .is_deterministic = true};
    s.number = allocate(n, sizeof *s.number);
    s.closure = allocate(n, sizeof *s.closure);
    for (size_t i = 0; i < n; i++)
        s.number[i] = UNSEEN;
    bool has_paths = shrink_from(&s, machine_start(m), 0) != DEAD;
    mem_free(s.number);
    mem_free(s.closure);
    VEC_FREE(s.arcs);
    dict_free(&s.tails);
    machine_free(s.gave_up ? s.fresh : m);
    if (s.gave_up || !has_paths)
        return machine_optimize(s.gave_up ? m : s.fresh);
    /* Once it is deterministic, merging equal tails again makes it minimal. */
    return s.is_deterministic ? s.fresh : optimize(machine_determinize(s.fresh));
}
