/* Whole JSON objects. Jansson only words the errors: it refuses the NaN that Python writes among
 * Whisper's scores, and drops characters in silence when memory runs out. */
#include "toolkit/formats/json_document.h"

#include <errno.h>
#include <jansson.h>

#include "core/text/error.h"
#include "core/text/options.h"
#include "core/text/utf8.h"
#include "toolkit/formats/json_scan.h"
#include "toolkit/io/lines.h"

sayso_status json_explain(slice text, const char *what, size_t *line, sayso_error *error)
{
    json_error_t fault;
    errno = 0;
    json_t *value = json_loadb(text.at, text.len, JSON_DECODE_ANY | JSON_ALLOW_NUL, &fault);
    bool is_valid = value != NULL;
    bool is_object = json_is_object(value);
    bool lacked_memory = errno == ENOMEM;
    json_decref(value);
    *line = is_valid || fault.line < 1 ? 1 : (size_t)fault.line;
    if (lacked_memory)
        return error_memory(error);
    if (!is_valid)
        return error_set(error, SAYSO_ERROR_FORMAT, "invalid JSON at byte %d: %s", fault.position,
                         fault.text);
    return error_set(error, SAYSO_ERROR_FORMAT, "the %s is %s", what,
                     is_object ? "nested too deeply" : "not a JSON object");
}

static bool is_object(slice text)
{
    json_walk walk = json_walk_into(text);
    for (slice key, value; json_walk_next(&walk, &key, &value);)
        continue;
    while (walk.at < walk.end && *walk.at && strchr(" \t\r\n", *walk.at))
        walk.at++;
    return walk.closer == '}' && !walk.failed && walk.at == walk.end;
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
        charset_add_hint(error, charset_guess(text));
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
