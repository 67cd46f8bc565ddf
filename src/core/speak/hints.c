/* Hints rank readings but never forbid one. Each is followed if some reading allows it together
 * with the hints before it, and passed over if none does. */
#include "core/speak/hints.h"

enum { MAX_FAILURES = 32, MAX_NEIGHBOUR_BYTES = 2 * LIMIT_REACH_BYTES };

/* What one hint would like, best first: an ending may fit several cases. */
typedef struct offers {
    feature_set sets[LIMIT_HINT_READINGS];
    size_t n;
} offers;

typedef struct attempt {
    classifier *c;
    const pack_rule *rule;
    slice written;
    const fields *fields;
    size_t start, end;
    offers hints[LIMIT_HINTS];
    uint64_t unread; /* a bit for each hint */
    feature_set failures[MAX_FAILURES];
    size_t n_failures;
} attempt;

static bool add_offer(void *context, size_t end, feature_set features)
{
    offers *o = context;
    (void)end;
    for (size_t i = 0; i < o->n; i++)
        if (features_equal(o->sets[i], features))
            return false;
    o->sets[o->n++] = features;
    return o->n == LIMIT_HINT_READINGS;
}

static void offer_readings(classifier *c, const pack_lookup *lookup, slice text, slice word,
                           feature_set wanted, offers *o)
{
    const pack *p = &c->lang->pack;
    size_t start = (size_t)(word.at - text.at);
    pack_range ops = word_memo_readings(&c->shapes.words, p, lookup, text, start, start + word.len);
    for (uint32_t i = 0; i < ops.n; i++) {
        feature_set reading =
            pack_apply(p, p->lists[ops.first + i], pack_apply(p, lookup->op, wanted));
        if (pack_possible(p, reading) && add_offer(o, 0, reading))
            return;
    }
}

/* A neighbour has line breaks only for its tags. With the spaces around them they are one space. */
static slice without_tags(slice text, char room[MAX_NEIGHBOUR_BYTES])
{
    if (text.len > MAX_NEIGHBOUR_BYTES || !memchr(text.at, '\n', text.len))
        return text;
    size_t len = 0;
    for (size_t i = 0; i < text.len; i++) {
        bool is_gap = text.at[i] == ' ' || text.at[i] == '\n';
        if (!is_gap || !len || room[len - 1] != ' ')
            room[len++] = (char)(is_gap ? ' ' : text.at[i]);
    }
    return (slice){room, len};
}

static void read_hint(classifier *c, const pack_hint *hint, size_t pos, offers *o)
{
    const pack *p = &c->lang->pack;
    feature_set wanted = pack_apply(p, hint->op, p->info->all_values);
    size_t len = 0;
    o->n = 0;
    if (hint->shape && !shape_is_beside(&c->shapes, hint->shape, hint->side, pos, &len))
        return;
    if (hint->pattern == PACK_NONE) {
        add_offer(o, 0, wanted);
        return;
    }
    slice text = {c->shapes.text.at + (hint->side == PACK_LEFT ? pos - len : pos), len};
    fields neighbour;
    bool matched = false;
    char room[MAX_NEIGHBOUR_BYTES];
    text = pack_fold_text(p, without_tags(text, room), &c->folded_neighbour);
    sayso_status status = c->folded_neighbour.failed
                              ? SAYSO_ERROR_MEMORY
                              : fields_split(c->lang->patterns, &c->splitter, hint->pattern, text,
                                             &neighbour, &matched);
    if (status != SAYSO_OK)
        c->walker.status = status;
    else if (matched && (neighbour.present & 1) && hint->lookup)
        offer_readings(c, &p->lookups[hint->lookup - 1], text, neighbour.text[0], wanted, o);
    else if (matched && (neighbour.present & 1))
        walk_written(&c->walker, hint->map, neighbour.text[0], wanted, add_offer, o);
    c->walker.out.len = 0;
}

static bool fill_any(walker *w, const void *context, feature_set *features)
{
    const attempt *a = context;
    const pack_template *says = w->pack->templates + a->rule->says.first;
    for (uint32_t i = 0; i < a->rule->says.n; i++)
        if (template_fill(w, &says[i], a->fields, *features))
            return true;
    return false;
}

static bool say_with(attempt *a, feature_set features)
{
    walker *w = &a->c->walker;
    for (size_t i = 0; i < a->n_failures; i++)
        if (features_equal(a->failures[i], features))
            return false;
    if (walk_once(w, (uint32_t)(a->rule - w->pack->rules), a->written, features, fill_any, a))
        return true;
    if (a->n_failures < MAX_FAILURES)
        a->failures[a->n_failures++] = features;
    return false;
}

/* Looking at the neighbours is the dear part, so it is not done for a hint that could change
 * nothing: once a noun has given the case, no verb is sought. */
static bool has_offers(attempt *a, size_t index, feature_set features)
{
    const pack *p = &a->c->lang->pack;
    const pack_hint *hint = &p->hints[a->rule->hints.first + index];
    feature_set narrowed = pack_apply(p, hint->op, features);
    if (!pack_possible(p, narrowed) ||
        (features_equal(narrowed, features) && hint->pattern == PACK_NONE))
        return false;
    if (a->unread >> index & 1)
        read_hint(a->c, hint, hint->side == PACK_LEFT ? a->start : a->end, &a->hints[index]);
    a->unread &= ~((uint64_t)1 << index);
    return a->hints[index].n > 0;
}

static bool follow_hints(attempt *a, size_t first, feature_set features)
{
    if (!walker_spend(&a->c->walker))
        return false;
    while (first < a->rule->hints.n && !has_offers(a, first, features))
        first++;
    if (first == a->rule->hints.n)
        return say_with(a, features);
    const offers *o = &a->hints[first];
    for (size_t i = 0; i < o->n; i++) {
        feature_set narrowed = features_and(features, o->sets[i]);
        if (pack_possible(&a->c->lang->pack, narrowed) && follow_hints(a, first + 1, narrowed))
            return true;
    }
    return follow_hints(a, first + 1, features);
}

bool hints_say(classifier *c, const candidate *k)
{
    attempt a;
    a.c = c;
    a.rule = k->rule;
    a.written = k->written;
    a.fields = k->fields;
    a.start = k->start;
    a.end = k->end;
    a.n_failures = 0;
    a.unread = UINT64_MAX;
    /* A style is the strongest wish, but a reading in another style is better than none. */
    return follow_hints(&a, 0, c->lang->style) ||
           follow_hints(&a, 0, c->lang->pack.info->all_values);
}
