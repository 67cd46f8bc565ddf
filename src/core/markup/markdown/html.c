/* The HTML that Markdown may hold, and the tags that are a voice's and not HTML's. */
#include <stdio.h>

#include "core/markup/html_element.h"
#include "core/markup/html_entity.h"
#include "core/markup/markdown/markdown.h"

/* "10<sup>2</sup>" must not become "102", nor "2<sup>n</sup>" "2n". The "st" of "1<sup>st</sup>" is
 * no power. */
static bool find_small_text(md_cursor *c, md_move *m)
{
    bool is_raised = md_has(c, 0, "<sup>");
    size_t start = strlen("<sup>");
    if (!is_raised && !md_has(c, 0, "<sub>"))
        return false;
    size_t end = md_find(c, start, "<[&");
    if (end == start || !md_has(c, end, is_raised ? "</sup>" : "</sub>"))
        return false;
    size_t len = end + strlen("</sup>");
    size_t at = start + (md_has(c, start, "−") ? strlen("−") : 0);
    if (md_skip(c, at, MD_DIGITS "+-") == end) {
        if (at > start)
            buf_add_char(c->scratch, html_small_char('-', is_raised));
        for (; at < end; at++)
            buf_add_char(c->scratch, html_small_char(c->open.at[at], is_raised));
        m->said = buf_slice(c->scratch);
        return md_drop(m, len, "html");
    }
    bool follows_digit = c->before >= '0' && c->before <= '9';
    bool is_ending = is_raised && md_skip(c, start, MD_LETTERS) == end &&
                     (end > start + 1 || (follows_digit && strchr("aeo", c->open.at[start])));
    if (is_ending || md_peek(c, at) >= 0x80 || !m->line.last_said || m->line.gap)
        return false;
    char formula[LIMIT_TAG_BYTES];
    int n = snprintf(formula, sizeof formula, "%c{%.*s}", is_raised ? '^' : '_', (int)(end - start),
                     c->open.at + start);
    return n < LIMIT_TAG_BYTES && md_say_formula(c, m, len, slice_of(formula));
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

#define SPACES MD_BLANKS "\n"

/* Spaces, with at most one line break. */
static size_t skip_spaces(md_cursor *c, size_t at)
{
    at = md_skip(c, at, MD_BLANKS);
    return md_peek(c, at) == '\n' ? md_skip(c, at + 1, MD_BLANKS) : at;
}

/* The offset of the ">" after a tag's attributes, or 0. Attributes without a value would also fit
 * "a<b and c>d". */
static size_t skip_attributes(md_cursor *c, size_t at, bool needs_values)
{
    for (size_t name; md_is_among(md_peek(c, name = skip_spaces(c, at)), MD_LETTERS "_:");) {
        at = md_skip(c, name, MD_LETTERS MD_DIGITS "_.:-");
        size_t sign = md_skip(c, at, MD_BLANKS);
        if (md_peek(c, sign) != '=') {
            if (needs_values)
                return 0;
            continue;
        }
        needs_values = false;
        at = skip_spaces(c, sign + 1);
        char quote[] = {(char)md_peek(c, at), 0};
        bool is_quoted = md_is_among(*quote, "\"'");
        at = is_quoted ? md_find_text(c, at + 1, LIMIT_MARKDOWN_AHEAD_BYTES, quote)
                       : md_find(c, at, MD_BLANKS "<>");
        if (!at || md_peek(c, at + 1) == MD_OUT_OF_SIGHT)
            return 0;
        at += is_quoted;
    }
    at = skip_spaces(c, at);
    at += md_peek(c, at) == '/';
    return md_peek(c, at) == '>' ? at : 0;
}

/* Only names that HTML has: "List<A>" and "<your key>" are text. */
static bool find_element(md_cursor *c, md_move *m)
{
    size_t start = md_peek(c, 1) == '/' ? 2 : 1;
    size_t end = md_skip(c, start, MD_LETTERS "123456");
    if (!md_is_among(md_peek(c, end), SPACES "/>") || end == start ||
        (end == start + 1 && c->open.at[start] < 'a'))
        return false;
    const html_element *element = html_element_find((slice){c->open.at + start, end - start});
    if (!element || !element->is_in_markdown || is_for_voice(c, &m->line))
        return false;
    size_t close = skip_attributes(c, end, element->display == HTML_INLINE || end == start + 1);
    if (!close)
        return false;
    if (element->display == HTML_INLINE)
        return md_drop(m, close + 1, "html");
    bool pauses = strcmp(element->name, "br") == 0 || strcmp(element->name, "td") == 0 ||
                  strcmp(element->name, "th") == 0;
    m->line.is_whole = true;
    return md_leave_gap(m, close + 1, pauses ? "; " : " ", "html");
}

/* What is not meant to be heard. It may be of any length if it starts a line or a sentence. Inside
 * one it must be seen to end, since a text may merely speak of "the <think> tag". */
static bool find_hidden_start(md_cursor *c, md_move *m)
{
    static const char *const pairs[][2] = {{"<!--", "-->"},
                                           {"<think>", "</think>"},
                                           {"<thinking>", "</thinking>"},
                                           {"<thought>", "</thought>"},
                                           {"<reasoning>", "</reasoning>"},
                                           {"<script>", "</script>"},
                                           {"<script ", "</script>"},
                                           {"<style>", "</style>"},
                                           {"<style type", "</style>"},
                                           {"<style\n", "</style>"},
                                           {"<![CDATA[", "]]>"}};
    bool is_first = !m->line.last_said || unicode_has(m->line.last_said, UNICODE_SENTENCE_TERMINAL);
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (md_has(c, 0, pairs[i][1]))
            return md_drop(m, strlen(pairs[i][1]), "hidden");
        if (md_has(c, 0, pairs[i][0]) &&
            (is_first || md_find_text(c, 1, LIMIT_ELEMENT_BYTES, pairs[i][1]))) {
            m->block.closer = pairs[i][1];
            return md_drop(m, 1, "hidden");
        }
    }
    return false;
}

void md_find_hidden(md_cursor *c, md_move *m)
{
    const char *closer = m->block.closer;
    if (!md_has(c, 0, closer)) {
        size_t len = 0;
        md_next_char(c, &len);
        md_drop(m, md_find(c, len, (char[]){*closer, 0}), "hidden");
        return;
    }
    m->block.closer = NULL;
    if (!m->line.last_said)
        m->line.mode = MD_MARGIN;
    else if (!m->line.gap && *closer == '<')
        m->line.gap = " ";
    md_drop(m, strlen(closer), "hidden");
}

bool md_find_html(md_cursor *c, md_move *m)
{
    return find_small_text(c, m) || find_element(c, m) || find_hidden_start(c, m) ||
           md_find_struck(c, m, "<del>", "</del>") || md_find_struck(c, m, "<strike>", "</strike>");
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
    size_t name_end = md_skip(c, 1, MD_LETTERS MD_DIGITS "#");
    size_t end = md_peek(c, name_end) == ';' ? html_entity_read(c->open, 1, &entity) : 0;
    if (!end)
        return false;
    if (unicode_has(entity.first, UNICODE_WHITE_SPACE))
        return md_leave_gap(m, end, " ", "html");
    html_entity_add(c->scratch, entity);
    m->said = buf_slice(c->scratch);
    return md_drop(m, end, "html");
}
