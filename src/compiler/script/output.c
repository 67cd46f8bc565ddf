/* What a line of a script rule writes: text, matched characters, and tables for them. */
#include <stdlib.h>
#include <unicode/uchar.h>
#include <utf8proc.h>

#include "compiler/script/script.h"
#include "core/text/utf8.h"

enum { MAX_TABLE_CHARS = 1 << 16 };

/* The set that a pattern is, if it is one. */
static const USet *set_of(const grammar *g, const node *n)
{
    while (n->kind == NODE_NAME && grammar_resolve(g, n)->kind == DEFINE_PATTERN)
        n = grammar_resolve(g, n)->tree;
    return n->kind == NODE_SET ? n->set->members : NULL;
}

static const char *char_text(int32_t c)
{
    buf text = {0};
    buf_add_char(&text, c);
    return finish_text(&text);
}

static const char *map_by_unicode(int32_t c, utf8proc_option_t how)
{
    utf8proc_uint8_t *mapped;
    if (utf8proc_map((const utf8proc_uint8_t *)char_text(c), 0, &mapped,
                     how | UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE) < 0)
        out_of_memory();
    /* The isolated form of a mark comes with a space to sit on. */
    return (char *)mapped + (mapped[0] == ' ' && mapped[1]);
}

static const char *map_by_table(const definition *table, int32_t c)
{
    VEC_EACH (r, table->rows) {
        VEC_EACH (key, r->keys) {
            const node *set = (*key)->kind == NODE_COPY ? (*key)->children.at[0] : NULL;
            if (r->spoken->kind != NODE_SPOKEN || (set && set->kind != NODE_SET))
                fail(r->at, "expected a character or /[a set]/, an arrow, and plain text");
            size_t len = 0;
            if (set ? uset_contains(set->set->members, c)
                    : utf8_next((*key)->text, &len) == c && !(*key)->text[len])
                return r->spoken->text;
        }
    }
    return NULL;
}

/* NULL if the map has nothing for this character. */
static const char *map_char(const grammar *g, place at, const char *name, int32_t c)
{
    const char *mapped = NULL;
    if (is_text(name, "casefold")) {
        mapped = map_by_unicode(c, UTF8PROC_CASEFOLD);
    } else if (is_text(name, "compatible")) {
        mapped = map_by_unicode(c, UTF8PROC_COMPAT);
    } else if (is_text(name, "digit")) {
        mapped = u_isdigit(c) ? format("%d", u_charDigitValue(c)) : NULL;
    } else {
        const definition *table = grammar_find(g, DEFINE_TABLE, name);
        if (!table || table->kind != DEFINE_TABLE)
            fail(at, "expected casefold, compatible, digit or a table, but found \"%s\"", name);
        return map_by_table(table, c);
    }
    return mapped && !is_text(mapped, char_text(c)) ? mapped : NULL;
}

/* Entries for the characters that the line matches: by a named map, or else by their places in
 * another set. */
static pack_range pack_entries(script_builder *s, const script_line *l, const char *map,
                               const USet *to)
{
    script_packer *p = s->p;
    const USet *from = set_of(s->b.g, l->match);
    if (!from || uset_size(from) > MAX_TABLE_CHARS)
        fail(l->at, "expected the match to be one set, of at most %d characters", MAX_TABLE_CHARS);
    if (!map && (!to || uset_size(to) != uset_size(from)))
        fail(l->at, "expected a set of %d characters after the arrow", uset_size(from));
    size_t first = p->entries.n;
    for (int32_t i = 0; i < uset_size(from); i++) {
        int32_t c = uset_charAt(from, i);
        const char *text = map ? map_char(s->b.g, l->at, map, c) : char_text(uset_charAt(to, i));
        if (text)
            PUSH(p->entries, (script_entry){c, script_string(p, text)});
    }
    size_t n = p->entries.n - first;
    if (!n)
        fail(l->at, "this changes none of the characters that the line matches");
    struct dict_entry *same = dict_entry(
        &p->entry_ranges, (slice){(const char *)&p->entries.at[first], n * sizeof(script_entry)});
    if (same->number)
        p->entries.n = first;
    else
        same->number = first + 1;
    return (pack_range){(uint32_t)same->number - 1, (uint32_t)n};
}

static script_item parse_reference(script_builder *s, const script_line *l, parser *p)
{
    script_item item = {.position = (uint32_t)(*p->next - '0')};
    if (item.position < 1 || item.position > LIMIT_ROW_CHARS)
        parser_expected(p, "the place of a matched character, as in {1}");
    p->next++;
    if (parser_take(p, ":")) {
        const char *map = parser_name(p);
        if (!map)
            parser_expected(p, "the name of a table");
        item.entries = pack_entries(s, l, map, NULL);
    }
    if (!parser_take(p, "}"))
        parser_expected(p, "\"}\"");
    return item;
}

static script_item parse_text(script_builder *s, parser *p)
{
    buf text = {0};
    for (; *p->next && *p->next != '{'; parser_skip_spaces(p)) {
        int32_t c = parser_take(p, "_") ? ' ' : parser_char(p);
        if (c == '\n' || c == '\r')
            fail(p->at, "a rule cannot write a line break");
        buf_add_char(&text, c);
    }
    return (script_item){.text = script_string(s->p, finish_text(&text))};
}

pack_range script_parse_output(script_builder *s, const script_line *l, const char *text)
{
    size_t first = s->p->items.n;
    parser p = {s->b.g, l->at, text, 0};
    if (*text == '[') {
        const USet *to = set_of(p.g, parse_pattern(p.g, l->at, text));
        PUSH(s->p->items, (script_item){.position = 1, .entries = pack_entries(s, l, NULL, to)});
    } else {
        for (; *p.next; parser_skip_spaces(&p)) {
            script_item item = parser_take(&p, "{") ? parse_reference(s, l, &p) : parse_text(s, &p);
            PUSH(s->p->items, item);
        }
    }
    return (pack_range){(uint32_t)first, (uint32_t)(s->p->items.n - first)};
}
