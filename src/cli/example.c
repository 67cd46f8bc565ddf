/* Reading and showing the rows of a file of examples. */
#include "cli/example.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

/* The value of a \uXXXX at text, or -1. */
static int32_t read_unit(const char *text)
{
    char digits[5] = {0};
    if (text[0] != '\\' || text[1] != 'u' || strspn(text + 2, "0123456789abcdefABCDEF") < 4)
        return -1;
    memcpy(digits, text + 2, 4);
    return (int32_t)strtol(digits, NULL, 16);
}

/* Any other backslash stands for itself, as in C:\Users. False for half a surrogate pair. */
static bool unescape(char *field, example_text *out)
{
    char *to = field;
    for (const char *from = field; *from;) {
        int32_t c = read_unit(from);
        if (c >= 0) {
            from += 6;
            if ((c & 0xFC00) == 0xD800 && (read_unit(from) & 0xFC00) == 0xDC00) {
                c = 0x10000 + ((c & 0x3FF) << 10 | (read_unit(from) & 0x3FF));
                from += 6;
            }
            if (!utf8proc_codepoint_valid(c))
                return false;
            to += utf8proc_encode_char(c, (utf8proc_uint8_t *)to);
        } else if (from[0] == '\\' && (from[1] == 't' || from[1] == '\\')) {
            *to++ = from[1] == 't' ? '\t' : '\\';
            from += 2;
        } else {
            *to++ = *from++;
        }
    }
    *out = (example_text){field, (size_t)(to - field)};
    return true;
}

const char *example_parse(char *row, size_t len, example *out)
{
    *out = (example){0};
    size_t n_blank = strspn(row, " \t");
    if (n_blank == len || row[n_blank] == '#')
        return NULL;
    if (strlen(row) < len)
        return "the row holds a NUL byte; write it as \\u0000";

    char *kind = strsep(&row, "\t");
    char *input = strsep(&row, "\t");
    char *expected = strsep(&row, "\t");
    const char *options = strsep(&row, "\t");
    if (!*kind || !input)
        return "expected KIND, INPUT and EXPECTED with a tab between each two";
    if (row && row[strspn(row, " \t")])
        return "the row has more than four columns; write a tab in a text as \\t";
    if (!unescape(input, &out->input) || (expected && !unescape(expected, &out->expected)))
        return "a \\u escape is half of a surrogate pair";
    if (!out->expected.len)
        out->expected = out->input;
    out->kind = kind;
    out->options = options ? options : "";
    return NULL;
}

static bool is_invisible(int32_t c)
{
    utf8proc_category_t category = utf8proc_category(c);
    return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
           category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP ||
           (category == UTF8PROC_CATEGORY_ZS && c != ' ');
}

void example_print(const char *label, example_text text)
{
    printf("  %-9s ", label);
    for (size_t pos = 0; pos < text.len;) {
        int32_t c;
        utf8proc_ssize_t n = utf8proc_iterate((const utf8proc_uint8_t *)text.at + pos,
                                              (utf8proc_ssize_t)(text.len - pos), &c);
        size_t len = n > 0 ? (size_t)n : 1;
        bool at_edge = pos == 0 || pos + len == text.len;
        if (c == '\t' || c == '\\')
            printf("\\%c", c == '\t' ? 't' : '\\');
        else if (n > 0 && c <= 0xFFFF && (is_invisible(c) || (c == ' ' && at_edge)))
            printf("\\u%04X", (unsigned)c);
        else
            printf("%.*s", (int)len, text.at + pos);
        pos += len;
    }
    putchar('\n');
}
