/* What always holds for clean, fold and graphemes, on seeded text full of what their rules seek. */
#include <stdlib.h>
#include <utf8proc.h>

#include "core/host/host.h"
#include "core/pipeline/pipeline.h"
#include "core/script/script.h"
#include "core/text/limit.h"
#include "support/runner.h"

enum { N_TEXTS = 400 };

#define COMMON "\u200C", "\u200D", "\u200B", "\u00A0", " ", " ", ".", "-", "1", "\n", "\r\n", NULL

static const char *const *const alphabets[] = {
    (const char *const[]){"e", "I", "İ", "ß", "ﬁ", "Ａ", "！", "'", "\u0301", "\u0323", "\u0307",
                          "\u0344", "\u212B", "\x01", "some plain words to skip", COMMON},
    (const char *const[]){"\u1112", "\u1161", "\u11AB", "하", "\u0F73", "\u0F71", "👩", "🇱", COMMON},
    (const char *const[]){"अ", "न", "र", "द", "\u095B", "\u093C", "\u093E", "\u0947", "\u0948",
                          "\u094D", "\u0902", COMMON},
    (const char *const[]){"অ", "ত", "র", "য", "ৎ", "\u09DF", "\u09BC", "\u09BE", "\u09C7", "\u09D7",
                          "\u09CD", "\u0981", COMMON},
    (const char *const[]){"ක", "ර", "\u0DCA", "\u0DCF", "\u0DD9", "ಕ", "\u0CC6", "\u0CC2", "\u0CD5",
                          "\u0CCD", COMMON},
    (const char *const[]){"\u0627", "\u0628", "\u0645", "\u0647", "\u064A", "\u06CC", "\u0640",
                          "\u064E", "\u0651", "\u0654", "\u06EC", "\uFEFC", "\uFDFA", COMMON},
    (const char *const[]){"ال", "في", "ك", "ة", "ه", "ک", "أ", "ب", " ", " ", " ", "\u064E",
                          "\u0651", "\u0640", "\u200F", "«", "وهم منهم كلهم وهم منهم كلهم ",
                          COMMON},
    (const char *const[]){"दु", "पुन", "ख", ":", "\u0903", "\u093F", "\u094D", "र", "\u0901",
                          "\u0902", "\u0945", "ఒ", "మ", "\u0C46", "\u0C41", "\u0C3E", "౦", COMMON},
    (const char *const[]){"k", "h", "a", "i", "r", "ṁ", "\u0325", ":", "’", "<", ">", COMMON},
    (const char *const[]){"ሠ", "ሓ", "ለ", "፡", ":", COMMON}};

static const char *const tags[] = {"en", "tr", "lt", "hi", "bn", "fa", "ur", "ckb", "ar", "am"};

static void add(buf *out, slice text)
{
    buf_add(out, text.at, text.len);
}

static void for_random_texts(const char *steps, sayso_options *options,
                             void (*check)(runner c, slice text))
{
    runner c = runner_new(steps, options);
    uint64_t seed = 3;
    buf text = {0};
    for (size_t i = 0; i < N_TEXTS * COUNT_OF(alphabets); i++) {
        buf_clear(&text);
        random_text(&seed, alphabets[i % COUNT_OF(alphabets)], 1 + random_below(&seed, 16), &text);
        check(c, buf_slice(&text));
    }
    buf_free(&text);
    runner_free(c);
}

static void for_clean_and_fold(void (*check)(runner c, slice text))
{
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        for_random_texts("clean", options_of("lang", tags[i], NULL), check);
        for_random_texts("fold", options_of("lang", tags[i], NULL), check);
    }
}

/* For free(). */
static char *normal_form(slice text, utf8proc_option_t form)
{
    utf8proc_uint8_t *normal;
    assert_true(utf8proc_map((const utf8proc_uint8_t *)text.at, (utf8proc_ssize_t)text.len, &normal,
                             UTF8PROC_STABLE | form) >= 0);
    return (char *)normal;
}

static void check_settled(runner c, slice text)
{
    buf once = {0};
    add(&once, runner_run(c, text));
    char *decomposed = normal_form(text, UTF8PROC_DECOMPOSE);
    char *composed = normal_form(buf_slice(&once), UTF8PROC_COMPOSE);
    assert_slice_equal(runner_run(c, buf_slice(&once)), buf_slice(&once));
    assert_slice_equal(runner_run(c, slice_of(decomposed)), buf_slice(&once));
    assert_slice_equal(buf_slice(&once), slice_of(composed));
    free(decomposed);
    free(composed);
    buf_free(&once);
}

static void the_output_is_settled_in_nfc_and_one_for_equivalent_inputs(void **state)
{
    (void)state;
    for_clean_and_fold(check_settled);
}

static void check_is_nfc(runner c, slice text)
{
    char *composed = normal_form(text, UTF8PROC_COMPOSE);
    assert_slice_equal(runner_run(c, text), slice_of(composed));
    free(composed);
}

static void without_its_repairs_clean_is_nfc(void **state)
{
    (void)state;
    for_random_texts("clean", options_of("skip", "all", NULL), check_is_nfc);
}

static void check_stream(runner c, slice text)
{
    runner_check_stream(c, text, "");
}

static void any_chunking_gives_the_same_bytes_and_spans(void **state)
{
    (void)state;
    for_clean_and_fold(check_stream);
    for_random_texts("graphemes", NULL, check_stream);
    for_random_texts("clean,fold,graphemes", options_of("spans", "false", NULL), check_stream);
}

static void transliteration_streams_as_it_runs_whole(void **state)
{
    (void)state;
    for_random_texts("transliterate", NULL, check_stream);
    for_random_texts("transliterate", options_of("to", "Mlym", NULL), check_stream);
    for_random_texts("transliterate", options_of("from", "Latn", "lang", "pa", NULL), check_stream);
}

static void check_rejoins(runner c, slice text)
{
    buf joined = {0};
    slice rest = runner_run(c, text);
    for (slice piece; slice_split(&rest, '|', &piece);) {
        assert_true(piece.len > 0);
        add(&joined, piece);
    }
    assert_slice_equal(buf_slice(&joined), text);
    buf_free(&joined);
}

static void graphemes_rejoin_to_the_input(void **state)
{
    (void)state;
    for_random_texts("graphemes", NULL, check_rejoins);
    for_random_texts("graphemes", options_of("spans", "false", NULL), check_rejoins);
    for_random_texts("graphemes", options_of("unicode", "true", NULL), check_rejoins);
}

/* Between the spans, which may overlap, the input and the output are the same. */
static void check_offsets(runner c, slice text)
{
    slice output = runner_run(c, text);
    size_t in = 0;
    size_t out = 0;
    const sayso_span *s;
    for (size_t i = 0; (s = sayso_result_span(c.result, i)); i++) {
        assert_true(s->in_end <= text.len && s->out_end <= output.len);
        if (s->in_start > in)
            assert_slice_equal(((slice){output.at + out, s->out_start - out}),
                               ((slice){text.at + in, s->in_start - in}));
        in = s->in_end > in ? s->in_end : in;
        out = s->out_end > out ? s->out_end : out;
    }
    assert_slice_equal(((slice){output.at + out, output.len - out}),
                       ((slice){text.at + in, text.len - in}));
}

static void offsets_refer_to_the_callers_bytes(void **state)
{
    (void)state;
    for_clean_and_fold(check_offsets);
    for_random_texts("clean,fold", options_of("lang", "fa", NULL), check_offsets);

    runner c = runner_new("speak", NULL);
    assert_slice_equal(runner_run(c, BYTES("ﬁx \u200E$\u200B５")), BYTES("fix five dollars"));
    const sayso_span *s;
    for (size_t i = 0; (s = sayso_result_span(c.result, i)) && strcmp(s->step, "speak") != 0;)
        i++;
    assert_true(s && s->in_start == 8 && s->in_end == 15 && s->out_start == 4 && s->out_end == 16);
    runner_free(c);
}

static void add_times(buf *out, const char *piece, size_t n)
{
    while (n-- > 0)
        buf_add_string(out, piece);
}

/* Quadratic work on any of these would outlast the test run. */
static void a_megabyte_without_a_cut_is_handled_whole_or_streamed(void **state)
{
    static const char *const pieces[] = {"\u0301\u0323", "\u0301\u200B\u0323", "ত", "A, ", " "};
    buf text = {0};
    buf expected = {0};
    (void)state;
    runner c = runner_new("fold,graphemes", options_of("spans", "false", "separator", "", NULL));
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        buf_clear(&text);
        buf_add_byte(&text, 'x');
        add_times(&text, pieces[i], 250000);
        check_stream(c, buf_slice(&text));
        if (i >= 2)
            continue;
        buf_clear(&expected);
        buf_add_byte(&expected, 'x');
        add_times(&expected, "\u0323", 250000);
        add_times(&expected, "\u0301", 250000);
        assert_slice_equal(runner_run(c, buf_slice(&text)), buf_slice(&expected));
    }
    buf_clear(&text);
    add_times(&text, "\u0301", LIMIT_MARK_RUN_BYTES / 2 + 1);
    assert_int_equal(sayso_run(c.result, text.at, text.len, NULL), SAYSO_ERROR_LIMIT);
    buf_free(&text);
    buf_free(&expected);
    runner_free(c);
}

static void a_finished_word_leaves_a_stream_at_once(void **state)
{
    (void)state;
    runner c = runner_new("clean", NULL);
    assert_ok(sayso_feed(c.result, "one ", 4, NULL));
    assert_slice_equal(result_slice(c.result), BYTES("one "));
    runner_free(c);
}

static void built_in_packs_are_sound_and_a_stray_index_is_not(void **state)
{
    (void)state;
    for (const pack_builtin *builtin = script_builtins; builtin->tag; builtin++) {
        script_pack p;
        script_pack_view(&p, host_whole_pack(builtin->bytes));
        assert_true(script_pack_is_sound(&p));
        for (size_t section = 0; builtin == script_builtins && section < SCRIPT_N_SECTIONS;
             section++) {
            script_pack cut = p;
            cut.counts[section] /= 2;
            assert_false(script_pack_is_sound(&cut));
        }
    }
}

/* One rule with a long ASCII context would turn the quick pass off for all text, and in silence. */
static void the_built_in_repairs_let_ascii_be_skipped(void **state)
{
    sayso_pipeline *pipeline;
    (void)state;
    assert_ok(sayso_pipeline_new("clean", NULL, &pipeline, NULL));
    const script *rules = pipeline->steps[pipeline->n_steps - 1].shared;
    assert_true(rules->machine->start & SCRIPT_MOVE_PLAIN);
    sayso_pipeline_free(pipeline);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_built_in_repairs_let_ascii_be_skipped),
        cmocka_unit_test(the_output_is_settled_in_nfc_and_one_for_equivalent_inputs),
        cmocka_unit_test(without_its_repairs_clean_is_nfc),
        cmocka_unit_test(any_chunking_gives_the_same_bytes_and_spans),
        cmocka_unit_test(transliteration_streams_as_it_runs_whole),
        cmocka_unit_test(graphemes_rejoin_to_the_input),
        cmocka_unit_test(offsets_refer_to_the_callers_bytes),
        cmocka_unit_test(a_megabyte_without_a_cut_is_handled_whole_or_streamed),
        cmocka_unit_test(a_finished_word_leaves_a_stream_at_once),
        cmocka_unit_test(built_in_packs_are_sound_and_a_stray_index_is_not)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
