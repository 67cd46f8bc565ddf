/* The text of a say-as that has a format, put as its language would write it. */
#include "core/markup/ssml/ssml.h"
#include "core/text/vec.h"

enum { YEAR = 0, MONTH = 1, DAY = 2 };

typedef struct formats {
    const char *tag, *decimal_sign;
    const char *month_and_year, *month_and_day; /* CLDR's patterns */
    const char *months, *months_alone;          /* with "|" between them */
} formats;

static const formats all_formats[] = {
    {"", ".", "MMMM y", "d MMMM", "", ""}, /* for a language that CLDR lacks */
#define FORMATS(...) {__VA_ARGS__},
#include "data/formats.def"
#undef FORMATS
};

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

/* Those of the language, or of its nearest parent. */
static const formats *formats_of(const char *tag)
{
    const formats *best = all_formats;
    for (const formats *f = best + 1; f < all_formats + COUNT_OF(all_formats); f++) {
        size_t len = *f->tag == *tag ? strlen(f->tag) : 0;
        if (len > strlen(best->tag) && strncmp(f->tag, tag, len) == 0 && strchr("-_", tag[len]))
            best = f;
    }
    return best;
}

/* "M" is a month in a date, and "L" a month that stands alone. */
static bool add_month(const formats *f, char letter, int month, buf *out)
{
    slice rest = slice_of(letter == 'L' && *f->months_alone ? f->months_alone : f->months);
    slice name = {0};
    while (month-- && slice_split(&rest, '|', &name))
        continue;
    buf_add(out, name.at, name.len);
    return name.len;
}

/* The long form of part of a date, such as "March 2024" or "4. März". */
static bool add_long_date(const formats *f, bool has_year, const int date[3], buf *out)
{
    bool is_quoted = false;
    for (const char *at = has_year ? f->month_and_year : f->month_and_day; *at; at++) {
        size_t n = strspn(at, (char[]){*at, 0});
        if (*at == '\'') {
            is_quoted = !is_quoted;
        } else if (is_quoted || !strchr("ydMLG", *at)) {
            buf_add_byte(out, *at);
        } else {
            bool is_month = *at == 'M' || *at == 'L';
            if (is_month && n > 2 && !add_month(f, *at, date[MONTH], out))
                return false;
            if (is_month ? n <= 2 : *at != 'G')
                buf_printf(out, "%d", date[is_month ? MONTH : *at == 'y' ? YEAR : DAY]);
            at += n - 1;
        }
    }
    return true;
}

static bool add_date(slice text, slice order, const formats *f, buf *out)
{
    int date[3] = {2000, 1, 1}; /* a leap year */
    bool has_year = memchr(order.at, 'y', order.len);
    bool has_day = memchr(order.at, 'd', order.len);
    if (!read_date(text, order, date) || !is_real_day(date))
        return false;
    if (!has_year && !has_day)
        return add_month(f, 'L', date[MONTH], out);
    if (has_year != has_day)
        return add_long_date(f, has_year, date, out);
    buf_printf(out, "%d-%02d-%02d", date[YEAR], date[MONTH], date[DAY]);
    return true;
}

static bool add_number(slice text, char decimal_sign, const formats *f, buf *out)
{
    for (size_t i = 0; i < text.len; i++) {
        if (!byte_is_digit(text.at[i]) && !strchr(i ? ".," : ".,+-", text.at[i]))
            return false;
        if (text.at[i] == decimal_sign)
            buf_add_string(out, f->decimal_sign);
        else if (text.at[i] != '.' && text.at[i] != ',')
            buf_add_byte(out, text.at[i]);
    }
    return true;
}

bool ssml_restate(slice text, slice format, const char *tag, buf *out)
{
    const formats *f = formats_of(tag);
    buf_clear(out);
    bool fits = *format.at == '.' || *format.at == ','
                    ? add_number(slice_trim(text), *format.at, f, out)
                    : add_date(slice_trim(text), format, f, out);
    if (!fits)
        out->len = 0;
    return !out->failed;
}
