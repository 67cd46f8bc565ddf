/* The commands "train KIND". */
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "cli/cli.h"

int run_train(const invocation *call)
{
    (void)signal(SIGXFSZ, SIG_IGN);
    sayso_error error;
    char *summary;
    if (sayso_train(strchr(call->command->name, ' ') + 1, call->options, &summary, &error) !=
        SAYSO_OK)
        return report(&error);
    (void)fputs(summary, stderr);
    sayso_string_free(summary);
    return EXIT_DONE;
}
