/* A locale's plural categories, separators and date pattern, as grammar source. */
#include "compiler/cldr/source.h"

#include <unicode/uchar.h>
#include <unicode/udat.h>
#include <unicode/uloc.h>
#include <unicode/unum.h>
#include <unicode/upluralrules.h>
#include <unicode/ustring.h>
#include <utf8proc.h>

#include "core/text/utf8.h"

const char *cldr_locale(const char *tag)
{
    char locale[ULOC_FULLNAME_CAPACITY];
    UErrorCode status = U_ZERO_ERROR;
    int32_t len = uloc_forLanguageTag(tag, locale, sizeof locale, NULL, &status);
    return U_SUCCESS(status) ? copy_text((slice){locale, (size_t)len}) : "und";
}

const char *cldr_utf8(const UChar *text, int32_t len)
{
    int32_t size = (len < 0 ? u_strlen(text) : len) * 3 + 1;
    UErrorCode status = U_ZERO_ERROR;
    char *bytes = allocate((size_t)size, 1);
    u_strToUTF8(bytes, size, NULL, text, len, &status);
    return bytes;
}

const char *cldr_words_in(const UChar *text, int32_t len)
{
    int32_t first_digit = len;
    int32_t last_digit = -1;
    for (int32_t i = 0; i < len; i++) {
        if (text[i] >= '0' && text[i] <= '9') {
            first_digit = first_digit < i ? first_digit : i;
            last_digit = i;
        }
    }
    buf words = {0};
    for (int32_t i = 0; i < len;) {
        bool in_number = i >= first_digit && i <= last_digit;
        UChar32 c;
        U16_NEXT(text, i, len, c);
        bool is_space = u_isUWhiteSpace(c);
        if (!in_number && u_charType(c) != U_CURRENCY_SYMBOL &&
            !u_hasBinaryProperty(c, UCHAR_BIDI_CONTROL) &&
            !(is_space && words.len && words.at[words.len - 1] == ' '))
            buf_add_char(&words, is_space ? ' ' : c);
    }
    const char *trimmed = copy_text(trim(slice_of(finish_text(&words))));
    return (const char *)utf8proc_NFC((const utf8proc_uint8_t *)trimmed);
}

double cldr_sample_of(const char *locale, const char *category)
{
    static const double samples[] = {1, 2, 3, 5, 7, 11, 21, 100, 0, 1000000, 1.5};
    UErrorCode status = U_ZERO_ERROR;
    UPluralRules *rules = uplrules_open(locale, &status);
    double found = -1;
    for (size_t i = 0; found < 0 && U_SUCCESS(status) && i < COUNT_OF(samples); i++) {
        UChar keyword[16];
        char name[16];
        uplrules_select(rules, samples[i], keyword, COUNT_OF(keyword), &status);
        u_strToUTF8(name, sizeof name, NULL, keyword, -1, &status);
        if (U_SUCCESS(status) && is_text(name, category))
            found = samples[i];
    }
    uplrules_close(rules);
    return found;
}

/* Soft hyphens and zero-width spaces only show where a long word may break. */
void cldr_add_literal(buf *source, slice text)
{
    for (size_t pos = 0; pos < text.len;) {
        int32_t c = utf8_next(text.at, &pos);
        if (c == 0xAD || c == 0x200B || u_hasBinaryProperty(c, UCHAR_BIDI_CONTROL))
            continue;
        if (u_isUWhiteSpace(c) || (c < 0x80 && !u_isalnum(c)))
            buf_printf(source, "\\x{%x}", u_isUWhiteSpace(c) ? ' ' : (unsigned)c);
        else
            buf_add_char(source, c);
    }
}

static void add_separators(buf *source, const char *locale)
{
    static const struct {
        const char *name;
        UNumberFormatSymbol symbol;
    } marks[] = {{"decimal", UNUM_DECIMAL_SEPARATOR_SYMBOL},
                 {"group", UNUM_GROUPING_SEPARATOR_SYMBOL}};
    UErrorCode status = U_ZERO_ERROR;
    UNumberFormat *formatter =
        unum_open(UNUM_DECIMAL, NULL, 0, format("%s@numbers=latn", locale), NULL, &status);
    bool has_decimal_comma = false;
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        UChar mark[8] = {0};
        unum_getSymbol(formatter, marks[i].symbol, mark, COUNT_OF(mark) - 1, &status);
        buf literal = {0};
        cldr_add_literal(&literal, slice_of(cldr_utf8(mark, -1)));
        /* Wherever a comma marks the decimals, spaces may group the thousands. */
        buf_printf(source, "pattern cldr-%s-mark = %s%s\nmap cldr-%s-printed = \"%s\"\n",
                   marks[i].name, finish_text(&literal), has_decimal_comma ? " | _" : "",
                   marks[i].name, finish_text(&literal));
        has_decimal_comma = mark[0] == ',';
    }
    unum_close(formatter);
}

static bool is_in_category(const UPluralRules *rules, double amount, const char *category)
{
    UChar keyword[16] = {0};
    UErrorCode status = U_ZERO_ERROR;
    uplrules_select(rules, amount, keyword, COUNT_OF(keyword) - 1, &status);
    return is_text(cldr_utf8(keyword, -1), category);
}

/* A whole number goes by its value up to 99 and by its last two digits from there on; a decimal,
 * by whether it is under two. Returns the categories that are in use. */
static const char *add_count(buf *source, const char *locale)
{
    static const char *const categories[] = {"one", "zero", "two", "few", "many"};
    UErrorCode status = U_ZERO_ERROR;
    UPluralRules *rules = uplrules_open(locale, &status);
    buf used = {0};
    buf_add_string(source, "replace feature count\n");
    for (size_t i = 0; i < COUNT_OF(categories); i++) {
        buf cases = {0};
        for (int n = 0; n < 200; n++)
            if (is_in_category(rules, n, categories[i]))
                buf_printf(&cases, n < 100 ? " | %d" : " | {hundreds} %02d", n % 100);
        if (is_in_category(rules, 1.5, categories[i]))
            buf_add_string(&cases, " | [01] {decimal-mark} \\d+");
        if (is_in_category(rules, 2.5, categories[i]))
            buf_add_string(&cases, " | ([2-9] | \\d {hundreds}) {decimal-mark} \\d+");
        if (cases.len) {
            buf_printf(source, "  %s%s\n", categories[i], finish_text(&cases) + 2);
            buf_printf(&used, "%s|", categories[i]);
        }
    }
    buf_add_string(source, "  other .+\npattern hundreds = (\\d | _ | {cldr-group-mark})+\n");
    uplrules_close(rules);
    return format("%sother", finish_text(&used));
}

/* Words that stand between a date's fields are said, but not abbreviations, such as "г." for year.
 */
static void add_date_words(buf *source, slice words)
{
    for (slice word; slice_split(&words, ' ', &word);) {
        buf letters = {0};
        for (size_t pos = 0; pos < word.len && !memchr(word.at, '.', word.len);) {
            int32_t c = utf8_next(word.at, &pos);
            if (u_hasBinaryProperty(c, UCHAR_ALPHABETIC) || U_GET_GC_MASK(c) & U_GC_M_MASK)
                buf_add_char(&letters, c);
        }
        buf_printf(source, "%s%s", finish_text(&letters), words.at ? "_" : "");
    }
}

static void add_date(buf *source, const char *locale)
{
    UChar units[128] = {0};
    UErrorCode status = U_ZERO_ERROR;
    UDateFormat *formatter =
        udat_open(UDAT_NONE, UDAT_LONG, format("%s@calendar=gregorian", locale), u"UTC", -1, NULL,
                  0, &status);
    udat_toPattern(formatter, false, units, COUNT_OF(units) - 1, &status);
    udat_close(formatter);
    buf words = {0};
    bool is_quoted = false;
    buf_add_string(source, "replace common say-date\n  say [{prefix:prefix}]");
    for (const char *c = cldr_utf8(units, -1); *c; c++) {
        size_t run = strspn(c, (char[]){*c, 0});
        if (*c == '\'') {
            is_quoted = !is_quoted;
        } else if (is_quoted || (unsigned char)*c >= 0x80 || !u_isalpha(*c)) {
            buf_add_byte(&words, *c);
        } else {
            add_date_words(source, buf_slice(&words));
            words.len = 0;
            buf_add_string(source, *c == 'd'   ? "_{day:day}_"
                                   : *c == 'y' ? "_{year:year}_"
                                   : *c == 'G' ? ""
                                   : run > 2   ? "_{month:month}_"
                                               : "_{month:two-digits}_");
            c += run - 1;
        }
    }
    add_date_words(source, buf_slice(&words));
    buf_add_byte(source, '\n');
}

slice cldr_source(place at, const char *tag)
{
    if (!tag)
        fail(at, "expected a \"language\" line before \"include cldr\"");
    const char *locale = cldr_locale(tag);
    buf source = {0};
    add_separators(&source, locale);
    const char *categories = add_count(&source, locale);
    cldr_add_spellout(&source, at, locale, categories);
    cldr_add_scales(&source, locale, categories);
    cldr_add_number_words(&source, locale);
    add_date(&source, locale);
    return slice_of(finish_text(&source));
}
