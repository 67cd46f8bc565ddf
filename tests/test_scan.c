/* The scanners, against each other and against no scanner at all. */
#include <stdlib.h>

#include "core/host/host.h"
#include "core/pipeline/pipeline.h"
#include "core/rules/language.h"
#include "core/text/ascii.h"
#include "support/runner.h"

static const char *const pieces[] = {
    " ",
    " ",
    " ",
    " ",
    " ",
    " ",
    "\n",
    "\r\n",
    "\t",
    ".",
    ". ",
    ", ",
    ",",
    ":",
    ";",
    "!",
    "?",
    "(",
    ")",
    "\"",
    "'",
    "-",
    "/",
    "@",
    "&",
    "%",
    "$",
    "_",
    "#",
    "*",
    "+",
    "=",
    "5",
    "21",
    "1984",
    "the",
    "Quick",
    "word",
    "a",
    "I",
    "A",
    "x",
    "s",
    "m",
    "d",
    "p",
    "vs",
    "etc",
    "Dr",
    "Mr",
    "St",
    "No",
    "March",
    "one",
    "Henry",
    "VIII",
    "FBI",
    "com",
    "www",
    "http",
    "kg",
    "approx",
    "pvz",
    "sausio",
    "Nr",
    "tūkst",
    "žmonės",
    "Łódź",
    "š",
    "café",
    "für",
    "Ärzte",
    "ß",
    "×",
    "÷",
    "jährl",
    "str",
    "€",
    "—",
    "हिंदी",
    "مصر",
    "extraordinarily",
    "abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz",
    NULL};

static size_t scan_nothing(const pack *p, slice text, size_t pos, bool ends_line)
{
    (void)p, (void)text, (void)ends_line;
    return pos;
}

static void a_scanner_skips_only_what_would_be_left_alone(void **state)
{
    (void)state;
    uint64_t seed = 5;
    buf text = {0};
    buf expected = {0};
    for (const pack_builtin *builtin = pack_builtins; builtin->tag; builtin++) {
        runner speak = runner_new("speak", options_of("lang", builtin->tag, NULL));
        language *lang = speak.pipeline->steps[speak.pipeline->n_steps - 1].shared;
        text.len = expected.len = 0;
        random_text(&seed, pieces, lang->pack.counts[PACK_RULES] * (size_t)100, &text);
        lang->scan = scan_nothing;
        slice slow = runner_run(speak, buf_slice(&text));
        buf_add(&expected, slow.at, slow.len);
        lang->scan = scan_choose();
        assert_slice_equal(runner_run(speak, buf_slice(&text)), buf_slice(&expected));
        runner_free(speak);
    }
    buf_free(&text);
    buf_free(&expected);
}

static pack view_of(const char *tag)
{
    pack p = {0};
    pack_view(&p, host_whole_pack(pack_find_builtin(tag)->bytes));
    return p;
}

/* The text ends where its block of memory does, so that a sanitizer sees a read past it. */
static void compare_scanners(const pack *p, slice text, size_t alignment)
{
    char *block = malloc(alignment + text.len);
    assert_non_null(block);
    slice moved = {memcpy(block + alignment, text.at, text.len), text.len};
    for (size_t pos = 0; pos < text.len; pos += 1 + pos / 8) {
        bool ends_line = (pos + alignment) % 2;
        assert_int_equal(scan_choose()(p, moved, pos, ends_line),
                         scan_portable(p, moved, pos, ends_line));
    }
    free(block);
}

static void the_scanners_agree_at_every_alignment_and_length(void **state)
{
    static const char *const plain[] = {"the ", "Quick ", "žmonės, ", "(word) ", "end.\n", NULL};
    (void)state;
#if defined(__aarch64__) && !defined(SAYSO_PORTABLE)
    assert_true(scan_choose() != scan_portable);
#elif defined(__x86_64__) && !defined(SAYSO_PORTABLE)
    assert_int_equal(scan_choose() != scan_portable,
                     __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"));
#endif
    const pack packs[] = {view_of("en"), view_of("lt")};
    uint64_t seed = 11;
    buf text = {0};
    for (size_t len = 1; len <= 220; len++) {
        for (size_t alignment = 0; alignment < 64; alignment++) {
            for (text.len = 0; text.len < len + 4;)
                random_text(&seed, random_below(&seed, 8) ? plain : pieces, 1, &text);
            size_t whole = utf8_valid_prefix((slice){text.at, len});
            if (whole)
                compare_scanners(&packs[random_below(&seed, 2)], (slice){text.at, whole},
                                 alignment);
        }
    }
    buf_free(&text);
}

static void plain_sentences_are_passed_in_one_go(void **state)
{
    (void)state;
    pack p = view_of("en");
    slice text = BYTES("These plain words (and \"their\" punctuation), however long they go on,\n"
                       "are passed over without a stop.");
    assert_int_equal(scan_choose()(&p, text, 0, true), text.len);
    assert_int_equal(scan_choose()(&p, text, 0, false), text.len - strlen("stop."));
    assert_int_equal(scan_choose()(&p, BYTES("write to someone@example.com"), 0, true), 9);
    assert_int_equal(scan_choose()(&p, BYTES("naïve café crème"), 0, true),
                     strlen("naïve café crème"));
    assert_int_equal(scan_choose()(&p, BYTES("café ×2"), 0, true), strlen("café "));
}

static void eight_bytes_are_compared_as_one_is(void **state)
{
    (void)state;
    for (unsigned limit = 0; limit < 256; limit++) {
        for (uint64_t byte = 0; byte < 256; byte++) {
            size_t place = (limit + byte) % 8;
            size_t expected = !limit ? 0 : byte < limit ? 8 : place;
            assert_int_equal(ascii_count_below(byte << place * 8, limit), expected);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scanner_skips_only_what_would_be_left_alone),
        cmocka_unit_test(the_scanners_agree_at_every_alignment_and_length),
        cmocka_unit_test(plain_sentences_are_passed_in_one_go),
        cmocka_unit_test(eight_bytes_are_compared_as_one_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
