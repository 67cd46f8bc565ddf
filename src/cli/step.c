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

int run_step(const invocation *call)
{
    /* The job then sees a closed pipe or a file past its size limit as a failed write. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);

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
    int status = add_inputs(job, call);
    if (status == EXIT_DONE && sayso_job_run(job, &error) != SAYSO_OK) {
        status = report(&error);
        if (error.status == SAYSO_ERROR_ENCODING)
            complain("convert the input to UTF-8, or read past such bytes with --invalid replace");
    }
    sayso_job_free(job);
    return status;
}

int run_number(const invocation *call)
{
    if (strcmp(sayso_options_get(call->options, "forms"), "true") != 0)
        return run_step(call);
    sayso_error error;
    char *forms;
    if (sayso_number_forms(call->options, &forms, &error) != SAYSO_OK)
        return report(&error);
    printf("%s", forms);
    sayso_string_free(forms);
    return EXIT_DONE;
}
