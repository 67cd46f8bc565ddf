/* The elements that HTML has. */
#ifndef SAYSO_CORE_MARKUP_HTML_ELEMENT_H
#define SAYSO_CORE_MARKUP_HTML_ELEMENT_H

#include "core/text/buf.h"

enum { HTML_MAX_NAME_BYTES = 12 };

typedef struct html_element {
    char name[HTML_MAX_NAME_BYTES];
    enum { HTML_INLINE, HTML_BLOCK } display; /* a block's tags part two words */
    /* Markdown has it too. Others are more often a voice's <audio> or a placeholder: "cd <path>".
     */
    bool is_in_markdown;
} html_element;

/* The element of a name in any case, or NULL. */
const html_element *html_element_find(slice name);

/* A digit, "+" or "-" as <sup> or <sub> shows it, or else 0. */
int32_t html_small_char(int byte, bool is_raised);

#endif
