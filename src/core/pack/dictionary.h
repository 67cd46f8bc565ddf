/* Looking a word up in one of a pack's dictionaries. */
#ifndef SAYSO_CORE_PACK_DICTIONARY_H
#define SAYSO_CORE_PACK_DICTIONARY_H

#include "core/pack/pack.h"

/* The PACK_LISTS of PACK_OPS that the stretch of text from start to end may stand for, the
 * likeliest first; none if it is not known. Only a whole word of letters is known by its ending. */
pack_range dictionary_readings(const pack *p, const pack_dictionary *d, slice text, size_t start,
                               size_t end);

/* Whether one of those readings has the features that a lookup asks for. */
bool dictionary_allows(const pack *p, const pack_lookup *lookup, pack_range ops);

/* Both in one. */
bool dictionary_matches(const pack *p, const pack_lookup *lookup, slice text, size_t start,
                        size_t end);

/* False if no word of the dictionary can hold this folded character. */
static inline bool dictionary_may_hold(const pack_dictionary *d, int32_t c)
{
    return c >= 0x80 || d->ascii[c / 32] >> c % 32 & 1;
}

/* Whether all its entries can be read, and lead to meanings that are there. */
bool dictionary_is_sound(const pack *p, const pack_dictionary *d);

#endif
