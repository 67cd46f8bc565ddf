/* Whole JSON objects. */
#include "toolkit/formats/json_document.h"

#include "core/text/error.h"
#include "core/text/options.h"
#include "core/text/utf8.h"
#include "toolkit/formats/json_scan.h"
#include "toolkit/io/lines.h"

/* Gives a walk that has failed unless the text is one object or array. */
static json_walk walk_through(slice text)
{
    json_walk walk = json_walk_into(text);
    for (slice key, value; json_walk_next(&walk, &key, &value);)
        continue;
    while (walk.at < walk.end && *walk.at && strchr(" \t\r\n", *walk.at))
        walk.at++;
    if (!walk.failed && walk.at < walk.end) {
        walk.failed = true;
        walk.fault = "more follows its end";
    }
    return walk;
}

sayso_status json_explain(slice text, const char *what, size_t *line, sayso_error *error)
{
    json_walk walk = walk_through(text);
    *line = 1;
    if (!walk.failed)
        return error_set(error, SAYSO_ERROR_FORMAT, "the %s is not a JSON object", what);
    size_t offset = (size_t)(walk.at - text.at);
    *line += lines_count((slice){text.at, offset});
    return error_set(error, SAYSO_ERROR_FORMAT, "invalid JSON at byte %zu: %s", offset + 1,
                     walk.fault);
}

static bool is_object(slice text)
{
    json_walk walk = walk_through(text);
    return walk.closer == '}' && !walk.failed;
}

sayso_status json_document_read(const char *path, const sayso_options *options, buf *out,
                                sayso_error *error)
{
    sayso_status status = input_read_all(path, sayso_options_get(options, "encoding"), out, error);
    if (status != SAYSO_OK)
        return status;
    if (options_is(options, "invalid", "replace") && !utf8_mend(out))
        return error_memory(error);
    slice text = buf_slice(out);
    size_t valid = utf8_valid_prefix(text);
    size_t line = 1;
    if (valid < text.len) {
        utf8_describe_invalid(error, text.at[valid], valid);
        line += lines_count((slice){text.at, valid});
        status = SAYSO_ERROR_ENCODING;
    } else if (!is_object(text)) {
        status = json_explain(text, "file", &line, error);
    }
    if (status != SAYSO_OK)
        input_name_line(error, path, line);
    return status;
}

slice json_member(slice object, const char *name)
{
    slice found = {0};
    json_walk walk = json_walk_into(object);
    for (slice key, value; walk.closer == '}' && json_walk_next(&walk, &key, &value);)
        if (slice_equals((slice){key.at + 1, key.len - 2}, slice_of(name)))
            found = value;
    return found;
}
