/* Reading character references. Only "&nbsp" may lack its semicolon: "?a=1&copy=2" is text. */
#include "core/markup/html_entity.h"

#include <stdlib.h>

#include "core/text/vec.h"

enum { MAX_NAME_BYTES = 32 };

static const struct named_entity {
    char name[MAX_NAME_BYTES];
    html_entity meaning;
} entities[] = {
#define ENTITY(name, first, second) {name, {first, second}},
#include "data/html-entities.def"
#undef ENTITY
};

static int compare_names(const void *name, const void *entity)
{
    return strcmp(name, ((const struct named_entity *)entity)->name);
}

static bool is_in_name(char byte)
{
    return (byte >= '0' && byte <= '9') || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

int32_t html_meaning_of_control(int32_t c)
{
    static const uint16_t windows[] = {
        0x20AC, 0,      0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0,      0x017D, 0,      0,      0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0,      0x017E, 0x0178};
    return windows[c - 0x80];
}

/* The character of "39" or "x27", or 0. */
static int32_t numbered(const char *name)
{
    bool is_hex = (*name | 0x20) == 'x';
    char *rest;
    unsigned long c = strtoul(name + is_hex, &rest, is_hex ? 16 : 10);
    if (*rest || c > 0x10FFFF || (c & ~0x7FFUL) == 0xD800)
        return 0;
    return c >= 0x80 && c < 0xA0 ? html_meaning_of_control((int32_t)c) : (int32_t)c;
}

size_t html_entity_read(slice text, size_t pos, html_entity *out)
{
    char name[MAX_NAME_BYTES] = "";
    bool is_number = pos < text.len && text.at[pos] == '#';
    size_t end = pos + is_number;
    for (size_t len = 0; len < sizeof name - 1 && end < text.len && is_in_name(text.at[end]);)
        name[len++] = text.at[end++];
    char next = end < text.len ? text.at[end] : '\0';
    if (is_number) {
        *out = (html_entity){numbered(name), 0};
        return next == ';' && out->first ? end + 1 : 0;
    }
    const struct named_entity *named =
        bsearch(name, entities, COUNT_OF(entities), sizeof *entities, compare_names);
    bool may_lack_end = strcmp(name, "nbsp") == 0 && next != '=';
    if (!named || (next != ';' && !may_lack_end))
        return 0;
    *out = named->meaning;
    return end + (next == ';');
}

void html_entity_add(buf *out, html_entity entity)
{
    buf_add_char(out, entity.first < ' ' ? ' ' : entity.first);
    if (entity.second)
        buf_add_char(out, entity.second);
}
