/* libFuzzer's entry: runs a case, and then again with more threads or less memory if it asks. */
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <unistd.h>

#include "core/text/vec.h"
#include "fuzz/fuzz.h"

enum { MAX_KILOBYTES = 2048 * 1024 };

static const struct command {
    const char *name;
    sayso_status (*run)(attempt *a);
} commands[] = {{"run", run_steps},       {"number", run_numbers}, {"read", run_reader},
                {"job", run_job},         {"corpus", run_corpus},  {"score", run_score},
                {"audit", run_audit},     {"train", run_training}, {"gold", run_gold},
                {"compile", run_compiler}};

typedef struct outcome {
    sayso_status status;
    sayso_error error;
    char *text;
    size_t len, n_allocations;
} outcome;

static void check_error(const attempt *a, sayso_status status)
{
    if (a->error.status != status || !*a->error.message)
        broken("status %d comes without its error", status);
    if (status == SAYSO_ERROR_MEMORY && a->checks)
        broken("out of memory, though none was refused");
    expect_utf8("a message", slice_of(a->error.message));
}

static outcome try(const fuzz_case *c, const struct command *command, bool checks,
                   const char *n_threads, size_t refused)
{
    outcome o = {.status = SAYSO_ERROR_FILE};
    attempt a = {.c = c, .checks = checks, .outcome = open_memstream(&o.text, &o.len)};
    if (folder_enter(c)) {
        refuse_allocation(refused);
        o.status = case_options(c, &a.options, &a.error);
        if (o.status == SAYSO_OK)
            o.status = sayso_options_set(a.options, "threads", n_threads, &a.error);
        if (o.status == SAYSO_OK)
            o.status = command->run(&a);
        o.n_allocations = count_allocations();
        refuse_allocation(SIZE_MAX);
        if (o.status != SAYSO_OK)
            check_error(&a, o.status);
        o.error = a.error;
        folder_note(&a);
    }
    folder_leave();
    sayso_options_free(a.options);
    damage_release();
    fclose(a.outcome);
    return o;
}

static void run_case(const fuzz_case *c, const struct command *command)
{
    outcome first = try(c, command, true, "1", SIZE_MAX);
    slice expected = {first.text, first.len};
    /* A seed that a renamed option has spoiled would leave its target shallow in silence. */
    if (getenv("SAYSO_FUZZ_MUST_WORK") && first.status != SAYSO_OK && !case_value(c, "check"))
        broken("a seed fails\n%s", first.error.message);
    if (case_value(c, "threads")) {
        outcome o = try(c, command, true, case_value(c, "threads"), SIZE_MAX);
        if (o.status != SAYSO_ERROR_USAGE)
            expect_same("threads change the outcome", expected, (slice){o.text, o.len});
        free(o.text);
    }
    /* The compiler ends when its memory does. */
    if (case_value(c, "refuse") && command->run != run_compiler) {
        outcome o = try(c, command, false, "1", SIZE_MAX);
        free(o.text);
        o = try(c, command, false, "1", case_number(c, "refuse") % (o.n_allocations + 1));
        if (o.status == SAYSO_OK)
            expect_same("a refused allocation changes the outcome", expected,
                        (slice){o.text, o.len});
        else if (first.status == SAYSO_OK && o.status != SAYSO_ERROR_MEMORY)
            broken("a refused allocation gives status %d", o.status);
        free(o.text);
    }
    free(first.text);
}

/* libFuzzer would watch this from a thread, which might hold a lock when the compiler is forked. */
static void check_memory(void)
{
    struct rusage own;
    struct rusage forks;
    getrusage(RUSAGE_SELF, &own);
    getrusage(RUSAGE_CHILDREN, &forks);
    if (own.ru_maxrss > MAX_KILOBYTES || forks.ru_maxrss > MAX_KILOBYTES)
        broken("it takes over %d MB", MAX_KILOBYTES / 1024);
}

/* libFuzzer's own limit counts the time of day, of which a busy machine gives only a part. */
static void stop_in_time(void)
{
    const char *seconds = getenv("SAYSO_FUZZ_SECONDS");
    struct tms used;
    times(&used);
    if (seconds && used.tms_utime + used.tms_stime + used.tms_cutime + used.tms_cstime >
                       strtol(seconds, NULL, 10) * sysconf(_SC_CLK_TCK))
        raise(SIGUSR1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_case c;
    if (case_parse(&c, (slice){(const char *)data, size}))
        for (size_t i = 0; i < COUNT_OF(commands); i++)
            if (strcmp(commands[i].name, c.command) == 0)
                run_case(&c, &commands[i]);
    check_memory();
    stop_in_time();
    return 0;
}
