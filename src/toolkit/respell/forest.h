/* The ranker: boosted decision trees that score the candidates of a group against each other. */
#ifndef SAYSO_TOOLKIT_RESPELL_FOREST_H
#define SAYSO_TOOLKIT_RESPELL_FOREST_H

#include "core/text/buf.h"
#include "core/text/vec.h"

enum { FOREST_DEPTH = 6, FOREST_LEAVES = 1 << FOREST_DEPTH };

/* The root is fork 1. Fork i leads to 2i, or to 2i + 1 if the feature is above the limit. */
typedef struct forest_tree {
    struct {
        uint32_t feature;
        float limit;
    } forks[FOREST_LEAVES];
    float leaves[FOREST_LEAVES];
} forest_tree;

typedef struct forest {
    const forest_tree *at;
    size_t n;
} forest;

/* False if a tree asks for a feature that there is not. */
bool forest_view(forest *trees, slice section, size_t n_features);

/* Feature 0 is the score to start from. */
float forest_score(forest trees, const float *features);

/* Turns a group's scores into chances. They leave room for "none of these", whose score is 0. */
void forest_chances(float *scores, size_t n);

typedef struct forest_group {
    uint32_t first_row, n_rows;
    uint32_t right; /* counted from first_row; n_rows if none is right */
} forest_group;

typedef struct forest_examples {
    size_t n_features;
    VEC(float) rows;
    VEC(forest_group) groups;
} forest_examples;

/* Adds forest_trees to `out`, whose `failed` tells of any failed allocation. */
void forest_train(const forest_examples *examples, buf *out);

#endif
