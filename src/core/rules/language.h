/* A pack made ready for use: what the threads that speak one language share. */
#ifndef SAYSO_CORE_RULES_LANGUAGE_H
#define SAYSO_CORE_RULES_LANGUAGE_H

#include "core/lexicon/user_lexicon.h"
#include "core/rules/fields.h"
#include "core/rules/scan.h"

/* The styles in which `speak` marks a letter that is also a word; see speak/letter_words.h. */
#define LETTERS_JOINED "letters=joined"
#define LETTERS_RESPELLED "letters=respelled"

typedef struct language {
    pack pack;
    feature_set style; /* each style's chosen value, and every value of the other features */
    int32_t zero;      /* the digits that `write` prints start here */
    bool has_joins, has_write_joins; /* some rule may end inside a word */
    bool joins_letters, respells_letters;
    pattern_cache *patterns;
    scan_function *scan;
    user_lexicon *lexicon; /* or NULL */
    bool *is_left;         /* for each rule, whether its class is to be left alone; or NULL */
    slice preferred_class; /* in a copy made for one stretch of text: its rules win if they can */
} language;

/* A copy of the options to change and free, in which "lang" is the language of "pack" unless it was
 * set. On failure *out is NULL. */
sayso_status language_settle_options(const sayso_options *options, sayso_options **out,
                                     sayso_error *error);

/* Opens what the options ask for: "lang", "pack", "voice", "style", "lexicon" and "keep-classes".
 * Free *out even after a failure. */
sayso_status language_open(const sayso_options *options, language **out, sayso_error *error);
void language_free(language *lang);

/* The same, with the lexicon ready for `write`. */
sayso_status language_open_for_writing(const sayso_options *options, void **step,
                                       sayso_error *error);

static inline bool language_leaves(const language *lang, const pack_rule *rule)
{
    return lang->is_left && rule->says.n && lang->is_left[rule - lang->pack.rules];
}

/* The two above, in the form that a step_type wants. */
sayso_status language_open_step(const sayso_options *options, void **step, sayso_error *error);
void language_close_step(void *step);

/* Narrows a set to one value, given as "value" or "feature=value". False if there is none such. */
bool language_choose(const pack *p, slice choice, bool is_style, feature_set *features);

#endif
