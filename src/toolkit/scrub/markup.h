/* HTML's entities and tags, where they are left in text. */
#ifndef SAYSO_TOOLKIT_SCRUB_MARKUP_H
#define SAYSO_TOOLKIT_SCRUB_MARKUP_H

#include "core/text/buf.h"

/* If the line has an entity or tags at `start`, these add what takes their place and give their
 * end; else they give 0. */
size_t markup_read_entity(slice line, size_t start, buf *out);
size_t markup_read_tags(slice line, size_t start, buf *out);

#endif
