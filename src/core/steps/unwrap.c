/* The step that makes one line of each hard-wrapped paragraph, so that "March\n3" is a date. */
#include "core/steps/live.h"

/* An indent deeper than this starts a line of its own, so little text is ever held back. */
enum { MAX_INDENT_BYTES = 32 };

typedef enum line_kind {
    LINE_UNKNOWN, /* too little of it has arrived */
    LINE_PROSE,
    LINE_NUMBERED, /* "3. " may start an item, or end the sentence of the line before */
    LINE_ITEM,     /* it starts a paragraph */
    LINE_APART     /* blank, a heading, a rule, a fence or a table's row */
} line_kind;

typedef struct unwrapper {
    line_kind paragraph; /* the kind of its first line */
    char last[2];        /* the last two bytes of it so far, blanks aside */
} unwrapper;

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static bool is_one_of(char c, const char *signs)
{
    return c && strchr(signs, c);
}

static size_t skip_blanks(slice text, size_t pos)
{
    for (size_t n = 0; n < MAX_INDENT_BYTES && pos < text.len && is_blank(text.at[pos]); n++)
        pos++;
    return pos;
}

/* `pos` is past the line's indent. */
static line_kind kind_of(const step_io *io, size_t pos)
{
    char head[] = "\n\n\n\n";
    size_t n = 0;
    for (; n < sizeof head - 1 && pos + n < io->text.len && io->text.at[pos + n] != '\n'; n++)
        head[n] = io->text.at[pos + n];
    if (n < sizeof head - 1 && pos + n == io->text.len && !io->final)
        return LINE_UNKNOWN;
    size_t n_digits = strspn(head, "0123456789");
    if (is_one_of(head[0], " \t\r\n|") || (head[0] == '#' && is_one_of(head[1], "# ")) ||
        (is_one_of(head[0], "-=*_`~") && head[1] == head[0] && head[2] == head[0]) ||
        (head[0] == '$' && head[1] == '$'))
        return LINE_APART;
    if ((is_one_of(head[0], "-*+>") && head[1] == ' ') || !strncmp(head, "•", strlen("•")))
        return LINE_ITEM;
    return n_digits && n_digits < 3 && is_one_of(head[n_digits], ".)") && head[n_digits + 1] == ' '
               ? LINE_NUMBERED
               : LINE_PROSE;
}

static bool goes_on(const unwrapper *u, line_kind next)
{
    if (next == LINE_NUMBERED)
        return u->paragraph == LINE_PROSE && !is_one_of(u->last[1], ".:;!?");
    return next == LINE_PROSE && u->paragraph != LINE_APART;
}

/* "twenty-\nfive" has no space in it. */
static const char *joint(const unwrapper *u)
{
    return u->last[1] == '-' && !is_one_of(u->last[0], " -") ? "" : " ";
}

/* Passes a run of blanks, and the line break after it if there is one. False if it must wait. */
static bool pass_gap(unwrapper *u, step_io *io)
{
    size_t end = skip_blanks(io->text, io->settled);
    if (end == io->text.len && !io->final)
        return false;
    if (end == io->text.len || io->text.at[end] != '\n') {
        step_keep(io, end);
        u->last[0] = u->last[1] = ' ';
        return true;
    }
    size_t start = skip_blanks(io->text, end + 1);
    line_kind next = kind_of(io, start);
    if (next == LINE_UNKNOWN)
        return false;
    if (goes_on(u, next)) {
        step_put(io, start, joint(u));
    } else {
        step_keep(io, start);
        u->paragraph = next;
    }
    return true;
}

static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    unwrapper *u = state;
    (void)step, (void)error;
    if (u->paragraph == LINE_UNKNOWN)
        u->paragraph = kind_of(io, skip_blanks(io->text, io->settled));
    while (u->paragraph != LINE_UNKNOWN && io->settled < io->text.len) {
        size_t end = io->settled;
        for (; end < io->text.len && io->text.at[end] != '\n' && !is_blank(io->text.at[end]);
             end++) {
            u->last[0] = u->last[1];
            u->last[1] = io->text.at[end];
        }
        step_keep(io, end);
        if (!pass_gap(u, io))
            break;
    }
    return SAYSO_OK;
}

static void reset(void *state)
{
    *(unwrapper *)state = (unwrapper){0};
}

const step_type unwrap_step = {.name = "unwrap",
                               .crosses_lines = true,
                               .regroups_lines = true,
                               .state_size = sizeof(unwrapper),
                               .reset = reset,
                               .run = run};
