/* From counts to rates. */
#include <math.h>

#include "toolkit/score/metrics/metrics.h"

const char *const metric_names[N_METRICS] = {
    "wer",      "cer",    "ser",       "mer",         "wil",  "bleu",  "chrf",
    "entities", "recall", "precision", "punctuation", "case", "cpwer", "tcpwer"};

const share metric_shares[N_METRICS] = {
    [METRIC_ENTITIES] = {COUNT_RIGHT_ENTITIES, COUNT_ENTITIES, "right_entities", "all_entities"},
    [METRIC_RECALL] = {COUNT_TERMS_FOUND, COUNT_TERMS, "terms_found", "terms_said"},
    [METRIC_PRECISION] = {COUNT_TERMS_FOUND, COUNT_TERMS_HEARD, NULL, "terms_heard"},
    [METRIC_PUNCTUATION] = {COUNT_MARK_ERRORS, COUNT_MARKS, "mark_errors", "marks"},
    [METRIC_CASE] = {COUNT_CASE_ERRORS, COUNT_CASED_WORDS, "case_errors", "cased_words"},
    [METRIC_CPWER] = {COUNT_CP_ERRORS, COUNT_MEETING_WORDS, "cpwer_errors", "cpwer_words"},
    [METRIC_TCPWER] = {COUNT_TCP_ERRORS, COUNT_MEETING_WORDS, "tcpwer_errors", "tcpwer_words"}};

_Static_assert((int)COUNT_FORGIVEN == (int)SAYSO_COUNT_FORGIVEN, "sayso.h gives its place");
_Static_assert((int)COUNT_END <= (int)SAYSO_N_COUNTS, "sayso_counts holds every statistic");

/* With an empty reference each inserted word is 100%, as in jiwer. */
static double percent(uint64_t part, uint64_t whole)
{
    return 100.0 * (double)part / (double)(whole ? whole : 1);
}

/* sacreBLEU's corpus score, with its "exp" smoothing. */
static double bleu(const uint64_t *n)
{
    double log_sum = 0;
    double smoothing = 1;
    if (!n[COUNT_BLEU_MATCHES] || !n[COUNT_BLEU_NGRAMS + BLEU_ORDER - 1])
        return 0;
    for (int i = 0; i < BLEU_ORDER; i++) {
        double matches = (double)n[COUNT_BLEU_MATCHES + i];
        log_sum +=
            log((matches > 0 ? matches : (smoothing /= 2)) / (double)n[COUNT_BLEU_NGRAMS + i]);
    }
    double brevity = 1 - (double)n[COUNT_BLEU_REF_WORDS] / (double)n[COUNT_BLEU_NGRAMS];
    return 100 * exp(fmin(brevity, 0) + log_sum / BLEU_ORDER);
}

static double chrf(const uint64_t *n)
{
    double precision = 0;
    double recall = 0;
    int n_orders = 0;
    for (int i = 0; i < CHRF_ORDER; i++) {
        if (n[COUNT_CHRF_HYP + i] && n[COUNT_CHRF_REF + i]) {
            precision += percent(n[COUNT_CHRF_MATCHES + i], n[COUNT_CHRF_HYP + i]);
            recall += percent(n[COUNT_CHRF_MATCHES + i], n[COUNT_CHRF_REF + i]);
            n_orders++;
        }
    }
    return recall > 0 ? 5 * precision * recall / (4 * precision + recall) / n_orders : 0;
}

double counts_metric(const sayso_counts *counts, metric m)
{
    const uint64_t *n = counts->n;
    uint64_t hits = n[SAYSO_COUNT_HITS];
    uint64_t errors = n[SAYSO_COUNT_WORD_ERRORS];
    uint64_t heard = hits + n[SAYSO_COUNT_SUBSTITUTIONS] + n[SAYSO_COUNT_INSERTIONS];
    switch (m) {
    case METRIC_WER:
        return percent(errors, n[SAYSO_COUNT_WORDS]);
    case METRIC_CER:
        return percent(n[SAYSO_COUNT_CHAR_ERRORS], n[SAYSO_COUNT_CHARS]);
    case METRIC_SER:
        return percent(n[SAYSO_COUNT_WRONG_UTTERANCES], n[SAYSO_COUNT_UTTERANCES]);
    case METRIC_MER:
        return percent(errors, hits + errors);
    case METRIC_WIL:
        return errors ? 100 - percent(hits, n[SAYSO_COUNT_WORDS]) * percent(hits, heard) / 100 : 0;
    case METRIC_BLEU:
        return bleu(n);
    case METRIC_CHRF:
        return chrf(n);
    default:
        return n[metric_shares[m].whole]
                   ? percent(n[metric_shares[m].part], n[metric_shares[m].whole])
                   : NAN;
    }
}

double sayso_counts_metric(const sayso_counts *counts, const char *name)
{
    for (int m = 0; m < N_METRICS; m++)
        if (strcmp(name, metric_names[m]) == 0)
            return counts_metric(counts, (metric)m);
    return NAN;
}
