/* Refusing at once a file in which every row would fail. */
#include "core/text/error.h"
#include "core/text/limit.h"
#include "core/text/utf8.h"
#include "toolkit/corpus/job.h"
#include "toolkit/formats/table.h"

static bool is_ascii(slice text)
{
    for (size_t i = 0; i < text.len; i++)
        if (text.at[i] & 0x80)
            return false;
    return true;
}

/* A stray byte is one row's fault, but a file in another encoding would lose row after row. */
static sayso_status check_encoding(const records *file, sayso_error *error)
{
    enum { MANY_LINES = 3 };
    size_t n_lines = 0;
    size_t n_bad = 0;
    size_t n_sound = 0; /* beyond ASCII */
    size_t first_bad = 0;
    slice rest = buf_slice(&file->pending);
    if (utf8_valid_prefix(rest) == rest.len)
        return SAYSO_OK;
    for (slice line; rest.len && slice_split(&rest, '\n', &line); n_lines++) {
        size_t n_valid = utf8_valid_prefix(line);
        n_sound += n_valid == line.len && !is_ascii(line);
        if (n_valid < line.len && !n_bad++)
            first_bad = n_lines;
    }
    if (n_bad <= n_sound || (n_bad < MANY_LINES && n_bad * 2 <= n_lines))
        return SAYSO_OK;
    return error_set(error, SAYSO_ERROR_ENCODING, "%s:%zu: the file is not UTF-8",
                     file->layout.name, file->next_line + first_bad);
}

/* A misspelt name would fail, or be passed over, in every row. */
static sayso_status check_key(records *file, const char *name, const char *flag, sayso_error *error)
{
    enum { MIN_ROWS = 2, MAX_LISTED = 12 };
    record *row = &file->row;
    size_t n_rows = 0;
    buf keys = {0};
    slice rest = buf_slice(&file->pending);
    bool is_found = false;
    for (size_t line = 1; rest.len && !is_found;) {
        slice raw;
        record_cut(row, &file->layout, &rest, &line);
        if (record_parse(row, NULL) != SAYSO_OK || !row->is_row)
            continue;
        is_found = record_find(row, name, &raw);
        for (size_t i = 0; !is_found && !n_rows && i < row->fields.n && i < MAX_LISTED; i++)
            buf_printf(&keys, "%s%.*s", i ? ", " : "; the first has ",
                       (int)row->fields.at[i].name.len, row->fields.at[i].name.at);
        n_rows++;
    }
    bool is_missing =
        !is_found && n_rows >= (file->from.in.may_stall ? LIMIT_HEADER_LINES : MIN_ROWS);
    if (is_missing)
        error_describe(error, SAYSO_ERROR_FORMAT,
                       "%s: no row at its start has a field \"%s\", so give %s%s",
                       file->layout.name, name, flag, buf_string(&keys));
    buf_free(&keys);
    return is_missing ? SAYSO_ERROR_FORMAT : SAYSO_OK;
}

static sayso_status check_dedupe_key(records *file, const char *name, sayso_error *error)
{
    const record_layout *layout = &file->layout;
    if (layout->format == &table_format)
        return table_need_column(layout, name, error);
    if (layout->format == &text_format && file->pending.len && strcmp(name, "text") != 0)
        return error_set(error, SAYSO_ERROR_USAGE,
                         "%s is read as text, which has no field \"%s\" for --dedupe-key",
                         layout->name, name);
    return check_key(file, name, "another --dedupe-key", error);
}

static sayso_status check_output_name(const sayso_job *job, const record_layout *layout,
                                      sayso_error *error)
{
    char delimiter;
    const char *path = sayso_options_get(job->options, "output");
    const record_format *named =
        path ? records_format_by_name(&(records_setup){0}, path, &delimiter) : NULL;
    if (path && job_has_parquet_name(path))
        return error_set(error, SAYSO_ERROR_USAGE,
                         "%s would not be Parquet, as %s is not: formats are not converted", path,
                         layout->name);
    if (!named || named == &text_format || named == layout->format || job->reading.format)
        return SAYSO_OK;
    return error_set(
        error, SAYSO_ERROR_USAGE, "%s would hold %s, as %s does: formats are not converted", path,
        layout->format == &table_format ? "a table" : layout->format->name, layout->name);
}

sayso_status layout_check(const sayso_job *job, records *file, sayso_error *error)
{
    const record_layout *layout = &file->layout;
    const char *field = job->reading.field;
    sayso_status status = SAYSO_OK;
    if (layout->format == &ctm_format)
        return error_set(
            error, SAYSO_ERROR_FORMAT,
            "%s has a timed word on each line, as a ctm does, and only score and write "
            "read that; --format text takes the lines whole",
            layout->name);
    if (!job->is_strict && layout->encoding == INPUT_UTF8 && !layout->replaces_invalid &&
        !file->from.in_long_line)
        status = check_encoding(file, error);
    if (status == SAYSO_OK && layout->format == &jsonl_format)
        status =
            check_key(file, layout->text_field.at ? layout->text_field.at : "", "--field", error);
    if (status == SAYSO_OK && layout->format == &jsonl_format && job->lang_field)
        status = check_key(file, job->lang_field, "another --lang-field", error);
    if (status == SAYSO_OK && job->filters.key_field)
        status = check_dedupe_key(file, job->filters.key_field, error);
    if (status == SAYSO_OK && job->is_corpus && job_rewrites(job) && file->pending.len)
        status = check_output_name(job, layout, error);
    if (status == SAYSO_OK && layout->format == &table_format) {
        status = table_need_column(layout, field, error);
        if (status == SAYSO_OK && job->lang_field)
            status = table_need_column(layout, job->lang_field, error);
    }
    if (status == SAYSO_OK && !layout->format->add && file->pending.len &&
        (job->into || job->lang_field || (field && strcmp(field, "text") != 0)))
        return error_set(error, SAYSO_ERROR_USAGE,
                         "%s is read as %s, which has no fields to choose or add; see --format",
                         layout->name, layout->format->name);
    return status;
}
