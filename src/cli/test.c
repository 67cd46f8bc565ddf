/* `sayso test`: runs files of examples. */
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/example.h"

/* A pipeline that rows with the same steps and options share. */
typedef struct setup {
    struct setup *next;
    char *key;
    sayso_pipeline *pipeline;
    sayso_result *result;
} setup;

typedef struct tester {
    const invocation *call;
    size_t n_passed, n_failed;

    /* Of the file being run. */
    const char *name;
    size_t line;
    char *folder; /* its language, or NULL if the flags choose */
    setup *setups;
    bool abandoned;
} tester;

static sayso_status make_options(const tester *t, const char *pairs, sayso_options **out,
                                 sayso_error *error)
{
    sayso_status status = arguments_to_options(t->call, out, error);
    if (status == SAYSO_OK && t->folder)
        status = sayso_options_set(*out, "lang", t->folder, error);
    char *copy = need(strdup(pairs));
    char *rest = copy;
    for (char *value; status == SAYSO_OK && (value = strsep(&rest, " "));) {
        const char *name = strsep(&value, "=");
        if (*name || value)
            status = arguments_set(*out, name, value ? value : "true", error);
    }
    free(copy);
    return status;
}

static void free_setups(setup *s)
{
    for (setup *next; s; s = next) {
        next = s->next;
        sayso_result_free(s->result);
        sayso_pipeline_free(s->pipeline);
        free(s->key);
        free(s);
    }
}

/* NULL on failure. */
static sayso_result *find_result(tester *t, const char *steps, const char *pairs,
                                 sayso_error *error)
{
    char *key = new_string("%s\t%s", steps, pairs);
    for (setup *s = t->setups; s; s = s->next) {
        if (strcmp(s->key, key) == 0) {
            free(key);
            return s->result;
        }
    }
    setup *s = need(calloc(1, sizeof *s));
    s->key = key;
    sayso_options *options;
    bool made = make_options(t, pairs, &options, error) == SAYSO_OK &&
                sayso_pipeline_new(steps, options, &s->pipeline, error) == SAYSO_OK &&
                sayso_result_new(s->pipeline, &s->result, error) == SAYSO_OK;
    sayso_options_free(options);
    if (!made) {
        free_setups(s);
        return NULL;
    }
    s->next = t->setups;
    t->setups = s;
    return s->result;
}

/* Whether the steps turn the input into what is expected, or into something that starts so. */
static bool gives(tester *t, const example *e, const char *steps, example_text input,
                  example_text expected, bool whole)
{
    sayso_error error;
    sayso_result *result = find_result(t, steps, e->options, &error);
    if (!result || sayso_run(result, input.at, input.len, &error) != SAYSO_OK) {
        printf("%s:%zu: %s\n", t->name, t->line, error.message);
        /* Every other row would say the same. */
        t->abandoned = !result && !*e->options && error.status != SAYSO_ERROR_USAGE && !t->setups;
        if (t->abandoned)
            printf("%s: the rest is not run; -l or --pack chooses the language\n", t->name);
        return false;
    }
    example_text actual;
    actual.at = sayso_result_text(result, &actual.len);
    if ((whole ? actual.len == expected.len : actual.len >= expected.len) &&
        memcmp(actual.at, expected.at, expected.len) == 0)
        return true;
    printf("%s:%zu: %s%s%s\n", t->name, t->line, steps, *e->options ? " " : "", e->options);
    example_print("input:", input);
    example_print("expected:", expected);
    example_print("actual:", actual);
    return false;
}

static bool check_answers(tester *t, const example *e, const char *answer)
{
    size_t len = e->input.len + 1 + e->expected.len;
    char *pair = need(malloc(len));
    memcpy(pair, e->input.at, e->input.len);
    pair[e->input.len] = '\t';
    memcpy(pair + e->input.len + 1, e->expected.at, e->expected.len);
    bool passed = gives(t, e, "check", (example_text){pair, len},
                        (example_text){answer, strlen(answer)}, false);
    free(pair);
    return passed;
}

static bool passes(tester *t, const example *e)
{
    if (strcmp(e->kind, "accept") == 0)
        return check_answers(t, e, "ok");
    if (strcmp(e->kind, "reject") == 0)
        return check_answers(t, e, "fixed");
    if (strcmp(e->kind, "both") != 0)
        return gives(t, e, e->kind, e->input, e->expected, true);
    bool speaks = gives(t, e, "speak", e->input, e->expected, true);
    return !t->abandoned && gives(t, e, "write", e->expected, e->input, true) && speaks;
}

static void run_row(tester *t, const char *text, size_t len)
{
    char *row = memcpy(need(malloc(len + 1)), text, len + 1);
    example e;
    const char *fault = example_parse(row, len, &e);
    if (fault)
        printf("%s:%zu: %s\n", t->name, t->line, fault);
    if (fault || (e.kind && !passes(t, &e)))
        t->n_failed++;
    else if (e.kind)
        t->n_passed++;
    free(row);
}

/* The name of the folder that a file is in, for free(); NULL if it has none. */
static char *folder_of(const char *path)
{
    char *copy = need(strdup(path));
    char *resolved = realpath(dirname(copy), NULL);
    char *name = resolved ? need(strdup(strrchr(resolved, '/') + 1)) : NULL;
    free(resolved);
    free(copy);
    return name;
}

static void run_file(tester *t, const char *path)
{
    bool is_stdin = strcmp(path, "-") == 0;
    bool chosen = arguments_find(t->call, "lang") || arguments_find(t->call, "pack") ||
                  arguments_find(t->call, "script-pack");
    t->name = is_stdin ? "standard input" : path;
    t->folder = is_stdin || chosen ? NULL : folder_of(path);
    t->setups = NULL;
    t->abandoned = false;

    sayso_error error;
    sayso_reader *reader;
    sayso_status status = sayso_reader_open(path, t->call->options, &reader, &error);
    for (t->line = 1; status == SAYSO_OK && !t->abandoned; t->line++) {
        const char *text;
        size_t len;
        status = sayso_reader_next(reader, &text, &len, &error);
        if (!text)
            break;
        run_row(t, text, len);
    }
    if (status != SAYSO_OK) {
        report(&error);
        t->n_failed++;
    }
    sayso_reader_free(reader);
    free_setups(t->setups);
    free(t->folder);
}

int run_test(const invocation *call)
{
    tester t = {.call = call};
    for (size_t i = 0; i < call->n_arguments; i++)
        if (!call->arguments[i].option)
            run_file(&t, call->arguments[i].value);
    if (!t.name)
        run_file(&t, "-");
    if (!t.n_passed && !t.n_failed)
        complain("there are no examples to run");
    printf("%zu passed, %zu failed\n", t.n_passed, t.n_failed);
    return t.n_passed && !t.n_failed ? EXIT_DONE : EXIT_FAILED;
}
