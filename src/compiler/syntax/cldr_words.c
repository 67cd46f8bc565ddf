/* Words taken from CLDR and from Unicode's tables when a grammar is compiled. CLDR's names change
 * from one release to the next, so those that the full grammars use are kept in data/cldr. */
#include <math.h>
#include <stdlib.h>
#include <unicode/uchar.h>
#include <unicode/ulocdata.h>
#include <unistd.h>

#include "compiler/cldr/source.h"
#include "compiler/syntax/grammar.h"
#include "core/text/utf8.h"

enum { MAX_UNITS = 256 };

static void read_kept_names(grammar *g)
{
    g->has_read_cldr = true;
    VEC_EACH (root, g->roots) {
        const char *name = format("data/cldr/%s.tsv", g->tag);
        const char *path = is_text(*root, ".") ? name : format("%s/%s", *root, name);
        if (access(path, F_OK) != 0)
            continue;
        place at = {path, 0};
        for (slice rest = grammar_read_data(g, path), request; rest.len;) {
            at.line++;
            slice cells = slice_of(source_line_in_nfc(at, source_next_line(&rest)));
            if (slice_split(&cells, '\t', &request) && cells.at)
                dict_entry(&g->cldr_names, request)->pointer = (void *)cells.at;
        }
        return;
    }
}

static const char *names_for(grammar *g, place at, const char *request)
{
    if (!g->has_read_cldr)
        read_kept_names(g);
    const char *cells = dict_get(&g->cldr_names, slice_of(request));
    if (cells)
        return cells;
    cells = cldr_names(at, g->tag, request);
    dict_entry(&g->cldr_names, slice_of(request))->pointer = (void *)cells;
    UVersionInfo version = {0};
    UErrorCode status = U_ZERO_ERROR;
    ulocdata_getCLDRVersion(version, &status);
    if (*version != CLDR_KEPT_VERSION && !is_text(g->coverage, "basic"))
        complain(at,
                 "warning: data/cldr/%s.tsv lacks \"%s\", so it is \"%.*s\" from CLDR %d, not %d",
                 g->tag, request, (int)strcspn(cells, "\t"), cells, *version, CLDR_KEPT_VERSION);
    return cells;
}

/* The cell with this label, or NULL. */
static const char *cell_of(const char *cells, const char *label)
{
    const char *found = strstr(cells, format("\t%s=", label));
    found = found ? strchr(found, '=') + 1 : NULL;
    return found ? copy_text((slice){found, strcspn(found, "\t")}) : NULL;
}

static bool has_value(const feature *f, const char *wanted)
{
    for (size_t i = 0; f && wanted && i < f->values.n; i++)
        if (is_text(f->values.at[i], wanted))
            return true;
    return false;
}

node *cldr_words(grammar *g, place at, const char *request)
{
    const char *cells = names_for(g, at, request);
    const char *other = copy_text((slice){cells, strcspn(cells, "\t")});
    const char *kind = take_word(&request);
    node *choice = node_new(NODE_CHOICE, at, NULL);
    choice->is_phrase = true;
    if (!strstr(kind, "unit") && !is_text(kind, "currency")) {
        if (*other)
            node_add(choice, node_new(NODE_SPOKEN, at, other));
        return choice;
    }
    const feature *count = grammar_feature(g, "count");
    const char *gender = cell_of(cells, "gender");
    for (size_t i = 0; i < (count ? count->values.n : 2); i++) {
        const char *category = count ? count->values.at[i] : i ? "one" : "other";
        const char *own = cell_of(cells, category);
        const char *words = own ? own : other;
        if (!*words)
            continue;
        node *form = node_new(NODE_SEQUENCE, at, NULL);
        if (count)
            node_add(form, node_new(NODE_FEATURES, at, format("count=%s", category)));
        node_add(form, node_new(NODE_SPOKEN, at, words));
        if (has_value(grammar_feature(g, "gender"), gender))
            node_add(form, node_new(NODE_FEATURES, at, format("gender=%s", gender)));
        node_add(choice, form);
    }
    return choice;
}

/* "12" or "3/4"; NULL for a character that is not a number. */
static const char *value_of(UChar32 c)
{
    double value = u_getNumericValue(c);
    for (int denominator = 1; value >= 0 && denominator <= 320; denominator++) {
        double numerator = value * denominator;
        if (fabs(numerator - round(numerator)) < 1e-9)
            return denominator == 1 ? format("%.0f", numerator)
                                    : format("%.0f/%d", numerator, denominator);
    }
    return NULL;
}

/* "n-ary summation". Digits in a name are left out, so that none reaches a voice. */
static const char *name_of(UChar32 c)
{
    char name[MAX_UNITS];
    UErrorCode status = U_ZERO_ERROR;
    int32_t len = u_charName(c, U_UNICODE_CHAR_NAME, name, sizeof name, &status);
    buf words = {0};
    if (U_SUCCESS(status))
        utf8_add_lower(&words, (slice){name, len ? strcspn(name, "0123456789") : 0});
    return words.len ? finish_text(&words) : NULL;
}

void unicode_rows(grammar *g, definition *table, place at, const char *request)
{
    const char *kind = take_word(&request);
    const node *set = parse_pattern(g, at, request);
    if ((!is_text(kind, "name") && !is_text(kind, "value")) || set->kind != NODE_SET)
        fail(at, "expected {unicode name [characters]} or {unicode value [characters]}");
    for (int32_t i = 0; i < uset_size(set->set->members); i++) {
        UChar32 c = uset_charAt(set->set->members, i);
        const char *words = is_text(kind, "name") ? name_of(c) : value_of(c);
        if (!words || grammar_fold(g, c) != c)
            continue;
        buf key = {0};
        buf_add_char(&key, c);
        row r = {.at = at, .is_one_way = true, .spoken = node_new(NODE_SPOKEN, at, words)};
        PUSH(r.keys, node_new(NODE_WRITTEN, at, finish_text(&key)));
        PUSH(table->rows, r);
    }
}
