/* The names of signs in a grammar's language. ICU lacks CLDR's annotations, so they are read from
 * the tables of data/signs. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "compiler/syntax/grammar.h"
#include "core/text/utf8.h"

/* The table of the language or of its nearest parent, or NULL. */
static FILE *open_table(grammar *g, place at)
{
    const char *english =
        grammar_locate(g, at, "data/signs/en.tsv", "take the names of signs from");
    int folder_len = (int)(strlen(english) - strlen("en.tsv"));
    for (int len = (int)strlen(g->tag); len > 0; len--) {
        if (g->tag[len] && g->tag[len] != '-')
            continue;
        const char *path = format("%.*s%.*s.tsv", folder_len, english, len, g->tag);
        FILE *file = fopen(path, "rb");
        if (file) {
            PUSH(g->files, path);
            return file;
        }
        if (errno != ENOENT)
            fail((place){path, 0}, "%s", strerror(errno));
    }
    return NULL;
}

static dict read_names(grammar *g, place at)
{
    dict names = {0};
    FILE *file = open_table(g, at);
    char *text = NULL;
    for (size_t size; file && getline(&text, &size, file) > 0;) {
        slice name = {text, strcspn(text, "\r\n")};
        slice sign;
        slice_split(&name, '\t', &sign);
        if (name.len && utf8_valid_prefix(name) == name.len)
            dict_entry(&names, slice_of(copy_text(sign)))->pointer = (void *)copy_text(name);
    }
    free(text);
    if (file)
        (void)fclose(file);
    return names;
}

/* A wide or a small form, such as "＋", has the name of the plain one. */
static const char *name_of(const dict *names, const char *sign)
{
    const char *name = dict_get(names, slice_of(sign));
    char *plain = name ? NULL : (char *)utf8proc_NFKC((const utf8proc_uint8_t *)sign);
    if (plain)
        name = dict_get(names, slice_of(plain));
    free(plain);
    return name ? name : sign;
}

void cldr_sign_rows(grammar *g, definition *table, place at, const char *request)
{
    const node *set = parse_pattern(g, at, request);
    if (set->kind != NODE_SET)
        fail(at, "expected {cldr signs [characters]}");
    dict names = read_names(g, at);
    dict listed = {0};
    VEC_EACH (r, table->rows)
        VEC_EACH (key, r->keys)
            if ((*key)->kind == NODE_WRITTEN)
                dict_entry(&listed, slice_of((*key)->text))->pointer = *key;
    for (int32_t i = 0; i < uset_size(set->set->members); i++) {
        int32_t c = uset_charAt(set->set->members, i);
        buf key = {0};
        buf_add_char(&key, c);
        const char *sign = finish_text(&key);
        if (grammar_fold(g, c) != c || dict_get(&listed, slice_of(sign)))
            continue;
        row r = {.at = at,
                 .is_one_way = true,
                 .spoken = node_new(NODE_SPOKEN, at, name_of(&names, sign))};
        PUSH(r.keys, node_new(NODE_WRITTEN, at, sign));
        PUSH(table->rows, r);
    }
}
