/* Writing rejects. docs/reference/formats.md describes the fields. */
#include "toolkit/corpus/filter/rejects.h"

#include <errno.h>
#include <unistd.h>

#include "core/text/json.h"
#include "toolkit/io/file_error.h"

enum { REJECTS_VERSION = 1 };

void rejects_add_row(buf *out, const batch *b, const batch_row *row)
{
    slice raw = row->raw;
    while (raw.len && (raw.at[raw.len - 1] == '\n' || raw.at[raw.len - 1] == '\r'))
        raw.len--;
    json_writer j = json_begin(out);
    json_count(&j, "version", REJECTS_VERSION);
    json_name(&j, "file", b->source->layout->name);
    json_count(&j, "line", row->line);
    json_name(&j, "reason", reason_name(row->rejected));
    json_text(&j, "detail", extent_in(&b->details, row->detail));
    json_text(&j, "row", raw);
    if (row->rejected == REASON_ENCODING)
        json_hex(&j, "hex", raw);
    json_end_line(&j);
}

sayso_status rejects_name(rejects_file *file, const char *start, const char *end,
                          sayso_error *error)
{
    buf_printf(&file->name, "%s%s", start, end);
    return file->name.failed ? error_memory(error) : SAYSO_OK;
}

sayso_status rejects_write(rejects_file *file, slice text, sayso_error *error)
{
    if (!file->name.len)
        return SAYSO_OK;
    sayso_status status =
        file->is_open ? SAYSO_OK
                      : output_open(&file->out,
                                    (destination){buf_string(&file->name), file->audience}, error);
    file->is_open = true;
    return status == SAYSO_OK ? output_write(&file->out, text, error) : status;
}

sayso_status rejects_copy(rejects_file *file, rejects_file *earlier, sayso_error *error)
{
    if (!file->name.len || access(buf_string(&earlier->name), F_OK) != 0)
        return SAYSO_OK;
    input in;
    buf text = {0};
    sayso_status status = input_open(&in, buf_string(&earlier->name), error);
    while (status == SAYSO_OK && !in.at_end) {
        buf_clear(&text);
        if ((status = input_read(&in, &text, error)) == SAYSO_OK)
            status = rejects_write(file, buf_slice(&text), error);
    }
    input_close(&in);
    buf_free(&text);
    return status;
}

sayso_status rejects_finish(rejects_file *file, bool clears, sayso_error *error)
{
    if (file->is_open)
        return output_finish(&file->out, error);
    if (clears && file->name.len && unlink(buf_string(&file->name)) != 0 && errno != ENOENT)
        return file_error(error, "remove", buf_string(&file->name), errno);
    return SAYSO_OK;
}

void rejects_close(rejects_file *file)
{
    output_close(&file->out);
    buf_free(&file->name);
    *file = (rejects_file){0};
}
