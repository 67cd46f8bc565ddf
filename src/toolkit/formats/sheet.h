/* A small table that sets sayso up, as a spreadsheet or an editor saves it: a lexicon, a taxonomy,
 * equivalents or training pairs. Its columns have roles, which a header may give in any order. */
#ifndef SAYSO_TOOLKIT_FORMATS_SHEET_H
#define SAYSO_TOOLKIT_FORMATS_SHEET_H

#include "toolkit/formats/records.h"

enum { SHEET_MAX_ROLES = 4 };

struct sheet_kind {
    /* What a header may call each role, as name_rank_in() takes it. Every sheet has the first two.
     */
    const char *names[SHEET_MAX_ROLES];
    const char *sure_names;         /* those of the second role that no row would hold; or NULL */
    size_t places[SHEET_MAX_ROLES]; /* of the roles without a header, from 1; 0 for none */
    bool has_ids;                   /* the first role is an id, and the second a text */
    bool has_comments;
    const char *own_mark; /* a file with this in its first lines is no table: a row is a line */
};

/* A zeroed one is closed. */
typedef struct sheet {
    const sheet_kind *kind;
    bool takes_options;
    records file;
    size_t columns[SHEET_MAX_ROLES]; /* from 1 */
    record *row;                     /* NULL at the end */
    buf cells[SHEET_MAX_ROLES];
} sheet;

/* Follows the options "encoding", "delimiter", "header" and "quoting". Without options, the file is
 * one to which they do not apply. Close it after a failure too. */
sayso_status sheet_open(sheet *s, const char *path, const sheet_kind *kind,
                        const sayso_options *options, sayso_error *error);

/* Moves on to the next row that is not blank. Comments are rows. */
sayso_status sheet_next(sheet *s, sayso_error *error);

/* Trimmed, and empty if the row lacks it. A list in JSON comes with a line for each item. */
static inline slice sheet_cell(const sheet *s, size_t role)
{
    return record_trim(buf_slice(&s->cells[role]));
}

/* Adds any cell of a table's row, by its place from 1. */
void sheet_add_cell(const sheet *s, size_t column, buf *out);

/* "# note" is a comment, but "#1,number one" is a row. */
bool sheet_is_comment(const sheet_kind *kind, const record *row);

void sheet_close(sheet *s);

#endif
