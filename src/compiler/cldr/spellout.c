/* CLDR's spell-out rules (RBNF) as `number` definitions. A rule that uses what a number cannot,
 * such as digits for very large values, becomes a row that says nothing. */
#include <stdlib.h>
#include <unicode/uloc.h>
#include <unicode/unum.h>
#include <unicode/ures.h>

#include "compiler/cldr/source.h"

/* Each further group of digits costs compile time, and a basic grammar reads no more than this. */
#define FIRST_UNSPELLED 1000000000000000U

typedef struct spelling {
    buf *source;
    const char *categories;
    const char *set;
    unsigned long long last_base, last_divisor;
    const char *last_phrase; /* NULL if the rule before this one cannot stand in for it */
    const char *minus, *point;
} spelling;

static const char *name_of(slice set)
{
    char *name = format("cldr-%.*s", (int)set.len, set.at);
    char *end = name + strlen("cldr-");
    for (const char *c = end; *c; c++)
        if (*c != '%')
            *end++ = (char)(*c == '_' ? '-' : *c);
    *end = '\0';
    return name;
}

/* "$(cardinal,one{a}other{b})$" chooses by the lead. `text` is after the comma. */
static void add_plural(const spelling *s, buf *phrase, const char *text)
{
    const char *left = format("|%s|", s->categories);
    buf_add_string(phrase, "{(");
    for (bool first = true; *text != ')';) {
        const char *category = copy_text(trim((slice){text, strcspn(text, "{")}));
        text = strchr(text, '{') + 1;
        slice words = {text, strcspn(text, "}")};
        text += words.len + 1;
        const char *found = strstr(left, format("|%s|", category));
        if (!found)
            continue;
        const char *all_left = copy_text((slice){left + 1, strlen(left) - 2});
        buf_printf(phrase, "%s<count=%s> \"", first ? "" : " | ",
                   is_text(category, "other") ? all_left : category);
        cldr_add_literal(phrase, words);
        buf_add_byte(phrase, '"');
        left = format("%.*s%s", (int)(found - left), left, found + strlen(category) + 1);
        first = false;
    }
    buf_add_string(phrase, ")<count=lead>}");
}

/* NULL if a number's row cannot say the same. */
static const char *phrase_of(const spelling *s, const char *text)
{
    buf phrase = {0};
    text += *text == '\'';
    while (*text) {
        size_t len = strcspn(text, "<>=$");
        cldr_add_literal(&phrase, (slice){text, len});
        text += len;
        if (*text == '$') {
            if (strncmp(text, "$(cardinal,", 11) != 0 || !strstr(finish_text(&phrase), "{lead"))
                return NULL;
            add_plural(s, &phrase, text + 11);
            text = strstr(text, ")$") + 2;
        } else if (*text) {
            const char *end = strchr(text + 1, *text);
            if (!end || text[1] != '%' || end[1] == *text)
                return NULL;
            buf_printf(&phrase, "{%s:%s}",
                       *text == '<'   ? "lead"
                       : *text == '>' ? "rest"
                                      : "same",
                       name_of((slice){text + 1, (size_t)(end - text - 1)}));
            text = end + 1;
        }
    }
    return finish_text(&phrase);
}

/* The words between a special rule's substitutions. */
static const char *words_in(const char *text)
{
    buf words = {0};
    for (char open = 0; *text; text++) {
        if (strchr("<>=", *text) && (!open || open == *text))
            open = (char)(open ? 0 : *text);
        else if (!open && *text != '\'')
            buf_add_byte(&words, *text);
    }
    const char *found = copy_text(trim(slice_of(finish_text(&words))));
    return *found && !strchr(found, '$') && !is_text(found, "-") && !is_text(found, "−") ? found
                                                                                         : NULL;
}

/* ICU gives "cent[ >>]" as two rules, and the second hands round values back to the first. */
static void add_row(spelling *s, const char *head, const char *text)
{
    char *end;
    unsigned long long base = strtoull(head, &end, 10);
    unsigned long long radix = *end == '/' ? strtoull(end + 1, &end, 10) : 10;
    unsigned long long divisor = 1;
    while (divisor <= base / radix)
        divisor *= radix;
    for (; *end == '>' && divisor >= radix; end++)
        divisor /= radix;

    /* Plain words may serve several values, where another rule has said the digits. */
    bool repeats = s->last_phrase && !strstr(s->last_phrase, "{lead") && base - s->last_base <= 10;
    while (repeats && ++s->last_base < base)
        buf_printf(s->source, "  %llu: (%s)\n", s->last_base, s->last_phrase);

    const char *phrase = base < FIRST_UNSPELLED ? phrase_of(s, text) : NULL;
    /* A rule that only passes on its rest picks a word by the last digits, whatever the lead. */
    if (phrase && is_text(phrase, format("{rest:%s}", s->set)))
        phrase = format("{lead:drop /\\d+/}%s", phrase);
    buf_printf(s->source, "  %llu/%llu: ", base, divisor);
    if (!phrase || (divisor == 1 && strstr(phrase, "{rest")))
        buf_add_string(s->source, "-\n");
    else if (divisor > 1 && base % divisor && strstr(phrase, "{rest") && s->last_phrase &&
             s->last_divisor == divisor)
        buf_printf(s->source, "[%s|%s]\n", phrase, s->last_phrase);
    else
        buf_printf(s->source, "(%s)\n", phrase);
    s->last_base = base;
    s->last_divisor = divisor;
    s->last_phrase = phrase && !strstr(phrase, "{rest") && !strstr(phrase, "{same") ? phrase : NULL;
}

static void add_line(spelling *s, slice line)
{
    slice head;
    if (!slice_split(&line, ':', &head) || !line.at)
        return;
    if (*head.at == '%') {
        s->set = name_of(head);
        s->last_phrase = NULL;
        buf_printf(s->source, "number %s\n", s->set);
        return;
    }
    const char *text = line.len > 1 ? copy_text((slice){line.at + 1, line.len - 2}) : "";
    bool is_plain_set = is_text(s->set, "cldr-spellout-numbering");
    bool is_cardinal_set = strncmp(s->set, "cldr-spellout-cardinal", 22) == 0;
    const char **word = slice_equals(head, slice_of("-x"))                        ? &s->minus
                        : head.len == 3 && head.at[0] == 'x' && head.at[2] == 'x' ? &s->point
                                                                                  : NULL;
    if (word && !*word && (is_plain_set || is_cardinal_set))
        *word = words_in(text);
    else if (*head.at >= '0' && *head.at <= '9' && !memchr(head.at, 'x', head.len))
        add_row(s, copy_text(head), text);
}

static const char *rules_of(place at, const char *locale)
{
    UErrorCode status = U_ZERO_ERROR;
    UResourceBundle *bundle = ures_open("ICUDATA-rbnf", locale, &status);
    const char *found = ures_getLocaleByType(bundle, ULOC_ACTUAL_LOCALE, &status);
    if (U_FAILURE(status) || is_text(found, "root") || is_text(found, "und") || !*found)
        fail(at, "CLDR has no rules for spelling numbers in \"%s\"", locale);
    ures_close(bundle);
    UNumberFormat *formatter = unum_open(UNUM_SPELLOUT, NULL, 0, locale, NULL, &status);
    int32_t len = unum_toPattern(formatter, false, NULL, 0, &(UErrorCode){U_ZERO_ERROR});
    UChar *rules = allocate((size_t)len + 1, sizeof *rules);
    unum_toPattern(formatter, false, rules, len + 1, &status);
    if (U_FAILURE(status))
        fail(at, "ICU cannot give its rules for \"%s\": %s", locale, u_errorName(status));
    unum_close(formatter);
    return cldr_utf8(rules, len);
}

static void add_word(buf *source, const char *name, const char *word)
{
    if (!word)
        return;
    buf_printf(source, "map %s = \"", name);
    cldr_add_literal(source, slice_of(word));
    buf_add_string(source, "\"\n");
}

void cldr_add_spellout(buf *source, place at, const char *locale, const char *categories)
{
    static const char *const genders[] = {"masculine", "feminine", "neuter", "common"};
    spelling s = {.source = source, .categories = categories, .set = ""};
    const char *rules = rules_of(at, locale);
    slice rest = slice_of(rules);
    for (slice line; slice_split(&rest, '\n', &line);)
        add_line(&s, line);
    add_word(source, "minus", s.minus);
    add_word(source, "point", s.point);

    buf_add_string(source, "map cldr-counting =");
    for (size_t i = 0; i < COUNT_OF(genders); i++)
        if (strstr(rules, format("%%spellout-cardinal-%s:", genders[i])))
            buf_printf(source, " <%s> cldr-spellout-cardinal-%s |", genders[i], genders[i]);
    buf_printf(source, " cldr-spellout-%s\n",
               strstr(rules, "%spellout-cardinal:") ? "cardinal" : "numbering");
}
