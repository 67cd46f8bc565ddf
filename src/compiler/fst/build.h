/* Building transducers from a grammar's trees.
 *
 * Labels 1 to 255 are bytes. Two kinds of label ride on the input side and take nothing: a rank,
 * which keeps the order of alternatives through optimization, and a feature operation. On the
 * output side a label can stand for a whole string.
 */
#ifndef SAYSO_COMPILER_FST_BUILD_H
#define SAYSO_COMPILER_FST_BUILD_H

#include "compiler/syntax/grammar.h"

enum { LABEL_RANK = 1 << 24, LABEL_OP = 2 << 24, LABEL_STRING = 3 << 24, LABEL_KIND = 3 << 24 };

typedef struct builder {
    grammar *g;
    VEC(slice) strings;
    VEC(pack_op) ops;
    dict string_numbers, op_numbers;
    dict derived; /* machines made from other machines, by what was done to which */
} builder;

/* A machine being drawn, from state 0 to state `end`. */
typedef struct sketch {
    builder *b;
    direction way;
    machine *m;
    int end;
} sketch;

/* ---- sketch.c: arcs and labels ---- */

sketch sketch_begin(builder *b, direction way);
const machine *sketch_finish(sketch *s);

/* Each of these draws from a state, and returns the state where it ends. */
int draw_arc(sketch *s, int from, int in, int out);
int draw_rank(sketch *s, int from, size_t rank);
int draw_written(sketch *s, int from, slice text);
int draw_spoken(sketch *s, int from, slice text);
int draw_output(sketch *s, int from, slice text);
int draw_machine(sketch *s, int from, const machine *m);

void draw_link(sketch *s, int from, int to);

uint32_t op_number(builder *b, pack_op op);
int op_label(builder *b, pack_op op);

/* Adds the bytes that an output label stands for. */
void add_label_text(const builder *b, int label, buf *text);

static inline bool is_byte_label(int label)
{
    return label > 0 && label < 256;
}

/* `write` hears no capitals, and takes a hyphen for a space. */
static inline int heard_byte(int byte)
{
    return byte == '-' ? ' ' : byte + (byte >= 'A' && byte <= 'Z') * ('a' - 'A');
}

/* ---- shrink.c ---- */

/* As machine_optimize(), but quicker. It takes over m, and may return another machine. */
machine *optimize(machine *m);

/* ---- derive.c: machines from machines. All results are optimized, and remembered. ---- */

/* `first` and then `second`, both built this way and named in the order in which they speak. */
const machine *compose_maps(builder *b, const machine *first, const machine *second, direction way);

/* The paths whose written side an acceptor takes. */
const machine *restrict_written(builder *b, const machine *m, const machine *acceptor,
                                direction way);

/* With some features fixed: the paths that allow it, no longer saying anything about them. */
const machine *specialize(builder *b, const machine *m, const feature_spec *spec);

/* Turns round a forward machine that has no ranks. */
const machine *invert(builder *b, const machine *m, direction way);

/* An acceptor of a forward machine's input. */
const machine *domain_of(builder *b, const machine *m);

const machine *without_written(builder *b, const machine *m, direction way);
const machine *without_output(builder *b, const machine *m);

/* A copying machine for `write`, which hears no capitals. */
const machine *heard_copy(builder *b, const machine *acceptor);

/* NULL if the acceptor takes nothing. */
const char *shortest_string(const machine *acceptor);

/* ---- acceptors.c ---- */

const machine *build_acceptor(builder *b, node *pattern);

/* The texts for which a feature has its index-th value. */
const machine *build_selection(builder *b, const feature *f, size_t index);

/* A map that says nothing, and sets a feature by the text that it takes. */
const machine *build_selector(builder *b, const feature *f);

/* ---- maps.c, numbers.c, rewrites.c, import.c ---- */

const machine *build_map(builder *b, node *n, direction way);
int draw_map(sketch *s, int from, node *n);
const machine *build_number(builder *b, definition *d, direction way);
const machine *build_rewrite(builder *b, const definition *d);
const machine *build_import(builder *b, const definition *d, direction way);

/* A part of a phrase that may name a field: {f}, {f<...>}, {f:map} or {f:map<...>}. */
typedef struct reference {
    const char *name; /* the field, or the bare name that may be one; NULL if it has none */
    node *map;        /* with a bare name, that name as a map */
    bool is_bare;
    const char *features;
} reference;

reference reference_in(node *part);

#endif
