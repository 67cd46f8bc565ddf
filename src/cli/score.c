/* The commands `score` and `audit`. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"

/* Opens an evaluation of the command's operands. Gives an exit status. */
static int read_operands(const invocation *call, sayso_evaluation **evaluation)
{
    const char **paths = need(calloc(call->n_arguments + 1, sizeof *paths));
    size_t n = 0;
    sayso_error error;
    int status = EXIT_DONE;
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < call->n_arguments; i++)
        if (!call->arguments[i].option)
            paths[n++] = call->arguments[i].value;
    if (!n) {
        complain("%s needs files: sayso %s %s", call->command->name, call->command->name,
                 call->command->operands);
        status = EXIT_USAGE;
    } else if (sayso_evaluation_new(call->options, evaluation, &error) != SAYSO_OK) {
        status = report(&error);
    } else {
        /* One file holds both sides, unless it is the text to be normalized. */
        bool is_alone =
            n == 1 && call->command->run == run_audit && arguments_find(call, "normalize");
        if (sayso_evaluation_read(*evaluation, paths[0], is_alone || n > 1 ? paths + 1 : NULL,
                                  n - 1, &error) != SAYSO_OK)
            status = report(&error);
    }
    free((void *)paths);
    return status;
}

int run_score(const invocation *call)
{
    sayso_evaluation *evaluation = NULL;
    sayso_error error;
    const char *no_colour = getenv("NO_COLOR");
    if (strcmp(sayso_options_get(call->options, "color"), "auto") == 0 && isatty(STDOUT_FILENO) &&
        !arguments_find(call, "output") && !(no_colour && *no_colour) &&
        sayso_options_set(call->options, "color", "always", &error) != SAYSO_OK)
        return report(&error);
    int status = read_operands(call, &evaluation);
    if (status == EXIT_DONE && sayso_evaluation_write(evaluation, &error) != SAYSO_OK)
        status = report(&error);
    sayso_evaluation_free(evaluation);
    return status;
}

int run_audit(const invocation *call)
{
    sayso_evaluation *evaluation = NULL;
    sayso_error error;
    bool passed = true;
    int status = read_operands(call, &evaluation);
    if (status == EXIT_DONE &&
        sayso_evaluation_audit(evaluation, NULL, &passed, &error) != SAYSO_OK)
        status = report(&error);
    sayso_evaluation_free(evaluation);
    return status == EXIT_DONE && !passed ? EXIT_FAILED : status;
}
