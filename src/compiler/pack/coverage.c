/* Finding text that a rule's pattern matches but that its templates cannot say. Each set of fields
 * that can be there together is tried, and in it each field by itself. Features are not followed.
 */
#include "compiler/pack/packer.h"

enum { MAX_FIELD_SETS = 512 };

typedef VEC(uint32_t) field_sets;

typedef struct inquiry {
    packer *p;
    uint32_t present, field;
} inquiry;

static void add_set(field_sets *sets, uint32_t set)
{
    VEC_EACH (known, *sets)
        if (*known == set)
            return;
    if (sets->n < MAX_FIELD_SETS)
        PUSH(*sets, set);
}

static field_sets sets_of(packer *p, node *n, const field_list *fields)
{
    field_sets sets = {0};
    if (n->kind == NODE_NAME && grammar_resolve(p->b.g, n)->tree)
        return sets_of(p, grammar_resolve(p->b.g, n)->tree, fields);
    if (n->kind != NODE_CHOICE)
        add_set(&sets, n->kind == NODE_FIELD ? 1U << field_named(fields, n->text) : 0);
    VEC_EACH (child, n->children) {
        field_sets inner = sets_of(p, *child, fields);
        field_sets before = n->kind == NODE_CHOICE ? (field_sets){0} : sets;
        if (n->kind != NODE_CHOICE)
            sets = (field_sets){0};
        VEC_EACH (set, inner) {
            if (n->kind == NODE_CHOICE)
                add_set(&sets, *set);
            VEC_EACH (earlier, before)
                add_set(&sets, *earlier | *set);
        }
    }
    /* A field that matches nothing is not there. */
    const machine *field = n->kind == NODE_FIELD ? build_acceptor(&p->b, n->children.at[0]) : NULL;
    if ((n->kind == NODE_REPEAT && !n->min) ||
        (field && machine_start(field) >= 0 && machine_is_final(field, machine_start(field))))
        add_set(&sets, 0);
    return sets;
}

static bool has_path(const packer *p, uint32_t index, uint32_t present)
{
    const pack_item *item = &p->items.at[index];
    if (item->kind == PACK_ITEM_END)
        return true;
    if (item->kind == PACK_ITEM_IF && (present & item->value) != item->value)
        return has_path(p, item->other, present);
    if (item->kind == PACK_ITEM_CHOICE && has_path(p, item->other, present))
        return true;
    return (item->field == PACK_NONE || present >> item->field & 1) &&
           has_path(p, item->next, present);
}

static const machine *subtract(packer *p, const machine *all, const machine *some)
{
    const void *key[] = {all, some, "-"};
    machine *m = dict_get(&p->b.derived, KEY_OF(key));
    if (!m)
        m = dict_entry(&p->b.derived, KEY_OF(key))->pointer = machine_subtract(all, some);
    return m;
}

/* Which of these texts have no path from an item on. */
static const machine *unsaid(const inquiry *q, uint32_t index, const machine *texts)
{
    packer *p = q->p;
    const pack_item *item = &p->items.at[index];
    if (machine_start(texts) < 0 || !has_path(p, index, q->present))
        return texts;
    if (item->kind == PACK_ITEM_END)
        return subtract(p, texts, texts);
    if (item->kind == PACK_ITEM_IF && (q->present & item->value) != item->value)
        return unsaid(q, item->other, texts);
    const machine *left = unsaid(q, item->next, texts);
    if (item->kind == PACK_ITEM_CHOICE)
        return unsaid(q, item->other, left);
    if (item->kind != PACK_ITEM_MAP || item->field != q->field)
        return left;
    const machine *refused = subtract(p, texts, domain_of(&p->b, p->item_maps.at[index]));
    if (machine_start(left) < 0 || machine_start(refused) < 0)
        return machine_start(left) < 0 ? refused : left;
    sketch both = sketch_begin(&p->b, FORWARD);
    machine_splice(both.m, 0, left, both.end);
    machine_splice(both.m, 0, refused, both.end);
    return sketch_finish(&both);
}

/* Rules never see a character that folds to another, or an empty field. */
static const machine *texts_of(packer *p, node *pattern)
{
    const machine *impossible = dict_get(&p->b.derived, slice_of("impossible"));
    if (!impossible) {
        USet *folding = unicode_set("[[\\p{Nd}\\p{Zs}]-[0-9\\ ]]");
        VEC_EACH (fold, p->b.g->folds)
            uset_add(folding, fold->from);
        node *one = node_new(NODE_SET, pattern->at, NULL);
        one->set = grammar_charset(p->b.g, "any that folds", folding);
        node *among_others = node_around(NODE_SEQUENCE, parse_pattern(p->b.g, pattern->at, ".*"));
        node_add(among_others, one);
        node_add(among_others, among_others->children.at[0]);
        node *or_empty = node_around(NODE_REPEAT, among_others);
        or_empty->max = 1;
        impossible = build_acceptor(&p->b, or_empty);
        dict_entry(&p->b.derived, slice_of("impossible"))->pointer = (void *)impossible;
    }
    return subtract(p, build_acceptor(&p->b, node_simplify(pattern)), impossible);
}

static const char *names_in(const field_list *fields, uint32_t set)
{
    buf names = {0};
    for (uint32_t i = 0; i < fields->n; i++)
        if (set >> i & 1)
            buf_printf(&names, "%s%s", names.len ? ", " : "", fields->names[i]);
    return set ? finish_text(&names) : "none";
}

/* What is wrong when just these fields are there, or NULL. */
static const char *fault_with(packer *p, uint32_t present, const field_list *fields,
                              pack_range says)
{
    VEC(uint32_t) usable = {0};
    for (const pack_template *t = p->templates.at + says.first; says.n--; t++)
        if (!(present & ~t->fields) && has_path(p, t->item, present))
            PUSH(usable, t->item);
    const char *fault =
        usable.n ? NULL : format("a match whose fields are: %s", names_in(fields, present));
    for (inquiry q = {p, present, 0}; !fault && q.field < fields->n; q.field++) {
        if (!(present >> q.field & 1))
            continue;
        const machine *left = texts_of(p, fields->patterns[q.field]);
        VEC_EACH (item, usable)
            left = unsaid(&q, *item, left);
        if (machine_start(left) >= 0)
            fault = format("\"%s\" in the field %s", shortest_string(left), fields->names[q.field]);
    }
    VEC_FREE(usable);
    return fault;
}

void check_coverage(packer *p, const definition *d, node *pattern, const field_list *fields,
                    pack_range says)
{
    field_sets sets = sets_of(p, pattern, fields);
    VEC_EACH (present, sets) {
        const char *fault = fault_with(p, *present, fields, says);
        if (fault) {
            complain(d->at,
                     "the rule \"%s\" can match what it cannot say: %s. Narrow its pattern, or "
                     "mark it \"partial\" to leave such text to other rules",
                     d->name, fault);
            p->n_faults++;
            return;
        }
    }
}
