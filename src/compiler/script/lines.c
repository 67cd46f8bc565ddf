/* Parsing the lines of script rules: "MATCH -> OUTPUT ; after PATTERN ; before PATTERN". */
#include "compiler/script/script.h"

static unsigned parse_flags(const definition *d)
{
    static const struct {
        const char *word;
        unsigned flag;
        definition_kind first, last; /* the kinds that take it */
    } words[] = {{"off", SCRIPT_RULE_OFF, DEFINE_REPAIR, DEFINE_GRAPHEME},
                 {"cosmetic", SCRIPT_RULE_COSMETIC, DEFINE_REPAIR, DEFINE_REPAIR},
                 {"list", SCRIPT_RULE_LIST, DEFINE_PART, DEFINE_PART},
                 {"always", SCRIPT_RULE_ALWAYS, DEFINE_PART, DEFINE_PART}};
    unsigned flags = d->kind == DEFINE_REPAIR ? SCRIPT_RULE_REPAIR : 0;
    for (const char *rest = d->header; *rest;) {
        const char *word = take_word(&rest);
        size_t i = 0;
        while (i < COUNT_OF(words) && !is_text(word, words[i].word))
            i++;
        if (i == COUNT_OF(words) || d->kind < words[i].first || d->kind > words[i].last)
            fail(d->at,
                 "expected \"off\", a repair's \"cosmetic\", or a part's \"list\" or \"always\", "
                 "but found \"%s\"",
                 word);
        flags |= words[i].flag;
    }
    return flags;
}

static void collect_sets(script_builder *s, const node *n)
{
    if (n->kind == NODE_SET && !n->set->is_in_shape) {
        n->set->is_in_shape = true;
        PUSH(s->sets, n->set);
    } else if (n->kind == NODE_FIELD) {
        fail(n->at, "script rules have no fields; {1} writes the first character matched");
    } else if (n->kind == NODE_NAME) {
        definition *d = grammar_resolve(s->b.g, n);
        if (d->kind != DEFINE_PATTERN)
            fail(n->at, "expected a pattern, but \"%s\" is not one", d->name);
        definition_enter(d, n->at);
        collect_sets(s, d->tree);
        definition_leave(d);
    }
    VEC_EACH (child, n->children)
        collect_sets(s, *child);
}

static node *take_pattern(script_builder *s, place at, const char *text)
{
    node *pattern = parse_pattern(s->b.g, at, text);
    collect_sets(s, pattern);
    return pattern;
}

/* Cuts *text at a sign that stands between spaces, and gives what is before it. If there is no such
 * sign, that is all of it, and *text becomes NULL. */
static const char *cut_at(const char **text, const char *sign)
{
    const char *padded = format(" %s ", *text);
    const char *found = strstr(padded, format(" %s ", sign));
    *text = found ? copy_text(trim(slice_of(found + 1 + strlen(sign)))) : NULL;
    return copy_text(trim((slice){padded, found ? (size_t)(found - padded) : strlen(padded) - 1}));
}

static void parse_condition(script_builder *s, script_line *l, const char *text)
{
    static const char *const words[] = {"after", "not-after", "before", "not-before"};
    node **slots[] = {&l->after, &l->not_after, &l->before, &l->not_before};
    const char *word = take_word(&text);
    size_t i = 0;
    while (i < COUNT_OF(words) && !is_text(word, words[i]))
        i++;
    if (i == COUNT_OF(words))
        fail(l->at, "expected after, not-after, before or not-before, but found \"%s\"", word);
    if (*slots[i])
        fail(l->at, "expected \"%s\" only once; join its patterns with |", word);
    *slots[i] = take_pattern(s, l->at, text);
    if (l->before && l->not_before)
        fail(l->at, "expected \"before\" or \"not-before\", but not both");
}

static void parse_line(script_builder *s, const line *source, uint32_t rule)
{
    script_line l = {.at = source->at, .row.rule = rule};
    const char *conditions = source->text;
    const char *output = cut_at(&conditions, ";");
    const char *match = cut_at(&output, "->");
    if (s->job == SCRIPT_SPLIT && (output || conditions))
        fail(l.at, "expected only a pattern: a grapheme has no output and no conditions");
    l.row.only_reports = !output;
    if (!output && s->job == SCRIPT_FOLD) {
        if (!(s->p->rules.at[rule].flags & SCRIPT_RULE_REPAIR))
            fail(l.at, "expected a row of the form \"pattern -> text\"");
        return;
    }
    if (strncmp(match, "twice ", 6) == 0) {
        l.row.needs_twins = true;
        match = format("(%s){2}", match + 6);
    }
    l.match = take_pattern(s, l.at, match);
    while (conditions)
        parse_condition(s, &l, cut_at(&conditions, ";"));
    if (output)
        l.row.items = script_parse_output(s, &l, output);
    PUSH(s->lines, l);
}

static void parse_rules_of(script_builder *s, definition_kind kind)
{
    script_packer *p = s->p;
    VEC_EACH (d, s->b.g->definitions) {
        if ((*d)->kind != kind || (*d)->is_dropped)
            continue;
        PUSH(p->rules, (script_rule){script_string(p, (*d)->name), parse_flags(*d)});
        VEC_EACH (l, (*d)->body)
            parse_line(s, l, (uint32_t)p->rules.n - 1);
    }
}

void script_parse_rules(script_builder *s)
{
    s->machine->rules.first = (uint32_t)s->p->rules.n;
    /* One automaton repairs and folds, so that what either leaves is settled for both. */
    if (s->job == SCRIPT_CLEAN || s->job == SCRIPT_FOLD)
        parse_rules_of(s, DEFINE_REPAIR);
    if (s->job == SCRIPT_FOLD)
        parse_rules_of(s, DEFINE_FOLD);
    if (s->job == SCRIPT_SPLIT || s->job == SCRIPT_PARTS)
        parse_rules_of(s, s->job == SCRIPT_SPLIT ? DEFINE_GRAPHEME : DEFINE_PART);
    s->machine->rules.n = (uint32_t)s->p->rules.n - s->machine->rules.first;
}
