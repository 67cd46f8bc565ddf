/* match and parse through the C interface: streams, refused allocations and forged models. */
#include "support/alloc.h"
#include "support/unit.h"
#include "toolkit/match/build.h"
#include "toolkit/match/search.h"

static void write_files(void)
{
    file_write("jobs.tsv", BYTES("a\tbaker\tbread\nb\tlorry driver\t\nb\ttruck driver\t\n"));
    file_write("pairs.tsv", BYTES("haulier\tb\n"));
    file_write("go.lexicon", BYTES("version 1\nlayer words\nGO = go | run[s]\n<n> = @cardinal\n"
                                   "<to> = @text\nlayer sizes\n<far> = <n> -> <n> m\n"
                                   "layer commands\ngo = GO <far> [<to>]\n"));
}

typedef struct trial {
    const char *step;
    sayso_options *options;
    const char *input, *wanted; /* the start of the output */
} trial;

/* A byte at a time, nothing comes until the line is whole. */
static sayso_status feed_bytes(void *context)
{
    const trial *t = context;
    sayso_pipeline *pipeline;
    sayso_result *result = NULL;
    sayso_status status = sayso_pipeline_new(t->step, t->options, &pipeline, NULL);
    if (status == SAYSO_OK)
        status = sayso_result_new(pipeline, &result, NULL);
    for (const char *at = t->input; status == SAYSO_OK && *at; at++)
        if ((status = sayso_feed(result, at, 1, NULL)) == SAYSO_OK)
            assert_int_equal(result_slice(result).len, 0);
    if (status == SAYSO_OK && (status = sayso_flush(result, NULL)) == SAYSO_OK) {
        assert_memory_equal(result_slice(result).at, t->wanted, strlen(t->wanted));
        assert_int_equal(sayso_result_span(result, 0)->flags, SAYSO_SPAN_ANSWER);
    }
    sayso_result_free(result);
    sayso_pipeline_free(pipeline);
    return status;
}

static void match_survives_refused_allocations(void **state)
{
    (void)state;
    write_files();
    sayso_options *options =
        options_of("taxonomy", "jobs.tsv", "pairs", "pairs.tsv", "output", "m", "model", "m", NULL);
    assert_ok(sayso_train("match", options, NULL, NULL));
    alloc_refuse_each(feed_bytes, &(trial){"match", options, "Hauliers", "b\tlorry driver\t0."});
    sayso_options_free(options);
}

static void parse_survives_refused_allocations(void **state)
{
    (void)state;
    write_files();
    sayso_options *options = options_of("model", "go.lexicon", NULL);
    alloc_refuse_each(feed_bytes,
                      &(trial){"parse", options, "Run 25 west", "go(far=25 m, to=west)"});
    sayso_options_free(options);
}

/* A checksum can be forged. Whatever passes the checks must be safe to search. */
static void a_changed_model_is_refused_or_safe(void **state)
{
    (void)state;
    write_files();
    match_data data = {0};
    buf bytes[MATCH_N_SECTIONS] = {0};
    slice sections[MATCH_N_SECTIONS];
    assert_ok(match_data_read_taxonomy(&data, "jobs.tsv", NULL, NULL));
    assert_true(match_build(&data, bytes));
    for (size_t i = 0; i < MATCH_N_SECTIONS; i++)
        sections[i] = buf_slice(&bytes[i]);
    uint64_t seed = 1;
    size_t n_refused = 0;
    for (int round = 0; round < 5000; round++) {
        buf *section = &bytes[random_below(&seed, MATCH_N_SECTIONS)];
        char *byte = section->at + random_below(&seed, section->len);
        char old = *byte;
        *byte = (char)random_below(&seed, round % 2 ? 256 : 4);
        match_model model = {0};
        match_search search = {0};
        if (match_model_view(&model, sections))
            assert_true(match_search_run(&search, &model, BYTES("truck drivers"), BYTES("bread")));
        else
            n_refused++;
        VEC_EACH (hit, search.hits)
            assert_true(hit->entry < model.n_entries);
        match_search_free(&search);
        *byte = old;
    }
    assert_in_range(n_refused, 1000, 4000);
    for (size_t i = 0; i < MATCH_N_SECTIONS; i++)
        buf_free(&bytes[i]);
    match_data_free(&data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(match_survives_refused_allocations),
                                       cmocka_unit_test(parse_survives_refused_allocations),
                                       cmocka_unit_test(a_changed_model_is_refused_or_safe)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
