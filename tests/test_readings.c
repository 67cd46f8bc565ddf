/* The lattice, and what always holds between check, speak and write in every built-in language. */
#include <glob.h>
#include <stdio.h>

#include "engine/lattice.h"
#include "engine/words.h"
#include "support/alloc.h"
#include "support/unit.h"

enum { N_VARIANTS = 4 };

typedef struct runner {
    sayso_pipeline *pipeline;
    sayso_result *result;
} runner;

typedef struct trial {
    const char *tag;
    runner speak, write, check;
    language *lang;
    lattice lattice;
    size_t n_failures;
} trial;

static runner runner_new(const char *step, const sayso_options *options)
{
    runner r;
    assert_ok(sayso_pipeline_new(step, options, &r.pipeline, NULL));
    assert_ok(sayso_result_new(r.pipeline, &r.result, NULL));
    return r;
}

static void runner_free(runner r)
{
    sayso_result_free(r.result);
    sayso_pipeline_free(r.pipeline);
}

static slice run(const trial *t, runner r, slice text)
{
    sayso_error error;
    if (sayso_run(r.result, text.at, text.len, &error) != SAYSO_OK)
        fail_msg("%s: %.*s: %s", t->tag, (int)text.len, text.at, error.message);
    return result_slice(r.result);
}

static void expect_answer(trial *t, const char *claim, slice written, slice candidate,
                          slice expected)
{
    buf pair = {0};
    buf_printf(&pair, "%.*s\t%.*s", (int)written.len, written.at, (int)candidate.len, candidate.at);
    slice answer = run(t, t->check, buf_slice(&pair));
    if (answer.len < expected.len || memcmp(answer.at, expected.at, expected.len) != 0) {
        print_error("%s: %s\n  asked:  %s\n  answer: %s\n", t->tag, claim, buf_string(&pair),
                    answer.at);
        t->n_failures++;
    }
    buf_free(&pair);
}

static void assert_well_formed(const lattice *l)
{
    uint32_t on_default = 0;
    for (uint32_t i = 0; i < l->arcs.n; i++) {
        const lattice_arc *arc = &l->arcs.at[i];
        const lattice_piece *piece = &l->pieces.at[arc->piece];
        assert_true(piece->first_node <= arc->from && arc->from < arc->to &&
                    arc->to <= piece->last_node);
        assert_in_range(i, l->first_arcs.at[arc->from], l->first_arcs.at[arc->from + 1] - 1);
        assert_int_equal(arc->is_default, arc->from == on_default);
        on_default = arc->is_default ? arc->to : on_default;
    }
    assert_int_equal(on_default, lattice_last_node(l));
    for (uint32_t node = 0; node < lattice_last_node(l); node++)
        assert_true(l->first_arcs.at[node] < l->first_arcs.at[node + 1]);
}

static void try_text(trial *t, slice text)
{
    assert_ok(lattice_build(&t->lattice, t->lang, text, NULL));
    assert_well_formed(&t->lattice);
    slice spoken = run(t, t->speak, text);
    expect_answer(t, "speak(x) must be a reading of x", text, spoken, BYTES("ok\t"));
    if (!words_have_symbol(spoken) && !strpbrk(spoken.at, "/*_")) /* it is all words */
        expect_answer(t, "y must be a reading of write(y)", run(t, t->write, spoken), spoken,
                      BYTES("ok\t"));
}

/* Tries an example's input as it is, and then with some of its digits changed. */
static void try_row(trial *t, slice row, uint64_t *seed)
{
    slice kind;
    slice input;
    if (!slice_split(&row, '\t', &kind) || *kind.at == '#' || !slice_split(&row, '\t', &input))
        return;
    try_text(t, input);
    buf text = {0};
    for (int variant = 0; variant < N_VARIANTS; variant++) {
        buf_clear(&text);
        buf_add(&text, input.at, input.len);
        for (size_t i = 0; i < text.len; i++)
            if (text.at[i] >= '0' && text.at[i] <= '9' && random_below(seed, 2))
                text.at[i] = (char)('0' + random_below(seed, 10));
        if (!slice_equals(buf_slice(&text), input))
            try_text(t, buf_slice(&text));
    }
    buf_free(&text);
}

static size_t count_failures(const char *tag)
{
    sayso_options *options = options_of("lang", tag, NULL);
    trial t = {tag, runner_new("speak", options), runner_new("write", options),
               .check = runner_new("check", options)};
    word_splitter splitter = {0};
    t.lattice = (lattice){.normalize = words_split, .context = &splitter};
    assert_ok(language_open(options, &t.lang, NULL));
    uint64_t seed = 1;
    try_row(&t, BYTES("speak\t7, 21, 105, 007, 2024, 1000000 and -3 + 50% = $4"), &seed);
    char pattern[128];
    (void)snprintf(pattern, sizeof pattern, "lang/%s/*examples.tsv", tag);
    glob_t files = {0};
    (void)glob(pattern, 0, NULL, &files); /* a language made from CLDR has none */
    for (size_t i = 0; i < files.gl_pathc; i++) {
        sayso_reader *reader;
        assert_ok(sayso_reader_open(files.gl_pathv[i], NULL, &reader, NULL));
        for (slice row; sayso_reader_next(reader, &row.at, &row.len, NULL) == SAYSO_OK && row.at;)
            try_row(&t, row, &seed);
        sayso_reader_free(reader);
    }
    assert_true(files.gl_pathc > 0 || strcmp(tag, "en") != 0);
    globfree(&files);
    lattice_free(&t.lattice);
    word_splitter_free(&splitter);
    language_free(t.lang);
    runner_free(t.speak);
    runner_free(t.write);
    runner_free(t.check);
    sayso_options_free(options);
    return t.n_failures;
}

static void check_accepts_what_speak_says_and_what_write_heard(void **state)
{
    (void)state;
    sayso_languages *languages;
    assert_ok(sayso_languages_new(&languages, NULL));
    size_t n_failures = 0;
    size_t n_languages = 0;
    const sayso_language_info *info;
    for (size_t i = 0; (info = sayso_languages_at(languages, i)); i++) {
        if (strstr(info->steps, "check")) {
            n_failures += count_failures(info->tag);
            n_languages++;
        }
    }
    sayso_languages_free(languages);
    assert_true(n_languages > 0);
    assert_int_equal(n_failures, 0);
}

typedef struct task {
    const char *step, *text;
    const sayso_options *options;
    slice expected;
} task;

static sayso_status run_task(void *context)
{
    const task *t = context;
    runner r = {0};
    sayso_status status = sayso_pipeline_new(t->step, t->options, &r.pipeline, NULL);
    if (status == SAYSO_OK)
        status = sayso_result_new(r.pipeline, &r.result, NULL);
    if (status == SAYSO_OK)
        status = sayso_run(r.result, t->text, strlen(t->text), NULL);
    alloc_allow();
    if (status == SAYSO_OK)
        assert_slice_equal(result_slice(r.result), t->expected);
    runner_free(r);
    return status;
}

static sayso_status spell_and_list(void *context)
{
    (void)context;
    char *words = NULL;
    char *forms = NULL;
    sayso_status status = sayso_number_spell(NULL, "21", &words, NULL);
    if (status == SAYSO_OK)
        status = sayso_number_forms(NULL, &forms, NULL);
    if (status == SAYSO_OK) {
        assert_string_equal(words, "twenty one");
        assert_memory_equal(forms, "cardinal", strlen("cardinal"));
    }
    sayso_string_free(words);
    sayso_string_free(forms);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    sayso_options *as_fst = options_of("fst", "true", NULL);
    task tasks[] = {{.step = "check", .text = "Café 105 or $2.\tcafé one hundred and six\tor 2"},
                    {.step = "readings", .text = "Café {105} or $2."},
                    {.step = "readings", .text = "Café 105 or $2.", .options = as_fst},
                    {.step = "number", .text = "105\n٣"}};
    for (task *t = tasks; t < tasks + COUNT_OF(tasks); t++) {
        runner r = runner_new(t->step, t->options);
        t->expected = run(&(trial){.tag = "en"}, r, slice_of(t->text));
        alloc_refuse_each(run_task, t);
        runner_free(r);
    }
    alloc_refuse_each(spell_and_list, NULL);
    sayso_options_free(as_fst);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(check_accepts_what_speak_says_and_what_write_heard),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
