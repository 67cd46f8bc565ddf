/* Keeping a graph's nodes and arcs in order. */
#include "toolkit/score/compare/graph.h"

void graph_clear(graph *g)
{
    g->arcs.n = g->tokens.n = g->spans.n = g->times.n = g->detours.n = 0;
    g->last_node = 0;
    g->failed = false;
    buf_clear(&g->written);
}

uint32_t graph_add_detour(graph *g, uint32_t from)
{
    g->failed |= !VEC_PUSH(g->detours, from);
    return g->last_node + (uint32_t)g->detours.n;
}

static void place_detours(graph *g, uint32_t *numbers)
{
    memset(numbers, 0, (g->last_node + 1) * sizeof *numbers);
    VEC_EACH (from, g->detours)
        numbers[*from]++;
    for (uint32_t node = 0, next = 0; node <= g->last_node; node++)
        numbers[node] = (next += numbers[node] + 1) - 1;
    for (size_t i = g->detours.n; i-- > 0;)
        numbers[g->last_node + 1 + i] = numbers[g->detours.at[i]]--;
    VEC_EACH (arc, g->arcs) {
        arc->from = numbers[arc->from];
        arc->to = numbers[arc->to];
    }
    g->last_node += (uint32_t)g->detours.n;
    g->detours.n = 0;
}

bool graph_finish(graph *g)
{
    size_t n_nodes = g->last_node + 1 + g->detours.n;
    if (g->failed || g->written.failed || !VEC_RESERVE(g->first_arcs, n_nodes + 2) ||
        !VEC_RESERVE(g->arcs, 1) || !VEC_RESERVE(g->spare, g->arcs.n + 1) ||
        !VEC_RESERVE(g->path, n_nodes))
        return false;
    uint32_t *first = g->first_arcs.at;
    if (g->detours.n)
        place_detours(g, first);
    memset(first, 0, (n_nodes + 2) * sizeof *first);
    VEC_EACH (arc, g->arcs)
        first[arc->from + 2]++;
    for (size_t node = 2; node < n_nodes + 2; node++)
        first[node] += first[node - 1];
    VEC_EACH (arc, g->arcs)
        g->spare.at[first[arc->from + 1]++] = *arc;
    memcpy(g->arcs.at, g->spare.at, g->arcs.n * sizeof *g->arcs.at);

    g->path.n = 0;
    for (uint32_t node = 0; node != g->last_node; node = g->arcs.at[first[node]].to) {
        g->arcs.at[first[node]].flags |= ARC_DEFAULT;
        if (g->arcs.at[first[node]].word != NO_WORD)
            g->path.at[g->path.n++] = first[node];
    }
    return true;
}

bool graph_drop_readings(graph *g)
{
    /* Arcs are in order, so a node is known to be reached before it is left. */
    uint32_t *numbers = g->first_arcs.at;
    size_t n_kept = 0;
    memset(numbers, 0, (g->last_node + 1) * sizeof *numbers);
    numbers[0] = 1;
    VEC_EACH (arc, g->arcs) {
        bool is_dropped = arc->span && g->spans.at[arc->span - 1].keeps_only_default &&
                          !(arc->flags & ARC_DEFAULT) && !arc->why;
        if (numbers[arc->from] && !is_dropped) {
            numbers[arc->to] = 1;
            g->arcs.at[n_kept++] = *arc;
        }
    }
    g->arcs.n = n_kept;
    for (uint32_t node = 1; node <= g->last_node; node++)
        numbers[node] += numbers[node - 1];
    VEC_EACH (arc, g->arcs) {
        arc->from = numbers[arc->from] - 1;
        arc->to = numbers[arc->to] - 1;
    }
    g->last_node = numbers[g->last_node] - 1;
    return graph_finish(g);
}

void graph_free(graph *g)
{
    VEC_FREE(g->arcs);
    VEC_FREE(g->spare);
    VEC_FREE(g->tokens);
    VEC_FREE(g->spans);
    VEC_FREE(g->times);
    buf_free(&g->written);
    VEC_FREE(g->first_arcs);
    VEC_FREE(g->path);
    VEC_FREE(g->detours);
}
