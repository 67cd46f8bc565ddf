/* Looking up the properties of a character. */
#include "core/text/unicode.h"

#include "core/text/vec.h"

enum { PROPERTY_BITS = 8 };

static const uint32_t runs[] = {
#define RUN(first, properties) (first) << PROPERTY_BITS | (properties),
#include "data/unicode.def"
#undef RUN
};

bool unicode_has(int32_t c, unicode_property property)
{
    const uint32_t *run = runs;
    for (size_t n = COUNT_OF(runs); n > 1; n -= n / 2)
        run += run[n / 2] >> PROPERTY_BITS <= (uint32_t)c ? n / 2 : 0;
    return *run & property;
}
