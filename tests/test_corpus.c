/* A corpus job through the C interface. */
#include <sys/stat.h>
#include <unistd.h>

#include "support/alloc.h"
#include "support/unit.h"

static void keep_last(const sayso_progress *progress, void *context)
{
    *(sayso_progress *)context = *progress;
}

static sayso_status run_corpus(void *options)
{
    sayso_job *job;
    sayso_progress totals = {0};
    unlink("out/a.csv");
    sayso_status status = sayso_job_new_corpus("scrub", options, &job, NULL);
    if (status == SAYSO_OK) {
        sayso_job_watch(job, keep_last, &totals);
        status = sayso_job_add_file(job, "in", NULL);
    }
    if (status == SAYSO_OK)
        status = sayso_job_run(job, NULL);
    alloc_allow();
    if (status == SAYSO_OK || access("out/a.csv", F_OK) == 0)
        assert_file_holds("out/a.csv", BYTES("text,lang,new\nCafÃ©,fr,Café\nÐ”Ð°,ru,Да\n"));
    if (status == SAYSO_OK) {
        assert_int_equal(totals.n_rows_in, 5);
        assert_int_equal(totals.n_rejects, 3);
        assert_int_equal(totals.n_read_bytes, totals.n_bytes);
        assert_non_null(strstr(sayso_job_summary(job), "5 rows in, 2 out"));
    }
    sayso_job_free(job);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    assert_int_equal(mkdir("in", S_IRWXU), 0);
    file_write("in/a.csv", BYTES("text,lang\nCafÃ©,fr\nÐ”Ð°,ru\n<b>café</b>,\nДа,fr\na,b,c\n"));
    sayso_options *options =
        options_of("output", "out", "into", "new", "lang-field", "lang", "dedupe", "true",
                   "min-script", "1", "rejects", "bad.gz", "report", "report.html", NULL);
    alloc_refuse_each(run_corpus, options);
    assert_ok(sayso_options_set(options, "report", "report.json", NULL));
    alloc_refuse_each(run_corpus, options);
    sayso_options_free(options);
    assert_int_equal(unlink("in/a.csv") | unlink("out/a.csv") | unlink("out/a.csv.rejects"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_allocation_may_fail)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
