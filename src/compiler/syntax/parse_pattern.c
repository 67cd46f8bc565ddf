/* Parsing patterns: the regular part of PCRE2's syntax, with names in braces, layout ignored, and
 * "_" for a space. */
#include <stdlib.h>

#include "compiler/syntax/grammar.h"

enum { MAX_REPEAT = 1024 };

/* A set being put together, beside its source for PCRE2 as it stands between square brackets. */
typedef struct set_builder {
    USet *members;
    buf source;
} set_builder;

static node *parse_choice(parser *p, bool any_case);

static void add_range(set_builder *s, int32_t first, int32_t last, bool any_case)
{
    USet *range = uset_open(first, last);
    if (any_case) {
        uset_closeOver(range, USET_CASE_INSENSITIVE);
        uset_removeAllStrings(range);
    }
    uset_addAll(s->members, range);
    for (int32_t i = 0; i < uset_getItemCount(range); i++) {
        UErrorCode status = U_ZERO_ERROR;
        uset_getItem(range, i, &first, &last, NULL, 0, &status);
        add_pcre_char(&s->source, first);
        if (last > first) {
            buf_add_byte(&s->source, '-');
            add_pcre_char(&s->source, last);
        }
    }
    uset_close(range);
}

/* Digits and spaces are folded before a pattern sees them, so \d and \s need only ASCII. */
static bool take_class(parser *p, set_builder *s)
{
    static const struct {
        const char *escape, *for_icu, *for_pcre;
    } classes[] = {{"\\d", "[0-9]", "0-9"},
                   {"\\s", "[\\ \\t]", "\\x{20}\\t"},
                   {"\\S", "[^\\ \\t]", "\\x{1}-\\x{8}\\x{a}-\\x{1f}\\x{21}-\\x{10ffff}"},
                   {"\\w", "[\\p{L}\\p{M}0-9\\u200C\\u200D]", "\\p{L}\\p{M}0-9\\x{200c}\\x{200d}"}};
    USet *members = NULL;
    for (size_t i = 0; !members && i < COUNT_OF(classes); i++) {
        if (parser_take(p, classes[i].escape)) {
            members = unicode_set(classes[i].for_icu);
            buf_add_string(&s->source, classes[i].for_pcre);
        }
    }
    if (!members && (strncmp(p->next, "\\p{", 3) == 0 || strncmp(p->next, "\\P{", 3) == 0)) {
        size_t len = strcspn(p->next, "}") + 1;
        if (!p->next[len - 1] || !(members = unicode_set(format("[%.*s]", (int)len, p->next))))
            parser_expected(p, "a Unicode category or script, such as \\p{Lu} or \\p{Tamil}");
        buf_add(&s->source, p->next, len);
        p->next += len;
    }
    if (!members)
        return false;
    uset_addAll(s->members, members);
    uset_close(members);
    return true;
}

static void take_bracketed(parser *p, set_builder *s, bool any_case)
{
    bool negated = parser_take(p, "^");
    buf_add_string(&s->source, negated ? "^" : "");
    do {
        if (!*p->next)
            parser_expected(p, "\"]\"");
        if (take_class(p, s))
            continue;
        int32_t first = parser_char(p);
        int32_t last;
        if (p->next[0] == '-' && p->next[1] != ']' && parser_take(p, "-"))
            last = parser_char(p);
        else
            first = last = grammar_fold(p->g, first);
        if (last < first)
            fail(p->at, "expected a range from a lower character to a higher one");
        add_range(s, first, last, any_case);
    } while (!parser_take(p, "]"));
    if (negated)
        uset_complement(s->members);
}

static node *parse_set(parser *p, bool any_case)
{
    node *n = node_new(NODE_SET, p->at, NULL);
    set_builder s = {uset_openEmpty(), {0}};
    if (*p->next == '^' || *p->next == '$') {
        uset_add(s.members, '\n');
        n->set = grammar_charset(p->g, *p->next++ == '^' ? "(?:^)" : "(?:$)", s.members);
        return n;
    }
    if (parser_take(p, "[")) {
        take_bracketed(p, &s, any_case);
    } else if (parser_take(p, ".")) {
        add_range(&s, 1, 0x10FFFF, false);
    } else if (!take_class(p, &s)) {
        int32_t c = parser_take(p, "_") ? ' ' : grammar_fold(p->g, parser_char(p));
        add_range(&s, c, c, any_case);
    }
    uset_remove(s.members, '\n');
    uset_remove(s.members, '\r');
    n->set = grammar_charset(p->g, format("[%s]", finish_text(&s.source)), s.members);
    return n;
}

static node *parse_group(parser *p, bool any_case)
{
    const char *field = NULL;
    if (parser_take(p, "?i:")) {
        any_case = true;
    } else if (strncmp(p->next, "?<", 2) == 0 && p->next[2] != '=' && p->next[2] != '!') {
        p->next += 2;
        if (!(field = parser_name(p)) || !parser_take(p, ">"))
            parser_expected(p, "a field's name and \">\"");
    } else if (!parser_take(p, "?:") && *p->next == '?') {
        parser_expected(p, "(?<name>, (?i: or (?: (for lookaround, use `before` and `after`)");
    }
    node *n = parse_choice(p, any_case);
    if (!parser_take(p, ")"))
        parser_expected(p, "\")\"");
    if (field) {
        n = node_around(NODE_FIELD, n);
        n->text = field;
    }
    return n;
}

static node *parse_braces(parser *p)
{
    const char *first = parser_name(p);
    const char *second = first && parser_take(p, ":") ? parser_name(p) : first;
    node *n = node_new(NODE_NAME, p->at, second);
    if (second && *p->next == '<' && strchr(p->next, '>')) {
        n->features = copy_text(trim((slice){p->next + 1, strcspn(p->next + 1, ">")}));
        p->next = strchr(p->next, '>') + 1;
    }
    if (!second || !parser_take(p, "}"))
        parser_expected(p, "{name} or {field:name}");
    if (second != first) {
        n = node_around(NODE_FIELD, n);
        n->text = first;
    }
    return n;
}

static bool is_count(const char *text)
{
    return *text >= '0' && *text <= '9';
}

static int take_count(parser *p)
{
    char *end;
    long count = strtol(p->next, &end, 10);
    if (count > MAX_REPEAT)
        parser_expected(p, format("a count of at most %d", MAX_REPEAT));
    p->next = end;
    return (int)count;
}

static node *parse_repeat(parser *p, node *item)
{
    node *n = node_around(NODE_REPEAT, item);
    parser_skip_spaces(p);
    if (parser_take(p, "?")) {
        n->max = 1;
    } else if (*p->next == '*' || *p->next == '+') {
        n->min = *p->next++ == '+';
        n->max = -1;
    } else if (*p->next == '{' && is_count(p->next + 1)) {
        p->next++;
        n->min = n->max = take_count(p);
        if (parser_take(p, ","))
            n->max = is_count(p->next) ? take_count(p) : -1;
        if ((n->max >= 0 && n->max < n->min) || !parser_take(p, "}"))
            parser_expected(p, "{least,most}");
    } else {
        return item;
    }
    n->is_lazy = parser_take(p, "?");
    return n;
}

static node *parse_choice(parser *p, bool any_case)
{
    node *choice = node_new(NODE_CHOICE, p->at, NULL);
    parser_descend(p);
    do {
        node *sequence = node_new(NODE_SEQUENCE, p->at, NULL);
        for (parser_skip_spaces(p); !strchr("|)", *p->next); parser_skip_spaces(p)) {
            if (parser_take(p, "(?i)")) {
                any_case = true;
                continue;
            }
            if (strchr("?*+", *p->next))
                parser_expected(p, "something to repeat; a plain ?, * or + takes a backslash");
            node *item = parser_take(p, "(")   ? parse_group(p, any_case)
                         : parser_take(p, "{") ? parse_braces(p)
                                               : parse_set(p, any_case);
            node_add(sequence, parse_repeat(p, item));
        }
        node_add(choice, node_simplify(sequence));
    } while (parser_take(p, "|"));
    p->depth--;
    return node_simplify(choice);
}

node *parse_pattern(grammar *g, place at, const char *text)
{
    parser p = {g, at, text, 0};
    if (!*text)
        parser_expected(&p, "a pattern");
    node *n = parse_choice(&p, false);
    if (*p.next)
        parser_expected(&p, "the end of the pattern");
    return n;
}
