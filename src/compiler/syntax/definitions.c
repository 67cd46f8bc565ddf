/* Parsing the bodies of definitions into trees and rows. */
#include <utf8proc.h>

#include "compiler/syntax/grammar.h"
#include "core/text/utf8.h"

static void parse_definition(grammar *g, definition *d);

/* What follows "=", on the first line and those under it. */
static const char *right_hand_side(const definition *d)
{
    if (*d->header != '=')
        fail(d->at, "expected \"=\" after the name \"%s\"", d->name);
    buf text = {0};
    buf_add_string(&text, d->header + 1);
    VEC_EACH (l, d->body)
        buf_printf(&text, " %s", l->text);
    return copy_text(trim(slice_of(finish_text(&text))));
}

/* ---- Tables and lists of words ---- */

static bool is_any_case(const definition *d)
{
    if (*d->header && !is_text(d->header, "any-case"))
        fail(d->at, "expected \"any-case\" or nothing after the name, and the rows under it");
    return *d->header;
}

static void add_key(row *r, const char *text)
{
    VEC_EACH (key, r->keys)
        if ((*key)->text && is_text((*key)->text, text))
            return;
    PUSH(r->keys, node_new(NODE_WRITTEN, r->at, text));
}

/* The key as it is; in an any-case table also in lower case, with a capital, and in capitals. */
static void add_keys(row *r, const char *text, bool any_case)
{
    add_key(r, text);
    for (size_t form = 0; any_case && form < 3; form++) {
        buf cased = {0};
        for (size_t pos = 0; text[pos];) {
            bool upper = form == 2 || (form == 1 && !pos);
            int32_t c = utf8_next(text, &pos);
            buf_add_char(&cased, upper ? utf8proc_toupper(c) : utf8proc_tolower(c));
        }
        add_key(r, finish_text(&cased));
    }
}

/* A line that is only a name in braces stands for rows from elsewhere. */
static bool take_in_rows(grammar *g, definition *d, const line *l)
{
    if (l->text[0] != '{' || l->text[strlen(l->text) - 1] != '}' || strstr(l->text, "> "))
        return false;
    const char *request = copy_text((slice){l->text + 1, strlen(l->text) - 2});
    if (strncmp(request, "unicode ", 8) == 0) {
        unicode_rows(g, d, l->at, request + 8);
        return true;
    }
    if (strncmp(request, "cldr signs ", 11) == 0) {
        cldr_sign_rows(g, d, l->at, request + 11);
        return true;
    }
    definition *other = grammar_resolve(g, node_new(NODE_NAME, l->at, request));
    if (!definition_is_table(other))
        fail(l->at, "expected a table to take rows from, but \"%s\" is not one", request);
    parse_definition(g, other);
    PUSH(d->uses, other);
    VEC_EACH (r, other->rows)
        PUSH(d->rows, *r);
    return true;
}

static void parse_words(grammar *g, definition *d)
{
    bool any_case = is_any_case(d);
    VEC_EACH (l, d->body) {
        if (take_in_rows(g, d, l))
            continue;
        for (const char *rest = l->text; *rest;) {
            parser p = {g, l->at, take_word(&rest), 0};
            buf word = {0};
            while (*p.next)
                buf_add_char(&word, parser_take(&p, "_") ? ' ' : grammar_fold(g, parser_char(&p)));
            row forms = {.at = l->at};
            add_keys(&forms, finish_text(&word), any_case);
            VEC_EACH (key, forms.keys) {
                row r = {.at = l->at, .spoken = node_new(NODE_SPOKEN, l->at, (*key)->text)};
                PUSH(r.keys, *key);
                PUSH(d->rows, r);
            }
        }
    }
}

/* Splits a row at its arrow, and returns what stands before it. */
static const char *split_row(const line *l, const char **after, bool *is_one_way)
{
    for (const char *c = l->text; *c; c++) {
        if (c[0] == ' ' && (c[1] == '-' || c[1] == '=') && c[2] == '>' && (c[3] == ' ' || !c[3])) {
            *is_one_way = c[1] == '=';
            *after = c + 3 + strspn(c + 3, " ");
            return copy_text(trim((slice){l->text, (size_t)(c - l->text)}));
        }
    }
    fail(l->at, "expected a row of the form \"written -> spoken\"");
}

/* A key such as {cldr month 3} stands for each of CLDR's words. */
static void add_cldr_keys(grammar *g, row *r, const node *words, bool any_case)
{
    if (words->kind == NODE_SPOKEN)
        add_keys(r, grammar_fold_text(g, words->text), any_case);
    VEC_EACH (child, words->children)
        add_cldr_keys(g, r, *child, any_case);
}

static void parse_keys(grammar *g, row *r, const char *text, bool any_case)
{
    while (*text) {
        const char *end = text[0] == '/' && text[1] != ' ' ? strstr(text + 1, "/ | ") : NULL;
        bool is_pattern = end || (text[0] == '/' && strlen(text) > 2 && strrchr(text, '/')[1] == 0);
        if (end)
            end++;
        else if (is_pattern || !(end = strstr(text, " | ")))
            end = text + strlen(text);
        slice key = trim((slice){text, (size_t)(end - text)});
        if (is_pattern) {
            const char *source = copy_text((slice){key.at + 1, key.len - 2});
            PUSH(r->keys, node_around(NODE_COPY, parse_pattern(g, r->at, source)));
        } else if (strncmp(key.at, "{cldr ", 6) == 0) {
            add_cldr_keys(g, r, parse_phrase(g, r->at, copy_text(key)), any_case);
        } else {
            add_keys(r, grammar_fold_text(g, unescape(g, r->at, key)), any_case);
        }
        text = *end ? end + 3 + strspn(end + 3, " ") : end;
    }
}

/* Whether a phrase needs words that CLDR does not have. */
static bool is_void(const node *n)
{
    size_t n_void = 0;
    VEC_EACH (child, n->children)
        n_void += is_void(*child);
    return n->kind == NODE_CHOICE ? n_void == n->children.n : n->kind != NODE_OPTIONAL && n_void;
}

static void parse_table(grammar *g, definition *d)
{
    bool any_case = is_any_case(d);
    VEC_EACH (l, d->body) {
        if (take_in_rows(g, d, l))
            continue;
        row r = {.at = l->at};
        const char *spoken;
        parse_keys(g, &r, split_row(l, &spoken, &r.is_one_way), any_case);
        r.spoken = parse_phrase(g, l->at, spoken);
        if (r.keys.n && !is_void(r.spoken))
            PUSH(d->rows, r);
    }
}

static void parse_rewrite(grammar *g, definition *d)
{
    VEC_EACH (l, d->body) {
        row r = {.at = l->at};
        const char *to;
        const char *sides[] = {split_row(l, &to, &r.is_one_way), to};
        for (size_t i = 0; i < 2; i++) {
            node *side = parse_phrase(g, l->at, sides[i]);
            if (*sides[i] && side->kind != NODE_SPOKEN)
                fail(l->at, "expected plain text on both sides of a rewrite");
            sides[i] = *sides[i] ? side->text : "";
        }
        r.from = sides[0];
        r.to = sides[1];
        PUSH(d->rows, r);
    }
}

/* ---- Paradigms ---- */

static node *paradigm_row(grammar *g, const line *l, const feature *columns)
{
    node *sequence = node_new(NODE_SEQUENCE, l->at, NULL);
    node *cells = node_new(NODE_CHOICE, l->at, NULL);
    const char *rest = l->text;
    if (*rest == '<' && strchr(rest, '>')) {
        rest = strchr(rest, '>') + 1;
        node_add(sequence, parse_phrase(g, l->at, copy_text((slice){l->text, rest - l->text})));
    }
    cells->is_phrase = true;
    VEC_EACH (value, columns->values) {
        const char *cell = take_word(&rest);
        if (!*cell || (value + 1 == columns->values.at + columns->values.n && *rest))
            fail(l->at, "expected %zu forms, one for each value of \"%s\"", columns->values.n,
                 columns->definition->name);
        if (!is_text(cell, "-"))
            node_add(cells,
                     parse_phrase(g, l->at,
                                  format("<%s=%s>(%s)", columns->definition->name, *value, cell)));
    }
    node_add(sequence, cells);
    return sequence;
}

static void parse_paradigm(grammar *g, definition *d)
{
    const feature *columns = grammar_feature(g, d->header);
    if (!columns)
        fail(d->at, "expected, after the name, the feature whose values are the columns");
    d->tree = node_new(NODE_CHOICE, d->at, NULL);
    d->tree->is_phrase = true;
    VEC_EACH (l, d->body)
        node_add(d->tree, paradigm_row(g, l, columns));
}

/* ---- Numbers ---- */

static const char *take_digits(parser *p)
{
    slice digits = {p->next, strspn(p->next, "0123456789")};
    if (!digits.len || digits.len > LIMIT_NUMBER_DIGITS || (digits.len > 1 && *p->next == '0'))
        parser_expected(p, format("a number of at most %d digits", LIMIT_NUMBER_DIGITS));
    p->next += digits.len;
    return copy_text(digits);
}

static const char *successor(const char *digits)
{
    char *next = format("0%s", digits);
    size_t i = strlen(next) - 1;
    for (; next[i] == '9'; i--)
        next[i] = '0';
    next[i]++;
    return next + (*next == '0');
}

/* The length of the text up to a comma that stands outside all brackets. */
static size_t entry_len(const char *text)
{
    size_t len = 0;
    for (int depth = 0; text[len] && (depth || text[len] != ','); len++) {
        depth += (strchr("([{", text[len]) != NULL) - (strchr(")]}", text[len]) != NULL);
        len += text[len] == '\\' && text[len + 1];
    }
    return len;
}

static void parse_number_line(grammar *g, definition *d, const line *l)
{
    parser p = {g, l->at, l->text, 0};
    const char *base = take_digits(&p);
    const char *divisor = parser_take(&p, "/") ? take_digits(&p) : NULL;
    if (!parser_take(&p, ":"))
        parser_expected(&p, "\":\" after the number");
    if (divisor && (is_text(divisor, "0") || strlen(divisor) > strlen(base)))
        fail(l->at, "expected a divisor between 1 and the row's number");
    do {
        const char *last = d->rows.n ? d->rows.at[d->rows.n - 1].base : "";
        if (strlen(last) > strlen(base) ||
            (strlen(last) == strlen(base) && strcmp(last, base) >= 0))
            fail(l->at, "expected rising numbers, but %s comes after %s", base, last);
        size_t len = entry_len(p.next);
        const char *phrase = copy_text(trim((slice){p.next, len}));
        row r = {.at = l->at, .base = base, .divisor = divisor};
        if (!divisor)
            r.divisor = format("1%.*d", (int)strlen(base) - 1, 0);
        if (!is_text(phrase, "-"))
            r.spoken = parse_phrase(g, l->at, phrase);
        PUSH(d->rows, r);
        base = successor(base);
        p.next += len;
    } while (parser_take(&p, ",") && *p.next);
}

/* ---- All of them ---- */

static void parse_definition(grammar *g, definition *d)
{
    if (d->is_parsed || d->is_dropped)
        return;
    definition_enter(d, d->at);
    if (d->kind == DEFINE_PATTERN)
        d->tree = parse_pattern(g, d->at, right_hand_side(d));
    else if (d->kind == DEFINE_MAP || d->kind == DEFINE_NUMERAL)
        d->tree = parse_map(g, d->at, right_hand_side(d));
    else if (d->kind == DEFINE_WORDS)
        parse_words(g, d);
    else if (d->kind == DEFINE_TABLE)
        parse_table(g, d);
    else if (d->kind == DEFINE_DICTIONARY)
        parse_dictionary(g, d);
    else if (d->kind == DEFINE_PARADIGM)
        parse_paradigm(g, d);
    else if (d->kind == DEFINE_IMPORT && (!strchr(d->header, '=') || d->body.n))
        fail(d->at, "expected one line, such as \"import %s = KEY from FILE\"", d->name);
    else if (d->kind != DEFINE_FEATURE && d->kind < DEFINE_RULE && d->kind != DEFINE_IMPORT &&
             *d->header)
        fail(d->at, "expected nothing after the name \"%s\", and the rows under it", d->name);
    else if (d->kind == DEFINE_REWRITE)
        parse_rewrite(g, d);
    else if (d->kind == DEFINE_NUMBER)
        VEC_EACH (l, d->body)
            parse_number_line(g, d, l);
    definition_leave(d);
    d->is_parsed = true;
}

void grammar_parse(grammar *g)
{
    grammar_declare_features(g);
    VEC_EACH (d, g->definitions)
        parse_definition(g, *d);
}
