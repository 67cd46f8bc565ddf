/* respell from C: streams, failing allocations, and models whose insides are wrong. */
#include "core/text/limit.h"
#include "support/alloc.h"
#include "support/unit.h"
#include "toolkit/respell/model.h"
#include "toolkit/respell/spelling.h"

static const char pairs[] =
    "u r walkin\tyou are walking\nin the gar den\tin the garden\n"
    "We r talkin alot!\twe are talking a lot!\nu r singin\tyou are singing\n"
    "the gar den\tthe garden\nppl r readin\tpeople are reading\n"
    "we r walkin\twe are walking\n";

static sayso_status train(void *options)
{
    char *report;
    sayso_status status = sayso_train("respell", options, &report, NULL);
    assert_true((status == SAYSO_OK) == (report != NULL));
    sayso_string_free(report);
    return status;
}

static void train_model(void)
{
    file_write("pairs.tsv", BYTES(pairs));
    sayso_options *options = options_of("pairs", "pairs.tsv", "output", "model", NULL);
    assert_ok(train(options));
    sayso_options_free(options);
}

/* With a NULL `expected`, any output will do. */
static sayso_status respell(const sayso_options *options, const char *expected)
{
    static const char text[] = "u r talkin in the gar den";
    sayso_pipeline *pipeline = NULL;
    sayso_result *result = NULL;
    sayso_status status = sayso_pipeline_new("respell", options, &pipeline, NULL);
    if (status == SAYSO_OK)
        status = sayso_result_new(pipeline, &result, NULL);
    if (status == SAYSO_OK)
        status = sayso_run(result, text, strlen(text), NULL);
    if (status == SAYSO_OK && expected)
        assert_slice_equal(result_slice(result), slice_of(expected));
    sayso_result_free(result);
    sayso_pipeline_free(pipeline);
    return status;
}

static sayso_status respell_rightly(void *options)
{
    return respell(options, "you r talking in the garden");
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    train_model();
    sayso_options *options = options_of("model", "model", "protect", "r", NULL);
    alloc_refuse_each(respell_rightly, options);
    sayso_options_free(options);
}

static void a_stream_gives_the_same_however_it_is_cut(void **state)
{
    (void)state;
    static const char *const pieces[] = {"u ",     "r ", "gar ", "den", "walkin ",
                                         "猫って", "é",  ", ",   NULL};
    train_model();
    sayso_options *options = options_of("model", "model", NULL);
    sayso_pipeline *pipeline;
    sayso_result *whole, *stream;
    assert_ok(sayso_pipeline_new("respell", options, &pipeline, NULL));
    assert_ok(sayso_result_new(pipeline, &whole, NULL));
    assert_ok(sayso_result_new(pipeline, &stream, NULL));
    uint64_t seed = 1;
    buf text = {0}, joined = {0};
    random_text(&seed, pieces, LIMIT_RESPELL_WINDOW_BYTES, &text);
    buf_add_string(&text, "\nu r\r\n\nu");
    assert_ok(sayso_run(whole, text.at, text.len, NULL));
    assert_false(slice_equals(result_slice(whole), buf_slice(&text)));
    for (size_t pos = 0, len; pos <= text.len; pos += len ? len : 1) {
        len = 1 + random_below(&seed, 200);
        len = len < text.len - pos ? len : text.len - pos;
        assert_ok(len ? sayso_feed(stream, text.at + pos, len, NULL) : sayso_flush(stream, NULL));
        buf_add(&joined, result_slice(stream).at, result_slice(stream).len);
    }
    assert_slice_equal(buf_slice(&joined), result_slice(whole));
    buf_free(&text);
    buf_free(&joined);
    sayso_result_free(whole);
    sayso_result_free(stream);
    sayso_pipeline_free(pipeline);
    sayso_options_free(options);
}

static void another_kind_or_a_later_version_is_refused(void **state)
{
    (void)state;
    const model_kind kinds[] = {{"match", 1}, {"respell", respell_kind.version + 1}};
    const char *const expected[] = {"for match, not for respell", "later release"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        model_file file;
        sayso_error error;
        assert_ok(model_file_write(&(destination){.path = "other"}, &kinds[i], NULL, 0, NULL));
        assert_int_equal(model_file_open(&file, "other", &respell_kind, &error),
                         SAYSO_ERROR_FORMAT);
        assert_non_null(strstr(error.message, expected[i]));
        model_file_close(&file);
    }
}

/* The checksum is right, so only the reader's own care keeps it within bounds. */
static void wrong_sections_are_refused_or_harmless(void **state)
{
    (void)state;
    train_model();
    model_file good;
    assert_ok(model_file_open(&good, "model", &respell_kind, NULL));
    sayso_options *options = options_of("model", "other", NULL);
    uint64_t seed = 1;
    size_t n_refused = 0;
    for (size_t round = 0; round < 20 * RESPELL_N_SECTIONS; round++) {
        slice sections[RESPELL_N_SECTIONS];
        memcpy(sections, good.sections, sizeof sections);
        slice *section = &sections[round % RESPELL_N_SECTIONS];
        buf changed = {0};
        buf_add(&changed, section->at, section->len);
        for (size_t i = 0; changed.len && i <= changed.len / 64; i++)
            changed.at[random_below(&seed, changed.len)] = (char)random_below(&seed, 256);
        *section = buf_slice(&changed);
        assert_ok(model_file_write(&(destination){.path = "other"}, &respell_kind, sections,
                                   RESPELL_N_SECTIONS, NULL));
        sayso_status status = respell(options, NULL);
        assert_true(status == SAYSO_OK || status == SAYSO_ERROR_FORMAT);
        n_refused += status != SAYSO_OK;
        buf_free(&changed);
    }
    assert_true(n_refused > 0);
    sayso_options_free(options);
    model_file_close(&good);
}

static size_t textbook_distance(const spelled *a, const spelled *b)
{
    size_t cost[LIMIT_RESPELL_WORD_CHARS + 1][LIMIT_RESPELL_WORD_CHARS + 1];
    for (size_t i = 0; i <= a->n; i++) {
        for (size_t j = 0; j <= b->n; j++) {
            size_t best = i && j ? cost[i - 1][j - 1] + (a->at[i - 1] != b->at[j - 1]) : i + j;
            best = i && cost[i - 1][j] < best ? cost[i - 1][j] + 1 : best;
            cost[i][j] = j && cost[i][j - 1] < best ? cost[i][j - 1] + 1 : best;
        }
    }
    return cost[a->n][b->n];
}

static void the_distance_of_two_words_is_the_textbook_one(void **state)
{
    (void)state;
    uint64_t seed = chosen_seed();
    for (size_t round = 0; round < 3000; round++) {
        spelled words[2];
        for (spelled *word = words; word < words + 2; word++) {
            word->n = random_below(&seed, round % 2 ? 6 : LIMIT_RESPELL_WORD_CHARS + 1);
            for (size_t i = 0; i < word->n; i++)
                word->at[i] = (int32_t)random_below(&seed, 3);
        }
        assert_int_equal(spelling_distance(&words[0], &words[1]),
                         textbook_distance(&words[0], &words[1]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(a_stream_gives_the_same_however_it_is_cut),
        cmocka_unit_test(another_kind_or_a_later_version_is_refused),
        cmocka_unit_test(wrong_sections_are_refused_or_harmless),
        cmocka_unit_test(the_distance_of_two_words_is_the_textbook_one),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
