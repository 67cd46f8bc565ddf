/* Growth of arrays. */
#include "core/text/vec.h"

#include <stdint.h>
#include <string.h>

bool vec_grow(void *items, size_t *cap, size_t want, size_t item_size)
{
    if (want > SIZE_MAX / 2 / item_size)
        return false;
    size_t new_cap = *cap * 2 > want ? *cap * 2 : want;
    if (new_cap < 8)
        new_cap = 8;
    void *block;
    memcpy(&block, items, sizeof block);
    if (!(block = mem_resize(block, new_cap * item_size)))
        return false;
    memcpy(items, &block, sizeof block);
    *cap = new_cap;
    return true;
}
