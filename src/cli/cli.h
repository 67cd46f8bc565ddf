/* What the parts of the command share. */
#ifndef SAYSO_CLI_CLI_H
#define SAYSO_CLI_CLI_H

#include "sayso.h"

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };

typedef struct command command;

/* A flag with its value, or an operand, which has no option. */
typedef struct argument {
    const sayso_option_info *option;
    const char *value;
} argument;

typedef struct invocation {
    const command *command;
    char **argv;         /* the whole command line, as main() got it */
    argument *arguments; /* in the order given */
    size_t n_arguments;
    sayso_options *options; /* what the flags set */
    bool wants_help;
} invocation;

enum {
    COMMAND_READS_TEXT = 1,    /* it takes the options that are used by "*" */
    COMMAND_OWN_FLAGS = 2,     /* its arguments are not parsed */
    COMMAND_TEXT_OPERANDS = 4, /* its operands are lines of input, not files */
    COMMAND_RUNS_CHAINS = 8    /* it takes the options of every step */
};

/* The headings under which --help lists the commands. */
typedef enum command_job {
    JOB_SPEECH,
    JOB_SCORING,
    JOB_CLEANING,
    JOB_LEARNING,
    JOB_GRAMMARS
} command_job;

/* A row of command_table.def. */
struct command {
    const char
        *name; /* one word, or two as in "train respell"; an option's used_by joins them by "-" */
    int (*run)(const invocation *call); /* gives the exit status */
    unsigned flags;
    command_job job;
    const char *operands; /* as the usage line shows them; NULL if it takes none */
    const char *summary;
    const char *details;
    const char *examples;       /* lines */
    const char *common_options; /* the names of those that its help leads with, in that order */
};

/* ---- commands.c ---- */

/* The table's rows, from 0; NULL past the last. */
const command *command_at(size_t index);

/* Whether --steps can name it. */
bool command_is_step(const command *c);
bool command_uses(const command *c, const sayso_option_info *option);
bool command_leads_with(const command *c, const sayso_option_info *option);

int run_step(const invocation *call);
int run_corpus(const invocation *call);
int run_number(const invocation *call);
int run_score(const invocation *call);
int run_audit(const invocation *call);
int run_languages(const invocation *call);
int run_compile(const invocation *call);
int run_test(const invocation *call);
int run_match(const invocation *call);
int run_train(const invocation *call);

/* ---- arguments.c ---- */

/* Fills in the rest of a call that has its command and argv. Gives an exit status. */
int arguments_parse(invocation *call, int argc);

/* The last value that a flag was given, or NULL. */
const char *arguments_find(const invocation *call, const char *name);

/* Whether a switch is on. */
bool arguments_on(const invocation *call, const char *name);

/* Sets an option as a flag does: one that takes a list is added to, any other is replaced. */
sayso_status arguments_set(sayso_options *options, const char *name, const char *value,
                           sayso_error *error);

/* Makes a new set of the options that the flags set. Free it after a failure too. */
sayso_status arguments_to_options(const invocation *call, sayso_options **out, sayso_error *error);

/* ---- help.c ---- */

/* Whether it is a switch that is on, and so is typed as --no-NAME. */
bool option_is_on(const sayso_option_info *option);

/* The option's help with its default, for free(). */
char *help_of_option(const sayso_option_info *option);

void help_print_all(void);
void help_print_command(const command *c);

/* Prints words from `column` on, going on at `indent` when a line is full, and ends the line. */
void help_print_wrapped(const char *text, int column, int indent);

/* ---- progress.c ---- */

double seconds_now(void);

/* Set the first two, and zero the rest. */
typedef struct progress_bar {
    bool is_shown;
    double start_seconds;
    double drawn_seconds; /* since the start */
    size_t n_read_bytes;
} progress_bar;

/* For sayso_job_watch(), with the bar as its context. */
void progress_watch(const sayso_progress *progress, void *context);
void progress_clear(const progress_bar *bar);

/* ---- messages.c ---- */

/* Prints "sayso: " and a line to standard error. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints the error, and gives the exit status that goes with it. */
int report(const sayso_error *error);

/* The command cannot go on without memory: this exits if block is NULL, and else gives it. */
void *need(void *block);

/* Formats into a new string, for free(). */
char *new_string(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Finds the name that a mistyped word was meant to be. Set `typed`, then offer every name. */
typedef struct suggestion {
    const char *typed;
    const char *best; /* NULL while none is near */
    size_t distance;
} suggestion;

void suggestion_offer(suggestion *s, const char *name);

#endif
