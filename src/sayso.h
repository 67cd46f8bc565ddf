/* sayso: text normalization for speech and NLP. This is the only public header.
 *
 *     sayso_pipeline *pipeline;
 *     sayso_result *result;
 *     sayso_pipeline_new("speak", NULL, &pipeline, NULL);
 *     sayso_result_new(pipeline, &result, NULL);
 *     sayso_run(result, "$5", 2, NULL);
 *     puts(sayso_result_text(result, NULL));      // five dollars
 *     sayso_result_free(result);
 *     sayso_pipeline_free(pipeline);
 *
 * Text is UTF-8, passed as pointer and length; it may hold NUL bytes. Offsets count bytes.
 * The library has no global state, and never prints or exits. Every _free accepts NULL.
 * Structs that the library hands out by pointer may gain fields at their end.
 *
 * libsayso-core.a has the calls under Options, Pipelines, Running and Numbers.
 */
#ifndef SAYSO_H
#define SAYSO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define SAYSO_API __attribute__((visibility("default")))
#else
#define SAYSO_API
#endif

#define SAYSO_VERSION "1.0.0"

/* The version of the library that is running, which may be newer than SAYSO_VERSION. */
SAYSO_API const char *sayso_version(void);

/* ---- Errors ---- */

typedef enum sayso_status {
    SAYSO_OK = 0,
    SAYSO_ERROR_MEMORY = 1,   /* an allocation failed */
    SAYSO_ERROR_USAGE = 2,    /* an unknown step or option, or a value that it does not take */
    SAYSO_ERROR_LANGUAGE = 3, /* there is no grammar for this language */
    SAYSO_ERROR_ENCODING = 4, /* the input is not valid UTF-8 */
    SAYSO_ERROR_FILE = 5,     /* a file could not be read or written */
    SAYSO_ERROR_FORMAT = 6,   /* a file or a record is not what it should be */
    SAYSO_ERROR_LIMIT = 7,    /* the input is past a documented limit */
    SAYSO_ERROR_CANCELLED = 8 /* by sayso_job_cancel() and the like */
} sayso_status;

/* Filled in by a call that fails. Pass NULL where the status is enough. */
typedef struct sayso_error {
    sayso_status status;
    size_t offset_bytes; /* for SAYSO_ERROR_ENCODING, where in the input the bad byte is */
    char message[1024];
} sayso_error;

/* ---- Options ---- */

typedef struct sayso_options sayso_options;

/* One row of the table that serves these calls and the command's flags alike. */
typedef struct sayso_option_info {
    const char *name;     /* "lang", which the command takes as --lang */
    char letter;          /* 'l' for -l, or 0 */
    const char *argument; /* "TAG"; "error|replace" for a closed choice; NULL for a switch */
    const char *fallback; /* the value when none is set, or NULL */
    const char *used_by;  /* the steps and commands that read it, separated by spaces */
    const char *help;
} sayso_option_info;

/* The table's rows, from 0; NULL past the last. They live as long as the process. */
SAYSO_API const sayso_option_info *sayso_option_at(size_t index);

SAYSO_API sayso_status sayso_options_new(sayso_options **out, sayso_error *error);

/* Copies value. A switch takes "true" or "false"; NULL restores the fallback. */
SAYSO_API sayso_status sayso_options_set(sayso_options *options, const char *name,
                                         const char *value, sayso_error *error);

/* The value in force, borrowed until the option is next set; NULL if there is none. */
SAYSO_API const char *sayso_options_get(const sayso_options *options, const char *name);

/* Copies the bytes of a pack, a script pack or a lexicon (in UTF-8), in place of any of this name.
 * The options "pack", "script-pack" and "lexicon" can then name them as they would a file. Without
 * those, "hi.pack" and "hi.scripts" serve the "lang" hi, ahead of what is built in, and
 * "und.scripts" has the script rules that no language's own replace. They are checked when a
 * pipeline first needs them. libsayso-core.a gets its languages in no other way. */
SAYSO_API sayso_status sayso_options_add_file(sayso_options *options, const char *name,
                                              const void *bytes, size_t len_bytes,
                                              sayso_error *error);

SAYSO_API void sayso_options_free(sayso_options *options);

/* ---- Pipelines ---- */

/* A chain of steps with its options. It never changes, so threads may share it. */
typedef struct sayso_pipeline sayso_pipeline;

/* steps is a list such as "speak" or "clean,fold". options may be NULL, and may be freed
 * afterwards. On failure *out is NULL. */
SAYSO_API sayso_status sayso_pipeline_new(const char *steps, const sayso_options *options,
                                          sayso_pipeline **out, sayso_error *error);

SAYSO_API void sayso_pipeline_free(sayso_pipeline *pipeline);

/* ---- Running ---- */

/* The output and working memory of one thread or stream. Reuse it: once it has grown, a run
 * allocates nothing. Free it before its pipeline. */
typedef struct sayso_result sayso_result;

SAYSO_API sayso_status sayso_result_new(const sayso_pipeline *pipeline, sayso_result **out,
                                        sayso_error *error);

SAYSO_API void sayso_result_free(sayso_result *result);

/* Runs the pipeline over a whole text, dropping any unfinished stream. Only markup reaches
 * across a line break. On failure the result is empty, and can be used again. */
SAYSO_API sayso_status sayso_run(sayso_result *result, const char *text, size_t len_bytes,
                                 sayso_error *error);

/* Adds any bytes, even half a character, to a stream. The result then holds the output that has
 * become settled since the last call. However a text is cut, the pieces of output join to what
 * sayso_run() gives. A failure resets the stream. */
SAYSO_API sayso_status sayso_feed(sayso_result *result, const char *text, size_t len_bytes,
                                  sayso_error *error);

/* Ends the stream: the result holds the rest of the output. The next feed starts a new one. */
SAYSO_API sayso_status sayso_flush(sayso_result *result, sayso_error *error);

/* Drops an unfinished stream. */
SAYSO_API void sayso_reset(sayso_result *result);

/* The output, with a NUL after it. len_bytes may be NULL. It is borrowed, like the spans, until
 * the next call that runs, feeds, flushes, resets or frees the result. */
SAYSO_API const char *sayso_result_text(const sayso_result *result, size_t *len_bytes);

enum {
    SAYSO_SPAN_LAST_RESORT = 1, /* no ordinary rule matched, so the text was read piece by piece */
    SAYSO_SPAN_AMBIGUOUS = 2,   /* a rule of another class would read it otherwise; see `details` */
    SAYSO_SPAN_ANSWER = 4       /* `match` or `parse` answers the whole line; see `details` */
};

/* A stretch of the input that a step changed or has something to say about. Offsets count from
 * the start of the text or stream: in_* in the caller's bytes, out_* in the last step's output. */
typedef struct sayso_span {
    size_t in_start, in_end;
    size_t out_start, out_end;
    const char *step;       /* "speak" */
    const char *class_name; /* "money" */
    const char *rule;       /* "money-cents" */
    unsigned flags;         /* SAYSO_SPAN_* */
    const char *details;    /* a JSON object of what else the step reports, or NULL */
} sayso_span;

/* Spans come in the order of the input. There are none if the option "spans" is "false". */
SAYSO_API size_t sayso_result_n_spans(const sayso_result *result);
SAYSO_API const sayso_span *sayso_result_span(const sayso_result *result, size_t index);

/* ---- Files ----
 *
 * A file may be compressed with gzip, zstd, xz or bzip2. It is UTF-8, UTF-16 or in the option
 * "encoding", and its lines end in LF, CRLF or CR. The path "-" is standard input. What is read
 * from it is UTF-8, without a byte order mark or the line ends. */

/* A pipeline run over some files and texts, in order: over each line of plain text, and over one
 * field of each row in the other formats. See the options "format", "field" and "into". */
typedef struct sayso_job sayso_job;

/* Takes steps and options as sayso_pipeline_new() does. The options "output", "json" and "threads"
 * steer the job itself, as do "check" and "inventory"; with "check", running it gives
 * SAYSO_ERROR_FORMAT once it has listed any fault. On failure *out is NULL. */
SAYSO_API sayso_status sayso_job_new(const char *steps, const sayso_options *options,
                                     sayso_job **out, sayso_error *error);

/* A job that counts its rows, applies the filters, and sets a row that it drops or cannot read
 * aside in a file of rejects. It reads the options that the command `corpus` uses. steps may be
 * empty. */
SAYSO_API sayso_status sayso_job_new_corpus(const char *steps, const sayso_options *options,
                                            sayso_job **out, sayso_error *error);

/* Both copy their argument. A folder stands for its files of known formats, at any depth. A file
 * that is missing is an error already here. */
SAYSO_API sayso_status sayso_job_add_file(sayso_job *job, const char *path, sayso_error *error);
SAYSO_API sayso_status sayso_job_add_text(sayso_job *job, const char *text, size_t len_bytes,
                                          sayso_error *error);

/* Writes the result of each line to the file that the option "output" names, or else to standard
 * output. It stops at the first line that fails, which the error names; an output file is then left
 * as it was. Where SIGPIPE is ignored, a closed pipe ends the job early with SAYSO_OK. */
SAYSO_API sayso_status sayso_job_run(sayso_job *job, sayso_error *error);

typedef struct sayso_progress {
    size_t n_read_bytes, n_bytes; /* as the files are stored; n_bytes leaves out pipes */
    size_t n_files, n_files_done, n_files_resumed;
    size_t n_rows_in, n_rows_out, n_rows_changed, n_rejects; /* 0 unless it is a corpus job */
} sayso_progress;

/* `watch` is called after each block of input, from any of the job's threads but never from two at
 * once. The last call of a run that succeeds has the totals. */
SAYSO_API void sayso_job_watch(sayso_job *job,
                               void (*watch)(const sayso_progress *progress, void *context),
                               void *context);

/* Makes this and every later run of the job fail with SAYSO_ERROR_CANCELLED at its next block of
 * input. It may be called from any thread, from `watch`, and from a signal handler. */
SAYSO_API void sayso_job_cancel(sayso_job *job);

/* Some lines for people, on the last run of a corpus job; empty if its pipe was closed. Borrowed
 * until the job is next run or freed. */
SAYSO_API const char *sayso_job_summary(sayso_job *job);

SAYSO_API void sayso_job_free(sayso_job *job);

/* The lines of one file, for a caller that handles them itself. */
typedef struct sayso_reader sayso_reader;

/* options may be NULL, and may be freed afterwards. On failure *out is NULL. */
SAYSO_API sayso_status sayso_reader_open(const char *path, const sayso_options *options,
                                         sayso_reader **out, sayso_error *error);

/* Gives the next line as valid UTF-8 with a NUL after it, borrowed until the next call.
 * At the end of the file *text is NULL. */
SAYSO_API sayso_status sayso_reader_next(sayso_reader *reader, const char **text, size_t *len_bytes,
                                         sayso_error *error);

SAYSO_API void sayso_reader_free(sayso_reader *reader);

/* ---- Numbers ----
 *
 * Both calls read the options "lang", "pack", "style" and "form"; options may be NULL. Release *out
 * with sayso_string_free(). On failure it is NULL. */

/* Spells a number such as "21" in the kind and form that "form" names: "ordinal,gen,f". A number or
 * form that the language lacks is SAYSO_ERROR_FORMAT. For many numbers, run the step "number". */
SAYSO_API sayso_status sayso_number_spell(const sayso_options *options, const char *number,
                                          char **out, sayso_error *error);

/* Lists what "form" takes, a line for each kind: "ordinal case=nom|gen gender=m|f". */
SAYSO_API sayso_status sayso_number_forms(const sayso_options *options, char **out,
                                          sayso_error *error);

/* The same as a line of JSON for each kind, as `sayso number --forms --json` prints it. */
SAYSO_API sayso_status sayso_number_forms_json(const sayso_options *options, char **out,
                                               sayso_error *error);

SAYSO_API void sayso_string_free(char *text);

/* ---- Training ---- */

/* Learns a model of a kind such as "respell" from the files that the options name, as the command
 * `sayso train KIND` does, and writes it to the file that the option "output" names. The same data
 * gives the same bytes. After a failure that file is as it was. report may be NULL; otherwise
 * release *report, some lines on how well the model does, with sayso_string_free(). */
SAYSO_API sayso_status sayso_train(const char *kind, const sayso_options *options, char **report,
                                   sayso_error *error);

/* Runs the model for `match` that the option "model" names over the labelled phrases in the file
 * that "gold" names. *report has a line for each figure, with a tab after its name: phrases,
 * recall@1, recall@5, recall@10, mrr and no_match; or one JSON object, if the option "json" is on.
 * Release it with sayso_string_free(). On failure it is NULL. */
SAYSO_API sayso_status sayso_match_evaluate(const sayso_options *options, char **report,
                                            sayso_error *error);

/* ---- Scoring ----
 *
 * These take the options of `sayso score` and `sayso audit`, which may be NULL and may be freed
 * afterwards. After a _new that fails, *out is NULL. */

typedef struct sayso_text {
    const char *text;
    size_t len_bytes;
} sayso_text;

enum {
    SAYSO_COUNT_UTTERANCES = 0,
    SAYSO_COUNT_WRONG_UTTERANCES = 1,
    SAYSO_COUNT_WORDS = 2, /* in the reference's default reading */
    SAYSO_COUNT_WORD_ERRORS = 3,
    SAYSO_COUNT_HITS = 4,
    SAYSO_COUNT_SUBSTITUTIONS = 5,
    SAYSO_COUNT_DELETIONS = 6,
    SAYSO_COUNT_INSERTIONS = 7,
    SAYSO_COUNT_CHARS = 8,
    SAYSO_COUNT_CHAR_ERRORS = 9,
    /* The first of eleven: the word errors saved by accents, spellings, contractions, fillers,
     * readings, compounds, acronyms, tags, spacing, scripts and the user's equivalents. */
    SAYSO_COUNT_FORGIVEN = 43,
    SAYSO_N_COUNTS = 64 /* the others are the statistics of the other metrics, or are 0 */
};

/* All that the metrics need. To combine parts of a corpus that were scored with one signature, on
 * any machines, add their counts place by place. */
typedef struct sayso_counts {
    uint64_t n[SAYSO_N_COUNTS];
} sayso_counts;

/* One of the scorer's "metrics", such as "wer", in percent. NaN for an unknown name, and for a
 * share of nothing, such as "entities" where the references have none. */
SAYSO_API double sayso_counts_metric(const sayso_counts *counts, const char *name);

/* Compares texts one utterance at a time. Each thread needs its own. */
typedef struct sayso_scorer sayso_scorer;

SAYSO_API sayso_status sayso_scorer_new(const sayso_options *options, sayso_scorer **out,
                                        sayso_error *error);

/* Adds one utterance's counts to *total, which starts as zeros. A failure leaves it as it was. */
SAYSO_API sayso_status sayso_scorer_compare(sayso_scorer *scorer, const sayso_text *references,
                                            size_t n_references, sayso_text hypothesis,
                                            sayso_counts *total, sayso_error *error);

typedef enum sayso_edit_kind {
    SAYSO_EDIT_MATCH = 'C',
    SAYSO_EDIT_SUBSTITUTION = 'S',
    SAYSO_EDIT_DELETION = 'D',
    SAYSO_EDIT_INSERTION = 'I'
} sayso_edit_kind;

typedef struct sayso_edit {
    sayso_edit_kind kind;
    sayso_text reference, hypothesis; /* normalized words, without a NUL; one may be empty */
    const char *class_name;           /* "money", or "plain" */
} sayso_edit;

/* The steps of the last comparison's alignment, from 0; NULL past the last. Each is borrowed until
 * the next call with this scorer. */
SAYSO_API const sayso_edit *sayso_scorer_edit(sayso_scorer *scorer, size_t index);

/* The text after the scorer's "normalize", but without readings or equivalents: with "whisper",
 * what Whisper's normalizer gives. Runs of white space may be left in it. *out is borrowed until
 * the next call with this scorer. */
SAYSO_API sayso_status sayso_scorer_normalize(sayso_scorer *scorer, sayso_text text,
                                              sayso_text *out, sayso_error *error);

/* The versions, checksums and settings that a score depends on, borrowed from the scorer. */
SAYSO_API const char *sayso_scorer_signature(const sayso_scorer *scorer);

/* Makes this and every later comparison fail with SAYSO_ERROR_CANCELLED. It may be called from any
 * thread, and from a signal handler. */
SAYSO_API void sayso_scorer_cancel(sayso_scorer *scorer);

SAYSO_API void sayso_scorer_free(sayso_scorer *scorer);

/* A test set with the output of some systems, held in memory to be reported on. */
typedef struct sayso_evaluation sayso_evaluation;

SAYSO_API sayso_status sayso_evaluation_new(const sayso_options *options, sayso_evaluation **out,
                                            sayso_error *error);

/* Replaces what it holds with these files or folders, paired by id, time or position. If
 * `hypotheses` is NULL, the first file holds both sides. */
SAYSO_API sayso_status sayso_evaluation_read(sayso_evaluation *evaluation, const char *reference,
                                             const char *const *hypotheses, size_t n_hypotheses,
                                             sayso_error *error);

/* Copies in one utterance, with a hypothesis from each system; one whose text is NULL is missing.
 * id and group may be NULL. */
SAYSO_API sayso_status sayso_evaluation_add(sayso_evaluation *evaluation, const char *id,
                                            const char *group, const sayso_text *references,
                                            size_t n_references, const sayso_text *hypotheses,
                                            size_t n_hypotheses, sayso_error *error);

/* kind is "table", "json", "utterances" or "html". Release *out with sayso_string_free(). */
SAYSO_API sayso_status sayso_evaluation_report(sayso_evaluation *evaluation, const char *kind,
                                               char **out, sayso_error *error);

/* Writes the reports that the options "output", "json", "utterances" and "html" ask for. */
SAYSO_API sayso_status sayso_evaluation_write(sayso_evaluation *evaluation, sayso_error *error);

/* Takes the reference and the systems as the operands of `sayso audit`, in their order. Release
 * *report with sayso_string_free(); if `report` is NULL, it goes where "output" says. */
SAYSO_API sayso_status sayso_evaluation_audit(sayso_evaluation *evaluation, char **report,
                                              bool *passed, sayso_error *error);

/* As sayso_scorer_cancel(), for the scoring that a report needs. */
SAYSO_API void sayso_evaluation_cancel(sayso_evaluation *evaluation);

SAYSO_API void sayso_evaluation_free(sayso_evaluation *evaluation);

/* ---- Corpora in parts ----
 *
 * A sieve puts rows through the steps and filters of a corpus job. Its caller fetches the input,
 * stores the output and finds the duplicates, and so can spread the job over many machines. */

/* Each thread needs its own. */
typedef struct sayso_sieve sayso_sieve;

/* What became of a row. It is borrowed until the sieve next opens, skips or gives a row. */
typedef struct sayso_row {
    size_t line;        /* where it starts, from 1 */
    bool is_row;        /* false for a header or a blank line, which is written but not counted */
    bool is_changed;    /* by the steps; false if it is rejected */
    const char *reason; /* NULL if it is kept, else a constant such as "too-short" */
    sayso_text detail;  /* of the reason: "2 characters" */
    sayso_text output;  /* what to write: the row, or if it is rejected, its line of the rejects */
    uint64_t key[2];    /* with "dedupe", equal for duplicates, under one version of sayso */
} sayso_row;

/* Takes steps and options as sayso_job_new_corpus() does, but refuses "json", "dry-run" and
 * "report", and writes no file. On failure *out is NULL. */
SAYSO_API sayso_status sayso_sieve_new(const char *steps, const sayso_options *options,
                                       sayso_sieve **out, sayso_error *error);

/* Judges a row that is its text alone, and gives that text's result as the output. A NULL text is
 * unreadable. `name` and `line` say where it is from. `lang` is a tag as "lang-field" would find
 * it, or NULL. This closes the sieve's file. */
SAYSO_API sayso_status sayso_sieve_run(sayso_sieve *sieve, const char *name, size_t line,
                                       sayso_text text, const char *lang, const sayso_row **out,
                                       sayso_error *error);

/* The same, with the row's value of the field that "dedupe-key" names. A row whose key is empty or
 * NULL is no duplicate. */
SAYSO_API sayso_status sayso_sieve_run_keyed(sayso_sieve *sieve, const char *name, size_t line,
                                             sayso_text text, const char *lang, sayso_text key,
                                             const sayso_row **out, sayso_error *error);

/* Stores up to *len_bytes more of a file and sets that to their number, which is 0 only at the end.
 * False if the reading failed. */
typedef bool sayso_read(void *context, char *bytes, size_t *len_bytes);

/* Starts on a file, in place of any other. Its name and first bytes tell its format, compression
 * and encoding, as they tell a job. */
SAYSO_API sayso_status sayso_sieve_open(sayso_sieve *sieve, const char *name, sayso_read *read,
                                        void *context, sayso_error *error);

/* Says that the next byte from `read` starts this line of the file, so that a part of it can be
 * read. SAYSO_ERROR_FORMAT, with nothing changed, unless it is uncompressed UTF-8 in which every LF
 * ends a row. */
SAYSO_API sayso_status sayso_sieve_skip_to(sayso_sieve *sieve, size_t line, sayso_error *error);

/* Judges the file's next row. At the end *out is NULL. A failure closes the file. */
SAYSO_API sayso_status sayso_sieve_next(sayso_sieve *sieve, const sayso_row **out,
                                        sayso_error *error);

/* Turns the row that was given last into a reject, because an earlier one had its key. */
SAYSO_API sayso_status sayso_sieve_reject_duplicate(sayso_sieve *sieve, sayso_error *error);

/* For a caller that gives one sieve all the rows: from now on it finds the duplicates itself, if
 * its options ask for that. */
SAYSO_API void sayso_sieve_drop_duplicates(sayso_sieve *sieve);

/* Checks the caller's files as a job checks its own. It is SAYSO_ERROR_USAGE if an output leads to
 * an input, to a file of the options or to another output. *mode is the permissions that outputs
 * may have so as to be no more readable than those files, and than any folders among the inputs. */
SAYSO_API sayso_status sayso_sieve_check_files(const sayso_sieve *sieve, const char *const *inputs,
                                               size_t n_inputs, const char *const *outputs,
                                               size_t n_outputs, unsigned *mode,
                                               sayso_error *error);

SAYSO_API void sayso_sieve_free(sayso_sieve *sieve);

/* Whether a job reads a file of this name in a folder: "a.tsv.gz" and "wiki_00", not "a.mp3". */
SAYSO_API bool sayso_sieve_knows_name(const char *path);

/* ---- Languages ---- */

typedef struct sayso_language_info {
    const char *tag;      /* "en-GB" */
    const char *name;     /* "English (United Kingdom)" */
    const char *coverage; /* "full", "basic", or "script" if it has only script rules */
    const char *steps;    /* the steps that it has rules for, separated by spaces */
    const char *classes;  /* the classes of its rules, separated by spaces */
    const char *styles;   /* what the option "style" takes: "zero=oh|zero and=no|yes" */
    const char *json;     /* all the others, as `sayso languages --json` prints them */
    const char *serves;   /* the other tags that its grammar answers to: "zh-TW zh-HK" */
} sayso_language_info;

/* A list of the built-in languages. */
typedef struct sayso_languages sayso_languages;

SAYSO_API sayso_status sayso_languages_new(sayso_languages **out, sayso_error *error);

/* The list's entries, from 0; NULL past the last. They are borrowed from the list. */
SAYSO_API const sayso_language_info *sayso_languages_at(const sayso_languages *languages,
                                                        size_t index);

SAYSO_API void sayso_languages_free(sayso_languages *languages);

#ifdef __cplusplus
}
#endif

#endif
