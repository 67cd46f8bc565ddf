/* The layers of patterns. At each unit the longest match wins, and then the first in the file. All
 * paths through a layer's trie are followed at once, for at most LIMIT_PARSE_UNITS units. */
#include "toolkit/parse/parser.h"

#include "core/text/error.h"
#include "toolkit/formats/record.h"

typedef struct match {
    size_t step, end; /* its last step, and the unit after it */
    uint32_t wording;
} match;

/* The first path to reach a node has it. */
static void add_path(parser *p, parse_move step)
{
    uint32_t n_nodes = key_set_size(&p->nodes);
    if (key_set_add(&p->nodes, &step.node, sizeof step.node) != n_nodes)
        return;
    p->failed |=
        p->nodes.failed || !VEC_PUSH(p->steps, step) || !VEC_PUSH(p->paths, p->steps.n - 1);
}

static void extend(parser *p, size_t from, const parse_unit *unit)
{
    parse_move old = p->steps.at[from];
    for (size_t i = unit->first_meaning; i < unit->first_meaning + unit->n_meanings; i++) {
        uint32_t node = old.node;
        if (parse_follow(p->lex, &node, p->meanings.at[i].symbol))
            add_path(p, (parse_move){from, node, i, unit->start, unit->end});
    }
    VEC_EACH (symbol, p->lex->free_texts) {
        uint32_t node = old.node;
        if (parse_follow(p->lex, &node, *symbol))
            add_path(p, (parse_move){from, node, SIZE_MAX, unit->start, unit->end});
    }
    /* Free text goes on, but does not end in "please". */
    bool takes_text = old.before != SIZE_MAX && old.meaning == SIZE_MAX && !unit->can_be_ignored;
    old.end = takes_text ? unit->end : old.end;
    if (takes_text || (unit->can_be_ignored && old.before != SIZE_MAX))
        add_path(p, old);
}

static match find_match(parser *p, size_t layer, size_t first)
{
    match best = {.wording = PARSE_NONE};
    p->steps.n = p->paths.n = 0;
    key_set_clear(&p->nodes);
    add_path(p, (parse_move){.before = SIZE_MAX, .node = p->lex->layers[layer].root});
    size_t open = 0;
    for (size_t i = first; i < p->row_starts[layer] && i - first < LIMIT_PARSE_UNITS &&
                           open < p->paths.n && !p->failed;
         i++) {
        key_set_clear(&p->nodes);
        for (size_t n = p->paths.n; open < n; open++)
            extend(p, p->paths.at[open], &p->units.at[i]);
        for (size_t j = open; j < p->paths.n; j++) {
            const parse_move *step = &p->steps.at[p->paths.at[j]];
            uint32_t wording = p->lex->endings.at[step->node];
            if (wording != PARSE_NONE && step->end == p->units.at[i].end &&
                (best.end <= i || wording < best.wording))
                best = (match){p->paths.at[j], i + 1, wording};
        }
    }
    return best;
}

/* Adds the values of a match's slots, in the order of its pattern. */
static void fill_slots(parser *p, const match *m)
{
    const parse_move *parts[LIMIT_PARSE_UNITS];
    size_t n = 0;
    for (const parse_move *s = &p->steps.at[m->step]; s->before != SIZE_MAX;
         s = &p->steps.at[s->before])
        parts[n++] = s;
    const uint32_t *name = p->lex->slots.at + p->lex->wordings.at[m->wording].first_slot;
    for (; n--; name++) {
        const parse_move *s = parts[n];
        if (*name == PARSE_NONE)
            continue;
        parse_text value = s->meaning == SIZE_MAX
                               ? parser_keep(p, (slice){p->line.at + s->start, s->end - s->start})
                               : p->meanings.at[s->meaning].value;
        p->failed |= !VEC_PUSH(p->slots, (parse_slot){*name, value});
    }
}

static void add_value_again(parser *p, parse_text value)
{
    if (p->values.len + value.len <= LIMIT_PARSE_VALUES_BYTES && buf_reserve(&p->values, value.len))
        buf_add(&p->values, p->values.at + value.start, value.len);
    else
        p->is_too_long = !p->values.failed;
}

/* Without a template, the value is that of each slot, with spaces between them. */
static parse_text make_value(parser *p, uint32_t template, size_t first_slot)
{
    size_t start = p->values.len;
    for (size_t i = first_slot; template == PARSE_NONE && i < p->slots.n; i++) {
        buf_add(&p->values, " ", i > first_slot);
        add_value_again(p, p->slots.at[i].value);
    }
    slice text = template == PARSE_NONE ? (slice){"", 0} : parse_string(p->lex, template);
    for (size_t pos = 0; pos < text.len; pos++) {
        if (text.at[pos] != '<') {
            pos += text.at[pos] == '\\' && pos + 1 < text.len;
            buf_add_byte(&p->values, text.at[pos]);
            continue;
        }
        slice name = {text.at + pos + 1, text.len - pos - 1};
        name.len = parse_find_sign(name, ">");
        pos += name.len + 1;
        for (size_t i = first_slot; i < p->slots.n; i++)
            if (slice_equals(parse_string(p->lex, p->slots.at[i].name), record_trim(name)))
                add_value_again(p, p->slots.at[i].value);
    }
    return (parse_text){start, p->values.len - start};
}

static parse_unit make_unit(parser *p, size_t layer, size_t first, const match *m)
{
    const parse_wording *w = &p->lex->wordings.at[m->wording];
    parse_unit unit = {p->units.at[first].start,
                       p->units.at[m->end - 1].end,
                       p->meanings.n,
                       0,
                       layer,
                       .can_be_ignored = w->symbol == PARSE_NONE};
    if (unit.can_be_ignored)
        return unit;
    parse_meaning meaning = {w->symbol, .first_slot = p->slots.n};
    fill_slots(p, m);
    meaning.n_slots = p->slots.n - meaning.first_slot;
    if (parse_string(p->lex, w->symbol).at[0] == '<')
        meaning.value = make_value(p, w->value, meaning.first_slot);
    p->failed |= !VEC_PUSH(p->meanings, meaning);
    unit.n_meanings = 1;
    return unit;
}

static void run_layer(parser *p, size_t layer)
{
    for (size_t i = p->row_starts[layer - 1]; i < p->row_starts[layer] && !p->failed;) {
        match m = find_match(p, layer, i);
        parse_unit unit = m.wording == PARSE_NONE ? p->units.at[i] : make_unit(p, layer, i, &m);
        p->failed |= !VEC_PUSH(p->units, unit);
        i = m.wording == PARSE_NONE ? i + 1 : m.end;
    }
}

sayso_status parser_run(parser *p, const parse_lexicon *lex, slice line, sayso_error *error)
{
    p->lex = lex;
    p->line = line;
    p->units.n = p->meanings.n = p->slots.n = 0;
    p->failed = p->is_too_long = false;
    buf_clear(&p->values);
    sayso_status status = parser_cut_words(p, error);
    for (size_t layer = 1; status == SAYSO_OK && layer < lex->n_layers; layer++) {
        p->row_starts[layer] = p->units.n;
        run_layer(p, layer);
    }
    p->row_starts[lex->n_layers] = p->units.n;
    if (status == SAYSO_OK && p->is_too_long)
        return error_set(error, SAYSO_ERROR_LIMIT, "the values of the line are over %d MB long",
                         LIMIT_PARSE_VALUES_BYTES >> 20);
    return status == SAYSO_OK && (p->failed || p->values.failed) ? error_memory(error) : status;
}

void parser_free(parser *p)
{
    VEC_FREE(p->units);
    VEC_FREE(p->meanings);
    VEC_FREE(p->slots);
    buf_free(&p->values);
    VEC_FREE(p->steps);
    VEC_FREE(p->paths);
    key_set_free(&p->nodes);
    classifier_free(&p->classifier);
    hearer_free(&p->hearer);
    buf_free(&p->spoken);
    VEC_FREE(p->seams);
}
