/* Numbers as transducers. A row serves the values from its own to the next row's, and splits each
 * by its divisor into {lead} and {rest}. The recursion is unrolled, one length of digits at a time;
 * values are strings of digits throughout, so there is no largest one. */
#include <stdlib.h>

#include "compiler/fst/build.h"

enum { MAX_ENUMERATED = 1000, MAX_VARIANTS = 256 };

/* Values of one length, from low to high. It is empty if low is the greater. */
typedef struct range {
    const char *low, *high;
} range;

/* One way through a row, with the choices made that involve its lead or rest. */
typedef struct variant {
    VEC(node *) parts;
    size_t rank;
    bool needs_rest; /* it came from [ ], so the rest must not be zero */
} variant;

typedef struct variants {
    VEC(variant) all;
    size_t n_ranks;
} variants;

/* A variant being drawn for some leads and rests. */
typedef struct piece {
    sketch *s;
    definition *d;
    const row *row;
    const variant *v;
    range whole, lead, rest;
    const feature *agreeing; /* with {lead}, whose value has this index */
    size_t value;
    bool is_enumerated; /* one value, whose digits its lead and rest do not spell */
} piece;

static const machine *build_padded(builder *b, definition *d, direction way, range r);

/* ---- Ranges ---- */

static const char *repeated(char digit, size_t n)
{
    return memset(allocate(n + 1, 1), digit, n);
}

static bool is_empty(range r)
{
    return strcmp(r.low, r.high) > 0;
}

static range intersect(range a, range b)
{
    return (range){strcmp(a.low, b.low) > 0 ? a.low : b.low,
                   strcmp(a.high, b.high) < 0 ? a.high : b.high};
}

/* One more or less, of the same length. Past an end it sorts after or before all digits. */
static const char *step(const char *digits, int by)
{
    char *next = copy_text(slice_of(digits));
    size_t i = strlen(next);
    for (; i && next[i - 1] == (by > 0 ? '9' : '0'); i--)
        next[i - 1] = by > 0 ? '0' : '9';
    if (!i)
        return by > 0 ? ":" : "/";
    next[i - 1] = (char)(next[i - 1] + by);
    return next;
}

static void draw_range(sketch *s, int from, range r)
{
    if (!*r.low) {
        draw_link(s, from, s->end);
        return;
    }
    size_t n = strlen(r.low + 1);
    int middle = -1;
    for (char digit = *r.low; digit <= *r.high; digit++) {
        range tail = {digit == *r.low ? r.low + 1 : repeated('0', n),
                      digit == *r.high ? r.high + 1 : repeated('9', n)};
        bool is_full = strspn(tail.low, "0") == n && strspn(tail.high, "9") == n;
        if (is_full && middle >= 0) {
            machine_add_arc(s->m, from, digit, digit, middle);
            continue;
        }
        int next = draw_arc(s, from, digit, digit);
        draw_range(s, next, tail);
        middle = is_full ? next : middle;
    }
}

/* ---- Variants ---- */

static bool names(node *n, const char *name)
{
    const char *found = reference_in(n).name;
    return found && is_text(found, name);
}

static bool mentions(node *n, const char *name)
{
    bool found = names(n, name);
    VEC_EACH (child, n->children)
        found = found || mentions(*child, name);
    return found;
}

static const feature *agreement_in(const grammar *g, const node *n)
{
    const feature *found = NULL;
    if (n->kind == NODE_FEATURES || n->kind == NODE_SPECIALIZED) {
        feature_spec spec = parse_features(g, n->at, n->text);
        if (spec.agreeing && !is_text(spec.agrees_with, "lead"))
            fail(n->at, "expected a value, or \"lead\", but found \"%s\"", spec.agrees_with);
        found = spec.agreeing;
    }
    VEC_EACH (child, n->children)
        found = found ? found : agreement_in(g, *child);
    return found;
}

static variants join(const variants *first, const variants *second)
{
    variants both = {.n_ranks = first->n_ranks * second->n_ranks};
    VEC_EACH (a, first->all) {
        VEC_EACH (b, second->all) {
            variant v = {.rank = a->rank * second->n_ranks + b->rank,
                         .needs_rest = a->needs_rest || b->needs_rest};
            VEC_EACH (part, a->parts)
                PUSH(v.parts, *part);
            VEC_EACH (part, b->parts)
                PUSH(v.parts, *part);
            PUSH(both.all, v);
        }
    }
    return both;
}

static variants variants_of(const grammar *g, node *n)
{
    variants found = {.n_ranks = 1};
    bool is_compound =
        n->kind == NODE_SEQUENCE || n->kind == NODE_CHOICE || n->kind == NODE_OPTIONAL;
    if (!is_compound || !(mentions(n, "lead") || mentions(n, "rest") || mentions(n, "same") ||
                          agreement_in(g, n))) {
        PUSH(found.all, (variant){0});
        PUSH(found.all.at[0].parts, n);
        return found;
    }
    if (n->kind == NODE_SEQUENCE || (n->kind == NODE_OPTIONAL && n->children.n == 1))
        PUSH(found.all, (variant){0});
    found.n_ranks = n->kind != NODE_CHOICE;
    VEC_EACH (child, n->children) {
        variants inner = variants_of(g, *child);
        if (n->kind == NODE_SEQUENCE) {
            found = join(&found, &inner);
        } else {
            size_t first_rank = n->kind == NODE_CHOICE ? found.n_ranks : 0;
            VEC_EACH (v, inner.all) {
                v->rank += first_rank;
                v->needs_rest |= n->kind == NODE_OPTIONAL && mentions(*child, "rest");
                PUSH(found.all, *v);
            }
            if (found.n_ranks < first_rank + inner.n_ranks)
                found.n_ranks = first_rank + inner.n_ranks;
        }
        if (found.all.n > MAX_VARIANTS)
            fail(n->at, "a row can use {lead} and {rest} in at most %d ways", MAX_VARIANTS);
    }
    return found;
}

/* The index of the part with this name, or the number of parts. */
static size_t part_named(const variant *v, const char *name)
{
    size_t i = 0;
    while (i < v->parts.n && !names(v->parts.at[i], name))
        i++;
    return i;
}

static bool has_part(const variant *v, const char *name)
{
    return part_named(v, name) < v->parts.n;
}

/* Whether its parts take the digits from left to right, and each digit once. */
static bool reads_in_order(const variant *v)
{
    int last = 0;
    VEC_EACH (part, v->parts) {
        bool is_same = names(*part, "same");
        int first = is_same || names(*part, "lead") ? 1 : names(*part, "rest") ? 2 : 0;
        if (first && first <= last)
            return false;
        last = is_same ? 2 : first ? first : last;
    }
    return true;
}

/* ---- Drawing ---- */

static feature_spec features_for(const piece *p, place at, const char *text)
{
    feature_spec spec = parse_features(p->s->b->g, at, text);
    if (spec.agreeing && spec.agreeing != p->agreeing)
        fail(at, "expected one feature to agree with {lead}, but found two");
    if (spec.agreeing)
        spec.keep = feature_fixed(p->agreeing, p->value, spec.keep);
    return spec;
}

/* A map that is not a number is given the digits with their leading zeros. */
static const machine *build_digits(const piece *p, reference ref, range digits)
{
    builder *b = p->s->b;
    definition *d = ref.is_bare                  ? p->d
                    : ref.map->kind == NODE_NAME ? grammar_resolve(b->g, ref.map)
                                                 : NULL;
    if (d && d->kind == DEFINE_NUMBER)
        return build_padded(b, d, p->s->way, digits);
    sketch acceptor = sketch_begin(b, FORWARD);
    draw_range(&acceptor, 0, digits);
    return restrict_written(b, build_map(b, ref.map, p->s->way), sketch_finish(&acceptor),
                            p->s->way);
}

static int draw_part(const piece *p, int from, node *part)
{
    sketch *s = p->s;
    reference ref = reference_in(part);
    const range *digits = names(part, "lead")   ? &p->lead
                          : names(part, "rest") ? &p->rest
                          : names(part, "same") ? &p->whole
                                                : NULL;
    if (part->kind == NODE_FEATURES) {
        feature_spec spec = features_for(p, part->at, part->text);
        return draw_arc(s, from, op_label(s->b, (pack_op){spec.freed, spec.keep}), 0);
    }
    if (!digits && part->kind != NODE_SPECIALIZED)
        return draw_map(s, from, part);
    if (digits && !*digits->low)
        fail(part->at, "expected no {rest} in a row whose divisor is 1");

    const machine *m = digits ? build_digits(p, ref, *digits) : build_map(s->b, ref.map, s->way);
    if (ref.features) {
        feature_spec spec = features_for(p, part->at, ref.features);
        m = specialize(s->b, m, &spec);
    }
    if (digits == &p->lead && p->agreeing)
        m = restrict_written(s->b, m, build_selection(s->b, p->agreeing, p->value), s->way);
    return draw_machine(s, from, digits && p->is_enumerated ? without_written(s->b, m, s->way) : m);
}

/* Digits that no part spells are taken as early as they can be, and printed as late. */
static void draw_parts(const piece *p, int from)
{
    sketch *s = p->s;
    const variant *v = p->v;
    bool has_lead = has_part(v, "lead");
    bool has_rest = has_part(v, "rest");
    const char *before = p->is_enumerated ? p->whole.low : has_lead ? "" : p->lead.low;
    const char *after = p->is_enumerated || has_rest ? "" : p->rest.low;
    if (has_part(v, "same") && !p->is_enumerated)
        before = after = "";
    size_t before_at = s->way == FORWARD  ? 0
                       : p->is_enumerated ? v->parts.n
                                          : part_named(v, "rest");
    for (size_t i = 0; i <= v->parts.n; i++) {
        if (i == before_at)
            from = draw_written(s, from, slice_of(before));
        if (i < v->parts.n)
            from = draw_part(p, from, v->parts.at[i]);
    }
    draw_link(s, draw_written(s, from, slice_of(after)), s->end);
}

static void draw_piece(piece p, int from)
{
    VEC_EACH (part, p.v->parts)
        p.agreeing = p.agreeing ? p.agreeing : agreement_in(p.s->b->g, *part);
    if (p.agreeing && !has_part(p.v, "lead"))
        fail(p.row->at, "expected a {lead} to agree with");
    for (; p.value < (p.agreeing ? p.agreeing->values.n : 1); p.value++)
        draw_parts(&p, from);
}

/* Whatever a variant leaves unsaid must be what the row's own number has, so no value is lost. */
static void draw_if_said(piece p, int from, const char *own_lead, const char *own_rest)
{
    const char *zero = repeated('0', strlen(p.rest.low));
    if (has_part(p.v, "same")) {
        draw_piece(p, from);
        return;
    }
    if (!has_part(p.v, "lead") && strlen(own_lead) != strlen(p.lead.low))
        return;
    if (!has_part(p.v, "lead"))
        p.lead = intersect(p.lead, (range){own_lead, own_lead});
    if (!has_part(p.v, "rest")) {
        const char *only = mentions(p.row->spoken, "rest") ? zero : own_rest;
        p.rest = intersect(p.rest, (range){only, only});
    }
    if (p.v->needs_rest)
        p.rest = intersect(p.rest, (range){step(zero, 1), p.rest.high});
    if (!is_empty(p.lead) && !is_empty(p.rest))
        draw_piece(p, from);
}

/* For a divisor such as 20, or digits that are said out of order or twice. */
static void draw_enumerated(piece p, int from)
{
    unsigned long long first = strtoull(p.whole.low, NULL, 10);
    unsigned long long last = strtoull(p.whole.high, NULL, 10);
    unsigned long long base = strtoull(p.row->base, NULL, 10);
    unsigned long long divisor = strtoull(p.row->divisor, NULL, 10);
    if (strlen(p.whole.low) > 18 || last - first >= MAX_ENUMERATED)
        fail(p.row->at,
             "a row whose divisor is not a power of ten, or that says digits out of order "
             "or twice, can serve at most %d values",
             MAX_ENUMERATED);
    int width = (int)strlen(p.row->divisor);
    p.is_enumerated = true;
    for (unsigned long long value = first; value <= last; value++) {
        p.whole.low = p.whole.high = format("%llu", value);
        p.lead.low = p.lead.high = format("%llu", value / divisor);
        p.rest.low = p.rest.high = format("%0*llu", width, value % divisor);
        draw_if_said(p, from, format("%llu", base / divisor),
                     format("%0*llu", width, base % divisor));
    }
}

static void draw_variant(piece p, int from)
{
    const row *r = p.row;
    size_t n_rest = strlen(r->divisor) - 1;
    if (has_part(p.v, "same") && reads_in_order(p.v)) {
        draw_piece(p, from);
        return;
    }
    if (*r->divisor != '1' || strspn(r->divisor + 1, "0") < n_rest || !reads_in_order(p.v)) {
        draw_enumerated(p, from);
        return;
    }
    size_t n_lead = strlen(p.whole.low) - n_rest;
    size_t n_own_lead = strlen(r->base) - n_rest;
    const char *own_lead = copy_text((slice){r->base, n_own_lead});
    range leads = {copy_text((slice){p.whole.low, n_lead}),
                   copy_text((slice){p.whole.high, n_lead})};
    range any_rest = {repeated('0', n_rest), repeated('9', n_rest)};
    range edges = {p.whole.low + n_lead, p.whole.high + n_lead};

    /* The first and last lead may have only some of the rests; those between have them all. */
    if (!is_text(edges.low, any_rest.low)) {
        p.lead = (range){leads.low, leads.low};
        p.rest = (range){edges.low, is_text(leads.low, leads.high) ? edges.high : any_rest.high};
        draw_if_said(p, from, own_lead, r->base + n_own_lead);
        leads.low = step(leads.low, 1);
    }
    if (!is_text(edges.high, any_rest.high) && !is_empty(leads)) {
        p.lead = (range){leads.high, leads.high};
        p.rest = (range){any_rest.low, edges.high};
        draw_if_said(p, from, own_lead, r->base + n_own_lead);
        leads.high = step(leads.high, -1);
    }
    p.lead = leads;
    p.rest = any_rest;
    if (!is_empty(leads))
        draw_if_said(p, from, own_lead, r->base + n_own_lead);
}

/* The values of a range that a row serves. The last row's lead may have three digits. */
static range served_by(const definition *d, size_t index, range r)
{
    const row *this = &d->rows.at[index];
    const row *next = index + 1 < d->rows.n ? this + 1 : NULL;
    size_t n = strlen(r.low);
    size_t most = next                             ? strlen(next->base)
                  : mentions(this->spoken, "same") ? LIMIT_NUMBER_DIGITS
                                                   : strlen(this->divisor) + 2;
    if (n < strlen(this->base) || n > most)
        return (range){"1", "0"};
    return intersect(r, (range){n == strlen(this->base) ? this->base : r.low,
                                next && n == most ? step(next->base, -1) : r.high});
}

static void draw_rows(sketch *s, definition *d, range r)
{
    for (size_t i = 0; i < d->rows.n; i++) {
        piece p = {.s = s, .d = d, .row = &d->rows.at[i]};
        if (!p.row->spoken || is_empty(p.whole = served_by(d, i, r)))
            continue;
        variants ways = variants_of(s->b->g, p.row->spoken);
        VEC_EACH (v, ways.all) {
            p.v = v;
            draw_variant(p, s->way == FORWARD && ways.n_ranks > 1 ? draw_rank(s, 0, v->rank) : 0);
        }
    }
}

/* The values of a range, which may be written with zeros in front. */
static const machine *build_padded(builder *b, definition *d, direction way, range r)
{
    slice key = slice_of(format("number %s %d %s %s", d->name, way, r.low, r.high));
    struct dict_entry *entry = dict_entry(&b->derived, key);
    if (entry->pointer)
        return entry->pointer;
    if (entry->number++)
        fail(d->at, "the number \"%s\" says %s by saying that same number", d->name, r.low);

    sketch s = sketch_begin(b, way);
    size_t n = strlen(r.low);
    if (n > 1 && *r.low == '0') {
        range shorter = {r.low + 1, *r.high == '0' ? r.high + 1 : repeated('9', n - 1)};
        int state = draw_written(&s, 0, slice_of("0"));
        machine_splice(s.m, state, build_padded(b, d, way, shorter), s.end);
        r.low = format("1%s", repeated('0', n - 1));
        if (!is_empty(r))
            machine_splice(s.m, 0, build_padded(b, d, way, r), s.end);
    } else {
        draw_rows(&s, d, r);
    }
    const machine *m = sketch_finish(&s);
    dict_entry(&b->derived, key)->pointer = (void *)m;
    return m;
}

const machine *build_number(builder *b, definition *d, direction way)
{
    sketch s = sketch_begin(b, way);
    for (size_t n = 1; n <= LIMIT_NUMBER_DIGITS; n++) {
        range r = {n == 1 ? "0" : format("1%s", repeated('0', n - 1)), repeated('9', n)};
        machine_splice(s.m, 0, build_padded(b, d, way, r), s.end);
    }
    return sketch_finish(&s);
}
