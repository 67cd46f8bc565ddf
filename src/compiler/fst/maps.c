/* Maps and tables as transducers. Each is drawn for the way in which it will be walked, with what
 * it takes before what it gives, so that optimizing it makes a trie of either side. */
#include "compiler/fst/build.h"

reference reference_in(node *part)
{
    reference r = {.map = part};
    if (part->kind == NODE_FIELD) {
        r.name = part->text;
        r.map = part->children.at[0];
    }
    if (r.map->kind == NODE_SPECIALIZED) {
        r.features = r.map->text;
        r.map = r.map->children.at[0];
    }
    if (!r.name && r.map->kind == NODE_NAME) {
        r.name = r.map->text;
        r.is_bare = true;
    }
    return r;
}

static const machine *build_copy(builder *b, node *pattern, direction way)
{
    const machine *acceptor = build_acceptor(b, pattern);
    return way == HEARD ? heard_copy(b, acceptor) : acceptor;
}

/* Backwards, what was dropped is printed in its shortest form. */
static int draw_dropped(sketch *s, int from, const machine *acceptor)
{
    if (s->way == FORWARD)
        return draw_machine(s, from, without_output(s->b, acceptor));
    const char *shortest = shortest_string(acceptor);
    return shortest ? draw_written(s, from, slice_of(shortest)) : machine_add_state(s->m);
}

static int draw_key(sketch *s, int from, node *key)
{
    return key->kind == NODE_WRITTEN
               ? draw_written(s, from, slice_of(key->text))
               : draw_dropped(s, from, build_acceptor(s->b, key->children.at[0]));
}

/* The rank that orders a table's rows comes after what they take, where it splits no trie. */
static const machine *build_table(builder *b, const definition *d, direction way)
{
    sketch s = sketch_begin(b, way);
    dict n_rows_with_key = {0};
    size_t rank = 0;
    VEC_EACH (r, d->rows)
        VEC_EACH (key, r->keys)
            if ((*key)->kind != NODE_WRITTEN ||
                dict_entry(&n_rows_with_key, slice_of((*key)->text))->number++)
                rank = 1;
    bool is_ranked = rank;
    VEC_EACH (r, d->rows) {
        if (way != FORWARD && !r->is_one_way) {
            int state = draw_rank(&s, draw_map(&s, 0, r->spoken), rank++);
            draw_link(&s, draw_key(&s, state, r->keys.at[0]), s.end);
        } else if (way == FORWARD) {
            int state = machine_add_state(s.m);
            VEC_EACH (key, r->keys)
                draw_link(&s, draw_key(&s, 0, *key), state);
            state = is_ranked ? draw_rank(&s, state, rank++) : state;
            draw_link(&s, draw_map(&s, state, r->spoken), s.end);
        }
    }
    return sketch_finish(&s);
}

static const machine *build_definition(builder *b, node *name, direction way)
{
    definition *d = grammar_resolve(b->g, name);
    if (d->kind == DEFINE_PATTERN || d->kind == DEFINE_DICTIONARY)
        return build_copy(b, name, way);
    if (d->built[way])
        return d->built[way];
    definition_enter(d, name->at);
    if (definition_is_table(d)) {
        d->built[way] = build_table(b, d, way);
    } else if (d->kind == DEFINE_NUMBER) {
        d->built[way] = build_number(b, d, way);
    } else if (d->kind == DEFINE_IMPORT) {
        d->built[way] = build_import(b, d, way);
    } else if (d->kind == DEFINE_REWRITE) {
        d->built[FORWARD] = d->built[FORWARD] ? d->built[FORWARD] : build_rewrite(b, d);
        d->built[way] = way == FORWARD ? d->built[FORWARD] : invert(b, d->built[FORWARD], way);
    } else {
        d->built[way] = build_map(b, d->tree, way);
    }
    definition_leave(d);
    return d->built[way];
}

static feature_spec fixed_features(const builder *b, const node *n)
{
    feature_spec spec = parse_features(b->g, n->at, n->text);
    if (spec.agreeing)
        fail(n->at,
             "expected a value of \"%s\", but found \"%s\"; only a rule or a number's row "
             "can agree with a field",
             spec.agreeing->definition->name, spec.agrees_with);
    return spec;
}

/* Backwards, the ways to say one thing need no order, and without one they share their starts. */
static int draw_choice(sketch *s, int from, const node *n)
{
    bool is_ranked = s->way == FORWARD || !n->is_phrase;
    int to = machine_add_state(s->m);
    for (size_t i = 0; i < n->children.n; i++) {
        int start = is_ranked ? draw_rank(s, from, i) : from;
        draw_link(s, draw_map(s, start, n->children.at[i]), to);
    }
    return to;
}

static int draw_repeat(sketch *s, int from, const node *n)
{
    int decide = machine_add_state(s->m);
    int item = draw_rank(s, decide, n->is_lazy);
    int to = draw_rank(s, decide, !n->is_lazy);
    draw_link(s, from, n->min ? item : decide);
    draw_link(s, draw_map(s, item, n->children.at[0]), n->max < 0 ? decide : to);
    return to;
}

int draw_map(sketch *s, int from, node *n)
{
    switch (n->kind) {
    case NODE_SEQUENCE:
        VEC_EACH (child, n->children)
            from = draw_map(s, from, *child);
        return from;
    case NODE_CHOICE:
        return draw_choice(s, from, n);
    case NODE_REPEAT:
        return draw_repeat(s, from, n);
    case NODE_WRITTEN:
        return draw_written(s, from, slice_of(n->text));
    case NODE_SPOKEN:
        return draw_spoken(s, from, slice_of(n->text));
    case NODE_DROP:
        return draw_dropped(s, from, domain_of(s->b, build_map(s->b, n->children.at[0], FORWARD)));
    case NODE_ONE_WAY:
        return s->way == FORWARD ? draw_map(s, from, n->children.at[0]) : machine_add_state(s->m);
    case NODE_FEATURES: {
        feature_spec spec = fixed_features(s->b, n);
        return draw_arc(s, from, op_label(s->b, (pack_op){spec.freed, spec.keep}), 0);
    }
    case NODE_FIELD:
        fail(n->at, "expected a map, but found the field \"%s\"; fields belong in rules", n->text);
    case NODE_OPTIONAL:
        fail(n->at, "expected {rest} or a field inside [ ]; for optional words write (words|)");
    default:
        return draw_machine(s, from, build_map(s->b, n, s->way));
    }
}

const machine *build_map(builder *b, node *n, direction way)
{
    if (n->kind == NODE_NAME)
        return build_definition(b, n, way);
    if (n->kind == NODE_COPY)
        return build_copy(b, n->children.at[0], way);
    if (n->kind == NODE_COMPOSE)
        return compose_maps(b, build_map(b, n->children.at[0], way == HEARD ? INVERSE : way),
                            build_map(b, n->children.at[1], way), way);
    if (n->kind == NODE_SPECIALIZED) {
        feature_spec spec = fixed_features(b, n);
        return specialize(b, build_map(b, n->children.at[0], way), &spec);
    }
    if (!n->built[way]) {
        sketch s = sketch_begin(b, way);
        draw_link(&s, draw_map(&s, 0, n), s.end);
        place_in_hand = n->at;
        n->built[way] = sketch_finish(&s);
    }
    return n->built[way];
}
