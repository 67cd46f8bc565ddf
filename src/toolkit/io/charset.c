/* Converting to UTF-8. */
#include "toolkit/io/charset.h"

#include <unicode/ucnv.h>
#include <unicode/utf16.h>

#include "core/text/error.h"
#include "core/text/utf8.h"
#include "core/text/vec.h"

sayso_status charset_open(const char *name, charset **out, sayso_error *error)
{
    UErrorCode code = U_ZERO_ERROR;
    *out = *name ? ucnv_open(name, &code) : NULL;
    if (code == U_MEMORY_ALLOCATION_ERROR)
        return error_memory(error);
    if (!*out)
        return error_set(error, SAYSO_ERROR_USAGE,
                         "there is no encoding \"%s\"; names are like windows-1252 or shift_jis",
                         name);
    ucnv_setToUCallBack(*out, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &code);
    if (ucnv_getType(*out) == UCNV_UTF8) {
        ucnv_close(*out);
        *out = NULL;
    }
    return SAYSO_OK;
}

void charset_close(charset *c)
{
    if (c)
        ucnv_close(c);
}

void charset_convert(charset *c, slice bytes, bool is_last, buf *out)
{
    const char *end = bytes.at + bytes.len;
    UChar units[2048] = {0};
    size_t n = 0;
    for (UErrorCode code = U_BUFFER_OVERFLOW_ERROR; U_FAILURE(code);) {
        UChar *to = units + n;
        code = U_ZERO_ERROR;
        ucnv_toUnicode(c, &to, units + COUNT_OF(units), &bytes.at, end, NULL, (UBool)is_last,
                       &code);
        n = (size_t)(to - units);
        bool splits_pair = code == U_BUFFER_OVERFLOW_ERROR && n && U16_IS_LEAD(units[n - 1]);
        for (size_t i = 0; i < n - splits_pair;) {
            UChar32 character;
            U16_NEXT(units, i, n, character);
            buf_add_char(out, character);
        }
        if (splits_pair)
            units[0] = units[n - 1];
        n = splits_pair;
        if (U_FAILURE(code) && code != U_BUFFER_OVERFLOW_ERROR)
            buf_add_byte(out, '\xFF');
    }
}
