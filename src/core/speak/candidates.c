/* The order of candidates: the longest match first, then the class that the caller prefers, then
 * the rule that the grammar lists first. Last resorts come at the end, but one that reads all of a
 * number goes before a match that would cut it. Saying a candidate is the dear part, so the list
 * ends as soon as it has what the caller needs. */
#include "core/speak/candidates.h"

#include "core/speak/hints.h"
#include "core/speak/number_token.h"
#include "core/text/error.h"

typedef enum preference {
    PREFERRED,
    PREFERRED_REGARDLESS, /* of its conditions */
    NOT_PREFERRED
} preference;

/* Those of a set's rules that fail on their left here, however long the match. */
typedef struct left_failures {
    shape_set set;
    uint64_t rules;
} left_failures;

typedef struct collector {
    classifier *c;
    const pack *pack;
    size_t pos;
    bool last_resort, cuts_number, cuts_word; /* of the matches that are being collected */
    bool is_done;
    left_failures known[2];
    sayso_error *error;
} collector;

candidate_store *candidates_next_store(classifier *c)
{
    if (c->n_said == c->stores.n) {
        candidate_store *store = mem_new(1, sizeof *store);
        if (!store || !VEC_PUSH(c->stores, store)) {
            mem_free(store);
            return NULL;
        }
    }
    return c->stores.at[c->n_said];
}

static sayso_status split(classifier *c, const candidate *k, fields *f, bool *matched)
{
    *matched = true;
    if (k->rule->pattern != PACK_NONE)
        return fields_split(c->lang->patterns, &c->splitter, k->rule->pattern, k->written, f,
                            matched);
    f->present = 0;
    if (k->rule->whole_field != PACK_NONE) {
        f->present = 1U << k->rule->whole_field;
        f->text[k->rule->whole_field] = k->written;
    }
    return SAYSO_OK;
}

static slice text_of(const classifier *c, const candidate *k)
{
    return (slice){c->shapes.text.at + k->start, k->end - k->start};
}

static sayso_status say(classifier *c, candidate *k)
{
    const pack *p = &c->lang->pack;
    candidate_store *store = candidates_next_store(c);
    bool matched;
    if (!store)
        return SAYSO_ERROR_MEMORY;
    k->verdict = VERDICT_NO_PATH;
    k->fields = &store->fields;
    buf_clear(&store->folded);
    k->written = pack_fold_text(p, text_of(c, k), &store->folded);
    if (store->folded.failed)
        return SAYSO_ERROR_MEMORY;
    sayso_status status = split(c, k, &store->fields, &matched);
    if (status != SAYSO_OK || !matched)
        return status;
    walker_begin(&c->walker, p);
    if (!hints_say(c, k))
        return c->walker.status;
    buf said = c->walker.out;
    c->walker.out = store->said;
    store->said = said;
    k->verdict = VERDICT_OUTRANKED;
    k->spoken = template_tidy(&store->said, 0);
    return SAYSO_OK;
}

static inline sayso_status judge(classifier *c, candidate *k, preference pass)
{
    const pack *p = &c->lang->pack;
    const pack_guard *guard = &k->rule->speaking;
    k->verdict = VERDICT_STYLE;
    k->rival = 0;
    if (guard->style && !pack_possible(p, pack_apply(p, guard->style, c->lang->style)))
        return SAYSO_OK;
    k->verdict = VERDICT_CONDITION;
    k->failed_condition =
        pass == PREFERRED_REGARDLESS
            ? NULL
            : shape_failed_condition(&c->shapes, guard, k->start, k->end, text_of(c, k));
    /* Only a caller who wants the mark, and has not said what the text is, pays for the cues. */
    if (!k->failed_condition && c->depth != CLASSIFY_WINNER && pass == NOT_PREFERRED &&
        rule_may_guess(k->rule) &&
        !shape_settles_guess(&c->shapes, guard, k->start, k->end, text_of(c, k)))
        k->rival = k->rule->guess;
    return k->failed_condition || c->shapes.pending ? SAYSO_OK : say(c, k);
}

/* The scanner's filter cannot foresee conditions, so it passes the words that such a last resort
 * might cut. The outcome must be the same where it does not pass them. */
static bool cuts_plain_word(const classifier *c, const candidate *k)
{
    return k->rule->is_last_resort && k->rule->speaking.conditions.n &&
           scan_cuts_word(&c->lang->pack, c->shapes.text, k->start, k->end);
}

static bool is_preferred(const classifier *c, const pack_rule *rule)
{
    return c->lang->preferred_class.len && !rule->is_last_resort &&
           slice_equals(c->lang->preferred_class,
                        slice_of(pack_string(&c->lang->pack, rule->class_name)));
}

/* Whether a rule's `joins` lets it end inside a word. It never parts two digits, nor a word that
 * the scanner would pass. */
static bool is_joined(classifier *c, const candidate *k)
{
    const pack *p = &c->lang->pack;
    const pack_rule *rule = k->rule;
    size_t end = k->end;
    const pack_condition *condition = p->conditions + rule->speaking.conditions.first;
    size_t len;
    if (pack_flags_before(p, c->shapes.text, end) & pack_flags_at(p, c->shapes.text, end) &
            PACK_CHAR_DIGIT ||
        scan_cuts_word(p, c->shapes.text, k->start, end))
        return false;
    for (uint32_t i = 0; i < rule->speaking.conditions.n; i++, condition++)
        if (condition->negated == PACK_CONDITION_JOINS &&
            shape_is_beside(&c->shapes, condition->shape, PACK_RIGHT, end, &len))
            return true;
    return false;
}

static inline bool is_wanted(const collector *l, const candidate *k, preference pass)
{
    const classifier *c = l->c;
    if (k->rule->is_write_only || (k->rule->is_last_resort != 0) != l->last_resort ||
        (l->last_resort && c->n_said) || cuts_plain_word(c, k) ||
        is_preferred(c, k->rule) != (pass != NOT_PREFERRED))
        return false;
    return c->depth != CLASSIFY_RIVAL || !c->n_said ||
           k->rule->class_name != c->candidates.at[0].rule->class_name;
}

/* Whether the list is long enough, now that it has this candidate, which can be said. */
static bool is_enough(const classifier *c, const candidate *k, preference pass)
{
    if (c->depth == CLASSIFY_WINNER || (k->rule->is_last_resort && c->depth != CLASSIFY_ALL))
        return true;
    return c->depth == CLASSIFY_RIVAL &&
           (pass != NOT_PREFERRED || k->rule->guess || candidate_rivals(k, &c->candidates.at[0]));
}

/* The matches of "/a/a/a" take turns between two sets, so two are remembered. */
static left_failures *failures_on_left(collector *l, shape_set set, shape_set sieve)
{
    if (l->known[0].set == set || l->known[1].set == set)
        return &l->known[l->known[0].set != set];
    l->known[1] = l->known[0];
    l->known[0] = (left_failures){
        set, sieve & SET_IS_SIFTED ? 0 : shape_sift(&l->c->shapes, sieve, PACK_LEFT, l->pos)};
    return &l->known[0];
}

/* A bit for each of the first rules of a match that is worth judging. Most of the dozens that
 * match a number need a neighbour, and one look to each side rules them out together. */
static inline uint64_t worth_judging(collector *l, shape_point match, preference pass)
{
    shape_matcher *m = &l->c->shapes;
    const set_facts *plan = shape_sets_plan(&m->spans, match.set);
    uint64_t rules = l->last_resort ? plan->last_resorts : plan->ordinary;
    shape_set right = plan->sieves[PACK_RIGHT];
    m->failed |= m->spans.failed;
    if (!rules || l->c->depth == CLASSIFY_ALL || pass == PREFERRED_REGARDLESS)
        return rules;
    rules &= ~failures_on_left(l, match.set, plan->sieves[PACK_LEFT])->rules;
    if (rules & (rules - 1) && !(right & SET_IS_SIFTED))
        rules &= ~shape_sift(m, right, PACK_RIGHT, l->pos + match.len);
    return rules;
}

static void note_failure(collector *l, shape_set set, uint32_t place, const candidate *k)
{
    if (k->verdict != VERDICT_CONDITION || !k->failed_condition ||
        k->failed_condition->side != PACK_LEFT ||
        k->failed_condition->negated == PACK_CONDITION_CUE || place >= SET_SIFTED_RULES)
        return;
    for (size_t i = 0; i < COUNT_OF(l->known); i++)
        l->known[i].rules |= (uint64_t)(l->known[i].set == set) << place;
}

/* The first place from i on that is not ruled out. */
static uint32_t next_rule(uint64_t worthy, uint32_t i)
{
    if (i >= SET_SIFTED_RULES)
        return i;
    return worthy >> i ? i + (uint32_t)__builtin_ctzll(worthy >> i) : SET_SIFTED_RULES;
}

static inline sayso_status collect_rules(collector *l, shape_point match, preference pass)
{
    classifier *c = l->c;
    uint64_t worthy = worth_judging(l, match, pass);
    pack_range rules = shape_sets_facts(&c->shapes.spans, match.set)->rules;
    if (!worthy && rules.n <= SET_SIFTED_RULES)
        return SAYSO_OK;
    candidate k = {.start = l->pos, .end = l->pos + match.len, .cuts_number = l->cuts_number};
    bool keeps_losers = c->depth == CLASSIFY_ALL && !l->last_resort;
    for (uint32_t i = 0; !l->is_done && (i = next_rule(worthy, i)) < rules.n; i++) {
        k.rule = &l->pack->rules[c->shapes.spans.rules.at[rules.first + i]];
        if (!is_wanted(l, &k, pass) || (l->cuts_word && !is_joined(c, &k)))
            continue;
        sayso_status status = judge(c, &k, pass);
        if (status != SAYSO_OK)
            return classifier_report(l->pack, k.rule, status, l->error);
        note_failure(l, match.set, i, &k);
        bool is_said = k.verdict == VERDICT_OUTRANKED;
        if ((is_said || keeps_losers) && !candidates_add(c, &k))
            return error_memory(l->error);
        l->is_done = c->shapes.pending || (is_said && is_enough(c, &k, pass));
    }
    return SAYSO_OK;
}

/* Collects the match before *left, and moves *left back past it. */
static inline sayso_status collect_length(collector *l, size_t *left, bool last_resort)
{
    classifier *c = l->c;
    shape_point match = c->matches.at[--*left];
    sayso_status status = SAYSO_OK;
    l->last_resort = last_resort;
    for (preference pass = c->lang->preferred_class.len ? PREFERRED : NOT_PREFERRED;
         pass <= NOT_PREFERRED && status == SAYSO_OK; pass++)
        status = collect_rules(l, match, pass);
    l->is_done |= c->n_said && c->depth != CLASSIFY_ALL;
    return status;
}

/* Collects those that end after `end`, unless there is a winner. They may end inside a word. */
static sayso_status collect_last_resorts(collector *l, size_t *left, size_t end)
{
    const classifier *c = l->c;
    sayso_status status = SAYSO_OK;
    l->cuts_number = l->cuts_word = false;
    while (status == SAYSO_OK && *left && !l->is_done && !c->n_said &&
           l->pos + c->matches.at[*left - 1].len > end)
        status = collect_length(l, left, true);
    return status;
}

sayso_status candidates_collect(classifier *c, size_t pos, bool only_last_resorts,
                                sayso_error *error)
{
    collector l = {.c = c, .pack = &c->lang->pack, .pos = pos, .error = error};
    size_t last_resorts_left = c->matches.n;
    sayso_status status = SAYSO_OK;
    for (size_t left = only_last_resorts ? 0 : c->matches.n; left && !l.is_done;) {
        size_t end = pos + c->matches.at[left - 1].len;
        bool cuts_word = end > pos && pack_inside_word(l.pack, c->shapes.text, end);
        if (end == pos || (cuts_word && !c->lang->has_joins)) {
            left--;
            continue;
        }
        bool cuts = number_token_goes_on(&c->shapes, end);
        if (cuts && (status = collect_last_resorts(&l, &last_resorts_left, end)) != SAYSO_OK)
            return status;
        l.cuts_number = cuts;
        l.cuts_word = cuts_word;
        if (!l.is_done && (status = collect_length(&l, &left, false)) != SAYSO_OK)
            return status;
    }
    return collect_last_resorts(&l, &last_resorts_left, pos);
}
