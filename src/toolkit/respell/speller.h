/* Respelling a sentence: every token, and every run of tokens that may be one word, is a stretch
 * with candidates. The ranker gives each its chance, and the surest stretches are chosen. */
#ifndef SAYSO_TOOLKIT_RESPELL_SPELLER_H
#define SAYSO_TOOLKIT_RESPELL_SPELLER_H

#include "toolkit/respell/candidates.h"
#include "toolkit/respell/tokens.h"

typedef struct stretch {
    uint32_t first, end; /* tokens */
    uint32_t set;
    float by_gaps, chance; /* that it is one unit: by the chooser, and among all ways to cut */
    uint32_t choice;       /* in its set */
    float confidence;      /* below 0 if it may not be chosen */
} stretch;

/* What is known of a token, and of the gap before it. One more stands for the end. */
typedef struct place {
    uint32_t alone; /* the stretch of this token alone, which comes before the longer ones */
    float closes;
    double forward, backward;
    float best_worth;
    uint32_t best_stretch;             /* the last of the best way to get here */
    counted_key first_word, last_word; /* as first guessed */
    struct surroundings {
        float n_words, changed, surely_changed, letters, capitals;
    } before; /* sums over the tokens before it */
} place;

/* One thread's working memory, for one model. A zeroed one is ready. */
typedef struct speller {
    const respell_model *model;
    passage p;
    candidate_store store;
    VEC(stretch) stretches;
    VEC(place) places;
    VEC(uint32_t) chosen; /* stretches, in order */
    buf raw;
} speller;

/* Which changes are wanted. */
typedef struct speller_policy {
    float threshold;
    unsigned skipped_kinds; /* a bit for each change_kind */
    tally protected_words;  /* by key_of(KEY_RAW, the hash in lower case) */
} speller_policy;

/* Finds the stretches of a passage, which is borrowed. False if memory ran out. */
bool speller_read(speller *s, const respell_model *model, passage p);

/* Whether there is anything to decide about a stretch. */
bool speller_is_open(const speller *s, const stretch *st);

/* Fills in a row for each of its candidates. */
void speller_describe(const speller *s, const stretch *st, float rows[][N_FEATURES]);

/* Ranks the candidates of what was read, and fills in `chosen`. */
void speller_choose(speller *s, const speller_policy *policy);

static inline const candidate_set *speller_set(const speller *s, const stretch *st)
{
    return &s->store.sets.at[st->set];
}

static inline const candidate *speller_candidate(const speller *s, const stretch *st, size_t i)
{
    return &s->store.candidates.at[speller_set(s, st)->first + i];
}

void speller_free(speller *s);

#endif
