/* Confidence intervals and paired tests, by resampling utterances (Bisani and Ney, 2004). */
#include <math.h>
#include <stdlib.h>

#include "toolkit/score/evaluation.h"

/* SplitMix64, which gives one sequence on every system. */
static size_t draw(uint64_t *state, size_t n)
{
    uint64_t z = *state += 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return (size_t)(((z ^ z >> 31) >> 32) * n >> 32);
}

/* Fills in each metric's row of samples. Every system starts from the seed, which pairs them. */
static void resample(const sayso_evaluation *e, const system_score *system, double *samples)
{
    size_t n_rows = evaluation_n_rows(e);
    size_t n_counts = e->n_counts;
    uint64_t state = e->seed;
    for (size_t k = 0; k < e->n_resamples; k++) {
        sayso_counts sum = {0};
        for (size_t row = 0; row < n_rows; row++) {
            const uint32_t *counts = &system->counts.at[draw(&state, n_rows) * n_counts];
            for (size_t i = 0; i < n_counts; i++)
                sum.n[i] += counts[i];
        }
        for (int m = 0; m < N_METRICS; m++)
            samples[m * e->n_resamples + k] = counts_metric(&sum, (metric)m);
    }
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* p is how often the difference, moved to a mean of nothing, is as large as the one that was seen.
 */
static estimate estimate_from(double *samples, const double *baseline, size_t n, double difference)
{
    size_t n_as_large = 1;
    for (size_t k = 0; k < n; k++)
        n_as_large += fabs(samples[k] - baseline[k] - difference) >= fabs(difference);
    qsort(samples, n, sizeof *samples, ascending);
    return (estimate){samples[n / 40], samples[n - 1 - n / 40],
                      (double)n_as_large / (double)(n + 1)};
}

bool evaluation_resample(sayso_evaluation *e)
{
    size_t n = e->n_resamples;
    double *baseline = mem_new(2 * n * N_METRICS, sizeof *baseline);
    if (!baseline)
        return false;
    double *samples = baseline + n * N_METRICS;
    VEC_EACH (system, e->systems) {
        resample(e, system, samples);
        if (system == e->systems.at)
            memcpy(baseline, samples, n * N_METRICS * sizeof *samples);
        for (int m = 0; m < N_METRICS; m++)
            system->estimates[m] =
                estimate_from(samples + m * n, baseline + m * n, n,
                              counts_metric(&system->total, (metric)m) -
                                  counts_metric(&e->systems.at->total, (metric)m));
    }
    mem_free(baseline);
    return true;
}
