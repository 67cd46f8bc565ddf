/* The filters of length, script and alphabet. */
#include "toolkit/corpus/filter/filters.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unicode/uchar.h>
#include <unicode/uloc.h>
#include <unicode/uscript.h>
#include <unicode/uset.h>
#include <unicode/ustring.h>

#include "core/text/error.h"
#include "core/text/options.h"
#include "core/text/utf8.h"
#include "toolkit/formats/record.h"

const char *reason_name(reason why)
{
    static const char names[N_REASONS][12] = {"",         "encoding",  "unreadable", "language",
                                              "failed",   "too-short", "too-long",   "script",
                                              "alphabet", "guess",     "duplicate"};
    return names[why];
}

/* ---- Options ---- */

static sayso_status read_length(const sayso_options *options, const char *name, size_t *n,
                                sayso_error *error)
{
    const char *value = sayso_options_get(options, name);
    if (value && (!*value || value[strspn(value, "0123456789")]))
        return error_set(error, SAYSO_ERROR_USAGE,
                         "the option \"%s\" takes a whole number, not \"%s\"", name, value);
    if (value)
        *n = strtoul(value, NULL, 10);
    return SAYSO_OK;
}

/* "0.8" or "80%". strtod() would follow the caller's locale. */
static sayso_status read_share(const char *value, double *share, sayso_error *error)
{
    const char *at = value;
    double unit = 1;
    for (*share = 0; *at >= '0' && *at <= '9'; at++)
        *share = *share * 10 + (*at - '0');
    for (at += *at == '.'; *at >= '0' && *at <= '9'; at++) {
        *share = *share * 10 + (*at - '0');
        unit *= 10;
    }
    *share /= *at == '%' ? unit * 100 : unit;
    if (!strpbrk(value, "0123456789") || at[*at == '%'] || *share > 1)
        return error_set(error, SAYSO_ERROR_USAGE,
                         "the option \"min-script\" takes a share such as 0.8 or 80%%, not \"%s\"",
                         value);
    return SAYSO_OK;
}

/* In a file, what follows a tab is a count or a note. */
static void add_characters(USet *set, slice text)
{
    for (slice line, symbols = {0}; slice_split(&text, '\n', &line);) {
        slice_split(&line, '\t', &symbols);
        for (size_t pos = 0; pos < symbols.len;)
            uset_add(set, utf8_next(symbols.at, &pos));
    }
}

static sayso_status add_pattern(USet *set, slice text, sayso_error *error)
{
    UErrorCode code = U_ZERO_ERROR;
    int32_t len = 0;
    UChar *pattern = mem_new(text.len + 1, sizeof *pattern);
    if (!pattern)
        return error_memory(error);
    u_strFromUTF8(pattern, (int32_t)text.len + 1, &len, text.at, (int32_t)text.len, &code);
    int32_t n_used = uset_applyPattern(set, pattern, len, 0, &code);
    mem_free(pattern);
    if (code == U_MEMORY_ALLOCATION_ERROR)
        return error_memory(error);
    return U_SUCCESS(code) && n_used == len
               ? SAYSO_OK
               : error_set(error, SAYSO_ERROR_USAGE, "the alphabet %s is not a set such as [a-z']",
                           text.at);
}

static sayso_status read_alphabet(filters *f, const sayso_options *options, sayso_error *error)
{
    const char *given = sayso_options_get(options, "alphabet");
    const char *path = sayso_options_get(options, "alphabet-file");
    if (!given && !path)
        return SAYSO_OK;
    if (!(f->alphabet = uset_openEmpty()))
        return error_memory(error);
    slice text = slice_of(given ? given : "");
    bool is_pattern = text.len > 2 && *text.at == '[' && text.at[text.len - 1] == ']';
    buf listed = {0};
    sayso_status status = is_pattern ? add_pattern(f->alphabet, text, error) : SAYSO_OK;
    buf_printf(&listed, "%s\n", is_pattern ? "" : text.at);
    if (status == SAYSO_OK && path)
        status = input_read_all(path, NULL, &listed, error);
    if (status == SAYSO_OK && listed.failed)
        status = error_memory(error);
    if (status == SAYSO_OK && utf8_valid_prefix(buf_slice(&listed)) < listed.len)
        status = error_set(error, SAYSO_ERROR_USAGE, "the alphabet is not valid UTF-8");
    if (status == SAYSO_OK) {
        add_characters(f->alphabet, buf_slice(&listed));
        uset_add(f->alphabet, ' ');
        uset_add(f->alphabet, '\n');
        uset_freeze(f->alphabet);
        if (!uset_contains(f->alphabet, ' ')) /* a set that ran out of memory is left empty */
            status = error_memory(error);
    }
    buf_free(&listed);
    return status;
}

static void read_key(filters *f, const sayso_options *options)
{
    static const char prefix[] = "field:"; /* for a field that is called "folded" */
    const char *key = sayso_options_get(options, "dedupe-key");
    f->dedupes = key || options_on(options, "dedupe");
    if (key && strcmp(key, "folded") == 0)
        f->key_steps = "fold";
    else if (key)
        f->key_field = strncmp(key, prefix, strlen(prefix)) == 0 ? key + strlen(prefix) : key;
    else if (f->dedupes)
        f->key_steps = options_on(options, "clean") ? "clean" : "";
}

sayso_status filters_open(filters *f, const sayso_options *options, sayso_error *error)
{
    const char *share = sayso_options_get(options, "min-script");
    *f = (filters){.max_chars = SIZE_MAX};
    read_key(f, options);
    if (options_on(options, "drop-guesses"))
        f->guess_flags = SAYSO_SPAN_LAST_RESORT | SAYSO_SPAN_AMBIGUOUS;
    else if (options_on(options, "drop-last-resort"))
        f->guess_flags = SAYSO_SPAN_LAST_RESORT;
    if (!share && sayso_options_get(options, "script"))
        share = "0.5";
    sayso_status status = read_length(options, "min-length", &f->min_chars, error);
    if (status == SAYSO_OK)
        status = read_length(options, "max-length", &f->max_chars, error);
    if (status == SAYSO_OK && f->min_chars > f->max_chars)
        return error_set(error, SAYSO_ERROR_USAGE, "\"min-length\" is more than \"max-length\"");
    if (status == SAYSO_OK && share)
        status = read_share(share, &f->min_script_share, error);
    return status == SAYSO_OK ? read_alphabet(f, options, error) : status;
}

void filters_close(filters *f)
{
    if (f->alphabet)
        uset_close(f->alphabet);
    f->alphabet = NULL;
}

sayso_status filters_find_scripts(const sayso_options *options, script_list *scripts,
                                  sayso_error *error)
{
    const char *names = sayso_options_get(options, "script");
    const char *lang = sayso_options_get(options, "lang");
    UErrorCode code = U_ZERO_ERROR;
    UScriptCode codes[COUNT_OF(scripts->codes)];
    char name[ULOC_FULLNAME_CAPACITY] = "";
    scripts->n = 0;
    if (!names) {
        errno = 0;
        uloc_addLikelySubtags(lang, name, sizeof name - 1, &code);
        int32_t n = strchr(name, '_') ? uscript_getCode(name, codes, COUNT_OF(codes), &code) : 0;
        while (U_SUCCESS(code) && (int32_t)scripts->n < n) {
            scripts->codes[scripts->n] = codes[scripts->n];
            scripts->n++;
        }
        if (!scripts->n && errno == ENOMEM) /* ICU calls that a bad tag */
            return error_memory(error);
        return scripts->n ? SAYSO_OK
                          : error_set(error, SAYSO_ERROR_LANGUAGE,
                                      "the script of \"%s\" is not known; give --script", lang);
    }
    for (slice rest = slice_of(names), one; slice_split(&rest, ',', &one);) {
        (void)snprintf(name, sizeof name, "%.*s", (int)one.len, one.at);
        int found = u_getPropertyValueEnum(UCHAR_SCRIPT, name);
        if (found < 0 || scripts->n == COUNT_OF(scripts->codes))
            return error_set(error, SAYSO_ERROR_USAGE,
                             "the option \"script\" takes up to 8 names such as Latin or Deva, not "
                             "\"%s\"",
                             name);
        scripts->codes[scripts->n++] = found;
    }
    return SAYSO_OK;
}

/* ---- Judging ---- */

/* Of the letters and their marks. A text without any has a share of 0. */
static double share_in(const script_list *scripts, slice text)
{
    size_t n_letters = 0;
    size_t n_expected = 0;
    for (size_t pos = 0; pos < text.len;) {
        int32_t c = utf8_next(text.at, &pos);
        UErrorCode code = U_ZERO_ERROR;
        if (!(U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_M_MASK)))
            continue;
        int script = uscript_getScript(c, &code);
        n_letters += script != USCRIPT_COMMON && script != USCRIPT_INHERITED;
        for (size_t i = 0; i < scripts->n; i++)
            n_expected += scripts->codes[i] == script;
    }
    return n_letters ? (double)n_expected / (double)n_letters : 0;
}

static reason judge_length(const filters *f, slice text, buf *detail)
{
    size_t n = 0;
    text = record_trim(text);
    if (text.len <= f->max_chars && text.len / 4 >= f->min_chars)
        return REASON_NONE;
    for (size_t i = 0; i < text.len; i++)
        n += !utf8_is_trail(text.at[i]);
    if (n >= f->min_chars && n <= f->max_chars)
        return REASON_NONE;
    buf_printf(detail, "%zu character%s", n, n == 1 ? "" : "s");
    return n < f->min_chars ? REASON_SHORT : REASON_LONG;
}

reason filters_judge(const filters *f, const script_list *scripts, slice text, buf *detail)
{
    reason why = judge_length(f, text, detail);
    if (why)
        return why;
    double share = f->min_script_share > 0 ? share_in(scripts, text) : 1;
    if (share < f->min_script_share) {
        buf_printf(detail, "%d%% of the letters are %s", (int)(share * 100),
                   scripts->n == 1 ? uscript_getName(scripts->codes[0])
                                   : "in the scripts expected");
        return REASON_SCRIPT;
    }
    size_t start = f->alphabet ? (size_t)uset_spanUTF8(f->alphabet, text.at, (int32_t)text.len,
                                                       USET_SPAN_CONTAINED)
                               : text.len;
    if (start == text.len)
        return REASON_NONE;
    size_t end = start;
    int32_t c = utf8_next(text.at, &end);
    buf_printf(detail, "U+%04X \"%.*s\" is not in the alphabet", (unsigned)c, (int)(end - start),
               text.at + start);
    return REASON_ALPHABET;
}
