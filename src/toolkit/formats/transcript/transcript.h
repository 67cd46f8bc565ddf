/* The references, or one system's output, read whole from a file or a folder. */
#ifndef SAYSO_TOOLKIT_FORMATS_TRANSCRIPT_TRANSCRIPT_H
#define SAYSO_TOOLKIT_FORMATS_TRANSCRIPT_TRANSCRIPT_H

#include "toolkit/formats/records.h"

/* A part of transcript.strings. */
typedef struct stretch {
    size_t start, len;
} stretch;

typedef struct transcript_row {
    stretch id, group, text;
    size_t line; /* in the file; 0 if the system gave nothing for this reference */
} transcript_row;

/* A segment of an stm or SegLST file, or a word of a ctm file, with the row that has its text. */
typedef struct timed_row {
    slice recording, channel; /* set by transcript_sort_times() */
    stretch names[2];         /* of the same two */
    stretch speaker, text;    /* they outlive the row, which pairing replaces */
    double start, end;
    size_t row; /* SIZE_MAX for a segment that is not to be scored */
    size_t line;
} timed_row;

typedef enum transcript_kind {
    TRANSCRIPT_LINES,    /* rows without ids */
    TRANSCRIPT_IDS,      /* rows with ids */
    TRANSCRIPT_WHOLE,    /* one recording in one row, with the file's name as its id */
    TRANSCRIPT_SEGMENTS, /* stm and SegLST */
    TRANSCRIPT_WORDS     /* ctm */
} transcript_kind;

enum { TRANSCRIPT_MAX_FIELDS = 16 };

/* Zeros at first. */
typedef struct transcript {
    buf name, strings;
    transcript_kind kind;
    bool is_folder;
    bool has_choices; /* "{ a / b }" and "(uh)" are NIST's markup; and ids ignore case */
    bool has_speakers, lacks_times; /* in `times` */
    VEC(transcript_row) rows;
    VEC(timed_row) times;

    /* What the rows may be paired by. */
    stretch id_name;     /* empty if the format has no names */
    VEC(stretch) fields; /* the names of the others */
    VEC(stretch) values; /* of those, for each row in turn */
    bool shares_rows;    /* with the references: the two are columns of one file */
    bool may_have_ids;   /* it was taken for plain lines for want of evidence */

    /* How transcript_pair() found its rows' references: "position", "time", or fields' names. */
    char paired_by[96];
    bool awaits_times;

    /* What transcript_pair() found in the system's output but not among the references. */
    size_t n_extra;
    stretch first_extra;
} transcript;

typedef enum transcript_role {
    ROLE_REFERENCE,
    ROLE_HYPOTHESIS,
    ROLE_REFERENCE_COLUMN, /* these two read a file that holds both */
    ROLE_HYPOTHESIS_COLUMN
} transcript_role;

static inline bool transcript_is_hypothesis(transcript_role role)
{
    return role == ROLE_HYPOTHESIS || role == ROLE_HYPOTHESIS_COLUMN;
}

static inline slice transcript_text(const transcript *t, stretch s)
{
    return (slice){buf_slice(&t->strings).at + s.start, s.len};
}

static inline stretch transcript_store(transcript *t, slice text)
{
    stretch s = {t->strings.len, text.len};
    buf_add(&t->strings, text.at, text.len);
    return s;
}

/* Follows the options "format", "field", "by" and the like. Free it after a failure too. */
sayso_status transcript_read(transcript *t, const char *path, transcript_role role,
                             const sayso_options *options, sayso_error *error);

void transcript_free(transcript *t);

/* The error for a file that was to hold both sides, and cannot. */
sayso_status transcript_lacks_hypotheses(const char *name, sayso_error *error);

/* ---- rows.c and captions.c: each reads the rest of an open file ---- */

sayso_status transcript_read_rows(transcript *t, records *file, transcript_role role,
                                  const sayso_options *options, sayso_error *error);
sayso_status transcript_read_captions(transcript *t, records *file, sayso_error *error);

/* ---- nist.c: each adds one line of its format, and words an error without a place ---- */

typedef struct line_reader {
    transcript *to;
    size_t line;
    bool in_choice;      /* ctm: after <ALT_BEGIN> */
    size_t token_column; /* nlp: from 1, once the header has been read */
    size_t punctuation_column;
} line_reader;

sayso_status transcript_add_trn(line_reader *r, slice line, sayso_error *error);
sayso_status transcript_add_stm(line_reader *r, slice line, sayso_error *error);
sayso_status transcript_add_ctm(line_reader *r, slice line, sayso_error *error);
sayso_status transcript_add_nlp(line_reader *r, slice line, sayso_error *error);

/* The speaker that an id such as "spk7-0012" starts with; all of it, if it has no such part. */
stretch transcript_speaker_of(const transcript *t, stretch id);

/* ---- seglst.c ---- */

bool transcript_is_seglst(slice document);
sayso_status transcript_read_seglst(transcript *t, slice document, sayso_error *error);

/* ---- times.c. Names ignore case. ---- */

/* What stands for the channel, by which a recording's rows are sorted before their starts. */
typedef enum time_order { BY_CHANNEL, BY_SPEAKER, BY_RECORDING } time_order;

/* It makes room for the texts to be copied once, so that the names stay where they are. False if
 * memory ran out. */
bool transcript_sort_times(transcript *t, time_order order);

int transcript_compare_recordings(const timed_row *a, const timed_row *b);
int transcript_compare_places(const timed_row *a, const timed_row *b); /* and their channels */

/* Where the times end that share a recording and channel with times.at[first]. */
size_t transcript_end_of_channel(const transcript *t, size_t first);

/* Moves *place on to the first time of another's recording and channel. False if there is none. */
bool transcript_find_channel(const transcript *t, const timed_row *other, size_t *place);

/* ---- bare_ids.c ---- */

/* Takes the ids off plain lines, if the other side shows that they are ids. */
sayso_status transcript_find_ids(transcript *ref, transcript *hyp, sayso_error *error);

/* ---- keys.c ---- */

/* Puts each row of `hyp` at its reference's place in `rows`, unless the two share no key. `given`
 * names its fields, or is NULL. Neither side is empty. */
sayso_status transcript_pair_by_key(const transcript *ref, transcript *hyp, const char *given,
                                    transcript_row *rows, bool *is_paired, sayso_error *error);

/* ---- pair.c ---- */

/* Adds a stored text to a row's, which must be empty or the last thing stored. */
void transcript_append(transcript *t, transcript_row *to, stretch text);

/* It takes over `rows`, which came of mem_new(). */
void transcript_replace_rows(transcript *t, transcript_row *rows, size_t n);

/* Makes one row of all, in their order. False if memory ran out. */
bool transcript_join(transcript *t);

/* Gives each of the others one row for each row of the first, in its order. `by` is the
 * option "pair-by". Pairing by time needs a scorer, so those for which it sets awaits_times are
 * left to segments_pair(). */
sayso_status transcript_pair(transcript *all, size_t n, const char *by, sayso_error *error);

#endif
