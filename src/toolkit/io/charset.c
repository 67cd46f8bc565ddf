/* Converting to UTF-8, and telling which encoding a text is in. */
#include "toolkit/io/charset.h"

#include <stdio.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/utf16.h>

#include "core/text/error.h"
#include "core/text/limit.h"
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

/* In any script, the spaces and line ends of UTF-16 put zeros at every other place. */
const char *charset_guess_wide(slice bytes)
{
    enum { SAMPLE_BYTES = 512, MIN_ZEROS = 4 };
    size_t len = bytes.len < SAMPLE_BYTES ? bytes.len : SAMPLE_BYTES;
    size_t n_zeros[2] = {0};
    for (size_t i = 0; i < len; i++)
        n_zeros[i % 2] += !bytes.at[i];
    bool is_little = n_zeros[1] > n_zeros[0];
    size_t most = n_zeros[is_little];
    if (most < MIN_ZEROS || most < len / 16 || n_zeros[!is_little] > most / 8)
        return NULL;
    return is_little ? "UTF-16LE" : "UTF-16BE";
}

static bool is_mostly_invalid(slice bytes)
{
    size_t n_valid = 0;
    size_t n_invalid = 0;
    for (size_t pos = 0; pos < bytes.len; pos++) {
        size_t end = pos + utf8_valid_prefix((slice){bytes.at + pos, bytes.len - pos});
        for (; pos < end; pos++)
            n_valid += (unsigned char)bytes.at[pos] >= 0xC0;
        n_invalid += pos < bytes.len;
    }
    return n_invalid > n_valid;
}

const char *charset_guess(slice bytes)
{
    enum { MIN_CONFIDENCE = 15 };
    bytes.len = bytes.len < LIMIT_BLOCK_BYTES ? bytes.len : LIMIT_BLOCK_BYTES;
    if (!is_mostly_invalid(bytes))
        return NULL;
    UErrorCode code = U_ZERO_ERROR;
    UCharsetDetector *detector = ucsdet_open(&code);
    ucsdet_setText(detector, bytes.at, (int32_t)bytes.len, &code);
    const UCharsetMatch *match = ucsdet_detect(detector, &code);
    const char *name = match && ucsdet_getConfidence(match, &code) >= MIN_CONFIDENCE
                           ? ucsdet_getName(match, &code) /* a literal of ICU's */
                           : NULL;
    ucsdet_close(detector);
    /* Windows-1252 reads all that Latin-1 does, and is by far the commonest of all. */
    bool is_unsure = !name || strncmp(name, "UTF", 3) == 0 || strncmp(name, "IBM", 3) == 0;
    return is_unsure || strcmp(name, "ISO-8859-1") == 0 ? "windows-1252" : name;
}

void charset_add_hint(sayso_error *error, const char *guess)
{
    if (!error || !guess)
        return;
    size_t len = strlen(error->message);
    (void)snprintf(error->message + len, sizeof error->message - len, "; the encoding is likely %s",
                   guess);
}
