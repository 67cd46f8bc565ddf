/* Looking languages up in data/formats.def. */
#include "core/markup/cldr_formats.h"

#include <string.h>

#include "core/text/vec.h"

static const cldr_formats all[] = {
    {"", ".", "MMMM y", "d MMMM", "", "", "", ""},
#define FORMATS(...) {__VA_ARGS__},
#include "data/formats.def"
#undef FORMATS
};

const cldr_formats *cldr_formats_of(const char *tag)
{
    const cldr_formats *best = all;
    for (const cldr_formats *f = best + 1; f < all + COUNT_OF(all); f++) {
        size_t len = *f->tag == *tag ? strlen(f->tag) : 0;
        if (len > strlen(best->tag) && strncmp(f->tag, tag, len) == 0 && strchr("-_", tag[len]))
            best = f;
    }
    return best;
}
