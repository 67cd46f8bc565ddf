/* Taking a grapheme apart, by the rows of a script's `part` rules. */
#ifndef SAYSO_CORE_SCRIPT_PARTS_H
#define SAYSO_CORE_SCRIPT_PARTS_H

#include "core/script/script.h"
#include "core/text/vec.h"

typedef struct part {
    uint32_t rule;
    size_t start, end; /* in parts.texts */
} part;

/* Working memory. Zeroed is empty. */
typedef struct parts {
    VEC(int32_t) chars;
    VEC(size_t) taken_at; /* for each character, 0 or where the match that took it ends */
    VEC(part) found;
    buf texts, joined;
} parts;

/* Adds a JSON object with a member for each part, and "root" for what no part took. */
void parts_describe(parts *p, const script *s, slice grapheme, buf *json);

void parts_free(parts *p);

#endif
