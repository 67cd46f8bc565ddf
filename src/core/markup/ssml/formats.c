/* The text of a say-as put as its language would write it. */
#include "core/markup/ssml/ssml.h"
#include "core/text/vec.h"

enum { YEAR = 0, MONTH = 1, DAY = 2 };

/* ---- Dates ---- */

static const char field_letters[] = "ymd";

/* A year of two digits lies from 1969 to 2068, as in POSIX. */
static int value_of(slice digits, bool is_year)
{
    int value = 0;
    for (size_t i = 0; i < digits.len; i++)
        value = value * 10 + (digits.at[i] - '0');
    return is_year && digits.len == 2 ? value + (value < 69 ? 2000 : 1900) : value;
}

/* Fields stand apart by "/", "-", "." or " ", or else have two digits each, and a year perhaps
 * four. */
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
        len += !is_packed && i + 1 < order.len && len < text.len && strchr("/-. ", text.at[len]);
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

/* "M" is a month in a date, and "L" a month that stands alone. */
static bool add_month(const cldr_formats *f, char letter, int month, buf *out)
{
    slice rest = slice_of(letter == 'L' && *f->months_alone ? f->months_alone : f->months);
    slice name = {0};
    while (month-- && slice_split(&rest, '|', &name))
        continue;
    buf_add(out, name.at, name.len);
    return name.len;
}

/* The long form of part of a date, such as "March 2024" or "4. März". */
static bool add_long_date(const cldr_formats *f, bool has_year, const int date[3], buf *out)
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

/* Amazon writes "????0922" for a date without its year. */
static slice order_of_packed(slice *text)
{
    static const char *const forms[][2] = {
        {"00000000", "ymd"}, {"????0000", "md"}, {"000000??", "ym"}, {"????00??", "m"}};
    for (size_t i = 0; text->len == strlen(forms[0][0]) && i < COUNT_OF(forms); i++) {
        size_t n = 0;
        while (n < text->len && forms[i][0][n] == (byte_is_digit(text->at[n]) ? '0' : text->at[n]))
            n++;
        if (n == text->len) {
            size_t start = strspn(forms[i][0], "?");
            *text = (slice){text->at + start, strspn(forms[i][0] + start, "0")};
            return slice_of(forms[i][1]);
        }
    }
    return slice_of("");
}

static bool add_date(slice text, slice order, char detail, const phrasebook *book, buf *out)
{
    const cldr_formats *f = book->formats;
    int date[3] = {2000, 1, 1}; /* a leap year */
    if (!order.len)
        order = order_of_packed(&text);
    bool has_year = memchr(order.at, 'y', order.len);
    bool has_day = memchr(order.at, 'd', order.len);
    if (!memchr(order.at, 'm', order.len) || !read_date(text, order, date) || !is_real_day(date))
        return false;
    if (!detail && !has_year && *order.at == 'd')
        detail = '1';
    slice phrase = phrase_of(book, detail == '1' ? "day-first" : "month-first");
    if (detail && has_day && phrase.at) {
        size_t starts[3] = {0};
        buf_printf(out, "%d", date[DAY]);
        starts[1] = out->len;
        add_month(f, 'M', date[MONTH], out);
        starts[2] = out->len;
        if (has_year)
            buf_printf(out, "%d", date[YEAR]);
        phrase_fill(out, phrase, starts, 3);
        return true;
    }
    if (!has_year && !has_day)
        return add_month(f, 'L', date[MONTH], out);
    if (has_year != has_day)
        return add_long_date(f, has_year, date, out);
    buf_printf(out, "%d-%02d-%02d", date[YEAR], date[MONTH], date[DAY]);
    return true;
}

/* ---- Times and durations ---- */

enum { MAX_FIELDS = 4 };

static slice after(slice text, size_t len)
{
    return (slice){text.at + len, text.len - len};
}

/* Cuts numbers off the front of *text, with one sign of a set between them. */
static size_t read_fields(slice *text, const char *signs, slice parts[MAX_FIELDS])
{
    size_t n = 0;
    for (size_t len; n < MAX_FIELDS && (len = slice_count_digits(*text)) && len <= 4;) {
        parts[n++] = (slice){text->at, len};
        *text = after(*text, len);
        if (text->len < 2 || !strchr(signs, *text->at) || !byte_is_digit(text->at[1]))
            break;
        *text = after(*text, 1);
    }
    return n;
}

/* Without a format the last field is seconds. Fields of zero are not said. */
static ssml_fit add_duration(slice text, slice order, const phrasebook *book, buf *out)
{
    static const char letters[] = "hmsl";
    static const char *const keys[] = {"hours", "minutes", "seconds", "milliseconds"};
    slice parts[MAX_FIELDS];
    size_t n = read_fields(&text, memchr(order.at, 'l', order.len) ? ":. " : ":' ", parts);
    if (!order.len && n > 1 && n < MAX_FIELDS)
        order = (slice){letters + 3 - n, n};
    if (!n || n != order.len || text.len > slice_starts_with(text, "\""))
        return SSML_UNFIT;
    size_t last = n - 1;
    while (last && !value_of(parts[last], false))
        last--;
    for (size_t i = 0; i <= last; i++) {
        size_t start = out->len;
        if (i < last && !value_of(parts[i], false))
            continue;
        while (parts[i].len > 1 && *parts[i].at == '0')
            parts[i] = after(parts[i], 1);
        const char *key = keys[strchr(letters, order.at[i]) - letters];
        phrase_add(out, phrase_for(book, key, parts[i]), parts[i]);
        if (i == last && start)
            phrase_fill(out, phrase_of(book, "and"), (size_t[]){0, start}, 2);
    }
    return phrase_of(book, "hours").at == phrase_of(&(phrasebook){0}, "hours").at ? SSML_PROPOSED
                                                                                  : SSML_SURE;
}

/* Gives 'a' or 'p' for the rest of a time of day, 0 for nothing, and '?' for anything else. */
static char half_of_day(slice rest)
{
    static const char *const ends[] = {"", "m", ".m.", ".m"};
    rest = slice_trim(rest);
    for (size_t i = 0; rest.len && strchr("aApP", *rest.at) && i < COUNT_OF(ends); i++)
        if (slice_equals_any_case(after(rest, 1), slice_of(ends[i])))
            return (char)(*rest.at | 0x20);
    return rest.len ? '?' : '\0';
}

/* Amazon's time is a duration: 1'21". */
static ssml_fit add_time(slice text, slice order, char detail, const phrasebook *book, buf *out)
{
    if (memchr(text.at, '\'', text.len) || (order.len && *order.at != 'h'))
        return add_duration(text, order.len && *order.at != 'h' ? order : slice_of("ms"), book,
                            out);
    slice parts[MAX_FIELDS] = {{"", 0}, {"00", 2}};
    size_t n = read_fields(&text, ":. -", parts);
    if (n == 1 && parts[0].len > 2) { /* "0930" */
        parts[0].len -= 2;
        parts[1].at = parts[0].at + parts[0].len;
    }
    char half = half_of_day(text);
    int hour = value_of(parts[0], false);
    if (!n || n == MAX_FIELDS || half == '?' || hour > (half ? 12 : 24))
        return SSML_UNFIT;
    if (half && (detail == '1' || !phrase_for(book, "half-of-day", (slice){&half, 1}).at)) {
        hour = hour % 12 + (half == 'p' ? 12 : 0);
        half = '\0';
    } else if (!half && detail == '2' && (hour > 12 || !hour) &&
               phrase_for(book, "half-of-day", slice_of("p")).at) {
        half = hour % 24 ? 'p' : 'a';
        hour = (hour + 11) % 12 + 1;
    }
    buf_printf(out, "%d", hour);
    for (size_t i = 1; i < (n < 2 ? 2 : n); i++)
        buf_printf(out, ":%.*s", (int)parts[i].len, parts[i].at);
    if (half)
        phrase_fill(out, phrase_for(book, "half-of-day", (slice){&half, 1}), &(size_t){0}, 1);
    return SSML_PROPOSED;
}

/* ---- Numbers ---- */

/* Digit by digit, with a pause between groups. Ten digits in a row are three groups. */
static bool add_telephone(slice text, const phrasebook *book, buf *out)
{
    slice extension = phrase_of(book, "extension");
    bool has_digits = false;
    while (text.len) {
        size_t n = slice_count_digits(text);
        for (size_t i = 0; i < n; i++) {
            bool pauses = i ? (n == 7 || n == 10) && (n - i == 4 || n - i == 7) : has_digits;
            buf_printf(out, "%s %c", pauses ? "," : "", text.at[i]);
        }
        has_digits |= n > 0;
        bool is_ext = text.len > 3 && slice_equals_any_case((slice){text.at, 3}, slice_of("ext"));
        if (has_digits && (is_ext || (*text.at | 0x20) == 'x') && extension.at) {
            buf_printf(out, ", %.*s", (int)extension.len, extension.at);
            has_digits = false;
            n = is_ext ? 3 : 1;
        } else if (!n && *text.at == '+' && !out->len) {
            slice plus = phrase_for(book, "sign", slice_of("+"));
            phrase_add(out, slice_of("{1}"), plus.at ? plus : slice_of("+"));
        } else if (!n && !strchr(" -.()/", *text.at)) {
            return false;
        }
        text = after(text, n ? n : 1);
    }
    return has_digits;
}

/* "3+1/2" is a mixed number. With the fraction slash, 9/11 is no saying and no date. */
static void add_fraction(slice text, const phrasebook *book, buf *out)
{
    bool knows_mixed = phrase_of(book, "fraction-signs").at;
    for (size_t i = 0; i < text.len; i++) {
        if (text.at[i] == '/')
            buf_add_string(out, "⁄");
        else
            buf_add_byte(out, (char)(i && knows_mixed && text.at[i] == '+' ? ' ' : text.at[i]));
    }
}

/* The grammar knows "ft", and makes it agree with its number; "foot" is a word to it. */
static bool add_measure(slice text, const phrasebook *book, buf *out)
{
    size_t len = 0;
    for (; len < text.len && strchr("0123456789.,/+- ", text.at[len]); len++)
        buf_add_byte(out, (char)(len && text.at[len] == '+' ? ' ' : text.at[len]));
    slice unit = after(text, len);
    slice phrase = phrase_for(book, "unit", unit);
    phrase_fill(out, phrase.at ? phrase : slice_of("{1} "), &(size_t){0}, 1);
    buf_add(out, unit.at, phrase.at ? 0 : unit.len);
    return len;
}

static bool add_number(slice text, char decimal_sign, const cldr_formats *f, buf *out)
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

ssml_fit ssml_restate(slice text, slice class_name, slice format, const phrasebook *book, buf *out)
{
    char detail = '\0';
    if (format.len && byte_is_digit(format.at[format.len - 1]))
        detail = format.at[--format.len];
    if (slice_equals(class_name, slice_of("date")))
        return add_date(text, format, detail, book, out) ? SSML_SURE : SSML_UNFIT;
    if (slice_equals(class_name, slice_of("time")))
        return add_time(text, format, detail, book, out);
    if (slice_equals(class_name, slice_of("duration")))
        return add_duration(text, format, book, out);
    if (slice_equals(class_name, slice_of("telephone")))
        return add_telephone(text, book, out) ? SSML_SURE : SSML_UNFIT;
    if (slice_equals(class_name, slice_of("fraction"))) {
        add_fraction(text, book, out);
        return SSML_PROPOSED;
    }
    bool fits = slice_equals(class_name, slice_of("measure"))
                    ? add_measure(text, book, out)
                    : format.len && add_number(text, *format.at, book->formats, out);
    return fits ? SSML_PROPOSED : SSML_UNFIT;
}
