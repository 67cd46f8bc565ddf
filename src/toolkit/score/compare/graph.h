/* One side of a comparison: every sequence of words that it may stand for. */
#ifndef SAYSO_TOOLKIT_SCORE_COMPARE_GRAPH_H
#define SAYSO_TOOLKIT_SCORE_COMPARE_GRAPH_H

#include "toolkit/score/compare/distance.h"

#define NO_WORD UINT32_MAX

/* The ways in which texts that differ may count as equal, in the order of equivalence_names. */
typedef enum equivalence {
    AS_NOTHING,
    AS_ACCENTS,
    AS_SPELLINGS,
    AS_CONTRACTIONS,
    AS_FILLERS,
    AS_READINGS,
    AS_COMPOUNDS,
    AS_ACRONYMS,
    AS_TAGS,
    AS_SPACING,
    AS_SCRIPTS,
    AS_EQUIVALENTS,
    END_EQUIVALENCES
} equivalence;

enum {
    ARC_DEFAULT = 1,    /* it lies on the default reading, which is the path of first arcs */
    ARC_MATCH_ONLY = 2, /* it cannot be deleted or replaced, as when it joins several words */
    ARC_PAIRED = 4      /* the alignment of the default readings matched it */
};

typedef struct graph_arc {
    uint32_t from, to;
    uint32_t word, key; /* in the vocabulary, or NO_WORD. Words with one key are equal. */
    uint32_t span;      /* its number and 1, or 0 in plain text */
    uint32_t token;     /* the first of those that it stands for */
    uint16_t n_tokens;
    uint8_t why; /* the equivalence that added it */
    uint8_t flags;
} graph_arc;

/* A piece of the text itself: a word or a span. */
typedef struct graph_token {
    uint32_t word, span;
    equivalence if_unsaid; /* what it was forgiven as, if a path passes it by */
    bool is_optional;      /* it is written as "(uh)", outside any choice */
} graph_token;

/* In seconds. */
typedef struct interval {
    double start, end;
} interval;

/* A non-standard word. */
typedef struct graph_span {
    const char *class_name;
    size_t start, len;              /* in graph.written */
    uint32_t first_node, last_node; /* until graph_finish() */
    uint32_t token;
    bool has_digit;
    bool is_entity, is_wrong; /* entities.c's */
    bool keeps_only_default;  /* these two are band.c's */
    uint32_t n_words;
} graph_span;

/* Zeros, then for each text graph_clear(), arcs that lead to higher nodes, and graph_finish(). */
typedef struct graph {
    VEC(graph_arc) arcs, spare;
    VEC(graph_token) tokens;
    VEC(graph_span) spans;
    VEC(interval) times; /* of the tokens, if the text had timed parts */
    buf written;
    uint32_t last_node;
    symbols first_arcs; /* for each node, and one more */
    symbols path;       /* the default reading's arcs that have a word */
    symbols detours;    /* for each node that graph_add_detour() made, the node that it follows */
    bool failed;
} graph;

void graph_clear(graph *g);

static inline void graph_add(graph *g, graph_arc arc)
{
    g->failed |= !VEC_PUSH(g->arcs, arc);
}

static inline void graph_add_silence(graph *g, uint32_t from, uint32_t to)
{
    graph_add(g, (graph_arc){.from = from, .to = to, .word = NO_WORD, .key = NO_WORD});
}

static inline slice graph_written(const graph *g, const graph_span *span)
{
    return (slice){buf_slice(&g->written).at + span->start, span->len};
}

/* `span` is as in graph_arc. */
static inline bool graph_has_digit(const graph *g, uint32_t span)
{
    return span && g->spans.at[span - 1].has_digit;
}

/* A new node on a way out of `from`. graph_finish() renumbers the nodes to make room for it. */
uint32_t graph_add_detour(graph *g, uint32_t from);

/* Sorts and indexes the arcs. Call it again after adding more. False if memory ran out. */
bool graph_finish(graph *g);

/* Takes the other readings out of the spans that keep only their default, and finishes again. */
bool graph_drop_readings(graph *g);

void graph_free(graph *g);

/* Runs the next statement for each arc that leaves a node. */
#define GRAPH_EACH(arc, g, node)                                                                   \
    for (const graph_arc *arc = /* NOLINT(bugprone-macro-parentheses) */                           \
         (g)->arcs.at + (g)->first_arcs.at[node];                                                  \
         (arc) < (g)->arcs.at + (g)->first_arcs.at[(node) + 1]; (arc)++)

#endif
