/* `--far`: a grammar's maps as ordinary weighted transducers over bytes. Features are multiplied
 * into the states, so only paths that agree are left, and the order of arcs becomes weights. */
#include <math.h>
#include <stdlib.h>

#include "compiler/openfst/far.h"
#include "compiler/pack/packer.h"

enum {
    MAX_WEIGHT = 4096,      /* of one arc, or nearly, so that sums of floats stay exact */
    STYLE_WEIGHT = 1 << 16, /* for leaving the default style */
    MAX_EMPTY_ARCS = 64,    /* followed, and */
    MAX_PAIRS = 200000      /* searched, to tell whether two arcs can take the same input */
};

/* Both are compared by their bytes, so they have no padding. */
typedef struct position {
    feature_set features;
    int64_t state;
} position;

typedef struct state_pair {
    int first, second;
} state_pair;

typedef struct exporter {
    packer *p;
    const machine *m;
    dict numbers; /* of positions, plus 1 */
    /* For each number, the heaviest way to the end: -1 if all leave the default style, which
     * outweighs anything, and -INFINITY if there is none. */
    VEC(float) heaviest;
    dict pairs;      /* the last search that met each */
    VEC(bool) found; /* for each search, whether it found a common input */
    VEC(far_arc) arcs;
    buf text;
} exporter;

/* An arc that leads somewhere, with the weight of the heaviest path through it. */
typedef struct rival {
    machine_arc arc;
    float heaviest;
} rival;

static bool is_possible(const exporter *e, feature_set features)
{
    return grammar_allows(e->p->b.g, features);
}

static int byte_of(const machine_arc *arc)
{
    return is_byte_label(arc->in) ? arc->in : 0;
}

/* Whether some input leads from both states to the end. In doubt, it does. */
static bool share_input(exporter *e, state_pair start)
{
    size_t last = dict_entry(&e->pairs, KEY_OF(start))->number;
    if (last && !e->found.at[last - 1])
        return false;
    VEC(state_pair) stack = {0};
    PUSH(stack, start);
    PUSH(e->found, false);
    bool found = false;
    for (size_t n_pairs = 0; stack.n && !found; n_pairs++) {
        state_pair at = stack.at[--stack.n];
        struct dict_entry *entry = dict_entry(&e->pairs, KEY_OF(at));
        if (entry->number && !e->found.at[entry->number - 1])
            continue;
        entry->number = e->found.n;
        found = at.first == at.second || n_pairs > MAX_PAIRS ||
                (machine_is_final(e->m, at.first) && machine_is_final(e->m, at.second));
        size_t n[2];
        const machine_arc *first = machine_arcs(e->m, at.first, &n[0]);
        const machine_arc *second = machine_arcs(e->m, at.second, &n[1]);
        for (size_t j = 0; j < n[1]; j++)
            if (!byte_of(&second[j]))
                PUSH(stack, (state_pair){at.first, second[j].next});
        for (size_t i = 0; i < n[0]; i++) {
            if (!byte_of(&first[i]))
                PUSH(stack, (state_pair){first[i].next, at.second});
            for (size_t j = 0; byte_of(&first[i]) && j < n[1]; j++)
                if (first[i].in == second[j].in)
                    PUSH(stack, (state_pair){first[i].next, second[j].next});
        }
    }
    VEC_FREE(stack);
    return e->found.at[e->found.n - 1] = found;
}

/* The same for two arcs of one state. A NULL arc stands for ending there. */
static bool compete(exporter *e, const machine_arc *a, const machine_arc *b, int depth)
{
    if (a && b && byte_of(a) == byte_of(b))
        return share_input(e, (state_pair){a->next, b->next});
    const machine_arc *empty = a && !byte_of(a) ? a : b;
    const machine_arc *other = empty == a ? b : a;
    if (!empty || byte_of(empty))
        return false;
    if (depth == MAX_EMPTY_ARCS || (!other && machine_is_final(e->m, empty->next)))
        return true;
    size_t n;
    for (const machine_arc *next = machine_arcs(e->m, empty->next, &n); n--; next++)
        if (compete(e, next, other, depth + 1))
            return true;
    return false;
}

/* An arc outweighs every path through the earlier arcs that could take the same input. So the
 * lightest path for an input is the first that the walker would find. */
static float weight_after(exporter *e, const rival *earlier, size_t n, const machine_arc *arc)
{
    float weight = 0;
    for (size_t i = 0; i < n; i++)
        if (earlier[i].heaviest >= weight && compete(e, &earlier[i].arc, arc, 0))
            weight = earlier[i].heaviest + 1;
    return fminf(weight, (float)(MAX_WEIGHT + n));
}

static int add_state(exporter *e)
{
    PUSH(e->heaviest, 0);
    return (int)e->heaviest.n - 1;
}

/* Spells the output label out, an arc for each byte. */
static void add_arc(exporter *e, far_arc arc)
{
    e->text.len = 0;
    add_label_text(&e->p->b, arc.out, &e->text);
    for (size_t i = 0; i + 1 < e->text.len; i++) {
        int inner = add_state(e);
        PUSH(e->arcs, (far_arc){arc.from, arc.in, (unsigned char)e->text.at[i], inner, arc.weight});
        arc = (far_arc){.from = inner, .next = arc.next};
    }
    arc.out = e->text.len ? (unsigned char)e->text.at[e->text.len - 1] : 0;
    PUSH(e->arcs, arc);
}

/* Adds a position and all that follow it, once, and gives its number. */
static int add_position(exporter *e, position at)
{
    struct dict_entry *entry = dict_entry(&e->numbers, KEY_OF(at));
    if (entry->number)
        return (int)entry->number - 1;
    int from = add_state(e);
    entry->number = (size_t)from + 1;

    feature_set style = e->p->info.at->default_style;
    size_t n;
    machine_arc *arcs = arcs_by_preference(e->m, (int)at.state, &n);
    VEC(rival) rivals = {0};
    float heaviest = -INFINITY;
    for (const machine_arc *arc = arcs; n--; arc++) {
        pack_op op = e->p->b.ops.at[(arc->in & LABEL_KIND) == LABEL_OP ? arc->in - LABEL_OP : 0];
        position to = {features_and(features_or(at.features, op.free), op.keep), arc->next};
        int next = is_possible(e, to.features) ? add_position(e, to) : -1;
        if (next < 0 || isinf(e->heaviest.at[next]))
            continue;
        float weight = weight_after(e, rivals.at, rivals.n, arc);
        bool leaves_style = is_possible(e, features_and(at.features, style)) &&
                            !is_possible(e, features_and(to.features, style));
        rival r = {*arc, leaves_style ? -1 : e->heaviest.at[next]};
        r.heaviest += r.heaviest < 0 ? 0 : weight;
        PUSH(rivals, r);
        heaviest = fmaxf(heaviest, r.heaviest);
        weight += leaves_style ? STYLE_WEIGHT : 0;
        add_arc(e, (far_arc){from, byte_of(arc), arc->out, next, weight});
    }
    if (machine_is_final(e->m, (int)at.state)) {
        float weight = weight_after(e, rivals.at, rivals.n, NULL);
        PUSH(e->arcs, (far_arc){from, 0, 0, FAR_FINAL, weight});
        heaviest = fmaxf(heaviest, weight);
    }
    e->heaviest.at[from] = heaviest;
    VEC_FREE(rivals);
    mem_free(arcs);
    return from;
}

static far_fst export_map(packer *p, const char *name, const machine *m)
{
    exporter e = {.p = p, .m = m};
    add_position(&e, (position){p->b.g->all_values, machine_start(m)});
    finish_text(&e.text);
    return (far_fst){
        .name = name, .n_states = (int)e.heaviest.n, .arcs = e.arcs.at, .n_arcs = e.arcs.n};
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const far_fst *)a)->name, ((const far_fst *)b)->name);
}

slice packer_export(packer *p)
{
    VEC(far_fst) fsts = {0};
    VEC_EACH (entry, p->b.g->definitions) {
        const definition *d = *entry;
        if (d->is_dropped)
            continue;
        bool is_numeral = d->kind == DEFINE_NUMERAL;
        const machine *m = is_numeral ? build_map(&p->b, d->tree, FORWARD) : d->built[FORWARD];
        if (m && machine_start(m) >= 0)
            PUSH(fsts, export_map(p, format("%s%s", is_numeral ? "numeral." : "", d->name), m));
    }
    if (!fsts.n)
        fail((place){p->b.g->files.at[0], 0}, "no rule or numeral uses a map, so none is exported");
    qsort(fsts.at, fsts.n, sizeof *fsts.at, by_name);
    slice bytes;
    bytes.at = far_write(fsts.at, fsts.n, &bytes.len);
    return bytes;
}
