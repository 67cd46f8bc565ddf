/* The shell of a report page, and escaping. */
#include "toolkit/formats/html.h"

static const char common_style[] =
    ":root{color-scheme:light dark;--line:#8884;--dim:#777f88;--bar:#3b78c3}\n"
    "body{font:15px/1.5 system-ui,sans-serif;max-width:72rem;margin:2rem auto;padding:0 1rem}\n"
    "h2{font-size:1.15rem;margin:2rem 0 .5rem}\n"
    "table{border-collapse:collapse;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.25rem .6rem;border-bottom:1px solid var(--line);text-align:right}\n"
    "th:first-child,td:first-child{text-align:left}\n";

void html_add_text(buf *out, slice text)
{
    for (size_t i = 0; i < text.len; i++)
        if (!text.at[i])
            buf_add_char(out, 0xFFFD);
        else if (strchr("&<>\"'", text.at[i]))
            buf_printf(out, "&#%d;", text.at[i]);
        else
            buf_add_byte(out, text.at[i]);
}

void html_begin(buf *out, const char *title, const char *style)
{
    buf_add_string(out,
                   "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                   "<meta name=\"viewport\" content=\"width=device-width\">\n"
                   "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                   "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n<title>");
    html_add_text(out, slice_of(title));
    buf_printf(out, "</title>\n<style>\n%s%s</style>\n<body>\n", common_style, style);
}

/* In JSON a "<" can only be inside a string, where its escape means the same. */
void html_add_data(buf *out, const char *id, slice json)
{
    buf_printf(out, "<script type=\"application/json\" id=\"%s\">", id);
    for (slice piece; slice_split(&json, '<', &piece);) {
        buf_add(out, piece.at, piece.len);
        buf_add_string(out, json.at ? "\\u003c" : "</script>\n");
    }
}

void html_end(buf *out, const char *script)
{
    if (script)
        buf_printf(out, "<noscript>This page needs JavaScript.</noscript>\n<script>\n%s</script>\n",
                   script);
    buf_add_string(out, "</body>\n</html>\n");
}
