/* A locale's words for thousands, millions and so on, from CLDR's compact numbers. */
#include <unicode/unumberformatter.h>
#include <unicode/ustring.h>

#include "compiler/cldr/source.h"
#include "core/text/utf8.h"

enum { MAX_UNITS = 128, FIRST_POWER = 3, LAST_POWER = 12 };

/* What follows the lead, such as "Millionen" in "5 Millionen". NULL if the locale has no word for
 * this power of ten, or puts it first. */
static const char *scale_of(const char *locale, const UChar *skeleton, double lead, int power)
{
    double value = lead;
    for (int i = 0; i < power; i++)
        value *= 10;
    UChar text[MAX_UNITS];
    UErrorCode status = U_ZERO_ERROR;
    UNumberFormatter *formatter = unumf_openForSkeletonAndLocale(skeleton, -1, locale, &status);
    UFormattedNumber *result = unumf_openResult(&status);
    unumf_formatDouble(formatter, value, result, &status);
    int32_t len = unumf_resultToString(result, text, MAX_UNITS, &status);
    unumf_closeResult(result);
    unumf_close(formatter);
    if (U_FAILURE(status))
        return NULL;
    const char *whole = cldr_utf8(text, len);
    size_t lead_len = strspn(whole, "0123456789.,");
    if (lead_len != strlen(format("%g", lead)) || strpbrk(whole + lead_len, "0123456789"))
        return NULL;
    const char *words = cldr_words_in(text, len);
    return *words ? words : NULL;
}

static void add_row(buf *source, const char *written, const char *category, const char *spoken)
{
    buf_add_string(source, "  ");
    cldr_add_literal(source, slice_of(written));
    buf_add_string(source, category ? format(" => <count=%s> ", category) : " => ");
    cldr_add_literal(source, slice_of(spoken));
    buf_add_byte(source, '\n');
}

/* One letter or two are too few to go by: Turkish "B" is a thousand. */
static bool is_clear_abbreviation(const char *words)
{
    size_t n = 0;
    for (size_t pos = 0; words[pos];)
        n += utf8_next(words, &pos) != '.';
    return n > 2;
}

void cldr_add_scales(buf *source, const char *locale, const char *categories)
{
    dict listed = {0};
    buf abbreviations = {0};
    buf_add_string(source, "table cldr-scale\n");
    for (int power = FIRST_POWER; power <= LAST_POWER; power++) {
        slice rest = slice_of(categories);
        for (slice name; slice_split(&rest, '|', &name);) {
            const char *category = copy_text(name);
            double lead = cldr_sample_of(locale, category);
            if (lead < 1 || lead >= 10)
                lead = 5;
            const char *full = scale_of(locale, u"compact-long latin", lead, power);
            const char *brief = scale_of(locale, u"compact-short latin", lead, power);
            if (!full)
                continue;
            if (!dict_get(&listed, slice_of(full)))
                add_row(source, full, NULL, full);
            dict_entry(&listed, slice_of(full))->pointer = &listed;
            if (brief && !is_text(brief, full) && is_clear_abbreviation(brief))
                add_row(&abbreviations, brief, category, full);
        }
    }
    buf_add_string(source, finish_text(&abbreviations));
}
