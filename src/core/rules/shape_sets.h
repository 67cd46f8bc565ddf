/* Following many shapes, and the keys of their tables, in one step for each character. All that is
 * open at a place is a set, and each move between sets is worked out when the text first makes it.
 * A pack cannot hold them all: its tables would multiply its shapes. */
#ifndef SAYSO_CORE_RULES_SHAPE_SETS_H
#define SAYSO_CORE_RULES_SHAPE_SETS_H

#include "core/pack/pack.h"
#include "core/text/key_set.h"

/* A set's number, above flags. The empty set is number 0. */
typedef uint32_t shape_set;

enum {
    SET_ACCEPTS = 1,   /* some shape in it does */
    SET_LOOKS_UP = 2,  /* the character that led here may start a word of a dictionary */
    SET_IS_SIFTED = 4, /* of a sieve: too little is open to be worth reading on */
    SET_FLAG_BITS = 3,
    SET_SIFTED_RULES = 64,
    SET_LINE_EDGE = 0x110000 /* stands for a character */
};

/* One way that a match may go on. */
typedef struct shape_thread {
    uint32_t move; /* that led to its shape */
    uint32_t node; /* inside a key of that shape's tables, or else 0 */
    uint32_t tag;  /* in a sieve, one more than the place of the rule that it stands for */
} shape_thread;

/* In the masks, bit i stands for the i-th of a set's rules. */
typedef struct set_facts {
    pack_range rules; /* in shape_sets.rules: those that match here, in order */
    uint64_t tags;    /* of a sieve: the rules whose conditions may still hold */

    /* The rest is filled in by shape_sets_plan(). */
    uint64_t ordinary, last_resorts; /* of the rules for speaking */
    shape_set sieves[2];             /* by side: the shape that each rule needs there */
    bool is_planned;
} set_facts;

/* A move is one number, so that those in use stay in the processor's cache: its key, above the set
 * that it leads to. A free one is 0. */
enum { SET_NUMBER_BITS = 19, SET_BITS = SET_NUMBER_BITS + SET_FLAG_BITS };

/* One thread's working memory: zeros, then shape_sets_begin() before each search. After a failed
 * allocation every move leads to the empty set. */
typedef struct shape_sets {
    const pack *pack;
    const pack_header *header; /* of the pack that the sets hold for; NULL to start afresh */
    uint64_t *moves;
    size_t n_moves, move_mask;
    key_set threads; /* of each set, sorted */
    VEC(set_facts) facts;
    VEC(uint32_t) rules;
    VEC(shape_thread) next;
    bool failed;
} shape_sets;

typedef enum set_cause { SET_ON_LEFT, SET_ON_RIGHT, SET_ON_SHAPE, SET_ON_UNION } set_cause;

bool shape_sets_reset(shape_sets *s);
shape_set shape_sets_work_out(shape_sets *s, shape_set from, set_cause cause, uint32_t what);

/* Earlier sets may be forgotten. False if memory ran out. */
static inline bool shape_sets_begin(shape_sets *s, const pack *p)
{
    s->pack = p;
    return s->header == p->header || shape_sets_reset(s);
}

static inline uint64_t set_move_key(shape_set from, set_cause cause, uint32_t what)
{
    return (((uint64_t)what + 1) << 2 | cause) << SET_NUMBER_BITS | from >> SET_FLAG_BITS;
}

/* A set's moves on neighbouring characters, such as the digits, lie side by side. */
static inline uint64_t *set_move_slot(const shape_sets *s, uint64_t key)
{
    uint32_t of_set = (uint32_t)key << (32 - SET_NUMBER_BITS - 2) >> (32 - SET_NUMBER_BITS - 2);
    size_t i = (of_set * 0x9E3779B1U >> 11) + (size_t)(key >> (SET_NUMBER_BITS + 2));
    for (size_t stride = (of_set * 0x85EBCA6BU >> 16) | 1;; i += stride) {
        uint64_t *move = &s->moves[i & s->move_mask];
        if (__builtin_expect(*move >> SET_BITS == key, 1) || !*move)
            return move;
    }
}

/* The set after a character on one side, or the set with a shape or another set added. */
static inline shape_set shape_sets_move(shape_sets *s, shape_set from, set_cause cause,
                                        uint32_t what)
{
    uint64_t move = *set_move_slot(s, set_move_key(from, cause, what));
    return move ? move & ((1U << SET_BITS) - 1) : shape_sets_work_out(s, from, cause, what);
}

/* These two are borrowed until the next move. */
static inline const set_facts *shape_sets_facts(const shape_sets *s, shape_set set)
{
    return &s->facts.at[set >> SET_FLAG_BITS];
}

const shape_thread *shape_sets_threads(const shape_sets *s, shape_set set, size_t *n);

void shape_sets_make_plan(shape_sets *s, shape_set set);

/* The facts, all filled in, of a set that the shape of every rule's pattern led to. */
static inline const set_facts *shape_sets_plan(shape_sets *s, shape_set set)
{
    if (!shape_sets_facts(s, set)->is_planned)
        shape_sets_make_plan(s, set);
    return shape_sets_facts(s, set);
}

/* Node 0 of the lexicon is no node, and has no children. */
static inline uint32_t shape_child_for_byte(const pack *p, uint32_t node, unsigned byte)
{
    uint32_t child = p->lexicon[node].base + byte;
    return p->lexicon[child].parent == node ? child : 0;
}

void shape_sets_free(shape_sets *s);

#endif
