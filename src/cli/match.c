/* The command "match", which with --gold measures a model in place of running it. */
#include <stdio.h>
#include <string.h>

#include "cli/cli.h"

int run_match(const invocation *call)
{
    if (!sayso_options_get(call->options, "gold"))
        return run_step(call);
    for (const argument *a = call->arguments; a < call->arguments + call->n_arguments; a++) {
        if (!a->option || !strcmp(a->option->name, "text") || !strcmp(a->option->name, "output")) {
            complain(
                "--gold reads its own file and prints its figures; it takes no FILE, -t or -o");
            return EXIT_USAGE;
        }
    }
    sayso_error error;
    char *figures;
    if (sayso_match_evaluate(call->options, &figures, &error) != SAYSO_OK)
        return report(&error);
    printf("%s", figures);
    sayso_string_free(figures);
    return EXIT_DONE;
}
