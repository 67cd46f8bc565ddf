/* Reading a taxonomy and labelled phrases. docs/reference/formats.md has their columns. */
#include "toolkit/match/data.h"

#include "core/text/error.h"
#include "core/text/limit.h"
#include "toolkit/formats/sheet.h"

enum { ID, TEXT, CONTEXT, ALTERNATIVES };

/* What a header may call each column, the likeliest first. ESCO's own CSV files are among them. */
#define ROLE_NAMES                                                                                 \
    {                                                                                              \
        " id concepturi uri code key ",                                                            \
            " phrase text preferredlabel label title name term occupation jobtitle ",              \
            " context skills keywords ", " altlabels alternatives synonyms aliases "               \
    }

static const sheet_kind taxonomy = {ROLE_NAMES, .places = {1, 2, 3}, .has_ids = true};
static const sheet_kind pairs = {ROLE_NAMES, .places = {2, 1, 3}, .has_ids = true};

typedef struct table {
    match_data *data;
    bool has_pairs;
    sheet file;
} table;

static slice cell_of(const table *t, size_t role)
{
    return sheet_cell(&t->file, role);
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

static sayso_status add_row(table *t, sayso_error *error)
{
    slice id = cell_of(t, ID);
    slice context = cell_of(t, CONTEXT);
    if (!id.len || !cell_of(t, TEXT).len)
        return error_set(error, SAYSO_ERROR_FORMAT, "a row needs %s, with a tab between them",
                         t->has_pairs ? "a phrase and an id" : "an id and a label");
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

static sayso_status read_table(table *t, const char *path, const sayso_options *options,
                               sayso_error *error)
{
    size_t n_before = t->data->rows.n;
    sayso_status status =
        sheet_open(&t->file, path, t->has_pairs ? &pairs : &taxonomy, options, error);
    while (status == SAYSO_OK && (status = sheet_next(&t->file, error)) == SAYSO_OK && t->file.row)
        if ((status = add_row(t, error)) != SAYSO_OK)
            input_name_line(error, path, t->file.row->line);
    sheet_close(&t->file);
    if (status == SAYSO_OK && t->data->rows.n == n_before)
        return error_set(error, SAYSO_ERROR_FORMAT, "%s has no rows", path);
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
