/* A model for `match`: three inverted indexes, used where they lie in the file.
 *
 * An entry is one id of the taxonomy. An example is one of its labels, or a labelled phrase. A term
 * is a word, two neighbouring words or a trigram. */
#ifndef SAYSO_TOOLKIT_MATCH_MODEL_H
#define SAYSO_TOOLKIT_MATCH_MODEL_H

#include "toolkit/model/model_file.h"

extern const model_kind match_model_kind;

/* What a word counts for after a bracket or comma, and what two neighbours count for as one term.
 */
#define MATCH_ASIDE_SHARE 0.6F
#define MATCH_JOINED_SHARE 0.55F

typedef enum match_index_name {
    MATCH_SPELLINGS, /* from a trigram to the words that hold it */
    MATCH_EXAMPLES,  /* from a word or two to the examples that hold them */
    MATCH_ENTRIES,   /* from a word or two to the entries, each with all its examples pooled */
    MATCH_N_INDEXES
} match_index_name;

enum {
    MATCH_SECTION_STRINGS,
    MATCH_SECTION_ENTRIES,
    MATCH_SECTION_EXAMPLES,
    MATCH_SECTION_KEYS,
    MATCH_SECTION_WEIGHTS,
    MATCH_SECTION_INDEXES, /* for each index, its starts and then its postings */
    MATCH_N_SECTIONS = MATCH_SECTION_INDEXES + 2 * MATCH_N_INDEXES
};

typedef struct match_entry {
    uint32_t id, label; /* offsets of strings */
    float prior;        /* how likely it is, beside the others */
} match_entry;

typedef enum match_source { MATCH_PREFERRED, MATCH_ALTERNATIVE, MATCH_PAIR } match_source;

typedef struct match_example {
    uint32_t entry, source;
} match_example;

/* Sorted by hash. */
typedef struct match_key {
    uint64_t hash, term;
} match_key;

typedef struct match_posting {
    uint32_t target;
    float weight;
} match_posting;

typedef struct match_index {
    const uint32_t *starts; /* for each term and one more, a place among the postings */
    const match_posting *postings;
    size_t n_targets;
} match_index;

typedef struct match_model {
    model_file file;
    const char *strings;
    const match_entry *entries;
    const match_example *examples;
    const match_key *keys;
    const float *weights; /* of the terms */
    size_t n_entries, n_examples, n_terms;
    match_index indexes[MATCH_N_INDEXES];
} match_model;

/* Points the model into its sections. False if they do not fit together. */
bool match_model_view(match_model *m, const slice *sections);

/* Maps the file that the option "model" names. Close m->file after a failure too. */
sayso_status match_model_open(match_model *m, const sayso_options *options, sayso_error *error);

bool match_model_find(const match_model *m, uint64_t hash, uint32_t *term);

#endif
