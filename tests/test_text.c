/* Buffers, UTF-8, options and edit maps. */
#include <math.h>
#include <utf8proc.h>

#include "core/text/edits.h"
#include "core/text/json.h"
#include "core/text/key_set.h"
#include "core/text/options.h"
#include "core/text/utf8.h"
#include "support/unit.h"

static void splitting_keeps_empty_pieces(void **state)
{
    (void)state;
    buf joined = {0};
    slice rest = BYTES(",a,,bc,");
    for (slice piece; slice_split(&rest, ',', &piece);)
        buf_printf(&joined, "<%.*s>", (int)piece.len, piece.at);
    assert_string_equal(buf_string(&joined), "<><a><><bc><>");
    buf_free(&joined);
}

static void searches_pass_nuls_and_find_the_last(void **state)
{
    (void)state;
    buf b = {0};
    buf_add(&b, "one\n\0\0a long line, one more", 27);
    assert_int_equal(buf_find(&b, 0, "one"), 0);
    assert_int_equal(buf_find(&b, 1, "one"), 19);
    assert_int_equal(buf_find(&b, 20, "one"), SIZE_MAX);
    assert_ptr_equal(slice_find_last(buf_slice(&b), '\n'), b.at + 3);
    assert_ptr_equal(slice_find_last(buf_slice(&b), 'o'), b.at + 24);
    assert_null(slice_find_last(buf_slice(&b), 'z'));
    buf_free(&b);
}

static void the_hash_is_fnv_1a(void **state)
{
    (void)state;
    assert_true(slice_hash(BYTES("")) == 0xcbf29ce484222325U);
    assert_true(slice_hash(BYTES("foobar")) == 0x85944171f73967e8U);
}

static void json_strings_are_escaped(void **state)
{
    (void)state;
    buf out = {0};
    buf_add_json(&out, BYTES("a\"b\\c\n\t\r\0\x1Fé"));
    assert_string_equal(buf_string(&out), "\"a\\\"b\\\\c\\n\\t\\r\\u0000\\u001fé\"");
    buf_free(&out);
}

static void the_json_writer_separates_nests_and_mends(void **state)
{
    (void)state;
    buf out = {0};
    json_writer j = json_begin(&out);
    json_key(&j, BYTES("\"\xFF"));
    json_text(&j, NULL, BYTES("\xE2\x82[\xE2\x82\xAC"));
    json_members(&j, BYTES("{}"));
    json_members(&j, BYTES("{\"m\":{}}\n"));
    json_choices(&j, "c", BYTES("a=b|c d=e"));
    json_open_array(&j, "a");
    json_words(&j, NULL, BYTES(""), ' ');
    json_count(&j, NULL, UINT64_MAX);
    json_decimal(&j, NULL, -0.0004, 3);
    json_decimal(&j, NULL, -1.996, 2);
    json_decimal(&j, NULL, NAN, 2);
    j.is_spaced = true;
    json_hex(&j, NULL, BYTES("\0\xAF"));
    json_break_line(&j);
    json_open_object(&j, NULL);
    json_bool(&j, "b", false);
    json_end_line(&j);
    assert_string_equal(
        buf_string(&out),
        "{\"\\\"\uFFFD\":\"\uFFFD[€\",\"m\":{},\"c\":{\"a\":[\"b\",\"c\"],\"d\":[\"e\"]},"
        "\"a\":[[],18446744073709551615,0.000,-2.00,null, \"00af\",\n"
        "  {\"b\": false}]}\n");
    buf_free(&out);
}

static void a_map_keeps_each_value_as_it_grows(void **state)
{
    (void)state;
    KEY_MAP(size_t) map = {0};
    assert_null(KEY_MAP_FIND(map, BYTES("")));
    for (size_t i = 0; i < 3000; i++) {
        size_t key = i % 1000;
        *(size_t *)KEY_MAP_AT(map, KEY_OF(key)) += key;
    }
    assert_int_equal(map.values.n, 1000);
    for (size_t key = 0; key < 1000; key++)
        assert_int_equal(*(size_t *)KEY_MAP_FIND(map, KEY_OF(key)), 3 * key);
    KEY_MAP_CLEAR(map);
    assert_int_equal(*(size_t *)KEY_MAP_AT(map, BYTES("new")), 0);
    KEY_MAP_FREE(map);
}

static void a_failed_growth_sticks_and_keeps_the_text(void **state)
{
    (void)state;
    buf b = {0};
    buf_add_string(&b, "kept");
    assert_false(buf_reserve(&b, SIZE_MAX - 2));
    assert_true(b.failed);
    assert_string_equal(buf_string(&b), "kept");
    buf_free(&b);
}

static size_t prefix_by_utf8proc(slice text)
{
    size_t pos = 0;
    for (int32_t c; pos < text.len;) {
        utf8proc_ssize_t n = utf8proc_iterate((const utf8proc_uint8_t *)text.at + pos,
                                              (utf8proc_ssize_t)(text.len - pos), &c);
        if (n < 0)
            break;
        pos += (size_t)n;
    }
    return pos;
}

static void validation_agrees_with_utf8proc_on_short_sequences(void **state)
{
    static const char trails[] = "\x7F\x80\xBF\xC0";
    (void)state;
    for (unsigned i = 0; i < 1U << 20; i++) {
        char bytes[] = {(char)(i >> 12), (char)(i >> 4), trails[i >> 2 & 3], trails[i & 3]};
        for (slice text = {bytes, 1}; text.len <= sizeof bytes; text.len++)
            if (utf8_valid_prefix(text) != prefix_by_utf8proc(text))
                fail_msg("case %05X, %zu bytes", i, text.len);
    }
}

static void validation_agrees_with_utf8proc_on_damaged_text(void **state)
{
    static const char *const pieces[] = {"a", "plain words here", "é",          "क्षि",
                                         "😀", "\uD7FF",           "\U0010FFFF", NULL};
    (void)state;
    uint64_t seed = 1;
    buf text = {0};
    for (int i = 0; i < 50000; i++) {
        buf_clear(&text);
        random_text(&seed, pieces, 1 + random_below(&seed, 40), &text);
        text.at[random_below(&seed, text.len)] = (char)random_below(&seed, 256);
        text.len -= random_below(&seed, 2);
        assert_int_equal(utf8_valid_prefix(buf_slice(&text)), prefix_by_utf8proc(buf_slice(&text)));
    }
    buf_free(&text);
}

static void every_character_decodes_both_ways(void **state)
{
    (void)state;
    buf text = {0};
    for (int32_t c = 0; c <= 0x10FFFF; c = c == 0xD7FF ? 0xE000 : c + 1) {
        buf_clear(&text);
        buf_add_char(&text, c);
        size_t pos = 0;
        if (utf8_valid_prefix(buf_slice(&text)) != text.len || utf8_next(text.at, &pos) != c ||
            pos != text.len || utf8_previous(text.at, &pos) != c || pos != 0)
            fail_msg("U+%04X", (unsigned)c);
    }
    buf_free(&text);
}

/* The bytes are those of the Unicode Standard's table 3-8. */
static void mending_replaces_maximal_subparts(void **state)
{
    (void)state;
    buf out = {0};
    utf8_add_mended(&out, BYTES("\x61\xF1\x80\x80\xE1\x80\xC2\x62\x80\x63\x80\xBF\x64"));
    assert_string_equal(buf_string(&out), "a\uFFFD\uFFFD\uFFFDb\uFFFDc\uFFFD\uFFFDd");
    buf_free(&out);

    bool cut_short;
    assert_int_equal(utf8_invalid_len(BYTES("\xF0\x9F\x98"), &cut_short), 3);
    assert_true(cut_short);
    assert_int_equal(utf8_invalid_len(BYTES("\xED\xA0"), &cut_short), 1);
    assert_false(cut_short);
}

static void options_are_checked_copied_and_restored(void **state)
{
    (void)state;
    sayso_error error;
    sayso_options *options = options_of("lang", "lt", NULL);
    assert_int_equal(sayso_options_set(options, "colour", "red", &error), SAYSO_ERROR_USAGE);
    assert_int_equal(sayso_options_set(options, "spans", "yes", &error), SAYSO_ERROR_USAGE);
    assert_int_equal(sayso_options_set(options, "invalid", "err", &error), SAYSO_ERROR_USAGE);
    assert_non_null(strstr(error.message, "error|replace"));

    sayso_options *copy;
    assert_ok(options_copy(options, &copy, NULL));
    assert_ok(sayso_options_set(options, "lang", NULL, NULL));
    assert_string_equal(sayso_options_get(options, "lang"), "en");
    assert_string_equal(sayso_options_get(copy, "lang"), "lt");
    sayso_options_free(options);
    sayso_options_free(copy);
}

static void no_two_options_share_a_name(void **state)
{
    (void)state;
    for (size_t i = 0; sayso_option_at(i); i++)
        for (size_t j = 0; j < i; j++)
            assert_string_not_equal(sayso_option_at(i)->name, sayso_option_at(j)->name);
}

/* "ab12cdXe" to "abtwelvecde_": a replacement, a deletion and an insertion. */
static edit_map sample_map(void)
{
    static const edit edits[] = {{.start = {2, 2}, .end = {4, 8}, .details = 1},
                                 {.start = {6, 10}, .end = {7, 10}},
                                 {.start = {8, 11}, .end = {8, 12}, .details = 7}};
    edit_map map = {0};
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        assert_true(VEC_PUSH(map.edits, edits[i]));
    buf_add(&map.details, "first\0last", 11);
    return map;
}

static void offsets_map_both_ways_and_widen_inside_edits(void **state)
{
    static const size_t out_starts[] = {0, 1, 2, 2, 8, 9, 10, 10, 12};
    static const size_t out_ends[] = {0, 1, 2, 8, 8, 9, 10, 10, 11};
    static const size_t in_starts[] = {0, 1, 2, 2, 2, 2, 2, 2, 4, 5, 7, 8, 8};
    static const size_t in_ends[] = {0, 1, 2, 4, 4, 4, 4, 4, 4, 5, 6, 8, 8};
    (void)state;
    edit_map map = sample_map();
    for (size_t i = 0; i < COUNT_OF(out_starts); i++) {
        assert_int_equal(edit_map_offset(&map, EDIT_IN, i, false), out_starts[i]);
        assert_int_equal(edit_map_offset(&map, EDIT_IN, i, true), out_ends[i]);
    }
    for (size_t i = 0; i < COUNT_OF(in_starts); i++) {
        assert_int_equal(edit_map_offset(&map, EDIT_OUT, i, false), in_starts[i]);
        assert_int_equal(edit_map_offset(&map, EDIT_OUT, i, true), in_ends[i]);
    }
    assert_int_equal(edit_map_floor(&map, EDIT_OUT, 7), 2);
    assert_int_equal(edit_map_floor(&map, EDIT_OUT, 8), 8);
    edit_map_free(&map);
}

static void dropping_edits_keeps_later_offsets_and_details(void **state)
{
    (void)state;
    edit_map map = sample_map();
    assert_int_equal(edit_map_count_before(&map, 7, 9), 1);
    edit_map_drop(&map, 1);
    assert_int_equal(edit_map_offset(&map, EDIT_IN, 5, false), 9);
    assert_int_equal(edit_map_offset(&map, EDIT_OUT, 12, true), 8);
    assert_string_equal(map.details.at + map.edits.at[1].details - 1, "last");
    assert_int_equal(map.details.len, sizeof "last");
    edit_map_free(&map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splitting_keeps_empty_pieces),
        cmocka_unit_test(searches_pass_nuls_and_find_the_last),
        cmocka_unit_test(the_hash_is_fnv_1a),
        cmocka_unit_test(json_strings_are_escaped),
        cmocka_unit_test(the_json_writer_separates_nests_and_mends),
        cmocka_unit_test(a_map_keeps_each_value_as_it_grows),
        cmocka_unit_test(a_failed_growth_sticks_and_keeps_the_text),
        cmocka_unit_test(validation_agrees_with_utf8proc_on_short_sequences),
        cmocka_unit_test(validation_agrees_with_utf8proc_on_damaged_text),
        cmocka_unit_test(every_character_decodes_both_ways),
        cmocka_unit_test(mending_replaces_maximal_subparts),
        cmocka_unit_test(options_are_checked_copied_and_restored),
        cmocka_unit_test(no_two_options_share_a_name),
        cmocka_unit_test(offsets_map_both_ways_and_widen_inside_edits),
        cmocka_unit_test(dropping_edits_keeps_later_offsets_and_details)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
