/* Rewrites: a transducer that copies any text, but replaces the longest listed string wherever one
 * starts. It holds back what may be the start of one, so it never guesses. */
#include "compiler/fst/build.h"

typedef struct rewriter {
    sketch s;
    dict prefixes; /* every proper prefix of a row's left side, with its state plus 1 */
    dict rows;
} rewriter;

/* Gives out as much of the held text as is decided, and returns the rest. */
static slice settle(const rewriter *r, slice held, bool at_end, buf *out)
{
    while (held.len && (at_end || !dict_get(&r->prefixes, held))) {
        size_t len = held.len;
        const row *found = NULL;
        while (len && !(found = dict_get(&r->rows, (slice){held.at, len})))
            len--;
        if (found)
            buf_add_string(out, found->to);
        else
            buf_add(out, held.at, len = 1);
        held = (slice){held.at + len, held.len - len};
    }
    return held;
}

static int state_of(rewriter *r, slice held)
{
    return held.len ? (int)dict_entry(&r->prefixes, held)->number : 0;
}

/* Most bytes release the same held text, so they share one arc that gives it. */
static void draw_moves(rewriter *r, slice held)
{
    buf text = {0};
    buf out = {0};
    dict released = {0};
    int from = state_of(r, held);
    for (int byte = 1; byte < 256; byte++) {
        text.len = out.len = 0;
        buf_add(&text, held.at, held.len);
        buf_add_byte(&text, (char)byte);
        int to = state_of(r, settle(r, buf_slice(&text), false, &out));
        bool copies = out.len && out.at[out.len - 1] == (char)byte;
        out.len -= copies;
        struct dict_entry *entry = dict_entry(&released, buf_slice(&out));
        if (!entry->number)
            entry->number = (size_t)draw_output(&r->s, from, buf_slice(&out)) + 1;
        machine_add_arc(r->s.m, (int)entry->number - 1, byte, copies ? byte : 0, to);
    }
    out.len = 0;
    settle(r, held, true, &out);
    draw_link(&r->s, draw_output(&r->s, from, buf_slice(&out)), r->s.end);
    dict_free(&released);
    buf_free(&text);
    buf_free(&out);
}

const machine *build_rewrite(builder *b, const definition *d)
{
    rewriter r = {.s = sketch_begin(b, FORWARD)};
    VEC(slice) held = {0};
    PUSH(held, slice_of(""));
    VEC_EACH (source, d->rows) {
        struct dict_entry *entry = dict_entry(&r.rows, slice_of(source->from));
        entry->pointer = entry->pointer ? entry->pointer : source;
        for (slice prefix = {source->from, 1}; prefix.len < strlen(source->from); prefix.len++) {
            entry = dict_entry(&r.prefixes, prefix);
            if (!entry->pointer) {
                *entry = (struct dict_entry){source, (size_t)machine_add_state(r.s.m)};
                PUSH(held, prefix);
            }
        }
    }
    VEC_EACH (prefix, held)
        draw_moves(&r, *prefix);
    VEC_FREE(held);
    return sketch_finish(&r.s);
}
