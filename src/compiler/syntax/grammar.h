/* A grammar as it was written: its definitions, and the syntax trees inside them.
 * docs/reference/grammar.md describes the notation. */
#ifndef SAYSO_COMPILER_SYNTAX_GRAMMAR_H
#define SAYSO_COMPILER_SYNTAX_GRAMMAR_H

#include <unicode/uset.h>

#include "compiler/base/support.h"
#include "compiler/openfst/openfst.h"
#include "core/pack/pack_format.h"

/* The ways in which a map can be built. */
typedef enum direction {
    FORWARD, /* written to spoken */
    INVERSE, /* exactly the reverse */
    HEARD,   /* the reverse, from words in lower case with loose spacing */
    N_WAYS
} direction;

typedef struct charset {
    USet *members;
    const char *source; /* for PCRE2 */
    const machine *acceptor;
    VEC(uint8_t) classes; /* filled in once the grammar's characters have been classed */
    bool is_in_shape;
} charset;

typedef enum node_kind {
    NODE_SEQUENCE,
    NODE_CHOICE,
    NODE_REPEAT, /* from min to max times; max is -1 for no limit */
    NODE_NAME,
    NODE_FIELD, /* `text` names it. In a pattern its child matches it; in a phrase, says it */
    /* In patterns */
    NODE_SET,
    /* In maps and phrases */
    NODE_WRITTEN,
    NODE_SPOKEN,
    NODE_COPY, /* its child is a pattern */
    NODE_DROP,
    NODE_ONE_WAY,
    NODE_COMPOSE,
    NODE_FEATURES,    /* <text> */
    NODE_SPECIALIZED, /* child<text> */
    NODE_OPTIONAL     /* [a|b] */
} node_kind;

typedef struct node {
    node_kind kind;
    place at;
    const char *text;
    const char *source;   /* the text of an expression in braces, by which equal ones are shared */
    const char *features; /* in a pattern, what stands between < and > after a dictionary's name */
    VEC(struct node *) children;
    int min, max;
    bool is_lazy;   /* a repeat that prefers fewer */
    bool is_phrase; /* a choice among ways to say the same thing */
    charset *set;
    const machine *built[N_WAYS];
    bool is_being_built;
} node;

typedef struct line {
    place at;
    const char *text;
} line;

/* A row of a table, a number or a rewrite. */
typedef struct row {
    place at;
    VEC(node *) keys; /* of a table: NODE_WRITTEN, or NODE_COPY for a pattern */
    bool is_one_way;
    const char *base, *divisor; /* of a number, in digits */
    const char *from, *to;      /* of a rewrite */
    node *spoken;               /* NULL in a number's row that says nothing from its base on */
} row;

typedef VEC(feature_set) reading_list; /* for each reading, the values that it keeps */

/* A word or an ending of a dictionary. */
typedef struct known_word {
    place at;
    const char *text;
    const reading_list *readings;
    bool is_ending;
} known_word;

typedef enum definition_kind {
    DEFINE_PATTERN,
    DEFINE_WORDS,
    DEFINE_TABLE,
    DEFINE_PARADIGM,
    DEFINE_NUMBER,
    DEFINE_MAP,
    DEFINE_IMPORT,
    DEFINE_DICTIONARY,
    DEFINE_REWRITE,
    /* The kinds above share one set of names. Each of these has its own. */
    DEFINE_FEATURE,
    DEFINE_NUMERAL,
    DEFINE_COMMON,
    DEFINE_RULE,
    /* In a file of script rules */
    DEFINE_REPAIR,
    DEFINE_FOLD,
    DEFINE_GRAPHEME,
    DEFINE_PART
} definition_kind;

typedef struct definition {
    definition_kind kind;
    const char *name;
    place at;
    const char *header; /* what follows the name */
    VEC(line) body;
    bool is_style, is_dropped;
    VEC(line) changes;             /* the last "replace", and each "extend" since */
    VEC(struct definition *) uses; /* the tables whose rows it took in; pieces.c adds the rest */
    bool knows_uses;
    const struct definition *last_user; /* the last rule whose pieces it was searched for */

    bool is_parsed, is_in_use; /* in use: being expanded, so meeting it again is a circle */
    node *tree;
    VEC(row) rows;
    const machine *built[N_WAYS], *acceptor;
    uint32_t table_number; /* one more than its number among the tables or dictionaries, or 0 */

    VEC(known_word) words;
    uint32_t dictionary_flags;
    bool learns_endings;
} definition;

typedef struct feature {
    const definition *definition;
    VEC(const char *) values;
    unsigned first_bit;
    feature_set bits;
} feature;

typedef struct grammar {
    const char *tag, *other_tags, *coverage;
    line scripts; /* what follows the tag on a `scripts` line; the text is NULL without one */
    VEC(const char *) roots; /* where includes are sought */
    VEC(const char *) files;
    dict included, names, charsets, reading_lists;
    dict cldr_names; /* what cldr_names() gives, by request */
    bool has_read_cldr;
    VEC(definition *) definitions;
    VEC(pack_fold) folds; /* from `same` */
    VEC(feature) features;
    feature_set all_values, spare_bits;
} grammar;

/* ---- source.c ---- */

/* Reads a file and those that it includes into definitions whose bodies are still text. */
void grammar_read(grammar *g, const char *path);

/* The bytes of a data file, which becomes one of the grammar's own. */
slice grammar_read_data(grammar *g, const char *path);

/* Cuts a line off the front of a file's bytes. */
slice source_next_line(slice *rest);

/* For mem_free(). */
char *source_line_in_nfc(place at, slice raw);

/* The path of a file that a statement names: beside its own file, or else under a root. */
const char *grammar_locate(const grammar *g, place at, const char *name, const char *verb);

/* Kinds that share their names find each other. NULL if there is none. */
definition *grammar_find(const grammar *g, definition_kind kind, const char *name);

/* The pattern, table or map that a NODE_NAME names. */
definition *grammar_resolve(const grammar *g, const node *name);

/* Brackets the expansion of a definition, to catch one that is made of itself. */
void definition_enter(definition *d, place at);
void definition_leave(definition *d);

static inline bool definition_is_table(const definition *d)
{
    return d->kind == DEFINE_TABLE || d->kind == DEFINE_WORDS;
}

/* Fails unless a pattern's name is that of a pattern, table or words; or of a dictionary, if that
 * is allowed. */
definition *grammar_resolve_in_pattern(const grammar *g, const node *name, bool may_look_up);

/* ---- definitions.c, dictionary.c ---- */

/* Parses the body of every definition but the rules. */
void grammar_parse(grammar *g);
void parse_dictionary(grammar *g, definition *d);

/* ---- features.c ---- */

/* What stands between < and >. */
typedef struct feature_spec {
    feature_set named;       /* every value of the features that it names */
    feature_set keep;        /* all but the values that it rules out */
    feature_set freed;       /* feature=* */
    const feature *agreeing; /* feature=field */
    const char *agrees_with;
} feature_spec;

void grammar_declare_features(grammar *g);
const feature *grammar_feature(const grammar *g, const char *name);
feature_spec parse_features(const grammar *g, place at, const char *text);

/* Whether a set leaves every feature a value. */
static inline bool grammar_allows(const grammar *g, feature_set set)
{
    return features_possible(features_and(set, g->all_values), g->all_values, g->spare_bits);
}

/* The set with only its index-th value left of one feature. */
static inline feature_set feature_fixed(const feature *f, size_t index, feature_set set)
{
    return features_choose(set, f->bits, features_range(f->first_bit + (uint32_t)index, 1));
}

static inline feature_set every_value(void)
{
    return features_not((feature_set){0});
}

/* ---- characters.c ---- */

/* A character, or text, as rules see it. Script rules see every character as it is. */
int32_t grammar_fold(const grammar *g, int32_t c);
const char *grammar_fold_text(const grammar *g, const char *text);

/* Takes over `members`, which is closed if a set with this source is known already. */
charset *grammar_charset(grammar *g, const char *source, USet *members);

/* For a property such as "[\\p{L}]". NULL if ICU does not know it. */
USet *unicode_set(const char *icu_pattern);

/* Letters and marks that can be inside a word. Scripts written without spaces have none. */
USet *unicode_word_letters(void);

/* Marks where each range of a set starts, and the code point after its end. */
void cut_at_edges(char *is_edge, const USet *set);

void add_pcre_char(buf *source, int32_t c);

/* ---- parse_pattern.c, parse_map.c, node.c ---- */

/* A place in the text being parsed. */
typedef struct parser {
    grammar *g;
    place at;
    const char *next;
    int depth;
} parser;

node *parse_pattern(grammar *g, place at, const char *text);
node *parse_map(grammar *g, place at, const char *text);
node *parse_phrase(grammar *g, place at, const char *text);

/* Fails with "expected ..." and what stands there instead. */
_Noreturn void parser_expected(const parser *p, const char *what);
void parser_skip_spaces(parser *p);
bool parser_take(parser *p, const char *token);
void parser_descend(parser *p);

/* A name, or NULL. */
const char *parser_name(parser *p);

/* One character, or a backslash and the character that it stands for. */
int32_t parser_char(parser *p);

/* The text with its backslashes resolved. */
const char *unescape(grammar *g, place at, slice text);

node *node_new(node_kind kind, place at, const char *text);
node *node_around(node_kind kind, node *child);
void node_add(node *parent, node *child);

/* A sequence or choice of one is that one. */
node *node_simplify(node *n);

/* ---- cldr_words.c and cldr_signs.c ---- */

/* The words that CLDR has for "unit kilometer" and the like, in the grammar's language: a choice
 * that is empty if there are none. */
node *cldr_words(grammar *g, place at, const char *request);

/* Adds a row for each character in a set: its Unicode "name", or its numeric "value". */
void unicode_rows(grammar *g, definition *table, place at, const char *request);

/* Adds a row for each character in a set that has none yet: its name in the grammar's language, or
 * else the character itself. */
void cldr_sign_rows(grammar *g, definition *table, place at, const char *request);

#endif
