/* Syntax trees, and the small moves that the parsers share. */
#include <stdlib.h>
#include <utf8proc.h>

#include "compiler/syntax/grammar.h"
#include "core/text/utf8.h"

enum { MAX_NESTING = 100 };

node *node_new(node_kind kind, place at, const char *text)
{
    node *n = allocate(1, sizeof *n);
    *n = (node){.kind = kind, .at = at, .text = text};
    return n;
}

void node_add(node *parent, node *child)
{
    PUSH(parent->children, child);
}

node *node_around(node_kind kind, node *child)
{
    node *n = node_new(kind, child->at, NULL);
    node_add(n, child);
    return n;
}

node *node_simplify(node *n)
{
    return n->children.n == 1 ? n->children.at[0] : n;
}

void parser_expected(const parser *p, const char *what)
{
    size_t len = strnlen(p->next, 24);
    while (utf8_is_trail(p->next[len]))
        len++;
    if (!len)
        fail(p->at, "expected %s, but the line ends", what);
    fail(p->at, "expected %s, but found \"%.*s\"", what, (int)len, p->next);
}

void parser_skip_spaces(parser *p)
{
    p->next += strspn(p->next, " ");
}

bool parser_take(parser *p, const char *token)
{
    if (strncmp(p->next, token, strlen(token)) != 0)
        return false;
    p->next += strlen(token);
    return true;
}

void parser_descend(parser *p)
{
    if (++p->depth > MAX_NESTING)
        fail(p->at, "brackets nest at most %d deep", MAX_NESTING);
}

static bool is_name_byte(char c, bool first)
{
    return (unsigned char)c >= 0x80 || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
           (!first && (c == '-' || (c >= '0' && c <= '9')));
}

const char *parser_name(parser *p)
{
    slice name = {p->next, 0};
    while (is_name_byte(name.at[name.len], !name.len))
        name.len++;
    p->next += name.len;
    return name.len ? copy_text(name) : NULL;
}

int32_t parser_char(parser *p)
{
    if (parser_take(p, "\\x{")) {
        char *end;
        long c = strtol(p->next, &end, 16);
        if (*end != '}' || c <= 0 || c > 0x10FFFF || !utf8proc_codepoint_valid((int32_t)c))
            parser_expected(p, "a character's hexadecimal number and \"}\"");
        p->next = end + 1;
        return (int32_t)c;
    }
    if (parser_take(p, "\\t"))
        return '\t';
    if (parser_take(p, "\\") && (unsigned char)*p->next < 0x80 && *p->next != '-' &&
        is_name_byte(*p->next, false))
        parser_expected(p, "a sign or x{...} after the backslash");
    if (!*p->next)
        parser_expected(p, "a character");
    size_t len = 0;
    int32_t c = utf8_next(p->next, &len);
    p->next += len;
    return c;
}

const char *unescape(grammar *g, place at, slice text)
{
    parser p = {g, at, copy_text(text), 0};
    buf plain = {0};
    while (*p.next)
        buf_add_char(&plain, parser_char(&p));
    return finish_text(&plain);
}
