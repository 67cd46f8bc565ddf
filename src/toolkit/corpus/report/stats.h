/* What a corpus job has done, gathered in the order of the input, in bounded memory. */
#ifndef SAYSO_TOOLKIT_CORPUS_REPORT_STATS_H
#define SAYSO_TOOLKIT_CORPUS_REPORT_STATS_H

#include "toolkit/corpus/batch.h"

enum { STATS_EXAMPLES = 3, STATS_CODE_POINTS = 0x110000, STATS_LISTED_TOKENS = 50 };

/* For a change, the text before and after; for a reject, the row and what is wrong with it. */
typedef struct stats_example {
    const char *file; /* borrowed from the job */
    size_t line;
    extent first, second; /* in `texts` */
} stats_example;

typedef struct stats_group {
    const char *step, *name; /* of a repair or a class; borrowed from the pipeline */
    size_t count, n_examples;
    stats_example examples[STATS_EXAMPLES];
} stats_group;

typedef struct stats_token {
    size_t count;
    slice text; /* filled in when they are sorted */
} stats_token;

typedef struct stats_character {
    size_t before, after;
} stats_character;

/* Zeroed, it is empty. */
typedef struct stats {
    sayso_progress totals;
    stats_group rejects[N_REASONS];
    buf texts;

    /* The rest is gathered only for a report or a dry run. */
    key_set change_keys, token_keys;
    VEC(stats_group) changes;
    VEC(stats_token) tokens;
    stats_character *characters; /* by code point */
    buf key;
} stats;

/* False if memory ran out. */
bool stats_add(stats *s, const batch *b, const batch_row *row, bool in_full);

/* Puts the commonest changes and tokens first. Nothing can be added afterwards. */
void stats_sort(stats *s);

void stats_free(stats *s);

/* Each adds sorted stats in one form. docs/reference/formats.md describes them. */
void stats_add_summary(buf *out, const stats *s, const sayso_job *job, const char *rejects_name);
void stats_add_json(buf *out, const stats *s, const sayso_job *job);
void stats_add_html(buf *out, const stats *s, const sayso_job *job);

#endif
