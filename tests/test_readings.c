/* The lattice, and what always holds between check, speak and write in every built-in language. */
#include <glob.h>
#include <stdio.h>

#include "core/lattice/lattice.h"
#include "core/rules/words.h"
#include "support/runner.h"

enum { N_VARIANTS = 4 };

typedef struct trial {
    const char *tag;
    runner speak, write, check;
    language *lang;
    lattice lattice;
    size_t n_failures;
} trial;

static void expect_answer(trial *t, const char *claim, slice written, slice candidate,
                          slice expected)
{
    buf pair = {0};
    buf_printf(&pair, "%.*s\t%.*s", (int)written.len, written.at, (int)candidate.len, candidate.at);
    slice answer = runner_run(t->check, buf_slice(&pair));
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
    slice spoken = runner_run(t->speak, text);
    expect_answer(t, "speak(x) must be a reading of x", text, spoken, BYTES("ok\t"));
    if (!words_have_symbol(spoken) && !strpbrk(spoken.at, "/*_")) /* it is all words */
        expect_answer(t, "y must be a reading of write(y)", runner_run(t->write, spoken), spoken,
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

static runner step_of(const char *tag, const char *step)
{
    runner r = runner_new(step, options_of("lang", tag, NULL));
    r.name = tag;
    return r;
}

static size_t count_failures(const char *tag)
{
    sayso_options *options = options_of("lang", tag, NULL);
    trial t = {tag, step_of(tag, "speak"), step_of(tag, "write"), .check = step_of(tag, "check")};
    word_splitter splitter = {0};
    t.lattice = (lattice){.normalize = words_split, .context = &splitter};
    assert_ok(language_open(options, &t.lang, NULL));
    uint64_t seed = chosen_seed();
    try_row(&t, BYTES("speak\t7, 21, 105, 007, 2024, 1000000 and -3 + 50% = $4"), &seed);
    char pattern[128];
    (void)snprintf(pattern, sizeof pattern, "lang/%s/*examples.tsv", tag);
    glob_t files = {0};
    (void)glob(pattern, 0, NULL, &files); /* a language made from CLDR has none */
    for (size_t i = 0; i < files.gl_pathc; i++) {
        if (strstr(files.gl_pathv[i], "dictation"))
            continue; /* "a as in apple" is heard, but it is no reading of "A" */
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(check_accepts_what_speak_says_and_what_write_heard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
