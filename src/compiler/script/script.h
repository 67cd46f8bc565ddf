/* Compiling script rules: the `repair`, `fold`, `grapheme` and `part` statements of a file that has
 * a `scripts` line. docs/reference/scripts.md describes the notation. */
#ifndef SAYSO_COMPILER_SCRIPT_SCRIPT_H
#define SAYSO_COMPILER_SCRIPT_SCRIPT_H

#include "compiler/fst/build.h"
#include "core/pack/script_format.h"

typedef struct script_packer {
#define X(id, name, type) VEC(type) name; /* NOLINT(bugprone-macro-parentheses) */
    SCRIPT_SECTIONS(X)
#undef X
    dict string_offsets, block_numbers, entry_ranges;
} script_packer;

/* A line of a rule. What is not there is NULL. */
typedef struct script_line {
    place at;
    node *match, *after, *not_after, *before, *not_before;
    script_row row; /* but for its lengths */
} script_line;

/* The making of one automaton. Its arcs are labelled with classes, from 1, and then with rows. */
typedef struct script_builder {
    script_packer *p;
    builder b;
    script_job job;
    script_machine *machine;
    VEC(script_line) lines;
    VEC(charset *) sets;      /* that the lines use */
    VEC(char *) last_classes; /* for each of the machine's rows, whether a class ends it */
} script_builder;

/* ---- script_packer.c ---- */

/* The whole pack, for a grammar that has been read. */
slice script_compile(const grammar *g);

uint32_t script_string(script_packer *p, const char *text);

/* ---- script_lines.c ---- */

/* Adds the job's rules to the pack, and fills in s->lines and s->sets. */
void script_parse_rules(script_builder *s);

/* ---- script_output.c ---- */

/* Adds the items for what stands after a line's arrow. */
pack_range script_parse_output(script_builder *s, const script_line *l, const char *text);

/* ---- script_classes.c ---- */

/* Classes all characters, and gives each of s->sets an acceptor of its classes. */
void script_pack_classes(script_builder *s);

/* ---- script_machine.c, script_moves.c ---- */

/* Adds the rows to the pack, and gives the automaton of them all. */
const machine *script_build_machine(script_builder *s);

void script_pack_moves(script_builder *s, const machine *all);

#endif
