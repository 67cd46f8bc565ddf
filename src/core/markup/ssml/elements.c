/* What SSML's elements and attributes ask for. */
#include <stdio.h>

#include "core/markup/ssml/ssml.h"
#include "core/pack/pack.h"

enum { MAX_TAG_BYTES = 35 };

#define SSML_NAMESPACE "http://www.w3.org/2001/10/synthesis"

/* Values of interpret-as, from W3C's note and from the common voices, with the class of rule or
 * the numeral that each prefers. "characters" and "digits" spell. */
static const char *const interpretations[][2] = {{"characters", "characters"},
                                                 {"spell-out", "characters"},
                                                 {"verbatim", "characters"},
                                                 {"letters", "characters"},
                                                 {"digits", "digits"},
                                                 {"number_digit", "digits"},
                                                 {"cardinal", "cardinal"},
                                                 {"number", "cardinal"},
                                                 {"ordinal", "ordinal"},
                                                 {"fraction", "fraction"},
                                                 {"date", "date"},
                                                 {"time", "time"},
                                                 {"duration", "duration"},
                                                 {"telephone", "telephone"},
                                                 {"currency", "money"},
                                                 {"money", "money"},
                                                 {"unit", "measure"},
                                                 {"measure", "measure"},
                                                 {"address", "address"},
                                                 {"url", "electronic"},
                                                 {"email", "electronic"},
                                                 {"range", "range"},
                                                 {"score", "score"},
                                                 {"roman", "roman"},
                                                 {"year", "year"}};

static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return NULL;
}

static const char *added_for(const sayso_options *options, const char *tag)
{
    return pack_find_added(options, tag, ".pack", pack_find_builtin(tag));
}

/* What script an added pack is in is not known before it is opened, so pa-Arab is not pa.pack's. */
static const char *added_language(const char *added, const char *tag, const char *own_added)
{
    const char *rest = tag + strcspn(added, ".");
    if ((*rest && strcspn(rest + 1, "-_") == 4) || rest - tag > MAX_TAG_BYTES)
        return SSML_LEAVE;
    return added == own_added ? "" : added;
}

static const char *language_of(const char *tag, const sayso_options *options)
{
    const char *own = sayso_options_get(options, "lang");
    const char *added = added_for(options, tag);
    if (added)
        return added_language(added, tag, added_for(options, own));
    const pack_builtin *builtin = pack_find_builtin(tag);
    if (!*tag || (builtin && builtin == pack_find_builtin(own)))
        return "";
    return builtin && pack_builtin_speaks(builtin) ? builtin->tag : SSML_LEAVE;
}

/* Each field once: "dd/mm/yyyy" is "dmy". Between separators "ms" is milliseconds, as for Google;
 * by itself it is minutes and seconds, as for Azure. */
static void add_fields(const char *format, const char *letters, char *out)
{
    size_t n = 0;
    for (const char *at = format; *at && n + 2 < SSML_FORMAT_BYTES; at++) {
        bool is_milli = at > format && at[-1] < 'A' && strncmp(at, "ms", 2) == 0;
        char field = (char)(is_milli ? 'l' : *at | 0x20);
        at += is_milli;
        if (strchr(letters, field) && !strchr(out, field))
            out[n++] = field;
    }
}

/* A year or a day alone is a numeral. */
static void interpret_date(const char *format, const char *detail, ssml_mode *mode)
{
    add_fields(format, "ymd", mode->format);
    if (strcmp(mode->format, "y") == 0 || strcmp(mode->format, "d") == 0) {
        mode->class_name = *mode->format == 'y' ? "year" : "ordinal";
        *mode->format = '\0';
    } else if (*mode->format && (*detail == '1' || *detail == '2')) {
        mode->format[strlen(mode->format)] = *detail;
    }
}

/* Google's detail is 1 for a clock of 24 hours, and 2 for one of 12. */
static void interpret_time(const char *format, const char *detail, ssml_mode *mode)
{
    add_fields(format, "hms", mode->format);
    if (*detail == '1' || *detail == '2')
        mode->format[strlen(mode->format)] = *detail;
}

/* A cardinal's format is its decimal sign, and its detail is what groups its digits. */
static char decimal_sign(const char *format, const char *detail)
{
    if (strcmp(format, ".") == 0 || strcmp(format, ",") == 0)
        return *format;
    if (strcmp(detail, ".") == 0 || strcmp(detail, ",") == 0)
        return *detail == '.' ? ',' : '.';
    return '\0';
}

static const char *attribute_or_nothing(const char **attributes, const char *name)
{
    const char *value = attribute(attributes, name);
    return value ? value : "";
}

static bool interpret(const char **attributes, ssml_mode *mode)
{
    const char *kind = attribute_or_nothing(attributes, "interpret-as");
    const char *format = attribute_or_nothing(attributes, "format");
    const char *detail = attribute_or_nothing(attributes, "detail");
    size_t i = 0;
    while (i < COUNT_OF(interpretations) && strcmp(interpretations[i][0], kind) != 0)
        i++;
    if (i == COUNT_OF(interpretations))
        return false;
    const char *name = mode->class_name = interpretations[i][1];
    memset(mode->format, 0, sizeof mode->format);
    mode->is_spelled = strcmp(name, "characters") == 0 || strcmp(name, "digits") == 0;
    if (strcmp(name, "cardinal") == 0)
        *mode->format = decimal_sign(format, detail);
    else if (strcmp(name, "date") == 0)
        interpret_date(format, detail, mode);
    else if (strcmp(name, "time") == 0)
        interpret_time(format, detail, mode);
    else if (strcmp(name, "duration") == 0)
        add_fields(format, "hmsl", mode->format);
    else if (strcmp(attribute_or_nothing(attributes, "google:style"), "zero-as-zero") == 0)
        *mode->format = '0';
    return true;
}

static bool is_listed(const char *name, const char *const *names)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

/* The prefix of the root is SSML's, whatever it is declared to be. */
static void note_prefix(const char *name, const char **attributes, ssml_mode *mode)
{
    const char *colon = strchr(name, ':');
    if (colon && strcmp(colon, ":speak") == 0)
        (void)snprintf(mode->prefix, sizeof mode->prefix, "%.*s", (int)(colon - name), name);
    for (; *attributes; attributes += 2)
        if (strncmp(*attributes, "xmlns:", 6) == 0 && strcmp(attributes[1], SSML_NAMESPACE) == 0)
            (void)snprintf(mode->prefix, sizeof mode->prefix, "%s", *attributes + 6);
}

/* What an element of another namespace does with its text is not known, unless it is one of those
 * that only set a manner of speaking. */
static bool is_foreign(const char *name, const char **attributes, const ssml_mode *mode)
{
    static const char *const manners[] = {
        "mstts:express-as",    "amazon:effect", "amazon:emotion", "amazon:domain",
        "amazon:auto-breaths", "google:style",  "speak",          NULL};
    const char *colon = strchr(name, ':');
    const char *space = attribute(attributes, "xmlns");
    if (is_listed(name, manners))
        return false;
    if (colon)
        return !slice_equals(slice_of(mode->prefix), (slice){name, (size_t)(colon - name)});
    return space && *space && !strstr(space, "www.w3.org/2001/10/synthesis");
}

ssml_element ssml_element_of(const char *name, const char **attributes, ssml_mode outer,
                             const sayso_options *options, const char **alias, const char **warning)
{
    static const char *const for_the_voice[] = {"phoneme", "desc", "metadata",
                                                "lookup",  "math", NULL};
    ssml_element e = {.mode = outer};
    note_prefix(name, attributes, &e.mode);
    bool is_left = outer.is_left || (*outer.class_name && !outer.is_spelled) ||
                   is_foreign(name, attributes, &e.mode);
    const char *colon = strchr(name, ':');
    name = colon ? colon + 1 : name;
    const char *tag = attribute(attributes, "xml:lang");
    if (!tag && (strcmp(name, "voice") == 0 || strcmp(name, "say-as") == 0))
        tag = attribute(attributes, "language");
    *alias = *warning = NULL;
    if (tag)
        e.mode.language = language_of(tag, options);
    if (strcmp(e.mode.language, SSML_LEAVE) == 0) {
        *warning = tag ? "unknown-language" : NULL;
    } else if (is_left || is_listed(name, for_the_voice)) {
        e.mode.is_left = true;
    } else if (strcmp(name, "sub") == 0) {
        *alias = attribute(attributes, "alias");
        e.is_obeyed = *alias != NULL;
    } else if (strcmp(name, "say-as") == 0) {
        e.is_obeyed = interpret(attributes, &e.mode);
        e.mode.is_left = !e.is_obeyed;
        *warning = e.is_obeyed ? NULL : "unknown-say-as";
    }
    e.mode.is_spelled &= !e.mode.is_left;
    return e;
}
