/* The table of commands, and which options each takes. */
#include <stdio.h>
#include <string.h>

#include "cli/cli.h"

static const command commands[] = {
#define COMMAND(...) {__VA_ARGS__},
#include "cli/command_table.def"
#undef COMMAND
};

const command *command_at(size_t index)
{
    return index < sizeof commands / sizeof *commands ? &commands[index] : NULL;
}

static bool has_word(const char *words, const char *word)
{
    char joined[32];
    size_t len = (size_t)snprintf(joined, sizeof joined, "%s", word);
    if (strchr(joined, ' '))
        *strchr(joined, ' ') = '-';
    for (const char *at = words; (at = strstr(at, joined)); at += len)
        if ((at == words || at[-1] == ' ') && (!at[len] || at[len] == ' '))
            return true;
    return false;
}

bool command_is_step(const command *c)
{
    return (c->run == run_step || c->run == run_match || c->run == run_number) &&
           !(c->flags & COMMAND_RUNS_CHAINS);
}

bool command_uses(const command *c, const sayso_option_info *option)
{
    /* With these, `number` and `match` do something else than run their step. */
    bool is_of_step = !has_word("forms gold", option->name);
    const command *step;
    for (size_t i = 0; (c->flags & COMMAND_RUNS_CHAINS) && is_of_step && (step = command_at(i));
         i++)
        if (command_is_step(step) && has_word(option->used_by, step->name))
            return true;
    return has_word(option->used_by, c->name) ||
           ((c->flags & COMMAND_READS_TEXT) && has_word(option->used_by, "*"));
}

bool command_leads_with(const command *c, const sayso_option_info *option)
{
    return has_word(c->common_options, option->name);
}
