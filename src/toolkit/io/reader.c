/* The lines of a file, one at a time, for callers of the library. */
#include "core/text/error.h"
#include "core/text/memory.h"
#include "core/text/options.h"
#include "core/text/utf8.h"
#include "toolkit/io/lines.h"

struct sayso_reader {
    char *path, *encoding_name;
    bool replaces_invalid;
    lines from;
    buf block;
    size_t pos; /* of the next line in the block */
    size_t n_lines;
    buf line;
};

sayso_status sayso_reader_open(const char *path, const sayso_options *options, sayso_reader **out,
                               sayso_error *error)
{
    sayso_reader *reader = mem_new(1, sizeof *reader);
    *out = NULL;
    if (!reader)
        return error_memory(error);
    reader->replaces_invalid = options_is(options, "invalid", "replace");
    reader->path = mem_string(path);
    const char *encoding_name = sayso_options_get(options, "encoding");
    reader->encoding_name = encoding_name ? mem_string(encoding_name) : NULL;
    sayso_status status = reader->path && (reader->encoding_name || !encoding_name)
                              ? input_open(&reader->from.in, reader->path, error)
                              : error_memory(error);
    reader->from.in.encoding_name = reader->encoding_name;
    if (status == SAYSO_OK)
        *out = reader;
    else
        sayso_reader_free(reader);
    return status;
}

sayso_status sayso_reader_next(sayso_reader *reader, const char **text, size_t *len_bytes,
                               sayso_error *error)
{
    *text = NULL;
    *len_bytes = 0;
    if (reader->pos == reader->block.len) {
        sayso_status status = lines_next(&reader->from, &reader->block, error);
        if (status == SAYSO_OK)
            status = lines_finish(&reader->from, &reader->block, reader->n_lines + 1, error);
        reader->pos = status == SAYSO_OK ? 0 : reader->block.len;
        if (reader->pos == reader->block.len)
            return status;
    }
    slice rest = {reader->block.at + reader->pos, reader->block.len - reader->pos};
    slice line = {0};
    slice_split(&rest, '\n', &line);
    reader->pos += line.len + 1;
    reader->n_lines++;

    size_t valid = utf8_valid_prefix(line);
    if (valid < line.len && !reader->replaces_invalid) {
        utf8_describe_invalid(error, line.at[valid], valid);
        input_locate(error, reader->from.in.name, reader->from.in.encoding, reader->n_lines);
        return SAYSO_ERROR_ENCODING;
    }
    buf_clear(&reader->line);
    utf8_add_mended(&reader->line, line);
    if (reader->line.failed)
        return error_memory(error);
    *text = buf_string(&reader->line);
    *len_bytes = reader->line.len;
    return SAYSO_OK;
}

void sayso_reader_free(sayso_reader *reader)
{
    if (!reader)
        return;
    lines_close(&reader->from);
    buf_free(&reader->block);
    buf_free(&reader->line);
    mem_free(reader->path);
    mem_free(reader->encoding_name);
    mem_free(reader);
}
