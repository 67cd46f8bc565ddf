/* Following all the paths of a rule's templates at once. Paths that reach the same place with the
 * same features share all that follows, so forty zeros that are each "oh" or "zero" make a chain.
 */
#include "core/lattice/lattice_span.h"
#include "core/rules/words.h"

typedef struct setting {
    feature_set features;
    feature_set before; /* in a map, the features that leaving it restores */
    feature_set loose;  /* in a map, the styles that each arc may choose afresh */
} setting;

/* A point in a template. It is hashed as bytes, so it has no padding. */
typedef struct place {
    uint32_t setting; /* in byte_graph.settings: most arcs leave it as it is */
    uint32_t item;
    uint32_t state; /* in the item's map, or PACK_NONE before the item */
    uint32_t pos;   /* in the item's field */
} place;

static uint32_t number_setting(byte_graph *g, const setting *s)
{
    return key_set_add(&g->settings, s, sizeof *s);
}

static setting setting_at(const byte_graph *g, place at)
{
    setting s;
    memcpy(&s, key_set_at(&g->settings, at.setting).at, sizeof s);
    return s;
}

static uint32_t add_node(byte_graph *g, uint32_t label, uint32_t next, uint32_t other)
{
    if (g->nodes.n == LIMIT_LATTICE_NODES)
        g->walker.status = SAYSO_ERROR_LIMIT;
    if (g->walker.status != SAYSO_OK)
        return BYTE_NOWHERE;
    if (VEC_PUSH(g->nodes, (byte_node){label, next, other}))
        return (uint32_t)g->nodes.n - 1;
    g->walker.status = SAYSO_ERROR_MEMORY;
    return BYTE_NOWHERE;
}

static uint32_t add_fork(byte_graph *g, uint32_t first, uint32_t second)
{
    if (first == BYTE_NOWHERE || second == BYTE_NOWHERE)
        return first == BYTE_NOWHERE ? second : first;
    return add_node(g, BYTE_FORK, first, second);
}

static uint32_t add_bytes(byte_graph *g, slice text, uint32_t next)
{
    for (size_t i = text.len; i-- > 0;)
        next = add_node(g, (unsigned char)text.at[i], next, BYTE_NOWHERE);
    return next;
}

static void add_start(byte_graph *g, uint32_t node)
{
    if (!VEC_PUSH(g->starts, node))
        g->walker.status = SAYSO_ERROR_MEMORY;
}

/* A new place gets a node that leads nowhere until byte_graph_add_rule() comes to it. */
static uint32_t node_at(byte_graph *g, place at)
{
    uint32_t number = key_set_add(&g->places, &at, sizeof at);
    if (g->places.failed || g->settings.failed ||
        (number == g->place_nodes.n && !VEC_PUSH(g->place_nodes, add_node(g, BYTE_FORK, 0, 0))))
        g->walker.status = SAYSO_ERROR_MEMORY;
    return g->walker.status == SAYSO_OK ? g->place_nodes.at[number] : BYTE_NOWHERE;
}

static uint32_t node_before(byte_graph *g, uint32_t item, feature_set features)
{
    if (g->walker.pack->items[item].kind == PACK_ITEM_END)
        return BYTE_LAST_NODE;
    return node_at(
        g, (place){number_setting(g, &(setting){.features = features}), item, PACK_NONE, 0});
}

static bool copies_symbol(slice input, size_t pos)
{
    return !utf8_is_trail(input.at[pos]) && words_is_symbol(utf8_next(input.at, &pos));
}

/* For an arc that has no range, or one that holds the next byte. */
static uint32_t follow_arc(byte_graph *g, const pack_arc *arc, slice input, place at)
{
    const pack *p = g->walker.pack;
    const char *text = p->strings + arc->text;
    slice copied = {input.at + at.pos, arc->high && arc->copies};
    if (copied.len && copies_symbol(input, at.pos))
        return BYTE_NOWHERE;
    at.pos += arc->high > 0;
    if (input.len - at.pos < arc->n_in || memcmp(input.at + at.pos, text, arc->n_in) != 0)
        return BYTE_NOWHERE;
    at.pos += arc->n_in;
    at.state = arc->next;
    if (!walk_is_viable(&p->states[at.state], input, at.pos))
        return BYTE_NOWHERE;
    if (arc->op) {
        setting s = setting_at(g, at);
        feature_set before = s.features;
        if (!pack_narrow(p, arc->op, &s.features))
            return BYTE_NOWHERE;
        s.features = features_or(s.features, s.loose);
        if (!features_equal(s.features, before))
            at.setting = number_setting(g, &s);
    }
    uint32_t rest = add_bytes(g, (slice){text + arc->n_in, arc->n_out}, node_at(g, at));
    return add_bytes(g, copied, rest);
}

static uint32_t follow_map(byte_graph *g, const fields *f, place at)
{
    const pack *p = g->walker.pack;
    const pack_item *item = &p->items[at.item];
    const pack_state *state = &p->states[at.state];
    slice input = item->field == PACK_NONE ? slice_of("") : f->text[item->field];
    uint32_t node = BYTE_NOWHERE;
    if (state->is_final && at.pos == input.len) {
        setting s = setting_at(g, at);
        node = node_before(g, item->next, template_leave_item(p, item, s.before, s.features));
    }
    int byte = at.pos < input.len ? (unsigned char)input.at[at.pos] : -1;
    const pack_arc *first = p->arcs + state->first_arc;
    for (const pack_arc *arc = first + state->n_arcs; arc > first;) {
        arc--;
        if (!arc->high || (byte <= arc->high && byte >= arc->low))
            node = add_fork(g, follow_arc(g, arc, input, at), node);
    }
    return node;
}

static feature_set style_values(const pack *p)
{
    feature_set values = {0};
    for (const pack_feature *f = p->features; f < p->features + p->counts[PACK_FEATURES]; f++)
        if (f->is_style)
            values = features_or(values, pack_values_of(f));
    return values;
}

static uint32_t follow_item(byte_graph *g, const fields *f, place at)
{
    const pack *p = g->walker.pack;
    const pack_item *item = &p->items[at.item];
    if (item->field != PACK_NONE && !(f->present >> item->field & 1))
        return BYTE_NOWHERE;
    setting s = setting_at(g, at);
    switch (item->kind) {
    case PACK_ITEM_TEXT:
        return add_bytes(g, slice_of(pack_string(p, item->value)),
                         node_before(g, item->next, s.features));
    case PACK_ITEM_COPY:
        if (words_have_symbol(f->text[item->field]))
            return BYTE_NOWHERE;
        return add_bytes(g, f->text[item->field], node_before(g, item->next, s.features));
    case PACK_ITEM_MAP:
        s.before = features_and(s.features, p->ops[item->op].free);
        at.state = item->value;
        if (!template_enter_item(&g->walker, item, f, &s.features))
            return BYTE_NOWHERE;
        if (item->field != PACK_NONE && f->text[item->field].len > LIMIT_ONE_STYLE_BYTES)
            s.loose = features_and(s.features, style_values(p));
        at.setting = number_setting(g, &s);
        return node_at(g, at);
    case PACK_ITEM_FEATURES:
        if (!template_enter_item(&g->walker, item, f, &s.features))
            return BYTE_NOWHERE;
        return node_before(g, item->next, s.features);
    case PACK_ITEM_CHOICE: {
        uint32_t first = node_before(g, item->next, s.features);
        return add_fork(g, first, node_before(g, item->other, s.features));
    }
    default:
        return node_before(g, (f->present & item->value) == item->value ? item->next : item->other,
                           s.features);
    }
}

void byte_graph_begin(byte_graph *g, const pack *p)
{
    walker_begin(&g->walker, p);
    g->nodes.n = g->starts.n = 0;
    add_node(g, BYTE_FORK, BYTE_NOWHERE, BYTE_NOWHERE);
    add_node(g, BYTE_END, BYTE_NOWHERE, BYTE_NOWHERE);
}

void byte_graph_add_text(byte_graph *g, slice reading)
{
    add_start(g, add_bytes(g, reading, BYTE_LAST_NODE));
}

void byte_graph_add_rule(byte_graph *g, const pack_rule *rule, const fields *f)
{
    const pack *p = g->walker.pack;
    key_set_clear(&g->places);
    key_set_clear(&g->settings);
    g->place_nodes.n = 0;
    const pack_template *say = p->templates + rule->says.first;
    for (uint32_t i = 0; i < rule->says.n; i++, say++)
        if (!(f->present & ~say->fields))
            add_start(g, node_before(g, say->item, p->info->all_values));
    for (uint32_t i = 0; i < g->place_nodes.n && g->walker.status == SAYSO_OK; i++) {
        place at;
        memcpy(&at, key_set_at(&g->places, i).at, sizeof at);
        uint32_t next = (at.state == PACK_NONE ? follow_item : follow_map)(g, f, at);
        g->nodes.at[g->place_nodes.at[i]].next = next;
    }
}

void byte_graph_free(byte_graph *g)
{
    VEC_FREE(g->nodes);
    VEC_FREE(g->starts);
    walker_free(&g->walker);
    key_set_free(&g->places);
    key_set_free(&g->settings);
    VEC_FREE(g->place_nodes);
}
