/* Machines made from other machines, arc by arc. */
#include "compiler/fst/build.h"

typedef struct change change;

/* Draws what becomes of one arc of the old machine, whose states keep their numbers plus 2. */
typedef void arc_changer(const change *c, sketch *s, int from, machine_arc arc);

/* Compared by its bytes, so it has no padding. */
struct change {
    arc_changer *apply;
    const machine *m, *other;
    feature_set named, keep;
    size_t way;
};

enum { FIRST_STATE = 2 };

static machine *apply(builder *b, const change *c)
{
    sketch s = sketch_begin(b, (direction)c->way);
    int n_states = machine_n_states(c->m);
    for (int state = 0; state < n_states; state++)
        machine_add_state(s.m);
    if (machine_start(c->m) >= 0)
        draw_link(&s, 0, FIRST_STATE + machine_start(c->m));
    for (int state = 0; state < n_states; state++) {
        size_t n;
        const machine_arc *arcs = machine_arcs(c->m, state, &n);
        for (size_t i = 0; i < n; i++) {
            machine_arc arc = arcs[i];
            arc.next += FIRST_STATE;
            c->apply(c, &s, FIRST_STATE + state, arc);
        }
        if (machine_is_final(c->m, state))
            draw_link(&s, FIRST_STATE + state, s.end);
    }
    return s.m;
}

static const machine *derive(builder *b, change c)
{
    machine *m = dict_get(&b->derived, KEY_OF(c));
    if (!m) {
        m = optimize(apply(b, &c));
        dict_entry(&b->derived, KEY_OF(c))->pointer = m;
    }
    return m;
}

/* ---- Composition ---- */

static void spell_output(const change *c, sketch *s, int from, machine_arc arc)
{
    (void)c;
    if ((arc.out & LABEL_KIND) == LABEL_STRING) {
        slice text = s->b->strings.at[arc.out - LABEL_STRING];
        for (size_t i = 0; i + 1 < text.len; i++, arc.in = 0)
            from = draw_arc(s, from, arc.in, (unsigned char)text.at[i]);
        arc.out = (unsigned char)text.at[text.len - 1];
    }
    machine_add_arc(s->m, from, arc.in, arc.out, arc.next);
}

/* Ranks and operations of the second machine wait on its output side, where nothing must match. */
static void move_marks_out(const change *c, sketch *s, int from, machine_arc arc)
{
    (void)c;
    bool is_mark = arc.in >= LABEL_RANK;
    machine_add_arc(s->m, from, is_mark ? 0 : arc.in, is_mark ? arc.in : arc.out, arc.next);
}

static void move_marks_in(const change *c, sketch *s, int from, machine_arc arc)
{
    (void)c;
    bool is_mark = arc.out >= LABEL_RANK && arc.out < LABEL_STRING;
    machine_add_arc(s->m, from, is_mark ? arc.out : arc.in, is_mark ? 0 : arc.out, arc.next);
}

const machine *compose_maps(builder *b, const machine *first, const machine *second, direction way)
{
    change key = {.m = way == FORWARD ? first : second, .other = way == FORWARD ? second : first};
    machine *m = dict_get(&b->derived, KEY_OF(key));
    if (m)
        return m;
    machine *left = apply(b, &(change){.apply = spell_output, .m = key.m});
    machine *right = apply(b, &(change){.apply = move_marks_out, .m = key.other});
    machine *both = machine_compose(left, right);
    m = optimize(apply(b, &(change){.apply = move_marks_in, .m = both}));
    machine_free(left);
    machine_free(right);
    machine_free(both);
    return dict_entry(&b->derived, KEY_OF(key))->pointer = m;
}

const machine *restrict_written(builder *b, const machine *m, const machine *acceptor,
                                direction way)
{
    return compose_maps(b, acceptor, m, way);
}

/* ---- Features ---- */

static void fix_features(const change *c, sketch *s, int from, machine_arc arc)
{
    if ((arc.in & LABEL_KIND) == LABEL_OP) {
        pack_op op = s->b->ops.at[arc.in - LABEL_OP];
        if (!grammar_allows(s->b->g, features_and(op.keep, c->keep)))
            return;
        arc.in = op_label(
            s->b, (pack_op){features_without(op.free, c->named), features_or(op.keep, c->named)});
    }
    machine_add_arc(s->m, from, arc.in, arc.out, arc.next);
}

/* A rank that has lost all its rivals decides nothing. */
static void drop_lone_rank(const change *c, sketch *s, int from, machine_arc arc)
{
    size_t n_arcs;
    machine_arcs(c->m, from - FIRST_STATE, &n_arcs);
    bool is_lone = (arc.in & LABEL_KIND) == LABEL_RANK && n_arcs == 1;
    machine_add_arc(s->m, from, is_lone ? 0 : arc.in, arc.out, arc.next);
}

const machine *specialize(builder *b, const machine *m, const feature_spec *spec)
{
    m = derive(b,
               (change){.apply = fix_features, .m = m, .named = spec->named, .keep = spec->keep});
    return derive(b, (change){.apply = drop_lone_rank, .m = m});
}

/* ---- Inversion and projection ---- */

static void turn_round(const change *c, sketch *s, int from, machine_arc arc)
{
    machine_add_arc(s->m, from, c->way == HEARD ? heard_byte(arc.out) : arc.out, arc.in, arc.next);
}

const machine *invert(builder *b, const machine *m, direction way)
{
    m = derive(b, (change){.apply = spell_output, .m = m});
    return derive(b, (change){.apply = turn_round, .m = m, .way = way});
}

static void hear_copied_byte(const change *c, sketch *s, int from, machine_arc arc)
{
    int heard = heard_byte(arc.in);
    size_t n;
    const machine_arc *siblings = machine_arcs(c->m, from - FIRST_STATE, &n);
    for (size_t i = 0; heard != arc.in && i < n; i++)
        if (siblings[i].in == heard)
            return;
    if (arc.in == '-')
        machine_add_arc(s->m, from, '-', '-', arc.next);
    else
        machine_add_arc(s->m, from, heard, arc.out, arc.next);
}

const machine *heard_copy(builder *b, const machine *acceptor)
{
    return derive(b, (change){.apply = hear_copied_byte, .m = acceptor});
}

static void keep_input(const change *c, sketch *s, int from, machine_arc arc)
{
    (void)c;
    int byte = is_byte_label(arc.in) ? arc.in : 0;
    machine_add_arc(s->m, from, byte, byte, arc.next);
}

const machine *domain_of(builder *b, const machine *m)
{
    return derive(b, (change){.apply = keep_input, .m = m});
}

static void erase_output(const change *c, sketch *s, int from, machine_arc arc)
{
    (void)c;
    machine_add_arc(s->m, from, arc.in, 0, arc.next);
}

static void erase_input(const change *c, sketch *s, int from, machine_arc arc)
{
    (void)c;
    machine_add_arc(s->m, from, is_byte_label(arc.in) ? 0 : arc.in, arc.out, arc.next);
}

const machine *without_output(builder *b, const machine *m)
{
    return derive(b, (change){.apply = erase_output, .m = m});
}

const machine *without_written(builder *b, const machine *m, direction way)
{
    return way == FORWARD ? derive(b, (change){.apply = erase_input, .m = m})
                          : without_output(b, m);
}

const char *shortest_string(const machine *acceptor)
{
    if (machine_start(acceptor) < 0)
        return NULL;
    const char **reached_by = allocate((size_t)machine_n_states(acceptor), sizeof *reached_by);
    VEC(int) queue = {0};
    PUSH(queue, machine_start(acceptor));
    reached_by[machine_start(acceptor)] = "";
    for (size_t i = 0; !machine_is_final(acceptor, queue.at[i]); i++) {
        size_t n;
        const machine_arc *arcs = machine_arcs(acceptor, queue.at[i], &n);
        const char *here = reached_by[queue.at[i]];
        for (size_t j = 0; j < n; j++) {
            const char **there = &reached_by[arcs[j].next];
            if (!*there)
                PUSH(queue, arcs[j].next);
            if (!*there || (strlen(*there) == strlen(here) + 1 &&
                            strcmp(format("%s%c", here, arcs[j].in), *there) < 0))
                *there = format("%s%c", here, arcs[j].in);
        }
    }
    size_t first_final = 0;
    while (!machine_is_final(acceptor, queue.at[first_final]))
        first_final++;
    return reached_by[queue.at[first_final]];
}
