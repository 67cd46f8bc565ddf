/* Reading a whole JSON document. */
#include "io/json_document.h"

#include "io/input.h"
#include "text/error.h"

sayso_status json_document_read(const char *path, const sayso_options *options, json_t **out,
                                sayso_error *error)
{
    buf text = {0};
    json_error_t fault;
    *out = NULL;
    sayso_status status =
        input_read_all(path, sayso_options_get(options, "encoding"), &text, error);
    if (status == SAYSO_OK &&
        !(*out = json_loadb(buf_slice(&text).at, text.len, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL,
                            &fault))) {
        status = json_error_code(&fault) == json_error_invalid_utf8 ? SAYSO_ERROR_ENCODING
                                                                    : SAYSO_ERROR_FORMAT;
        error_describe(error, status, "%s:%d: invalid JSON: %s", path, fault.line, fault.text);
        charset_add_hint(error, charset_guess(buf_slice(&text)));
    }
    buf_free(&text);
    return status;
}
