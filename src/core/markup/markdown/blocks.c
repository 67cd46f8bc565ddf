/* Markdown at the edges of a line: fences, rules, headings, quotes, lists, tables and breaks. */
#include "core/markup/markdown/markdown.h"
#include "core/steps/live.h"

/* So much more indentation makes a fence's signs part of its code. */
enum { CODE_INDENT = 4 };

/* ---- What starts a block, at any offset ---- */

static bool is_quote_marker(md_cursor *c, size_t at)
{
    return md_peek(c, at) == '>' && !md_is_among(md_peek(c, at + 1), "=$" MD_DIGITS);
}

/* Each of these gives the length of a marker, or 0. */
static size_t before_space(md_cursor *c, size_t at, size_t len)
{
    return len && md_is_among(md_peek(c, at + len), MD_BLANKS "\n") ? len : 0;
}

static size_t heading_len(md_cursor *c, size_t at)
{
    size_t len = md_skip(c, at, "#") - at;
    return len <= 6 ? before_space(c, at, len) : 0;
}

static size_t bullet_len(md_cursor *c, size_t at)
{
    return before_space(c, at,
                        md_has(c, at, "•") ? strlen("•") : md_is_among(md_peek(c, at), "-*+"));
}

static size_t item_number_len(md_cursor *c, size_t at)
{
    size_t len = md_skip(c, at, MD_DIGITS) - at;
    return len && len <= 3 && md_is_among(md_peek(c, at + len), ".)") ? before_space(c, at, len + 1)
                                                                      : 0;
}

/* With another backtick on the line, "```" opens inline code. */
static size_t fence_len(md_cursor *c, size_t at)
{
    int sign = md_peek(c, at);
    size_t end = md_is_among(sign, "`~") ? md_skip(c, at, (char[]){(char)sign, 0}) : at;
    return end < at + 3 || (sign == '`' && md_peek(c, md_find(c, end, "`")) == '`') ? 0 : end - at;
}

/* "---", the "===" under a heading, and the "|:--|--:|" under a table's header. */
static bool is_ruled_line(md_cursor *c, size_t at)
{
    int first = md_peek(c, at);
    const char *signs = md_is_among(first, "|:-") ? "|:-" MD_BLANKS
                        : first == '*'            ? "*" MD_BLANKS
                        : first == '_'            ? "_" MD_BLANKS
                                                  : "=" MD_BLANKS;
    size_t end = md_skip(c, at, signs);
    return end >= at + (md_is_among(first, "=-") ? 1 : 3) && md_peek(c, end) == '\n';
}

/* The offset after at most n markers of a quotation. *n becomes the number of those missing. */
static size_t skip_quotes(md_cursor *c, size_t at, uint32_t *n)
{
    for (size_t sign; *n && md_peek(c, sign = md_skip(c, at, MD_BLANKS)) == '>'; --*n)
        at = sign + 1;
    return at;
}

/* ---- Line breaks ---- */

size_t md_next_line(md_cursor *c, const md_move *m, size_t at)
{
    if (m->line.is_whole)
        return 0;
    at = md_skip(c, skip_quotes(c, at + 1, &(uint32_t){m->line.n_quotes}), MD_BLANKS);
    int first = md_peek(c, at);
    bool starts_block = first <= '\n' || first == '|' || is_quote_marker(c, at) ||
                        heading_len(c, at) || bullet_len(c, at) || fence_len(c, at) ||
                        is_ruled_line(c, at) ||
                        (item_number_len(c, at) &&
                         (m->block.in_list || md_has(c, at, "1.") || md_has(c, at, "1)")));
    return starts_block ? 0 : at;
}

static bool ends_sentence(const md_cursor *c, const md_line *line)
{
    size_t end = (size_t)(c->open.at - c->text.at) - (c->before == '\r');
    bool is_hard = end >= 2 && memcmp(c->text.at + end - 2, "  ", 2) == 0;
    return is_hard || line->last_said == ':' || sentence_ends_at(c->text, end) ||
           (line->follows_dropped && unicode_has(line->last_said, UNICODE_SENTENCE_TERMINAL));
}

/* Chat often has entries on lines of their own, without the markers of a list. And the numbers of
 * two lines must not become one. */
static bool starts_entry(md_cursor *c, const md_line *line, size_t at)
{
    int32_t first = md_next_char(c, &(size_t){at});
    if (unicode_is_in(first, CATEGORY(ND)))
        return unicode_is_in(line->last_said, CATEGORY(ND));
    if (unicode_is_in(first, CATEGORY(LU) | CATEGORY(LO)))
        return (line->wants_stop || line->has_label) && at == 1;
    return first == '<' || unicode_is_in(first, CATEGORY(SO)) || md_has(c, at, "**") ||
           md_has(c, at, "$$") || md_has(c, at, "\\[") || md_has(c, at, "[^") ||
           (first == '[' && md_has(c, md_find(c, at, "]"), "]:"));
}

/* A break after a sentence stays, so that a stream need not wait for the next line. */
bool md_find_soft_break(md_cursor *c, md_move *m)
{
    md_line *line = &m->line;
    bool is_inside = line->code_ticks || line->links_left[0] || line->links_left[1];
    if (line->mode != MD_TEXT || line->is_whole ||
        (!is_inside && (!line->last_said || ends_sentence(c, line))))
        return false;
    size_t next = md_next_line(c, m, 0);
    if (!next) {
        size_t at = md_skip(c, 1, MD_BLANKS);
        line->wants_stop |= md_is_among(md_peek(c, at), "=-") && is_ruled_line(c, at);
    }
    if (!next || (!is_inside && starts_entry(c, line, next)))
        return false;
    if (unicode_is_unspaced(line->last_said) &&
        unicode_is_unspaced(md_next_char(c, &(size_t){next})))
        return md_drop(m, next, NULL);
    return md_leave_gap(m, next, " ", NULL);
}

/* ---- The margin ---- */

static bool skip_line(md_cursor *c, md_move *m, const char *rule)
{
    m->line.mode = MD_SKIPPED;
    m->line.skipped_as = rule;
    return md_drop(m, md_find(c, 0, ""), rule);
}

static uint32_t count_columns(const md_cursor *c, size_t start, size_t end)
{
    uint32_t n = 0;
    for (size_t at = start; at < end; at++)
        n += c->open.at[at] == '\t' ? CODE_INDENT - n % CODE_INDENT : c->open.at[at] != '\r';
    return n;
}

/* A fence ends with the quotation or the item that it is in. Models often forget to indent an
 * item's code, so only a new item or paragraph ends that. */
static void find_in_fence(md_cursor *c, md_move *m)
{
    uint32_t n_missing = m->block.fence.n_quotes - m->line.n_quotes;
    size_t margin = skip_quotes(c, 0, &n_missing);
    size_t start = md_skip(c, margin, MD_BLANKS);
    if (md_peek(c, start) == '\n' && start) {
        m->line.n_quotes = m->block.fence.n_quotes - n_missing;
        md_drop(m, start, "code-block");
        return;
    }
    uint32_t indent = count_columns(c, margin, start);
    size_t end = md_skip(c, start, (char[]){m->block.fence.sign, 0});
    bool closes = end - start >= m->block.fence.len && md_is_blank_from(c, end) &&
                  indent < m->block.fence.indent + CODE_INDENT;
    bool leaves_item =
        m->block.in_list && m->block.fence.indent && !indent && !closes &&
        (m->block.follows_blank || bullet_len(c, start) || item_number_len(c, start));
    if (n_missing || leaves_item || closes)
        m->block.fence.sign = 0;
    if (n_missing || leaves_item)
        return;
    if (closes || c->settings->code != MD_READ) {
        skip_line(c, m, "code-block");
        return;
    }
    m->line.mode = MD_VERBATIM;
    md_drop(m, start, NULL);
}

static bool find_fence(md_cursor *c, md_move *m)
{
    size_t len = fence_len(c, 0);
    if (!len)
        return false;
    m->line.wants_stop = true;
    if (md_find_math_fence(c, m))
        return true;
    m->block.fence.sign = *c->open.at;
    m->block.fence.len = (uint16_t)len;
    m->block.fence.n_quotes = m->line.n_quotes;
    m->block.fence.indent = m->line.indent;
    if (c->settings->code == MD_NAME) {
        const char *name = c->settings->code_name;
        m->said = name ? slice_of(name) : phrase_of(&c->settings->book, "code-block");
        m->is_unread = !m->said.at;
    }
    return skip_line(c, m, "code-block");
}

static bool find_rule(md_cursor *c, md_move *m)
{
    if (m->line.is_heading || !is_ruled_line(c, 0))
        return false;
    m->line.is_row = m->block.follows_row || memchr(c->open.at, '|', md_find(c, 0, ""));
    return skip_line(c, m, "rule");
}

static bool find_heading(md_cursor *c, md_move *m)
{
    size_t len = heading_len(c, 0);
    if (len)
        m->line.is_heading = m->line.is_whole = m->line.wants_stop = true;
    return len && md_drop(m, len, "heading");
}

/* The number of an item is said, and "2)" becomes "2.". */
static bool find_item(md_cursor *c, md_move *m)
{
    size_t bullet = m->line.is_heading ? 0 : bullet_len(c, 0);
    size_t len = bullet ? bullet : item_number_len(c, 0);
    if (!len)
        return false;
    m->block.in_list = m->line.wants_stop = true;
    memset(m->line.n_open_signs, 0, sizeof m->line.n_open_signs);
    m->line.indent += (uint32_t)len;
    if (bullet)
        return md_drop(m, len, "list");
    buf_add(c->scratch, c->open.at, len - 1);
    buf_add_byte(c->scratch, '.');
    m->said = buf_slice(c->scratch);
    m->wants_space = true;
    return md_drop(m, len, NULL);
}

/* "|x| < 1" is no row. */
static bool starts_row(md_cursor *c, const md_block *block)
{
    if (*c->open.at != '|')
        return block->follows_row && md_peek(c, md_find(c, 0, "|")) == '|';
    if (block->follows_row || md_is_among(md_peek(c, 1), MD_BLANKS))
        return true;
    size_t second = md_find(c, 1, "|");
    return md_peek(c, second) != '|' || md_peek(c, second + 1) != ' ' ||
           md_is_blank_from(c, second + 1) || md_is_among(md_peek(c, second - 1), MD_BLANKS);
}

void md_find_block(md_cursor *c, md_move *m)
{
    md_line *line = &m->line;
    if (m->block.fence.sign) {
        find_in_fence(c, m);
        return;
    }
    if (md_is_among(*c->open.at, MD_BLANKS)) {
        md_drop(m, md_skip(c, 0, MD_BLANKS), NULL);
        line->indent += count_columns(c, 0, m->len);
        return;
    }
    m->block.in_list &= line->indent || !m->block.follows_blank;
    if (is_quote_marker(c, 0)) {
        line->n_quotes++;
        line->indent = 0;
        md_drop(m, 1, "quote");
    } else if (!find_fence(c, m) && !find_rule(c, m) && !md_find_definition(c, m) &&
               !find_heading(c, m) && !find_item(c, m) && !md_find_task_box(c, m)) {
        line->mode = MD_TEXT;
        line->is_row = starts_row(c, &m->block);
        line->is_whole |= line->is_row;
        line->wants_stop |= line->is_row || md_has(c, 0, "**");
    }
}
