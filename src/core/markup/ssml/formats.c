/* The text of a say-as that has a format, put as its language would write it. CLDR's data is read
 * directly, since ICU's formatters crash when memory runs out. */
#include <stdio.h>
#include <unicode/ures.h>

#include "core/markup/ssml/ssml.h"

enum { MAX_ENTRY_BYTES = 192, YEAR = 0, MONTH = 1, DAY = 2 };

static const char field_letters[] = "ymd";

/* A year of two digits lies from 1969 to 2068, as in POSIX. */
static int value_of(slice digits, bool is_year)
{
    int value = 0;
    for (size_t i = 0; i < digits.len; i++)
        value = value * 10 + (digits.at[i] - '0');
    return is_year && digits.len == 2 ? value + (value < 69 ? 2000 : 1900) : value;
}

/* Fields stand apart by "/", "-" or ".", or else have two digits each, and a year perhaps four. */
static bool read_date(slice text, slice order, int date[3])
{
    bool is_packed = order.len > 1 && slice_count_digits(text) == text.len;
    size_t year_len = text.len > 2 * order.len ? 4 : 2;
    for (size_t i = 0; i < order.len; i++) {
        size_t field = (size_t)(strchr(field_letters, order.at[i]) - field_letters);
        size_t len = !is_packed ? slice_count_digits(text) : field == YEAR ? year_len : 2;
        if (!len || len > text.len || (field == YEAR ? len != 2 && len != 4 : len > 2))
            return false;
        date[field] = value_of((slice){text.at, len}, field == YEAR);
        len += !is_packed && i + 1 < order.len && len < text.len && strchr("/-.", text.at[len]);
        text = (slice){text.at + len, text.len - len};
    }
    return !text.len;
}

static bool is_real_day(const int date[3])
{
    static const int days[] = {31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return date[YEAR] >= 1000 && date[MONTH] >= 1 && date[MONTH] <= 12 && date[DAY] >= 1 &&
           date[DAY] <= days[date[MONTH] - 1];
}

/* Copies the string at a path of keys, or item `index` of the list there. */
static bool read_entry(const char *locale, const char *const *keys, int index,
                       char entry[MAX_ENTRY_BYTES], UErrorCode *code)
{
    UErrorCode found = U_ZERO_ERROR;
    UResourceBundle *bundle = ures_open(NULL, locale, &found);
    /* For a language that it does not know, ICU falls back on that of the machine. */
    if (found == U_USING_DEFAULT_WARNING)
        found = U_MISSING_RESOURCE_ERROR;
    for (; *keys; keys++) {
        UResourceBundle *inner = ures_getByKey(bundle, *keys, NULL, &found);
        ures_close(bundle);
        bundle = inner;
    }
    int32_t len = MAX_ENTRY_BYTES - 1;
    ures_getUTF8StringByIndex(bundle, index, entry, &len, true, &found);
    ures_close(bundle);
    if (found == U_MEMORY_ALLOCATION_ERROR)
        *code = found;
    return U_SUCCESS(found);
}

/* The same from the language or its nearest parent, short of the root, which has placeholders. */
static bool find_entry(const char *tag, const char *const *keys, int index,
                       char entry[MAX_ENTRY_BYTES], UErrorCode *code)
{
    char locale[MAX_ENTRY_BYTES];
    (void)snprintf(locale, sizeof locale, "%s", tag);
    while (*locale && strcmp(locale, "root") != 0 && U_SUCCESS(*code)) {
        if (read_entry(locale, keys, index, entry, code))
            return true;
        size_t len = strlen(locale);
        while (len && locale[len] != '-' && locale[len] != '_')
            len--;
        if (read_entry(locale, (const char *[]){"%%Parent", NULL}, 0, entry, code))
            memcpy(locale, entry, sizeof locale);
        else
            locale[len] = 0;
    }
    return false;
}

/* "M" is a month in a date, and "L" a month that stands alone. */
static bool add_month(const char *tag, char letter, int month, buf *out, UErrorCode *code)
{
    const char *alone[] = {"calendar", "gregorian", "monthNames", "stand-alone", "wide", NULL};
    const char *in_date[] = {"calendar", "gregorian", "monthNames", "format", "wide", NULL};
    char name[MAX_ENTRY_BYTES];
    if ((letter != 'L' || !find_entry(tag, alone, month - 1, name, code)) &&
        !find_entry(tag, in_date, month - 1, name, code))
        return false;
    buf_add_string(out, name);
    return true;
}

/* The long form of part of a date, such as "March 2024" or "4. März". */
static bool add_long_date(const char *tag, bool has_year, const int date[3], buf *out,
                          UErrorCode *code)
{
    const char *keys[] = {"calendar", "gregorian", "availableFormats", has_year ? "yMMMM" : "MMMMd",
                          NULL};
    char pattern[MAX_ENTRY_BYTES];
    if (!find_entry(tag, keys, 0, pattern, code))
        (void)snprintf(pattern, sizeof pattern, "%s", has_year ? "MMMM y" : "d MMMM");
    bool is_quoted = false;
    for (const char *at = pattern; *at; at++) {
        size_t n = strspn(at, (char[]){*at, 0});
        if (*at == '\'') {
            is_quoted = !is_quoted;
        } else if (is_quoted || !strchr("ydMLG", *at)) {
            buf_add_byte(out, *at);
        } else {
            bool is_month = *at == 'M' || *at == 'L';
            if (is_month && n > 2 && !add_month(tag, *at, date[MONTH], out, code))
                return false;
            if (is_month ? n <= 2 : *at != 'G')
                buf_printf(out, "%d", date[is_month ? MONTH : *at == 'y' ? YEAR : DAY]);
            at += n - 1;
        }
    }
    return true;
}

static bool add_date(slice text, slice order, const char *tag, buf *out, UErrorCode *code)
{
    int date[3] = {2000, 1, 1}; /* a leap year */
    bool has_year = memchr(order.at, 'y', order.len);
    bool has_day = memchr(order.at, 'd', order.len);
    if (!read_date(text, order, date) || !is_real_day(date))
        return false;
    if (!has_year && !has_day)
        return add_month(tag, 'L', date[MONTH], out, code);
    if (has_year != has_day)
        return add_long_date(tag, has_year, date, out, code);
    buf_printf(out, "%d-%02d-%02d", date[YEAR], date[MONTH], date[DAY]);
    return true;
}

static bool add_number(slice text, char decimal_sign, const char *tag, buf *out, UErrorCode *code)
{
    const char *keys[] = {"NumberElements", "latn", "symbols", "decimal", NULL};
    char own_sign[MAX_ENTRY_BYTES];
    bool has_own = find_entry(tag, keys, 0, own_sign, code);
    for (size_t i = 0; i < text.len; i++) {
        if (!byte_is_digit(text.at[i]) && !strchr(i ? ".," : ".,+-", text.at[i]))
            return false;
        if (text.at[i] == decimal_sign)
            buf_add_string(out, has_own ? own_sign : ".");
        else if (text.at[i] != '.' && text.at[i] != ',')
            buf_add_byte(out, text.at[i]);
    }
    return true;
}

bool ssml_restate(slice text, slice format, const char *tag, buf *out)
{
    UErrorCode code = U_ZERO_ERROR;
    buf_clear(out);
    bool fits = *format.at == '.' || *format.at == ','
                    ? add_number(slice_trim(text), *format.at, tag, out, &code)
                    : add_date(slice_trim(text), format, tag, out, &code);
    if (!fits)
        out->len = 0;
    return U_SUCCESS(code) && !out->failed;
}
