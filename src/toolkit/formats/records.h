/* The records of a file in any format, compressed or not, in any encoding.
 *
 *     records_setup setup;
 *     records file = {0};
 *     record *row;
 *     records_setup_read(&setup, options, error);
 *     records_open(&file, path, &setup, error);
 *     while (records_next(&file, &row, error) == SAYSO_OK && row)
 *         record_get(row, NULL, &text, error);     // and row->line
 *     records_close(&file);
 */
#ifndef SAYSO_TOOLKIT_FORMATS_RECORDS_H
#define SAYSO_TOOLKIT_FORMATS_RECORDS_H

#include "toolkit/formats/record.h"
#include "toolkit/io/lines.h"

typedef enum choice { CHOICE_AUTO, CHOICE_YES, CHOICE_NO } choice;

typedef struct sheet_kind sheet_kind;

/* How to read a file. The strings are borrowed. */
typedef struct records_setup {
    const char *format, *field, *encoding;
    char delimiter;
    choice header, quoting;
    bool replaces_invalid;
    bool sniffs;        /* records are expected: a pipe may hold them, and ids need be less clear */
    bool is_transcript; /* it is to be scored, so even one line may show an id */
    bool keeps_times;   /* timed words are read as running text; see timed_words.h */
    const sheet_kind *sheet;
} records_setup;

/* Fills it in from the options of the same names, with `sniffs` on. */
sayso_status records_setup_read(records_setup *setup, const sayso_options *options,
                                sayso_error *error);

/* Whether a file in a folder is one to read: "a.tsv.gz" and "wiki_00" are, and "a.mp3" is not. */
bool records_knows_name(const char *path, bool needs_extension);

/* A zeroed one is closed. */
typedef struct records {
    lines from;
    record_layout layout;
    buf pending;      /* whole lines that were read but not handed out */
    size_t next_line; /* the number of the first of them */

    buf block; /* for records_next() */
    slice rest;
    size_t rest_line;
    record row;
} records;

/* Opens a file and finds its layout. "-" is standard input. The path is borrowed. Close it after a
 * failure too. */
sayso_status records_open(records *file, const char *path, const records_setup *setup,
                          sayso_error *error);

/* The same, for a caller that has opened file->from.in. */
sayso_status records_begin(records *file, const records_setup *setup, sayso_error *error);

/* Gives the next row, borrowed until the next call, or NULL at the end. An error names the file and
 * the line; after one that a row caused, reading can go on. */
sayso_status records_next(records *file, record **row, sayso_error *error);

/* For threads, in place of records_next(): fills the block with whole records for record_cut(),
 * waiting only if none has arrived. It is empty at the end. If `in_pieces`, a long line of plain
 * text comes as lines_next() gives it. */
sayso_status records_next_block(records *file, bool in_pieces, buf *block, size_t *first_line,
                                sayso_error *error);

/* Forgets what has been read ahead, because the input's next byte starts this line. False, with
 * nothing done, unless each LF among the file's stored bytes ends a record. */
bool records_skip_to(records *file, size_t line);

void records_close(records *file);

/* ---- detect.c ---- */

/* What the setup or the name says, or NULL. *delimiter is the usual one of such a table, or 0. */
const record_format *records_format_by_name(const records_setup *setup, const char *path,
                                            char *delimiter);

/* Fills in the layout from a file's first lines, or sets *wants_more if they are not `final` and
 * do not tell yet. */
sayso_status records_find_layout(record_layout *layout, const records_setup *setup, slice head,
                                 bool final, bool *wants_more, sayso_error *error);

/* ---- sniff.c ---- */

const record_format *records_sniff(const records_setup *setup, slice head, bool has_kaldi_name,
                                   bool is_pipe);

/* A format that the first lines show whatever the file's name says, or NULL. */
const record_format *records_sniff_unmistakable(slice head);

#endif
