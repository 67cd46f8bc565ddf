/* Walking transducers, depth first. Each state knows the lengths and first bytes that can still
 * succeed, so the walk seldom goes far down a wrong path. */
#include "core/rules/walk.h"

#define INLINE static inline __attribute__((always_inline))

/* Most walks end within this many steps, and would only be slowed by remembering their way. */
enum { STEPS_BEFORE_MARKING = 400 };

void walker_begin(walker *w, const pack *p)
{
    if (w->memos_of != p->header) {
        mem_free(w->memos);
        w->memos = NULL;
        w->memos_of = p->header;
    }
    w->pack = p;
    w->status = SAYSO_OK;
    buf_clear(&w->out);
    w->stack.n = w->marks.n = w->n_marked = 0;
    w->n_walks = w->n_steps = 0;
}

static walk_mark *slot_for(walk_mark *marks, size_t n, const walk_mark *mark)
{
    uint64_t key =
        features_key(mark->features) + ((uint64_t)mark->state << 24) + ((uint64_t)mark->walk << 12);
    for (size_t i = pack_hash_head(key ^ mark->pos, 32);; i++) {
        walk_mark *slot = &marks[i & (n - 1)];
        if (!slot->walk ||
            (slot->walk == mark->walk && slot->state == mark->state && slot->pos == mark->pos &&
             features_equal(slot->features, mark->features)))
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

INLINE bool takes_text(const pack *p, const pack_arc *arc, slice input, size_t *pos)
{
    const char *text = p->strings + arc->text;
    for (unsigned i = 0; i < arc->n_in; i++)
        if (*pos == input.len || input.at[(*pos)++] != text[i])
            return false;
    return true;
}

/* Moves *pos, if an arc can be taken and leads somewhere. */
INLINE bool takes_arc(const pack *p, const pack_arc *arc, slice input, unsigned byte, size_t *pos,
                      const feature_set *features)
{
    if (arc->high && (byte < arc->low || byte > arc->high || !byte))
        return false;
    *pos += arc->high > 0;
    return takes_text(p, arc, input, pos) && walk_is_viable(&p->states[arc->next], input, *pos) &&
           (!arc->op || pack_possible(p, pack_apply(p, arc->op, *features)));
}

/* Most outputs are short, and are copied as one block. There is room for it after the strings. */
INLINE void give_output(const pack *p, const pack_arc *arc, unsigned byte, buf *out)
{
    const char *text = p->strings + arc->text + arc->n_in;
    size_t len = out->len + (arc->copies != 0);
    char *at = out->at;
    at[out->len] = (char)byte;
    memcpy(at + len, text, PACK_SLACK_BYTES);
    if (arc->n_out > PACK_SLACK_BYTES)
        memcpy(at + len, text, arc->n_out);
    out->len = len + arc->n_out;
}

INLINE unsigned byte_at(slice input, size_t pos)
{
    return pos < input.len ? (unsigned char)input.at[pos] : 0;
}

bool walk_written(walker *w, uint32_t map, slice input, feature_set features, walk_visitor *visit,
                  void *context)
{
    size_t pos = 0;
    const pack *p = w->pack;
    const pack_state *state = &p->states[map];
    if (!walk_is_viable(state, input, pos) || !pack_possible(p, features))
        return false;
    size_t base = w->stack.n;
    size_t out_start = w->out.len;
    uint32_t id = ++w->n_walks;
    uint32_t marking_from = w->n_steps + STEPS_BEFORE_MARKING;
    unsigned byte = byte_at(input, pos);
    const pack_arc *arc = walk_first_arc(p, state, byte);
    while (walker_spend(w)) {
        const pack_arc *unranged = p->arcs + state->first_arc + state->n_ranged;
        const pack_arc *end = p->arcs + state->first_arc + state->n_arcs;
        bool may_end = state->is_final & (pos == input.len);
        size_t next_pos = 0;
        for (; arc < end; arc = walk_arc_after(arc, unranged, byte)) {
            next_pos = pos;
            if (takes_arc(p, arc, input, byte, &next_pos, &features))
                break;
        }
        if (arc == end) {
            if (may_end && visit(context, pos, features)) {
                w->stack.n = base;
                return true;
            }
            if (w->stack.n == base)
                break;
            const walk_frame *back = &w->stack.at[--w->stack.n];
            features = back->features;
            state = back->state;
            arc = back->arc;
            byte = byte_at(input, pos = back->pos);
            w->out.len = back->out_len;
            continue;
        }
        const pack_arc *other = walk_arc_after(arc, unranged, byte);
        if (w->n_steps > marking_from &&
            !is_first_visit(w, (walk_mark){pack_apply(p, arc->op, features), id, arc->next,
                                           (uint32_t)next_pos})) {
            arc = other;
            continue;
        }
        if (!VEC_RESERVE(w->stack, w->stack.n + 1) || !buf_reserve(&w->out, UINT8_MAX + 1)) {
            w->status = SAYSO_ERROR_MEMORY;
            break;
        }
        w->stack.at[w->stack.n] =
            (walk_frame){features, state, other, (uint32_t)pos, (uint32_t)w->out.len};
        w->stack.n += (other < end) | may_end;
        give_output(p, arc, byte, &w->out);
        if (arc->op)
            features = pack_apply(p, arc->op, features);
        state = &p->states[arc->next];
        byte = byte_at(input, pos = next_pos);
        arc = walk_first_arc(p, state, byte);
    }
    w->stack.n = base;
    w->out.len = out_start;
    return false;
}

void walker_free(walker *w)
{
    buf_free(&w->out);
    VEC_FREE(w->stack);
    VEC_FREE(w->marks);
    mem_free(w->memos);
    w->memos = NULL;
}
