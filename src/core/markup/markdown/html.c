/* The HTML that Markdown may hold, and the tags that are a voice's and not HTML's. */
#include "core/markup/html_element.h"
#include "core/markup/html_entity.h"
#include "core/markup/markdown/markdown.h"

#define SMALL_LETTERS "abcdefghijklmnopqrstuvwxyz"

/* "10<sup>2</sup>" must not become "102". */
static bool find_small_number(md_cursor *c, md_move *m)
{
    bool is_raised = md_has(c, 0, "<sup>");
    size_t start = strlen("<sup>");
    size_t end = is_raised || md_has(c, 0, "<sub>") ? md_skip(c, start, "0123456789+-") : start;
    if (end == start || !md_has(c, end, is_raised ? "</sup>" : "</sub>"))
        return false;
    for (size_t at = start; at < end; at++)
        buf_add_char(c->scratch, html_small_char(c->open.at[at], is_raised));
    m->said = buf_slice(c->scratch);
    return md_drop(m, end + strlen("</sup>"), "html");
}

/* SSML has a <mark> and a <sub> of its own. */
static bool is_for_voice(md_cursor *c, md_line *line)
{
    if (md_has(c, 0, "<sub alias="))
        return line->in_alias = true;
    if (line->in_alias && md_has(c, 0, "</sub>")) {
        line->in_alias = false;
        return true;
    }
    return md_has(c, 0, "<mark name=");
}

/* Only names that HTML has, in lower case: "List<A>" and "<your key>" are text. */
static bool find_element(md_cursor *c, md_move *m)
{
    size_t start = md_peek(c, 1) == '/' ? 2 : 1;
    size_t end = md_skip(c, start, SMALL_LETTERS "123456");
    if (!md_is_among(md_peek(c, end), " />"))
        return false;
    const html_element *element = html_element_find((slice){c->open.at + start, end - start});
    if (!element || !element->is_in_markdown || is_for_voice(c, &m->line))
        return false;
    size_t close = md_skip(c, end, " /");
    if (md_peek(c, md_skip(c, close, SMALL_LETTERS "-")) == '=')
        close = md_find(c, close, "<>");
    if (md_peek(c, close) != '>')
        return false;
    if (element->display == HTML_INLINE)
        return md_drop(m, close + 1, "html");
    bool pauses = strcmp(element->name, "br") == 0 || strcmp(element->name, "td") == 0 ||
                  strcmp(element->name, "th") == 0;
    return md_leave_gap(m, close + 1, pauses ? "; " : " ", "html");
}

static bool find_comment(md_cursor *c, md_move *m)
{
    size_t end = md_has(c, 0, "<!--") ? md_find(c, 1, "<>") : 0;
    return end >= strlen("<!----") && md_has(c, end - 2, "-->") && md_drop(m, end + 1, "html");
}

bool md_find_html(md_cursor *c, md_move *m)
{
    return find_small_number(c, m) || find_element(c, m) || find_comment(c, m);
}

/* It is kept whole, so that nothing in it is taken for markup. */
bool md_find_voice_tag(md_cursor *c, md_move *m)
{
    size_t len = tag_len(c->text, (size_t)(c->open.at - c->text.at), c->final);
    c->starved |= len == TAG_UNDECIDED;
    return len && len != TAG_UNDECIDED && md_keep(c, m, len);
}

bool md_find_entity(md_cursor *c, md_move *m)
{
    html_entity entity;
    size_t name_end = md_skip(c, 1, SMALL_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789#");
    size_t end = md_peek(c, name_end) == ';' ? html_entity_read(c->open, 1, &entity) : 0;
    if (!end)
        return false;
    if (unicode_has(entity.first, UNICODE_WHITE_SPACE))
        return md_leave_gap(m, end, " ", "html");
    html_entity_add(c->scratch, entity);
    m->said = buf_slice(c->scratch);
    return md_drop(m, end, "html");
}
