/* All the valid readings of a line, as a graph of words that is never multiplied out.
 *
 * Every path from node 0 to lattice_last_node() is a reading, and every arc leads to a higher node.
 * The line is cut into pieces: the spans that `speak` finds, and the plain text between them. All
 * paths meet where two pieces do. A node's arcs stand in order of preference, so the default
 * reading is the path of first arcs. No two paths through a span have the same text.
 */
#ifndef SAYSO_CORE_LATTICE_LATTICE_H
#define SAYSO_CORE_LATTICE_LATTICE_H

#include "core/rules/language.h"
#include "core/text/vec.h"

typedef struct lattice_arc {
    uint32_t from, to;
    uint32_t piece;
    pack_range word; /* as normalized; empty for an arc that says nothing */
    pack_range text; /* in a span, the word as the grammar has it. Where that normalizes to several
                        words, the first arc holds it and the others hold nothing. */
    bool is_default; /* it lies on the reading that `speak` gives */
    bool runs_on;    /* no space follows it: see LIMIT_LATTICE_WORDS */
} lattice_arc;

typedef struct lattice_piece {
    const pack_rule *rule;          /* the one that won the span; NULL for plain text */
    size_t start, end;              /* in the line */
    uint32_t first_node, last_node; /* the same, for plain text that has no words */
} lattice_piece;

/* Adds the words of a text to `out`, with spaces between them. It may add none. */
typedef void lattice_normalizer(void *context, slice text, buf *out);

/* One thread's lattice: zeros, then lattice_build() for each line. */
typedef struct lattice {
    /* If set, it is given each stretch of plain text and each word of a reading. */
    lattice_normalizer *normalize;
    void *context;

    VEC(lattice_piece) pieces;
    VEC(lattice_arc) arcs;    /* sorted by `from` */
    VEC(uint32_t) first_arcs; /* for each node, and one more */
    buf strings;
    struct lattice_builder *builder;
} lattice;

sayso_status lattice_build(lattice *l, const language *lang, slice line, sayso_error *error);
void lattice_free(lattice *l);

static inline uint32_t lattice_last_node(const lattice *l)
{
    return (uint32_t)l->first_arcs.n - 2;
}

/* An arc's word or text. */
static inline slice lattice_string(const lattice *l, pack_range range)
{
    return (slice){buf_slice(&l->strings).at + range.first, range.n};
}

/* An arc's place among those of its node, from 0. */
static inline uint32_t lattice_rank(const lattice *l, uint32_t arc)
{
    return arc - l->first_arcs.at[l->arcs.at[arc].from];
}

/* Adds the text of one path through a span. `choices` has the arc to take at each node. */
void lattice_add_reading(const lattice *l, const lattice_piece *span, const uint32_t *choices,
                         buf *out);

#endif
