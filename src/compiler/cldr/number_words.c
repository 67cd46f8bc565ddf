/* The words that CLDR's numbers are made of, in every gender and case, each with its value. `write`
 * knows by them that a number goes on, even in a form that the grammar cannot read. */
#include <inttypes.h>
#include <unicode/unum.h>
#include <unicode/ustring.h>

#include "compiler/cldr/source.h"

typedef struct lister {
    buf *source;
    UNumberFormat *formatter;
    buf links; /* the words that only stand between the parts of a number */
    dict listed;
    bool is_ordinal;
} lister;

/* In lower case, with spaces for hyphens. */
static const char *spelled(const lister *l, int64_t n)
{
    UChar units[256];
    UErrorCode status = U_ZERO_ERROR;
    int32_t len = unum_formatInt64(l->formatter, n, units, COUNT_OF(units), NULL, &status);
    int32_t kept = 0;
    for (int32_t i = 0; U_SUCCESS(status) && i < len; i++)
        if (units[i] != 0xAD && units[i] != 0x200B)
            units[kept++] = units[i] == '-' ? ' ' : units[i];
    return cldr_utf8(units, kept);
}

static void add_word(lister *l, slice word, int64_t value)
{
    if (!word.len || strcspn(word.at, "0123456789") < word.len || dict_get(&l->listed, word))
        return;
    dict_entry(&l->listed, word)->pointer = l;
    buf_printf(l->source, "  %" PRId64 "%s -> ", value, l->is_ordinal ? "." : "");
    cldr_add_literal(l->source, word);
    buf_add_byte(l->source, '\n');
}

/* What "two hundred" or "zweihundert" has beside its "two" is the word for the scale. */
static void add_multiple(lister *l, int64_t times, int64_t scale)
{
    const char *text = spelled(l, times * scale);
    if (strchr(text, ','))
        return;
    const char *lead = spelled(l, times);
    slice rest = slice_of(text);
    if (strchr(text, ' ')) {
        for (slice word; scale > 1 && slice_split(&rest, ' ', &word);)
            add_word(l, word, scale);
        return;
    }
    add_word(l, rest, times * scale);
    if (scale > 10 && times == 1 && strncmp(text, lead, strlen(lead)) == 0)
        add_word(l, slice_of(text + strlen(lead)), scale);
}

static void add_links(lister *l)
{
    static const int64_t samples[] = {21,   22,   45,   101,     102,    120,
                                      1001, 1100, 2002, 2000002, 2002000};
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        slice rest = slice_of(spelled(l, samples[i]));
        slice word;
        slice_split(&rest, ' ', &word);
        while (slice_split(&rest, ' ', &word) && rest.at) {
            if (!word.len || dict_get(&l->listed, word) || memchr(word.at, ',', word.len))
                continue;
            dict_entry(&l->listed, word)->pointer = l;
            buf_add_string(&l->links, " | _ ");
            cldr_add_literal(&l->links, word);
            buf_add_string(&l->links, " _");
        }
    }
}

static void add_set(lister *l)
{
    for (int64_t n = 0; n < 20; n++)
        add_multiple(l, n, 1);
    for (int64_t scale = 10; scale <= (l->is_ordinal ? 1000 : 1000000000000); scale *= 10)
        for (int64_t times = 1; times <= (scale <= 100 ? 9 : 5); times++)
            if (scale <= 1000 || times == 1 || strchr(spelled(l, times * scale), ' '))
                add_multiple(l, times, scale);
    add_links(l);
}

static void choose_set(const lister *l, const UChar *name)
{
    unum_setTextAttribute(l->formatter, UNUM_DEFAULT_RULESET, name, -1,
                          &(UErrorCode){U_ZERO_ERROR});
}

/* Ordinals count only where a cardinal starts them, as in "twenty second". Where none does,
 * "veinte segundos" is no number. */
void cldr_add_number_words(buf *source, const char *locale)
{
    UErrorCode status = U_ZERO_ERROR;
    lister l = {source, .formatter = unum_open(UNUM_SPELLOUT, NULL, 0, locale, NULL, &status)};
    UChar names[8192] = {0};
    unum_getTextAttribute(l.formatter, UNUM_PUBLIC_RULESETS, names, COUNT_OF(names) - 1, &status);
    buf_add_string(source, "table cldr-number-part\n");
    if (U_FAILURE(status))
        out_of_memory();
    const char *twenty = format("%s ", spelled(&l, 20));
    add_set(&l);
    UChar *rest;
    for (UChar *name = u_strtok_r(names, u";", &rest); name; name = u_strtok_r(NULL, u";", &rest)) {
        choose_set(&l, name);
        l.is_ordinal = u_strstr(name, u"ordinal") != NULL;
        if (l.is_ordinal ? strncmp(spelled(&l, 22), twenty, strlen(twenty)) == 0
                         : u_strstr(name, u"cardinal") != NULL)
            add_set(&l);
    }
    buf_printf(source, "pattern cldr-number-link = , _%s\n", finish_text(&l.links));
    unum_close(l.formatter);
    dict_free(&l.listed);
}
