/* Parsing map expressions, and phrases: spoken text with expressions in braces. */
#include "compiler/syntax/grammar.h"

static node *parse_expression(parser *p);

/* The text up to a closing sign that has no backslash before it. */
static slice take_until(parser *p, char closing)
{
    slice text = {p->next, 0};
    while (text.at[text.len] && text.at[text.len] != closing)
        text.len += text.at[text.len] == '\\' && text.at[text.len + 1] ? 2 : 1;
    p->next += text.len;
    if (!*p->next)
        parser_expected(p, format("a closing %c", closing));
    p->next++;
    return text;
}

/* After the "<". */
static const char *take_features(parser *p)
{
    const char *text = copy_text(trim(take_until(p, '>')));
    parse_features(p->g, p->at, text);
    return text;
}

/* ---- Expressions ---- */

static node *parse_term(parser *p);

static node *parse_named(parser *p)
{
    const char *name = parser_name(p);
    if (!name)
        parser_expected(p, "a name, 'written', \"spoken\", /pattern/, <features> or (");
    if (is_text(name, "drop") || is_text(name, "one-way")) {
        parser_descend(p);
        node *n = node_around(is_text(name, "drop") ? NODE_DROP : NODE_ONE_WAY, parse_term(p));
        p->depth--;
        return n;
    }
    if (is_text(name, "cldr")) {
        slice request = {p->next, strcspn(p->next, "<|)}")};
        p->next += request.len;
        return cldr_words(p->g, p->at, copy_text(trim(request)));
    }
    return node_new(NODE_NAME, p->at, name);
}

static node *parse_atom(parser *p)
{
    if (parser_take(p, "'"))
        return node_new(NODE_WRITTEN, p->at,
                        grammar_fold_text(p->g, unescape(p->g, p->at, take_until(p, '\''))));
    if (parser_take(p, "\""))
        return node_new(NODE_SPOKEN, p->at, unescape(p->g, p->at, take_until(p, '"')));
    if (parser_take(p, "/"))
        return node_around(NODE_COPY, parse_pattern(p->g, p->at, copy_text(take_until(p, '/'))));
    if (parser_take(p, "<"))
        return node_new(NODE_FEATURES, p->at, take_features(p));
    if (!parser_take(p, "("))
        return parse_named(p);
    node *n = parse_expression(p);
    if (!parser_take(p, ")"))
        parser_expected(p, "\")\"");
    return n;
}

static node *parse_term(parser *p)
{
    parser_skip_spaces(p);
    node *n = parse_atom(p);
    if (n->kind != NODE_FEATURES && parser_take(p, "<")) {
        n = node_around(NODE_SPECIALIZED, n);
        n->text = take_features(p);
    }
    if (*p->next && strchr("?*+", *p->next)) {
        n = node_around(NODE_REPEAT, n);
        n->min = *p->next == '+';
        n->max = *p->next++ == '?' ? 1 : -1;
        n->is_lazy = parser_take(p, "?");
    }
    parser_skip_spaces(p);
    return n;
}

static node *parse_sequence(parser *p)
{
    node *sequence = node_new(NODE_SEQUENCE, p->at, NULL);
    do
        node_add(sequence, parse_term(p));
    while (!strchr("|)}>", *p->next));
    return node_simplify(sequence);
}

static node *parse_expression(parser *p)
{
    node *choice = node_new(NODE_CHOICE, p->at, NULL);
    parser_descend(p);
    do {
        node *n = parse_sequence(p);
        while (parser_take(p, ">>")) {
            n = node_around(NODE_COMPOSE, n);
            node_add(n, parse_sequence(p));
        }
        node_add(choice, n);
    } while (parser_take(p, "|"));
    p->depth--;
    return node_simplify(choice);
}

node *parse_map(grammar *g, place at, const char *text)
{
    parser p = {g, at, text, 0};
    node *n = parse_expression(&p);
    if (*p.next)
        parser_expected(&p, "the end of the map");
    return n;
}

/* ---- Phrases ---- */

static node *parse_alternatives(parser *p, node_kind kind);

/* After the "{". */
static node *parse_braces(parser *p)
{
    const char *start = p->next;
    const char *field = parser_name(p);
    if (!field || !parser_take(p, ":")) {
        field = NULL;
        p->next = start;
    }
    start = p->next;
    node *n = parse_expression(p);
    n->source = copy_text((slice){start, (size_t)(p->next - start)});
    if (!parser_take(p, "}"))
        parser_expected(p, "\"}\"");
    if (field) {
        n = node_around(NODE_FIELD, n);
        n->text = field;
    }
    return n;
}

/* Spaces are layout on both sides of a bar, and before features that no word follows at once. */
static bool is_layout(const char *text)
{
    if (*text != ' ')
        return false;
    text += strspn(text, " ");
    if (*text == '<')
        return (text = strchr(text, '>')) && strchr(" |)]", text[1]);
    return text[0] == '|' && (text[1] == ' ' || !text[1]);
}

static node *parse_words(parser *p)
{
    buf text = {0};
    while (!strchr("{}()[]|<>", *p->next) && !is_layout(p->next))
        buf_add_char(&text, parser_take(p, "_") ? ' ' : parser_char(p));
    return node_new(NODE_SPOKEN, p->at, finish_text(&text));
}

static node *parse_bracketed(parser *p)
{
    bool is_round = *p->next++ == '(';
    node *n = parse_alternatives(p, is_round ? NODE_CHOICE : NODE_OPTIONAL);
    if (!parser_take(p, is_round ? ")" : "]"))
        parser_expected(p, is_round ? "\")\"" : "\"]\"");
    return n;
}

static node *parse_alternative(parser *p)
{
    node *sequence = node_new(NODE_SEQUENCE, p->at, NULL);
    bool has_words = false;
    while (!strchr("|)]}>", *p->next)) {
        if (is_layout(p->next)) {
            parser_skip_spaces(p);
        } else if (parser_take(p, "<")) {
            node_add(sequence, node_new(NODE_FEATURES, p->at, take_features(p)));
            if (!has_words && !is_layout(p->next))
                parser_skip_spaces(p);
        } else {
            has_words = true;
            node_add(sequence, parser_take(p, "{")      ? parse_braces(p)
                               : strchr("([", *p->next) ? parse_bracketed(p)
                                                        : parse_words(p));
        }
    }
    return node_simplify(sequence);
}

static node *parse_alternatives(parser *p, node_kind kind)
{
    node *choice = node_new(kind, p->at, NULL);
    choice->is_phrase = true;
    parser_descend(p);
    node_add(choice, parse_alternative(p));
    while (*p->next == '|') {
        bool is_spaced = p->next[-1] == ' ';
        p->next++;
        if (is_spaced)
            parser_skip_spaces(p);
        node_add(choice, parse_alternative(p));
    }
    p->depth--;
    return kind == NODE_CHOICE ? node_simplify(choice) : choice;
}

node *parse_phrase(grammar *g, place at, const char *text)
{
    /* The byte before the text is read, to tell whether a bar has a space before it. */
    parser p = {g, at, format("(%s", text) + 1, 0};
    node *n = parse_alternatives(&p, NODE_CHOICE);
    if (*p.next)
        parser_expected(&p, "the end of the phrase; a plain bracket takes a backslash");
    return n;
}
