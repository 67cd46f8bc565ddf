/* A report as a page that needs no other file. The page holds the report's JSON, and a script draws
 * it with the helpers of page.js, so users' text is never markup. */
#ifndef SAYSO_TOOLKIT_FORMATS_HTML_H
#define SAYSO_TOOLKIT_FORMATS_HTML_H

#include "core/text/buf.h"
#include "toolkit/io/embed.h"

/* `data` is JSON or JSON Lines. The other three are ours, and are not escaped. */
void html_add_page(buf *out, const char *title, slice data, const char *style, const char *script);

#endif
