/* A row of a file of examples. docs/reference/cli.md describes the format. */
#ifndef SAYSO_CLI_EXAMPLE_H
#define SAYSO_CLI_EXAMPLE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct example_text {
    const char *at;
    size_t len;
} example_text;

typedef struct example {
    const char *kind; /* NULL for a comment or a blank line */
    example_text input, expected;
    const char *options;
} example;

/* Takes a row apart in place. Gives NULL, or what is wrong with it. */
const char *example_parse(char *row, size_t len, example *out);

/* Prints a line with the text as a row would hold it, so that invisible characters show. */
void example_print(const char *label, example_text text);

#endif
