/* Scoring with decision trees. */
#include "toolkit/respell/forest.h"

#include <math.h>

enum { ABREAST = 8 };

bool forest_view(forest *trees, slice section, size_t n_features)
{
    *trees = (forest){(const forest_tree *)section.at, section.len / sizeof(forest_tree)};
    for (size_t i = 0; i < trees->n; i++)
        for (size_t fork = 0; fork < FOREST_LEAVES; fork++)
            if (trees->at[i].forks[fork].feature >= n_features)
                return false;
    return trees->n % ABREAST == 0;
}

/* Several trees are walked abreast, since each step waits for the one before. */
float forest_score(forest trees, const float *features)
{
    float score = features[0];
    for (size_t first = 0; first < trees.n; first += ABREAST) {
        const forest_tree *tree = trees.at + first;
        size_t at[ABREAST] = {1, 1, 1, 1, 1, 1, 1, 1};
        for (int depth = 0; depth < FOREST_DEPTH; depth++) {
#pragma GCC unroll 8
            for (int i = 0; i < ABREAST; i++)
                at[i] = 2 * at[i] +
                        (features[tree[i].forks[at[i]].feature] > tree[i].forks[at[i]].limit);
        }
#pragma GCC unroll 8
        for (int i = 0; i < ABREAST; i++)
            score += tree[i].leaves[at[i] - FOREST_LEAVES];
    }
    return score;
}

void forest_chances(float *scores, size_t n)
{
    float sum = 1;
    for (size_t i = 0; i < n; i++)
        sum += scores[i] = expf(scores[i] < 60 ? scores[i] : 60);
    for (size_t i = 0; i < n; i++)
        scores[i] /= sum;
}
