/* A model for respell, as it lies in its file. Any change to what is stored, to a key or to the
 * meaning of a feature needs a new version, and the old one must still be read. */
#ifndef SAYSO_TOOLKIT_RESPELL_MODEL_H
#define SAYSO_TOOLKIT_RESPELL_MODEL_H

#include "toolkit/model/model_file.h"
#include "toolkit/respell/forest.h"
#include "toolkit/respell/tally.h"

extern const model_kind respell_kind;

typedef enum respell_section {
    RESPELL_SETTINGS,
    RESPELL_LABELS,      /* spellings and pieces of them, each with a NUL after it */
    RESPELL_COUNTS,      /* a frozen tally */
    RESPELL_LIST_STARTS, /* a frozen tally of places in the next section, from 1 */
    RESPELL_LISTS,       /* list_items */
    RESPELL_PREFIXES,    /* a frozen tally: the share of standard words that start so */
    RESPELL_GRAM_LINKS,  /* a frozen tally: from a gram and a letter to the longer gram */
    RESPELL_GRAMS,       /* letter_grams */
    RESPELL_TREES,       /* forest_trees */
    RESPELL_N_SECTIONS
} respell_section;

/* What a key stands for. Words are hashed in lower case, except where it says "exact". */
enum {
    KEY_WORD = 1,      /* count: a standard word, or the ending of one */
    KEY_NEIGHBOURS,    /* count: two of those in a row */
    KEY_LISTED,        /* count: a word of the word list */
    KEY_EXACT,         /* count: an exact raw spelling with an exact standard one */
    KEY_RAW,           /* count: a raw spelling */
    KEY_EDIT,          /* count: a change of ending, alone or with a raw neighbour */
    KEY_CAPITAL,       /* count: with or without a capital, by word, ending or raw neighbour */
    KEY_JOINS,         /* count: a raw token that was joined to the next */
    KEY_SEEN,          /* list: the standard spellings of a raw one */
    KEY_SEEN_SQUEEZED, /* list: the same, with every run of a letter cut to one */
    KEY_LETTER,        /* chooser: what a letter becomes */
    KEY_GAP,           /* chooser: whether two tokens are one word */
    KEY_SPELLING       /* chooser: which of its seen spellings a word has */
};

typedef struct respell_settings {
    float threshold;
    float n_words;        /* of running standard text */
    uint32_t recases;     /* the standard spelling often differs in case */
    uint32_t joins_often; /* any two tokens may be one word, not only those seen so */
} respell_settings;

/* A list is an item whose label is the number of items after it. */
typedef struct list_item {
    uint32_t label;
    float weight;
} list_item;

typedef struct list_view {
    const list_item *at;
    size_t n;
} list_view;

/* A run of letters. Gram 0 is the empty run, and gram 1 the start of a word. */
typedef struct letter_gram {
    float chance;  /* of its last letter after the others */
    float backoff; /* the share left for letters never seen after it; 0 if it is never extended */
    uint32_t shorter;   /* the gram without its first letter */
    uint32_t next_bits; /* bit c % 32 for each letter c seen after it, to spare most lookups */
} letter_gram;

typedef struct respell_model {
    respell_settings settings;
    slice labels;
    frozen_tally counts, list_starts, prefixes, gram_links;
    list_view lists;
    const letter_gram *grams;
    size_t n_grams;
    forest trees;
} respell_model;

/* Points a model at its sections. False if they do not fit together. */
bool respell_model_view(respell_model *model, const slice *sections);

/* For a number from list_starts. Empty if that is 0. */
static inline list_view respell_list_at(const respell_model *model, size_t start)
{
    if (!start || start > model->lists.n ||
        model->lists.at[start - 1].label > model->lists.n - start)
        return (list_view){0};
    return (list_view){model->lists.at + start, model->lists.at[start - 1].label};
}

static inline list_view respell_list(const respell_model *model, uint64_t key)
{
    return respell_list_at(model, frozen_get(model->list_starts, key));
}

slice respell_label(const respell_model *model, uint32_t label);

static inline float respell_count(const respell_model *model, uint64_t key)
{
    return (float)frozen_get(model->counts, key);
}

#endif
