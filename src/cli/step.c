/* The commands that run a step, or a chain of them, over every line of their input. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"

/* "It costs $5." and "42" do; "notes.txt", "my notes.txt" and "data/input" don't. */
static bool looks_like_text(const char *operand)
{
    const char *dot = strrchr(operand, '.');
    bool has_extension = dot && dot[1] >= 'a' && dot[1] <= 'z' && !strchr(dot, ' ');
    bool is_path =
        strchr(operand, '/') && !strchr(operand, ' ') && strspn(operand, "0123456789") == 0;
    return !has_extension && !is_path && access(operand, F_OK) != 0;
}

static int add_inputs(sayso_job *job, const invocation *call)
{
    sayso_error error;
    size_t n_inputs = 0;
    for (size_t i = 0; i < call->n_arguments; i++) {
        const argument *a = &call->arguments[i];
        if (a->option && strcmp(a->option->name, "text") != 0)
            continue;
        n_inputs++;
        bool is_text = a->option || (call->command->flags & COMMAND_TEXT_OPERANDS);
        if ((is_text ? sayso_job_add_text(job, a->value, strlen(a->value), &error)
                     : sayso_job_add_file(job, a->value, &error)) == SAYSO_OK)
            continue;
        int status = report(&error);
        if (error.status == SAYSO_ERROR_FILE && looks_like_text(a->value))
            complain("to give the text itself, put -t before it: sayso %s -t 'TEXT'",
                     call->command->name);
        return status;
    }
    if (!n_inputs && sayso_job_add_file(job, "-", &error) != SAYSO_OK)
        return report(&error);
    return EXIT_DONE;
}

static int run_job(sayso_job *job, const invocation *call, const progress_bar *bar)
{
    /* The job then sees a closed pipe or a file past its size limit as a failed write. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);

    sayso_error error;
    int status = add_inputs(job, call);
    if (status != EXIT_DONE)
        return status;
    bool is_done = sayso_job_run(job, &error) == SAYSO_OK;
    if (bar)
        progress_clear(bar);
    if (is_done)
        return EXIT_DONE;
    return report(&error);
}

int run_step(const invocation *call)
{
    const char *steps = call->command->name;
    if (call->command->flags & COMMAND_RUNS_CHAINS)
        steps = sayso_options_get(call->options, "steps");
    if (!steps || !*steps) {
        complain("%s needs --steps, as in --steps clean,fold", call->command->name);
        return EXIT_USAGE;
    }
    sayso_error error;
    sayso_job *job;
    if (sayso_job_new(steps, call->options, &job, &error) != SAYSO_OK)
        return report(&error);
    int status = run_job(job, call, NULL);
    sayso_job_free(job);
    return status;
}

int run_corpus(const invocation *call)
{
    const char *steps = sayso_options_get(call->options, "steps");
    const char *path = sayso_options_get(call->options, "output");
    bool is_quiet = arguments_on(call, "quiet");
    bool is_dry = arguments_on(call, "dry-run");
    bool fills_terminal = (!path || strcmp(path, "-") == 0) && !is_dry && isatty(STDOUT_FILENO);
    progress_bar bar = {.is_shown = !is_quiet && !fills_terminal && isatty(STDERR_FILENO),
                        .start_seconds = seconds_now()};
    sayso_error error;
    sayso_job *job;
    if (sayso_job_new_corpus(steps ? steps : "", call->options, &job, &error) != SAYSO_OK)
        return report(&error);
    sayso_job_watch(job, progress_watch, &bar);
    int status = run_job(job, call, &bar);
    double seconds = seconds_now() - bar.start_seconds;
    double n_mb = (double)bar.n_read_bytes / 1e6;
    if (status == EXIT_DONE && !is_quiet && *sayso_job_summary(job)) {
        (void)fputs(sayso_job_summary(job), stderr);
        if (n_mb >= 1)
            (void)fprintf(stderr, "%.1f MB in %.2f s, %.1f MB/s\n", n_mb, seconds, n_mb / seconds);
    }
    sayso_job_free(job);
    return status;
}

int run_number(const invocation *call)
{
    if (!arguments_on(call, "forms"))
        return run_step(call);
    sayso_error error;
    char *forms;
    bool json = arguments_on(call, "json");
    if ((json ? sayso_number_forms_json : sayso_number_forms)(call->options, &forms, &error) !=
        SAYSO_OK)
        return report(&error);
    printf("%s", forms);
    sayso_string_free(forms);
    return EXIT_DONE;
}
