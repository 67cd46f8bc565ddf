/* A sieve gives the rows and rejects of a corpus job, from whole files, parts and bare texts. */
#include "support/alloc.h"
#include "support/unit.h"

/* A file in memory, which is handed out `step` bytes at a time. */
typedef struct source {
    slice bytes;
    size_t pos, step;
    bool breaks; /* where it would end */
} source;

static bool read_source(void *context, char *bytes, size_t *len_bytes)
{
    source *from = context;
    size_t n = from->bytes.len - from->pos;
    n = from->step && from->step < n ? from->step : n;
    *len_bytes = n < *len_bytes ? n : *len_bytes;
    memcpy(bytes, from->bytes.at + from->pos, *len_bytes);
    from->pos += *len_bytes;
    return n || !from->breaks;
}

static slice as_slice(sayso_text text)
{
    return (slice){text.text, text.len_bytes};
}

static sayso_text as_text(slice text)
{
    return (sayso_text){text.at, text.len};
}

static sayso_sieve *sieve_of(const char *steps, sayso_options *options)
{
    sayso_sieve *sieve;
    assert_ok(sayso_sieve_new(steps, options, &sieve, NULL));
    sayso_options_free(options);
    return sieve;
}

/* What a caller makes of the rows. It allocates nothing, so that only the sieve can run short. */
typedef struct outcome {
    struct {
        char at[1024];
        size_t len;
    } kept, rejects;
    uint64_t keys[16][2];
    size_t n_keys, n_rows, n_changed;
} outcome;

static bool has_seen(outcome *all, const sayso_row *row)
{
    for (size_t i = 0; i < all->n_keys; i++)
        if (memcmp(all->keys[i], row->key, sizeof row->key) == 0)
            return true;
    memcpy(all->keys[all->n_keys++], row->key, sizeof row->key);
    return false;
}

static sayso_status take_rows(sayso_sieve *sieve, size_t end_line, outcome *all)
{
    sayso_status status;
    for (const sayso_row *row; (status = sayso_sieve_next(sieve, &row, NULL)) == SAYSO_OK && row &&
                               row->line < end_line;) {
        if (row->is_row && !row->reason && has_seen(all, row) &&
            (status = sayso_sieve_reject_duplicate(sieve, NULL)) != SAYSO_OK)
            break;
        all->n_rows += row->is_row;
        all->n_changed += row->is_changed;
        char *to = row->reason ? all->rejects.at : all->kept.at;
        size_t *len = row->reason ? &all->rejects.len : &all->kept.len;
        memcpy(to + *len, row->output.text, row->output.len_bytes);
        *len += row->output.len_bytes;
    }
    return status;
}

static void assert_as_the_job_wrote(const outcome *all)
{
    assert_file_holds("out", (slice){all->kept.at, all->kept.len});
    assert_file_holds("out.rejects", (slice){all->rejects.at, all->rejects.len});
}

typedef struct sample {
    const char *name;
    slice bytes;
    bool has_fields;
} sample;

static sayso_options *options_for(const sample *file)
{
    return options_of("dedupe", "true", "min-length", "3", file->has_fields ? "into" : NULL, "said",
                      "lang-field", "lang", NULL);
}

static void keep_last(const sayso_progress *progress, void *context)
{
    *(sayso_progress *)context = *progress;
}

static sayso_progress run_job(const sample *file)
{
    sayso_job *job;
    sayso_progress totals;
    sayso_options *options = options_for(file);
    file_write(file->name, file->bytes);
    assert_ok(sayso_options_set(options, "output", "out", NULL));
    assert_ok(sayso_job_new_corpus("speak", options, &job, NULL));
    sayso_job_watch(job, keep_last, &totals);
    assert_ok(sayso_job_add_file(job, file->name, NULL));
    assert_ok(sayso_job_run(job, NULL));
    sayso_job_free(job);
    sayso_options_free(options);
    return totals;
}

#define TEXT "\uFEFFIt is $5.\r\nHi\nit is five dollars\n\ncafé \xFF naïve\n\uFEFFno end"
#define JSONL                                                                                      \
    "{\"sentence\": \"$5\", \"lang\": "                                                            \
    "\"en\"}\r\n\n{\"sentence\":\"5\",\"lang\":\"de\",\"text\":1}\n"                               \
    "{\"text\": \"not this\"}\n{bad\n{\"sentence\": \"Fünf!\", \"lang\": \"de\"}\n"               \
    "{\"sentence\": \"7\", \"lang\": \"?\"}\n"

static const sample samples[] = {
    {"a.txt", {TEXT, sizeof TEXT - 1}, false},
    {"a.jsonl", {JSONL, sizeof JSONL - 1}, true},
    {"a.csv", {"\uFEFFtext,lang\n\"1,\n2\",en\nx,en\n", 28}, true},
    {"wide.txt",
     {"\xFF\xFE"
      "1\0\n\0x\0\n\0",
      10},
     false},
    {"mac.txt", {"1\rx\r", 4}, false},
};
enum { N_DIVISIBLE = 2 };

static void whole_files_come_out_as_from_a_job(void **state)
{
    (void)state;
    for (const sample *file = samples; file < samples + COUNT_OF(samples); file++) {
        sayso_progress totals = run_job(file);
        sayso_sieve *sieve = sieve_of("speak", options_for(file));
        for (size_t step = 0; step < 2; step++) {
            outcome all = {0};
            source from = {.bytes = file->bytes, .step = step};
            assert_ok(sayso_sieve_open(sieve, file->name, read_source, &from, NULL));
            if (file >= samples + N_DIVISIBLE)
                assert_int_equal(sayso_sieve_skip_to(sieve, 2, NULL), SAYSO_ERROR_FORMAT);
            assert_ok(take_rows(sieve, SIZE_MAX, &all));
            assert_as_the_job_wrote(&all);
            assert_int_equal(all.n_rows, totals.n_rows_in);
            assert_int_equal(all.n_changed, totals.n_rows_changed);
        }
        sayso_sieve_free(sieve);
    }
}

static sayso_status run_line_by_line(void *context)
{
    const sample *file = context;
    outcome all = {0};
    sayso_sieve *sieve = NULL;
    sayso_options *options;
    sayso_status status = sayso_options_new(&options, NULL);
    const char *settings[] = {"dedupe", "true", "min-length", "3",
                              "into",   "said", "lang-field", "lang"};
    for (size_t i = 0; status == SAYSO_OK && i < (file->has_fields ? 8 : 4); i += 2)
        status = sayso_options_set(options, settings[i], settings[i + 1], NULL);
    if (status == SAYSO_OK)
        status = sayso_sieve_new("speak", options, &sieve, NULL);
    slice rest = file->bytes;
    size_t line = 1;
    for (slice text; status == SAYSO_OK && slice_split(&rest, '\n', &text); line++) {
        source from = {.bytes = file->bytes};
        status = sayso_sieve_open(sieve, file->name, read_source, &from, NULL);
        if (status == SAYSO_OK && line > 1) {
            from.pos = (size_t)(text.at - file->bytes.at);
            status = sayso_sieve_skip_to(sieve, line, NULL);
        }
        if (status == SAYSO_OK)
            status = take_rows(sieve, line + 1, &all);
    }
    alloc_allow();
    if (status == SAYSO_OK)
        assert_as_the_job_wrote(&all);
    sayso_sieve_free(sieve);
    sayso_options_free(options);
    return status;
}

static void parts_join_to_the_whole_whichever_allocation_fails(void **state)
{
    (void)state;
    for (size_t i = 0; i < N_DIVISIBLE; i++) {
        run_job(&samples[i]);
        alloc_refuse_each(run_line_by_line, (void *)&samples[i]);
    }
}

static sayso_status run_bare_texts(void *options)
{
    static const struct {
        slice text;
        const char *lang, *reason, *said; /* the output, or the detail of a reject */
    } cases[] = {
        {{"$5\n\n2\n", 6}, NULL, NULL, "five dollars\n\ntwo\n"},
        {{"5", 1}, " de_DE ", NULL, "fünf"},
        {{"5", 1}, "", NULL, "five"},
        {{"", 0}, NULL, "too-short", "0 characters"},
        {{NULL, 0}, NULL, "unreadable", "the text is null"},
        {{"5", 1}, "?", "language", "the row's language is not a tag such as hi"},
        {{"é é\xFF", 6}, NULL, "encoding", "invalid UTF-8 (0xFF) at byte 6 of the line"},
    };
    sayso_sieve *sieve;
    sayso_status status = sayso_sieve_new("speak", options, &sieve, NULL);
    for (size_t i = 0; status == SAYSO_OK && i < COUNT_OF(cases); i++) {
        const sayso_row *row;
        status =
            sayso_sieve_run(sieve, "t", i + 1, as_text(cases[i].text), cases[i].lang, &row, NULL);
        if (status != SAYSO_OK)
            break;
        assert_int_equal(row->line, i + 1);
        assert_true(row->is_row);
        assert_string_equal(row->reason ? row->reason : "", cases[i].reason ? cases[i].reason : "");
        assert_slice_equal(as_slice(row->reason ? row->detail : row->output),
                           slice_of(cases[i].said));
    }
    sayso_sieve_free(sieve);
    return status;
}

static void bare_texts_are_judged_whichever_allocation_fails(void **state)
{
    (void)state;
    sayso_options *options = options_of("min-length", "1", "dedupe", "true", NULL);
    alloc_refuse_each(run_bare_texts, options);
    sayso_options_free(options);
}

static sayso_status drop_by_key(void *options)
{
    static const char *const keys[] = {"a", "A", "a", "", "", NULL};
    const char *inputs[] = {"/dev/null", "."};
    const char *outputs[] = {"new/b", "./new/x/../b"};
    unsigned mode;
    sayso_sieve *sieve;
    sayso_status status = sayso_sieve_new("", options, &sieve, NULL);
    if (status == SAYSO_OK)
        sayso_sieve_drop_duplicates(sieve);
    for (size_t i = 0; status == SAYSO_OK && i < COUNT_OF(keys); i++) {
        const sayso_row *row;
        sayso_text key = {keys[i], keys[i] ? strlen(keys[i]) : 0};
        status =
            sayso_sieve_run_keyed(sieve, "t", i + 1, as_text(BYTES("x")), NULL, key, &row, NULL);
        if (status == SAYSO_OK)
            assert_int_equal(row->reason != NULL, i == 2);
    }
    if (status == SAYSO_OK)
        status = sayso_sieve_check_files(sieve, inputs, 2, outputs, 1, &mode, NULL);
    if (status == SAYSO_OK) {
        status = sayso_sieve_check_files(sieve, inputs, 2, outputs, 2, &mode, NULL);
        assert_int_not_equal(status, SAYSO_OK);
        status = status == SAYSO_ERROR_USAGE ? SAYSO_OK : status;
    }
    sayso_sieve_free(sieve);
    return status;
}

static void a_lone_sieve_finds_duplicates_and_checks_files(void **state)
{
    (void)state;
    sayso_options *options = options_of("dedupe-key", "url", NULL);
    alloc_refuse_each(drop_by_key, options);
    sayso_options_free(options);
}

static void a_bare_text_has_the_key_of_its_row_in_a_file(void **state)
{
    (void)state;
    outcome all = {0};
    const sayso_row *row;
    source from = {.bytes = BYTES("{\"text\": \"Caf\\u00e9 \\ufffd\"}\n")};
    sayso_sieve *sieve = sieve_of("", options_of("dedupe", "true", "invalid", "replace", NULL));
    assert_ok(sayso_sieve_open(sieve, "a.jsonl", read_source, &from, NULL));
    assert_ok(take_rows(sieve, SIZE_MAX, &all));
    assert_ok(sayso_sieve_run(sieve, "t", 1, as_text(BYTES("tea")), NULL, &row, NULL));
    assert_false(has_seen(&all, row));
    assert_ok(sayso_sieve_run(sieve, "t", 2, as_text(BYTES("CAFÉ \xFF")), NULL, &row, NULL));
    assert_true(has_seen(&all, row));
    assert_ok(sayso_sieve_reject_duplicate(sieve, NULL));
    assert_slice_equal(as_slice(row->output),
                       BYTES("{\"version\":1,\"file\":\"t\",\"line\":2,\"reason\":\"duplicate\","
                             "\"detail\":\"\",\"row\":\"CAFÉ \uFFFD\"}\n"));
    assert_int_equal(sayso_sieve_reject_duplicate(sieve, NULL), SAYSO_ERROR_USAGE);
    assert_int_equal(sayso_sieve_next(sieve, &row, NULL), SAYSO_ERROR_USAGE);
    sayso_sieve_free(sieve);
}

static void failures_name_their_place(void **state)
{
    (void)state;
    sayso_error error;
    const sayso_row *row;
    sayso_sieve *sieve = sieve_of("", options_of("strict", "true", NULL));
    source from = {.bytes = BYTES("{\"text\": \"a\"}\n[]\n{\"text\": \"b\"}\n")};
    assert_ok(sayso_sieve_open(sieve, "a.jsonl", read_source, &from, NULL));
    assert_ok(sayso_sieve_next(sieve, &row, NULL));
    assert_int_equal(sayso_sieve_next(sieve, &row, &error), SAYSO_ERROR_FORMAT);
    assert_string_equal(error.message, "a.jsonl:2: the row is not a JSON object");
    assert_null(row);
    assert_int_equal(sayso_sieve_next(sieve, &row, NULL), SAYSO_ERROR_USAGE);
    assert_int_equal(sayso_sieve_skip_to(sieve, 3, NULL), SAYSO_ERROR_USAGE);

    assert_int_equal(sayso_sieve_run(sieve, "t", 9, (sayso_text){0}, NULL, &row, &error),
                     SAYSO_ERROR_FORMAT);
    assert_string_equal(error.message, "t:9: the text is null");

    from = (source){.bytes = BYTES("a\n"), .breaks = true};
    assert_ok(sayso_sieve_open(sieve, "a.txt", read_source, &from, NULL));
    assert_ok(sayso_sieve_next(sieve, &row, NULL));
    assert_int_equal(sayso_sieve_next(sieve, &row, &error), SAYSO_ERROR_FILE);
    assert_string_equal(error.message, "cannot read a.txt");

    from = (source){.bytes = BYTES("{\"a\": 1}\n{\"a\": 2}\n")};
    assert_int_equal(sayso_sieve_open(sieve, "a.jsonl", read_source, &from, &error),
                     SAYSO_ERROR_FORMAT);
    assert_non_null(strstr(error.message, "give --field"));
    sayso_sieve_free(sieve);

    sayso_options *options = options_of("report", "report.json", NULL);
    assert_int_equal(sayso_sieve_new("", options, &sieve, NULL), SAYSO_ERROR_USAGE);
    assert_null(sieve);
    sayso_options_free(options);
}

static void names_are_known_as_in_a_folder(void **state)
{
    (void)state;
    assert_true(sayso_sieve_knows_name("x.y/a.tsv.gz") && sayso_sieve_knows_name("x.y/wiki_00"));
    assert_false(sayso_sieve_knows_name("a.mp3"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_files_come_out_as_from_a_job),
        cmocka_unit_test(parts_join_to_the_whole_whichever_allocation_fails),
        cmocka_unit_test(bare_texts_are_judged_whichever_allocation_fails),
        cmocka_unit_test(a_lone_sieve_finds_duplicates_and_checks_files),
        cmocka_unit_test(a_bare_text_has_the_key_of_its_row_in_a_file),
        cmocka_unit_test(failures_name_their_place),
        cmocka_unit_test(names_are_known_as_in_a_folder)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
