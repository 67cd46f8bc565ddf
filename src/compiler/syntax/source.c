/* Reading grammar files into definitions: a statement starts at the margin, and its body is the
 * indented lines under it. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <utf8proc.h>

#include "compiler/cldr/source.h"
#include "compiler/syntax/grammar.h"
#include "core/text/utf8.h"

enum { MAX_SOURCE_BYTES = 64 << 20 };

static const struct keyword {
    const char *word;
    definition_kind kind;
} keywords[] = {
    {"pattern", DEFINE_PATTERN},   {"words", DEFINE_WORDS},     {"table", DEFINE_TABLE},
    {"paradigm", DEFINE_PARADIGM}, {"number", DEFINE_NUMBER},   {"map", DEFINE_MAP},
    {"rewrite", DEFINE_REWRITE},   {"feature", DEFINE_FEATURE}, {"style", DEFINE_FEATURE},
    {"numeral", DEFINE_NUMERAL},   {"common", DEFINE_COMMON},   {"rule", DEFINE_RULE},
    {"import", DEFINE_IMPORT},     {"repair", DEFINE_REPAIR},   {"fold", DEFINE_FOLD},
    {"grapheme", DEFINE_GRAPHEME}, {"part", DEFINE_PART},       {"dictionary", DEFINE_DICTIONARY}};

typedef struct statement {
    line head;
    VEC(line) body;
} statement;

typedef VEC(statement) statements;

static slice name_key(definition_kind kind, const char *name)
{
    return slice_of(format("%d %s", kind > DEFINE_REWRITE ? (int)kind : 0, name));
}

definition *grammar_find(const grammar *g, definition_kind kind, const char *name)
{
    slice key = name_key(kind, name);
    definition *d = dict_get(&g->names, key);
    free((void *)key.at);
    return d && !d->is_dropped ? d : NULL;
}

definition *grammar_resolve(const grammar *g, const node *name)
{
    definition *d = grammar_find(g, DEFINE_MAP, name->text);
    if (!d)
        fail(name->at, "expected the name of a pattern, table or map, but \"%s\" is not defined",
             name->text);
    return d;
}

definition *grammar_resolve_in_pattern(const grammar *g, const node *name, bool may_look_up)
{
    definition *d = grammar_resolve(g, name);
    if (d->kind == DEFINE_DICTIONARY && !may_look_up)
        fail(name->at, "\"%s\" is a dictionary, which only a condition or a hint can ask", d->name);
    if (d->kind != DEFINE_DICTIONARY && name->features)
        fail(name->at, "expected a dictionary before the features, but \"%s\" is not one", d->name);
    if (d->kind != DEFINE_DICTIONARY && d->kind != DEFINE_PATTERN && !definition_is_table(d))
        fail(name->at, "expected a pattern, table or words, but \"%s\" is a map", d->name);
    return d;
}

void definition_enter(definition *d, place at)
{
    if (d->is_in_use)
        fail(at, "\"%s\" is made of itself; only a number may be, through {lead} and {rest}",
             d->name);
    d->is_in_use = true;
}

void definition_leave(definition *d)
{
    d->is_in_use = false;
}

/* ---- Lines ---- */

static slice read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    buf text = {0};
    while (file && text.len <= MAX_SOURCE_BYTES && buf_reserve(&text, 1 << 16) && !feof(file) &&
           !ferror(file))
        text.len += fread(text.at + text.len, 1, 1 << 16, file);
    if (!file || ferror(file))
        fail((place){path, 0}, "%s", strerror(errno));
    if (text.len > MAX_SOURCE_BYTES)
        fail((place){path, 0}, "a grammar file has at most %d MB", MAX_SOURCE_BYTES >> 20);
    (void)fclose(file);
    slice all = {finish_text(&text), text.len};
    if (strncmp(all.at, "\xFF\xFE", 2) == 0 || strncmp(all.at, "\xFE\xFF", 2) == 0)
        fail((place){path, 0}, "expected UTF-8, but the file is UTF-16; save it as UTF-8");
    return strncmp(all.at, "\uFEFF", 3) == 0 ? (slice){all.at + 3, all.len - 3} : all;
}

slice grammar_read_data(grammar *g, const char *path)
{
    const char *real = realpath(path, NULL);
    if (!real || !dict_entry(&g->included, slice_of(real))->number++)
        PUSH(g->files, path);
    return read_file(path);
}

char *source_line_in_nfc(place at, slice raw)
{
    size_t valid = utf8_valid_prefix(raw);
    if (valid < raw.len || memchr(raw.at, '\0', raw.len))
        fail(at, "expected UTF-8 text, but byte %zu is not",
             (valid < raw.len ? valid : strlen(raw.at)) + 1);
    char *copy = copy_text(raw);
    char *text = (char *)utf8proc_NFC((const utf8proc_uint8_t *)copy);
    if (!text)
        out_of_memory();
    mem_free(copy);
    return text;
}

/* The line in NFC, with spaces for tabs and without its comment. */
static char *clean_line(place at, slice raw)
{
    char *text = source_line_in_nfc(at, raw);
    for (char *c = text; *c; c++)
        if (*c == '\t')
            *c = ' ';
    for (char *c = text; *c; c++)
        if (*c == '#' && (c == text || (c[-1] == ' ' && (c[1] == ' ' || !c[1])))) {
            *c = '\0';
            break;
        }
    return text;
}

slice source_next_line(slice *rest)
{
    size_t len = 0;
    while (len < rest->len && rest->at[len] != '\n' && rest->at[len] != '\r')
        len++;
    slice raw = {rest->at, len};
    len += len + 1 < rest->len && rest->at[len] == '\r' && rest->at[len + 1] == '\n';
    len += len < rest->len;
    *rest = (slice){rest->at + len, rest->len - len};
    return raw;
}

/* A line that is indented further than the first of its body continues the line before it. */
static statements read_statements(const char *path, slice rest)
{
    statements all = {0};
    size_t body_indent = 0;
    for (place at = {path, 1}; rest.len; at.line++) {
        const char *text = clean_line(at, source_next_line(&rest));
        size_t indent = strspn(text, " ");
        line l = {at, copy_text(trim(slice_of(text)))};
        if (!*l.text)
            continue;
        if (!indent) {
            PUSH(all, (statement){.head = l});
            continue;
        }
        if (!all.n)
            fail(at, "expected a statement at the start of the line");
        statement *s = &all.at[all.n - 1];
        if (s->body.n && indent > body_indent) {
            line *last = &s->body.at[s->body.n - 1];
            last->text = format("%s %s", last->text, l.text);
        } else {
            body_indent = indent;
            PUSH(s->body, l);
        }
    }
    return all;
}

/* ---- Statements ---- */

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

const char *grammar_locate(const grammar *g, place at, const char *name, const char *verb)
{
    const char *slash = strrchr(at.file, '/');
    const char *path =
        slash && *name != '/' ? format("%.*s/%s", (int)(slash - at.file), at.file, name) : name;
    for (size_t i = 0; !is_file(path); i++) {
        if (i == g->roots.n)
            fail(at, "expected a file to %s, but there is no \"%s\"", verb, name);
        path = is_text(g->roots.at[i], ".") ? name : format("%s/%s", g->roots.at[i], name);
    }
    return path;
}

static void run_source(grammar *g, const char *path, slice source);

static void include(grammar *g, place at, const char *name)
{
    if (is_text(name, "cldr"))
        run_source(g, "cldr", cldr_source(at, g->tag));
    else
        grammar_read(g, grammar_locate(g, at, name, "include"));
}

static void declare_same(grammar *g, place at, const char *list)
{
    int32_t canonical = 0;
    do {
        parser p = {g, at, take_word(&list), 0};
        int32_t c = *p.next ? parser_char(&p) : 0;
        if (!c || *p.next || (canonical && c < 0x80))
            fail(at, "expected a character, then characters outside ASCII that rules see as it");
        if (canonical)
            PUSH(g->folds, (pack_fold){c, canonical});
        else
            canonical = c;
    } while (*list);
}

static void extend(definition *d, const statement *s, const char *header)
{
    __typeof__(d->body) body = {0};
    if (*header)
        fail(s->head.at, "expected the added lines under \"extend\", indented");
    if (d->kind != DEFINE_TABLE && d->kind != DEFINE_WORDS && d->kind < DEFINE_RULE &&
        d->kind != DEFINE_COMMON && d->kind != DEFINE_REWRITE && d->kind != DEFINE_DICTIONARY)
        fail(s->head.at,
             "only a table, words, dictionary, rewrite, common or rule can be extended");
    VEC_EACH (l, s->body)
        PUSH(body, *l);
    VEC_EACH (l, d->body)
        PUSH(body, *l);
    d->body = body;
}

static void define(grammar *g, const statement *s, const char *word, const char *rest)
{
    place at = s->head.at;
    const char *verb = "";
    if (is_text(word, "replace") || is_text(word, "extend") || is_text(word, "remove")) {
        verb = word;
        word = take_word(&rest);
    }
    const struct keyword *k = keywords;
    while (k < keywords + COUNT_OF(keywords) && !is_text(k->word, word))
        k++;
    if (k == keywords + COUNT_OF(keywords))
        fail(at,
             "expected language, serves, include, same, feature, style, pattern, words, table, "
             "dictionary, paradigm, number, map, rewrite, import, numeral, common or rule (or, for "
             "script rules, scripts, repair, fold, grapheme or part), but found \"%s\"",
             word);
    if (k->kind > DEFINE_RULE && !g->scripts.text)
        fail(at, "expected a line such as \"scripts fa\" before the first \"%s\"", word);
    parser p = {g, at, rest, 0};
    const char *name = parser_name(&p);
    if (!name)
        parser_expected(&p, "a name");
    parser_skip_spaces(&p);

    definition *d = grammar_find(g, k->kind, name);
    if (d && !*verb)
        fail(at, "\"%s\" is defined already, at %s:%d; use \"replace\" or \"extend\" to change it",
             name, d->at.file, d->at.line);
    if (!d && *verb)
        fail(at, "expected something to %s, but \"%s\" is not defined yet", verb, name);
    if (!d) {
        d = dict_entry(&g->names, name_key(k->kind, name))->pointer = allocate(1, sizeof *d);
        PUSH(g->definitions, d);
    }
    line change = {at, format("%s %s %s", verb, word, name)};
    if (is_text(verb, "extend")) {
        extend(d, s, p.next);
        PUSH(d->changes, change);
        return;
    }
    *d = (definition){.kind = k->kind,
                      .name = name,
                      .at = at,
                      .header = p.next,
                      .is_style = is_text(word, "style"),
                      .is_dropped = is_text(verb, "remove")};
    VEC_EACH (l, s->body)
        PUSH(d->body, *l);
    if (*verb)
        PUSH(d->changes, change);
}

static void run_statement(grammar *g, const statement *s)
{
    const char *rest = s->head.text;
    const char *word = take_word(&rest);
    if (is_text(word, "language")) {
        g->tag = take_word(&rest);
        g->other_tags = "";
        g->coverage = *rest ? rest : "full";
        if (!*g->tag || (!is_text(g->coverage, "full") && !is_text(g->coverage, "basic")))
            fail(s->head.at, "expected a language tag, and then \"basic\" or nothing");
    } else if (is_text(word, "serves")) {
        g->other_tags = rest;
    } else if (is_text(word, "scripts")) {
        const char *tag = take_word(&rest);
        if (!*tag)
            fail(s->head.at, "expected a language tag, and then any of clean, fold and graphemes");
        if (!g->scripts.text) {
            g->tag = tag;
            g->scripts = (line){s->head.at, rest};
        }
    } else if (is_text(word, "include")) {
        include(g, s->head.at, rest);
    } else if (is_text(word, "same")) {
        declare_same(g, s->head.at, rest);
    } else {
        define(g, s, word, rest);
        return;
    }
    if (s->body.n)
        fail(s->body.at[0].at, "expected a new statement: \"%s\" takes one line", word);
}

static void run_source(grammar *g, const char *path, slice source)
{
    statements all = read_statements(path, source);
    VEC_EACH (s, all)
        run_statement(g, s);
}

void grammar_read(grammar *g, const char *path)
{
    const char *real = realpath(path, NULL);
    if (real && dict_entry(&g->included, slice_of(real))->number++)
        return;
    PUSH(g->files, path);
    run_source(g, path, read_file(path));
}
