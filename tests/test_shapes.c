/* What the matcher remembers must never show in what it answers. */
#include "core/host/host.h"
#include "core/rules/shape.h"
#include "support/runner.h"

static const char *const pieces[] = {
    " ",  " ",     " ",    "\n",    ".",    ", ",     "-",   "/",    ":",  "%",     "$",
    "1",  "5",     "21",   "00",    "1984", "in",     "No",  "page", "of", "March", "kg",
    "to", "Henry", "VIII", "years", "m",    "sausio", "iki", "ė",    NULL};

static pack view_of(const char *tag)
{
    pack p = {0};
    pack_view(&p, host_whole_pack(pack_find_builtin(tag)->bytes));
    return p;
}

/* Gives how many rules the sieve ruled out. */
static size_t check_sieve(shape_matcher *m, size_t start, shape_point match, pack_side side)
{
    set_facts plan = *shape_sets_plan(&m->spans, match.set);
    size_t end = start + match.len;
    uint64_t out = shape_sift(m, plan.sieves[side], side, side == PACK_LEFT ? start : end);
    for (uint64_t left = out; left; left &= left - 1) {
        uint32_t rule = m->spans.rules.at[plan.rules.first + (size_t)__builtin_ctzll(left)];
        assert_non_null(shape_failed_condition(m, &m->pack->rules[rule].speaking, start, end,
                                               (slice){m->text.at + start, match.len}));
    }
    return (size_t)__builtin_popcountll(out);
}

static void a_sieve_rules_out_only_rules_that_fail(void **state)
{
    (void)state;
    static const char *const tags[] = {"en", "lt"};
    uint64_t seed = chosen_seed();
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        pack p = view_of(tags[i]);
        buf text = {0};
        random_text(&seed, pieces, 4000, &text);
        shape_matcher m = {.pack = &p, .text = buf_slice(&text), .final = true};
        shape_points found = {0};
        size_t n_ruled_out = 0;
        for (size_t pos = 0; pos < text.len; utf8_next(text.at, &pos)) {
            shape_match(&m, pos, LIMIT_SPAN_BYTES, &found);
            VEC_EACH (match, found)
                n_ruled_out += check_sieve(&m, pos, *match, PACK_LEFT) +
                               check_sieve(&m, pos, *match, PACK_RIGHT);
        }
        assert_true(n_ruled_out > 1000);
        assert_false(m.failed);
        VEC_FREE(found);
        shape_matcher_free(&m);
        buf_free(&text);
    }
}

/* Each character that is new to a set makes a move, and Unicode has far more than are kept. */
static void the_sets_are_forgotten_when_they_grow_many(void **state)
{
    (void)state;
    pack p = view_of("en");
    shape_matcher m = {.pack = &p, .final = true};
    shape_points found = {0};
    buf text = {0};
    for (int32_t c = 0x20000; c < 0x60000; c++) {
        buf_clear(&text);
        buf_add_string(&text, "1984");
        buf_add_char(&text, c);
        m.text = buf_slice(&text);
        shape_match(&m, 0, strlen("1984") + 1, &found);
        assert_true(found.n >= 4 && found.at[3].len == strlen("1984"));
        assert_true(m.spans.n_moves < 100000);
    }
    VEC_FREE(found);
    shape_matcher_free(&m);
    buf_free(&text);
}

static void a_line_reads_the_same_after_any_others(void **state)
{
    (void)state;
    static const char *const steps[] = {"speak", "readings"};
    uint64_t seed = chosen_seed();
    buf line = {0};
    for (size_t i = 0; i < 2 * COUNT_OF(steps); i++) {
        const char *tag = i % 2 ? "lt" : "en";
        runner used = runner_new(steps[i / 2], options_of("lang", tag, NULL));
        for (size_t n = 0; n < 400; n++) {
            buf_clear(&line);
            random_text(&seed, pieces, 8, &line);
            slice after_others = runner_run(used, buf_slice(&line));
            if (n % 8)
                continue;
            runner fresh = runner_new(steps[i / 2], options_of("lang", tag, NULL));
            assert_slice_equal(after_others, runner_run(fresh, buf_slice(&line)));
            runner_free(fresh);
        }
        runner_free(used);
    }
    buf_free(&line);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sieve_rules_out_only_rules_that_fail),
        cmocka_unit_test(the_sets_are_forgotten_when_they_grow_many),
        cmocka_unit_test(a_line_reads_the_same_after_any_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
