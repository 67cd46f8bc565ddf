/* What the fuzzer expects of any output, judged by other libraries than the one under test. */
#define PCRE2_CODE_UNIT_WIDTH 8
#include <expat.h>
#include <pcre2.h>
#include <stdarg.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "fuzz/fuzz.h"

#define SHOWN(text) (int)((text).len < 2000 ? (text).len : 2000), (text).at

void broken(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fputs("BROKEN: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    abort();
}

bool is_utf8(slice text)
{
    utf8proc_ssize_t n = 0;
    for (size_t pos = 0; pos < text.len && n >= 0; pos += (size_t)n)
        n = utf8proc_iterate((const uint8_t *)text.at + pos, (utf8proc_ssize_t)(text.len - pos),
                             &(int32_t){0});
    return n >= 0;
}

void expect_utf8(const char *what, slice text)
{
    if (!is_utf8(text))
        broken("%s is not UTF-8\n%.*s", what, SHOWN(text));
}

/* The grammar of RFC 8259. */
#define SPACE "[ \\t\\r\\n]*+"
#define STRING "\"(?:[^\"\\\\\\x00-\\x1F]++|\\\\[\"\\\\/bfnrt]|\\\\u[0-9a-fA-F]{4})*+\""
#define NUMBER "-?(?:0|[1-9]\\d*+)(?:\\.\\d++)?(?:[eE][-+]?\\d++)?"
#define LIST(item) "(?:" item "(?:," item ")*+|" SPACE ")"
#define MEMBER SPACE STRING SPACE ":(?1)"
#define VALUE STRING "|" NUMBER "|true|false|null|\\[" LIST("(?1)") "\\]|\\{" LIST(MEMBER) "\\}"

void expect_json(const char *what, slice text)
{
    static pcre2_code *code;
    if (!code)
        code = pcre2_compile((PCRE2_SPTR) "\\A(" SPACE "(?>" VALUE ")" SPACE ")\\z",
                             PCRE2_ZERO_TERMINATED, 0, &(int){0}, &(PCRE2_SIZE){0}, NULL);
    pcre2_match_data *groups = pcre2_match_data_create(2, NULL);
    expect_utf8(what, text);
    if (pcre2_match(code, (PCRE2_SPTR)text.at, text.len, 0, 0, groups, NULL) < 0)
        broken("%s is not JSON\n%.*s", what, SHOWN(text));
    pcre2_match_data_free(groups);
}

void expect_json_lines(const char *what, slice text)
{
    for (slice line; slice_split(&text, '\n', &line) && text.at;)
        expect_json(what, line);
}

void expect_xml_content(const char *what, slice text)
{
    XML_Parser parser = XML_ParserCreate("UTF-8");
    if (!XML_Parse(parser, "<a>", 3, false) || !XML_Parse(parser, text.at, (int)text.len, false) ||
        !XML_Parse(parser, "</a>", 4, true))
        broken("%s is not XML\n%s: %.*s", what, XML_ErrorString(XML_GetErrorCode(parser)),
               SHOWN(text));
    XML_ParserFree(parser);
}

void expect_same(const char *claim, slice a, slice b)
{
    if (!slice_equals(a, b))
        broken("%s\n\"%.*s\"\n\"%.*s\"", claim, SHOWN(a), SHOWN(b));
}

void note(attempt *a, const char *what, slice text)
{
    expect_utf8(what, text);
    fwrite(text.at, 1, text.len, a->outcome);
    fputc('\n', a->outcome);
}
