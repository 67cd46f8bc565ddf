/* Packs whose checksums are right and whose indexes are in bounds, but that no compiler made. */
#include "core/pack/pack.h"
#include "core/pack/squeeze.h"
#include "support/runner.h"

/* Writes a changed copy of the English pack, and gives the options that load it. */
static sayso_options *changed_pack(void (*change)(const pack *p))
{
    const pack_header *builtin = pack_find_builtin("en")->bytes;
    size_t len = builtin->size_bytes;
    pack_header *copy = memcpy(test_malloc(len), builtin, len);
    pack p;
    pack_view(&p, copy);
    change(&p);
    copy->checksum = pack_checksum(copy, len);
    file_write("changed.pack", (slice){(const char *)copy, len});
    test_free(copy);
    return options_of("pack", "changed.pack", NULL);
}

static void assert_refused(void (*change)(const pack *p))
{
    sayso_options *options = changed_pack(change);
    sayso_pipeline *pipeline;
    sayso_error error;
    assert_int_equal(sayso_pipeline_new("speak", options, &pipeline, &error), SAYSO_ERROR_FORMAT);
    assert_string_equal(error.message, "changed.pack: the pack is damaged");
    sayso_options_free(options);
}

static void chain_all_items(const pack *p)
{
    assert_true(p->counts[PACK_ITEMS] > LIMIT_TEMPLATE_PARTS + 1);
    for (uint32_t i = 1; i < p->counts[PACK_ITEMS]; i++)
        ((pack_item *)p->items)[i].next = i - 1;
}

static void a_template_too_deep_for_the_stack_is_refused(void **state)
{
    (void)state;
    assert_refused(chain_all_items);
}

/* The offset of a byte that starts a character of three. */
static uint32_t long_character(const pack *p)
{
    const char *at = memmem(p->strings, p->counts[PACK_STRINGS], "€", strlen("€"));
    assert_non_null(at);
    return (uint32_t)(at - p->strings);
}

static void name_a_rule_with_half_a_character(const pack *p)
{
    ((pack_rule *)p->rules)->name = long_character(p) + 1;
}

static void a_name_that_is_not_text_is_refused(void **state)
{
    (void)state;
    assert_refused(name_a_rule_with_half_a_character);
}

static void pass_half_characters(const pack *p)
{
    ((uint32_t *)p->pairs)[0xC3A9 / 16] = 0;
}

static void a_scan_that_could_stop_inside_a_character_is_refused(void **state)
{
    (void)state;
    assert_refused(pass_half_characters);
}

static void say_half_characters(const pack *p)
{
    uint32_t half = long_character(p);
    for (pack_arc *arc = (pack_arc *)p->arcs; arc < p->arcs + p->counts[PACK_ARCS]; arc++) {
        if (!arc->n_in && arc->n_out > 3) {
            arc->text = half;
            arc->n_out = 1;
        }
    }
}

static void a_path_that_says_half_a_character_does_not_count(void **state)
{
    (void)state;
    static const char *const all_steps[] = {"speak", "readings", "number"};
    for (size_t i = 0; i < COUNT_OF(all_steps); i++) {
        runner r = runner_new(all_steps[i], changed_pack(say_half_characters));
        for (const char *digit = "0123456789"; *digit; digit++) {
            sayso_status status = sayso_run(r.result, digit, 1, NULL);
            assert_true(status == SAYSO_OK || status == SAYSO_ERROR_FORMAT);
            slice output = result_slice(r.result);
            assert_int_equal(utf8_valid_prefix(output), output.len);
            assert_null(strstr(output.at, "seven"));
        }
        runner_free(r);
    }
}

static void ask_a_missing_dictionary(const pack *p)
{
    ((pack_hint *)p->hints)->lookup = p->counts[PACK_LOOKUPS] + 1;
}

static void list_tables_past_the_end(const pack *p)
{
    ((pack_table_set *)p->table_sets)->members = (pack_range){p->counts[PACK_LISTS], 1};
}

static void spill_a_feature_over_its_word(const pack *p)
{
    ((pack_feature *)p->features)->first_bit = LIMIT_FEATURE_BITS - 1;
}

static void indexes_out_of_bounds_are_refused(void **state)
{
    (void)state;
    assert_refused(ask_a_missing_dictionary);
    assert_refused(list_tables_past_the_end);
    assert_refused(spill_a_feature_over_its_word);
}

/* Expands the first len bytes, from a block just as long. */
static bool expands_to(const buf *squeezed, size_t len, const pack_header *wanted)
{
    slice bytes = {memcpy(test_malloc(len), squeezed->at, len), len};
    size_t size = squeezed_plain_size(bytes);
    char *plain = test_malloc(size + 1);
    bool is_same = size && squeezed_expand(bytes, plain) && size == wanted->size_bytes &&
                   memcmp(plain + sizeof *wanted, wanted + 1, size - sizeof *wanted) == 0;
    test_free(plain);
    test_free((void *)bytes.at);
    return is_same;
}

static void a_squeezed_pack_expands_only_if_it_is_whole(void **state)
{
    (void)state;
    const pack_header *plain = pack_find_builtin("en")->bytes;
    buf squeezed = {0};
    squeeze_pack(plain, &squeezed);
    assert_true(squeezed.len < plain->size_bytes * 2 / 3);
    assert_true(expands_to(&squeezed, squeezed.len, plain));
    for (size_t len = squeezed.len - 1; len > sizeof *plain; len -= len / 5)
        assert_false(expands_to(&squeezed, len, plain));
    ((pack_header *)squeezed.at)->sections[PACK_PIECES].n = 1U << 31;
    assert_int_equal(squeezed_plain_size(buf_slice(&squeezed)), 0);
    buf_free(&squeezed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_template_too_deep_for_the_stack_is_refused),
        cmocka_unit_test(a_name_that_is_not_text_is_refused),
        cmocka_unit_test(a_scan_that_could_stop_inside_a_character_is_refused),
        cmocka_unit_test(a_path_that_says_half_a_character_does_not_count),
        cmocka_unit_test(indexes_out_of_bounds_are_refused),
        cmocka_unit_test(a_squeezed_pack_expands_only_if_it_is_whole),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
