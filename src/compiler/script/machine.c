/* The automaton of a job: its lines side by side, made deterministic and minimal.
 *
 * A path ends with an arc that names its row. In a rewrite that arc stands in place of the last
 * character, so that no state has to remember which rows have just ended: that would take six times
 * as many. */
#include "compiler/script/script.h"

static int draw_any(const script_builder *s, sketch *k, int from, int to)
{
    for (int label = 1; label <= (int)s->machine->n_classes; label++)
        machine_add_arc(k->m, from, label, label, to);
    return to;
}

/* Any n characters, or with n negative any text; and then a pattern, if there is one. */
static const machine *any_then(script_builder *s, int n, node *pattern)
{
    sketch k = sketch_begin(&s->b, FORWARD);
    int state = n < 0 ? draw_any(s, &k, 0, 0) : 0;
    for (int i = 0; i < n; i++)
        state = draw_any(s, &k, state, machine_add_state(k.m));
    if (pattern)
        state = draw_machine(&k, state, build_acceptor(&s->b, pattern));
    draw_link(&k, state, k.end);
    return sketch_finish(&k);
}

/* A bit for each length of the strings that a pattern matches. */
static unsigned lengths_from(const machine *m, int state, unsigned depth, unsigned *seen, place at)
{
    if (depth > LIMIT_ROW_CHARS)
        fail(at, "a match and its \"before\" have at most %d characters each", LIMIT_ROW_CHARS);
    if (seen[state] >> depth & 1)
        return 0;
    seen[state] |= 1U << depth;
    size_t n_arcs;
    const machine_arc *arcs = machine_arcs(m, state, &n_arcs);
    unsigned lengths = (unsigned)machine_is_final(m, state) << depth;
    for (size_t i = 0; i < n_arcs; i++)
        lengths |= lengths_from(m, arcs[i].next, depth + 1, seen, at);
    return lengths;
}

/* An acceptor split by the length of its strings. NULL where there are none. */
typedef struct by_length {
    const machine *of[LIMIT_ROW_CHARS + 1];
} by_length;

static by_length split_by_length(script_builder *s, const machine *m, place at)
{
    by_length split = {0};
    unsigned *seen = allocate((size_t)machine_n_states(m) + 1, sizeof *seen);
    unsigned lengths = machine_start(m) < 0 ? 0 : lengths_from(m, machine_start(m), 0, seen, at);
    mem_free(seen);
    for (int n = 0; n <= LIMIT_ROW_CHARS; n++) {
        if (lengths == 1U << n)
            split.of[n] = m;
        else if (lengths >> n & 1)
            split.of[n] = machine_optimize(machine_compose(m, any_then(s, n, NULL)));
    }
    return split;
}

static by_length right_contexts(script_builder *s, const script_line *l)
{
    node *pattern = l->before ? l->before : l->not_before;
    by_length split =
        split_by_length(s, pattern ? build_acceptor(&s->b, pattern) : any_then(s, 0, NULL), l->at);
    if (!l->not_before)
        return split;
    for (int n = 0; n <= LIMIT_ROW_CHARS; n++)
        if ((split.of[n] != NULL) != (n == 1))
            fail(l->at, "expected \"not-before\" to match single characters");
    split.of[1] = machine_subtract(any_then(s, 1, NULL), split.of[1]);
    return split;
}

static void draw_accept(script_builder *s, sketch *k, int from, script_row made, char *last_classes)
{
    PUSH(s->p->rows, made);
    PUSH(s->last_classes, last_classes);
    int label = (int)(s->machine->n_classes + s->last_classes.n);
    machine_add_arc(k->m, from, label, label, k->end);
}

/* Draws an acceptor whose strings have one length, with a row for each way to its end. */
static void draw_ending(script_builder *s, sketch *k, int from, const machine *m, script_row made)
{
    int base = machine_n_states(k->m);
    for (int state = 0; state < machine_n_states(m); state++)
        machine_add_state(k->m);
    draw_link(k, from, base + machine_start(m));
    for (int state = 0; state < machine_n_states(m); state++) {
        size_t n_arcs;
        const machine_arc *arcs = machine_arcs(m, state, &n_arcs);
        bool is_last = n_arcs && machine_is_final(m, arcs->next);
        char *last_classes = is_last ? allocate(s->machine->n_classes, 1) : NULL;
        for (size_t i = 0; i < n_arcs; i++) {
            if (is_last)
                last_classes[arcs[i].in - 1] = 1;
            else
                machine_add_arc(k->m, base + state, arcs[i].in, arcs[i].in, base + arcs[i].next);
        }
        if (is_last)
            draw_accept(s, k, base + state, made, last_classes);
    }
}

static void check_match(const script_builder *s, const script_line *l, const machine *match, int n)
{
    if (!n)
        fail(l->at, "expected a match of at least one character");
    for (uint32_t i = 0; i < l->row.items.n; i++)
        if (s->p->items.at[l->row.items.first + i].position > (uint32_t)n)
            fail(l->at, "the output names a character past the end of the match");
    for (int state = 0; state < machine_n_states(match); state++) {
        size_t n_arcs;
        const machine_arc *arcs = machine_arcs(match, state, &n_arcs);
        for (size_t i = 0; i < n_arcs; i++)
            if (arcs[i].in == PACK_LINE_BREAK + 1)
                fail(l->at, "expected ^ and $ only in conditions");
    }
}

/* A line becomes a row for each length of its match, the longest first, and of what follows. */
static void draw_rewrite(script_builder *s, sketch *k, int anywhere, const script_line *l)
{
    int from = anywhere;
    if (l->not_after)
        from = draw_machine(
            k, 0, machine_subtract(any_then(s, -1, l->after), any_then(s, -1, l->not_after)));
    else if (l->after)
        from = draw_machine(k, anywhere, build_acceptor(&s->b, l->after));
    by_length matches = split_by_length(s, build_acceptor(&s->b, l->match), l->at);
    by_length aheads = right_contexts(s, l);
    for (int n = LIMIT_ROW_CHARS; n >= 0; n--) {
        if (!matches.of[n])
            continue;
        check_match(s, l, matches.of[n], n);
        script_row made = l->row;
        made.n_matched = (uint8_t)n;
        if (aheads.of[0])
            draw_ending(s, k, from, matches.of[n], made);
        while (++made.n_ahead <= LIMIT_ROW_CHARS)
            if (aheads.of[made.n_ahead])
                draw_ending(s, k, draw_machine(k, from, matches.of[n]), aheads.of[made.n_ahead],
                            made);
    }
}

const machine *script_build_machine(script_builder *s)
{
    sketch k = sketch_begin(&s->b, FORWARD);
    int anywhere = draw_arc(&k, 0, 0, 0);
    draw_any(s, &k, anywhere, anywhere);
    VEC_EACH (l, s->lines) {
        if (s->job == SCRIPT_SPLIT)
            draw_accept(s, &k, draw_machine(&k, 0, build_acceptor(&s->b, l->match)),
                        (script_row){.rule = l->row.rule, .n_matched = 1},
                        allocate(s->machine->n_classes, 1));
        else
            draw_rewrite(s, &k, anywhere, l);
    }
    s->machine->rows =
        (pack_range){(uint32_t)(s->p->rows.n - s->last_classes.n), (uint32_t)s->last_classes.n};
    return sketch_finish(&k);
}
