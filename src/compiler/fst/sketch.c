/* Drawing arcs, and the labels that stand for strings and feature operations. */
#include <utf8proc.h>

#include "compiler/fst/build.h"
#include "core/text/utf8.h"

sketch sketch_begin(builder *b, direction way)
{
    sketch s = {b, way, machine_new(), 0};
    s.end = machine_add_state(s.m);
    machine_set_final(s.m, s.end);
    return s;
}

const machine *sketch_finish(sketch *s)
{
    return optimize(s->m);
}

int draw_arc(sketch *s, int from, int in, int out)
{
    int to = machine_add_state(s->m);
    machine_add_arc(s->m, from, in, out, to);
    return to;
}

void draw_link(sketch *s, int from, int to)
{
    machine_add_arc(s->m, from, 0, 0, to);
}

int draw_rank(sketch *s, int from, size_t rank)
{
    return draw_arc(s, from, LABEL_RANK + (int)rank, 0);
}

int draw_machine(sketch *s, int from, const machine *m)
{
    int to = machine_add_state(s->m);
    machine_splice(s->m, from, m, to);
    return to;
}

static int draw_input(sketch *s, int from, slice text)
{
    for (size_t i = 0; i < text.len; i++)
        from = draw_arc(s, from, (unsigned char)text.at[i], 0);
    return from;
}

/* An arc of a pack holds at most 255 bytes, so a long text takes several labels. */
int draw_output(sketch *s, int from, slice text)
{
    if (text.len <= 1)
        return text.len ? draw_arc(s, from, 0, (unsigned char)*text.at) : from;
    slice head = {text.at, text.len < UINT8_MAX ? text.len : UINT8_MAX};
    struct dict_entry *entry = dict_entry(&s->b->string_numbers, head);
    if (!entry->number) {
        PUSH(s->b->strings, (slice){copy_text(head), head.len});
        entry->number = s->b->strings.n;
    }
    from = draw_arc(s, from, 0, LABEL_STRING + (int)entry->number - 1);
    return draw_output(s, from, (slice){text.at + head.len, text.len - head.len});
}

static int draw_char(sketch *s, int from, int32_t c)
{
    char bytes[4];
    return draw_input(s, from, (slice){bytes, utf8proc_encode_char(c, (utf8proc_uint8_t *)bytes)});
}

/* Heard words are in lower case, may use any of the characters that are the `same`, and may leave
 * out the commas and dots that mark pauses. */
static int draw_heard_char(sketch *s, int from, int32_t c)
{
    c = grammar_fold(s->b->g, utf8proc_tolower(c));
    int to = draw_char(s, from, c == '-' ? ' ' : c);
    if (c == ',' || c == '.')
        draw_link(s, from, to);
    VEC_EACH (fold, s->b->g->folds)
        if (fold->to == c)
            draw_link(s, draw_char(s, from, fold->from), to);
    return to;
}

int draw_written(sketch *s, int from, slice text)
{
    return s->way == FORWARD ? draw_input(s, from, text) : draw_output(s, from, text);
}

int draw_spoken(sketch *s, int from, slice text)
{
    if (s->way != HEARD)
        return s->way == FORWARD ? draw_output(s, from, text) : draw_input(s, from, text);
    for (size_t pos = 0; pos < text.len;)
        from = draw_heard_char(s, from, utf8_next(text.at, &pos));
    return from;
}

uint32_t op_number(builder *b, pack_op op)
{
    if (!b->ops.n)
        PUSH(b->ops, (pack_op){.keep = every_value()});
    if (!features_any(op.free) && features_equal(op.keep, every_value()))
        return 0;
    struct dict_entry *entry = dict_entry(&b->op_numbers, KEY_OF(op));
    if (!entry->number) {
        if (b->ops.n > UINT16_MAX)
            fail((place){b->g->files.at[0], 0}, "too many combinations of features");
        entry->number = b->ops.n;
        PUSH(b->ops, op);
    }
    return (uint32_t)entry->number;
}

int op_label(builder *b, pack_op op)
{
    uint32_t number = op_number(b, op);
    return number ? LABEL_OP + (int)number : 0;
}

void add_label_text(const builder *b, int label, buf *text)
{
    if (is_byte_label(label))
        buf_add_byte(text, (char)label);
    else if ((label & LABEL_KIND) == LABEL_STRING)
        buf_add(text, b->strings.at[label - LABEL_STRING].at,
                b->strings.at[label - LABEL_STRING].len);
}
