/* Reading rules backwards: parsing spoken words through the inverted maps of a rule's spoken
 * templates, and printing its written one. */
#ifndef SAYSO_CORE_WRITE_HEAR_H
#define SAYSO_CORE_WRITE_HEAR_H

#include "core/rules/language.h"
#include "core/rules/shape.h"
#include "core/rules/template.h"
#include "core/write/listener.h"

/* All the ways in which a map read the words at a place. Many rules start with the same map. */
typedef struct heard_call {
    feature_set features;
    uint32_t stamp, map, pos, furthest;
    pack_range values;
} heard_call;

/* A word of the text, and the rules worth trying at it. */
typedef struct heard_word {
    size_t start;
    const pack_word *entry;
    bool starts_line, has_rules;
    pack_rule_set rules;
} heard_word;

/* Where a rule's needed word was found, by a search from some place. */
typedef struct heard_need {
    size_t from, at;
} heard_need;

/* What can be told of a rule beforehand. */
typedef struct heard_plan {
    pack_range early; /* the stretch of its conditions with all that are tried before the parse */
    bool fits_style, may_tangle;
    bool has_exceptions; /* conditions on what it writes */
} heard_plan;

typedef enum heard_opening {
    HEARD_WORD,   /* "march fifth" */
    HEARD_NUMBER, /* "five dollars" */
    HEARD_SIGN    /* "point five", "minus five" */
} heard_opening;

/* Some words, as one rule reads them. */
typedef struct heard_piece {
    const pack_rule *rule;
    size_t start, end;
    pack_range written; /* in hearer.written */
    heard_opening opening;
    bool is_excepted; /* a number word that its rule does not write, such as "five" */
    bool ends_in_number, has_one_field, has_plain_word;
    bool is_prefixed;     /* a little word is written on to its first number: وعشرون */
    bool is_padded;       /* its first number starts with a zero */
    uint64_t first, last; /* the numbers with which it opens and ends, if it does */

    /* For run.c: the best divisions of the run as far as this piece. */
    size_t next_place;
    uint32_t cost, previous; /* a cost of 0: there is none */
    bool is_unsure;
} heard_piece;

/* What a hearer carries from one run to the next, in offsets of the stream. */
typedef struct heard_past {
    size_t after_number; /* the word after the last number heard, or 0 */
    bool is_in_long_run; /* that number was part of a run too long to divide */

    /* Words that went on like an address or a code for too long. None is sought inside them. */
    size_t tangle_start, tangle_end;
} heard_past;

/* One thread's working memory: zeros, then hearer_begin() for each text. */
typedef struct hearer {
    /* Whose rules are heard ahead of the ordinary ones; those of PACK_MODE_FILLERS, in their place.
     * The caller sets it before the first text. */
    uint32_t modes;
    VEC(const pack_rule *) asked; /* those rules */

    const language *lang;
    shape_matcher shapes;
    walker walker;
    listener listener;
    buf words;             /* the text in lower case with plain spaces, byte for byte as long */
    VEC(heard_need) needs; /* for each rule */
    VEC(heard_plan) plans; /* for each rule */
    uint16_t ending_numbers[26][26];  /* by the last two letters of a word: 0, or one more than */
    VEC(pack_rule_set) after_endings; /* the place here of the rules that may follow it */
    VEC(pack_word) joined;            /* the entries of the batch, if spans may end inside words */
    VEC(heard_word) batch;            /* the words being worked through */
    size_t batch_at, batch_end; /* the next of them, and where in the text they stop being ready */
    size_t in_sight;  /* a span that starts before this has all that it could take or look at */
    size_t stop;      /* no span goes past this */
    size_t open_end;  /* `stop`, if more text may move it; or else SIZE_MAX */
    size_t last_word; /* where a word starts that more text may lengthen, or else the text ends */
    size_t run_end;   /* of the last run */
    uint32_t link_shape;                     /* of the pattern `number-link`, or 0 */
    bool may_end_unspaced, skips_conditions; /* set by hearer_expect() */
    bool defers_pieces;                      /* hear_rule() leaves its parses for hear_deferred() */
    bool is_trial; /* the rule in hand applies only if its needed word is still to come */
    heard_call calls[256];
    uint32_t stamp; /* which calls belong to the place now being tried */
    heard_values values;
    buf written;
    VEC(heard_piece) pieces;  /* those of the run being divided, by their starts */
    size_t place_first;       /* the first of them that starts at the place now being tried */
    VEC(struct parse) parses; /* those of that place that are not yet made into pieces */
    bool wants_all_ends;      /* and not only the longest piece */
    VEC(uint32_t) chosen;     /* the pieces that are still to be handed out, the next one last */

    size_t origin;   /* the stream offset of the text, which the caller sets */
    heard_past past; /* the caller zeroes it between texts */
} hearer;

typedef struct heard_span {
    const pack_rule *rule;
    size_t start, end;
    slice written; /* borrowed until the next call */
} heard_span;

void hearer_begin(hearer *h, const language *lang, slice text, bool final);

/* Finds the first span at or after pos that more text cannot change. If there is none, span->rule
 * is NULL, and span->start is how far the text is plain. `stop` is where the user's lexicon takes
 * over, or the end of the text; `is_stop_sure` is false if more text may move it. */
sayso_status hearer_next(hearer *h, size_t pos, size_t stop, bool is_stop_sure, heard_span *span,
                         sayso_error *error);

/* Reads the start of the text as one class, for a caller that expects it there. So it also takes
 * what `write` would leave in words, such as "five". If there is none, span->rule is NULL. */
sayso_status hearer_expect(hearer *h, slice class_name, heard_span *span, sayso_error *error);

/* Whether some rule has this mode. */
bool hear_knows_mode(const pack *p, uint32_t mode);

/* Whether some rule writes this class. */
bool hear_knows_class(const pack *p, slice class_name);

/* ---- For the files of this folder ---- */

heard_plan hear_plan(const language *lang, const pack_rule *rule);

/* False if a rule's `write-after` cannot hold after any text that ends like this. */
bool hear_may_follow(hearer *h, const pack_rule *rule, slice ending);

/* Tries one rule on the words from start to limit, and adds to h->pieces. Of the pieces with one
 * end the first stays, and of the excepted ones the shortest. */
sayso_status hear_rule(hearer *h, const pack_rule *rule, const heard_plan *plan, size_t start,
                       size_t limit);

/* Makes pieces of the deferred parses, the longest first, since that makes the others needless.
 * On failure *rule is the one at fault. */
sayso_status hear_deferred(hearer *h, const pack_rule **rule);

/* Adds the pieces that start at pos and end by `limit`: one for each end, or only the longest. An
 * excepted one stays only if it is shorter than all others. */
sayso_status hear_place(hearer *h, size_t pos, size_t limit, bool all_ends, sayso_error *error);

/* Fills h->chosen with what is to be written of the run that starts at *pos, and moves *pos to the
 * end of the run. If no piece starts there, *pos stays. */
sayso_status hear_run(hearer *h, size_t *pos, sayso_error *error);

/* Notes that what lies at pos was asked about. */
static inline void hear_look_at(hearer *h, size_t pos)
{
    h->shapes.pending |= pos >= h->open_end;
}

static inline bool heard_stays(const heard_piece *piece)
{
    return piece->is_excepted || piece->rule->is_write_only == PACK_RULE_KEEPS_WORDS;
}

static inline slice heard_written(const hearer *h, const heard_piece *piece)
{
    return (slice){buf_slice(&h->written).at + piece->written.first, piece->written.n};
}

void hearer_free(hearer *h);

#endif
