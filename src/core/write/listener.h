/* Following all the paths of a map that reads backwards, at once. */
#ifndef SAYSO_CORE_WRITE_LISTENER_H
#define SAYSO_CORE_WRITE_LISTENER_H

#include "core/rules/walk.h"
#include "core/text/key_set.h"

/* One way in which a map read some words. */
typedef struct heard_value {
    feature_set features;
    uint32_t end;
    pack_range text; /* in heard_values.texts */
} heard_value;

typedef struct heard_values {
    VEC(heard_value) list;
    buf texts;
} heard_values;

/* One thread's working memory for one pack: zeros at first, and again after listener_free(). */
typedef struct listener {
    /* The part of the automaton that has been needed so far. */
    key_set nodes, feature_sets;
    VEC(struct listener_move) moves; /* in order of arrival, so the common ones lie together */
    VEC(uint32_t) slots; /* a hash table: one more than the number of a move, under a tag; or 0 */
    VEC(struct listener_link) links;
    VEC(struct listener_ending) endings;
    buf outputs;
    struct listener_start {
        uint32_t map, features, node;
    } starts[256]; /* of the maps that were entered last, by a hash; map 0 in an unused one */
    feature_set features; /* those with which the last map was entered */
    uint32_t features_number;
    bool is_full;

    /* For making a move. */
    key_set visited;
    VEC(struct listener_path) paths;
    VEC(struct listener_fork) forks;
    buf output;
} listener;

/* Adds a value for each end and set of features with which a map takes some start of the words at
 * pos: that of the most preferred path, and in order of preference. A space in the map stands for
 * any break between words. The words are no longer than LIMIT_SPAN_BYTES, and eight bytes can be
 * read after them. The walker counts the steps, notes how far the words were looked at, and holds
 * any failure. */
void listener_hear(listener *l, walker *w, uint32_t map, slice words, size_t pos,
                   const feature_set *features, heard_values *values);

/* Whether one word ends at pos or another starts, though no space need be there. */
static inline bool listener_is_break(const pack *p, slice words, size_t pos)
{
    return pos == words.len || (!utf8_is_trail(words.at[pos]) && !pack_inside_word(p, words, pos));
}

void listener_free(listener *l);

#endif
