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
 * until the next candidate. */
typedef struct candidate {
    const pack_rule *rule;
    size_t start, end;
    verdict verdict;
    const pack_condition *failed_condition;
    /* The rest is set if it won or was outranked. */
    slice written; /* folded */
    const fields *fields;
    slice spoken;
    const pack_rule *rival; /* if asked for: a rule of another class that would say it otherwise */
    bool keeps_dot;         /* its final dot ends the sentence too */
} candidate;

/* One thread's working memory: zeros, then classifier_begin() for each text. */
typedef struct classifier {
    const language *lang;

    /* If set, every candidate is tried and shown to this, in order of rank. It may use a walker of
     * its own, but not the classifier's. */
    void (*observe)(void *context, const candidate *c);
    void *context;
    bool observes_shorter; /* than the winner; a long span has hundreds of those */
    bool finds_rivals;
    enum { PREFER_NONE, PREFER_CLASS, PREFER_REGARDLESS } preference; /* see prefer_class() */

    shape_matcher shapes;
    shape_points matches;
    VEC(uint32_t) rules;
    field_splitter *splitter;
    fields fields;
    walker walker;
    buf folded, folded_neighbour, said;
    user_search user;
    struct classifier *inner; /* for what the lexicon says */
} classifier;

void classifier_begin(classifier *c, const language *lang, slice text, bool final);

/* Finds the first span at or after pos. If there is none, winner->rule is NULL, and winner->start
 * is how far the text is known to be plain: its end, unless more text could still make a span. */
sayso_status classifier_next(classifier *c, size_t pos, candidate *winner, sayso_error *error);

/* The same without the user's lexicon, for spans that end by `stop`. */
sayso_status classifier_next_by_grammar(classifier *c, size_t pos, size_t stop, candidate *winner,
                                        sayso_error *error);

/* Whether a span ends with a dot that, by what follows, ends the sentence too. */
bool classifier_keeps_dot(classifier *c, const candidate *k);

/* Whether a winner only shields its text from other rules, and says it as it is written. A last
 * resort shields nothing, so what it copies is the folded text: a hyphen for a minus sign. */
static inline bool candidate_is_unchanged(const candidate *winner)
{
    return slice_equals(winner->written, winner->spoken) &&
           (!winner->rule->is_last_resort || winner->written.len == winner->end - winner->start);
}

void classifier_free(classifier *c);

/* Words a failure of the engine, in the work of a rule. */
sayso_status classifier_report(const pack *p, const pack_rule *rule, sayso_status status,
                               sayso_error *error);

#endif
