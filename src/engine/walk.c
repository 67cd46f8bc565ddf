/* Walking transducers, depth first. Each state knows the lengths and first bytes that can still
 * succeed, so the walk seldom goes far down a wrong path. */
#include "engine/walk.h"

#define INLINE static inline __attribute__((always_inline))

/* Most walks end within this many steps, and would only be slowed by remembering their way. */
enum { STEPS_BEFORE_MARKING = 400 };

void walker_begin(walker *w, const pack *p)
{
    w->pack = p;
    w->status = SAYSO_OK;
    buf_clear(&w->out);
    w->stack.n = w->marks.n = w->n_marked = 0;
    w->n_walks = w->n_steps = 0;
}

static walk_mark *slot_for(walk_mark *marks, size_t n, const walk_mark *mark)
{
    uint64_t key = mark->features + ((uint64_t)mark->state << 24) + ((uint64_t)mark->walk << 12);
    for (size_t i = pack_hash_head(key ^ mark->pos, 32);; i++) {
        walk_mark *slot = &marks[i & (n - 1)];
        if (!slot->walk || (slot->walk == mark->walk && slot->state == mark->state &&
                            slot->pos == mark->pos && slot->features == mark->features))
            return slot;
    }
}

/* Builds the larger set behind the old one, then moves it to the front. */
static bool grow_marks(walker *w)
{
    size_t old_n = w->marks.n;
    size_t n = old_n ? old_n * 2 : 256;
    if (!VEC_RESERVE(w->marks, old_n + n))
        return false;
    walk_mark *grown = memset(w->marks.at + old_n, 0, n * sizeof *grown);
    for (size_t i = 0; i < old_n; i++)
        if (w->marks.at[i].walk)
            *slot_for(grown, n, &w->marks.at[i]) = w->marks.at[i];
    memmove(w->marks.at, grown, n * sizeof *grown);
    w->marks.n = n;
    return true;
}

static bool is_first_visit(walker *w, walk_mark mark)
{
    if (w->n_marked * 2 >= w->marks.n && !grow_marks(w)) {
        w->status = SAYSO_ERROR_MEMORY;
        return false;
    }
    walk_mark *slot = slot_for(w->marks.at, w->marks.n, &mark);
    if (slot->walk)
        return false;
    *slot = mark;
    w->n_marked++;
    return true;
}

bool walk_pass_break(const pack *p, slice words, size_t *pos)
{
    if (*pos < words.len && words.at[*pos] == ' ') {
        while (*pos < words.len && words.at[*pos] == ' ')
            ++*pos;
        return true;
    }
    return *pos == words.len ||
           (!utf8_is_trail(words.at[*pos]) && !pack_inside_word(p, words, *pos));
}

INLINE bool takes_text(const pack *p, const pack_arc *arc, slice input, bool heard, size_t *pos)
{
    const char *text = p->strings + arc->text;
    for (unsigned i = 0; i < arc->n_in; i++) {
        if (heard && text[i] == ' ') {
            if (*pos + 1 < input.len && input.at[*pos] == ' ' && input.at[*pos + 1] != ' ')
                ++*pos;
            else if (!walk_pass_break(p, input, pos))
                return false;
        } else if (*pos == input.len || input.at[(*pos)++] != text[i]) {
            return false;
        }
    }
    return true;
}

/* The first arc, from this one on, that does not ask for another byte. */
INLINE const pack_arc *skip_ranges(const pack_arc *arc, const pack_arc *unranged, unsigned byte)
{
    while (arc < unranged && arc->high < byte)
        arc++;
    return arc < unranged && arc->low > byte ? unranged : arc;
}

/* Finds the frame's next arc that leads somewhere, and fills in `to`, all but its output. */
INLINE const pack_arc *next_arc(const pack *p, walk_frame *from, slice input, bool heard,
                                walk_frame *to)
{
    const pack_state *state = &p->states[from->state];
    const pack_arc *unranged = p->arcs + state->first_arc + state->n_ranged;
    const pack_arc *end = p->arcs + state->first_arc + state->n_arcs;
    unsigned byte = from->pos < input.len ? (unsigned char)input.at[from->pos] : 0;
    for (const pack_arc *arc = p->arcs + from->arc; (arc = skip_ranges(arc, unranged, byte)) < end;
         arc++) {
        size_t pos = from->pos;
        if (arc->high) {
            if (byte < arc->low || byte > arc->high || !byte)
                continue;
            pos++;
        }
        const pack_state *next = &p->states[arc->next];
        if (!takes_text(p, arc, input, heard, &pos) || !walk_is_viable(next, input, pos))
            continue;
        to->features = from->features;
        if (arc->op && !pack_possible(p, to->features = pack_apply(p, arc->op, to->features)))
            continue;
        to->state = arc->next;
        to->arc = next->first_arc;
        to->pos = (uint32_t)pos;
        from->arc = (uint32_t)(skip_ranges(arc + 1, unranged, byte) - p->arcs);
        return arc;
    }
    return NULL;
}

INLINE bool walk(walker *w, uint32_t map, slice input, size_t pos, bool heard, feature_set features,
                 walk_visitor *visit, void *context)
{
    const pack *p = w->pack;
    if (!walk_is_viable(&p->states[map], input, pos))
        return false;
    size_t base = w->stack.n;
    size_t out_start = w->out.len;
    uint32_t id = ++w->n_walks;
    uint32_t marking_from = w->n_steps + STEPS_BEFORE_MARKING;
    walk_frame here = {features, map, p->states[map].first_arc, (uint32_t)pos, (uint32_t)out_start};
    while (walker_spend(w)) {
        const pack_state *state = &p->states[here.state];
        bool may_end = state->is_final && (heard || here.pos == input.len);
        walk_frame next;
        const pack_arc *arc = next_arc(p, &here, input, heard, &next);
        w->out.len = here.out_len;
        if (!arc) {
            if (may_end && visit(context, here.pos, here.features)) {
                w->stack.n = base;
                return true;
            }
            if (w->stack.n == base)
                break;
            here = w->stack.at[--w->stack.n];
            continue;
        }
        if (w->n_steps > marking_from &&
            !is_first_visit(w, (walk_mark){next.features, id, next.state, next.pos}))
            continue;
        if (arc->copies && arc->high)
            buf_add_byte(&w->out, input.at[here.pos]);
        buf_add(&w->out, p->strings + arc->text + arc->n_in, arc->n_out);
        next.out_len = (uint32_t)w->out.len;
        bool is_spent = here.arc == state->first_arc + state->n_arcs && !may_end;
        if (w->out.failed || (!is_spent && !VEC_PUSH(w->stack, here)))
            w->status = SAYSO_ERROR_MEMORY;
        here = next;
    }
    w->stack.n = base;
    w->out.len = out_start;
    return false;
}

bool walk_written(walker *w, uint32_t map, slice input, feature_set features, walk_visitor *visit,
                  void *context)
{
    return walk(w, map, input, 0, false, features, visit, context);
}

bool walk_heard(walker *w, uint32_t map, slice words, size_t pos, feature_set features,
                walk_visitor *visit, void *context)
{
    return walk(w, map, words, pos, true, features, visit, context);
}

void walker_free(walker *w)
{
    buf_free(&w->out);
    VEC_FREE(w->stack);
    VEC_FREE(w->marks);
}
