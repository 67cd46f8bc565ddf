/* CLDR's names of units, currencies, months and weekdays, through ICU. */
#include <stdlib.h>
#include <unicode/uchar.h>
#include <unicode/udat.h>
#include <unicode/unumberformatter.h>
#include <unicode/ures.h>
#include <unicode/ustring.h>

#include "compiler/cldr/source.h"
#include "core/text/vec.h"

enum { MAX_UNITS = 256 };

static const char *name_with(place at, const char *locale, const char *skeleton, double amount)
{
    UChar text[MAX_UNITS];
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8(text, MAX_UNITS, NULL, skeleton, -1, &status);
    UNumberFormatter *formatter = unumf_openForSkeletonAndLocale(text, -1, locale, &status);
    UFormattedNumber *result = unumf_openResult(&status);
    unumf_formatDouble(formatter, amount, result, &status);
    int32_t len = unumf_resultToString(result, text, MAX_UNITS, &status);
    if (U_FAILURE(status))
        fail(at, "expected a unit or currency that CLDR knows (%s)", u_errorName(status));
    unumf_closeResult(result);
    unumf_close(formatter);
    return cldr_words_in(text, len);
}

/* The words that two names share, "Dollar" of "US-Dollar" and "Australischer Dollar", or else the
 * first name. */
static const char *shared_words(const char *name, const char *other)
{
    const char *within = format(" %s ", other);
    buf shared = {0};
    for (const char *at = name; *at; at += strspn(at, " -")) {
        int len = (int)strcspn(at, " -");
        if (strstr(within, format(" %.*s ", len, at)) || strstr(within, format("-%.*s ", len, at)))
            buf_printf(&shared, "%s%.*s", shared.len ? " " : "", len, at);
        at += len;
    }
    return shared.len ? finish_text(&shared) : name;
}

/* A language that lacks a name is given the root's, which is only the symbol. That is left out. */
static const char *counted_name(place at, const char *locale, const char *skeleton,
                                const char *akin, double amount)
{
    const char *words = amount < 0 ? "" : name_with(at, locale, skeleton, amount);
    if (!*words || is_text(words, name_with(at, "und", skeleton, amount)))
        return "";
    return akin ? shared_words(words, name_with(at, locale, akin, amount)) : words;
}

static void add_counted_names(buf *cells, place at, const char *locale, const char *skeleton,
                              const char *akin)
{
    static const char *const categories[] = {"zero", "one", "two", "few", "many"};
    const char *other = counted_name(at, locale, skeleton, akin, cldr_sample_of(locale, "other"));
    buf_add_string(cells, other);
    for (size_t i = 0; i < COUNT_OF(categories); i++) {
        double amount = cldr_sample_of(locale, categories[i]);
        const char *words = amount < 0 ? other : counted_name(at, locale, skeleton, akin, amount);
        if (!is_text(words, other))
            buf_printf(cells, "\t%s=%s", categories[i], words);
    }
}

/* That of a unit or of its first part. */
static void add_gender(buf *cells, const char *tag, const char *unit)
{
    const char *language = copy_text((slice){tag, strcspn(tag, "-")});
    const char *per = strstr(unit, "-per-");
    const char *head = per ? copy_text((slice){unit, (size_t)(per - unit)}) : unit;
    UErrorCode opened = U_ZERO_ERROR;
    UResourceBundle *bundle = ures_open("ICUDATA-unit", language, &opened);
    UResourceBundle *kinds = ures_getByKey(bundle, "units", NULL, &opened);
    for (bool found = false; !found && U_SUCCESS(opened) && ures_hasNext(kinds);) {
        UErrorCode status = U_ZERO_ERROR;
        UResourceBundle *kind = ures_getNextResource(kinds, NULL, &status);
        UResourceBundle *entry = ures_getByKey(kind, head, NULL, &status);
        const UChar *gender = ures_getStringByKey(entry, "gender", NULL, &status);
        if ((found = U_SUCCESS(status)))
            buf_printf(cells, "\tgender=%s", cldr_utf8(gender, -1));
        ures_close(entry);
        ures_close(kind);
    }
    ures_close(kinds);
    ures_close(bundle);
}

static const char *date_name(place at, const char *locale, UDateFormatSymbolType type, long index)
{
    UChar text[MAX_UNITS];
    UErrorCode status = U_ZERO_ERROR;
    UDateFormat *formatter = udat_open(UDAT_NONE, UDAT_LONG, locale, u"UTC", -1, NULL, 0, &status);
    if (U_FAILURE(status) || index < 0 || index >= udat_countSymbols(formatter, type))
        fail(at, "expected the number of a month or weekday, counting from 1");
    int32_t len = udat_getSymbols(formatter, type, (int32_t)index, text, MAX_UNITS, &status);
    udat_close(formatter);
    /* "M01", as the root has it, and "3月" are no names. */
    bool is_name = U_SUCCESS(status) && len && !u_isdigit(text[0]) && !u_isdigit(text[len - 1]);
    return is_name ? cldr_words_in(text, len) : "";
}

const char *cldr_names(place at, const char *tag, const char *request)
{
    const char *locale = cldr_locale(tag);
    const char *kind = take_word(&request);
    const char *which = take_word(&request);
    if (is_text(kind, "month") || is_text(kind, "month-alone"))
        return date_name(at, format("%s@calendar=%s", locale, *request ? request : "gregorian"),
                         is_text(kind, "month") ? UDAT_MONTHS : UDAT_STANDALONE_MONTHS,
                         strtol(which, NULL, 10) - 1);
    if (is_text(kind, "weekday"))
        return date_name(at, locale, UDAT_WEEKDAYS, strtol(which, NULL, 10) % 7 + 1);
    if (!is_text(kind, "unit") && !is_text(kind, "short-unit") && !is_text(kind, "currency"))
        fail(at,
             "expected unit, short-unit, currency, month, month-alone or weekday after \"cldr\"");
    const char *what =
        format("%s/%s unit-width-%s .# latin group-off", is_text(kind, "currency") ? kind : "unit",
               which, is_text(kind, "short-unit") ? "short" : "full-name");
    const char *akin = is_text(kind, "currency") && *request
                           ? format("currency/%s unit-width-full-name .# latin group-off", request)
                           : NULL;
    buf cells = {0};
    add_counted_names(&cells, at, locale, what, akin);
    add_gender(&cells, tag, which);
    return finish_text(&cells);
}
