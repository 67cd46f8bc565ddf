/* The classifier. The longest match wins, then the rule that the grammar lists first; a last-resort
 * rule wins only if no other does. */
#include "core/speak/classify.h"

#include "core/speak/hints.h"
#include "core/text/error.h"

void classifier_begin(classifier *c, const language *lang, slice text, bool final)
{
    c->lang = lang;
    c->shapes.pack = &lang->pack;
    c->shapes.text = text;
    c->shapes.final = final;
    c->shapes.failed = false;
    buf_clear(&c->folded);
    buf_clear(&c->folded_neighbour);
    user_search_begin(&c->user, lang->lexicon, text, final);
}

sayso_status classifier_report(const pack *p, const pack_rule *rule, sayso_status status,
                               sayso_error *error)
{
    if (status == SAYSO_ERROR_MEMORY)
        return error_memory(error);
    return error_set(error, status, "%s: the rule \"%s\" %s", pack_string(p, rule->place),
                     pack_string(p, rule->name),
                     status == SAYSO_ERROR_LIMIT ? "takes too many steps on this text"
                                                 : "has a pattern that PCRE2 refuses");
}

static sayso_status split(classifier *c, const candidate *k, bool *matched)
{
    *matched = true;
    if (c->folded.failed)
        return SAYSO_ERROR_MEMORY;
    if (k->rule->pattern != PACK_NONE)
        return fields_split(c->lang->patterns, &c->splitter, k->rule->pattern, k->written,
                            &c->fields, matched);
    c->fields.present = 0;
    if (k->rule->whole_field != PACK_NONE) {
        c->fields.present = 1U << k->rule->whole_field;
        c->fields.text[k->rule->whole_field] = k->written;
    }
    return SAYSO_OK;
}

bool classifier_keeps_dot(classifier *c, const candidate *k)
{
    size_t len;
    return k->end - k->start > 1 && c->shapes.text.at[k->end - 1] == '.' && k->rule->keep_dot &&
           shape_is_beside(&c->shapes, k->rule->keep_dot, PACK_RIGHT, k->end, &len);
}

static slice text_of(const classifier *c, const candidate *k)
{
    return (slice){c->shapes.text.at + k->start, k->end - k->start};
}

static sayso_status say(classifier *c, candidate *k)
{
    const pack *p = &c->lang->pack;
    bool matched;
    k->verdict = VERDICT_NO_PATH;
    k->written = pack_fold_text(p, text_of(c, k), &c->folded);
    sayso_status status = split(c, k, &matched);
    if (status != SAYSO_OK || !matched)
        return status;
    walker_begin(&c->walker, p);
    if (!hints_say(c, k->rule, k->start, k->end))
        return c->walker.status;
    k->verdict = VERDICT_WON;
    k->fields = &c->fields;
    k->spoken = template_tidy(&c->walker.out, 0);
    k->keeps_dot = classifier_keeps_dot(c, k);
    return SAYSO_OK;
}

/* Gives a candidate its verdict, as if it were the first. */
static inline sayso_status judge(classifier *c, candidate *k)
{
    const pack *p = &c->lang->pack;
    const pack_guard *guard = &k->rule->speaking;
    k->verdict = VERDICT_STYLE;
    if (guard->style && !pack_possible(p, pack_apply(p, guard->style, c->lang->style)))
        return SAYSO_OK;
    k->verdict = VERDICT_CONDITION;
    k->failed_condition =
        c->preference == PREFER_REGARDLESS
            ? NULL
            : shape_failed_condition(&c->shapes, guard, k->start, k->end, text_of(c, k));
    return k->failed_condition || c->shapes.pending ? SAYSO_OK : say(c, k);
}

typedef struct rule_list {
    const uint32_t *at, *end;
} rule_list;

static rule_list rules_of(const classifier *c, size_t match)
{
    const pack *p = &c->lang->pack;
    pack_range list = p->shapes[c->matches.at[match].shape].rules;
    return (rule_list){p->lists + list.first, p->lists + list.first + list.n};
}

/* Lists, in order, the rules of the matches that are as long as the one before `end`, and moves
 * `end` back past them. */
static rule_list list_rules(classifier *c, size_t *end)
{
    uint32_t len = c->matches.at[*end - 1].len;
    if (*end == 1 || c->matches.at[*end - 2].len != len)
        return rules_of(c, --*end);
    c->rules.n = 0;
    while (*end && c->matches.at[*end - 1].len == len) {
        rule_list list = rules_of(c, --*end);
        if (!VEC_RESERVE(c->rules, c->rules.n + (size_t)(list.end - list.at))) {
            c->shapes.failed = true;
            return (rule_list){list.at, list.at};
        }
        for (; list.at < list.end; list.at++) {
            size_t at = c->rules.n;
            while (at && c->rules.at[at - 1] > *list.at)
                at--;
            if (at && c->rules.at[at - 1] == *list.at)
                continue;
            for (size_t i = c->rules.n++; i > at; i--)
                c->rules.at[i] = c->rules.at[i - 1];
            c->rules.at[at] = *list.at;
        }
    }
    return (rule_list){c->rules.at, c->rules.at + c->rules.n};
}

static bool has_rank(const pack_rule *rule, bool last_resort)
{
    return !rule->is_write_only && (rule->is_last_resort != 0) == last_resort;
}

/* The scanner's filter cannot foresee conditions, so it passes the words that such a last resort
 * might cut. The outcome must be the same where it does not pass them. */
static bool cuts_plain_word(const classifier *c, const candidate *k)
{
    return k->rule->is_last_resort && k->rule->speaking.conditions.n &&
           scan_cuts_word(c->shapes.text, k->start, k->end);
}

/* Looks among the rules that are left in the list. Judging them overwrites what the winner borrows,
 * so its reading is kept aside. */
static sayso_status find_rival(classifier *c, rule_list rest, candidate *winner, sayso_error *error)
{
    const pack *p = &c->lang->pack;
    buf_clear(&c->said);
    buf_add(&c->said, winner->spoken.at, winner->spoken.len);
    winner->spoken = buf_slice(&c->said);
    for (; !winner->rival && !c->shapes.pending && rest.at < rest.end; rest.at++) {
        candidate k = {.rule = &p->rules[*rest.at], .start = winner->start, .end = winner->end};
        if (!has_rank(k.rule, false) || k.rule->class_name == winner->rule->class_name)
            continue;
        sayso_status status = judge(c, &k);
        if (status != SAYSO_OK)
            return classifier_report(p, k.rule, status, error);
        if (k.verdict == VERDICT_WON && !slice_equals(k.spoken, winner->spoken))
            winner->rival = k.rule;
    }
    return c->said.failed ? error_memory(error) : SAYSO_OK;
}

/* Judges the matches of one rank, longest first, until one wins. Only a last resort may end inside
 * a word, and an observer is not shown those that lose. */
static sayso_status judge_matches(classifier *c, size_t pos, bool last_resort, candidate *winner,
                                  sayso_error *error)
{
    const pack *p = &c->lang->pack;
    candidate k = {.start = pos};
    for (size_t left = c->matches.n; left;) {
        k.end = pos + c->matches.at[left - 1].len;
        if (winner->rule && k.end < winner->end && !c->observes_shorter)
            break;
        if (k.end == pos || (!last_resort && pack_inside_word(p, c->shapes.text, k.end))) {
            left--;
            continue;
        }
        for (rule_list rest = list_rules(c, &left); rest.at < rest.end;) {
            k.rule = &p->rules[*rest.at++];
            if (!has_rank(k.rule, last_resort) || cuts_plain_word(c, &k))
                continue;
            if (c->preference != PREFER_NONE &&
                !slice_equals(c->lang->preferred_class,
                              slice_of(pack_string(p, k.rule->class_name))))
                continue;
            sayso_status status = judge(c, &k);
            if (status != SAYSO_OK)
                return classifier_report(p, k.rule, status, error);
            if (c->shapes.pending)
                return SAYSO_OK;
            if (k.verdict == VERDICT_WON && winner->rule)
                k.verdict = VERDICT_OUTRANKED;
            if (k.verdict == VERDICT_WON)
                *winner = k;
            if (c->observe && (!last_resort || k.verdict == VERDICT_WON))
                c->observe(c->context, &k);
            if (winner->rule && (!c->observe || last_resort))
                return c->finds_rivals && !last_resort && c->preference == PREFER_NONE
                           ? find_rival(c, rest, winner, error)
                           : SAYSO_OK;
        }
    }
    return SAYSO_OK;
}

/* A rule of the preferred class takes the winner's place if it reads as much: "3.5" must not become
 * the cardinal 3. One whose conditions hold goes first. */
static sayso_status prefer_class(classifier *c, size_t pos, candidate *winner, sayso_error *error)
{
    sayso_status status = SAYSO_OK;
    bool found = false;
    for (int pass = 0; pass < 2 && status == SAYSO_OK && !found && !c->shapes.pending; pass++) {
        candidate k = {0};
        c->preference = pass ? PREFER_REGARDLESS : PREFER_CLASS;
        status = judge_matches(c, pos, false, &k, error);
        found = k.rule && (!winner->rule || k.end >= winner->end);
        if (found)
            *winner = k;
    }
    c->preference = PREFER_NONE;
    if (status != SAYSO_OK || found || c->shapes.pending)
        return status;
    /* The search has overwritten what the winner borrows. */
    winner->rule = NULL;
    return judge_matches(c, pos, false, winner, error);
}

static size_t max_span_at(slice text, size_t pos)
{
    if (pos < LIMIT_INNER_SPAN_BYTES)
        return LIMIT_SPAN_BYTES;
    for (size_t i = 1; i <= LIMIT_INNER_SPAN_BYTES; i++)
        if ((unsigned char)text.at[pos - i] <= ' ')
            return LIMIT_SPAN_BYTES;
    return LIMIT_INNER_SPAN_BYTES;
}

/* In the middle of a run of digits too long for one span, only a last resort goes on. */
static sayso_status classify_at(classifier *c, size_t pos, size_t stop, bool inside_digits,
                                candidate *winner, sayso_error *error)
{
    shape_matcher *m = &c->shapes;
    m->pending = false;
    size_t max_len = max_span_at(m->text, pos);
    if (stop < m->text.len && stop - pos < max_len)
        max_len = stop - pos;
    shape_match(m, m->pack->info->shape, pos, max_len, &c->matches);
    if (!c->matches.n || m->pending)
        return SAYSO_OK;
    sayso_status status = inside_digits ? SAYSO_OK : judge_matches(c, pos, false, winner, error);
    if (status == SAYSO_OK && c->lang->preferred_class.len && !inside_digits && !m->pending)
        status = prefer_class(c, pos, winner, error);
    if (status != SAYSO_OK || m->pending)
        return status;
    if (!winner->rule)
        return judge_matches(c, pos, true, winner, error);
    /* Trying the losers for an observer has overwritten what the winner borrows. */
    if (c->observe && (status = judge(c, winner)) != SAYSO_OK)
        return classifier_report(m->pack, winner->rule, status, error);
    return SAYSO_OK;
}

static size_t skip_letters(const pack *p, slice text, size_t pos)
{
    for (size_t next = pos; pos < text.len; pos = next)
        if (!(pack_char_flags(p, utf8_next(text.at, &next)) & PACK_CHAR_LETTER))
            break;
    return pos;
}

sayso_status classifier_next_by_grammar(classifier *c, size_t pos, size_t stop, candidate *winner,
                                        sayso_error *error)
{
    const pack *p = &c->lang->pack;
    slice text = {c->shapes.text.at, stop};
    bool ends_line = c->shapes.final && stop == c->shapes.text.len;
    winner->rule = NULL;
    if (pack_flags_before(p, text, pos) & PACK_CHAR_LETTER)
        pos = skip_letters(p, text, pos);
    while ((pos = c->lang->scan(p, text, pos, ends_line)) < text.len) {
        size_t next = pos;
        unsigned flags = pack_char_flags(p, utf8_next(text.at, &next));
        bool inside_digits =
            flags & PACK_CHAR_DIGIT && pack_flags_before(p, text, pos) & PACK_CHAR_DIGIT;
        sayso_status status = classify_at(c, pos, stop, inside_digits, winner, error);
        if (status != SAYSO_OK || c->shapes.failed)
            return status != SAYSO_OK ? status : error_memory(error);
        if (c->shapes.pending)
            break;
        if (winner->rule)
            return SAYSO_OK;
        pos = flags & PACK_CHAR_LETTER ? skip_letters(p, text, next) : next;
    }
    *winner = (candidate){.start = pos, .end = pos};
    return SAYSO_OK;
}

void classifier_free(classifier *c)
{
    shape_matcher_free(&c->shapes);
    VEC_FREE(c->matches);
    VEC_FREE(c->rules);
    field_splitter_free(c->splitter);
    walker_free(&c->walker);
    buf_free(&c->folded);
    buf_free(&c->folded_neighbour);
    buf_free(&c->said);
    user_search_free(&c->user);
    if (c->inner)
        classifier_free(c->inner);
    mem_free(c->inner);
}
