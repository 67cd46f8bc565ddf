/* Writing rejects. docs/corpus.md describes the fields. */
#include "toolkit/corpus/filter/rejects.h"

#include <errno.h>
#include <unistd.h>

#include "toolkit/corpus/json.h"
#include "toolkit/io/file_error.h"

enum { REJECTS_VERSION = 1 };

void rejects_add_row(buf *out, const batch *b, const batch_row *row)
{
    slice raw = row->raw;
    while (raw.len && (raw.at[raw.len - 1] == '\n' || raw.at[raw.len - 1] == '\r'))
        raw.len--;
    buf_printf(out, "{\"version\":%d,\"file\":", REJECTS_VERSION);
    json_add_mended(out, slice_of(b->source->layout->name));
    buf_printf(out, ",\"line\":%zu,\"reason\":\"%s\",\"detail\":", row->line,
               reason_name(row->rejected));
    buf_add_json(out, extent_in(&b->details, row->detail));
    buf_add_string(out, ",\"row\":");
    json_add_mended(out, raw);
    if (row->rejected == REASON_ENCODING) {
        buf_add_string(out, ",\"hex\":\"");
        for (size_t i = 0; i < raw.len * 2; i++)
            buf_add_byte(out,
                         "0123456789abcdef"[(unsigned char)raw.at[i / 2] >> (i % 2 ? 0 : 4) & 15]);
        buf_add_byte(out, '"');
    }
    buf_add_string(out, "}\n");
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
        file->is_open ? SAYSO_OK : output_open(&file->out, buf_string(&file->name), error);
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
