/* Looking elements up in data/html-elements.def. */
#include "core/markup/html_element.h"

#include <stdlib.h>

#include "core/text/vec.h"

static const html_element elements[] = {
#define ELEMENT(name, display, is_in_markdown) {name, HTML_##display, is_in_markdown},
#include "data/html-elements.def"
#undef ELEMENT
};

static int compare_names(const void *name, const void *element)
{
    return strcmp(name, ((const html_element *)element)->name);
}

const html_element *html_element_find(slice name)
{
    char lower[HTML_MAX_NAME_BYTES] = "";
    if (name.len >= sizeof lower)
        return NULL;
    for (size_t i = 0; i < name.len; i++)
        lower[i] = (char)(name.at[i] >= 'A' && name.at[i] <= 'Z' ? name.at[i] | 0x20 : name.at[i]);
    return bsearch(lower, elements, COUNT_OF(elements), sizeof *elements, compare_names);
}

int32_t html_small_char(int byte, bool is_raised)
{
    static const char plain[] = "0123456789+-";
    static const uint16_t raised[] = {0x2070, 0xB9,   0xB2,   0xB3,   0x2074, 0x2075,
                                      0x2076, 0x2077, 0x2078, 0x2079, 0x207A, 0x207B};
    const char *at = byte > 0 ? strchr(plain, byte) : NULL;
    if (!at)
        return 0;
    return is_raised ? raised[at - plain] : 0x2080 + (int32_t)(at - plain);
}
