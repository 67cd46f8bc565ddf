/* The shell of a report page. */
#include "toolkit/formats/html.h"

EMBED(common_style, "src/toolkit/formats/page.css");
EMBED(common_script, "src/toolkit/formats/page.js");

void html_add_page(buf *out, const char *title, slice data, const char *style, const char *script)
{
    buf_printf(out,
               "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
               "<meta name=\"viewport\" content=\"width=device-width\">\n"
               "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
               "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
               "<title>%s</title>\n<style>\n%s%s</style>\n<body>\n"
               "<noscript>This page needs JavaScript.</noscript>\n"
               "<script type=\"application/json\" id=\"data\">",
               title, common_style, style);
    /* In JSON a "<" can only be inside a string, where its escape means the same. */
    for (slice piece; slice_split(&data, '<', &piece);) {
        buf_add(out, piece.at, piece.len);
        buf_add_string(out, data.at ? "\\u003c" : "</script>\n");
    }
    buf_printf(out, "<script>\n%s%s</script>\n</body>\n</html>\n", common_script, script);
}
