/* What SSML's elements and attributes ask for. */
#include "core/markup/ssml/ssml.h"
#include "core/pack/pack.h"

enum { MAX_TAG_BYTES = 35 };

/* Values of interpret-as, from W3C's note and from the common voices, with the class of rule or
 * the numeral that each prefers. NULL spells. */
static const char *const interpretations[][2] = {
    {"characters", NULL},     {"spell-out", NULL},        {"verbatim", NULL},
    {"letters", NULL},        {"digits", NULL},           {"number_digit", NULL},
    {"cardinal", "cardinal"}, {"number", "cardinal"},     {"ordinal", "ordinal"},
    {"fraction", "fraction"}, {"date", "date"},           {"time", "time"},
    {"duration", "duration"}, {"telephone", "telephone"}, {"currency", "money"},
    {"money", "money"},       {"unit", "measure"},        {"measure", "measure"},
    {"address", "address"},   {"url", "electronic"},      {"email", "electronic"},
    {"range", "range"},       {"score", "score"},         {"roman", "roman"},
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

/* "dd/mm/yyyy" is "dmy" too. A year or a day alone is a numeral. */
static void interpret_date(const char *format, ssml_mode *mode)
{
    static const char *const orders[] = {"dmy", "mdy", "ymd", "dm", "md", "my", "ym", "m"};
    char order[5] = "";
    for (size_t n = 0; *format && n + 1 < sizeof order; format++)
        if (strchr("ymd", *format | 0x20) && (!n || order[n - 1] != (*format | 0x20)))
            order[n++] = (char)(*format | 0x20);
    if (strcmp(order, "y") == 0 || strcmp(order, "d") == 0)
        mode->class_name = *order == 'y' ? "year" : "ordinal";
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (strcmp(order, orders[i]) == 0)
            mode->format = orders[i];
}

/* A cardinal's format is its decimal sign, and its detail is what groups its digits. */
static const char *decimal_sign(const char *format, const char *detail)
{
    if (format && (strcmp(format, ".") == 0 || strcmp(format, ",") == 0))
        return *format == '.' ? "." : ",";
    if (detail && (strcmp(detail, ".") == 0 || strcmp(detail, ",") == 0))
        return *detail == '.' ? "," : ".";
    return "";
}

static bool interpret(const char **attributes, ssml_mode *mode)
{
    const char *kind = attribute(attributes, "interpret-as");
    const char *format = attribute(attributes, "format");
    size_t i = 0;
    while (kind && i < COUNT_OF(interpretations) && strcmp(interpretations[i][0], kind) != 0)
        i++;
    if (!kind || i == COUNT_OF(interpretations))
        return false;
    mode->is_spelled = !interpretations[i][1];
    mode->class_name = mode->is_spelled ? "" : interpretations[i][1];
    mode->format = "";
    if (strcmp(mode->class_name, "cardinal") == 0)
        mode->format = decimal_sign(format, attribute(attributes, "detail"));
    else if (format && strcmp(kind, "date") == 0)
        interpret_date(format, mode);
    return true;
}

ssml_element ssml_element_of(const char *name, const char **attributes, ssml_mode outer,
                             const sayso_options *options, const char **alias, const char **warning)
{
    ssml_element e = {.mode = outer};
    const char *tag = attribute(attributes, "xml:lang");
    const char *colon = strchr(name, ':');
    name = colon ? colon + 1 : name;
    *alias = *warning = NULL;
    if (tag)
        e.mode.language = language_of(tag, options);
    if (strcmp(e.mode.language, SSML_LEAVE) == 0) {
        *warning = tag ? "unknown-language" : NULL;
    } else if (outer.is_left || strcmp(name, "phoneme") == 0 || strcmp(name, "desc") == 0 ||
               strcmp(name, "metadata") == 0) {
        e.mode.is_left = true;
    } else if (strcmp(name, "sub") == 0) {
        *alias = attribute(attributes, "alias");
        e.is_obeyed = *alias != NULL;
    } else if (strcmp(name, "say-as") == 0) {
        e.is_obeyed = interpret(attributes, &e.mode);
        e.mode.is_left = !e.is_obeyed;
        *warning = e.is_obeyed ? NULL : "unknown-say-as";
    }
    return e;
}
