/* A pattern's fields, and the PCRE2 source that finds them. */
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "compiler/pack/packer.h"
#include "core/pack/dictionary.h"

/* A table's group takes any character if its keys use more ranges than this. */
enum { MAX_LISTED_RANGES = 32 };

typedef struct printer {
    packer *p;
    const field_list *fields;
    buf source;
    VEC(uint32_t) groups;
} printer;

uint32_t field_named(const field_list *fields, const char *name)
{
    for (uint32_t i = 0; name && i < fields->n; i++)
        if (is_text(fields->names[i], name))
            return i;
    return PACK_NONE;
}

void collect_fields(const grammar *g, node *pattern, field_list *fields)
{
    if (pattern->kind == NODE_FIELD) {
        uint32_t field = field_named(fields, pattern->text);
        if (field == PACK_NONE) {
            if (fields->n == LIMIT_FIELDS)
                fail(pattern->at, "a rule has at most %d fields", LIMIT_FIELDS);
            field = fields->n++;
            fields->names[field] = pattern->text;
            fields->patterns[field] = node_new(NODE_CHOICE, pattern->at, NULL);
        }
        node_add(fields->patterns[field], pattern->children.at[0]);
    }
    VEC_EACH (child, pattern->children)
        collect_fields(g, *child, fields);
    definition *d = pattern->kind == NODE_NAME ? grammar_resolve(g, pattern) : NULL;
    if (d && d->kind == DEFINE_PATTERN) {
        definition_enter(d, pattern->at);
        collect_fields(g, d->tree, fields);
        definition_leave(d);
    }
}

static void print(printer *w, const node *n);

static void print_characters(printer *w, const USet *set)
{
    if (uset_getItemCount(set) > MAX_LISTED_RANGES) {
        buf_add_byte(&w->source, '.');
        return;
    }
    buf_add_byte(&w->source, '[');
    for (int32_t i = 0; i < uset_getItemCount(set); i++) {
        UChar32 first;
        UChar32 last;
        UErrorCode status = U_ZERO_ERROR;
        uset_getItem(set, i, &first, &last, NULL, 0, &status);
        add_pcre_char(&w->source, first);
        buf_add_byte(&w->source, '-');
        add_pcre_char(&w->source, last);
    }
    buf_add_byte(&w->source, ']');
}

/* The group tries the longest text of the keys' characters first; the callout says if it is one. */
static void print_table(printer *w, definition *d, place at)
{
    USet *characters = uset_openEmpty();
    size_t shortest = SIZE_MAX;
    size_t longest = 0;
    VEC_EACH (r, d->rows) {
        VEC_EACH (key, r->keys) {
            size_t n = 0;
            for (size_t pos = 0; (*key)->text && (*key)->text[pos]; n++)
                uset_add(characters, utf8_next((*key)->text, &pos));
            shortest = n && n < shortest ? n : shortest;
            longest = n > longest ? n : longest;
        }
    }
    buf_add_string(&w->source, longest ? "(?:(" : "(?:(*FAIL)");
    if (longest) {
        PUSH(w->groups, PACK_NONE);
        print_characters(w, characters);
        uint32_t table = table_number(w->p, d, at);
        buf_printf(&w->source, "{%zu,%zu})", shortest, longest);
        buf_printf(&w->source, table > UINT8_MAX ? "(?C{t%u})" : "(?C%u)", table);
    }
    VEC_EACH (r, d->rows) {
        VEC_EACH (key, r->keys) {
            if ((*key)->kind == NODE_COPY) {
                buf_add_byte(&w->source, '|');
                print(w, *key);
            }
        }
    }
    buf_add_byte(&w->source, ')');
    uset_close(characters);
}

static void print_lookup(printer *w, const node *name)
{
    uint32_t lookup = lookup_number(w->p, name);
    const pack_dictionary *d = &w->p->dictionaries.at[w->p->lookups.at[lookup].dictionary];
    USet *characters = uset_open(0x80, 0x10FFFF);
    for (int32_t c = 1; c < 0x80; c++)
        if (dictionary_may_hold(d, c))
            uset_add(characters, c);
    PUSH(w->groups, PACK_NONE);
    buf_add_string(&w->source, "(?:(");
    print_characters(w, characters);
    buf_printf(&w->source, "{1,%u})(?C{l%u}))", d->longest, lookup);
    uset_close(characters);
}

static void print(printer *w, const node *n)
{
    if (n->kind == NODE_SET) {
        buf_add_string(&w->source, n->set->source);
    } else if (n->kind == NODE_NAME) {
        definition *d = grammar_resolve_in_pattern(w->p->b.g, n, true);
        definition_enter(d, n->at);
        if (d->tree)
            print(w, d->tree);
        else if (d->kind == DEFINE_DICTIONARY)
            print_lookup(w, n);
        else
            print_table(w, d, n->at);
        definition_leave(d);
    } else if (n->kind == NODE_REPEAT) {
        bool is_single = n->children.at[0]->kind == NODE_SET;
        buf_add_string(&w->source, is_single ? "" : "(?:");
        print(w, n->children.at[0]);
        buf_add_string(&w->source, is_single ? "" : ")");
        buf_printf(&w->source, n->max < 0 ? "{%d,}" : "{%d,%d}", n->min, n->max);
        buf_add_string(&w->source, n->is_lazy ? "?" : "");
    } else {
        buf_add_string(&w->source, n->kind == NODE_FIELD ? "(" : "(?:");
        if (n->kind == NODE_FIELD)
            PUSH(w->groups, field_named(w->fields, n->text));
        VEC_EACH (child, n->children) {
            buf_add_string(&w->source, n->kind == NODE_CHOICE && child > n->children.at ? "|" : "");
            print(w, *child);
        }
        buf_add_byte(&w->source, ')');
    }
}

uint32_t pack_pcre_pattern(packer *p, node *pattern, const field_list *fields)
{
    printer w = {.p = p, .fields = fields};
    print(&w, pattern);
    if (w.groups.n > LIMIT_PATTERN_GROUPS)
        fail(pattern->at, "a pattern has at most %d fields and tables", LIMIT_PATTERN_GROUPS);

    int cause;
    PCRE2_SIZE offset;
    const char *source = finish_text(&w.source);
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)source, w.source.len, PCRE2_UTF, &cause, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR message[256];
        pcre2_get_error_message(cause, message, sizeof message);
        fail(pattern->at, "PCRE2 refuses this pattern: %s", message);
    }
    pcre2_code_free(code);

    PUSH(p->patterns,
         (pack_pattern){packer_string(p, source), {(uint32_t)p->lists.n, (uint32_t)w.groups.n}});
    VEC_EACH (field, w.groups)
        PUSH(p->lists, *field);
    return (uint32_t)p->patterns.n - 1;
}
