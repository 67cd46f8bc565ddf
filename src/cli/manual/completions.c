/* Completions for bash and zsh. Languages are asked of the command when the user wants them. */
#include <stdio.h>
#include <string.h>

#include "cli/manual/manual.h"

#define LIST_LANGUAGES "sayso languages 2>/dev/null | sed '1d; s/ .*//'"

typedef enum value_kind { NO_VALUE, ANY_VALUE, PATH, LANGUAGE, STEPS, CHOICE } value_kind;

static value_kind kind_of(const sayso_option_info *option)
{
    const char *takes = option->argument;
    if (!takes)
        return NO_VALUE;
    if (strncmp(takes, "FILE", 4) == 0 || strcmp(takes, "FOLDER") == 0)
        return PATH;
    if (strcmp(takes, "TAG") == 0)
        return LANGUAGE;
    if (strncmp(takes, "STEP", 4) == 0)
        return STEPS;
    return strchr(takes, '|') ? CHOICE : ANY_VALUE;
}

static void print_choices(const char *choices)
{
    for (const char *at = choices; at && *at; at++)
        putchar(*at == '|' ? ' ' : *at);
}

static void print_steps(void)
{
    const command *c;
    for (size_t i = 0; (c = command_at(i)); i++)
        if (command_is_step(c))
            printf(" %s", c->name);
}

/* ---- bash ---- */

static void print_bash_command(const command *c)
{
    printf("    '%s') words='--help", c->name);
    const sayso_option_info *option;
    for (size_t i = 0; (option = sayso_option_at(i)); i++)
        if (command_uses(c, option))
            printf(" --%s%s", option_is_on(option) ? "no-" : "", option->name);
    puts("' ;;");
}

static void print_bash_value(const sayso_option_info *option)
{
    value_kind kind = kind_of(option);
    if (kind == NO_VALUE)
        return;
    printf("    --%s", option->name);
    if (option->letter)
        printf(" | -%c", option->letter);
    if (kind == PATH) {
        puts(") return ;;");
        return;
    }
    printf(") words=%s", kind == LANGUAGE ? "$(" LIST_LANGUAGES ")" : "'");
    if (kind == CHOICE)
        print_choices(option->argument);
    if (kind == STEPS)
        print_steps();
    puts(kind == LANGUAGE ? " ;;" : "' ;;");
}

/* Where it offers nothing, bash completes a file's name. */
void print_bash_completions(void)
{
    const command *c;
    printf("# bash completions for sayso\n_sayso() {\n"
           "    local word=$2 before=$3 command=${COMP_WORDS[1]} words='' listed='' name\n"
           "    local -a commands=(");
    for (size_t i = 0; (c = command_at(i)); i++)
        printf(" '%s'", c->name);
    puts(" )\n"
         "    COMPREPLY=()\n"
         "    if [[ $before == = ]]; then before=${COMP_WORDS[COMP_CWORD - 2]}; fi\n"
         "    for name in \"${commands[@]}\"; do\n"
         "        if ((COMP_CWORD == 1)); then\n"
         "            words+=\" ${name% *}\"\n"
         "        elif [[ $name == \"$command \"* ]]; then\n"
         "            if ((COMP_CWORD == 2)); then words+=\" ${name#* }\"; fi\n"
         "            if [[ $name == *\" ${COMP_WORDS[2]}\" ]]; then command=$name; fi\n"
         "        fi\n"
         "    done\n"
         "    if [[ $words ]]; then\n"
         "        mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\" | sort -u)\n"
         "        return\n"
         "    fi\n"
         "    case $command in");
    for (size_t i = 0; (c = command_at(i)); i++)
        print_bash_command(c);
    puts("    esac\n    case $before in");
    const sayso_option_info *option;
    for (size_t i = 0; (option = sayso_option_at(i)); i++)
        print_bash_value(option);
    puts("    *) [[ $word == -* ]] || return 0 ;;\n    esac\n"
         "    compopt +o default 2>/dev/null\n"
         "    if [[ $word == *,* ]]; then listed=${word%,*},; fi\n"
         "    mapfile -t COMPREPLY < <(compgen -P \"$listed\" -W \"$words\" -- \"${word##*,}\")\n"
         "}\ncomplete -o default -F _sayso sayso");
}

/* ---- zsh ---- */

/* Inside single quotes, and in a description for _arguments or _describe. */
static void print_zsh_text(const char *text)
{
    for (const char *at = text; *at; at++) {
        if (*at == '\'')
            printf("'\\'");
        else if (strchr("[]:\\", *at))
            putchar('\\');
        putchar(*at);
    }
}

/* What follows the name in a specification for _arguments. */
static void print_zsh_value(const sayso_option_info *option)
{
    putchar('[');
    print_zsh_text(option->help);
    putchar(']');
    value_kind kind = kind_of(option);
    if (kind != NO_VALUE)
        printf(":%s:", option->argument);
    if (kind == PATH) {
        printf("_files");
    } else if (kind == LANGUAGE) {
        printf("_sayso_languages");
    } else if (kind == STEPS) {
        printf("_values -s , step");
        print_steps();
    } else if (kind == CHOICE) {
        putchar('(');
        print_choices(option->argument);
        putchar(')');
    }
    puts("' \\");
}

static void print_zsh_command(const command *c)
{
    printf("'%s')\n    _arguments -S \\\n", c->name);
    const sayso_option_info *option;
    for (size_t i = 0; (option = sayso_option_at(i)); i++) {
        if (!command_uses(c, option))
            continue;
        printf("        '*--%s%s%s", option_is_on(option) ? "no-" : "", option->name,
               option->argument ? "=" : "");
        print_zsh_value(option);
        if (option->letter) {
            printf("        '*-%c%s", option->letter, option->argument ? "+" : "");
            print_zsh_value(option);
        }
    }
    printf("        '--help[show the flags and examples]'%s ;;\n",
           c->operands ? " '*:file:_files'" : "");
}

void print_zsh_completions(void)
{
    const command *c;
    puts("#compdef sayso\n\n"
         "_sayso_languages() { compadd \"$@\" -- $(" LIST_LANGUAGES ") }\n\n"
         "local -a commands kinds\ncommands=(");
    for (size_t i = 0; (c = command_at(i)); i++) {
        printf("    '%s:", c->name);
        print_zsh_text(c->summary);
        puts("'");
    }
    /* A command of two words is offered a word at a time. */
    puts(")\nif ((CURRENT == 2)); then\n"
         "    commands=(${commands/#(#b)([a-z]##) [a-z]##:/$match[1]:})\n"
         "    _describe command commands\n    return\nfi\n"
         "local command=$words[2]\n"
         "kinds=(${${(M)commands:#$command *}#$command })\n"
         "if (($#kinds)); then\n"
         "    if ((CURRENT == 3)); then\n        _describe kind kinds\n        return\n    fi\n"
         "    command+=\" $words[3]\"\n    shift words\n    ((CURRENT--))\nfi\n"
         "shift words\n((CURRENT--))\ncase $command in");
    for (size_t i = 0; (c = command_at(i)); i++)
        print_zsh_command(c);
    puts("esac");
}
