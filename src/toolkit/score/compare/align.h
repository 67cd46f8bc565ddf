/* Finding the paths through two graphs that differ in the fewest words. */
#ifndef SAYSO_TOOLKIT_SCORE_COMPARE_ALIGN_H
#define SAYSO_TOOLKIT_SCORE_COMPARE_ALIGN_H

#include "toolkit/score/compare/graph.h"

typedef struct word_edit {
    uint32_t ref, hyp;           /* words, or NO_WORD */
    uint32_t ref_span, hyp_span; /* as in graph_arc */
    uint32_t ref_arc, hyp_arc;   /* in the graphs, on a side that has a word */
    sayso_edit_kind kind;
} word_edit;

typedef VEC(word_edit) word_edits;

/* The nodes of the hypothesis that are tried against one node of the reference. */
typedef struct band_row {
    uint32_t first, last;
    size_t first_cell;
} band_row;

/* One thread's working memory, zeros at first. */
typedef struct aligner {
    word_edits edits; /* the outcome */
    distance distance;
    symbols ref_keys, hyp_keys;
    symbols guide; /* for each word of the reference, the words of the hypothesis before it */
    symbols errors_before; /* and the errors before it, between the default readings */
    VEC(band_row) rows;
    VEC(uint64_t) costs;
    bool is_timed;                    /* the last alignment was */
    VEC(interval) times[2], reach[2]; /* of the reference and the hypothesis: by arc, and by node */
} aligner;

/* Aligns a->ref_keys with a->hyp_keys, each word of which is its own key. */
sayso_status align_words(aligner *a, size_t n_keys, sayso_error *error);

/* Aligns the default readings, which leaves their errors in a->distance, fills a->guide, and marks
 * the arcs that it paired. */
sayso_status align_defaults(aligner *a, graph *ref, graph *hyp, size_t n_keys, sayso_error *error);

/* Comes after it. The graphs may have changed, but not their default readings. */
sayso_status align_graphs(aligner *a, const graph *ref, const graph *hyp, sayso_error *error);

/* The same for graphs that have times, whose words meet only if the middle of the hypothesis's is
 * within `collar` seconds of the reference's. */
sayso_status align_timed(aligner *a, const graph *ref, const graph *hyp, double collar,
                         sayso_error *error);

/* ---- band.c: each gives false if memory ran out ---- */

/* In large graphs, leaves only their default readings to long spans that face one another, such as
 * two web addresses. It comes after align_defaults(). */
bool band_thin_long_spans(const aligner *a, graph *ref, graph *hyp);

/* These fill a->rows. */
bool band_along_guide(aligner *a, const graph *ref, const graph *hyp);
bool band_along_times(aligner *a, const graph *ref, const graph *hyp, double collar);

void aligner_free(aligner *a);

#endif
