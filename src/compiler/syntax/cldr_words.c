/* Words taken from CLDR and from Unicode's tables, through ICU, when a grammar is compiled. */
#include <math.h>
#include <stdlib.h>
#include <unicode/uchar.h>
#include <unicode/udat.h>
#include <unicode/uloc.h>
#include <unicode/unumberformatter.h>
#include <unicode/ures.h>
#include <unicode/ustring.h>

#include "compiler/cldr/source.h"
#include "compiler/syntax/grammar.h"
#include "core/text/utf8.h"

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
static void add_counted_name(node *choice, const char *locale, const char *skeleton,
                             const char *akin, const char *category, bool has_count)
{
    double amount = cldr_sample_of(locale, category);
    if (amount < 0)
        amount = cldr_sample_of(locale, "other");
    const char *words = name_with(choice->at, locale, skeleton, amount);
    if (!*words || is_text(words, name_with(choice->at, "und", skeleton, amount)))
        return;
    if (akin)
        words = shared_words(words, name_with(choice->at, locale, akin, amount));
    node *form = node_new(NODE_SEQUENCE, choice->at, NULL);
    if (has_count)
        node_add(form, node_new(NODE_FEATURES, choice->at, format("count=%s", category)));
    node_add(form, node_new(NODE_SPOKEN, choice->at, words));
    node_add(choice, form);
}

/* The value of the grammar's `gender` that CLDR gives a unit or its first part, or NULL. */
static const char *gender_of(const grammar *g, const char *unit)
{
    const feature *genders = grammar_feature(g, "gender");
    const char *language = copy_text((slice){g->tag, strcspn(g->tag, "-")});
    const char *per = strstr(unit, "-per-");
    const char *head = per ? copy_text((slice){unit, (size_t)(per - unit)}) : unit;
    const char *found = NULL;
    UErrorCode opened = U_ZERO_ERROR;
    UResourceBundle *bundle = ures_open("ICUDATA-unit", language, &opened);
    UResourceBundle *kinds = ures_getByKey(bundle, "units", NULL, &opened);
    while (genders && !found && U_SUCCESS(opened) && ures_hasNext(kinds)) {
        UErrorCode status = U_ZERO_ERROR;
        UResourceBundle *kind = ures_getNextResource(kinds, NULL, &status);
        UResourceBundle *entry = ures_getByKey(kind, head, NULL, &status);
        const UChar *gender = ures_getStringByKey(entry, "gender", NULL, &status);
        VEC_EACH (value, genders->values)
            if (U_SUCCESS(status) && is_text(*value, cldr_utf8(gender, -1)))
                found = *value;
        ures_close(entry);
        ures_close(kind);
    }
    ures_close(kinds);
    ures_close(bundle);
    return found;
}

static void add_date_name(node *choice, const char *locale, UDateFormatSymbolType type, long index)
{
    UChar text[MAX_UNITS];
    UErrorCode status = U_ZERO_ERROR;
    UDateFormat *formatter = udat_open(UDAT_NONE, UDAT_LONG, locale, u"UTC", -1, NULL, 0, &status);
    if (U_FAILURE(status) || index < 0 || index >= udat_countSymbols(formatter, type))
        fail(choice->at, "expected the number of a month or weekday, counting from 1");
    int32_t len = udat_getSymbols(formatter, type, (int32_t)index, text, MAX_UNITS, &status);
    udat_close(formatter);
    /* "M01", as the root has it, and "3月" are no names. */
    if (U_SUCCESS(status) && len && !u_isdigit(text[0]) && !u_isdigit(text[len - 1]))
        node_add(choice, node_new(NODE_SPOKEN, choice->at, cldr_words_in(text, len)));
}

node *cldr_words(grammar *g, place at, const char *request)
{
    const char *locale = cldr_locale(g->tag);
    const char *kind = take_word(&request);
    const char *which = take_word(&request);
    node *choice = node_new(NODE_CHOICE, at, NULL);
    choice->is_phrase = true;

    if (is_text(kind, "unit") || is_text(kind, "short-unit") || is_text(kind, "currency")) {
        const char *what = format("%s/%s unit-width-%s .# latin group-off",
                                  is_text(kind, "currency") ? kind : "unit", which,
                                  is_text(kind, "short-unit") ? "short" : "full-name");
        const char *akin =
            is_text(kind, "currency") && *request
                ? format("currency/%s unit-width-full-name .# latin group-off", request)
                : NULL;
        const feature *count = grammar_feature(g, "count");
        for (size_t i = 0; i < (count ? count->values.n : 2); i++)
            add_counted_name(choice, locale, what, akin,
                             count ? count->values.at[i]
                             : i   ? "one"
                                   : "other",
                             count != NULL);
        const char *gender = gender_of(g, which);
        for (size_t i = 0; gender && i < choice->children.n; i++)
            node_add(choice->children.at[i],
                     node_new(NODE_FEATURES, at, format("gender=%s", gender)));
    } else if (is_text(kind, "month") || is_text(kind, "month-alone")) {
        add_date_name(choice, format("%s@calendar=%s", locale, *request ? request : "gregorian"),
                      is_text(kind, "month") ? UDAT_MONTHS : UDAT_STANDALONE_MONTHS,
                      strtol(which, NULL, 10) - 1);
    } else if (is_text(kind, "weekday")) {
        add_date_name(choice, locale, UDAT_WEEKDAYS, strtol(which, NULL, 10) % 7 + 1);
    } else {
        fail(at,
             "expected unit, short-unit, currency, month, month-alone or weekday after \"cldr\"");
    }
    return choice;
}

/* "12" or "3/4"; NULL for a character that is not a number. */
static const char *value_of(UChar32 c)
{
    double value = u_getNumericValue(c);
    for (int denominator = 1; value >= 0 && denominator <= 320; denominator++) {
        double numerator = value * denominator;
        if (fabs(numerator - round(numerator)) < 1e-9)
            return denominator == 1 ? format("%.0f", numerator)
                                    : format("%.0f/%d", numerator, denominator);
    }
    return NULL;
}

/* "n-ary summation". Digits in a name are left out, so that none reaches a voice. */
static const char *name_of(UChar32 c)
{
    char name[MAX_UNITS];
    UErrorCode status = U_ZERO_ERROR;
    int32_t len = u_charName(c, U_UNICODE_CHAR_NAME, name, sizeof name, &status);
    buf words = {0};
    if (U_SUCCESS(status))
        utf8_add_lower(&words, (slice){name, len ? strcspn(name, "0123456789") : 0});
    return words.len ? finish_text(&words) : NULL;
}

void unicode_rows(grammar *g, definition *table, place at, const char *request)
{
    const char *kind = take_word(&request);
    const node *set = parse_pattern(g, at, request);
    if ((!is_text(kind, "name") && !is_text(kind, "value")) || set->kind != NODE_SET)
        fail(at, "expected {unicode name [characters]} or {unicode value [characters]}");
    for (int32_t i = 0; i < uset_size(set->set->members); i++) {
        UChar32 c = uset_charAt(set->set->members, i);
        const char *words = is_text(kind, "name") ? name_of(c) : value_of(c);
        if (!words || grammar_fold(g, c) != c)
            continue;
        buf key = {0};
        buf_add_char(&key, c);
        row r = {.at = at, .is_one_way = true, .spoken = node_new(NODE_SPOKEN, at, words)};
        PUSH(r.keys, node_new(NODE_WRITTEN, at, finish_text(&key)));
        PUSH(table->rows, r);
    }
}
