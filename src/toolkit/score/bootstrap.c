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
        for (int m = 0; m < N_METRICS; m++) {
            /* A sample may hold none of the rare things that a metric counts. */
            double value = evaluation_has_by_row(e, m) ? counts_metric(&sum, (metric)m) : 0;
            samples[m * e->n_resamples + k] =
                isnan(value) ? counts_metric(&system->total, (metric)m) : value;
        }
    }
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* p is how often the difference, moved to a mean of nothing, is as large as the one that was seen.
 */
static double p_of(const double *samples, const double *baseline, size_t n, double difference)
{
    size_t n_as_large = 1;
    for (size_t k = 0; k < n; k++)
        n_as_large += fabs(samples[k] - baseline[k] - difference) >= fabs(difference);
    return isnan(difference) ? NAN : (double)n_as_large / (double)(n + 1);
}

bool evaluation_resample(sayso_evaluation *e)
{
    size_t n = e->n_resamples;
    double *baseline = mem_new((2 * N_METRICS + 2) * n, sizeof *baseline);
    if (!baseline)
        return false;
    double *samples = baseline + n * N_METRICS;
    double *leaders = samples + n * N_METRICS;
    VEC_EACH (system, e->systems) {
        resample(e, system, samples);
        if (system == e->systems.at)
            memcpy(baseline, samples, n * N_METRICS * sizeof *samples);
        for (size_t rank = 0; rank < 2 && rank < e->ranking.n; rank++)
            if (system == &e->systems.at[e->ranking.at[rank]])
                memcpy(leaders + rank * n, samples + evaluation_first_metric(e) * n,
                       n * sizeof *samples);
        for (int m = 0; m < N_METRICS; m++) {
            double *own = samples + m * n;
            double p = p_of(own, baseline + m * n, n,
                            counts_metric(&system->total, (metric)m) -
                                counts_metric(&e->systems.at->total, (metric)m));
            qsort(own, n, sizeof *own, ascending);
            system->estimates[m] = (estimate){own[n / 40], own[n - 1 - n / 40], p};
        }
    }
    if (e->ranking.n > 1)
        e->lead_p =
            p_of(leaders, leaders + n, n, evaluation_ranked(e, 0) - evaluation_ranked(e, 1));
    mem_free(baseline);
    return true;
}
