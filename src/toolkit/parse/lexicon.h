/* A layered lexicon for `parse`, read from its text. docs/guides/parse.md describes the format. */
#ifndef SAYSO_TOOLKIT_PARSE_LEXICON_H
#define SAYSO_TOOLKIT_PARSE_LEXICON_H

#include "core/rules/language.h"
#include "core/text/key_set.h"

#define PARSE_NONE UINT32_MAX

/* Each is a number in lexicon.strings, or PARSE_NONE. A symbol is "ON", "<room>" or a command's
 * name. */
typedef struct parse_wording {
    uint32_t symbol;     /* PARSE_NONE if it is to be ignored */
    uint32_t value;      /* of a type; after the first layer, a template */
    uint32_t first_slot; /* in lexicon.slots */
    uint32_t next;       /* another wording that ends at the same node */
    size_t line;
} parse_wording;

/* A type that takes what the language's grammar reads, as in `<length> = @measure km m`. */
typedef struct parse_class {
    uint32_t symbol, class_name;
    uint32_t units; /* with spaces between them; empty for any */
    size_t line;
} parse_class;

typedef struct parse_lexicon {
    key_set strings;
    key_set arcs;          /* a trie for each layer: the arc (node, letter or symbol) is a node */
    VEC(uint32_t) endings; /* for each node, its first wording */
    VEC(parse_wording) wordings;
    VEC(uint32_t) slots; /* for each part of each pattern, the name of its slot */
    VEC(parse_class) classes;
    VEC(uint32_t) free_texts; /* the symbols that take any text */
    struct parse_layer {
        uint32_t name, root;
    } layers[LIMIT_PARSE_LAYERS];
    size_t n_layers;
    language *lang; /* if there are classes */
} parse_lexicon;

/* Reads the file that the option "model" names, into a zeroed lexicon. Free it after a failure too.
 */
sayso_status parse_lexicon_read(parse_lexicon *lex, const sayso_options *options,
                                sayso_error *error);

void parse_lexicon_free(parse_lexicon *lex);

static inline slice parse_string(const parse_lexicon *lex, uint32_t number)
{
    return key_set_at(&lex->strings, number);
}

/* Moves *node along an arc. False if there is none. */
static inline bool parse_follow(const parse_lexicon *lex, uint32_t *node, uint32_t label)
{
    uint32_t arc[2] = {*node, label};
    return key_set_find(&lex->arcs, (slice){(const char *)arc, sizeof arc}, node);
}

bool parse_is_space(int32_t c);

/* The next letter of a phrase as the trie has it: in lower case, with one space for any break
 * between words, and none beside a script that needs none. */
uint32_t parse_next_letter(slice text, size_t *pos);

/* ---- rules.c ---- */

/* What is known while the rules are read. */
typedef struct parse_source {
    parse_lexicon *lex;
    size_t line;
    bool is_last_layer;
    VEC(size_t) defined_in; /* for each string, the first layer that gives it as a symbol, from 1 */
    size_t n_wordings, n_bytes;
    buf scratch;
} parse_source;

/* Starts a layer, and adds a rule to the latest. The message of an error lacks the file and line.
 */
sayso_status parse_add_layer(parse_source *source, slice name, sayso_error *error);
sayso_status parse_add_rule(parse_source *source, slice text, sayso_error *error);

/* The place of the first `sign` that has no backslash before it, or the text's length. */
size_t parse_find_sign(slice text, const char *sign);

/* ---- brackets.c ---- */

typedef sayso_status parse_visitor(void *context, slice wording, sayso_error *error);

/* Visits each wording that "a (b | c) [d] | e" stands for, in order. Backslashes stay. */
sayso_status parse_expand(slice text, parse_visitor *visit, void *context, sayso_error *error);

#endif
