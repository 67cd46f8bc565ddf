/* Rules: their lines, and their order in each direction. */
#include "compiler/pack/packer.h"

static const char *const keywords[] = {"match",
                                       "say",
                                       "one-way-say",
                                       "write",
                                       "after",
                                       "before",
                                       "not-after",
                                       "not-before",
                                       "except",
                                       "when",
                                       "outranks",
                                       "write-after",
                                       "write-before",
                                       "write-not-after",
                                       "write-not-before",
                                       "write-except",
                                       "write-when",
                                       "write-outranks",
                                       "write-needs",
                                       "hint",
                                       "keep-dot",
                                       "partial",
                                       "last-resort",
                                       "write-only",
                                       "write-keep",
                                       "write-joins",
                                       "joins",
                                       "write-without",
                                       "write-mode",
                                       "write-attach",
                                       "cue-after",
                                       "cue-before",
                                       "cue-is",
                                       "guess"};

/* A line of a rule, its keyword apart from the rest. */
typedef struct clause {
    const char *keyword;
    line rest;
} clause;

typedef struct draft {
    definition *d;
    VEC(clause) clauses;
    uint32_t index; /* in the pack */
} draft;

typedef VEC(draft *) drafts;

static void read_clauses(const grammar *g, draft *r, definition *from)
{
    definition_enter(from, from->at);
    VEC_EACH (l, from->body) {
        clause c = {.rest = *l};
        c.keyword = take_word(&c.rest.text);
        if (is_text(c.keyword, "use")) {
            definition *common = grammar_find(g, DEFINE_COMMON, c.rest.text);
            if (!common)
                fail(l->at, "expected the name of a \"common\", but found \"%s\"", c.rest.text);
            read_clauses(g, r, common);
            continue;
        }
        buf known = {0};
        size_t i = 0;
        for (; i < COUNT_OF(keywords) && !is_text(keywords[i], c.keyword); i++)
            buf_printf(&known, "%s, ", keywords[i]);
        if (i == COUNT_OF(keywords))
            fail(l->at, "expected %sor use, but found \"%s\"", finish_text(&known), c.keyword);
        buf_free(&known);
        PUSH(r->clauses, c);
    }
    definition_leave(from);
}

static const line *find_clause(const draft *r, const char *keyword)
{
    VEC_EACH (c, r->clauses)
        if (is_text(c->keyword, keyword))
            return &c->rest;
    return NULL;
}

/* Moves each rule that has this keyword to just before the rule that it names. */
static void apply_outranking(drafts *order, const char *keyword)
{
    drafts original = {0};
    VEC_EACH (r, *order)
        PUSH(original, *r);
    VEC_EACH (r, original) {
        VEC_EACH (c, (*r)->clauses) {
            if (!is_text(c->keyword, keyword))
                continue;
            size_t to = 0;
            size_t from = 0;
            while (to < order->n && !is_text(order->at[to]->d->name, c->rest.text))
                to++;
            if (to == order->n)
                fail(c->rest.at, "expected the name of a rule, but found \"%s\"", c->rest.text);
            while (order->at[from] != *r)
                from++;
            for (; from > to; from--) {
                order->at[from] = order->at[from - 1];
                order->at[from - 1] = *r;
            }
        }
    }
    VEC_FREE(original);
}

/* Cuts "<...>" off the front of a line, and returns its operation. */
static uint32_t take_features(packer *p, line *l)
{
    const char *end = *l->text == '<' ? strchr(l->text, '>') : NULL;
    if (!end)
        return 0;
    feature_spec spec =
        parse_features(p->b.g, l->at, copy_text((slice){l->text + 1, (size_t)(end - l->text - 1)}));
    if (spec.agreeing)
        fail(l->at, "expected a value of \"%s\"", spec.agreeing->definition->name);
    l->text = end + 1 + strspn(end + 1, " ");
    return op_number(&p->b, (pack_op){.keep = spec.keep});
}

/* A rule's cues stand together, where the first of them is written. */
static void pack_cues(packer *p, const draft *r)
{
    static const char *const cues[] = {
        [PACK_LEFT] = "cue-after", [PACK_RIGHT] = "cue-before", [PACK_WHOLE] = "cue-is"};
    uint32_t kind = find_clause(r, "guess") ? PACK_CONDITION_SETTLES : PACK_CONDITION_CUE;
    VEC_EACH (c, r->clauses)
        for (pack_side side = PACK_LEFT; side <= PACK_WHOLE; side++)
            if (is_text(c->keyword, cues[side]))
                PUSH(p->conditions,
                     (pack_condition){request_shape(p, c->rest.at, c->rest.text, side), side, kind,
                                      packer_place(p, c->rest.at)});
}

static pack_guard pack_guard_of(packer *p, const draft *r, const char *prefix)
{
    static const struct {
        const char *keyword;
        pack_side side;
        uint32_t negated;
    } kinds[] = {{"after", PACK_LEFT, false},
                 {"before", PACK_RIGHT, false},
                 {"not-after", PACK_LEFT, true},
                 {"not-before", PACK_RIGHT, true},
                 {"except", PACK_WHOLE, true},
                 {"joins", PACK_RIGHT, PACK_CONDITION_JOINS},
                 {"without", PACK_RIGHT, PACK_CONDITION_WITHOUT}};
    pack_guard guard = {.conditions.first = (uint32_t)p->conditions.n};
    bool wants_cues = !*prefix;
    VEC_EACH (c, r->clauses) {
        line l = c->rest;
        if (wants_cues && strncmp(c->keyword, "cue-", strlen("cue-")) == 0) {
            pack_cues(p, r);
            wants_cues = false;
        }
        if (is_text(c->keyword, format("%swhen", prefix))) {
            feature_set keep = p->b.ops.at[guard.style].keep;
            uint32_t op = take_features(p, &l);
            if (!op || *l.text)
                fail(l.at, "expected a style in angle brackets, such as <date-order=dmy>");
            guard.style =
                op_number(&p->b, (pack_op){.keep = features_and(keep, p->b.ops.at[op].keep)});
        }
        for (size_t i = 0; i < COUNT_OF(kinds); i++)
            if (is_text(c->keyword, format("%s%s", prefix, kinds[i].keyword)))
                PUSH(p->conditions,
                     (pack_condition){request_shape(p, l.at, l.text, kinds[i].side), kinds[i].side,
                                      kinds[i].negated, packer_place(p, l.at)});
    }
    guard.conditions.n = (uint32_t)p->conditions.n - guard.conditions.first;
    return guard;
}

static pack_hint pack_hint_of(packer *p, line l)
{
    pack_hint hint = {.op = take_features(p, &l), .pattern = PACK_NONE};
    const char *side = take_word(&l.text);
    if (!*side && hint.op)
        return hint;
    if (!is_text(side, "after") && !is_text(side, "before"))
        fail(l.at, "expected <features>, or \"after\" or \"before\" and a pattern, or both");
    hint.side = is_text(side, "after") ? PACK_LEFT : PACK_RIGHT;
    hint.shape = request_shape(p, l.at, l.text, hint.side);

    node *pattern = p->shape_requests.at[hint.shape - 1].pattern;
    field_list fields = {0};
    collect_fields(p->b.g, pattern, &fields);
    if (!fields.n && hint.op)
        return hint;
    node *table = fields.n == 1 ? node_simplify(fields.patterns[0]) : NULL;
    if (!table || table->kind != NODE_NAME)
        fail(l.at, "expected <features>, or one {field:table} whose table gives them");
    hint.pattern = pack_pcre_pattern(p, pattern, &fields);
    if (grammar_resolve(p->b.g, table)->kind == DEFINE_DICTIONARY)
        hint.lookup = lookup_number(p, table) + 1;
    else
        hint.map = flatten(p, build_map(&p->b, table, FORWARD), FORWARD, l.at);
    return hint;
}

static pack_range pack_hints(packer *p, const draft *r)
{
    pack_range hints = {(uint32_t)p->hints.n, 0};
    VEC_EACH (c, r->clauses) {
        if (!is_text(c->keyword, "hint"))
            continue;
        if (hints.n++ == LIMIT_HINTS)
            fail(c->rest.at, "a rule has at most %d hints", LIMIT_HINTS);
        pack_hint hint = pack_hint_of(p, c->rest);
        PUSH(p->hints, hint);
    }
    return hints;
}

static pack_range pack_templates(packer *p, const draft *r, const field_list *fields, bool spoken)
{
    pack_range range = {(uint32_t)p->templates.n, 0};
    VEC_EACH (c, r->clauses) {
        bool is_say = is_text(c->keyword, "say");
        if (spoken ? !is_say && !is_text(c->keyword, "one-way-say") : !is_text(c->keyword, "write"))
            continue;
        pack_template t = pack_phrase(p, &c->rest, fields, is_say && find_clause(r, "write"));
        PUSH(p->templates, t);
        range.n++;
    }
    return range;
}

static node *pattern_of(grammar *g, const draft *r)
{
    node *choice = node_new(NODE_CHOICE, r->d->at, NULL);
    VEC_EACH (c, r->clauses)
        if (is_text(c->keyword, "match"))
            node_add(choice, parse_pattern(g, c->rest.at, c->rest.text));
    if (!choice->children.n)
        fail(r->d->at, "expected a \"match\" line in the rule \"%s\"", r->d->name);
    return node_simplify(choice);
}

static uint32_t keep_dot_of(packer *p, const draft *r)
{
    const line *l = find_clause(r, "keep-dot");
    if (l)
        return request_shape(p, l->at, l->text, PACK_RIGHT);
    const definition *d = grammar_find(p->b.g, DEFINE_PATTERN, "sentence-end");
    return d ? request_shape(p, d->at, "{sentence-end}", PACK_RIGHT) : 0;
}

/* A bit for each name in the lines with this keyword, by its place among `names`. */
static uint32_t bits_named(const draft *r, const char *keyword, const char *const *names)
{
    uint32_t bits = 0;
    VEC_EACH (c, r->clauses) {
        for (const char *rest = c->rest.text; is_text(c->keyword, keyword);) {
            const char *name = take_word(&rest);
            buf known = {0};
            size_t i = 0;
            for (; names[i] && !is_text(names[i], name); i++)
                buf_printf(&known, "%s%s", !i ? "" : names[i + 1] ? ", " : " or ", names[i]);
            if (!names[i])
                fail(c->rest.at, "expected %s, but found \"%s\"", finish_text(&known), name);
            buf_free(&known);
            bits |= 1U << i;
            if (!*rest)
                break;
        }
    }
    return bits;
}

/* Its one field, `word`, only gives a table a place in the phrase. */
static uint32_t pack_needed_phrase(packer *p, const line *l)
{
    field_list fields = {0};
    collect_fields(p->b.g, parse_pattern(p->b.g, l->at, "(?<word>.+)"), &fields);
    return pack_phrase(p, l, &fields, true).item;
}

static void pack_one(packer *p, const draft *r)
{
    const definition *d = r->d;
    if (!*d->header || strchr(d->header, ' '))
        fail(d->at, "expected the rule's class after its name, as in \"rule %s money\"", d->name);
    node *pattern = pattern_of(p->b.g, r);
    field_list fields = {0};
    collect_fields(p->b.g, pattern, &fields);
    bool is_one_field = fields.n == 1 && pattern->kind == NODE_FIELD;
    const line *needs = find_clause(r, "write-needs");

    pack_rule rule = {.is_last_resort = find_clause(r, "last-resort") != NULL};
    rule.flags = bits_named(r, "write-mode", (const char *[]){PACK_MODE_NAMES, NULL}) |
                 bits_named(r, "write-attach", (const char *[]){"left", "right", NULL}) *
                     PACK_RULE_ATTACHES_LEFT;
    if (rule.flags & ~(uint32_t)PACK_MODES && !(rule.flags & PACK_MODE_DICTATION))
        fail(d->at, "expected \"write-mode dictation\" in the rule \"%s\", which attaches",
             d->name);
    rule.is_write_only = find_clause(r, "write-keep")
                             ? PACK_RULE_KEEPS_WORDS
                             : find_clause(r, "write-only") || rule.flags & PACK_MODES;
    rule.name = packer_string(p, d->name);
    rule.class_name = packer_string(p, d->header);
    rule.place = packer_place(p, d->at);
    rule.pattern = is_one_field || !fields.n ? PACK_NONE : pack_pcre_pattern(p, pattern, &fields);
    rule.whole_field = is_one_field ? 0 : PACK_NONE;
    rule.keep_dot = keep_dot_of(p, r);
    bool needs_phrase = needs && strpbrk(needs->text, "{|");
    PUSH(p->needed_items, needs_phrase ? pack_needed_phrase(p, needs) : PACK_NONE);
    rule.needed_word = needs && !needs_phrase ? packer_string(p, format(" %s", needs->text)) : 0;
    rule.speaking = pack_guard_of(p, r, "");
    rule.writing = pack_guard_of(p, r, "write-");
    rule.hints = pack_hints(p, r);
    rule.says = pack_templates(p, r, &fields, true);
    rule.writes = pack_templates(p, r, &fields, false);
    rule.pieces.first = (uint32_t)p->pieces.n;
    VEC_EACH (c, r->clauses)
        pack_pieces(p, d, c->keyword, c->rest);
    rule.pieces.n = (uint32_t)p->pieces.n - rule.pieces.first;
    if (!rule.says.n)
        fail(d->at, "expected a \"say\" line in the rule \"%s\"", d->name);
    if (rule.is_write_only && !rule.writes.n)
        fail(d->at, "expected a \"write\" line in the write-only rule \"%s\"", d->name);
    if (!find_clause(r, "partial") && !rule.is_write_only)
        check_coverage(p, d, pattern, &fields, rule.says);
    PUSH(p->rules, rule);
    PUSH(p->rule_patterns, pattern);
}

static bool is_class(const drafts *order, const char *name)
{
    VEC_EACH (r, *order)
        if (is_text((*r)->d->header, name))
            return true;
    return false;
}

/* In a grammar that says where it guesses, the other rules are sure. */
static void pack_guesses(packer *p, const drafts *order)
{
    bool any = false;
    VEC_EACH (r, *order)
        any = any || find_clause(*r, "guess");
    for (size_t i = 0; any && i < order->n; i++) {
        const line *l = find_clause(order->at[i], "guess");
        if (l && !is_class(order, l->text))
            fail(l->at, "expected the class of some rule, but found \"%s\"", l->text);
        p->rules.at[order->at[i]->index].guess = l ? packer_string(p, l->text) : PACK_NONE;
    }
}

static void pack_number_link(packer *p)
{
    const definition *d = grammar_find(p->b.g, DEFINE_PATTERN, "number-link");
    if (d)
        PUSH(p->conditions,
             (pack_condition){request_shape(p, d->at, "{number-link}", PACK_RIGHT), PACK_RIGHT,
                              PACK_CONDITION_LINKS, packer_place(p, d->at)});
}

static void pack_user_rules(packer *p)
{
    static const char *const names[] = {"phrase", "pattern"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        pack_rule rule = {
            .name = packer_string(p, names[i]), .pattern = PACK_NONE, .whole_field = PACK_NONE};
        rule.class_name = packer_string(p, "lexicon");
        rule.place = packer_string(p, "the user's");
        rule.keep_dot = keep_dot_of(p, &(draft){0});
        p->info.at->user_rules[i] = rule;
    }
}

void pack_rules(packer *p)
{
    pack_user_rules(p);
    pack_number_link(p);
    drafts order = {0};
    VEC_EACH (d, p->b.g->definitions) {
        if ((*d)->kind != DEFINE_RULE || (*d)->is_dropped)
            continue;
        draft *r = allocate(1, sizeof *r);
        r->d = *d;
        read_clauses(p->b.g, r, *d);
        PUSH(order, r);
    }
    apply_outranking(&order, "outranks");
    VEC_EACH (r, order) {
        (*r)->index = (uint32_t)p->rules.n;
        pack_one(p, *r);
    }
    pack_guesses(p, &order);

    apply_outranking(&order, "write-outranks");
    pack_range *write_order = &p->info.at->write_order;
    write_order->first = (uint32_t)p->lists.n;
    VEC_EACH (r, order)
        if (p->rules.at[(*r)->index].writes.n && !(p->rules.at[(*r)->index].flags & PACK_MODES))
            PUSH(p->lists, (*r)->index);
    write_order->n = (uint32_t)p->lists.n - write_order->first;
    VEC_FREE(order);
}
