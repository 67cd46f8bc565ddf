/* Sets of feature values. A set has a bit for each value that each feature may still take. A
 * feature lies within one word, and a spare bit stands above its values, so that one addition tells
 * whether any feature has none left. */
#ifndef SAYSO_CORE_PACK_FEATURE_SET_H
#define SAYSO_CORE_PACK_FEATURE_SET_H

#include <stdbool.h>
#include <stdint.h>

#include "core/text/limit.h"

enum { FEATURE_WORDS = LIMIT_FEATURE_BITS / 64 };

typedef struct feature_set {
    uint64_t words[FEATURE_WORDS];
} feature_set;

/* The loops here are written out, so that any compiler keeps a set in registers. */
#define FEATURES_FROM(word) ((feature_set){{word(0), word(1), word(2), word(3)}})
_Static_assert(FEATURE_WORDS == 4, "FEATURES_FROM lists every word");

static inline feature_set features_and(feature_set a, feature_set b)
{
#define WORD(i) (a.words[i] & b.words[i])
    return FEATURES_FROM(WORD);
#undef WORD
}

static inline feature_set features_or(feature_set a, feature_set b)
{
#define WORD(i) (a.words[i] | b.words[i])
    return FEATURES_FROM(WORD);
#undef WORD
}

static inline feature_set features_not(feature_set a)
{
#define WORD(i) (~a.words[i])
    return FEATURES_FROM(WORD);
#undef WORD
}

static inline feature_set features_without(feature_set a, feature_set b)
{
    return features_and(a, features_not(b));
}

static inline bool features_any(feature_set a)
{
    return a.words[0] | a.words[1] | a.words[2] | a.words[3];
}

static inline bool features_equal(feature_set a, feature_set b)
{
#define WORD(i) (a.words[i] ^ b.words[i])
    return !features_any(FEATURES_FROM(WORD));
#undef WORD
}

/* Whether every feature has a value left. */
static inline bool features_possible(feature_set a, feature_set all_values, feature_set spare_bits)
{
#define WORD(i) (~(a.words[i] + all_values.words[i]) & spare_bits.words[i])
    return !features_any(FEATURES_FROM(WORD));
#undef WORD
}

/* A key for a hash table, which still has to mix it. */
static inline uint64_t features_key(feature_set a)
{
    return a.words[0] + a.words[1] * 3 + a.words[2] * 5 + a.words[3] * 9;
}

/* n values of one feature. */
static inline feature_set features_range(uint32_t first_bit, uint32_t n)
{
    feature_set set = {0};
    set.words[first_bit / 64] = (((uint64_t)1 << n) - 1) << first_bit % 64;
    return set;
}

/* The set with only `chosen` left of one feature's `values`. */
static inline feature_set features_choose(feature_set set, feature_set values, feature_set chosen)
{
    return features_without(set, features_without(values, chosen));
}

#endif
