/* Choosing which pairs of nodes are worth trying in a long alignment. */
#include <math.h>

#include "core/text/limit.h"
#include "toolkit/score/compare/align.h"

static const graph_arc *default_arc(const graph *g, size_t position)
{
    return &g->arcs.at[g->path.at[position]];
}

/* Far from every error, no other reading can do better than the default ones. */
static bool is_settled(const aligner *a, size_t word)
{
    const size_t far = 2 * (size_t)LIMIT_SCORE_BAND_WORDS;
    return word >= far && word + far < a->guide.n &&
           a->errors_before.at[word - far] == a->errors_before.at[word + far];
}

bool band_along_guide(aligner *a, const graph *ref, const graph *hyp)
{
    if (!VEC_RESERVE(a->rows, (size_t)ref->last_node + 1))
        return false;
    for (uint32_t node = 0, i = 0; node <= ref->last_node; node++) {
        band_row row = {0, hyp->last_node, 0};
        while (i < ref->path.n && default_arc(ref, i)->to <= node)
            i++;
        size_t reach = is_settled(a, i) ? 1 : LIMIT_SCORE_BAND_WORDS;
        size_t low = i > reach ? a->guide.at[i - reach] : 0;
        size_t high = i + reach < ref->path.n ? a->guide.at[i + reach] : hyp->path.n;
        if (low)
            row.first = default_arc(hyp, low - 1)->from;
        if (high < hyp->path.n)
            row.last = default_arc(hyp, high)->to;
        a->rows.at[node] = row;
    }
    return true;
}

static graph_span *span_at(const graph *g, size_t position)
{
    uint32_t span = default_arc(g, position)->span;
    return span ? &g->spans.at[span - 1] : NULL;
}

static bool is_long(const graph_span *span)
{
    return span && span->n_words > LIMIT_SCORE_SPAN_WORDS;
}

bool band_thin_long_spans(const aligner *a, graph *ref, graph *hyp)
{
    if ((uint64_t)ref->last_node * hyp->last_node <= LIMIT_SCORE_FREE_CELLS)
        return true;
    for (size_t i = 0; i < ref->path.n + hyp->path.n; i++) {
        graph_span *span = i < ref->path.n ? span_at(ref, i) : span_at(hyp, i - ref->path.n);
        if (span)
            span->n_words++;
    }
    bool has_any = false;
    for (size_t i = 0; i < ref->path.n && a->guide.at[i] < hyp->path.n; i++) {
        graph_span *said = span_at(ref, i);
        graph_span *heard = span_at(hyp, a->guide.at[i]);
        if (is_long(said) && is_long(heard))
            has_any = said->keeps_only_default = heard->keeps_only_default = true;
    }
    return !has_any || (graph_drop_readings(ref) && graph_drop_readings(hyp));
}

/* Times are decimals, so two that differ by less than this are the same. */
static const double INSTANT = 1e-9;

static interval time_of(const graph *g, const graph_arc *arc, bool is_hyp, double collar)
{
    interval first = g->times.at[arc->token];
    interval last = g->times.at[arc->token + (arc->n_tokens ? arc->n_tokens - 1 : 0)];
    if (is_hyp) {
        first.start = (first.start + first.end) / 2 - collar + INSTANT;
        last.end = (last.start + last.end) / 2 + collar - INSTANT;
    }
    return (interval){first.start, last.end};
}

/* A node's reach starts with the earliest arc that leads to it or beyond, and ends with the latest
 * that leaves it or an earlier one. Both rise with the node. */
static bool find_reach(aligner *a, const graph *g, bool is_hyp, double collar)
{
    if (!VEC_RESERVE(a->times[is_hyp], g->arcs.n + 1) ||
        !VEC_RESERVE(a->reach[is_hyp], (size_t)g->last_node + 1))
        return false;
    interval *reach = a->reach[is_hyp].at;
    double latest = -INFINITY;
    for (uint32_t node = 0; node <= g->last_node; node++)
        reach[node].start = node ? INFINITY : -INFINITY;
    for (uint32_t node = 0; node <= g->last_node; node++) {
        GRAPH_EACH (arc, g, node) {
            interval time =
                arc->word == NO_WORD ? (interval){latest, latest} : time_of(g, arc, is_hyp, collar);
            a->times[is_hyp].at[arc - g->arcs.at] = time;
            latest = fmax(latest, fmax(time.start, time.end));
            reach[arc->to].start = fmin(reach[arc->to].start, fmin(time.start, time.end));
        }
        reach[node].end = node < g->last_node ? latest : INFINITY;
    }
    for (uint32_t node = g->last_node; node > 0; node--)
        reach[node - 1].start = fmin(reach[node - 1].start, reach[node].start);
    return true;
}

/* Two nodes are tried if their reaches touch, which loses no alignment. */
bool band_along_times(aligner *a, const graph *ref, const graph *hyp, double collar)
{
    if (!VEC_RESERVE(a->rows, (size_t)ref->last_node + 1) || !find_reach(a, ref, false, collar) ||
        !find_reach(a, hyp, true, collar))
        return false;
    const interval *heard = a->reach[1].at;
    band_row row = {0};
    for (uint32_t node = 0; node <= ref->last_node; node++) {
        interval said = a->reach[0].at[node];
        while (row.first < hyp->last_node && heard[row.first].end < said.start)
            row.first++;
        while (row.last < hyp->last_node && heard[row.last + 1].start <= said.end)
            row.last++;
        a->rows.at[node] = row;
    }
    return true;
}
