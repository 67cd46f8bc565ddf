/* The step `parse`: each line as the commands that a layered lexicon finds in it. */
#include <ctype.h>

#include "core/steps/step.h"
#include "core/text/error.h"
#include "core/text/json.h"
#include "core/text/options.h"
#include "toolkit/parse/parser.h"

typedef struct settings {
    parse_lexicon lex;
    bool explains;
} settings;

typedef struct worker {
    parser parser;
    buf answer, details, row;
} worker;

typedef enum outcome { UNDERSTOOD, NO_MATCH, UNKNOWN_WORDS } outcome;

static sayso_status open_step(const sayso_options *options, void **step, sayso_error *error)
{
    settings *s = *step = mem_new(1, sizeof *s);
    if (!s)
        return error_memory(error);
    s->explains = options_on(options, "explain");
    return parse_lexicon_read(&s->lex, options, error);
}

static void close_step(void *step)
{
    parse_lexicon_free(&((settings *)step)->lex);
    mem_free(step);
}

/* ---- Units as text ---- */

static void add_slice(buf *out, slice text)
{
    buf_add(out, text.at, text.len);
}

static slice text_of(const parser *p, const parse_unit *unit)
{
    return (slice){p->line.at + unit->start, unit->end - unit->start};
}

/* A value is in quotes if it could be taken for part of the command around it. */
static void add_value(buf *out, slice value)
{
    bool is_plain = value.len > 0;
    for (size_t i = 0; i < value.len; i++) {
        unsigned char c = (unsigned char)value.at[i];
        is_plain &= c >= 0x80 || isalnum(c) || (c && strchr(" .:%+-/_", c));
    }
    (is_plain ? add_slice : buf_add_json)(out, value);
}

static bool comes_before(slice a, slice b)
{
    int order = memcmp(a.at, b.at, a.len < b.len ? a.len : b.len);
    return order ? order < 0 : a.len < b.len;
}

/* The slot after `last`, or the first. They go by name, so that the order of the words makes no
 * difference. */
static const parse_slot *next_slot(const parser *p, const parse_meaning *m, const parse_slot *last)
{
    slice last_name = last ? parse_string(p->lex, last->name) : slice_of("");
    const parse_slot *next = NULL;
    for (size_t i = m->first_slot; i < m->first_slot + m->n_slots; i++) {
        slice name = parse_string(p->lex, p->slots.at[i].name);
        if (comes_before(last_name, name) &&
            (!next || comes_before(name, parse_string(p->lex, next->name))))
            next = &p->slots.at[i];
    }
    return next;
}

static void add_slots(buf *out, const parser *p, const parse_meaning *m)
{
    const char *separator = "";
    for (const parse_slot *slot = NULL; (slot = next_slot(p, m, slot)); separator = ", ") {
        buf_add_string(out, separator);
        add_slice(out, parse_string(p->lex, slot->name));
        buf_add_byte(out, '=');
        add_value(out, parser_text(p, slot->value));
    }
}

static bool is_command(const parser *p, const parse_unit *unit)
{
    return unit->n_meanings && unit->layer + 1 == p->lex->n_layers;
}

static bool is_unknown(const parse_unit *unit)
{
    return !unit->n_meanings && !unit->can_be_ignored;
}

/* lamp.on(room=hall), ON, <room hall>, (ignored) or ?unknown. */
static void add_unit(buf *out, const parser *p, const parse_unit *unit)
{
    if (!unit->n_meanings) {
        buf_add_byte(out, unit->can_be_ignored ? '(' : '?');
        add_slice(out, text_of(p, unit));
        buf_add(out, ")", unit->can_be_ignored);
    }
    for (size_t i = 0; i < unit->n_meanings; i++) {
        const parse_meaning *m = &p->meanings.at[unit->first_meaning + i];
        slice symbol = parse_string(p->lex, m->symbol);
        bool is_type = symbol.at[0] == '<';
        buf_add(out, "|", i > 0);
        buf_add(out, symbol.at, symbol.len - is_type);
        if (is_type) {
            buf_add_byte(out, ' ');
            add_value(out, parser_text(p, m->value));
            buf_add_byte(out, '>');
        } else if (is_command(p, unit)) {
            buf_add_byte(out, '(');
            add_slots(out, p, m);
            buf_add_byte(out, ')');
        }
    }
}

static void add_row(buf *out, const parser *p, size_t layer)
{
    for (size_t i = p->row_starts[layer]; i < p->row_starts[layer + 1]; i++) {
        buf_add(out, " ", i > p->row_starts[layer]);
        add_unit(out, p, &p->units.at[i]);
    }
}

/* ---- Answers ---- */

#define EACH_LAST_UNIT(unit, p)                                                                    \
    VEC_EACH (unit, (p)->units)                                                                    \
        if ((size_t)((unit) - (p)->units.at) >= (p)->row_starts[(p)->lex->n_layers - 1])

static outcome outcome_of(const parser *p)
{
    bool has_commands = false;
    bool has_leftovers = false;
    EACH_LAST_UNIT(unit, p)
    {
        if (is_unknown(unit))
            return UNKNOWN_WORDS;
        has_commands |= is_command(p, unit);
        has_leftovers |= !is_command(p, unit) && !unit->can_be_ignored;
    }
    return has_commands && !has_leftovers ? UNDERSTOOD : NO_MATCH;
}

static void add_answer(buf *out, const parser *p, outcome how)
{
    if (how == NO_MATCH && p->units.n)
        buf_add_string(out, "no match");
    const char *before = how == UNKNOWN_WORDS ? "unknown: " : "";
    EACH_LAST_UNIT(unit, p)
    {
        if (how == UNDERSTOOD && is_command(p, unit)) {
            buf_add_string(out, before);
            add_unit(out, p, unit);
            before = "; ";
        } else if (is_unknown(unit)) {
            buf_add_string(out, before);
            add_value(out, text_of(p, unit));
            before = ", ";
        }
    }
}

static void add_explanation(buf *out, const parser *p)
{
    for (size_t layer = 0; layer < p->lex->n_layers; layer++) {
        slice name = parse_string(p->lex, p->lex->layers[layer].name);
        buf_printf(out, "\n  %zu %.*s: ", layer + 1, (int)name.len, name.at);
        add_row(out, p, layer);
    }
}

static void add_command(json_writer *j, const parser *p, const parse_meaning *m)
{
    json_open_object(j, NULL);
    json_text(j, "command", parse_string(p->lex, m->symbol));
    json_open_object(j, "slots");
    for (const parse_slot *slot = NULL; (slot = next_slot(p, m, slot));) {
        json_key(j, parse_string(p->lex, slot->name));
        json_text(j, NULL, parser_text(p, slot->value));
    }
    json_close(j);
    json_close(j);
}

static void add_details(worker *w, outcome how)
{
    const parser *p = &w->parser;
    json_writer j = json_begin(&w->details);
    json_open_array(&j, "commands");
    EACH_LAST_UNIT(unit, p)
    {
        if (how == UNDERSTOOD && is_command(p, unit))
            add_command(&j, p, &p->meanings.at[unit->first_meaning]);
    }
    json_close(&j);
    json_open_array(&j, "unknown");
    EACH_LAST_UNIT(unit, p)
    {
        if (is_unknown(unit))
            json_text(&j, NULL, text_of(p, unit));
    }
    json_close(&j);
    json_open_array(&j, "layers");
    for (size_t layer = 0; layer < p->lex->n_layers; layer++) {
        buf_clear(&w->row);
        add_row(&w->row, p, layer);
        json_text(&j, NULL, buf_slice(&w->row));
        w->details.failed |= w->row.failed;
    }
    json_end(&j);
}

static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    const settings *s = step;
    worker *w = state;
    for (slice line; step_next_line(io, &line); step_end_line(io)) {
        if (line.len > LIMIT_PARSE_LINE_BYTES)
            break;
        sayso_status status = parser_run(&w->parser, &s->lex, line, error);
        if (status != SAYSO_OK)
            return status;
        outcome how = outcome_of(&w->parser);
        buf_clear(&w->answer);
        buf_clear(&w->details);
        add_answer(&w->answer, &w->parser, how);
        if (s->explains && w->parser.units.n)
            add_explanation(&w->answer, &w->parser);
        if (io->edits)
            add_details(w, how);
        if (w->answer.failed || w->details.failed)
            return error_memory(error);
        step_label label = {how == UNDERSTOOD ? "command" : "no-match", NULL, SAYSO_SPAN_ANSWER,
                            buf_slice(&w->details)};
        step_replace(io, io->settled + line.len, buf_slice(&w->answer), &label);
    }
    if (io->text.len - io->settled > LIMIT_PARSE_LINE_BYTES)
        return error_set(error, SAYSO_ERROR_LIMIT, "a line for parse is over %d bytes long",
                         LIMIT_PARSE_LINE_BYTES);
    return SAYSO_OK;
}

static void release(void *state)
{
    worker *w = state;
    parser_free(&w->parser);
    buf_free(&w->answer);
    buf_free(&w->details);
    buf_free(&w->row);
}

const step_type parse_step = {.name = "parse",
                              .changes_kind = true,
                              .wants_clean = true,
                              .open = open_step,
                              .close = close_step,
                              .state_size = sizeof(worker),
                              .release = release,
                              .run = run};
