/* Reading a dictionary's words and their features, from its rows and from data files. */
#include "compiler/syntax/grammar.h"
#include "core/text/utf8.h"

/* "f sg | pl", with or without angle brackets. Thousands of words share each such text. */
static const reading_list *parse_readings(grammar *g, place at, slice text)
{
    struct dict_entry *entry = dict_entry(&g->reading_lists, text);
    if (entry->pointer)
        return entry->pointer;
    reading_list *readings = entry->pointer = allocate(1, sizeof *readings);
    for (const char *rest = copy_text(text); rest;) {
        const char *bar = strstr(rest, " | ");
        slice one = slice_trim(bar ? (slice){rest, (size_t)(bar - rest)} : slice_of(rest));
        if (one.len > 1 && one.at[0] == '<' && one.at[one.len - 1] == '>')
            one = slice_trim((slice){one.at + 1, one.len - 2});
        feature_spec spec = parse_features(g, at, copy_text(one));
        if (spec.agreeing)
            fail(at, "expected a value of \"%s\", but found \"%s\"",
                 spec.agreeing->definition->name, spec.agrees_with);
        if (!grammar_allows(g, spec.keep))
            fail(at, "\"%.*s\" leaves a feature no value; join its values with |, as in nom|acc",
                 (int)one.len, one.at);
        PUSH(*readings, spec.keep);
        rest = bar ? bar + 3 : NULL;
    }
    return readings;
}

static void add_words(grammar *g, definition *d, place at, const char *words, slice features)
{
    const reading_list *readings = parse_readings(g, at, slice_trim(features));
    parser p = {g, at, words, 0};
    buf text = {0};
    for (parser_skip_spaces(&p); *p.next; parser_skip_spaces(&p)) {
        bool is_ending = parser_take(&p, "-");
        for (text.len = 0; *p.next && *p.next != ' ';)
            buf_add_char(&text, parser_take(&p, "_") ? ' ' : grammar_fold(g, parser_char(&p)));
        if (!text.len)
            fail(at, "expected an ending after the hyphen");
        PUSH(d->words,
             (known_word){at, copy_text(slice_of(finish_text(&text))), readings, is_ending});
    }
    buf_free(&text);
}

static void read_data(grammar *g, definition *d, const char *path)
{
    slice rest = grammar_read_data(g, path);
    for (place at = {path, 1}; rest.len; at.line++) {
        char *words = source_line_in_nfc(at, source_next_line(&rest));
        char *tab = strchr(words, '\t');
        if (tab && *words != '#') {
            *tab++ = '\0';
            if (strchr(tab, '\t') || !slice_trim(slice_of(words)).len)
                fail(at, "expected words, one tab, and their features");
        }
        if (*words != '#')
            add_words(g, d, at, words, slice_of(tab ? tab : ""));
        mem_free(words);
    }
}

void parse_dictionary(grammar *g, definition *d)
{
    for (const char *rest = d->header; *rest;) {
        const char *option = take_word(&rest);
        if (is_text(option, "capitalized"))
            d->dictionary_flags |= PACK_DICTIONARY_CAPITALIZED;
        else if (is_text(option, "compounds"))
            d->dictionary_flags |= PACK_DICTIONARY_COMPOUNDS;
        else if (is_text(option, "learn-endings"))
            d->learns_endings = true;
        else
            fail(d->at,
                 "expected capitalized, compounds or learn-endings after the name, and the rows "
                 "or \"from FILE\" under it, but found \"%s\"",
                 option);
    }
    VEC_EACH (l, d->body) {
        const char *arrow = strstr(l->text, " ->");
        if (arrow)
            add_words(g, d, l->at, copy_text((slice){l->text, (size_t)(arrow - l->text)}),
                      slice_of(arrow + 3));
        else if (strncmp(l->text, "from ", 5) == 0)
            read_data(g, d,
                      grammar_locate(g, l->at, l->text + 4 + strspn(l->text + 4, " "), "read"));
        else
            fail(l->at, "expected \"from FILE\", or a row of the form \"words -> <features>\"");
    }
}
