/* Taking a line through the layers of a lexicon. Each layer leaves a row of units. */
#ifndef SAYSO_TOOLKIT_PARSE_PARSER_H
#define SAYSO_TOOLKIT_PARSE_PARSER_H

#include "core/speak/classify.h"
#include "core/write/hear.h"
#include "toolkit/parse/lexicon.h"

/* A stretch of parser.values. */
typedef struct parse_text {
    size_t start, len;
} parse_text;

typedef struct parse_slot {
    uint32_t name;
    parse_text value;
} parse_slot;

/* One thing that a unit may be. */
typedef struct parse_meaning {
    uint32_t symbol;
    parse_text value;
    size_t first_slot, n_slots;
} parse_meaning;

/* A unit that has no meaning and cannot be ignored is an unknown word. */
typedef struct parse_unit {
    size_t start, end; /* in the line */
    size_t first_meaning, n_meanings;
    size_t layer; /* that made it, from 0 */
    bool can_be_ignored;
} parse_unit;

/* The last part that a path through a layer's trie has taken. */
typedef struct parse_move {
    size_t before; /* SIZE_MAX at the root */
    uint32_t node;
    size_t meaning; /* SIZE_MAX for free text, which lies from start to end in the line */
    size_t start, end;
} parse_move;

/* Where a piece of the line ends, and where its reading does. */
typedef struct parse_seam {
    size_t written, spoken;
    bool is_plain; /* the piece is its own reading */
} parse_seam;

/* One thread's working memory. Zero it once and reuse it. */
typedef struct parser {
    const parse_lexicon *lex;
    slice line;
    VEC(parse_unit) units;
    size_t row_starts[LIMIT_PARSE_LAYERS + 1]; /* in units, for each layer and one more */
    VEC(parse_meaning) meanings;
    VEC(parse_slot) slots;
    buf values;
    bool failed;      /* memory ran out */
    bool is_too_long; /* the values have reached their limit */

    VEC(parse_move) steps;
    VEC(size_t) paths; /* the last step of each path that is still open */
    key_set nodes;     /* that paths have reached at this unit */

    classifier classifier;
    hearer hearer;
    buf spoken;
    VEC(parse_seam) seams;
} parser;

sayso_status parser_run(parser *p, const parse_lexicon *lex, slice line, sayso_error *error);
void parser_free(parser *p);

static inline slice parser_text(const parser *p, parse_text text)
{
    return (slice){buf_slice(&p->values).at + text.start, text.len};
}

/* The text must not lie in p->values. */
static inline parse_text parser_keep(parser *p, slice text)
{
    size_t start = p->values.len;
    buf_add(&p->values, text.at, text.len);
    return (parse_text){start, p->values.len - start};
}

/* ---- words.c: the first layer ---- */

sayso_status parser_cut_words(parser *p, sayso_error *error);

/* Whether a unit may end here. */
bool parser_is_boundary(slice line, size_t pos);

/* Gives a unit one more meaning if that is as long as the unit, or its only one if it is longer.
 * The symbol PARSE_NONE lets it be ignored. */
void parser_offer(parser *p, parse_unit *unit, size_t end, uint32_t symbol, slice value);

/* ---- values.c ---- */

/* Offers a unit the numbers, times and the like that start where it does. */
sayso_status parser_offer_values(parser *p, parse_unit *unit, sayso_error *error);

#endif
