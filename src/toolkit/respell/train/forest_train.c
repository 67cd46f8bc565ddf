/* Gradient boosting on histograms, with a softmax over each group. */
#include <math.h>
#include <stdlib.h>

#include "toolkit/respell/forest.h"
#include "toolkit/respell/tally.h"

enum { N_TREES = 128, N_BINS = 32, N_SAMPLED_VALUES = 4096, MAX_FEATURES = 96 };

#define RATE 0.12F
#define SHRINKAGE 8.0F /* added to a leaf's curvature, so that few rows move it little */
#define MIN_CURVATURE 1.0F
#define FEATURE_SHARE 0.4F   /* of the features, offered to each tree */
#define ALWAYS_SAMPLED 0.15F /* a row with a smaller slope is sampled in proportion to it */

typedef struct sums {
    float slope, curvature;
} sums;

typedef struct sampled_row {
    uint32_t row, fork;
    sums sums;
} sampled_row;

typedef struct booster {
    const forest_examples *examples;
    size_t n_rows, n_features;
    uint64_t seed;
    float limits[MAX_FEATURES][N_BINS];
    uint8_t *bins; /* by row, then feature */
    float *scores, *chances;
    sampled_row *sample;
    size_t n_sampled;
    uint8_t offered[MAX_FEATURES];
    size_t n_offered;
    sums histograms[FOREST_LEAVES / 2][MAX_FEATURES][N_BINS];
    uint8_t fork_bins[FOREST_LEAVES];
} booster;

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* Each bin takes an equal share of the values that the bins before it left. */
static void bin_feature(booster *b, size_t feature)
{
    const float *column = b->examples->rows.at + feature;
    float values[N_SAMPLED_VALUES];
    size_t n = b->n_rows < N_SAMPLED_VALUES ? b->n_rows : N_SAMPLED_VALUES;
    for (size_t i = 0; i < n; i++)
        values[i] = column[i * b->n_rows / n * b->n_features];
    qsort(values, n, sizeof *values, compare_floats);
    float *limits = b->limits[feature];
    for (size_t bin = 0, at = 0; bin < N_BINS; bin++) {
        at += (n - at) / (N_BINS - bin);
        limits[bin] = at < n ? values[at] : INFINITY;
        while (at < n && values[at] <= limits[bin])
            at++;
    }
}

static void bin_rows(booster *b)
{
    const float *value = b->examples->rows.at;
    uint8_t *out = b->bins;
    for (size_t row = 0; row < b->n_rows; row++) {
        b->scores[row] = *value;
        for (size_t feature = 0; feature < b->n_features; feature++, value++) {
            size_t bin = 0;
            for (size_t step = N_BINS / 2; step; step /= 2)
                bin += step * (*value > b->limits[feature][bin + step - 1]);
            *out++ = (uint8_t)bin;
        }
    }
}

static void draw_sample(booster *b)
{
    memcpy(b->chances, b->scores, b->n_rows * sizeof *b->scores);
    b->n_sampled = 0;
    VEC_EACH (group, b->examples->groups) {
        float *chances = b->chances + group->first_row;
        forest_chances(chances, group->n_rows);
        for (uint32_t i = 0; i < group->n_rows; i++) {
            float slope = (float)(i == group->right) - chances[i];
            float share = fabsf(slope) < ALWAYS_SAMPLED ? fabsf(slope) / ALWAYS_SAMPLED : 1;
            if (next_chance(&b->seed) < share)
                b->sample[b->n_sampled++] =
                    (sampled_row){group->first_row + i,
                                  1,
                                  {slope / share, chances[i] * (1 - chances[i]) / share}};
        }
    }
    b->n_offered = 0;
    for (size_t feature = 0; feature < b->n_features; feature++)
        if (next_chance(&b->seed) < FEATURE_SHARE)
            b->offered[b->n_offered++] = (uint8_t)feature;
}

static void add_sums(sums *to, sums more)
{
    to->slope += more.slope;
    to->curvature += more.curvature;
}

static float worth(sums s)
{
    return s.slope * s.slope / (s.curvature + SHRINKAGE);
}

/* A fork that gains nothing sends every row to the left. */
static void choose_fork(booster *b, forest_tree *tree, size_t fork, size_t level_start)
{
    float best = 1;
    tree->forks[fork].limit = INFINITY;
    b->fork_bins[fork] = N_BINS;
    for (size_t i = 0; i < b->n_offered; i++) {
        const sums *bins = b->histograms[fork - level_start][i];
        sums all = {0}, left = {0};
        for (size_t bin = 0; bin < N_BINS; bin++)
            add_sums(&all, bins[bin]);
        for (size_t bin = 0; bin + 1 < N_BINS; bin++) {
            add_sums(&left, bins[bin]);
            sums right = {all.slope - left.slope, all.curvature - left.curvature};
            if (left.curvature < MIN_CURVATURE || right.curvature < MIN_CURVATURE)
                continue;
            float gain = worth(left) + worth(right) - worth(all);
            if (gain > best) {
                best = gain;
                tree->forks[fork].feature = b->offered[i];
                tree->forks[fork].limit = b->limits[b->offered[i]][bin];
                b->fork_bins[fork] = (uint8_t)bin;
            }
        }
    }
}

static uint32_t descend(const booster *b, const forest_tree *tree, size_t row, uint32_t fork)
{
    return 2 * fork +
           (b->bins[row * b->n_features + tree->forks[fork].feature] > b->fork_bins[fork]);
}

static void grow_tree(booster *b, forest_tree *tree)
{
    sampled_row *end = b->sample + b->n_sampled;
    for (size_t level_start = 1; level_start < FOREST_LEAVES; level_start *= 2) {
        for (size_t i = 0; i < level_start; i++)
            memset(b->histograms[i], 0, b->n_offered * sizeof b->histograms[i][0]);
        for (const sampled_row *r = b->sample; r < end; r++) {
            const uint8_t *bins = b->bins + r->row * b->n_features;
            sums(*histogram)[N_BINS] = b->histograms[r->fork - level_start];
            sums more = r->sums;
            for (size_t i = 0; i < b->n_offered; i++)
                add_sums(&histogram[i][bins[b->offered[i]]], more);
        }
        for (size_t fork = level_start; fork < 2 * level_start; fork++)
            choose_fork(b, tree, fork, level_start);
        for (sampled_row *r = b->sample; r < end; r++)
            r->fork = descend(b, tree, r->row, r->fork);
    }
    sums leaves[FOREST_LEAVES] = {0};
    for (const sampled_row *r = b->sample; r < end; r++)
        add_sums(&leaves[r->fork - FOREST_LEAVES], r->sums);
    for (size_t i = 0; i < FOREST_LEAVES; i++)
        tree->leaves[i] =
            RATE * fmaxf(-4, fminf(4, leaves[i].slope / (leaves[i].curvature + SHRINKAGE)));
}

static void add_to_scores(booster *b, const forest_tree *tree)
{
    for (size_t row = 0; row < b->n_rows; row++) {
        uint32_t fork = 1;
        for (int depth = 0; depth < FOREST_DEPTH; depth++)
            fork = descend(b, tree, row, fork);
        b->scores[row] += tree->leaves[fork - FOREST_LEAVES];
    }
}

static void boost(booster *b, buf *out)
{
    for (size_t feature = 0; feature < b->n_features; feature++)
        bin_feature(b, feature);
    bin_rows(b);
    for (int i = 0; i < N_TREES; i++) {
        forest_tree tree = {0};
        draw_sample(b);
        grow_tree(b, &tree);
        add_to_scores(b, &tree);
        buf_add(out, &tree, sizeof tree);
    }
}

void forest_train(const forest_examples *examples, buf *out)
{
    if (!examples->rows.n)
        return;
    booster *b = mem_new(1, sizeof *b);
    if (!b) {
        out->failed = true;
        return;
    }
    b->examples = examples;
    b->n_features = examples->n_features;
    b->n_rows = examples->rows.n / b->n_features;
    b->bins = mem_new(b->n_rows, b->n_features);
    b->scores = mem_new(b->n_rows, sizeof *b->scores);
    b->chances = mem_new(b->n_rows, sizeof *b->chances);
    b->sample = mem_new(b->n_rows, sizeof *b->sample);
    if (b->bins && b->scores && b->chances && b->sample)
        boost(b, out);
    else
        out->failed = true;
    mem_free(b->bins);
    mem_free(b->scores);
    mem_free(b->chances);
    mem_free(b->sample);
    mem_free(b);
}
