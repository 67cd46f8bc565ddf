/* Patterns as acceptors of bytes. */
#include "compiler/fst/build.h"

static int draw_pattern(sketch *s, int from, node *n);

static bool has_any(const USet *set, int32_t first, int32_t last)
{
    USet *range = uset_open(first, last);
    bool found = uset_containsSome(set, range);
    uset_close(range);
    return found;
}

typedef struct utf8_sketch {
    sketch s;
    const USet *set;
    int any_trail[4]; /* states from which any 0 to 3 trail bytes end a character */
} utf8_sketch;

/* Draws one byte, after which n_trail more choose among the code points from `base` on. */
static void draw_byte(utf8_sketch *u, int from, int byte, int32_t base, int n_trail, int32_t least)
{
    int32_t last = base + (1 << 6 * n_trail) - 1;
    if (last < least || base > 0x10FFFF)
        return;
    if (base >= least && last <= 0x10FFFF && uset_containsRange(u->set, base, last)) {
        machine_add_arc(u->s.m, from, byte, byte, u->any_trail[n_trail]);
    } else if (n_trail && has_any(u->set, base, last)) {
        int next = draw_arc(&u->s, from, byte, byte);
        for (int i = 0; i < 64; i++)
            draw_byte(u, next, 0x80 + i, base + (i << 6 * (n_trail - 1)), n_trail - 1, least);
    }
}

static const machine *build_set(builder *b, charset *set)
{
    static const struct {
        int first_lead, n_leads;
        int32_t least;
    } lengths[] = {{0, 128, 1}, {0xC0, 32, 0x80}, {0xE0, 16, 0x800}, {0xF0, 5, 0x10000}};
    if (set->acceptor)
        return set->acceptor;
    utf8_sketch u = {sketch_begin(b, FORWARD), set->members, {0}};
    for (int n_trail = 0; n_trail < 4; n_trail++) {
        u.any_trail[n_trail] = n_trail ? machine_add_state(u.s.m) : u.s.end;
        for (int byte = 0x80; n_trail && byte < 0xC0; byte++)
            machine_add_arc(u.s.m, u.any_trail[n_trail], byte, byte, u.any_trail[n_trail - 1]);
        for (int i = 0; i < lengths[n_trail].n_leads; i++)
            draw_byte(&u, 0, lengths[n_trail].first_lead + i, i << 6 * n_trail, n_trail,
                      lengths[n_trail].least);
    }
    return set->acceptor = sketch_finish(&u.s);
}

static const machine *build_keys(builder *b, const definition *table)
{
    sketch s = sketch_begin(b, FORWARD);
    VEC_EACH (r, table->rows) {
        VEC_EACH (key, r->keys) {
            int state = 0;
            if ((*key)->kind == NODE_COPY)
                state = draw_pattern(&s, 0, (*key)->children.at[0]);
            for (const char *c = (*key)->text; c && *c; c++)
                state = draw_arc(&s, state, (unsigned char)*c, (unsigned char)*c);
            draw_link(&s, state, s.end);
        }
    }
    return sketch_finish(&s);
}

static const machine *build_named(builder *b, const node *name)
{
    definition *d = grammar_resolve_in_pattern(b->g, name, false);
    if (!d->acceptor) {
        /* A table may say its own keys, as in {drop /{table}/}, so only a pattern is a circle. */
        if (d->kind == DEFINE_PATTERN)
            definition_enter(d, name->at);
        d->acceptor = d->kind == DEFINE_PATTERN ? build_acceptor(b, d->tree) : build_keys(b, d);
        if (d->kind == DEFINE_PATTERN)
            definition_leave(d);
    }
    return d->acceptor;
}

static int draw_repeat(sketch *s, int from, const node *n)
{
    const machine *item = build_acceptor(s->b, n->children.at[0]);
    place_in_hand = n->at;
    int to = machine_add_state(s->m);
    int n_copies = n->max >= 0 ? n->max : n->min > 1 ? n->min : 1;
    for (int i = 0; i < n_copies; i++) {
        if (i >= n->min)
            draw_link(s, from, to);
        int start = draw_arc(s, from, 0, 0);
        from = draw_machine(s, start, item);
        if (n->max < 0 && i + 1 == n_copies)
            draw_link(s, from, start);
    }
    draw_link(s, from, to);
    return to;
}

static int draw_pattern(sketch *s, int from, node *n)
{
    if (n->kind == NODE_SET || n->kind == NODE_NAME)
        return draw_machine(s, from, build_acceptor(s->b, n));
    if (n->kind == NODE_REPEAT)
        return draw_repeat(s, from, n);
    if (n->kind == NODE_CHOICE) {
        int to = machine_add_state(s->m);
        VEC_EACH (child, n->children)
            draw_link(s, draw_pattern(s, from, *child), to);
        return to;
    }
    VEC_EACH (child, n->children)
        from = draw_pattern(s, from, *child);
    return from;
}

const machine *build_acceptor(builder *b, node *pattern)
{
    if (pattern->kind == NODE_SET)
        return build_set(b, pattern->set);
    if (pattern->kind == NODE_NAME)
        return build_named(b, pattern);
    if (!pattern->built[FORWARD]) {
        if (pattern->is_being_built)
            fail(pattern->at, "this pattern is made of itself");
        pattern->is_being_built = true;
        sketch s = sketch_begin(b, FORWARD);
        draw_link(&s, draw_pattern(&s, 0, pattern), s.end);
        place_in_hand = pattern->at;
        pattern->built[FORWARD] = sketch_finish(&s);
    }
    return pattern->built[FORWARD];
}

static const machine *selection_pattern(builder *b, const feature *f, size_t index)
{
    const line *l = &f->definition->body.at[index];
    const char *rest = l->text;
    take_word(&rest);
    return build_acceptor(b, parse_pattern(b->g, l->at, rest));
}

const machine *build_selection(builder *b, const feature *f, size_t index)
{
    slice key = slice_of(format("selection %s %zu", f->definition->name, index));
    const machine *m = dict_get(&b->derived, key);
    if (!m) {
        m = selection_pattern(b, f, index);
        for (size_t earlier = 0; earlier < index; earlier++)
            m = machine_subtract(m, build_selection(b, f, earlier));
        dict_entry(&b->derived, key)->pointer = (void *)m;
    }
    return m;
}

const machine *build_selector(builder *b, const feature *f)
{
    slice key = slice_of(format("selector %s", f->definition->name));
    const machine *m = dict_get(&b->derived, key);
    if (!m) {
        sketch s = sketch_begin(b, FORWARD);
        for (size_t i = 0; i < f->values.n; i++) {
            int state = draw_machine(&s, 0, without_output(b, build_selection(b, f, i)));
            pack_op op = {.keep = feature_fixed(f, i, every_value())};
            machine_add_arc(s.m, state, op_label(b, op), 0, s.end);
        }
        m = sketch_finish(&s);
        dict_entry(&b->derived, key)->pointer = (void *)m;
    }
    return m;
}
