/* `write` against an oracle that is not sayso: ICU spells seeded values, which must come back with
 * that value or stay as words. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unicode/udat.h>
#include <unicode/uloc.h>
#include <unicode/unum.h>
#include <unicode/ures.h>
#include <unicode/ustring.h>

#include "support/runner.h"

enum { MAX_UNITS = 512, MAX_BYTES = 3 * MAX_UNITS, MAX_VALUES = 16, N_ROUNDS = 40 };

typedef struct text {
    char at[MAX_BYTES];
} text;

typedef struct values {
    int64_t at[MAX_VALUES];
    size_t n;
} values;

typedef struct trial {
    const char *tag;
    char locale[ULOC_FULLNAME_CAPACITY];
    runner write;
    UNumberFormat *speller;
    uint64_t seed;
    size_t n_written, n_failures;
} trial;

/* Without the soft hyphens, zero-width spaces and direction marks that no recognizer gives. */
static text text_of(UChar *units, int32_t len)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < len; i++)
        if (!u_strchr(u"\u00AD\u200B\u200E\u200F\u061C", units[i]))
            units[kept++] = u_strchr(u"\u00A0\u202F:", units[i]) ? ' ' : units[i];
    text t;
    UErrorCode status = U_ZERO_ERROR;
    u_strToUTF8(t.at, sizeof t.at, NULL, units, kept, &status);
    assert_true(U_SUCCESS(status));
    return t;
}

static text formatted(const UNumberFormat *formatter, int64_t n)
{
    UChar units[MAX_UNITS];
    UErrorCode status = U_ZERO_ERROR;
    int32_t len = unum_formatInt64(formatter, n, units, MAX_UNITS, NULL, &status);
    assert_true(U_SUCCESS(status));
    return text_of(units, len);
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* How many bytes a mark that groups thousands takes here, or 0. */
static size_t group_mark_at(const char *at)
{
    static const char *const marks[] = {",", ".", " ", "’", "'", "٬"};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        size_t len = strlen(marks[i]);
        if (strncmp(at, marks[i], len) != 0)
            continue;
        size_t n_digits = strspn(at + len, "0123456789");
        if (n_digits == 3 || (n_digits == 2 && *at == ',' && at[len + 2] == ','))
            return len;
    }
    return 0;
}

/* What the word for a myriad that stands here multiplies by, or 1. Moves past it. */
static int64_t take_myriad(const char **at)
{
    static const struct {
        const char *word;
        int64_t scale;
    } myriads[] = {{"万", 10000}, {"萬", 10000},      {"亿", 100000000}, {"億", 100000000},
                   {"만", 10000}, {"억 ", 100000000}, {"억", 100000000}};
    for (size_t i = 0; i < COUNT_OF(myriads); i++) {
        size_t len = strlen(myriads[i].word);
        if (strncmp(*at, myriads[i].word, len) == 0) {
            *at += len;
            return myriads[i].scale;
        }
    }
    return 1;
}

/* A space groups digits only in a language that prints its thousands so. */
static values values_in(const char *at, bool spaces_group)
{
    values found = {0};
    const char *after_myriad = NULL;
    while (*(at += strcspn(at, "0123456789"))) {
        assert_true(found.n < MAX_VALUES);
        int64_t higher = at == after_myriad ? found.at[--found.n] : 0; /* 1億5000万 */
        int64_t *n = &found.at[found.n++];
        *n = 0;
        bool is_grouped = strspn(at, "0123456789") <= 3;
        while (is_digit(*at)) {
            *n = *n * 10 + (*at++ - '0');
            at += is_grouped && (*at != ' ' || spaces_group) ? group_mark_at(at) : 0;
        }
        int64_t scale = take_myriad(&at);
        *n = higher + *n * scale;
        after_myriad = scale > 1 ? at : NULL;
    }
    return found;
}

static bool is_same_but_for_breaks(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " -");
        b += strspn(b, " -");
        if (!*a || *a != *b)
            return *a == *b;
    }
}

/* Two values may sound just as a third does: "twenty", "five"; "sixty", "five hundred"; or as a
 * year. */
static bool sounds_like(const trial *t, int64_t n, int64_t first, int64_t second)
{
    for (int64_t scale = 100; scale <= 1000; scale *= 10)
        if (first % 10 == 0 && second / scale > 0 && second / scale < 10 &&
            n == first * scale + second)
            return true;
    if (first >= 10 && first < 100 && second >= 10 && second < 100 && n == first * 100 + second)
        return true;
    if (first < 100 && second / 100 == 1 && n == (first - 1) * 100 + second)
        return true; /* "fourteen", "hundred sixty" */
    for (int64_t scale = 100; scale <= 1000; scale *= 10)
        if (first % scale == 0 && second < scale && n == first + second)
            return true; /* but for a comma, an "and" or a joint: "cento", "otto" is "centotto" */
    if (first % 100 == 4 && second / 20 == 1 && n == first + 56 + second)
        return true; /* "quatre", "vingt-six" */
    text tens = formatted(t->speller, first);
    if (first % 10 == 0 && second < 10 && n == first + second &&
        strncmp(formatted(t->speller, n).at, tens.at, strlen(tens.at)) == 0)
        return true; /* "ba mươi bốn" is 34 too, though ICU says "ba mươi tư" */
    buf both = {0};
    buf_printf(&both, "%s%s", formatted(t->speller, first).at, formatted(t->speller, second).at);
    bool does = is_same_but_for_breaks(formatted(t->speller, n).at, buf_string(&both));
    buf_free(&both);
    return does;
}

/* "45 million": the words for the scale are still there. */
static bool is_before_its_scale(const trial *t, int64_t n, int64_t value, const char *written)
{
    int64_t scale = n ? value / n : 0;
    int64_t power = 100;
    while (power < scale)
        power *= 10;
    text words = formatted(t->speller, value);
    const char *last = strrchr(words.at, ' ');
    return power * n == value && last && strstr(written, last);
}

/* Each number that was written is the next of the values, or a later one. */
static bool has_the_values(const trial *t, const char *written, const values *meant, bool spaced)
{
    values found = values_in(written, spaced);
    size_t next = 0;
    for (size_t i = 0; i < found.n; i++) {
        int64_t n = found.at[i];
        for (;; next++) {
            if (next == meant->n)
                return false;
            const int64_t *at = meant->at + next;
            if (strcmp(formatted(t->speller, n).at, formatted(t->speller, *at).at) == 0 ||
                is_before_its_scale(t, n, *at, written))
                break;
            if (next + 1 < meant->n && sounds_like(t, n, at[0], at[1])) {
                next++;
                break;
            }
        }
        next++;
    }
    return true;
}

/* Spells the numbers of a text, and writes them back. */
static void try_text(trial *t, const char *with_digits, bool spaces_group)
{
    buf spoken = {0};
    values meant = {0};
    for (const char *at = with_digits; *at;) {
        char *end;
        if (!is_digit(*at)) {
            buf_add_byte(&spoken, *at++);
            continue;
        }
        meant.at[meant.n] = strtoll(at, &end, 10);
        buf_add_string(&spoken, formatted(t->speller, meant.at[meant.n++]).at);
        at = end;
    }
    if (!strpbrk(buf_string(&spoken), "0123456789")) { /* ICU has words for them all */
        const char *written = runner_run(t->write, buf_slice(&spoken)).at;
        t->n_written += strpbrk(written, "0123456789") != NULL;
        if (!has_the_values(t, written, &meant, spaces_group) && t->n_failures++ < 5)
            print_error("%s: %s\n  said:    %s\n  written: %s\n", t->tag, with_digits, spoken.at,
                        written);
        if (meant.n > 1)
            runner_check_stream(t->write, buf_slice(&spoken), "write");
    }
    buf_free(&spoken);
}

/* Half of its digits are zeros, since round numbers are the ones that run together. */
static int64_t random_amount(trial *t, size_t max_digits)
{
    int64_t n = 1 + (int64_t)random_below(&t->seed, 9);
    for (size_t i = random_below(&t->seed, max_digits); i > 0; i--)
        n = n * 10 + (random_below(&t->seed, 2) ? 0 : (int64_t)random_below(&t->seed, 10));
    return n;
}

static text random_money(trial *t)
{
    UErrorCode status = U_ZERO_ERROR;
    UNumberFormat *f = unum_open(UNUM_CURRENCY_PLURAL, NULL, 0, t->locale, NULL, &status);
    unum_setTextAttribute(f, UNUM_CURRENCY_CODE, u"EUR", 3, &status);
    assert_true(U_SUCCESS(status));
    unum_setAttribute(f, UNUM_FRACTION_DIGITS, 0);
    unum_setAttribute(f, UNUM_GROUPING_USED, 0);
    text money = formatted(f, random_amount(t, 6));
    unum_close(f);
    return money;
}

static text random_moment(trial *t, UDateFormatStyle time_style, UDateFormatStyle date_style)
{
    UErrorCode status = U_ZERO_ERROR;
    UDateFormat *f = udat_open(time_style, date_style, t->locale, u"UTC", -1, NULL, 0, &status);
    UChar units[MAX_UNITS];
    int64_t hours = (int64_t)random_below(&t->seed, (size_t)60 * 365 * 24);
    int64_t minutes = hours * 60 + 10 + (int64_t)random_below(&t->seed, 50);
    int32_t len = udat_format(f, (UDate)(minutes * 60000), units, MAX_UNITS, NULL, &status);
    assert_true(U_SUCCESS(status));
    udat_close(f);
    return text_of(units, len);
}

static void try_round(trial *t, bool spaces_group)
{
    char line[3 * MAX_BYTES];
    (void)snprintf(line, sizeof line, "%" PRId64, random_amount(t, 9));
    try_text(t, line, spaces_group);
    int64_t first = random_amount(t, 4);
    (void)snprintf(line, sizeof line, "%" PRId64 " %" PRId64, first, random_amount(t, 4));
    try_text(t, line, spaces_group);
    text money = random_money(t);
    try_text(t, money.at, spaces_group);
    (void)snprintf(line, sizeof line, "%s %s", money.at, random_money(t).at);
    try_text(t, line, spaces_group);
    try_text(t, random_moment(t, UDAT_SHORT, UDAT_NONE).at, spaces_group);
    try_text(t, random_moment(t, UDAT_NONE, UDAT_LONG).at, spaces_group);
}

/* Each gender and case of the cardinals, which a grammar may know only in part. */
static void try_other_forms(trial *t, bool spaces_group)
{
    UChar names[8192] = {0};
    UErrorCode status = U_ZERO_ERROR;
    unum_getTextAttribute(t->speller, UNUM_PUBLIC_RULESETS, names, COUNT_OF(names) - 1, &status);
    UChar *rest;
    for (UChar *name = u_strtok_r(names, u";", &rest); name; name = u_strtok_r(NULL, u";", &rest)) {
        if (!u_strstr(name, u"cardinal"))
            continue;
        unum_setTextAttribute(t->speller, UNUM_DEFAULT_RULESET, name, -1, &status);
        assert_true(U_SUCCESS(status));
        if (strcmp(formatted(t->speller, 200000).at, formatted(t->speller, 2000).at) == 0)
            continue; /* a mistake of CLDR's */
        for (int i = 0; i < N_ROUNDS; i++) {
            char line[32];
            (void)snprintf(line, sizeof line, "%" PRId64, random_amount(t, 3) * (i % 2 ? 1000 : 1));
            try_text(t, line, spaces_group);
        }
    }
}

static bool icu_spells(const char *locale)
{
    UErrorCode status = U_ZERO_ERROR;
    UResourceBundle *bundle = ures_open("ICUDATA-rbnf", locale, &status);
    bool does = U_SUCCESS(status) && status != U_USING_DEFAULT_WARNING;
    ures_close(bundle);
    return does;
}

static size_t count_failures(const char *tag, size_t *n_languages)
{
    trial t = {tag, .seed = chosen_seed()};
    (void)snprintf(t.locale, sizeof t.locale, "%s@numbers=latn;calendar=gregorian", tag);
    /* CLDR has "three ten" for the Amharic thirty, which nobody says, and misspells Tamil hundreds.
     */
    if (!icu_spells(t.locale) || strcmp(tag, "am") == 0 || strcmp(tag, "ta") == 0)
        return 0;
    if (strcmp(tag, "hi-Latn") == 0) /* ICU spells it in Devanagari */
        return 0;
    if (strstr("bs cs lo sk sl", tag)) /* their grammars tell what CLDR gets wrong */
        return 0;
    UErrorCode status = U_ZERO_ERROR;
    t.speller = unum_open(UNUM_SPELLOUT, NULL, 0, t.locale, NULL, &status);
    assert_true(U_SUCCESS(status));
    t.write = runner_new("write", options_of("lang", tag, NULL));
    t.write.name = tag;
    slice sample = runner_run(t.write, slice_of(formatted(t.speller, 23456).at));
    bool spaces_group = slice_equals(sample, BYTES("23 456"));
    for (int i = 0; i < N_ROUNDS; i++)
        try_round(&t, spaces_group);
    try_other_forms(&t, spaces_group);
    if (t.n_written < N_ROUNDS) {
        print_error("%s: only %zu texts were written\n", tag, t.n_written);
        t.n_failures++;
    }
    ++*n_languages;
    runner_free(t.write);
    unum_close(t.speller);
    return t.n_failures;
}

static void values_that_icu_spells_come_back_or_stay_words(void **state)
{
    (void)state;
    sayso_languages *languages;
    assert_ok(sayso_languages_new(&languages, NULL));
    size_t n_failures = 0;
    size_t n_languages = 0;
    const sayso_language_info *info;
    for (size_t i = 0; (info = sayso_languages_at(languages, i)); i++)
        if (strstr(info->steps, "write"))
            n_failures += count_failures(info->tag, &n_languages);
    sayso_languages_free(languages);
    assert_true(n_languages > 0);
    assert_int_equal(n_failures, 0);
}

/* Runs of every length, past the longest that is divided and the furthest that a stream looks. */
static void runs_are_divided_alike_in_any_chunking(void **state)
{
    (void)state;
    static const char *const pieces[] = {
        "one ",     "two ",   "twenty ", "nineteen ", "ninety five ",       "hundred ", "thousand ",
        "fifteen ", "point ", "minus ",  "oh ",       "two thousand five ", "forty  ",  NULL};
    static const char *const breaks[] = {"dollars ", "and ", "dot com ", "p m ", "\n", ", ", NULL};
    runner write = runner_new("write", options_of("lang", "en", NULL));
    uint64_t seed = chosen_seed();
    buf words = {0};
    for (int i = 0; i < 30; i++) {
        buf_clear(&words);
        while (words.len < 5000) {
            size_t most = random_below(&seed, 20) ? 6 : 400;
            random_text(&seed, pieces, 1 + random_below(&seed, most), &words);
            random_text(&seed, breaks, 1, &words);
        }
        runner_check_stream(write, buf_slice(&words), "write");
    }
    buf_free(&words);
    runner_free(write);
}

/* The words of every kind of span, so that each is left undecided at some cut. */
static void every_mode_streams_as_it_writes(void **state)
{
    (void)state;
    static const char *const pieces[] = {
        "one ",     "five ",      "oh ",      "twenty-", "twelve ",   "fifty ",   "hundred ",
        "double ",  "dollars ",   "point ",   "at ",     "dot ",      "com ",     "kim ",
        "b ",       "as in boy ", "um ",      "Uh, ",    "comma ",    "period",   "new line ",
        "unquote ", "of ",        "code is ", "born ",   "email is ", "slash ",   "my team ",
        "street ",  "milligrams", ", ",       ". ",      " ",         "[noise] ", "é",
        "\n",       NULL};
    static const char *const kinds[] = {NULL,   "telephone", "email",  "code",
                                        "date", "money",     "address"};
    uint64_t seed = chosen_seed();
    buf words = {0};
    file_write("team.tsv", BYTES("Team\tmy team\n5-B\tfive b\n"));
    for (size_t i = 0; i < 2 * COUNT_OF(kinds); i++) {
        const char *on = i % 2 ? "true" : "false";
        sayso_options *options = options_of("dictation", on, "drop-fillers", on, NULL);
        assert_ok(sayso_options_set(options, "expect", kinds[i / 2], NULL));
        assert_ok(sayso_options_set(options, "lexicon", i % 3 ? NULL : "team.tsv", NULL));
        runner write = runner_new("write", options);
        for (int round = 0; round < 100; round++) {
            buf_clear(&words);
            random_text(&seed, pieces, 40, &words);
            runner_check_stream(write, buf_slice(&words), "write");
        }
        runner_free(write);
    }
    buf_free(&words);
}

static void an_address_is_heard_again_after_words_too_long_for_one(void **state)
{
    (void)state;
    runner write = runner_new("write", NULL);
    buf words = {0};
    for (size_t n = 20; n < 200; n += 15) {
        buf_clear(&words);
        for (size_t i = 0; i < n; i++)
            buf_add_string(&words, "kim one dot ");
        buf_add_string(&words, "! go to example dot org");
        assert_non_null(strstr(runner_run(write, buf_slice(&words)).at, "! go to example.org"));
        runner_check_stream(write, buf_slice(&words), "write");
    }
    buf_free(&words);
    runner_free(write);
}

static void a_stream_holds_back_a_few_words(void **state)
{
    (void)state;
    enum { MOST_WORDS = 4 };
    slice said = BYTES("so i paid twenty five dollars for it on march third and then one of them "
                       "called me at five thirty to say that it was ready for me ");
    runner write =
        runner_new("write", options_of("dictation", "true", "drop-fillers", "true", NULL));
    buf out = {0};
    for (size_t i = 0; i < said.len; i++) {
        assert_ok(sayso_feed(write.result, said.at + i, 1, NULL));
        buf_add_string(&out, sayso_result_text(write.result, NULL));
        slice rest = {said.at, i + 1};
        buf whole = {0};
        runner plain = runner_new("write", NULL);
        buf_add_string(&whole, runner_run(plain, rest).at);
        size_t n_held = 0;
        for (size_t j = out.len + 1; j < whole.len; j++)
            n_held += whole.at[j] == ' ';
        assert_in_range(n_held, 0, MOST_WORDS);
        runner_free(plain);
        buf_free(&whole);
    }
    assert_non_null(strstr(buf_string(&out), "$25 for it on March 3 and"));
    buf_free(&out);
    runner_free(write);
}

static void a_run_too_long_to_divide_stays_as_words(void **state)
{
    (void)state;
    runner write = runner_new("write", options_of("lang", "en", NULL));
    buf words = {0};
    for (int i = 0; i < 1000; i++)
        buf_add_string(&words, "nineteen ninety five ");
    assert_slice_equal(runner_run(write, buf_slice(&words)), buf_slice(&words));
    assert_slice_equal(runner_run(write, (slice){words.at, 2 * strlen("nineteen ninety five ")}),
                       BYTES("1995 1995 "));
    buf_free(&words);
    runner_free(write);
}

/* The listener learns a move with one kind of text after a word, and meets another kind later. */
static void earlier_text_changes_nothing(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"twenty five dollars", "$25"},
                                           {"twenty   five  dollars", "$25"},
                                           {"twenty fiver", "20 fiver"},
                                           {"twenty fiv", "20 fiv"},
                                           {"twenty-five, twenty", "25, 20"},
                                           {"sixty\u00e9 sixty\u00bb", "sixty\u00e9 60\u00bb"},
                                           {"sixty\u00bb sixty\u00e9", "60\u00bb sixty\u00e9"}};
    for (size_t first = 0; first < COUNT_OF(cases); first++) {
        runner write = runner_new("write", options_of("lang", "en", NULL));
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            const char *const *pair = cases[(first + i) % COUNT_OF(cases)];
            assert_slice_equal(runner_run(write, slice_of(pair[0])), slice_of(pair[1]));
        }
        runner_free(write);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_that_icu_spells_come_back_or_stay_words),
        cmocka_unit_test(runs_are_divided_alike_in_any_chunking),
        cmocka_unit_test(every_mode_streams_as_it_writes),
        cmocka_unit_test(an_address_is_heard_again_after_words_too_long_for_one),
        cmocka_unit_test(earlier_text_changes_nothing),
        cmocka_unit_test(a_stream_holds_back_a_few_words),
        cmocka_unit_test(a_run_too_long_to_divide_stays_as_words),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
