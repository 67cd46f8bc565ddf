/* Shapes: patterns as deterministic automata whose labels are character classes and tables. */
#include <stdlib.h>

#include "compiler/pack/packer.h"
#include "core/text/utf8.h"

/* A class is its number plus 1. An arc with a rule's label leaves each state where it matches. */
enum {
    LABEL_TABLE = 1000,
    LABEL_LOOKUP = LABEL_TABLE + LIMIT_PATTERN_TABLES,
    LABEL_RULE = LABEL_LOOKUP + LIMIT_PATTERN_TABLES
};

enum { MAX_SHAPES = 131072 };

typedef struct shaper {
    packer *p;
    shape_draft draft;
    VEC(charset *) sets;
    table_mask tables[2];                         /* those read leftwards, and rightwards */
    bool *first_classes[2][LIMIT_PATTERN_TABLES]; /* by side and table, once known */
    machine *m;
    pack_side side;
    bool may_look_up;
} shaper;

uint32_t request_shape(packer *p, place at, const char *pattern, pack_side side)
{
    side = side == PACK_LEFT ? PACK_LEFT : PACK_RIGHT;
    struct dict_entry *entry = dict_entry(&p->tickets, slice_of(format("%d%s", side, pattern)));
    if (!entry->number) {
        PUSH(p->shape_requests, (shape_request){parse_pattern(p->b.g, at, pattern), side});
        entry->number = p->shape_requests.n;
    }
    return (uint32_t)entry->number;
}

static definition *enter_named(const shaper *s, const node *name)
{
    definition *d = grammar_resolve_in_pattern(s->p->b.g, name, s->may_look_up);
    definition_enter(d, name->at);
    return d;
}

static void collect_sets(shaper *s, const node *n)
{
    if (n->kind == NODE_SET && !n->set->is_in_shape) {
        n->set->is_in_shape = true;
        PUSH(s->sets, n->set);
    }
    VEC_EACH (child, n->children)
        collect_sets(s, *child);
    if (n->kind != NODE_NAME)
        return;
    definition *d = enter_named(s, n);
    if (d->tree)
        collect_sets(s, d->tree);
    VEC_EACH (r, d->rows)
        VEC_EACH (key, r->keys)
            collect_sets(s, *key);
    definition_leave(d);
}

/* ---- Drawing ---- */

static int draw(shaper *s, int from, const node *n);

static void link_states(const shaper *s, int from, int label, int to)
{
    machine_add_arc(s->m, from, label, label, to);
}

static int draw_table(shaper *s, int from, definition *d, place at)
{
    int to = machine_add_state(s->m);
    bool has_words = false;
    VEC_EACH (r, d->rows) {
        VEC_EACH (key, r->keys) {
            if ((*key)->kind == NODE_COPY)
                link_states(s, draw(s, from, *key), 0, to);
            has_words = has_words || (*key)->kind == NODE_WRITTEN;
        }
    }
    if (has_words) {
        uint32_t number = table_number(s->p, d, at);
        table_mask_add(&s->tables[s->side], number);
        link_states(s, from, LABEL_TABLE + (int)number, to);
    }
    return to;
}

static int draw_repeat(shaper *s, int from, const node *n)
{
    int to = machine_add_state(s->m);
    for (int i = 0; i < (n->max < 0 ? n->min : n->max); i++) {
        if (i >= n->min)
            link_states(s, from, 0, to);
        from = draw(s, from, n->children.at[0]);
    }
    link_states(s, from, 0, to);
    if (n->max >= 0)
        return to;
    int end = machine_add_state(s->m);
    link_states(s, draw(s, to, n->children.at[0]), 0, to);
    link_states(s, to, 0, end);
    return end;
}

static int draw(shaper *s, int from, const node *n)
{
    if (n->kind == NODE_REPEAT)
        return draw_repeat(s, from, n);
    if (n->kind == NODE_NAME) {
        definition *d = grammar_resolve(s->p->b.g, n);
        if (d->kind == DEFINE_DICTIONARY) {
            int to = machine_add_state(s->m);
            link_states(s, from, LABEL_LOOKUP + (int)lookup_number(s->p, n), to);
            return to;
        }
        return d->tree ? draw(s, from, d->tree) : draw_table(s, from, d, n->at);
    }
    if (n->kind == NODE_SET || n->kind == NODE_CHOICE) {
        int to = machine_add_state(s->m);
        for (size_t i = 0; n->set && i < n->set->classes.n; i++)
            link_states(s, from, n->set->classes.at[i] + 1, to);
        VEC_EACH (child, n->children)
            link_states(s, draw(s, from, *child), 0, to);
        return to;
    }
    for (size_t i = 0; i < n->children.n; i++)
        from = draw(s, from, n->children.at[s->side == PACK_LEFT ? n->children.n - 1 - i : i]);
    return from;
}

static machine *build_shape(shaper *s, const node *pattern, pack_side side, size_t rule)
{
    place_in_hand = pattern->at;
    s->m = machine_new();
    s->side = side;
    int end = machine_add_state(s->m);
    machine_set_final(s->m, end);
    link_states(s, draw(s, 0, pattern), LABEL_RULE + (int)rule, end);
    return machine_optimize(s->m);
}

/* ---- Packing ---- */

static int by_value(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* Adds a row to the draft. Until link_rows(), its moves hold the numbers of shapes. */
static uint32_t add_row(shaper *s, const uint32_t *moves)
{
    packer *p = s->p;
    uint32_t offset = (uint32_t)s->draft.moves.n;
    uint32_t n_classes = p->info.at->n_classes;
    uint8_t columns[UINT8_MAX + 1];
    PUSH(s->draft.moves, (uint32_t)s->draft.shapes.n);
    PUSH(s->draft.moves, 0);
    for (uint32_t i = 0; i < n_classes; i++) {
        size_t at = offset + PACK_ROW_MOVES;
        while (at < s->draft.moves.n && s->draft.moves.at[at] != moves[i])
            at++;
        if (at == s->draft.moves.n)
            PUSH(s->draft.moves, moves[i]);
        columns[i] = (uint8_t)(at - offset - PACK_ROW_MOVES);
    }
    struct dict_entry *entry = dict_entry(&p->column_offsets, (slice){(char *)columns, n_classes});
    if (!entry->number) {
        entry->number = p->columns.n + 1;
        for (uint32_t i = 0; i < n_classes; i++)
            PUSH(p->columns, columns[i]);
    }
    s->draft.moves.at[offset + PACK_ROW_COLUMNS] = (uint32_t)entry->number - 1;
    return offset;
}

static void link_rows(shaper *s, uint32_t first_shape)
{
    size_t end = s->draft.moves.n;
    for (size_t shape = s->draft.shapes.n; shape-- > first_shape;) {
        size_t offset = s->draft.shapes.at[shape].move >> PACK_MOVE_FLAG_BITS;
        for (uint32_t *move = s->draft.moves.at + offset + PACK_ROW_MOVES;
             move < s->draft.moves.at + end; move++)
            *move =
                s->draft.shapes.at[*move >> PACK_MOVE_FLAG_BITS].move | (*move & PACK_MOVE_TABLES);
        end = offset;
    }
}

/* For each class, whether a key of a table may start with it. What folds may stand for anything. */
static const bool *first_classes(shaper *s, uint32_t table)
{
    const packer *p = s->p;
    if (s->first_classes[s->side][table])
        return s->first_classes[s->side][table];
    bool *firsts = s->first_classes[s->side][table] = allocate(UINT8_MAX + 1, sizeof *firsts);
    for (uint32_t i = 0; i < p->info.at->n_classes; i++)
        firsts[i] = p->info.at->class_flags[i] & PACK_CHAR_FOLDS;
    VEC_EACH (r, p->tables.at[table]->rows) {
        VEC_EACH (key, r->keys) {
            const char *text = (*key)->text;
            if (!text || !*text)
                continue;
            size_t pos = s->side == PACK_LEFT ? strlen(text) : 0;
            firsts[packed_class(p, pos ? utf8_previous(text, &pos) : utf8_next(text, &pos))] = true;
        }
    }
    return firsts;
}

/* Adds the pairs for the arcs that ask a dictionary, and flags the moves that a word may start
 * with. */
static uint16_t add_lookups(shaper *s, const machine_arc *arcs, size_t n, uint32_t base,
                            uint32_t *moves)
{
    uint16_t n_lookups = 0;
    for (size_t i = 0; i < n; i++) {
        const machine_arc *arc = &arcs[i];
        if (arc->in < LABEL_LOOKUP || arc->in >= LABEL_RULE)
            continue;
        PUSH(s->draft.lists, (uint32_t)arc->in - LABEL_LOOKUP);
        PUSH(s->draft.lists, base + (uint32_t)arc->next);
        n_lookups++;
    }
    for (uint32_t i = PACK_LINE_BREAK + 1; n_lookups && i < s->p->info.at->n_classes; i++)
        moves[i] |= PACK_MOVE_TABLES;
    return n_lookups;
}

static void pack_shape_state(shaper *s, const machine *m, int state, uint32_t base)
{
    packer *p = s->p;
    size_t n;
    const machine_arc *arcs = machine_arcs(m, state, &n);
    uint32_t moves[UINT8_MAX + 1] = {0};
    pack_shape shape = {.tables.first = (uint32_t)s->draft.lists.n};
    table_mask tables = {0};
    for (size_t i = 0; i < n; i++) {
        uint32_t next = base + (uint32_t)arcs[i].next;
        uint32_t table = (uint32_t)arcs[i].in - LABEL_TABLE;
        if (arcs[i].in < LABEL_TABLE) {
            moves[arcs[i].in - 1] |= next << PACK_MOVE_FLAG_BITS;
        } else if (arcs[i].in < LABEL_LOOKUP) {
            table_mask_add(&tables, table);
            PUSH(s->draft.lists, table);
            PUSH(s->draft.lists, next);
            shape.tables.n++;
            const bool *firsts = first_classes(s, table);
            for (uint32_t j = 0; j < p->info.at->n_classes; j++)
                moves[j] |= firsts[j] ? PACK_MOVE_TABLES : 0;
        }
    }
    shape.n_lookups = add_lookups(s, arcs, n, base, moves);
    shape.rules.first = (uint32_t)s->draft.lists.n;
    for (size_t i = 0; i < n; i++)
        if (arcs[i].in >= LABEL_RULE)
            PUSH(s->draft.lists, (uint32_t)arcs[i].in - LABEL_RULE);
    shape.rules.n = (uint32_t)s->draft.lists.n - shape.rules.first;
    if (shape.rules.n)
        qsort(s->draft.lists.at + shape.rules.first, shape.rules.n, sizeof *s->draft.lists.at,
              by_value);
    shape.table_set = add_table_set(p, &tables, false);
    shape.move = add_row(s, moves) << PACK_MOVE_FLAG_BITS | (shape.rules.n ? PACK_MOVE_ACCEPTS : 0);
    PUSH(s->draft.shapes, shape);
}

static uint32_t pack_machine(shaper *s, machine *m, place at)
{
    uint32_t base = (uint32_t)s->draft.shapes.n;
    int n_states = machine_n_states(m);
    if (base + (size_t)n_states > MAX_SHAPES)
        fail(at, "the patterns need over %d states; use + in place of long counted repeats",
             MAX_SHAPES);
    for (int state = 0; state < n_states; state++)
        pack_shape_state(s, m, state, base);
    link_rows(s, base);
    uint32_t start = machine_start(m) < 0 ? 0 : base + (uint32_t)machine_start(m);
    machine_free(m);
    return start;
}

uint32_t packed_move(const packer *p, uint32_t shape, unsigned char_class)
{
    const uint32_t *from = pack_row(p->moves.at, p->shapes.at[shape].move);
    return pack_row(p->moves.at, pack_row_move(from, p->columns.at, char_class))[PACK_ROW_SHAPE];
}

static uint32_t pack_rule_shapes(shaper *s)
{
    machine *all = machine_new();
    int end = machine_add_state(all);
    machine_set_final(all, end);
    for (size_t i = 0; i < s->p->rule_patterns.n; i++) {
        machine *one = build_shape(s, s->p->rule_patterns.at[i], PACK_RIGHT, i);
        machine_splice(all, 0, one, end);
        machine_free(one);
    }
    return pack_machine(s, machine_optimize(all), (place){s->p->b.g->files.at[0], 0});
}

void pack_shapes(packer *p)
{
    shaper s = {.p = p, .side = PACK_RIGHT};
    VEC_EACH (pattern, p->rule_patterns)
        collect_sets(&s, *pattern);
    s.may_look_up = true;
    VEC_EACH (request, p->shape_requests)
        collect_sets(&s, request->pattern);
    pack_classes(p, s.sets.at, s.sets.n);

    pack_machine(&s, machine_new(), (place){0}); /* shape 0 */
    p->info.at->shape = pack_rule_shapes(&s);
    uint32_t *shapes = allocate(p->shape_requests.n + 1, sizeof *shapes);
    for (size_t i = 0; i < p->shape_requests.n; i++) {
        const shape_request *r = &p->shape_requests.at[i];
        shapes[i + 1] = pack_machine(&s, build_shape(&s, r->pattern, r->side, 0), r->pattern->at);
        /* To a hint, shape 0 means "always", so one that cannot match gets a dead end of its own.
         */
        if (!shapes[i + 1])
            shapes[i + 1] = pack_machine(&s, machine_new(), r->pattern->at);
    }
    uint32_t *numbers = merge_shapes(p, &s.draft);
    p->info.at->shape = numbers[p->info.at->shape];
    for (size_t i = 0; i <= p->shape_requests.n; i++)
        shapes[i] = numbers[shapes[i]];
    mem_free(numbers);
    VEC_EACH (condition, p->conditions)
        condition->shape = shapes[condition->shape];
    VEC_EACH (hint, p->hints)
        hint->shape = shapes[hint->shape];
    VEC_EACH (rule, p->rules)
        rule->keep_dot = shapes[rule->keep_dot];
    for (pack_rule *rule = p->info.at->user_rules; rule < p->info.at->user_rules + 2; rule++)
        rule->keep_dot = shapes[rule->keep_dot];
    for (pack_side side = PACK_LEFT; side <= PACK_RIGHT; side++)
        p->info.at->lexicon_roots[side] =
            pack_lexicon(p, side == PACK_LEFT ? &s.tables[side] : NULL, side);
    for (size_t table = 0; table < p->tables.n; table++) {
        mem_free(s.first_classes[PACK_LEFT][table]);
        mem_free(s.first_classes[PACK_RIGHT][table]);
    }
    mem_free(shapes);
    VEC_FREE(s.sets);
}
