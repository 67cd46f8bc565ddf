/* The comment with which a table that users write can state its format: "# sayso lexicon 1". */
#ifndef SAYSO_CORE_TEXT_VERSION_MARK_H
#define SAYSO_CORE_TEXT_VERSION_MARK_H

#include <stdio.h>
#include <stdlib.h>

#include "core/text/buf.h"

/* The version that a line states for this kind of file, or 0 if it is no such line. */
static inline long version_mark_read(slice line, const char *kind)
{
    if (!line.len || line.at[0] != '#')
        return 0;
    char start[48] = "", mark[32];
    memcpy(start, line.at, line.len < sizeof start ? line.len : sizeof start - 1);
    int len = snprintf(mark, sizeof mark, "# sayso %s ", kind);
    return strncmp(start, mark, (size_t)len) == 0 ? strtol(start + len, NULL, 10) : 0;
}

#endif
