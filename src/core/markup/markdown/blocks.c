/* Markdown at the start of a line: fences, rules, headings, quotes, lists and tables. */
#include "core/markup/markdown/markdown.h"

static bool is_blank_from(md_cursor *c, size_t at)
{
    return md_peek(c, md_skip(c, at, MD_BLANKS)) == '\n';
}

static bool skip_line(md_cursor *c, md_move *m, const char *rule)
{
    m->line.mode = MD_SKIPPED;
    m->line.skipped_as = rule;
    return md_drop(m, md_find(c, 0, ""), rule);
}

static void find_in_fence(md_cursor *c, md_move *m)
{
    size_t start = md_skip(c, 0, MD_BLANKS ">");
    size_t end = md_skip(c, start, (char[]){m->fence.sign, 0});
    bool closes = end - start >= m->fence.len && is_blank_from(c, end);
    if (closes)
        m->fence.sign = 0;
    if (closes || c->settings->code != MD_READ) {
        skip_line(c, m, "code-block");
        return;
    }
    m->line.mode = MD_VERBATIM;
    md_drop(m, md_skip(c, 0, MD_BLANKS), NULL);
}

/* With another backtick on the line, "```" opens inline code. */
static bool find_fence(md_cursor *c, md_move *m)
{
    char sign = *c->open.at;
    size_t len = sign == '`' || sign == '~' ? md_skip(c, 0, (char[]){sign, 0}) : 0;
    if (len < 3 || md_peek(c, md_find(c, len, "`")) == '`')
        return false;
    m->fence = (md_fence){sign, len};
    m->line.wants_stop = true;
    if (c->settings->code == MD_NAME)
        m->said = slice_of(c->settings->code_name);
    return skip_line(c, m, "code-block");
}

/* "---", the "===" under a heading, and the "|:--|--:|" under a table's header. */
static bool find_ruled_line(md_cursor *c, md_move *m)
{
    const char *signs = md_is_among(*c->open.at, "|:-") ? "|:-" MD_BLANKS
                        : *c->open.at == '*'            ? "*" MD_BLANKS
                        : *c->open.at == '_'            ? "_" MD_BLANKS
                                                        : "=" MD_BLANKS;
    size_t len = m->line.wants_stop ? 0 : md_skip(c, 0, signs);
    return len >= 3 && md_peek(c, len) == '\n' && skip_line(c, m, "rule");
}

/* "[1]: https://example.com", but not the note "[^1]: Some words". */
static bool find_definition(md_cursor *c, md_move *m)
{
    if (*c->open.at != '[')
        return false;
    size_t end = md_find(c, 1, "]" MD_BLANKS);
    if (!md_has(c, end, "]: "))
        return false;
    if (md_peek(c, 1) == '^')
        return md_drop(m, end + 3, "footnote");
    return md_has(c, end + 3, "http") && skip_line(c, m, "link");
}

static bool find_marker(md_cursor *c, md_move *m, size_t len, const char *rule)
{
    if (!len || !md_is_among(md_peek(c, len), MD_BLANKS "\n"))
        return false;
    m->line.wants_stop = true;
    return md_drop(m, len, rule);
}

static size_t bullet_len(md_cursor *c, const md_line *line)
{
    if (md_is_among(*c->open.at, "-*+"))
        return 1;
    bool is_box = line->wants_stop && *c->open.at == '[' && md_is_among(md_peek(c, 1), " xX") &&
                  md_peek(c, 2) == ']';
    return is_box || md_has(c, 0, "•") ? 3 : 0;
}

/* The number of an item is said, and "2)" becomes "2.". */
static bool find_numbered_item(md_cursor *c, md_move *m)
{
    size_t len = md_skip(c, 0, "0123456789");
    if (!len || len > 3 || !md_is_among(md_peek(c, len), ".)") || md_peek(c, len + 1) != ' ')
        return false;
    buf_add(c->scratch, c->open.at, len);
    buf_add_byte(c->scratch, '.');
    m->said = buf_slice(c->scratch);
    m->line.mode = MD_TEXT;
    m->line.wants_stop = true;
    return md_drop(m, len + 1, NULL);
}

static bool find_heading(md_cursor *c, md_move *m)
{
    size_t len = md_skip(c, 0, "#");
    return len <= 6 && find_marker(c, m, len, "heading");
}

void md_find_block(md_cursor *c, md_move *m)
{
    if (m->fence.sign) {
        find_in_fence(c, m);
    } else if (md_is_among(*c->open.at, MD_BLANKS)) {
        md_drop(m, md_skip(c, 0, MD_BLANKS), NULL);
    } else if (m->line.in_formula) {
        m->line.mode = MD_TEXT;
    } else if (*c->open.at == '>' && !md_is_among(md_peek(c, 1), "=$0123456789")) {
        md_drop(m, 1, "quote");
    } else if (!find_fence(c, m) && !find_ruled_line(c, m) && !find_definition(c, m) &&
               !find_heading(c, m) && !find_marker(c, m, bullet_len(c, &m->line), "list") &&
               !find_numbered_item(c, m)) {
        m->line.mode = MD_TEXT;
        m->line.is_row = *c->open.at == '|';
        m->line.wants_stop |= m->line.is_row || md_has(c, 0, "**");
    }
}
