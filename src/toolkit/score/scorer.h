/* The inside of a scorer, which its parts share. */
#ifndef SAYSO_TOOLKIT_SCORE_SCORER_H
#define SAYSO_TOOLKIT_SCORE_SCORER_H

#include "core/text/nfc.h"
#include "toolkit/score/compare/align.h"
#include "toolkit/score/compare/equivalents.h"
#include "toolkit/score/compare/vocabulary.h"
#include "toolkit/score/metrics/metrics.h"

typedef enum normalization {
    NORMALIZE_FAIR,
    NORMALIZE_NONE,
    NORMALIZE_SCLITE,
    NORMALIZE_WHISPER,
    NORMALIZE_LEADERBOARD,
    N_NORMALIZATIONS
} normalization;

/* From AS_ACCENTS on. */
extern const char *const equivalence_names[END_EQUIVALENCES];

/* A segment of all that one speaker said. */
typedef struct utterance_part {
    size_t len_bytes;
    interval time;
} utterance_part;

/* A text to score. Those of trn, stm and ctm files may offer choices: "{ a / b }", "(uh)". */
typedef struct utterance {
    slice text;
    bool has_choices;
    const utterance_part *parts; /* if there are any, they make up the text */
    size_t n_parts;
} utterance;

typedef struct word_info {
    uint32_t key; /* NO_WORD until the word has been looked up */
    bool is_filler, has_alternatives;
    bool is_read; /* these two are compounds.c's */
    uint32_t mark;
} word_info;

/* Some edits that match only thanks to an equivalence; or none, where words were left out. */
typedef struct pardon {
    uint32_t first_edit, n_edits;
    uint32_t ref, hyp; /* the two sides' own words, as one entry of the vocabulary; or NO_WORD */
    equivalence why;
} pardon;

typedef enum term_outcome { TERM_FOUND, TERM_MISSED, TERM_INVENTED, N_TERM_OUTCOMES } term_outcome;

typedef struct term_sighting {
    uint32_t term;
    term_outcome outcome;
} term_sighting;

typedef struct term_list {
    key_set names;
    KEY_MAP(uint32_t) forms; /* the keys of some words, and their term's number and 1; or 0 */
    uint64_t checksum;
    VEC(term_sighting) sightings; /* in the last comparison */
} term_list;

/* A step or chain of them, with a result to run it in. */
typedef struct step_runner {
    sayso_pipeline *pipeline;
    sayso_result *result;
} step_runner;

struct sayso_scorer {
    normalization normalization;
    unsigned metrics; /* a bit for each */
    unsigned equal;   /* a bit for each equivalence */
    double collar;    /* tcpWER's, in seconds */
    bool forgives_brackets;
    bool has_homophones;
    bool lists_only_errors; /* the edits may leave matches out */
    buf signature;
    step_runner clean, fold, lower, graphemes;
    language *lang; /* NULL if there is no grammar, or readings are off */
    equivalents equivalents;
    term_list terms;
    key_set number_words;
    struct UBreakIterator *word_breaks;
    struct UCaseMap *case_map;

    key_set words;
    recent_words recent;
    VEC(word_info) infos;
    uint32_t n_marks;
    sayso_error failure; /* of a step that ran where no status can be returned */

    lattice lattice;
    bool keeps_fillers; /* in the text that is being expanded */
    char markup;        /* the bracket that it lies in there, or 0 */
    slice line;         /* the text that the lattice is being built of */
    graph ref, hyp;
    aligner aligner;
    bool uses_graphs;   /* the last comparison did, and not plain lists of words */
    bool are_same;      /* its texts were, so that `ref` stood for both */
    size_t n_trimmed;   /* the matches that it left out of the edits */
    size_t n_conflicts; /* what values_charge() gave for it */
    VEC(pardon) pardons;
    slice unsearched[2]; /* its texts, until `seams` holds theirs */
    key_set seams;
    sayso_edit shown;
    nfc_unit nfc;
    buf text, phrase, pair, mended, scratch[3];
    symbols left, right, tallies;
    VEC(uint64_t) starts;
    key_set ngrams;
};

static inline bool scorer_forgives(const sayso_scorer *s, equivalence e)
{
    return s->equal >> e & 1;
}

/* ---- scorer.c ---- */

/* Close it after a failure too. */
sayso_status step_runner_open(step_runner *step, const char *name, const sayso_options *options,
                              sayso_error *error);
void step_runner_close(step_runner *step);

/* Empties the vocabulary, so that the numbers of words mean nothing any more. */
void scorer_forget(sayso_scorer *s);

/* Puts an earlier call's failure behind it. */
void scorer_recover(sayso_scorer *s);

/* The output of a step, borrowed until it next runs. A failure is left in s->failure. */
slice scorer_run(sayso_scorer *s, const step_runner *step, slice text);

/* ---- compare.c ---- */

/* Sets *out, and leaves the alignment in s->aligner.edits. */
sayso_status scorer_compare(sayso_scorer *s, const utterance *refs, size_t n_refs, utterance hyp,
                            sayso_counts *out, sayso_error *error);

/* Counts only words and word errors. With a collar of 0 or more, words meet only if their times do.
 */
sayso_status scorer_compare_speakers(sayso_scorer *s, utterance ref, utterance hyp, double collar,
                                     sayso_counts *out, sayso_error *error);

/* The class of the non-standard word that an edit of the last comparison lies in, or "plain". */
const char *scorer_class_of(const sayso_scorer *s, const word_edit *edit);

/* A caller's text, if it is valid UTF-8. */
sayso_status scorer_check_text(sayso_text text, slice *out, sayso_error *error);

static inline slice scorer_word(const sayso_scorer *s, uint32_t word)
{
    return word == NO_WORD ? slice_of("") : key_set_at(&s->words, word);
}

/* ---- normalize.c ---- */

/* A lattice_normalizer: adds the text as the scorer's setting compares it, without readings. */
void scorer_normalize(void *scorer, slice text, buf *out);

/* ---- whisper/ ---- */

void whisper_normalize(sayso_scorer *s, slice text, buf *out);
void whisper_write_numbers(const equivalents *e, slice words, buf *scratch, buf *out);

/* ---- words.c ---- */

/* A text's number in the vocabulary. NO_WORD if it is empty, or if s->words has failed. */
uint32_t scorer_number(sayso_scorer *s, slice text);

/* The same, with its word_info filled in. It overwrites s->scratch[0] and [1]. */
uint32_t scorer_look_up(sayso_scorer *s, slice text);

/* Fills in an arc's word and key. */
graph_arc scorer_with_word(sayso_scorer *s, graph_arc arc, slice text);

/* Adds text that has no markup, from the graph's last node on. */
sayso_status scorer_add_plain(sayso_scorer *s, graph *g, slice text, sayso_error *error);

/* The same without readings. */
void scorer_add_words(sayso_scorer *s, graph *g, slice text);

/* Once all the text is in, lets 2.50 be read as 2.5 too. */
sayso_status scorer_add_shorter_decimals(sayso_scorer *s, graph *g, sayso_error *error);

/* ---- expand.c ---- */

/* Builds the graph of all that a text may stand for. */
sayso_status scorer_expand(sayso_scorer *s, utterance u, graph *g, sayso_error *error);

/* ---- compounds.c ---- */

/* Adds to g an arc for each run of its words that, joined, is a word of `other`. These three give
 * false if memory ran out. */
bool scorer_join_compounds(sayso_scorer *s, graph *g, const graph *other);

/* ---- sounds.c ---- */

/* Adds to ref an arc for each of its words that a nearby word of hyp spells in another script. */
bool scorer_pair_scripts(sayso_scorer *s, graph *ref, const graph *hyp);

/* ---- forgiven.c ---- */

/* Adds to the counts what each equivalence saved in the last alignment, and lists s->pardons. */
bool scorer_count_forgiven(sayso_scorer *s, sayso_counts *counts);

/* ---- values.c ---- */

/* Where the edits end that are tied to this one by lying in the same spans. */
size_t values_stretch_end(const word_edits *edits, size_t start);

/* Charges an error where two written numbers sound alike but differ. Gives how many it charged. */
size_t values_charge(word_edits *edits, const graph *ref, const graph *hyp);

/* ---- marks.c, entities.c, terms.c: each count fills in its part of *out ---- */

/* It uses the aligner, and leaves no edits. */
sayso_status marks_count(sayso_scorer *s, slice ref, slice hyp, sayso_counts *out,
                         sayso_error *error);

sayso_status entities_open(sayso_scorer *s, sayso_error *error);
void entities_count(sayso_scorer *s, sayso_counts *out);

sayso_status terms_read(sayso_scorer *s, const char *path, sayso_error *error);
bool terms_count(sayso_scorer *s, sayso_counts *out);
void terms_free(term_list *t);

/* ---- ngrams.c ---- */

/* Both fill in their part of the counts, and give false if memory ran out. */
bool ngrams_count_bleu(sayso_scorer *s, const utterance *refs, size_t n_refs, slice hyp,
                       sayso_counts *out);
bool ngrams_count_chrf(sayso_scorer *s, const utterance *refs, size_t n_refs, slice hyp,
                       sayso_counts *out);

#endif
