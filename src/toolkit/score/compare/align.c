/* Dynamic programming over pairs of nodes. Long texts keep to a band around the alignment of their
 * default readings, which the bit-parallel method finds first. */
#include "toolkit/score/compare/align.h"

#include "core/text/error.h"
#include "core/text/limit.h"

/* Errors count in the high half of a cost. The low half breaks ties in favour of default readings:
 * "don't" against two wrong words is a substitution and an insertion, not two substitutions. */
#define COST_ERROR ((uint64_t)1 << 32)
#define COST_NEVER (UINT64_MAX / 2)

static const graph_arc no_arc = {.word = NO_WORD, .key = NO_WORD, .flags = ARC_DEFAULT};

/* A move along an arc of either graph, or of both. */
typedef struct move {
    const graph_arc *ref, *hyp;
    uint64_t cost; /* from here to the end */
} move;

static inline uint64_t cost_at(const aligner *a, uint32_t ref_node, uint32_t hyp_node)
{
    const band_row *row = &a->rows.at[ref_node];
    return hyp_node < row->first || hyp_node > row->last
               ? COST_NEVER
               : a->costs.at[row->first_cell + hyp_node - row->first];
}

static inline void try_move(move *best, const graph_arc *ref, const graph_arc *hyp, uint64_t cost)
{
    unsigned n_strays = !(ref->flags & ARC_DEFAULT) + !(hyp->flags & ARC_DEFAULT);
    if (ref->key != hyp->key && (ref->flags | hyp->flags) & ARC_MATCH_ONLY)
        return;
    cost += ref->key == hyp->key ? n_strays : COST_ERROR + 4 * n_strays;
    if (cost < best->cost)
        *best = (move){ref, hyp, cost};
}

static inline bool may_meet(const aligner *a, size_t ref_arc, size_t hyp_arc)
{
    return !a->is_timed || (a->times[0].at[ref_arc].start < a->times[1].at[hyp_arc].end &&
                            a->times[1].at[hyp_arc].start < a->times[0].at[ref_arc].end);
}

static inline move best_move(const aligner *a, const graph *ref, const graph *hyp, uint32_t i,
                             uint32_t j)
{
    move best = {&no_arc, &no_arc, i == ref->last_node && j == hyp->last_node ? 0 : COST_NEVER};
    GRAPH_EACH (r, ref, i) {
        GRAPH_EACH (h, hyp, j)
            if (r->word != NO_WORD && h->word != NO_WORD &&
                may_meet(a, (size_t)(r - ref->arcs.at), (size_t)(h - hyp->arcs.at)))
                try_move(&best, r, h, cost_at(a, r->to, h->to));
        try_move(&best, r, &no_arc, cost_at(a, r->to, j));
    }
    GRAPH_EACH (h, hyp, j)
        try_move(&best, &no_arc, h, cost_at(a, i, h->to));
    return best;
}

/* The node's one arc, if that is an ordinary word of the default reading; or else NULL. */
static inline const graph_arc *only_word(const graph *g, uint32_t node)
{
    const uint32_t *first = &g->first_arcs.at[node];
    const graph_arc *arc = g->arcs.at + first[0];
    bool is_only = first[1] - first[0] == 1 && arc->word != NO_WORD &&
                   (arc->flags & (ARC_DEFAULT | ARC_MATCH_ONLY)) == ARC_DEFAULT;
    return is_only ? arc : NULL;
}

static inline uint64_t lower(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Most cells lie between two such words, where the best move is that of plain edit distance. */
static void fill_row(aligner *a, const graph *ref, const graph *hyp, uint32_t i)
{
    band_row row = a->rows.at[i];
    const graph_arc *r = a->is_timed ? NULL : only_word(ref, i);
    for (uint32_t j = row.last + 1; j-- > row.first;) {
        const graph_arc *h = r ? only_word(hyp, j) : NULL;
        uint64_t *cost = &a->costs.at[row.first_cell + j - row.first];
        if (!h) {
            *cost = best_move(a, ref, hyp, i, j).cost;
            continue;
        }
        uint64_t of_both = cost_at(a, r->to, h->to) + (r->key != h->key) * COST_ERROR;
        uint64_t of_one = lower(cost_at(a, r->to, j), cost_at(a, i, h->to)) + COST_ERROR;
        *cost = lower(lower(of_both, COST_NEVER), of_one);
    }
}

static uint32_t place_of(const graph *g, const graph_arc *arc)
{
    return arc == &no_arc ? 0 : (uint32_t)(arc - g->arcs.at);
}

static bool add_edit(aligner *a, const graph *const *graphs, const graph_arc *ref,
                     const graph_arc *hyp)
{
    sayso_edit_kind kind = ref->key == hyp->key   ? SAYSO_EDIT_MATCH
                           : ref->word == NO_WORD ? SAYSO_EDIT_INSERTION
                           : hyp->word == NO_WORD ? SAYSO_EDIT_DELETION
                                                  : SAYSO_EDIT_SUBSTITUTION;
    return (ref->word == NO_WORD && hyp->word == NO_WORD) ||
           VEC_PUSH(a->edits,
                    (word_edit){ref->word, hyp->word, ref->span, hyp->span,
                                place_of(graphs[0], ref), place_of(graphs[1], hyp), kind});
}

static sayso_status align_keys(aligner *a, size_t n_keys, sayso_error *error)
{
    a->edits.n = 0;
    if (a->ref_keys.n > LIMIT_SCORE_WORDS || a->hyp_keys.n > LIMIT_SCORE_WORDS)
        return error_set(error, SAYSO_ERROR_LIMIT, "the utterance has more than %d words; split it",
                         LIMIT_SCORE_WORDS);
    return distance_align(&a->distance, &a->ref_keys, &a->hyp_keys, n_keys) &&
                   VEC_RESERVE(a->edits, a->distance.steps.len)
               ? SAYSO_OK
               : error_memory(error);
}

sayso_status align_words(aligner *a, size_t n_keys, sayso_error *error)
{
    sayso_status status = align_keys(a, n_keys, error);
    for (size_t k = 0, i = 0, j = 0; status == SAYSO_OK && k < a->distance.steps.len; k++) {
        sayso_edit_kind kind = (sayso_edit_kind)a->distance.steps.at[k];
        a->edits.at[a->edits.n++] =
            (word_edit){.ref = kind == SAYSO_EDIT_INSERTION ? NO_WORD : a->ref_keys.at[i++],
                        .hyp = kind == SAYSO_EDIT_DELETION ? NO_WORD : a->hyp_keys.at[j++],
                        .kind = kind};
    }
    return status;
}

static bool list_keys(const graph *g, symbols *keys)
{
    if (!VEC_RESERVE(*keys, g->path.n))
        return false;
    for (keys->n = 0; keys->n < g->path.n; keys->n++)
        keys->at[keys->n] = g->arcs.at[g->path.at[keys->n]].key;
    return true;
}

static const graph_arc *default_arc(const graph *g, size_t position)
{
    return position < g->path.n ? &g->arcs.at[g->path.at[position]] : &no_arc;
}

sayso_status align_defaults(aligner *a, graph *ref, graph *hyp, size_t n_keys, sayso_error *error)
{
    if (!list_keys(ref, &a->ref_keys) || !list_keys(hyp, &a->hyp_keys) ||
        !VEC_RESERVE(a->guide, ref->path.n) || !VEC_RESERVE(a->errors_before, ref->path.n))
        return error_memory(error);
    sayso_status status = align_keys(a, n_keys, error);
    a->guide.n = 0;
    for (uint32_t k = 0, j = 0, n_errors = 0; status == SAYSO_OK && k < a->distance.steps.len;
         k++) {
        char step = a->distance.steps.at[k];
        if (step == SAYSO_EDIT_MATCH) {
            ref->arcs.at[ref->path.at[a->guide.n]].flags |= ARC_PAIRED;
            hyp->arcs.at[hyp->path.at[j]].flags |= ARC_PAIRED;
        }
        if (step != SAYSO_EDIT_INSERTION) {
            a->errors_before.at[a->guide.n] = n_errors;
            a->guide.at[a->guide.n++] = j;
        }
        n_errors += step != SAYSO_EDIT_MATCH;
        j += step != SAYSO_EDIT_DELETION;
    }
    return status;
}

static bool is_chain(const graph *g)
{
    return g->arcs.n == g->path.n;
}

/* Takes the alignment of the default readings as it is. */
static bool follow_steps(aligner *a, const graph *ref, const graph *hyp)
{
    for (size_t k = 0, i = 0, j = 0; k < a->distance.steps.len; k++) {
        char step = a->distance.steps.at[k];
        if (!add_edit(a, (const graph *[]){ref, hyp},
                      step == SAYSO_EDIT_INSERTION ? &no_arc : default_arc(ref, i++),
                      step == SAYSO_EDIT_DELETION ? &no_arc : default_arc(hyp, j++)))
            return false;
    }
    return true;
}

/* An inserted word belongs to the reference's span if it lies inside it, or inside a span of the
 * hypothesis that began there. */
static void adopt_insertions(word_edits *edits)
{
    for (size_t i = 1, next = 0; i < edits->n; i++) {
        word_edit *e = &edits->at[i];
        if (e->kind != SAYSO_EDIT_INSERTION)
            continue;
        for (next = next > i ? next : i; next < edits->n && edits->at[next].ref == NO_WORD;)
            next++;
        if ((next < edits->n && edits->at[next].ref_span == e[-1].ref_span) ||
            (e->hyp_span && e->hyp_span == e[-1].hyp_span))
            e->ref_span = e[-1].ref_span;
    }
}

static sayso_status align_in_band(aligner *a, const graph *ref, const graph *hyp,
                                  sayso_error *error)
{
    size_t n_cells = 0;
    for (band_row *row = a->rows.at; row <= a->rows.at + ref->last_node; row++) {
        row->first_cell = n_cells;
        n_cells += row->last - row->first + 1;
    }
    if (n_cells > LIMIT_SCORE_CELLS)
        return error_set(error, SAYSO_ERROR_LIMIT,
                         "the utterance has too many readings to align; split it");
    if (!VEC_RESERVE(a->costs, n_cells))
        return error_memory(error);
    for (uint32_t i = ref->last_node + 1; i-- > 0;) {
        if (a->distance.is_cancelled)
            return SAYSO_ERROR_CANCELLED;
        fill_row(a, ref, hyp, i);
    }
    for (uint32_t i = 0, j = 0; i != ref->last_node || j != hyp->last_node;) {
        move best = best_move(a, ref, hyp, i, j);
        if (!add_edit(a, (const graph *[]){ref, hyp}, best.ref, best.hyp))
            return error_memory(error);
        i = best.ref == &no_arc ? i : best.ref->to;
        j = best.hyp == &no_arc ? j : best.hyp->to;
    }
    adopt_insertions(&a->edits);
    return SAYSO_OK;
}

sayso_status align_graphs(aligner *a, const graph *ref, const graph *hyp, sayso_error *error)
{
    a->is_timed = false;
    /* Silence loses the default reading, not the shortest. */
    if (!a->distance.n_errors || !hyp->arcs.n || (is_chain(ref) && is_chain(hyp)))
        return follow_steps(a, ref, hyp) ? SAYSO_OK : error_memory(error);
    return band_along_guide(a, ref, hyp) ? align_in_band(a, ref, hyp, error) : error_memory(error);
}

sayso_status align_timed(aligner *a, const graph *ref, const graph *hyp, double collar,
                         sayso_error *error)
{
    if (!hyp->arcs.n)
        return align_graphs(a, ref, hyp, error);
    a->is_timed = true;
    return band_along_times(a, ref, hyp, collar) ? align_in_band(a, ref, hyp, error)
                                                 : error_memory(error);
}

void aligner_free(aligner *a)
{
    VEC_FREE(a->edits);
    distance_free(&a->distance);
    VEC_FREE(a->ref_keys);
    VEC_FREE(a->hyp_keys);
    VEC_FREE(a->guide);
    VEC_FREE(a->errors_before);
    VEC_FREE(a->rows);
    VEC_FREE(a->costs);
    for (size_t side = 0; side < 2; side++) {
        VEC_FREE(a->times[side]);
        VEC_FREE(a->reach[side]);
    }
}
