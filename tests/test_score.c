/* Scoring through the public header, and the aligners against the textbook method. */
#include "support/unit.h"

#include <math.h>

#include "toolkit/score/compare/distance.h"

#define TEXT(literal) ((sayso_text){(literal), sizeof(literal) - 1})

static size_t textbook_distance(const symbols *a, const symbols *b)
{
    size_t *row = test_calloc(b->n + 1, sizeof *row);
    for (size_t i = 0; i <= a->n; i++) {
        for (size_t j = 0, diagonal = 0; j <= b->n; j++) {
            size_t best = i && j ? diagonal + (a->at[i - 1] != b->at[j - 1]) : i + j;
            if (i && j && (row[j] < best || row[j - 1] < best))
                best = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = best;
        }
    }
    size_t n = row[b->n];
    test_free(row);
    return n;
}

/* Some long pairs lose a stretch and gain another, which takes the best path out of the band. */
static void make_pair(uint64_t *seed, size_t n, size_t shift, symbols *a, symbols *b)
{
    size_t n_symbols = 2 + random_below(seed, 40);
    size_t rarity = 3 + random_below(seed, 20);
    a->n = b->n = 0;
    for (size_t i = 0; i < n; i++) {
        uint32_t symbol = (uint32_t)random_below(seed, n_symbols);
        if (i + shift < n && random_below(seed, rarity))
            assert_true(VEC_PUSH(*a, symbol));
        if (i >= shift && random_below(seed, rarity))
            assert_true(VEC_PUSH(*b, random_below(seed, rarity) ? symbol : 0));
    }
}

static void the_distance_is_least_and_the_steps_add_up(void **state)
{
    (void)state;
    uint64_t seed = 1;
    symbols a = {0};
    symbols b = {0};
    distance d = {0};
    for (size_t trial = 0; trial < 400; trial++) {
        bool is_long = trial % 50 == 49;
        make_pair(&seed, is_long ? 4000 : random_below(&seed, 200), is_long ? 2 * trial : 0, &a,
                  &b);
        size_t expected = textbook_distance(&a, &b);
        assert_true(distance_measure(&d, &a, &b, 64));
        assert_int_equal(d.n_errors, expected);
        assert_true(distance_align(&d, &a, &b, 64));
        size_t i = 0;
        size_t j = 0;
        for (size_t k = 0; k < d.steps.len; k++) {
            if (d.steps.at[k] == SAYSO_EDIT_MATCH)
                assert_true(i < a.n && j < b.n && a.at[i] == b.at[j]);
            expected -= d.steps.at[k] != SAYSO_EDIT_MATCH;
            i += d.steps.at[k] != SAYSO_EDIT_INSERTION;
            j += d.steps.at[k] != SAYSO_EDIT_DELETION;
        }
        assert_true(!expected && i == a.n && j == b.n);
    }
    distance_free(&d);
    VEC_FREE(a);
    VEC_FREE(b);
}

static void counts_from_two_scorers_add_up(void **state)
{
    (void)state;
    sayso_options *options = options_of("metrics", "all", NULL);
    sayso_text refs[] = {TEXT("we paid $15 for it today"), TEXT("a b c d e")};
    sayso_text hyps[] = {TEXT("we paid fifty dollars for it today"), TEXT("a b c d")};
    sayso_scorer *scorers[2];
    sayso_counts parts[2] = {0};
    sayso_counts whole = {0};
    for (size_t i = 0; i < 2; i++) {
        assert_ok(sayso_scorer_new(options, &scorers[i], NULL));
        assert_ok(sayso_scorer_compare(scorers[0], &refs[i], 1, hyps[i], &whole, NULL));
    }
    for (size_t i = 0; i < 2; i++)
        assert_ok(sayso_scorer_compare(scorers[i], &refs[i], 1, hyps[i], &parts[i], NULL));
    for (size_t i = 0; i < SAYSO_N_COUNTS; i++)
        assert_int_equal(parts[0].n[i] + parts[1].n[i], whole.n[i]);
    assert_true(fabs(sayso_counts_metric(&whole, "wer") - 100.0 * 2 / 12) < 1e-9);
    assert_true(isnan(sayso_counts_metric(&whole, "ter")));

    const sayso_edit *edit = sayso_scorer_edit(scorers[0], 2);
    assert_int_equal(edit->kind, SAYSO_EDIT_SUBSTITUTION);
    assert_string_equal(edit->class_name, "money");
    assert_slice_equal(((slice){edit->reference.text, edit->reference.len_bytes}),
                       BYTES("fifteen"));
    assert_null(sayso_scorer_edit(scorers[0], 7));
    assert_int_equal(sayso_scorer_compare(scorers[0], refs, 1, TEXT("\xFF"), &whole, NULL),
                     SAYSO_ERROR_ENCODING);
    assert_int_equal(whole.n[SAYSO_COUNT_UTTERANCES], 2);
    sayso_scorer_free(scorers[0]);
    sayso_scorer_free(scorers[1]);
    sayso_options_free(options);
}

static void an_added_word_is_one_error_and_silence_deletes_all(void **state)
{
    (void)state;
    static const char *const pieces[] = {"7", ":30", " ",      "$",   "um", "[",    "]",
                                         "<", ">",   "'s",     "n't", "é",  "日本", "कि",
                                         "-", ".",   "colour", "\n",  NULL};
    uint64_t seed = 2;
    buf text = {0};
    sayso_scorer *scorer;
    assert_ok(sayso_scorer_new(NULL, &scorer, NULL));
    for (int trial = 0; trial < 2000; trial++) {
        sayso_counts counts = {0};
        buf_clear(&text);
        buf_add_string(&text, "zzz [noise] ");
        size_t n_extra = text.len;
        random_text(&seed, pieces, random_below(&seed, 12), &text);
        sayso_text ref = {text.at + n_extra, text.len - n_extra};
        assert_ok(sayso_scorer_compare(scorer, &ref, 1, TEXT(""), &counts, NULL));
        assert_int_equal(counts.n[SAYSO_COUNT_DELETIONS], counts.n[SAYSO_COUNT_WORDS]);
        counts = (sayso_counts){0};
        assert_ok(
            sayso_scorer_compare(scorer, &ref, 1, (sayso_text){text.at, text.len}, &counts, NULL));
        assert_int_equal(counts.n[SAYSO_COUNT_WORD_ERRORS], 1);
    }
    sayso_scorer_free(scorer);
    buf_free(&text);
}

static void a_scorer_shows_its_normalization(void **state)
{
    (void)state;
    sayso_options *options = options_of("normalize", "whisper", NULL);
    sayso_scorer *scorer;
    sayso_text out;
    assert_int_equal(sayso_scorer_new(options, &scorer, NULL), SAYSO_OK);
    assert_int_equal(sayso_scorer_normalize(scorer, TEXT("Five dollars!"), &out, NULL), SAYSO_OK);
    assert_true(slice_equals((slice){out.text, out.len_bytes}, slice_of("$5")));
    assert_int_equal(sayso_scorer_normalize(scorer, TEXT("\xFF"), &out, NULL),
                     SAYSO_ERROR_ENCODING);
    sayso_scorer_free(scorer);
    sayso_options_free(options);
}

static void a_cancelled_scorer_stays_so(void **state)
{
    (void)state;
    sayso_scorer *scorer;
    sayso_counts counts = {0};
    assert_ok(sayso_scorer_new(NULL, &scorer, NULL));
    sayso_scorer_cancel(scorer);
    for (int i = 0; i < 2; i++)
        assert_int_equal(sayso_scorer_compare(scorer, &TEXT("a 5"), 1, TEXT("b"), &counts, NULL),
                         SAYSO_ERROR_CANCELLED);
    assert_int_equal(counts.n[SAYSO_COUNT_UTTERANCES], 0);
    sayso_scorer_free(scorer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_distance_is_least_and_the_steps_add_up),
        cmocka_unit_test(counts_from_two_scorers_add_up),
        cmocka_unit_test(an_added_word_is_one_error_and_silence_deletes_all),
        cmocka_unit_test(a_cancelled_scorer_stays_so),
        cmocka_unit_test(a_scorer_shows_its_normalization),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
