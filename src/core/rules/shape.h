/* Matching shapes: one pass tells which rules' patterns match at a place, and how far. */
#ifndef SAYSO_CORE_RULES_SHAPE_H
#define SAYSO_CORE_RULES_SHAPE_H

#include "core/rules/shape_sets.h"
#include "core/rules/word_memo.h"

/* The shapes reached after so many bytes. */
typedef struct shape_point {
    uint32_t len;
    shape_set set;
} shape_point;

typedef VEC(shape_point) shape_points;

/* One thread's working memory. Set the first three fields; the rest start as zeros. */
typedef struct shape_matcher {
    const pack *pack;
    slice text;
    bool final;   /* no more text will come */
    bool pending; /* some answer since this was last cleared may change when more text comes */
    bool failed;  /* memory ran out */
    /* If line breaks in `text` may stand for tags (tags.h), the text as it was. No match holds a
     * tag, but a condition looks through it. */
    const char *with_tags;
    shape_points open, found;
    shape_sets spans, others; /* for shape_match() and shape_sift(), and for the rest */
    word_memo words;
} shape_matcher;

/* Fills `found` with the lengths, up to max_len, at which rules' patterns match to the right of
 * pos, shortest first. Their sets are in m->spans until the next call. */
void shape_match(shape_matcher *m, size_t pos, size_t max_len, shape_points *found);

/* Runs a sieve from the plan of such a set. Gives a bit for each rule that cannot be said here,
 * since a shape that it needs is not on that side of pos. It does not find them all. */
uint64_t shape_sift(shape_matcher *m, shape_set sieve, pack_side side, size_t pos);

/* Whether a shape matches outwards from pos, up to the edge of a word. If so, *len is the length of
 * the shortest such match. */
bool shape_is_beside(shape_matcher *m, uint32_t shape, pack_side side, size_t pos, size_t *len);

/* False if a shape cannot match leftwards from the end of any line that ends with this ASCII. */
bool shape_may_precede(shape_matcher *m, uint32_t shape, slice ending);

/* Whether a shape matches all of some other text, for this rule or, given PACK_NONE, for any. */
bool shape_is_whole(shape_matcher *m, uint32_t shape, slice text, uint32_t rule);

/* Whether the pattern of some rule of this class matches all of some other text. */
bool shape_is_of_class(shape_matcher *m, slice text, const char *class_name);

/* Whether a cue of a rule that guesses holds for the span from start to end. */
bool shape_settles_guess(shape_matcher *m, const pack_guard *guard, size_t start, size_t end,
                         slice written);

/* The first of a rule's conditions that fails for the span from start to end, or NULL.
 * `written` is the span's written form. */
const pack_condition *shape_failed_condition(shape_matcher *m, const pack_guard *guard,
                                             size_t start, size_t end, slice written);

/* Whether folded text is a key of a table. */
bool shape_is_key(const pack *p, uint32_t table, slice text);

void shape_matcher_free(shape_matcher *m);

#endif
