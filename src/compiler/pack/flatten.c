/* Turning a machine into a pack's states and arcs. Chains become single arcs, runs of bytes become
 * ranges, ranks become the order of arcs, and each state learns what input can still succeed. */
#include <stdlib.h>

#include "compiler/pack/packer.h"

typedef struct flattener {
    packer *p;
    const machine *m;
    direction way;
    place at;
    uint32_t base;    /* the pack's number for the first state */
    uint32_t *number; /* for each state of the machine, its number in the pack, or 0 */
    VEC(int) queue;
    buf in, out;
} flattener;

static uint32_t number_of(flattener *f, int state)
{
    if (!f->number[state]) {
        f->number[state] = f->base + (uint32_t)f->queue.n;
        PUSH(f->queue, state);
    }
    return f->number[state];
}

/* A heard space may take nothing, so it cannot be an arc's first byte. */
static bool takes_byte(const flattener *f, int label)
{
    return is_byte_label(label) && !(f->way == HEARD && label == ' ');
}

/* Adds one arc's labels to the chain. False, with nothing added, if they do not fit in it. */
static bool absorb(flattener *f, const machine_arc *arc, pack_op *op)
{
    size_t out_len = f->out.len;
    add_label_text(&f->p->b, arc->out, &f->out);
    bool is_op = (arc->in & LABEL_KIND) == LABEL_OP;
    pack_op next = f->p->b.ops.at[is_op ? arc->in - LABEL_OP : 0];
    if (f->out.len > UINT8_MAX || f->in.len == UINT8_MAX ||
        features_any(features_without(next.free, op->keep))) {
        f->out.len = out_len;
        return false;
    }
    *op = (pack_op){features_or(op->free, next.free), features_and(op->keep, next.keep)};
    if (is_byte_label(arc->in))
        buf_add_byte(&f->in, (char)arc->in);
    return true;
}

static pack_arc chain_from(flattener *f, machine_arc first)
{
    pack_arc arc = {0};
    pack_op op = f->p->b.ops.at[0];
    if (takes_byte(f, first.in)) {
        arc.low = arc.high = (uint8_t)first.in;
        arc.copies = first.out == first.in;
        first.out = arc.copies ? 0 : first.out;
        first.in = 0;
    }
    f->in.len = f->out.len = 0;
    int state = first.next;
    absorb(f, &first, &op);
    for (size_t n; !machine_is_final(f->m, state);) {
        const machine_arc *next = machine_arcs(f->m, state, &n);
        if (n != 1 || !absorb(f, next, &op))
            break;
        state = next->next;
    }
    arc.next = number_of(f, state);
    arc.n_in = (uint8_t)f->in.len;
    arc.n_out = (uint8_t)f->out.len;
    arc.op = (uint16_t)op_number(&f->p->b, op);
    buf_add(&f->in, f->out.at, f->out.len);
    arc.text = packer_bytes(f->p, buf_slice(&f->in));
    return arc;
}

/* Bytes first, so that the longest key is tried first; then ranks, in order; then the rest. */
static int by_preference(const void *a, const void *b)
{
    const machine_arc *x = a;
    const machine_arc *y = b;
    unsigned first = (unsigned)x->in - 1;
    unsigned second = (unsigned)y->in - 1;
    return first != second ? (first > second) - (first < second) : x->out - y->out;
}

machine_arc *arcs_by_preference(const machine *m, int state, size_t *n)
{
    const machine_arc *arcs = machine_arcs(m, state, n);
    machine_arc *sorted = allocate(*n, sizeof *sorted);
    for (size_t i = 0; i < *n; i++)
        sorted[i] = arcs[i];
    qsort(sorted, *n, sizeof *sorted, by_preference);
    return sorted;
}

static bool extends(const pack_arc *range, const pack_arc *arc)
{
    return range->high && range->high + 1 == arc->low && range->next == arc->next &&
           range->text == arc->text && range->n_in == arc->n_in && range->op == arc->op &&
           range->copies == arc->copies;
}

static void add_state(flattener *f, int state)
{
    packer *p = f->p;
    size_t n;
    machine_arc *sorted = arcs_by_preference(f->m, state, &n);
    size_t first = p->arcs.n;
    for (int with_byte = 1; with_byte >= 0; with_byte--) {
        for (size_t i = 0; i < n; i++) {
            if (takes_byte(f, sorted[i].in) != with_byte)
                continue;
            pack_arc arc = chain_from(f, sorted[i]);
            if (p->arcs.n > first && extends(&p->arcs.at[p->arcs.n - 1], &arc))
                p->arcs.at[p->arcs.n - 1].high = arc.high;
            else
                PUSH(p->arcs, arc);
        }
    }
    mem_free(sorted);
    uint8_t n_ranged = 0;
    while (n_ranged < UINT8_MAX && first + n_ranged < p->arcs.n &&
           p->arcs.at[first + n_ranged].high)
        n_ranged++;
    if (p->arcs.n - first > UINT16_MAX)
        fail(f->at, "a map has at most %d alternatives at one point", UINT16_MAX);
    PUSH(p->states, (pack_state){.first_arc = (uint32_t)first,
                                 .n_arcs = (uint16_t)(p->arcs.n - first),
                                 .n_ranged = n_ranged,
                                 .is_final = machine_is_final(f->m, state)});
}

/* The first bytes that an arc can take itself. *may_be_empty says whether it can take none. */
static uint32_t firsts_of(const flattener *f, const pack_arc *arc, bool *may_be_empty)
{
    uint32_t firsts = 0;
    *may_be_empty = !arc->high;
    for (unsigned byte = arc->low; arc->high && byte <= arc->high; byte++)
        firsts |= 1U << byte % 32;
    for (unsigned i = 0; *may_be_empty && i < arc->n_in; i++) {
        unsigned char byte = (unsigned char)f->p->strings.at[arc->text + i];
        firsts |= 1U << byte % 32;
        *may_be_empty = !takes_byte(f, byte);
    }
    return firsts;
}

static uint32_t longer_by(uint32_t lengths, unsigned n)
{
    uint64_t moved = (uint64_t)lengths << (n < 32 ? n : 32);
    return (uint32_t)moved | (moved >> 31 ? 1U << 31 : 0);
}

/* A heard path may stop anywhere, so its lengths tell nothing. */
static void look_ahead(const flattener *f)
{
    packer *p = f->p;
    for (bool changed = true; changed;) {
        changed = false;
        for (pack_state *s = p->states.at + p->states.n; s-- > p->states.at + f->base;) {
            uint32_t lengths = f->way == HEARD ? UINT32_MAX : s->is_final;
            uint32_t firsts = f->way == HEARD && s->is_final ? UINT32_MAX : 0;
            for (const pack_arc *arc = p->arcs.at + s->first_arc;
                 arc < p->arcs.at + s->first_arc + s->n_arcs; arc++) {
                bool may_be_empty;
                firsts |= firsts_of(f, arc, &may_be_empty);
                firsts |= may_be_empty ? p->states.at[arc->next].firsts : 0;
                lengths |= longer_by(p->states.at[arc->next].lengths, arc->n_in + (arc->high > 0));
            }
            changed = changed || lengths != s->lengths || firsts != s->firsts;
            s->lengths = lengths;
            s->firsts = firsts;
        }
    }
}

enum { UNSEEN, ON_PATH, CLEARED };

static void refuse_empty_loop(const flattener *f, uint32_t state, char *seen)
{
    if (seen[state - f->base] == ON_PATH)
        fail(f->at, f->way == HEARD
                        ? "read backwards, a map here can repeat without hearing anything; "
                          "mark the silent part \"one-way\""
                        : "a map here can repeat without reading anything");
    if (seen[state - f->base] == CLEARED)
        return;
    seen[state - f->base] = ON_PATH;
    const pack_state *s = &f->p->states.at[state];
    for (uint32_t i = s->first_arc; i < s->first_arc + s->n_arcs; i++) {
        bool may_be_empty;
        firsts_of(f, &f->p->arcs.at[i], &may_be_empty);
        if (may_be_empty)
            refuse_empty_loop(f, f->p->arcs.at[i].next, seen);
    }
    seen[state - f->base] = CLEARED;
}

uint32_t flatten(packer *p, const machine *m, direction way, place at)
{
    const void *key[] = {m, way == HEARD ? m : NULL};
    struct dict_entry *entry = dict_entry(&p->flattened, KEY_OF(key));
    if (entry->number || machine_start(m) < 0)
        return (uint32_t)entry->number;
    flattener f = {.p = p, .m = m, .way = way, .at = at, .base = (uint32_t)p->states.n};
    f.number = allocate((size_t)machine_n_states(m), sizeof *f.number);
    entry->number = number_of(&f, machine_start(m));
    for (size_t i = 0; i < f.queue.n; i++)
        add_state(&f, f.queue.at[i]);
    look_ahead(&f);
    char *seen = allocate(f.queue.n, 1);
    for (uint32_t state = f.base; state < p->states.n; state++)
        refuse_empty_loop(&f, state, seen);
    finish_text(&f.in);
    finish_text(&f.out);
    mem_free(seen);
    mem_free(f.number);
    VEC_FREE(f.queue);
    return f.base;
}
