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
    uint64_t n_words, n_errors, n_entities, n_right_entities;
} class_score;

typedef struct term_score {
    uint64_t n[N_TERM_OUTCOMES];
} term_score;

typedef struct confusion {
    kept_edit edit;
    uint32_t count, first_seen;
} confusion;

typedef struct recording_score {
    stretch name; /* in the reference */
    sayso_counts counts;
} recording_score;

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
    term_score *terms;               /* as in the scorer's list */
    VEC(sayso_counts) groups;        /* as in evaluation.groups */
    VEC(confusion) confusions;       /* the commonest first */
    VEC(recording_score) recordings; /* for cpWER and tcpWER */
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
    symbols ranking; /* the systems, from the best by the first metric */
    double lead_p;   /* of so large a difference between the best two, by chance */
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
    return (utterance){.text = transcript_text(t, t->rows.at[row].text),
                       .has_choices = t->has_choices};
}

static inline bool evaluation_has(const sayso_evaluation *e, unsigned m)
{
    return e->scorer->metrics >> m & 1;
}

/* Whether utterances have this metric, and so can be grouped and resampled for it. */
static inline bool evaluation_has_by_row(const sayso_evaluation *e, unsigned m)
{
    return (e->scorer->metrics & ~MEETING_METRICS) >> m & 1;
}

/* The metric that ranks the systems. */
static inline metric evaluation_first_metric(const sayso_evaluation *e)
{
    int m = 0;
    while (!evaluation_has(e, m))
        m++;
    return (metric)m;
}

/* The first metric of the system that has this rank, from 0. */
static inline double evaluation_ranked(const sayso_evaluation *e, size_t rank)
{
    return counts_metric(&e->systems.at[e->ranking.at[rank]].total, evaluation_first_metric(e));
}

/* Adds an utterance's id, or else its line. */
void evaluation_add_id(const sayso_evaluation *e, size_t row, buf *out);

/* Puts the file and line of an utterance before the message. */
void evaluation_locate(const transcript *t, size_t line, sayso_error *error);

/* Writes a whole file, or standard output if the path is NULL. */
sayso_status evaluation_save(const sayso_evaluation *e, const char *path, slice text,
                             sayso_error *error);

/* ---- tally.c ---- */

sayso_status evaluation_score(sayso_evaluation *e, bool keeps_edits, sayso_error *error);
void evaluation_drop_scores(sayso_evaluation *e);
sayso_counts evaluation_counts(const sayso_evaluation *e, const system_score *system, size_t row);
const kept_edit *evaluation_edits(const system_score *system, size_t row, size_t *n);

/* ---- meetings/ ---- */

/* Gives `hyp` a row for each segment of `ref`. */
sayso_status segments_pair(sayso_scorer *s, transcript *ref, transcript *hyp, sayso_error *error);

/* Adds cpWER and tcpWER to a system's scores. */
sayso_status speakers_count(sayso_evaluation *e, transcript *hyp, system_score *system,
                            sayso_error *error);

/* ---- bootstrap.c ---- */

/* Fills in the estimates and lead_p. False if memory ran out. */
bool evaluation_resample(sayso_evaluation *e);

/* ---- report_*.c ---- */

void report_add_table(const sayso_evaluation *e, buf *out);
void report_add_json(const sayso_evaluation *e, buf *out);
void report_add_utterances(const sayso_evaluation *e, buf *out);
void report_add_html(const sayso_evaluation *e, buf *out);

/* Adds a sentence on whether the best system beats the next, if there are several. */
void report_add_verdict(const sayso_evaluation *e, buf *out);

/* Adds text so that it cannot steer a terminal or turn its neighbours round. Gives its width. */
size_t report_add_shown(buf *out, slice text);

#endif
