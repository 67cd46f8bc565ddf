/* Jobs and readers, with toy steps: line ends, encodings, threads, long lines and failures. */
#include <glob.h>
#include <unistd.h>

#include "core/text/limit.h"
#include "support/alloc.h"
#include "support/toy.h"
#include "support/unit.h"
#include "toolkit/corpus/job.h"

/* Runs toy steps from the file "in" to the file "out". */
static sayso_status run_job(const char *letters, const sayso_options *options, sayso_error *error)
{
    sayso_job *job;
    sayso_status status = sayso_job_new("", options, &job, error);
    if (status == SAYSO_OK) {
        toy_add(job->pipeline, letters);
        status = sayso_job_add_file(job, "in", error);
    }
    if (status == SAYSO_OK)
        status = sayso_job_run(job, error);
    sayso_job_free(job);
    return status;
}

static void assert_job_gives(const char *letters, const char *option, const char *value,
                             slice content, slice expected)
{
    sayso_options *options = options_of("output", "out", option, value, NULL);
    file_write("in", content);
    assert_ok(run_job(letters, options, NULL));
    assert_file_holds("out", expected);
    sayso_options_free(options);
}

static void assert_job_fails(const char *letters, slice content, const char *message)
{
    sayso_error error;
    sayso_options *options = options_of("output", "out", "threads", "4", NULL);
    file_write("in", content);
    file_write("out", BYTES("old"));
    assert_int_not_equal(run_job(letters, options, &error), SAYSO_OK);
    assert_string_equal(error.message, message);
    assert_file_holds("out", BYTES("old"));
    sayso_options_free(options);
}

/* Both the job and the reader must find these lines. */
static void assert_reads_as(slice content, slice expected)
{
    assert_job_gives("", NULL, NULL, content, expected);
    sayso_reader *reader;
    buf joined = {0};
    assert_ok(sayso_reader_open("in", NULL, &reader, NULL));
    for (slice line; sayso_reader_next(reader, &line.at, &line.len, NULL) == SAYSO_OK && line.at;) {
        buf_add(&joined, line.at, line.len);
        buf_add_byte(&joined, '\n');
    }
    assert_slice_equal(buf_slice(&joined), expected);
    sayso_reader_free(reader);
    buf_free(&joined);
}

static void add_repeated(buf *out, const char *text, size_t n)
{
    while (n-- > 0)
        buf_add_string(out, text);
}

static void every_kind_of_line_end_reads_the_same(void **state)
{
    static const char *const forms[] = {
        "a\n\nb\n", "a\n\nb",     "a\r\n\r\nb\r\n", "a\r\rb\r",
        "a\r\rb",   "a\n\r\nb\r", "\uFEFFa\n\nb\n", "a\r\r\n\r\r\nb\r\r\n"};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_reads_as(slice_of(forms[i]), BYTES("a\n\nb\n"));
    assert_reads_as(BYTES(""), BYTES(""));
    assert_reads_as(BYTES("\uFEFF"), BYTES(""));
    assert_reads_as(BYTES("\n"), BYTES("\n"));
    assert_reads_as(BYTES("\0"), BYTES("\0\n"));
    assert_reads_as(BYTES("a\rstray\n\0b\n"), BYTES("a\rstray\n\0b\n"));
}

static void utf16_is_read_in_either_byte_order(void **state)
{
    (void)state;
    assert_reads_as(BYTES("\xFF\xFE\xE9\0\r\0\n\0\x3D\xD8\x00\xDE"), BYTES("é\n😀\n"));
    assert_reads_as(BYTES("\xFE\xFF\0\xE9\0\r\xD8\x3D\xDE\x00"), BYTES("é\n😀\n"));
    assert_job_fails("", BYTES("\xFF\xFE\n\0\x3D\xD8\n\0"),
                     "in:2: invalid UTF-16 (half a character)");
    assert_job_fails("", BYTES("\xFF\xFEz\0z"), "in:1: invalid UTF-16 (half a character)");
    assert_reads_as(BYTES("\xFF\xFE\0\0z\0\0\0"), BYTES("z\n"));
    assert_job_fails("", BYTES("n\0o\0 \0B\0O\0M\0"),
                     "in:1: the text is full of NUL bytes, as UTF-16 without a byte order mark is");

    /* After the two bytes of the mark, every read ends inside a surrogate pair. */
    buf content = {0};
    buf expected = {0};
    buf_add_string(&content, "\xFF\xFE");
    add_repeated(&content, "\x3D\xD8\x01\xDE", LIMIT_BLOCK_BYTES);
    add_repeated(&expected, "😁", LIMIT_BLOCK_BYTES);
    buf_add_byte(&expected, '\n');
    assert_reads_as(buf_slice(&content), buf_slice(&expected));
    buf_free(&content);
    buf_free(&expected);
}

static void a_line_end_may_fall_on_the_edge_of_a_block(void **state)
{
    static const size_t edges[] = {LIMIT_BLOCK_BYTES, LIMIT_HELD_LINE_BYTES + LIMIT_BLOCK_BYTES};
    static const char *const ends[] = {"\n", "\r\n", "\r"};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(edges) * COUNT_OF(ends) * 8 * 2; i++) {
        const char *end = ends[i / 16 % 3];
        buf texts[2] = {{0}};
        for (size_t side = 0; side < 2; side++) {
            buf_printf(&texts[side], "a%s", side ? "\n" : end);
            add_repeated(&texts[side], "z", edges[i / 48] - 6 + i % 8);
            if (i / 8 % 2)
                buf_printf(&texts[side], "%sb", side ? "\n" : end);
        }
        buf_add_byte(&texts[1], '\n');
        assert_reads_as(buf_slice(&texts[0]), buf_slice(&texts[1]));
        buf_free(&texts[0]);
        buf_free(&texts[1]);
    }
}

static void any_number_of_threads_gives_the_one_shot_result(void **state)
{
    static const char *const counts[] = {"1", "2", "3", "1000"};
    (void)state;
    uint64_t seed = 1;
    buf text = {0};
    for (int i = 0; i < 2; i++) {
        random_text(&seed, toy_pieces, 300000, &text);
        add_repeated(&text, "12 téa1", LIMIT_HELD_LINE_BYTES / 4);
    }
    buf_add_byte(&text, '\n');
    sayso_pipeline *pipeline = toy_pipeline("gsc", NULL);
    sayso_result *result;
    assert_ok(sayso_result_new(pipeline, &result, NULL));
    assert_ok(sayso_run(result, text.at, text.len, NULL));
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        assert_job_gives("gsc", "threads", counts[i], buf_slice(&text), result_slice(result));
    sayso_result_free(result);
    sayso_pipeline_free(pipeline);
    buf_free(&text);
}

static void a_long_line_is_never_held_whole(void **state)
{
    (void)state;
    buf text = {0};
    add_repeated(&text, "some words, and 12 more ", 400000);
    file_write("in", buf_slice(&text));
    sayso_options *options = options_of("output", "out", "threads", "8", NULL);
    alloc_watch();
    assert_ok(run_job("g", options, NULL));
    assert_in_range(alloc_largest_bytes(), 1, text.len / 8);
    sayso_options_free(options);
    buf_free(&text);
}

static void the_first_bad_line_is_named(void **state)
{
    (void)state;
    assert_job_fails("l", BYTES("a\n\n!b\n\xFF\n"), "in:3: the line shouts");
    buf text = {0};
    add_repeated(&text, "a line\r\n", 100000);
    size_t good_len = text.len;
    add_repeated(&text, "é\xC3(\n", 100000);
    assert_job_fails("g", buf_slice(&text),
                     "in:100001: invalid UTF-8 (0xC3) at byte 3 of the line");

    text.len = good_len;
    add_repeated(&text, "z", 1000000);
    buf_add_byte(&text, '\n');
    add_repeated(&text, "z", 1000000);
    buf_add_byte(&text, '\xE2');
    assert_job_fails("g", buf_slice(&text),
                     "in:100002: invalid UTF-8 (0xE2) at byte 1000001 of the line");
    buf_free(&text);
}

static void cancel(const sayso_progress *progress, void *job)
{
    (void)progress;
    sayso_job_cancel(job);
}

static void a_cancelled_job_leaves_its_output_as_it_was(void **state)
{
    (void)state;
    sayso_options *options = options_of("output", "kept.txt", NULL);
    sayso_job *job;
    file_write("kept.txt", BYTES("old\n"));
    assert_int_equal(sayso_job_new("speak", options, &job, NULL), SAYSO_OK);
    assert_int_equal(sayso_job_add_text(job, "1", 1, NULL), SAYSO_OK);
    sayso_job_watch(job, cancel, job);
    assert_int_equal(sayso_job_run(job, NULL), SAYSO_ERROR_CANCELLED);
    assert_file_holds("kept.txt", BYTES("old\n"));
    sayso_job_free(job);
    sayso_options_free(options);
}

static void a_reader_names_a_bad_line_and_goes_on(void **state)
{
    (void)state;
    sayso_error error;
    sayso_reader *reader;
    slice line;
    file_write("in", BYTES("a\xFF\nb"));
    assert_ok(sayso_reader_open("in", NULL, &reader, NULL));
    assert_int_equal(sayso_reader_next(reader, &line.at, &line.len, &error), SAYSO_ERROR_ENCODING);
    assert_string_equal(error.message, "in:1: invalid UTF-8 (0xFF) at byte 2 of the line");
    assert_ok(sayso_reader_next(reader, &line.at, &line.len, NULL));
    assert_string_equal(line.at, "b");
    sayso_reader_free(reader);
}

static void json_has_the_spans_of_each_line(void **state)
{
    (void)state;
    assert_job_gives(
        "g", "json", "true", BYTES("\t12\r\n\n%1"),
        BYTES(
            "{\"input\":\"\\t12\",\"output\":\"\\ttwelve\",\"spans\":["
            "{\"step\":\"grow\",\"class\":\"number\",\"rule\":\"twelve\",\"in_start\":1,"
            "\"in_end\":3,\"out_start\":1,\"out_end\":7,\"input\":\"12\",\"output\":\"twelve\","
            "\"value\":12}]}\n"
            "{\"input\":\"\",\"output\":\"\",\"spans\":[]}\n"
            "{\"input\":\"%1\",\"output\":\"\\\"percent\\\"one\",\"spans\":["
            "{\"step\":\"grow\",\"class\":\"symbol\",\"rule\":\"any\",\"in_start\":0,"
            "\"in_end\":1,\"out_start\":0,\"out_end\":9,\"input\":\"%\","
            "\"output\":\"\\\"percent\\\"\",\"last_resort\":true},"
            "{\"step\":\"grow\",\"class\":\"number\",\"rule\":\"one\",\"in_start\":1,"
            "\"in_end\":2,\"out_start\":9,\"out_end\":12,\"input\":\"1\",\"output\":\"one\"}]}\n"));
}

typedef struct trial {
    sayso_options *options;
    slice expected;
} trial;

static sayso_status run_trial(void *context)
{
    const trial *t = context;
    unlink("out");
    sayso_status status = run_job("g", t->options, NULL);
    alloc_allow();
    if (status == SAYSO_OK)
        assert_file_holds("out", t->expected);
    else
        assert_int_equal(access("out", F_OK), -1);
    glob_t drafts;
    assert_int_equal(glob(".sayso*", 0, NULL, &drafts), GLOB_NOMATCH);
    globfree(&drafts);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    buf texts[2] = {{0}};
    for (size_t side = 0; side < 2; side++) {
        add_repeated(&texts[side], side ? "twelve more words\n" : "12 more words\r\n", 14000);
        add_repeated(&texts[side], "z", LIMIT_HELD_LINE_BYTES * 3 / 2);
        buf_add_byte(&texts[side], '\n');
    }
    file_write("in", buf_slice(&texts[0]));
    trial t = {options_of("output", "out", "threads", "2", NULL), buf_slice(&texts[1])};
    alloc_refuse_each(run_trial, &t);

    file_write("in", BYTES("\xFF\xFEz\0"));
    assert_ok(sayso_options_set(t.options, "json", "true", NULL));
    t.expected = BYTES("{\"input\":\"z\",\"output\":\"z\",\"spans\":[]}\n");
    alloc_refuse_each(run_trial, &t);
    sayso_options_free(t.options);
    buf_free(&texts[0]);
    buf_free(&texts[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_line_end_reads_the_same),
        cmocka_unit_test(utf16_is_read_in_either_byte_order),
        cmocka_unit_test(a_line_end_may_fall_on_the_edge_of_a_block),
        cmocka_unit_test(any_number_of_threads_gives_the_one_shot_result),
        cmocka_unit_test(a_long_line_is_never_held_whole),
        cmocka_unit_test(the_first_bad_line_is_named),
        cmocka_unit_test(a_cancelled_job_leaves_its_output_as_it_was),
        cmocka_unit_test(a_reader_names_a_bad_line_and_goes_on),
        cmocka_unit_test(json_has_the_spans_of_each_line),
        cmocka_unit_test(any_allocation_may_fail)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
