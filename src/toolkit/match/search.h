/* Scoring the entries of a model against a phrase. */
#ifndef SAYSO_TOOLKIT_MATCH_SEARCH_H
#define SAYSO_TOOLKIT_MATCH_SEARCH_H

#include "toolkit/match/model.h"
#include "toolkit/match/phrase.h"

typedef struct match_hit {
    uint32_t entry;
    float score; /* above 0, and at most 1 */
} match_hit;

/* A sum for each target of an index, which costs only as much as the targets that are touched. */
typedef struct match_sums {
    struct match_sum {
        float total;
        float last;     /* what the latest word of the phrase added */
        uint32_t stamp; /* which word that was */
    } * at;
    uint32_t *touched;
    size_t n_touched;
} match_sums;

/* One thread's working memory, for one model. Zero it once and reuse it. */
typedef struct match_search {
    phrase phrase;
    match_sums sums[MATCH_N_INDEXES];
    struct match_nearest {
        float by_source[MATCH_PAIR + 1], votes;
        float context; /* the cosine of its pool and the phrase's context */
    } * nearest;       /* for each entry */
    uint32_t stamp;
    float square; /* of the length of the vector of the text being added */
    VEC(match_hit) hits;
} match_search;

/* Puts every entry that is like the phrase at all in s->hits, in no order. False if memory ran out.
 */
bool match_search_run(match_search *s, const match_model *m, slice text, slice context);

/* How many hits are wanted, and the least score for one. */
typedef struct match_cutoff {
    size_t top;
    float min_score;
} match_cutoff;

/* From the options "top" and "min-score". */
sayso_status match_cutoff_read(match_cutoff *cutoff, const sayso_options *options,
                               sayso_error *error);

/* Leaves only those hits, the best first. */
void match_search_keep(match_search *s, match_cutoff cutoff);

/* Equal scores go to the entry that the taxonomy lists first. */
static inline bool match_hit_beats(match_hit a, match_hit b)
{
    return a.score > b.score || (a.score == b.score && a.entry < b.entry);
}

void match_search_free(match_search *s);

#endif
