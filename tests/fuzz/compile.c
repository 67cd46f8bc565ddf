/* The command of a case that compiles a grammar.
 *
 * The compiler leaves its memory to the end of the process, and exits at the first error. So it
 * runs in a fork of the fuzzer, which hands the counters of its coverage back. */
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unicode/uset.h>
#include <unistd.h>

#include "core/pack/script_format.h"
#include "core/text/error.h"
#include "fuzz/fuzz.h"

enum { MAX_SECONDS = 20, EXITED = 42 };

extern char __start___sancov_cntrs[], __stop___sancov_cntrs[];
int compiler_main(int argc, char **argv);

static char *shared_counters;

/* The counters have ASan's red zones between them. */
__attribute__((no_sanitize("address", "undefined", "coverage"))) static void
copy_counters(volatile char *to, const char *from)
{
    for (ptrdiff_t i = 0; i < __stop___sancov_cntrs - __start___sancov_cntrs; i++)
        to[i] = from[i];
}

/* It runs before the handlers of libFuzzer and of the leak checker, and leaves them out. */
static void hand_back(int status, void *unused)
{
    (void)unused;
    copy_counters(shared_counters, __start___sancov_cntrs);
    _exit(EXITED + status);
}

/* ICU builds a property's set on first use, which would take most of each fork's time. */
static void prepare(void)
{
    shared_counters = mmap(NULL, (size_t)(__stop___sancov_cntrs - __start___sancov_cntrs),
                           PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared_counters == MAP_FAILED)
        broken("cannot share the counters");
    UErrorCode status = U_ZERO_ERROR;
    uset_close(uset_openPattern(u"[\\p{L}\\p{sc=Latn}\\p{NFC_QC=N}\\p{ccc=0}\\p{Alphabetic}]", -1,
                                &status));
}

static _Noreturn void compile(const fuzz_case *c)
{
    char *argv[] = {"sayso-compile",
                    (char *)c->operands[0],
                    "-o",
                    "new.pack",
                    "-I",
                    getenv("SAYSO_FUZZ_FILES"),
                    "--far",
                    "new.far",
                    NULL};
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CPU, &(struct rlimit){MAX_SECONDS, MAX_SECONDS});
    /* Its complaints are dropped, and the sanitizers' are not. */
    stderr = fopen("/dev/null", "w");
    on_exit(hand_back, NULL);
    exit(compiler_main(case_value(c, "far") ? 8 : 6, argv));
}

sayso_status run_compiler(attempt *a)
{
    if (!a->c->n_operands)
        return SAYSO_OK;
    if (!shared_counters)
        prepare();
    pid_t child = fork();
    if (!child)
        compile(a->c);
    int how = 0;
    while (child > 0 && waitpid(child, &how, 0) < 0)
        ; /* libFuzzer's timer interrupts it */
    if (!WIFEXITED(how) || (WEXITSTATUS(how) != EXITED && WEXITSTATUS(how) != EXITED + 1))
        broken("the compiler crashed, or took over %d s", MAX_SECONDS);
    copy_counters(__start___sancov_cntrs, shared_counters);
    if (WEXITSTATUS(how) != EXITED)
        return error_set(&a->error, SAYSO_ERROR_FORMAT, "the compiler refuses the grammar");

    slice bytes = read_whole("new.pack");
    bool is_script = memcmp(bytes.at, SCRIPT_MAGIC, strlen(SCRIPT_MAGIC)) == 0;
    free((void *)bytes.at);
    sayso_status status =
        sayso_options_set(a->options, is_script ? "script-pack" : "pack", "new.pack", &a->error);
    if (status == SAYSO_OK)
        status = run_steps(a);
    if (status == SAYSO_ERROR_FORMAT && strstr(a->error.message, "new.pack"))
        broken("a new pack is refused\n%s", a->error.message);
    return status;
}
