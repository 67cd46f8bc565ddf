/* --help, made from the tables of commands and options. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

enum { WIDTH = 80, FLAG_WIDTH = 31 };

void help_print_wrapped(const char *text, int column, int indent)
{
    if (column > indent) {
        putchar('\n');
        column = 0;
    }
    while (*(text += strspn(text, " "))) {
        int len = (int)strcspn(text, " ");
        if (column > indent && column + 1 + len > WIDTH) {
            putchar('\n');
            column = 0;
        }
        int gap = column > indent ? 1 : indent - column;
        column += printf("%*s%.*s", gap, "", len, text);
        text += len;
    }
    putchar('\n');
}

/* Prints at most n of the lines, indented. */
static void print_examples(const char *lines, size_t n)
{
    for (const char *end; n-- > 0 && (end = strchr(lines, '\n')); lines = end + 1)
        printf("  %.*s\n", (int)(end - lines), lines);
}

static bool starts_job(size_t index)
{
    return index == 0 || command_at(index)->job != command_at(index - 1)->job;
}

void help_print_all(void)
{
    static const char *const headings[] = {[JOB_SPEECH] = "Speak and write",
                                           [JOB_SCORING] = "Score a recognizer",
                                           [JOB_CLEANING] = "Clean text",
                                           [JOB_LEARNING] = "Use your own data",
                                           [JOB_GRAMMARS] = "Work on a language"};
    const command *c;
    puts("sayso normalizes text for speech and NLP.\n\n"
         "Usage: sayso COMMAND [FLAGS] [FILE...]");
    for (size_t i = 0; (c = command_at(i)); i++) {
        if (starts_job(i))
            printf("\n%s:\n", headings[c->job]);
        printf("  %-14s %s\n", c->name, c->summary);
    }
    puts("\nExamples:");
    for (size_t i = 0; (c = command_at(i)); i++)
        if (starts_job(i))
            print_examples(c->examples, 1);
    puts("\n`sayso COMMAND --help` shows a command's flags, and `sayso --version` the version.\n"
         "Exit status: 0 done, 1 failed, 2 wrong usage.");
}

bool option_is_on(const sayso_option_info *option)
{
    return !option->argument && option->fallback && strcmp(option->fallback, "true") == 0;
}

char *help_of_option(const sayso_option_info *option)
{
    const char *fallback = option_is_on(option) ? "on" : NULL;
    if (option->argument)
        fallback = option->fallback;
    return fallback ? new_string("%s (default: %s)", option->help, fallback)
                    : new_string("%s", option->help);
}

static void print_flag(const sayso_option_info *option)
{
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    column += printf("--%s%s ", option_is_on(option) ? "[no-]" : "", option->name);
    if (option->argument)
        column += printf("%s ", option->argument);
    char *help = help_of_option(option);
    help_print_wrapped(help, column, FLAG_WIDTH);
    free(help);
}

static void print_common_flags(const command *c)
{
    char *names = need(strdup(c->common_options));
    const sayso_option_info *option;
    puts("\nCommon flags:");
    for (char *rest = names, *name; (name = strsep(&rest, " "));)
        for (size_t i = 0; (option = sayso_option_at(i)); i++)
            if (strcmp(option->name, name) == 0)
                print_flag(option);
    free(names);
}

static void print_other_flags(const command *c)
{
    const sayso_option_info *option;
    size_t n_printed = 0;
    for (size_t i = 0; (option = sayso_option_at(i)); i++) {
        if (!command_uses(c, option) || command_leads_with(c, option))
            continue;
        if (n_printed++ == 0)
            puts("\nOther flags:");
        print_flag(option);
    }
}

void help_print_command(const command *c)
{
    bool has_flags = !(c->flags & COMMAND_OWN_FLAGS);
    printf("sayso %s: %s\n\nUsage: sayso %s%s%s%s\n\n", c->name, c->summary, c->name,
           has_flags ? " [FLAGS]" : "", c->operands ? " " : "", c->operands ? c->operands : "");
    help_print_wrapped(c->details, 0, 0);
    if ((c->flags & COMMAND_READS_TEXT) && !(c->flags & COMMAND_TEXT_OPERANDS))
        puts("With no FILE and no -t, or for the FILE -, it reads standard input.");
    if (has_flags) {
        print_common_flags(c);
        print_other_flags(c);
    }
    puts("\nExamples:");
    print_examples(c->examples, (size_t)-1);
}
