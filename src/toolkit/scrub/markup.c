/* Reading entities and tags. Only what is surely HTML counts: "<unk>", "a<b and c>d" and
 * "?a=1&copy=2" are text. */
#include "toolkit/scrub/markup.h"

#include <strings.h>

#include "core/markup/html_element.h"
#include "core/markup/html_entity.h"
#include "core/text/vec.h"

enum { MAX_NAME_BYTES = 32 };

static bool is_letter(char byte)
{
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

static char byte_at(slice line, size_t pos)
{
    return pos < line.len ? line.at[pos] : '\0';
}

static bool has_at(slice line, size_t pos, const char *text)
{
    size_t len = strlen(text);
    return pos + len <= line.len && strncasecmp(line.at + pos, text, len) == 0;
}

/* Copies letters, digits and any of `others`, and gives their end. */
static size_t read_name(slice line, size_t pos, const char *others, char name[MAX_NAME_BYTES])
{
    size_t len = 0;
    for (char byte; (byte = byte_at(line, pos)) &&
                    (is_letter(byte) || byte_is_digit(byte) || strchr(others, byte));
         pos++)
        if (len < MAX_NAME_BYTES - 1)
            name[len++] = byte;
    name[len] = '\0';
    return pos;
}

/* ---- Entities ---- */

size_t markup_read_entity(slice line, size_t start, buf *out)
{
    html_entity found;
    size_t end = html_entity_read(line, start + 1, &found);
    if (!end)
        return 0;
    /* "&amp;quot;" was escaped twice. */
    html_entity inner;
    for (size_t next; found.first == '&' && (next = html_entity_read(line, end, &inner));
         end = next)
        found = inner;
    html_entity_add(out, found);
    return end;
}

/* ---- Tags ---- */

static const char bare_attributes[] =
    " allowfullscreen alt async autofocus autoplay checked controls crossorigin defer disabled "
    "download hidden itemscope loop multiple muted noshade novalidate nowrap open playsinline "
    "readonly required selected ";

static bool is_listed(const char *list, const char *name)
{
    size_t len = strlen(name);
    for (const char *at = list; len && (at = strcasestr(at, name)); at++)
        if (at[-1] == ' ' && at[len] == ' ')
            return true;
    return false;
}

static size_t skip_spaces(slice line, size_t pos)
{
    while (byte_at(line, pos) == ' ' || byte_at(line, pos) == '\t')
        pos++;
    return pos;
}

/* The end of the next `text`, or 0. */
static size_t find_after(slice line, size_t pos, const char *text)
{
    for (const char *at; pos < line.len && (at = memchr(line.at + pos, *text, line.len - pos));) {
        pos = (size_t)(at - line.at) + 1;
        if (has_at(line, pos - 1, text))
            return pos - 1 + strlen(text);
    }
    return 0;
}

static size_t skip_attribute(slice line, size_t start)
{
    char name[MAX_NAME_BYTES];
    size_t end = read_name(line, start, "-_:.@", name);
    size_t pos = skip_spaces(line, end);
    if (!*name || byte_at(line, pos) != '=')
        return is_listed(bare_attributes, name) || has_at(line, start, "data-") ? end : 0;
    pos = skip_spaces(line, pos + 1);
    if (byte_at(line, pos) == '"' || byte_at(line, pos) == '\'')
        return find_after(line, pos + 1, line.at[pos] == '"' ? "\"" : "'");
    while (!strchr(" \t<>", byte_at(line, pos)))
        pos++;
    return pos;
}

/* The end of one tag or comment, or of a script or style with all that it holds; or 0. */
static size_t skip_tag(slice line, size_t start, bool *parts_words)
{
    char name[MAX_NAME_BYTES];
    if (byte_at(line, start) != '<')
        return 0;
    if (has_at(line, start, "<!--"))
        return find_after(line, start + 4, "-->");
    if (has_at(line, start, "<!doctype ") || has_at(line, start, "<?xml "))
        return find_after(line, start, ">");
    bool closes = byte_at(line, start + 1) == '/';
    size_t pos = read_name(line, start + 1 + closes, ":", name);
    const html_element *element = html_element_find(slice_of(name));
    if (!element)
        return 0;
    while (pos && !strchr("/>", byte_at(line, pos = skip_spaces(line, pos))))
        pos = skip_attribute(line, pos);
    if (!pos || byte_at(line, pos += byte_at(line, pos) == '/') != '>')
        return 0;
    *parts_words |= element->display == HTML_BLOCK;
    const char *closer = strcasecmp(name, "script") == 0  ? "</script>"
                         : strcasecmp(name, "style") == 0 ? "</style>"
                                                          : NULL;
    size_t end = closer && !closes ? find_after(line, pos, closer) : 0;
    return end ? end : pos + 1;
}

/* "10<sup>2</sup>" must not become "102". */
static size_t read_small_number(slice line, size_t start, buf *out)
{
    bool is_raised = has_at(line, start, "<sup>");
    if (!is_raised && !has_at(line, start, "<sub>"))
        return 0;
    size_t first = start + strlen("<sup>");
    size_t end = first;
    while (html_small_char(byte_at(line, end), is_raised))
        end++;
    if (end == first || !has_at(line, end, is_raised ? "</sup>" : "</sub>"))
        return 0;
    for (size_t pos = first; pos < end; pos++)
        buf_add_char(out, html_small_char(line.at[pos], is_raised));
    return end + strlen("</sup>");
}

size_t markup_read_tags(slice line, size_t start, buf *out)
{
    size_t end = read_small_number(line, start, out);
    if (end)
        return end;
    bool parts_words = false;
    end = start;
    for (size_t next; (next = skip_tag(line, end, &parts_words));) {
        end = next;
        if (has_at(line, end, "<sup>") || has_at(line, end, "<sub>"))
            break;
    }
    if (end == start)
        return 0;
    bool after_word = start && (unsigned char)line.at[start - 1] > ' ';
    /* A footnote's mark, or an exponent with markup of its own, must not join a number either. */
    bool joins_number = after_word && has_at(line, start, "<sup") &&
                        byte_is_digit(line.at[start - 1]) && byte_is_digit(byte_at(line, end));
    if ((parts_words || joins_number) && after_word && (unsigned char)byte_at(line, end) > ' ')
        buf_add_byte(out, ' ');
    return end;
}
