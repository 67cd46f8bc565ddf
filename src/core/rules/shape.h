/* Matching shapes: one pass tells which rules' patterns match at a place, and how far. */
#ifndef SAYSO_CORE_RULES_SHAPE_H
#define SAYSO_CORE_RULES_SHAPE_H

#include "core/pack/pack.h"
#include "core/text/vec.h"

/* A shape reached after so many bytes. */
typedef struct shape_point {
    uint32_t len, shape;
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
} shape_matcher;

/* Fills `found` with the accepting shapes within max_len bytes to the right of pos, shortest
 * first. */
void shape_match(shape_matcher *m, uint32_t shape, size_t pos, size_t max_len, shape_points *found);

/* Whether a shape matches outwards from pos, up to the edge of a word. If so, *len is the length of
 * the shortest such match. */
bool shape_is_beside(shape_matcher *m, uint32_t shape, pack_side side, size_t pos, size_t *len);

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
