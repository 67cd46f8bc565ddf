/* Shapes: patterns as deterministic automata whose labels are character classes and tables. */
#include <stdlib.h>

#include "compiler/packer.h"

/* A class is its number plus 1. An arc with a rule's label leaves each state where it matches. */
enum { LABEL_TABLE = 1000, LABEL_RULE = 2000 };

typedef struct shaper {
    packer *p;
    VEC(charset *) sets;
    pack_table_set tables[2]; /* those read leftwards, and rightwards */
    machine *m;
    pack_side side;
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
    definition *d = grammar_resolve(s->p->b.g, name);
    if (d->kind != DEFINE_PATTERN && !definition_is_table(d))
        fail(name->at, "expected a pattern, table or words, but \"%s\" is a map", d->name);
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
        s->tables[s->side].bits[number / 64] |= (uint64_t)1 << number % 64;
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

static bool is_notable(const machine *m, int state)
{
    size_t n;
    const machine_arc *arcs = machine_arcs(m, state, &n);
    for (size_t i = 0; i < n; i++)
        if (arcs[i].in >= LABEL_TABLE)
            return true;
    return false;
}

static void pack_shape_state(packer *p, const machine *m, int state, uint32_t base,
                             const bool *notable)
{
    size_t n;
    const machine_arc *arcs = machine_arcs(m, state, &n);
    size_t first_move = p->moves.n;
    pack_shape shape = {.tables.first = (uint32_t)p->lists.n};
    pack_table_set tables = {0};
    for (uint32_t i = 0; i < p->info.at->n_classes; i++)
        PUSH(p->moves, 0);
    for (size_t i = 0; i < n; i++) {
        uint32_t next = base + (uint32_t)arcs[i].next;
        uint32_t table = (uint32_t)arcs[i].in - LABEL_TABLE;
        if (arcs[i].in < LABEL_TABLE) {
            p->moves.at[first_move + (size_t)arcs[i].in - 1] =
                (uint16_t)(next | (notable[arcs[i].next] ? PACK_SHAPE_NOTABLE : 0));
        } else if (arcs[i].in < LABEL_RULE) {
            tables.bits[table / 64] |= (uint64_t)1 << table % 64;
            PUSH(p->lists, table);
            PUSH(p->lists, next);
            shape.tables.n++;
        }
    }
    shape.rules.first = (uint32_t)p->lists.n;
    for (size_t i = 0; i < n; i++)
        if (arcs[i].in >= LABEL_RULE)
            PUSH(p->lists, (uint32_t)arcs[i].in - LABEL_RULE);
    shape.rules.n = (uint32_t)p->lists.n - shape.rules.first;
    if (shape.rules.n)
        qsort(p->lists.at + shape.rules.first, shape.rules.n, sizeof *p->lists.at, by_value);
    shape.table_set = add_table_set(p, &tables);
    PUSH(p->shapes, shape);
}

static uint32_t pack_machine(packer *p, machine *m, place at)
{
    uint32_t base = (uint32_t)p->shapes.n;
    int n_states = machine_n_states(m);
    if (base + (size_t)n_states > PACK_SHAPE_NOTABLE)
        fail(at, "the patterns need over %d states; use + in place of long counted repeats",
             PACK_SHAPE_NOTABLE);
    bool *notable = allocate((size_t)n_states, sizeof *notable);
    for (int state = 0; state < n_states; state++)
        notable[state] = is_notable(m, state);
    for (int state = 0; state < n_states; state++)
        pack_shape_state(p, m, state, base, notable);
    uint32_t start = machine_start(m) < 0 ? 0 : base + (uint32_t)machine_start(m);
    mem_free(notable);
    machine_free(m);
    return start;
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
    return pack_machine(s->p, machine_optimize(all), (place){s->p->b.g->files.at[0], 0});
}

void pack_shapes(packer *p)
{
    shaper s = {.p = p};
    VEC_EACH (pattern, p->rule_patterns)
        collect_sets(&s, *pattern);
    VEC_EACH (request, p->shape_requests)
        collect_sets(&s, request->pattern);
    pack_classes(p, s.sets.at, s.sets.n);

    pack_machine(p, machine_new(), (place){0}); /* shape 0 */
    p->info.at->shape = pack_rule_shapes(&s);
    uint32_t *shapes = allocate(p->shape_requests.n + 1, sizeof *shapes);
    for (size_t i = 0; i < p->shape_requests.n; i++) {
        const shape_request *r = &p->shape_requests.at[i];
        shapes[i + 1] = pack_machine(p, build_shape(&s, r->pattern, r->side, 0), r->pattern->at);
        /* To a hint, shape 0 means "always", so one that cannot match gets a dead end of its own.
         */
        if (!shapes[i + 1])
            shapes[i + 1] = pack_machine(p, machine_new(), r->pattern->at);
    }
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
    mem_free(shapes);
    VEC_FREE(s.sets);
}
