/* What always holds for speak and write, as seeded properties over every built-in language. */
#include <stdio.h>
#include <stdlib.h>
#include <unicode/uchar.h>
#include <unicode/unum.h>
#include <unicode/ustring.h>

#include "core/pipeline/pipeline.h"
#include "core/rules/language.h"
#include "core/text/utf8.h"
#include "support/alloc.h"
#include "support/runner.h"

static const char *const pieces[] = {" ",   " ",      " ",    " ",
                                     " ",   "\n",     "0",    "1",
                                     "2",   "7",      "05",   "12",
                                     "31",  "000",    "1984", "५",
                                     "٣",   "۴",      "৯",    "፲",
                                     "½",   "²",      "Ⅻ",    "⑦",
                                     ".",   ".",      ",",    ":",
                                     "-",   "–",      "/",    "%",
                                     "$",   "€",      "₹",    "₿",
                                     "+",   "=",      "<",    "×",
                                     "∑",   "~",      "°",    "&",
                                     "#",   "@",      "(",    ")",
                                     "'",   "\"",     "*",    "_",
                                     "km",  "m",      "kg",   "pm",
                                     "st",  "Dr.",    "etc.", "May",
                                     "FBI", "IV",     "A",    "x",
                                     "a",   "the",    "com",  "www",
                                     "é",   "और",     "ب",    "中",
                                     "😀",   "\u00A0", "\t",   "plain words go here ",
                                     NULL};

typedef struct subject {
    const sayso_language_info *info;
    runner r;
} subject;

static subject open_step(const sayso_language_info *info, const char *step)
{
    subject s = {.info = info};
    bool has_style = strstr(info->styles, "small-numbers=");
    s.r = runner_new(step, options_of("lang", info->tag, "style",
                                      has_style ? "small-numbers=digits" : "", NULL));
    s.r.name = info->tag;
    return s;
}

static bool is_full(const sayso_language_info *info)
{
    return strcmp(info->coverage, "full") == 0;
}

static void for_each_language(void (*check)(const subject *speak))
{
    sayso_languages *languages;
    size_t n_checked = 0;
    assert_ok(sayso_languages_new(&languages, NULL));
    for (size_t i = 0; sayso_languages_at(languages, i); i++) {
        if (!strstr(sayso_languages_at(languages, i)->steps, "speak"))
            continue;
        subject speak = open_step(sayso_languages_at(languages, i), "speak");
        check(&speak);
        runner_free(speak.r);
        n_checked++;
    }
    assert_true(n_checked > 0);
    sayso_languages_free(languages);
}

static void with_random_texts(const subject *s, size_t n, void (*check)(const subject *, slice))
{
    uint64_t seed = 1;
    buf text = {0};
    for (size_t i = 0; i < (is_full(s->info) ? n : n / 10); i++) {
        buf_clear(&text);
        random_text(&seed, pieces, 1 + random_below(&seed, 14), &text);
        check(s, buf_slice(&text));
    }
    buf_free(&text);
}

/* ---- Nothing vanishes, and nothing is left unread ---- */

static void add_words_of(buf *out, slice text, size_t start, size_t end)
{
    for (size_t pos = start; pos < end;) {
        int32_t c = utf8_next(text.at, &pos);
        if (U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK))
            buf_add_char(out, c);
    }
}

static bool is_unread(int32_t c)
{
    return (c != '|' && U_GET_GC_MASK(c) & (U_GC_N_MASK | U_GC_SC_MASK | U_GC_SM_MASK)) ||
           c == 0xB0 || (c && c < 0x80 && strchr("%&#@", c));
}

static bool is_in_last_resort(const subject *speak, size_t out_pos)
{
    for (size_t i = 0; i < sayso_result_n_spans(speak->r.result); i++) {
        const sayso_span *span = sayso_result_span(speak->r.result, i);
        if (span->out_start <= out_pos && out_pos < span->out_end &&
            span->flags & SAYSO_SPAN_LAST_RESORT)
            return true;
    }
    return false;
}

static void check_spans_and_symbols(const subject *speak, slice text)
{
    slice spoken = runner_run(speak->r, text);
    buf kept[2] = {{0}, {0}};
    size_t in = 0;
    size_t out = 0;
    for (size_t i = 0; i < sayso_result_n_spans(speak->r.result); i++) {
        const sayso_span *span = sayso_result_span(speak->r.result, i);
        add_words_of(&kept[0], text, in, span->in_start);
        add_words_of(&kept[1], spoken, out, span->out_start);
        in = span->in_end > in ? span->in_end : in;
        out = span->out_end > out ? span->out_end : out;
    }
    add_words_of(&kept[0], text, in, text.len);
    add_words_of(&kept[1], spoken, out, spoken.len);
    bool ok = slice_equals(buf_slice(&kept[0]), buf_slice(&kept[1]));
    /* U+3007 is how Japanese spells zero. */
    for (size_t pos = 0; ok && pos < spoken.len;) {
        int32_t c = utf8_next(spoken.at, &pos);
        ok = !is_unread(c) || c == 0x3007 || (!u_isdigit(c) && is_in_last_resort(speak, pos - 1));
    }
    if (!ok)
        fail_msg("%s: \"%.*s\" became \"%s\"", speak->info->tag, (int)text.len, text.at, spoken.at);
    buf_free(&kept[0]);
    buf_free(&kept[1]);
}

static void check_random_texts(const subject *speak)
{
    with_random_texts(speak, 4000, check_spans_and_symbols);
}

static void nothing_vanishes_and_a_symbol_is_read_or_marked(void **state)
{
    (void)state;
    for_each_language(check_random_texts);
}

static void check_every_symbol(const subject *speak)
{
    static buf all;
    for (int32_t c = all.len ? 0x110000 : 1; c < 0x110000; c++) {
        if (is_unread(c)) {
            buf_add_char(&all, c);
            buf_add_byte(&all, '\n');
        }
    }
    slice rest = buf_slice(&all);
    for (slice symbol; slice_split(&rest, '\n', &symbol);)
        check_spans_and_symbols(speak, symbol);
}

static void every_digit_and_symbol_of_unicode_is_read_or_marked(void **state)
{
    (void)state;
    for_each_language(check_every_symbol);
}

/* ---- Streams ---- */

static void check_stream(const subject *s, slice text)
{
    runner_check_stream(s->r, text, NULL);
}

static void check_streams(const subject *speak)
{
    with_random_texts(speak, 1500, check_stream);

    /* One long line, so that context is dropped on the way; then the same, backwards. */
    uint64_t seed = 2;
    buf text = {0};
    random_text(&seed, pieces + 6, 400, &text);
    for (size_t i = 0; i < 100; i++)
        buf_printf(&text, "%s%zu ", pieces[6 + random_below(&seed, 60)], random_below(&seed, 3000));
    check_stream(speak, buf_slice(&text));
    subject write = open_step(speak->info, "write");
    check_stream(&write, runner_run(speak->r, buf_slice(&text)));
    runner_free(write.r);
    buf_free(&text);
}

static void any_chunking_gives_the_same_bytes(void **state)
{
    (void)state;
    for_each_language(check_streams);
}

static void any_chunking_gives_the_same_bytes_with_a_lexicon(void **state)
{
    (void)state;
    file_write("words.tsv", BYTES("the x\tone two\nkm\tseven\nDr.\tdoc\nMay 1\tlabour day\né\t2\n"
                                  "\\([^)]*\\)\t\tprotect\n(?<=a)x+\\b|^7|1$\t$0 up\tpattern\n"));
    for (int i = 0; i < 2; i++) {
        subject s = {.info = &(sayso_language_info){.tag = "en", .coverage = "full"}};
        s.r = runner_new(i ? "speak,write" : "speak", options_of("lexicon", "words.tsv", NULL));
        with_random_texts(&s, 6000, check_stream);
        runner_free(s.r);
    }
}

/* ---- Values ---- */

static uint64_t sample_number(uint64_t *seed, size_t i)
{
    if (i <= 1200)
        return i;
    uint64_t n = 0;
    for (size_t len = 4 + random_below(seed, 9); len--;)
        n = n * 10 + (n && random_below(seed, 3) == 0 ? 0 : 1 + random_below(seed, 9));
    return n;
}

/* These numbers are everyday words too, and stay. So do two syllables of Hangul, or any that end in
 * the particle 이. */
static bool may_be_other_words(slice spoken)
{
    size_t end = spoken.len;
    int32_t last = utf8_previous(spoken.at, &end);
    if (ublock_getCode(last) == UBLOCK_HANGUL_SYLLABLES)
        return spoken.len <= strlen("이만") || last == u'이';
    static const char *const words[] = {"tysiąc",  "milion",   "miliard", "тысяча",
                                        "миллион", "миллиард", "không",   "một",
                                        "năm",     "شل",       "نوي"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (slice_equals(spoken, slice_of(words[i])))
            return true;
    return false;
}

static void check_round_trip(const subject *speak)
{
    subject write = open_step(speak->info, "write");
    uint64_t seed = 3;
    buf digits = {0};
    buf_printf(&digits, "%s", runner_run(speak->r, BYTES("60005")).at);
    bool points_group = slice_equals(runner_run(speak->r, BYTES("60.005")), buf_slice(&digits));
    for (size_t i = 0; is_full(speak->info) && i < 3000; i++) {
        char number[24];
        (void)snprintf(number, sizeof number, "%llu", (unsigned long long)sample_number(&seed, i));
        /* English reads 1010 as a year, "ten ten", which is a time as well. */
        bool may_be_year = strlen(number) == 4 && strncmp(speak->info->tag, "en", 2) == 0;
        buf_clear(&digits);
        buf_printf(&digits, "%c%s%s", number[0], may_be_year ? "," : "", number + 1);
        slice spoken = runner_run(speak->r, buf_slice(&digits));
        slice written = runner_run(write.r, spoken);
        buf_clear(&digits);
        for (size_t pos = 0; pos < written.len; pos++)
            if (!strchr(points_group ? ". -()" : ", -()’", written.at[pos]))
                buf_add_byte(&digits, written.at[pos]);
        /* A telephone number that is said in pairs can often be divided in two ways. */
        bool is_telephone = !strcmp(sayso_result_span(speak->r.result, 0)->class_name, "telephone");
        if (slice_equals(written, spoken) && (is_telephone || may_be_other_words(spoken)))
            continue;
        if (!slice_equals(buf_slice(&digits), slice_of(number)))
            fail_msg("%s: %s is \"%s\", which is written \"%s\"", speak->info->tag, number,
                     spoken.at, written.at);
    }
    buf_free(&digits);
    runner_free(write.r);
}

/* Where a space groups digits, "395 431" would be another value. */
static void check_neighbours(const subject *speak)
{
    subject write = open_step(speak->info, "write");
    buf spoken = {0};
    for (int i = 0; i < 40; i++) {
        slice number = runner_run(speak->r, i % 2 ? BYTES("431") : BYTES("395"));
        buf_printf(&spoken, "%s%s", i ? " " : "", number.at);
    }
    check_stream(&write, buf_slice(&spoken));
    slice written = runner_run(write.r, buf_slice(&spoken));
    buf as_one = {0};
    buf_printf(&as_one, "%s", runner_run(speak->r, BYTES("395431")).at);
    if (strstr(written.at, "395 431") &&
        slice_equals(runner_run(speak->r, BYTES("395 431")), buf_slice(&as_one)))
        fail_msg("%s: two numbers are joined in \"%s\"", speak->info->tag, written.at);
    buf_free(&as_one);
    buf_free(&spoken);
    runner_free(write.r);
}

static void write_keeps_neighbouring_numbers_apart(void **state)
{
    (void)state;
    for_each_language(check_neighbours);
}

static void numbers_survive_speak_and_write(void **state)
{
    (void)state;
    for_each_language(check_round_trip);
}

static void add_without_breaks(buf *out, const char *text)
{
    for (size_t pos = 0; text[pos];) {
        int32_t c = utf8_next(text, &pos);
        if (u_isalnum(c) || c == 0x3007)
            buf_add_char(out, c);
    }
}

/* A full grammar has number rules of its own, and so has one whose numbers CLDR gets wrong. Four
 * digits may be a year. */
static void check_against_icu(const subject *speak)
{
    static const char *const mended[] = {"bs", "cs", "lo", "sk", "sl"};
    for (size_t i = 0; i < COUNT_OF(mended); i++)
        if (strcmp(speak->info->tag, mended[i]) == 0)
            return;
    if (is_full(speak->info))
        return;
    UErrorCode status = U_ZERO_ERROR;
    UNumberFormat *icu = unum_open(UNUM_SPELLOUT, NULL, 0, speak->info->tag, NULL, &status);
    uint64_t seed = 4;
    for (size_t i = 1; i < 1500; i += i < 130 || i > 1200 ? 1 : 7) {
        uint64_t n = sample_number(&seed, i);
        UChar units[512];
        char theirs[1536];
        char number[24];
        unum_formatInt64(icu, (int64_t)n, units, COUNT_OF(units), NULL, &status);
        u_strToUTF8(theirs, sizeof theirs, NULL, units, -1, &status);
        assert_true(U_SUCCESS(status));
        (void)snprintf(number, sizeof number, "%llu", (unsigned long long)n);
        buf words[2] = {{0}, {0}};
        add_without_breaks(&words[0], runner_run(speak->r, slice_of(number)).at);
        add_without_breaks(&words[1], theirs);
        if (strlen(number) != 4 && !slice_equals(buf_slice(&words[0]), buf_slice(&words[1])))
            fail_msg("%s: %s is \"%s\", and to ICU \"%s\"", speak->info->tag, number,
                     result_slice(speak->r.result).at, theirs);
        buf_free(&words[0]);
        buf_free(&words[1]);
    }
    unum_close(icu);
}

static void basic_grammars_spell_numbers_as_icu_does(void **state)
{
    (void)state;
    for_each_language(check_against_icu);
}

/* ---- Memory ---- */

static void a_second_run_allocates_nothing(void **state)
{
    (void)state;
    subject speak = open_step(&(sayso_language_info){.tag = "en", .styles = ""}, "speak");
    slice text = BYTES("Dr. Lee paid $5.50 for 2 kg on March 3, 2024.");
    runner_run(speak.r, text);
    alloc_watch();
    runner_run(speak.r, text);
    assert_int_equal(alloc_count(), 0);
    runner_free(speak.r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_vanishes_and_a_symbol_is_read_or_marked),
        cmocka_unit_test(every_digit_and_symbol_of_unicode_is_read_or_marked),
        cmocka_unit_test(any_chunking_gives_the_same_bytes),
        cmocka_unit_test(any_chunking_gives_the_same_bytes_with_a_lexicon),
        cmocka_unit_test(numbers_survive_speak_and_write),
        cmocka_unit_test(write_keeps_neighbouring_numbers_apart),
        cmocka_unit_test(basic_grammars_spell_numbers_as_icu_does),
        cmocka_unit_test(a_second_run_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
