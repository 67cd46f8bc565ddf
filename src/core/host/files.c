/* Reading the files that options name. */
#include "core/host/files.h"

#include "core/text/error.h"
#include "core/text/options.h"
#include "core/text/utf8.h"

sayso_status file_read_bytes(const sayso_options *options, const char *path,
                             bool (*is_enough)(slice bytes, const void *context),
                             const void *context, buf *out, sayso_error *error)
{
    slice added = options_file(options, path);
    if (!added.at)
        return host_read_bytes(path, is_enough, context, out, error);
    buf_add(out, added.at, added.len);
    return out->failed ? error_memory(error) : SAYSO_OK;
}

sayso_status file_read_lexicon(const sayso_options *options, const char *path, line_taker *take,
                               void *context, sayso_error *error)
{
    slice text = options_file(options, path);
    if (!text.at)
        return host_read_lexicon(path, take, context, error);
    sayso_status status = SAYSO_OK;
    size_t pos = slice_starts_with(text, "\xEF\xBB\xBF") ? 3 : 0;
    for (size_t number = 1; status == SAYSO_OK && pos < text.len; number++) {
        slice line = {text.at + pos, 0};
        for (; pos < text.len && text.at[pos] != '\n' && text.at[pos] != '\r'; pos++)
            line.len++;
        pos += slice_starts_with((slice){text.at + pos, text.len - pos}, "\r\n") ? 2 : 1;
        if (utf8_valid_prefix(line) < line.len)
            return error_set(error, SAYSO_ERROR_ENCODING, "%s:%zu: the line is not valid UTF-8",
                             path, number);
        status = take(context, line);
    }
    return status;
}
