/* Filling the sections of a pack from a grammar. */
#ifndef SAYSO_COMPILER_PACK_PACKER_H
#define SAYSO_COMPILER_PACK_PACKER_H

#include "compiler/fst/build.h"

/* A pattern that is to become a shape, once every pattern is known. */
typedef struct shape_request {
    node *pattern;
    pack_side side;
} shape_request;

/* Some of the tables that patterns name. */
typedef struct table_mask {
    uint64_t bits[LIMIT_PATTERN_TABLES / 64];
} table_mask;

static inline void table_mask_add(table_mask *mask, uint32_t table)
{
    mask->bits[table / 64] |= (uint64_t)1 << table % 64;
}

static inline bool table_mask_has(const table_mask *mask, uint32_t table)
{
    return mask->bits[table / 64] >> table % 64 & 1;
}

typedef struct packer {
    builder b;
#define X(id, name, type) VEC(type) name; /* NOLINT(bugprone-macro-parentheses) */
    PACK_SECTIONS(X)
#undef X
    dict string_offsets, column_offsets, flattened, tickets, inline_maps;
    dict list_offsets, table_set_numbers, meaning_numbers;
    VEC(shape_request) shape_requests;
    VEC(node *) rule_patterns;
    VEC(uint32_t) needed_items; /* for each rule, its `write-needs` phrase or PACK_NONE */
    VEC(definition *) tables;
    VEC(const machine *) item_maps; /* for each item, the forward machine of its map */
    size_t n_faults;                /* reported, so that no pack may be written */
} packer;

/* A rule's fields: their names, and what each can match. */
typedef struct field_list {
    const char *names[LIMIT_FIELDS];
    node *patterns[LIMIT_FIELDS];
    uint32_t n;
} field_list;

/* ---- packer.c ---- */

void packer_begin(packer *p, grammar *g);
uint32_t packer_bytes(packer *p, slice bytes);
uint32_t packer_string(packer *p, const char *text);

/* Adds some numbers to PACK_LISTS, once. */
pack_range packer_list(packer *p, const uint32_t *numbers, size_t n);

/* The file, without the folders that differ from one machine to the next. */
const char *packer_file(const packer *p, place at);

/* The string "file:line". */
uint32_t packer_place(packer *p, place at);

/* The language's name, by CLDR; or else the tag. */
const char *english_name(const char *tag);

/* Sections behind a header, squeezed, with their checksum. */
slice seal_pack(const grammar *g, const char *magic, const slice *sections, size_t n_sections);

/* The whole pack. */
slice packer_finish(packer *p);

/* ---- flatten.c ---- */

/* Adds a machine's states and arcs, once, and returns its map. */
uint32_t flatten(packer *p, const machine *m, direction way, place at);

/* A state's arcs in the order in which they are tried, for mem_free(). */
machine_arc *arcs_by_preference(const machine *m, int state, size_t *n);

/* ---- export.c ---- */

/* After packer_finish(): a FAR of the numerals, and of the named maps that are in use. */
slice packer_export(packer *p);

/* ---- classes.c, shapes.c, lexicon.c, plain_words.c ---- */

/* Splits all characters into the fewest classes that the sets in shapes tell apart. */
void pack_classes(packer *p, charset *const *sets, size_t n_sets);

unsigned packed_class(const packer *p, int32_t c);

/* The shape that follows another on a class of characters. */
uint32_t packed_move(const packer *p, uint32_t shape, unsigned char_class);

/* A ticket, which pack_shapes() exchanges for the shape wherever it is stored. Never 0. */
uint32_t request_shape(packer *p, place at, const char *pattern, pack_side side);
void pack_shapes(packer *p);

uint32_t table_number(packer *p, definition *table, place at);

/* One that is not exact serves only pack_tables_meet(). */
uint16_t add_table_set(packer *p, const table_mask *tables, bool is_exact);

/* Builds the trie of some tables, or of all given NULL, read towards one side. Returns its root. */
uint32_t pack_lexicon(packer *p, const table_mask *tables, pack_side side);

void pack_plain_words(packer *p);

/* ---- pieces.c ---- */

/* Adds the PACK_PIECES for one line of a rule: the line itself if it is in another file, and each
 * change to a definition that it uses and that the rule's earlier lines did not. */
void pack_pieces(packer *p, const definition *rule, const char *keyword, line rest);

/* ---- merge.c ---- */

/* Shapes as they are first laid out, each automaton by itself. */
typedef struct shape_draft {
    VEC(pack_shape) shapes;
    VEC(uint32_t) moves, lists;
} shape_draft;

/* Adds the shapes that differ to the pack. Gives the new number of each, for mem_free(). */
uint32_t *merge_shapes(packer *p, const shape_draft *drafted);

/* After the last flatten(). */
void merge_states(packer *p);

/* ---- dictionary.c ---- */

/* The PACK_LOOKUPS for a NODE_NAME that names a dictionary. */
uint32_t lookup_number(packer *p, const node *name);

/* ---- pcre_source.c ---- */

/* PACK_NONE if there is no such field. */
uint32_t field_named(const field_list *fields, const char *name);

/* Adds the fields of a pattern to a list. */
void collect_fields(const grammar *g, node *pattern, field_list *fields);

uint32_t pack_pcre_pattern(packer *p, node *pattern, const field_list *fields);

/* ---- templates.c, coverage.c, spoken_words.c, rules.c ---- */

/* can_be_heard asks for the maps that read it backwards too. */
pack_template pack_phrase(packer *p, const line *l, const field_list *fields, bool can_be_heard);

/* Reports text that a rule's pattern matches and that none of its templates can say. */
void check_coverage(packer *p, const definition *d, node *pattern, const field_list *fields,
                    pack_range says);

void pack_spoken_words(packer *p);
void pack_rules(packer *p);

#endif
