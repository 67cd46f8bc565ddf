/* Reading a table by the roles of its columns. */
#include "toolkit/formats/sheet.h"

#include "core/text/error.h"
#include "toolkit/formats/json_scan.h"
#include "toolkit/formats/table.h"

enum { ID, TEXT };

static size_t count_cells(const record *row)
{
    size_t n = row->fields.n;
    for (; n; n--) {
        slice cell = record_trim(row->fields.at[n - 1].raw);
        if (cell.len && !slice_equals(cell, slice_of("\"\"")))
            break;
    }
    return n;
}

bool sheet_is_comment(const sheet_kind *kind, const record *row)
{
    if (!kind->has_comments || row->layout->format != &table_format)
        return false;
    slice first = record_trim(row->fields.at->raw);
    if (slice_starts_with(first, "\"#"))
        first = (slice){first.at + 1, first.len - 1};
    return slice_starts_with(first, "#") &&
           (count_cells(row) == 1 ||
            (row->layout->delimiter != '\t' && slice_starts_with(first, "# ")));
}

/* ---- Columns ---- */

static bool is_taken(const sheet *s, size_t column)
{
    for (size_t role = 0; role < SHEET_MAX_ROLES; role++)
        if (s->columns[role] == column)
            return true;
    return false;
}

static size_t find_named_column(const sheet *s, const char *names)
{
    const record_layout *t = &s->file.layout;
    size_t best = 0;
    size_t best_rank = SIZE_MAX;
    for (size_t i = 0; names && i < t->columns.n; i++) {
        size_t rank = name_rank_in(names, slice_of(t->columns.at[i]));
        if (rank && rank < best_rank && !is_taken(s, i + 1)) {
            best = i + 1;
            best_rank = rank;
        }
    }
    return best;
}

static bool holds_codes(const sheet *s, size_t column)
{
    return cell_is_code(table_kind_of_column(&s->file.layout, column - 1));
}

/* For a role that the header does not name: the first free column that looks the part. */
static size_t find_free_column(const sheet *s, size_t role)
{
    size_t usual = s->kind->places[role];
    for (size_t column = 1; s->kind->has_ids && column <= s->file.layout.n_columns; column++)
        if (!is_taken(s, column) && holds_codes(s, column) == (role == ID) &&
            (is_taken(s, usual) || holds_codes(s, usual) != (role == ID)))
            return column;
    size_t column = is_taken(s, usual) ? 1 : usual;
    while (is_taken(s, column))
        column++;
    return column;
}

static void find_columns(sheet *s)
{
    record_layout *t = &s->file.layout;
    size_t *columns = s->columns;
    for (size_t role = 0; role < SHEET_MAX_ROLES; role++)
        columns[role] =
            t->columns.n ? find_named_column(s, s->kind->names[role]) : s->kind->places[role];
    bool names_id = t->columns.n && columns[ID];
    for (size_t role = 0; role <= TEXT; role++)
        columns[role] = columns[role] ? columns[role] : find_free_column(s, role);
    /* "lorry driver,8332" has its id last, whatever the order should have been. */
    if (s->kind->has_ids && !names_id && holds_codes(s, columns[TEXT]) &&
        !holds_codes(s, columns[ID]) &&
        (t->columns.n || table_kind_of_column(t, columns[ID] - 1) == CELL_PHRASE ||
         table_kind_of_column(t, columns[TEXT] - 1) == CELL_NUMBER)) {
        size_t text = columns[ID];
        columns[ID] = columns[TEXT];
        columns[TEXT] = text;
    }
    /* Only some rows need have the last columns. Between commas, a cell too many is a missing
     * quote, but not in a comment. */
    size_t n_allowed = t->delimiter == '\t' ? 3 : 2;
    if (s->kind->has_comments)
        t->n_columns = 0;
    else if (!t->columns.n && t->n_columns < n_allowed)
        t->n_columns = n_allowed;
}

/* ---- Rows ---- */

/* A user whose lexicon is not UTF-8 would get nowhere with --encoding. */
static sayso_status explain(const sheet *s, sayso_status status, sayso_error *error)
{
    if (status != SAYSO_ERROR_ENCODING || s->takes_options || !error)
        return status;
    sayso_error cause = *error;
    return error_set(error, SAYSO_ERROR_FORMAT, "%.900s; save the file as UTF-8", cause.message);
}

sayso_status sheet_open(sheet *s, const char *path, const sheet_kind *kind,
                        const sayso_options *options, sayso_error *error)
{
    records_setup setup = {0};
    *s = (sheet){.kind = kind, .takes_options = options != NULL};
    sayso_status status = options ? records_setup_read(&setup, options, error) : SAYSO_OK;
    setup.format = setup.field = NULL;
    setup.sheet = kind;
    if (status == SAYSO_OK)
        status = records_open(&s->file, path, &setup, error);
    if (status == SAYSO_OK && s->file.layout.format == &table_format)
        find_columns(s);
    return explain(s, status, error);
}

void sheet_add_cell(const sheet *s, size_t column, buf *out)
{
    if (column && column <= s->row->fields.n)
        (void)table_format.decode(s->row, s->row->fields.at[column - 1].raw, false, out, NULL);
}

static sayso_status add_json(record *row, const char *names, bool may_be_list, buf *out,
                             sayso_error *error)
{
    slice raw = {0};
    size_t best_rank = SIZE_MAX;
    VEC_EACH (field, row->fields) {
        size_t rank = name_rank_in(names, record_name_of(row, field));
        if (rank && rank <= best_rank && !slice_equals(field->raw, slice_of("null"))) {
            raw = field->raw;
            best_rank = rank;
        }
    }
    if (!raw.len || !may_be_list || *raw.at != '[')
        return raw.len ? jsonl_format.decode(row, raw, false, out, error) : SAYSO_OK;
    sayso_status status = SAYSO_OK;
    json_walk walk = json_walk_into(raw);
    for (slice key, item; status == SAYSO_OK && json_walk_next(&walk, &key, &item);) {
        status = jsonl_format.decode(row, item, false, out, error);
        buf_add_byte(out, '\n');
    }
    return status;
}

static sayso_status read_cells(sheet *s, sayso_error *error)
{
    record *row = s->row;
    const record_format *format = row->layout->format;
    sayso_status status = SAYSO_OK;
    for (size_t role = 0; status == SAYSO_OK && role < SHEET_MAX_ROLES && s->kind->names[role];
         role++) {
        buf *cell = &s->cells[role];
        cell->len = 0;
        if (format == &jsonl_format)
            status = add_json(row, s->kind->names[role], role > TEXT, cell, error);
        else if (format == &table_format)
            sheet_add_cell(s, s->columns[role], cell);
        if (cell->failed)
            return error_memory(error);
        if (status == SAYSO_OK && memchr(buf_slice(cell).at, '\0', cell->len))
            status = error_set(error, SAYSO_ERROR_FORMAT, "the row holds a NUL byte");
    }
    if (status != SAYSO_OK)
        input_name_line(error, row->layout->name, row->line);
    return status;
}

sayso_status sheet_next(sheet *s, sayso_error *error)
{
    record_layout *t = &s->file.layout;
    sayso_status status = records_next(&s->file, &s->row, error);
    if (status != SAYSO_OK || !s->row)
        return explain(s, status, error);
    /* In `"⇥"` the quotation marks are two cells, and no cell with a tab in it. */
    table_quoting quoting = t->quoting;
    slice body = s->row->body;
    if (t->format == &table_format && quoting == QUOTING_WARY && s->row->fields.n == 1 &&
        memchr(body.at, t->delimiter, body.len)) {
        t->quoting = QUOTING_NONE;
        s->row->fields.n = 0;
        if ((status = record_parse(s->row, error)) != SAYSO_OK)
            input_name_line(error, t->name, s->row->line);
    }
    if (status == SAYSO_OK)
        status = read_cells(s, error);
    t->quoting = quoting;
    return status;
}

void sheet_close(sheet *s)
{
    records_close(&s->file);
    for (size_t role = 0; role < SHEET_MAX_ROLES; role++)
        buf_free(&s->cells[role]);
    *s = (sheet){0};
}
