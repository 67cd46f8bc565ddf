/* The inside of an evaluation: some systems' transcripts beside the references, and their scores.
 */
#ifndef SAYSO_TOOLKIT_SCORE_EVALUATION_H
#define SAYSO_TOOLKIT_SCORE_EVALUATION_H

#include "toolkit/formats/transcript/transcript.h"
#include "toolkit/io/audience.h"
#include "toolkit/score/scorer.h"

typedef struct kept_edit {
    uint32_t ref, hyp;
    uint8_t kind;        /* a sayso_edit_kind */
    uint8_t why;         /* the equivalence that forgave it */
    uint16_t class_rank; /* of an error: its place in system_score.classes */
} kept_edit;

typedef struct class_score {
    const char *name;
    uint64_t n_words, n_errors;
} class_score;

typedef struct confusion {
    kept_edit edit;
    uint32_t count, first_seen;
} confusion;

typedef struct estimate {
    double low, high; /* the 95% interval */
    double p;         /* of so large a difference from the first system, by chance */
} estimate;

typedef struct system_score {
    const transcript *output;
    sayso_counts total;
    sayso_counts unfolded; /* with homophone letters told apart, if the language has any */
    VEC(uint32_t) counts;  /* the first evaluation.n_counts of each utterance */
    VEC(kept_edit) edits;  /* of all the utterances, if a report wants them */
    VEC(size_t) edit_ends; /* by utterance */
    VEC(class_score) classes;
    VEC(sayso_counts) groups;  /* as in evaluation.groups */
    VEC(confusion) confusions; /* the commonest first */
    estimate estimates[N_METRICS];
    size_t n_missing, first_missing;
} system_score;

struct sayso_evaluation {
    sayso_options *options;
    sayso_scorer *scorer;
    VEC(transcript) transcripts; /* the references and then the systems, with equally many rows */
    size_t n_references;
    audience audience; /* of the files that have been read */
    size_t n_resamples, seed, n_confusions;

    VEC(system_score) systems; /* empty until they are scored */
    size_t n_counts;
    bool has_edits;
    bool has_groups; /* asked for, so that an empty name is a group too */
    key_set groups;
};

static inline size_t evaluation_n_rows(const sayso_evaluation *e)
{
    return e->transcripts.n ? e->transcripts.at[0].rows.n : 0;
}

static inline utterance evaluation_text(const transcript *t, size_t row)
{
    return (utterance){transcript_text(t, t->rows.at[row].text), t->has_choices};
}

static inline bool evaluation_has(const sayso_evaluation *e, unsigned m)
{
    return e->scorer->metrics >> m & 1;
}

/* Adds an utterance's id, or else its line. */
void evaluation_add_id(const sayso_evaluation *e, size_t row, buf *out);

/* Puts the file and line of an utterance before the message. */
void evaluation_locate(const transcript *t, size_t row, sayso_error *error);

/* Writes a whole file, or standard output if the path is NULL. */
sayso_status evaluation_save(const sayso_evaluation *e, const char *path, slice text,
                             sayso_error *error);

/* ---- tally.c ---- */

sayso_status evaluation_score(sayso_evaluation *e, bool keeps_edits, sayso_error *error);
void evaluation_drop_scores(sayso_evaluation *e);
sayso_counts evaluation_counts(const sayso_evaluation *e, const system_score *system, size_t row);
const kept_edit *evaluation_edits(const system_score *system, size_t row, size_t *n);

/* ---- bootstrap.c ---- */

/* Fills in the estimates. False if memory ran out. */
bool evaluation_resample(sayso_evaluation *e);

/* ---- report_*.c ---- */

void report_add_table(const sayso_evaluation *e, buf *out);
void report_add_json(const sayso_evaluation *e, buf *out);
void report_add_utterances(const sayso_evaluation *e, buf *out);
void report_add_html(const sayso_evaluation *e, buf *out);

/* Adds text so that it cannot steer a terminal or turn its neighbours round. Gives its width. */
size_t report_add_shown(buf *out, slice text);

#endif
