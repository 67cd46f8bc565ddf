/* `sayso languages`: lists the built-in languages, or describes one. */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "cli/cli.h"

/* Counts characters, which is near enough for names in English. */
static int width_of(const char *text)
{
    int width = 0;
    for (; *text; text++)
        width += ((unsigned char)*text & 0xC0) != 0x80;
    return width;
}

static void print_row(const sayso_language_info *row, int tag_width, int name_width)
{
    printf("%-*s  %s%*s  %-8s  %s\n", tag_width, row->tag, row->name,
           name_width - width_of(row->name), "", row->coverage, row->steps);
}

static void print_table(const sayso_languages *languages)
{
    const sayso_language_info head = {"TAG", "LANGUAGE", "COVERAGE", .steps = "STEPS"};
    const sayso_language_info *row;
    int tag_width = width_of(head.tag);
    int name_width = width_of(head.name);
    for (size_t i = 0; (row = sayso_languages_at(languages, i)); i++) {
        tag_width = width_of(row->tag) > tag_width ? width_of(row->tag) : tag_width;
        name_width = width_of(row->name) > name_width ? width_of(row->name) : name_width;
    }
    print_row(&head, tag_width, name_width);
    for (size_t i = 0; (row = sayso_languages_at(languages, i)); i++)
        print_row(row, tag_width, name_width);
}

static void print_details(const sayso_language_info *language)
{
    enum { INDENT = 10 };
    printf("%s: %s\n", language->tag, language->name);
    help_print_wrapped(language->coverage, printf("coverage"), INDENT);
    help_print_wrapped(language->steps, printf("steps"), INDENT);
    help_print_wrapped(*language->classes ? language->classes : "none", printf("classes"), INDENT);
    help_print_wrapped(*language->styles ? language->styles : "none", printf("styles"), INDENT);
    if (*language->styles)
        help_print_wrapped("Choose with --style NAME=VALUE.", 0, INDENT);
}

static void print_json(const sayso_language_info *language)
{
    puts(language->json);
}

static bool answers_to(const sayso_language_info *language, const char *tag)
{
    for (const char *at = language->serves; *at; at += strspn(at, " ")) {
        size_t len = strcspn(at, " ");
        if (len == strlen(tag) && strncasecmp(at, tag, len) == 0)
            return true;
        at += len;
    }
    return strcasecmp(language->tag, tag) == 0;
}

/* Takes the tag as the steps do: en_us is en-US, and falls back to en. */
static const sayso_language_info *find(const sayso_languages *languages, const char *typed)
{
    char tag[64];
    (void)snprintf(tag, sizeof tag, "%s", typed);
    for (char *at; (at = strchr(tag, '_'));)
        *at = '-';
    for (;;) {
        const sayso_language_info *language;
        for (size_t i = 0; (language = sayso_languages_at(languages, i)); i++)
            if (answers_to(language, tag))
                return language;
        char *last_part = strrchr(tag, '-');
        if (!last_part)
            return NULL;
        *last_part = '\0';
    }
}

int run_languages(const invocation *call)
{
    sayso_error error;
    sayso_languages *languages;
    if (sayso_languages_new(&languages, &error) != SAYSO_OK)
        return report(&error);
    bool json = arguments_on(call, "json");
    const char *tag = arguments_find(call, "lang");
    const sayso_language_info *one = tag ? find(languages, tag) : NULL;
    int status = tag && !one ? EXIT_USAGE : EXIT_DONE;
    if (status != EXIT_DONE)
        complain("there is no language \"%s\"; `sayso languages` lists them", tag);
    else if (one)
        (json ? print_json : print_details)(one);
    else if (!json)
        print_table(languages);
    else
        for (size_t i = 0; (one = sayso_languages_at(languages, i)); i++)
            print_json(one);
    sayso_languages_free(languages);
    return status;
}
