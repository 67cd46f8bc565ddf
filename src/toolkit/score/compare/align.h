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
    VEC(band_row) rows;
    VEC(uint64_t) costs;
} aligner;

/* Aligns a->ref_keys with a->hyp_keys, each word of which is its own key. */
sayso_status align_words(aligner *a, size_t n_keys, sayso_error *error);

/* Aligns the default readings, which leaves their errors in a->distance, fills a->guide, and marks
 * the arcs that it paired. */
sayso_status align_defaults(aligner *a, graph *ref, graph *hyp, size_t n_keys, sayso_error *error);

/* Comes after it. The graphs may have gained arcs, but not nodes. */
sayso_status align_graphs(aligner *a, const graph *ref, const graph *hyp, sayso_error *error);

void aligner_free(aligner *a);

#endif
