/* A rule's phrases as templates. Items are made from the end backwards, each given what follows. */
#include "compiler/pack/packer.h"

typedef struct templater {
    packer *p;
    const field_list *fields;
    bool can_be_heard;
    uint32_t mentioned;
    size_t first_item;
} templater;

static uint32_t add_part(templater *t, node *n, uint32_t next);

static pack_item new_item(pack_item_kind kind, uint32_t next)
{
    return (pack_item){.kind = kind, .next = next, .field = PACK_NONE, .agree_field = PACK_NONE};
}

static uint32_t add_item(templater *t, place at, pack_item item, const machine *forward)
{
    if (t->p->items.n - t->first_item == LIMIT_TEMPLATE_PARTS)
        fail(at, "a template has at most %d parts", LIMIT_TEMPLATE_PARTS);
    PUSH(t->p->items, item);
    PUSH(t->p->item_maps, forward);
    return (uint32_t)t->p->items.n - 1;
}

/* Equal expressions in different rules become one map. */
static node *shared(packer *p, node *n, const char *key)
{
    if (!key)
        return n;
    struct dict_entry *entry = dict_entry(&p->inline_maps, slice_of(key));
    return entry->pointer = entry->pointer ? entry->pointer : n;
}

static uint32_t heard_map(const templater *t, node *n)
{
    return t->can_be_heard ? flatten(t->p, build_map(&t->p->b, n, HEARD), HEARD, n->at) : 0;
}

static uint32_t field_called(const templater *t, place at, const char *name)
{
    uint32_t field = field_named(t->fields, name);
    if (field == PACK_NONE)
        fail(at, "expected a field of this rule's pattern, but it has no \"%s\"", name);
    return field;
}

static void set_features(const templater *t, pack_item *item, place at, const char *text)
{
    builder *b = &t->p->b;
    feature_spec spec = parse_features(b->g, at, text);
    item->op =
        op_number(b, (pack_op){item->kind == PACK_ITEM_MAP ? spec.named : spec.freed, spec.keep});
    if (spec.agreeing) {
        item->agree_field = field_called(t, at, spec.agrees_with);
        item->agree_map = flatten(t->p, build_selector(b, spec.agreeing), FORWARD, at);
    }
}

static uint32_t field_of(const templater *t, node *n)
{
    reference ref = reference_in(n);
    return ref.name && !ref.is_bare ? field_called(t, n->at, ref.name)
                                    : field_named(t->fields, ref.name);
}

static uint32_t add_reference(templater *t, node *n, uint32_t next)
{
    packer *p = t->p;
    reference ref = reference_in(n);
    pack_item item = new_item(PACK_ITEM_MAP, next);
    item.field = field_of(t, n);
    if (item.field != PACK_NONE)
        t->mentioned |= 1U << item.field;
    if (item.field != PACK_NONE && ref.is_bare) {
        if (ref.features)
            fail(n->at, "expected a map after the field, as in {%s:map<%s>}", ref.name,
                 ref.features);
        item.kind = PACK_ITEM_COPY;
        item.heard = heard_map(t, node_around(NODE_COPY, t->fields->patterns[item.field]));
        return add_item(t, n->at, item, NULL);
    }
    node *map = shared(p, ref.map, ref.map->source);
    const machine *forward = build_map(&p->b, map, FORWARD);
    if (item.field == PACK_NONE && machine_start(forward) >= 0 &&
        *shortest_string(domain_of(&p->b, forward)))
        fail(n->at, "expected a field for this map to read, as in {field:%s}",
             map->source ? map->source : "map");
    item.value = flatten(p, forward, FORWARD, n->at);
    item.heard = heard_map(t, map);
    if (ref.features)
        set_features(t, &item, n->at, ref.features);
    return add_item(t, n->at, item, forward);
}

/* The fields without which a part has no path. */
static uint32_t needed_by(const templater *t, node *n)
{
    if (n->kind == NODE_OPTIONAL)
        return 0;
    if (n->kind != NODE_SEQUENCE && n->kind != NODE_CHOICE)
        return field_of(t, n) == PACK_NONE ? 0 : 1U << field_of(t, n);
    uint32_t needed = n->kind == NODE_CHOICE && n->children.n ? UINT32_MAX : 0;
    VEC_EACH (child, n->children)
        needed =
            n->kind == NODE_CHOICE ? needed & needed_by(t, *child) : needed | needed_by(t, *child);
    return needed;
}

/* In [a|b|c] the first whose fields are all there is taken; a last one without fields always is. */
static uint32_t add_alternatives(templater *t, const node *n, uint32_t next)
{
    uint32_t other = next;
    for (size_t i = n->children.n; i-- > 0;) {
        bool is_last = i + 1 == n->children.n;
        pack_item item = new_item(n->kind == NODE_CHOICE ? PACK_ITEM_CHOICE : PACK_ITEM_IF,
                                  add_part(t, n->children.at[i], next));
        item.other = other;
        item.value = needed_by(t, n->children.at[i]);
        if (is_last && (n->kind == NODE_CHOICE || (i && !item.value)))
            other = item.next;
        else if (n->kind == NODE_OPTIONAL && !item.value)
            fail(n->at, "expected a field inside [ ]; for optional words write (words|)");
        else
            other = add_item(t, n->at, item, NULL);
    }
    return other;
}

static uint32_t add_part(templater *t, node *n, uint32_t next)
{
    if (n->kind == NODE_SEQUENCE && !n->source) {
        for (size_t i = n->children.n; i-- > 0;)
            next = add_part(t, n->children.at[i], next);
        return next;
    }
    if ((n->kind == NODE_CHOICE && !n->source) || n->kind == NODE_OPTIONAL)
        return add_alternatives(t, n, next);
    if (n->kind == NODE_SPOKEN) {
        pack_item item = new_item(PACK_ITEM_TEXT, next);
        item.value = packer_string(t->p, n->text);
        item.heard = heard_map(t, shared(t->p, n, format(":%s", n->text)));
        return add_item(t, n->at, item, NULL);
    }
    if (n->kind == NODE_FEATURES) {
        pack_item item = new_item(PACK_ITEM_FEATURES, next);
        set_features(t, &item, n->at, n->text);
        return add_item(t, n->at, item, NULL);
    }
    return add_reference(t, n, next);
}

pack_template pack_phrase(packer *p, const line *l, const field_list *fields, bool can_be_heard)
{
    templater t = {p, fields, can_be_heard, 0, p->items.n};
    uint32_t first = add_part(&t, parse_phrase(p->b.g, l->at, l->text), 0);
    return (pack_template){first, t.mentioned, !can_be_heard};
}
