/* Finding where the values of a JSON text lie, without building them.
 *
 * A parser gives values but not their places, and allocates for each. To change one
 * field and copy the other bytes, the places are all that is needed. */
#ifndef SAYSO_TOOLKIT_FORMATS_JSON_SCAN_H
#define SAYSO_TOOLKIT_FORMATS_JSON_SCAN_H

#include "core/text/buf.h"

/* A walk through the members of an object or the items of an array. */
typedef struct json_walk {
    const char *at, *end; /* after a failure, `at` is near the fault */
    char closer;
    bool has_begun, failed;
    unsigned depth;
    const char *fault; /* after a failure, what is wrong at `at` */
} json_walk;

/* It has failed already unless the text starts with a bracket or a brace. */
json_walk json_walk_into(slice text);

/* Gives the next value, and in an object its key, both with their quotes. False at a fault, or at
 * the end, which `at` is then past. NaN and Infinity pass, as Python writes them. */
bool json_walk_next(json_walk *walk, slice *key, slice *value);

/* Adds the text of a string. False at a bad escape, or at half a surrogate pair unless that is to
 * become U+FFFD. */
bool json_add_unescaped(buf *out, slice string, bool replaces_invalid);

#endif
