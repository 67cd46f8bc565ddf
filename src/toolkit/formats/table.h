/* Tables: CSV, TSV and the like. */
#ifndef SAYSO_TOOLKIT_FORMATS_TABLE_H
#define SAYSO_TOOLKIT_FORMATS_TABLE_H

#include "toolkit/formats/records.h"

#define TABLE_DELIMITERS "\t;,|"

/* Finds the delimiter, the header and the column of text in a file's first lines, and copies what
 * comes before the rows into the preamble. If the lines are not `final` and more of them might show
 * a header, it only sets *wants_more. `usual` is the delimiter that the file's name suggests, or 0.
 */
sayso_status table_find_layout(record_layout *layout, const records_setup *setup, char usual,
                               slice head, bool final, bool *wants_more, sayso_error *error);

static inline cell_kind table_kind_of_column(const record_layout *layout, size_t column)
{
    return column < RECORD_GLANCED_COLUMNS ? (cell_kind)layout->kinds[column] : CELL_EMPTY;
}

/* The place of a column that is given by name or number, from 0; SIZE_MAX if there is none. */
size_t table_find_column(const record_layout *layout, const char *name);

/* SAYSO_ERROR_FORMAT, with a list of the columns, unless the table has this one. */
sayso_status table_need_column(const record_layout *layout, const char *name, sayso_error *error);

/* Adds any byte order mark, the title and the header, and there the name of a new column unless
 * that is NULL. */
void table_add_preamble(const record_layout *layout, const char *new_column, buf *out);

#endif
