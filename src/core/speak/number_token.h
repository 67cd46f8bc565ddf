/* Where a written number ends, whatever the grammar makes of it. */
#ifndef SAYSO_CORE_SPEAK_NUMBER_TOKEN_H
#define SAYSO_CORE_SPEAK_NUMBER_TOKEN_H

#include "core/rules/shape.h"

bool number_token_is_joined(shape_matcher *m, size_t pos);

/* Whether a digit ends at pos, and a mark joins it to more digits: a point, a comma, a thin or
 * no-break space before three digits, or any space before three that start with a zero. If that
 * depends on text still to come, the matcher is left pending. */
static inline bool number_token_goes_on(shape_matcher *m, size_t pos)
{
    if (pos + 1 < m->text.len) {
        const unsigned char *next = (const unsigned char *)m->text.at + pos;
        if (next[0] == ' ' ? next[1] < 0x80 && next[1] != '0'
                           : next[0] < 0x80 && next[0] != '.' && next[0] != ',')
            return false;
    }
    return number_token_is_joined(m, pos);
}

#endif
