/* Reading a taxonomy and labelled phrases. docs/match.md describes their columns. */
#include "toolkit/match/data.h"

#include "core/text/error.h"
#include "core/text/limit.h"
#include "toolkit/formats/json_scan.h"
#include "toolkit/formats/records.h"

enum { ID, TEXT, CONTEXT, ALTERNATIVES, N_ROLES, MAX_NAMES = 10 };

/* What a header may call each column, the likeliest first. ESCO's own CSV files are among them. */
static const char *const role_names[N_ROLES][MAX_NAMES] = {
    {"id", "conceptUri", "uri", "code", "key"},
    {"phrase", "text", "preferredLabel", "label", "title", "name", "term"},
    {"context", "skills", "keywords"},
    {"altLabels", "alternatives", "synonyms", "aliases"}};

typedef struct table {
    match_data *data;
    bool has_pairs;
    records file;
    choice header;
    bool has_columns;
    size_t n_usual;          /* cells in most of the first rows */
    size_t columns[N_ROLES]; /* from 1; 0 if there is none */
    size_t title_line;       /* of a row of one cell, which is a fault unless a header follows */
    buf cells[N_ROLES];
} table;

static slice cell_of(const table *t, int role)
{
    return record_trim(buf_slice(&t->cells[role]));
}

static sayso_status get_column(record *row, size_t column, buf *out, sayso_error *error)
{
    out->len = 0;
    if (!column || column > row->fields.n)
        return SAYSO_OK;
    return row->layout->format->decode(row, row->fields.at[column - 1].raw, false, out, error);
}

static size_t find_column(table *t, record *row, int role)
{
    for (const char *const *name = role_names[role]; *name; name++)
        for (size_t i = 1; i <= row->fields.n; i++)
            if (get_column(row, i, &t->cells[role], NULL) == SAYSO_OK &&
                record_names_match(cell_of(t, role), slice_of(*name)))
                return i;
    return 0;
}

static size_t count_filled(table *t, record *row)
{
    size_t n = 0;
    for (size_t i = 1; i <= row->fields.n; i++)
        n += get_column(row, i, &t->cells[ID], NULL) == SAYSO_OK && cell_of(t, ID).len;
    return n;
}

/* Settles the columns at the first row of several cells. True if the row holds no data. */
static bool read_header(table *t, record *row)
{
    if (count_filled(t, row) < 2) {
        t->title_line = t->title_line ? t->title_line : row->line;
        return true;
    }
    size_t *columns = t->columns;
    bool is_header =
        t->header == CHOICE_YES || (t->header == CHOICE_AUTO && find_column(t, row, ID));
    for (int role = 0; is_header && role < N_ROLES; role++)
        columns[role] = find_column(t, row, role);
    if (!columns[ID])
        columns[ID] = columns[TEXT] ? 1 + (columns[TEXT] == 1) : 1 + t->has_pairs;
    if (!columns[TEXT])
        columns[TEXT] = 1 + (columns[ID] == 1);
    if (is_header)
        t->title_line = 0;
    else
        columns[CONTEXT] = 3;
    /* Only some rows need have a context. Between commas, a cell too many is a missing quote. */
    record_layout *layout = &t->file.layout;
    size_t n_allowed = is_header ? row->fields.n : layout->delimiter == '\t' ? 3 : 2;
    layout->n_columns = is_header || t->n_usual < n_allowed ? n_allowed : t->n_usual;
    t->has_columns = true;
    return is_header;
}

/* A list comes with a line for each item. */
static sayso_status get_json(record *row, slice raw, bool may_be_list, buf *out, sayso_error *error)
{
    if (!may_be_list || raw.at[0] != '[')
        return jsonl_format.decode(row, raw, false, out, error);
    sayso_status status = SAYSO_OK;
    json_walk walk = json_walk_into(raw);
    for (slice key, item; status == SAYSO_OK && json_walk_next(&walk, &key, &item);) {
        status = jsonl_format.decode(row, item, false, out, error);
        buf_add_byte(out, '\n');
    }
    return status;
}

static sayso_status get_cell(table *t, record *row, int role, sayso_error *error)
{
    if (row->layout->format != &jsonl_format)
        return get_column(row, t->columns[role], &t->cells[role], error);
    t->cells[role].len = 0;
    slice raw;
    for (const char *const *name = role_names[role]; *name; name++)
        if (record_find(row, *name, &raw))
            return get_json(row, raw, role >= CONTEXT, &t->cells[role], error);
    return SAYSO_OK;
}

static sayso_status add_text(table *t, match_row row, slice text, sayso_error *error)
{
    match_data *d = t->data;
    if (text.len > LIMIT_PHRASE_BYTES || cell_of(t, CONTEXT).len > LIMIT_PHRASE_BYTES)
        return error_set(error, SAYSO_ERROR_LIMIT, "a phrase or its context is over %d bytes long",
                         LIMIT_PHRASE_BYTES);
    if (d->texts.bytes.len + d->ids.bytes.len > LIMIT_MATCH_DATA_BYTES)
        return error_set(error, SAYSO_ERROR_LIMIT, "there is over %d MB of text to learn from",
                         LIMIT_MATCH_DATA_BYTES >> 20);
    row.text = key_set_add(&d->texts, text.at, text.len);
    return d->ids.failed || d->texts.failed || !VEC_PUSH(d->rows, row) ? error_memory(error)
                                                                       : SAYSO_OK;
}

static sayso_status add_labels(table *t, match_row row, sayso_error *error)
{
    slice id = cell_of(t, ID);
    uint32_t n_ids = key_set_size(&t->data->ids);
    row.entry = key_set_add(&t->data->ids, id.at, id.len);
    row.source = row.entry == n_ids ? MATCH_PREFERRED : MATCH_ALTERNATIVE;
    sayso_status status = add_text(t, row, cell_of(t, TEXT), error);
    row.source = MATCH_ALTERNATIVE;
    row.context = key_set_add(&t->data->texts, "", 0);
    slice rest = cell_of(t, ALTERNATIVES);
    for (slice line; status == SAYSO_OK && slice_split(&rest, '\n', &line);)
        for (slice label; status == SAYSO_OK && slice_split(&line, '|', &label);)
            if (record_trim(label).len)
                status = add_text(t, row, record_trim(label), error);
    return status;
}

static sayso_status lacks_cell(const table *t, sayso_error *error)
{
    return error_set(error, SAYSO_ERROR_FORMAT, "a row needs %s, with a tab between them",
                     t->has_pairs ? "a phrase and an id" : "an id and a label");
}

static sayso_status add_row(table *t, record *row, sayso_error *error)
{
    for (int role = 0; role < N_ROLES; role++) {
        sayso_status status = get_cell(t, row, role, error);
        if (status != SAYSO_OK || t->cells[role].failed)
            return status != SAYSO_OK ? status : error_memory(error);
        if (memchr(cell_of(t, role).at, '\0', cell_of(t, role).len))
            return error_set(error, SAYSO_ERROR_FORMAT, "the row holds a NUL byte");
    }
    slice id = cell_of(t, ID);
    slice context = cell_of(t, CONTEXT);
    if (!id.len || !cell_of(t, TEXT).len)
        return lacks_cell(t, error);
    for (size_t i = 0; i < id.len; i++)
        if ((unsigned char)id.at[i] < ' ')
            return error_set(error, SAYSO_ERROR_FORMAT, "the id holds a tab or a line break");
    match_row made = {.context = key_set_add(&t->data->texts, context.at, context.len),
                      .source = MATCH_PAIR};
    if (!t->has_pairs)
        return add_labels(t, made, error);
    if (!key_set_find(&t->data->ids, id, &made.entry))
        return error_set(error, SAYSO_ERROR_FORMAT,
                         "the taxonomy has no id \"%.*s\"; a row is a phrase and then its id",
                         (int)id.len, id.at);
    return add_text(t, made, cell_of(t, TEXT), error);
}

static sayso_status read_rows(table *t, const char *path, sayso_error *error)
{
    size_t n_before = t->data->rows.n;
    sayso_error cause;
    sayso_status status;
    record *row;
    while ((status = records_next(&t->file, &row, error)) == SAYSO_OK && row) {
        if (row->layout->format == &table_format && !t->has_columns && read_header(t, row))
            continue;
        if (t->title_line)
            break;
        if ((status = add_row(t, row, &cause)) != SAYSO_OK)
            return error_set(error, status, "%s:%zu: %.900s", path, row->line, cause.message);
    }
    if (status == SAYSO_OK && t->title_line) {
        status = lacks_cell(t, &cause);
        return error_set(error, status, "%s:%zu: %.900s", path, t->title_line, cause.message);
    }
    if (status == SAYSO_OK && t->data->rows.n == n_before)
        return error_set(error, SAYSO_ERROR_FORMAT, "%s has no rows", path);
    return status;
}

static sayso_status read_table(table *t, const char *path, const sayso_options *options,
                               sayso_error *error)
{
    records_setup setup;
    sayso_status status = records_setup_read(&setup, options, error);
    if (status != SAYSO_OK)
        return status;
    char delimiter;
    setup.format = NULL;
    const record_format *format = records_format_by_name(&setup, path, &delimiter);
    if (format != &jsonl_format && format != &table_format)
        setup.format = "tsv";
    t->header = setup.header;
    setup.header = CHOICE_NO;
    setup.field = format == &jsonl_format ? "id" : "1";
    status = records_open(&t->file, path, &setup, error);
    t->n_usual = t->file.layout.n_columns;
    t->file.layout.n_columns = 0; /* any number, until read_header() knows */
    if (status == SAYSO_OK)
        status = read_rows(t, path, error);
    records_close(&t->file);
    for (int role = 0; role < N_ROLES; role++) {
        status = t->cells[role].failed ? error_memory(error) : status;
        buf_free(&t->cells[role]);
    }
    return status;
}

sayso_status match_data_read_taxonomy(match_data *data, const char *path,
                                      const sayso_options *options, sayso_error *error)
{
    sayso_status status = read_table(&(table){.data = data}, path, options, error);
    data->n_labels = data->rows.n;
    return status;
}

sayso_status match_data_read_pairs(match_data *data, const char *path, const sayso_options *options,
                                   sayso_error *error)
{
    return read_table(&(table){.data = data, .has_pairs = true}, path, options, error);
}

sayso_status match_data_read_stop_words(match_data *data, const char *path,
                                        const sayso_options *options, sayso_error *error)
{
    sayso_reader *reader;
    sayso_status status = sayso_reader_open(path, options, &reader, error);
    slice line = {"", 0};
    while (status == SAYSO_OK && line.at) {
        if (line.len && line.at[0] != '#') {
            buf_add(&data->stop_words, line.at, line.len);
            buf_add_byte(&data->stop_words, '\n');
        }
        status = sayso_reader_next(reader, &line.at, &line.len, error);
    }
    sayso_reader_free(reader);
    return status == SAYSO_OK && data->stop_words.failed ? error_memory(error) : status;
}

void match_data_free(match_data *data)
{
    key_set_free(&data->ids);
    key_set_free(&data->texts);
    VEC_FREE(data->rows);
    buf_free(&data->stop_words);
}
