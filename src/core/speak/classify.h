/* Finding the next span of a text: which rule wins it, and what that rule says. */
#ifndef SAYSO_CORE_SPEAK_CLASSIFY_H
#define SAYSO_CORE_SPEAK_CLASSIFY_H

#include "core/rules/language.h"
#include "core/rules/shape.h"
#include "core/rules/template.h"

typedef enum verdict {
    VERDICT_WON,
    VERDICT_OUTRANKED, /* it could have been said, but an earlier candidate won */
    VERDICT_STYLE,     /* its `when` asks for another style */
    VERDICT_CONDITION, /* one of its conditions failed */
    VERDICT_NO_PATH    /* no template could say its fields */
} verdict;

/* A rule whose pattern matched, and what became of it. All of it is borrowed from the classifier
 * until the next span. */
typedef struct candidate {
    const pack_rule *rule;
    size_t start, end;
    verdict verdict;
    const pack_condition *failed_condition;
    bool cuts_number; /* it takes the 5 of "5.7" */
    /* The rest is set if it won or was outranked. */
    bool keeps_dot;   /* its final dot ends the sentence too */
    bool is_verbatim; /* the lexicon has said that nothing may change its words */
    slice written;    /* folded */
    const fields *fields;
    slice spoken;
    uint32_t rival; /* string, or 0: another class that it may well be, which makes it a guess */
} candidate;

/* How far past the winner to look. Each costs more than the one before. */
typedef enum classify_depth {
    CLASSIFY_WINNER,
    CLASSIFY_RIVAL,  /* as far as its rival, if it has one */
    CLASSIFY_EQUALS, /* every rule that can say the same span */
    CLASSIFY_ALL     /* the shorter matches too, and the rules that fail */
} classify_depth;

/* What one candidate borrows. */
typedef struct candidate_store {
    buf folded, said;
    fields fields;
} candidate_store;

/* One thread's working memory: zeros, then classifier_begin() for each text. */
typedef struct classifier {
    const language *lang;
    classify_depth depth;
    VEC(candidate) candidates; /* for the latest span, in order of rank */

    shape_matcher shapes;
    shape_points matches;
    VEC(candidate_store *) stores;
    size_t n_said; /* of the candidates; each has a store */
    field_splitter *splitter;
    walker walker;
    buf folded_neighbour;
    user_search user;
    struct classifier *inner; /* for what the lexicon says */
} classifier;

void classifier_begin(classifier *c, const language *lang, slice text, bool final);

/* Finds the first span at or after pos. If there is none, winner->rule is NULL, and winner->start
 * is how far the text is known to be plain: its end, unless more text could still make a span.
 * With CLASSIFY_ALL it also stops after a place where every candidate has failed. */
sayso_status classifier_next(classifier *c, size_t pos, candidate *winner, sayso_error *error);

/* The same without the user's lexicon, for spans that end by `stop`. */
sayso_status classifier_next_by_grammar(classifier *c, size_t pos, size_t stop, candidate *winner,
                                        sayso_error *error);

/* Gives the span to the first of c->candidates that can be said, if there is one. */
void classifier_choose(classifier *c, candidate *winner);

/* Whether a winner only shields its text from other rules, and says it as it is written. A last
 * resort shields nothing, so what it copies is the folded text: a hyphen for a minus sign. */
static inline bool candidate_is_unchanged(const candidate *winner)
{
    return slice_equals(winner->written, winner->spoken) &&
           (!winner->rule->is_last_resort || winner->written.len == winner->end - winner->start);
}

/* Whether the grammar says that the rule guesses, where none of its cues holds. */
static inline bool rule_may_guess(const pack_rule *rule)
{
    return rule->guess && rule->guess != PACK_NONE;
}

void classifier_free(classifier *c);

/* Words a failure of the engine, in the work of a rule. */
sayso_status classifier_report(const pack *p, const pack_rule *rule, sayso_status status,
                               sayso_error *error);

#endif
