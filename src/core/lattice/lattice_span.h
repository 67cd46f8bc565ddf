/* The two stages that make one span's lattice: its readings byte by byte, and then as words. */
#ifndef SAYSO_CORE_LATTICE_LATTICE_SPAN_H
#define SAYSO_CORE_LATTICE_LATTICE_SPAN_H

#include "core/rules/template.h"
#include "core/text/key_set.h"

/* ---- lattice_bytes.c ---- */

enum { BYTE_FORK = 256, BYTE_END = 257 };      /* the labels that are not bytes */
enum { BYTE_NOWHERE = 0, BYTE_LAST_NODE = 1 }; /* the nodes that every graph has */

/* A byte and then `next`; or a fork, to `next` or else to `other`. */
typedef struct byte_node {
    uint32_t label, next, other;
} byte_node;

/* It may spell one reading in many ways, and has dead ends. */
typedef struct byte_graph {
    VEC(byte_node) nodes;
    VEC(uint32_t) starts; /* in order of preference */
    walker walker;        /* its status is the graph's */
    key_set places, settings;
    VEC(uint32_t) place_nodes;
} byte_graph;

void byte_graph_begin(byte_graph *g, const pack *p);
void byte_graph_add_text(byte_graph *g, slice reading);

/* Adds every path of every template, in any style and form, that leaves no digit or symbol. */
void byte_graph_add_rule(byte_graph *g, const pack_rule *rule, const fields *f);
void byte_graph_free(byte_graph *g);

/* ---- lattice_words.c ---- */

typedef struct word_arc {
    uint32_t word; /* in word_graph.words */
    uint32_t to;
    uint32_t runs_on;
} word_arc;

typedef struct word_branch {
    pack_range members; /* where the word so far has led */
    uint32_t label;     /* the way on that is to be tried */
    uint32_t len;       /* of the word so far */
} word_branch;

/* The smallest deterministic graph of the same readings. Node 0 is its end and the last is its
 * start. The key of a node is the array of its arcs, which lead to lower nodes. */
typedef struct word_graph {
    key_set nodes, words;

    const byte_graph *bytes;
    sayso_status status;
    size_t n_steps;
    key_set subsets; /* of byte nodes: the nodes before equal ones are merged */
    VEC(word_arc) arcs, kept;
    VEC(uint32_t) first_arcs, merged, members, stack, seen, key;
    VEC(word_branch) branches;
    uint32_t n_searches;
    buf word;
} word_graph;

sayso_status word_graph_build(word_graph *g, const byte_graph *bytes);
void word_graph_free(word_graph *g);

static inline const word_arc *word_graph_arcs(const word_graph *g, uint32_t node, size_t *n)
{
    slice key = key_set_at(&g->nodes, node);
    *n = key.len / sizeof(word_arc);
    return (const void *)key.at;
}

#endif
