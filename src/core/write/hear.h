/* Reading rules backwards: parsing spoken words through the inverted maps of a rule's spoken
 * templates, and printing its written one. */
#ifndef SAYSO_CORE_WRITE_HEAR_H
#define SAYSO_CORE_WRITE_HEAR_H

#include "core/rules/language.h"
#include "core/rules/shape.h"
#include "core/rules/template.h"

/* One way in which a map read some words. */
typedef struct heard_value {
    feature_set features;
    uint32_t end;
    pack_range text; /* in hearer.texts */
} heard_value;

/* All the ways in which a map read the words at a place. Many rules start with the same map. */
typedef struct heard_call {
    feature_set features;
    uint32_t stamp, map, pos;
    pack_range values;
} heard_call;

/* A word of the text, and the rules worth trying at it. */
typedef struct heard_word {
    size_t start;
    const pack_word *entry;
    pack_rule_set rules;
} heard_word;

/* One thread's working memory: zeros, then hearer_begin() for each text. */
typedef struct hearer {
    const language *lang;
    shape_matcher shapes;
    walker walker;
    buf words;             /* the text in lower case with plain spaces, byte for byte as long */
    VEC(size_t) needed_at; /* for each rule, where its needed word next is; 0 if not yet sought */
    VEC(heard_word) batch; /* the words being worked through */
    size_t batch_at, batch_end; /* the next of them, and where in the text they stop being ready */
    size_t in_sight; /* a span that starts before this has all that it could take or look at */
    size_t stop;     /* no span goes past this */
    bool may_end_unspaced, skips_conditions; /* set by hearer_expect() */
    heard_call calls[256];
    uint32_t stamp; /* which calls belong to the place now being tried */
    VEC(heard_value) values;
    buf texts, written;
} hearer;

typedef struct heard_span {
    const pack_rule *rule;
    size_t start, end;
    slice written; /* borrowed until the next call */
} heard_span;

void hearer_begin(hearer *h, const language *lang, slice text, bool final);

/* Finds the first span at or after pos: the longest, then the first in the grammar's order for
 * writing. If there is none, span->rule is NULL, and span->start is how far the text is plain.
 * `stop` is where the user's lexicon takes over, or the end of the text. */
sayso_status hearer_next(hearer *h, size_t pos, size_t stop, heard_span *span, sayso_error *error);

/* Reads the start of the text as one class, for a caller that expects it there. So it also takes
 * what `write` would leave in words, such as "five". If there is none, span->rule is NULL. */
sayso_status hearer_expect(hearer *h, slice class_name, heard_span *span, sayso_error *error);

/* Whether some rule writes this class. */
bool hear_knows_class(const pack *p, slice class_name);

/* Tries one rule on the words from start to limit. It takes over *best if it reads further. */
sayso_status hear_rule(hearer *h, const pack_rule *rule, size_t start, size_t limit,
                       heard_span *best);

void hearer_free(hearer *h);

#endif
