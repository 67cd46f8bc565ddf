/* The metrics, and where sayso_counts keeps what they are worked out from. */
#ifndef SAYSO_TOOLKIT_SCORE_METRICS_METRICS_H
#define SAYSO_TOOLKIT_SCORE_METRICS_METRICS_H

#include "toolkit/score/compare/graph.h"

/* In the order of metric_names. */
typedef enum metric {
    METRIC_WER,
    METRIC_CER,
    METRIC_SER,
    METRIC_MER,
    METRIC_WIL,
    METRIC_BLEU,
    METRIC_CHRF,
    METRIC_ENTITIES,
    METRIC_RECALL,
    METRIC_PRECISION,
    METRIC_PUNCTUATION,
    METRIC_CASE,
    METRIC_CPWER,
    METRIC_TCPWER,
    N_METRICS
} metric;

extern const char *const metric_names[N_METRICS];

/* Sets of metrics, with a bit for each. */
enum {
    USUAL_METRICS = (1 << METRIC_ENTITIES) - 1, /* what "all" means */
    TERM_METRICS = 1 << METRIC_RECALL | 1 << METRIC_PRECISION,
    WORD_METRICS = ((1 << METRIC_BLEU) - 1) | 1 << METRIC_ENTITIES | TERM_METRICS, /* they align */
    MARK_METRICS = 1 << METRIC_PUNCTUATION | 1 << METRIC_CASE,
    MEETING_METRICS = 1 << METRIC_CPWER | 1 << METRIC_TCPWER, /* no utterance has its own */
    GAIN_METRICS = 1 << METRIC_BLEU | 1 << METRIC_CHRF | 1 << METRIC_ENTITIES | TERM_METRICS
};

enum { BLEU_ORDER = 4, CHRF_ORDER = 6 };

/* These follow the SAYSO_COUNT_* of sayso.h. Those of n-grams go by order. */
enum {
    COUNT_MARKS = SAYSO_COUNT_CHAR_ERRORS + 1, /* places where either side has one */
    COUNT_MARK_ERRORS,
    COUNT_CASED_WORDS,
    COUNT_CASE_ERRORS,
    COUNT_ENTITIES,
    COUNT_RIGHT_ENTITIES,
    COUNT_BLEU_REF_WORDS,
    COUNT_BLEU_MATCHES,
    COUNT_BLEU_NGRAMS = COUNT_BLEU_MATCHES + BLEU_ORDER,
    COUNT_CHRF_MATCHES = COUNT_BLEU_NGRAMS + BLEU_ORDER,
    COUNT_CHRF_HYP = COUNT_CHRF_MATCHES + CHRF_ORDER,
    COUNT_CHRF_REF = COUNT_CHRF_HYP + CHRF_ORDER,
    COUNT_FORGIVEN = COUNT_CHRF_REF + CHRF_ORDER, /* from AS_ACCENTS on */
    COUNT_TERMS = COUNT_FORGIVEN + END_EQUIVALENCES - 1,
    COUNT_TERMS_HEARD,
    COUNT_TERMS_FOUND,
    COUNT_MEETING_WORDS,
    COUNT_CP_ERRORS,
    COUNT_TCP_ERRORS,
    COUNT_END
};

/* A metric that is one count over another, with their names in JSON. */
typedef struct share {
    int part, whole;
    const char *part_name, *whole_name;
} share;

/* `whole` is 0 for the usual metrics. */
extern const share metric_shares[N_METRICS];

/* NaN for a share of nothing. */
double counts_metric(const sayso_counts *counts, metric m);

#endif
