/* How a language is typed with another's letters, and noisy text made by those habits.
 * docs/guides/respell.md describes the rules, which are in lang/CODE/letters.tsv. */
#ifndef SAYSO_TOOLKIT_RESPELL_HABITS_H
#define SAYSO_TOOLKIT_RESPELL_HABITS_H

#include "core/text/buf.h"
#include "core/text/vec.h"
#include "sayso.h"

typedef struct habit_text {
    uint32_t start, len; /* in habits.texts */
    float weight;
} habit_text;

typedef struct habit {
    habit_text standard;
    bool at_start, at_end;  /* of a word */
    uint32_t first, n_ways; /* in habits.ways */
} habit;

/* A zeroed one is empty. */
typedef struct habits {
    VEC(habit) rules;
    VEC(habit_text) ways;
    buf texts;
} habits;

/* Reads the rules that the options "lang", "from" and "letters" name. Free them after a failure
 * too.
 */
sayso_status habits_read(habits *h, const sayso_options *options, sayso_error *error);

/* Adds a text as one writer, whom the seed stands for, might type it. `level` is the share of the
 * rules that this writer follows. */
void habits_apply(const habits *h, slice text, float level, uint64_t seed, buf *out);

void habits_free(habits *h);

#endif
