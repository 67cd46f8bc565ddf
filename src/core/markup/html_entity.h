/* HTML's character references, which WebVTT has too. */
#ifndef SAYSO_CORE_MARKUP_HTML_ENTITY_H
#define SAYSO_CORE_MARKUP_HTML_ENTITY_H

#include "core/text/buf.h"

/* What one stands for. `second` is nearly always 0. */
typedef struct html_entity {
    int32_t first, second;
} html_entity;

/* Reads the reference that follows an "&", at pos. Gives its end, or 0 if there is none. */
size_t html_entity_read(slice text, size_t pos, html_entity *out);

/* What a C1 control stands for in Windows-1252, which is how HTML reads it; or 0. */
int32_t html_meaning_of_control(int32_t c);

/* A control becomes a space, so that a line stays one line. */
void html_entity_add(buf *out, html_entity entity);

#endif
