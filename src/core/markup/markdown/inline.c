/* Markdown inside a line: emphasis, code, links, cells and escapes. */
#include "core/markup/markdown/markdown.h"
#include "core/text/utf8.h"

#define PUNCTUATION "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

static bool is_space(int32_t c)
{
    return c < 0 || unicode_has(c, UNICODE_WHITE_SPACE);
}

bool md_leave_gap(md_move *m, size_t len, const char *gap, const char *rule)
{
    if (!m->line.gap || *gap != ' ')
        m->line.gap = gap;
    return md_drop(m, len, rule);
}

/* An opening sign is dropped at once, without waiting to see it closed. What stays is "2*3",
 * "2**3", "5* hotel", "*.txt", "a * b", and "snake_case". */
static bool find_emphasis(md_cursor *c, md_move *m)
{
    char sign = *c->open.at;
    size_t len = md_skip(c, 0, (char[]){sign, 0});
    size_t next = len;
    int32_t after = md_next_char(c, &next);
    bool is_strong = len > 1;
    bool is_inside = md_is_word(c->before) && md_is_word(after);
    if (len > 3 || (is_inside && (sign == '_' || !is_strong ||
                                  (unicode_is_in(c->before, CATEGORY(ND)) &&
                                   unicode_is_in(after, CATEGORY(ND))))))
        return md_keep(c, m, len);
    if (m->line.n_open_emphases && !is_space(c->before) &&
        (md_is_word(c->before) || !md_is_word(after)))
        m->line.n_open_emphases--;
    else if (!is_space(after) &&
             (is_strong || !(md_is_word(c->before) || md_is_among(md_peek(c, len), ".,/)"))))
        m->line.n_open_emphases++;
    else if (!is_strong || (is_space(c->before) && !m->line.n_open_emphases))
        return md_keep(c, m, len);
    return md_drop(m, len, "emphasis");
}

/* Said without its line through it, the "~~$50~~" of "~~$50~~ $30" would be the price. */
static bool find_struck(md_cursor *c, md_move *m)
{
    if (md_peek(c, 1) != '~' || md_is_among(md_peek(c, 2), "~\n" MD_BLANKS))
        return false;
    for (size_t at = 2; at < LIMIT_MARKDOWN_LINK_BYTES && md_peek(c, at) > '\n'; at++)
        if (md_has(c, at, "~~"))
            return md_drop(m, at + 2, "strikethrough");
    return false;
}

static bool find_ticks(md_cursor *c, md_move *m)
{
    size_t len = md_skip(c, 0, "`");
    if (m->line.code_ticks && m->line.code_ticks != len)
        return md_keep(c, m, len);
    m->line.code_ticks = m->line.code_ticks ? 0 : len;
    return md_drop(m, len, "code");
}

/* The offset of the bracket that closes the one at `at`, or 0. */
static size_t find_closer(md_cursor *c, size_t at, const char *pair, size_t max_len)
{
    for (size_t depth = 0, end = at + max_len; at < end; at++) {
        int byte = md_peek(c, at);
        if (byte == '\n' || byte == MD_OUT_OF_SIGHT)
            break;
        depth += byte == pair[0];
        if (byte == pair[1] && !--depth)
            return at;
    }
    return 0;
}

/* A link's text is then read like any other, up to find_link_end(). */
static bool find_link(md_cursor *c, md_move *m)
{
    size_t start = *c->open.at == '!';
    if (md_peek(c, start) != '[')
        return false;
    size_t end = find_closer(c, start, "[]", LIMIT_MARKDOWN_LINK_BYTES);
    if (end && md_peek(c, 1) == '^')
        return md_drop(m, end + 1, "footnote");
    if (!end || m->line.link_left || md_peek(c, end + 1) != '(' ||
        (!start && md_is_word(c->before)) ||
        !find_closer(c, end + 1, "()", LIMIT_MARKDOWN_AHEAD_BYTES))
        return false;
    m->line.link_left = end + 1;
    return md_drop(m, start + 1, "link");
}

static bool find_link_end(md_cursor *c, md_move *m)
{
    m->line.link_left = 0;
    return md_drop(m, find_closer(c, 1, "()", LIMIT_MARKDOWN_AHEAD_BYTES) + 1, "link");
}

static bool find_escape(md_cursor *c, md_move *m)
{
    int next = md_peek(c, 1);
    if (md_is_among(next, PUNCTUATION))
        m->said = (slice){c->open.at + 1, 1};
    return (m->said.len || next == '\n') && md_drop(m, 1 + m->said.len, "escape");
}

static bool find_markup(md_cursor *c, md_move *m)
{
    switch (*c->open.at) {
    case '*':
    case '_':
        if (m->line.in_formula)
            return false;
        return find_emphasis(c, m);
    case '~':
        return find_struck(c, m);
    case '$':
    case '{':
    case '}':
        return md_find_formula(c, m);
    case '!':
    case '[':
        return find_link(c, m) || md_find_voice_tag(c, m);
    case '<':
        return md_find_url(c, m) || md_find_html(c, m) || md_find_voice_tag(c, m);
    case '&':
        return md_find_entity(c, m);
    case '\\':
        return md_find_formula(c, m) || find_escape(c, m);
    case '|':
        /* After a comma, "May 5 | 2000" would be one date. */
        return (m->line.is_row || (is_space(c->before) && !m->line.in_formula)) &&
               md_leave_gap(m, 1, "; ", "table");
    default:
        return md_find_url(c, m) || md_find_emoji(c, m);
    }
}

/* Where this stops does not change the result, so it need not wait for a word's end. */
static size_t plain_len(const md_cursor *c)
{
    size_t len = 0;
    int32_t first = utf8_next(c->open.at, &len);
    while (md_is_word(first) && len < c->open.len && (c->open.at[len] | 0x20) >= 'a' &&
           (c->open.at[len] | 0x20) <= 'z')
        len++;
    return len;
}

void md_find_inline(md_cursor *c, md_move *m)
{
    if (m->line.link_left == 1 && *c->open.at == ']')
        find_link_end(c, m);
    else if (md_is_among(*c->open.at, MD_BLANKS))
        md_leave_gap(m, md_skip(c, 0, MD_BLANKS), " ", NULL);
    else if (*c->open.at == '`')
        find_ticks(c, m);
    else if (m->line.code_ticks || !find_markup(c, m))
        md_keep(c, m, plain_len(c));
}

void md_find_plain(md_cursor *c, md_move *m)
{
    if (*c->open.at == ' ')
        md_leave_gap(m, md_skip(c, 0, " "), " ", NULL);
    else if (!md_find_emoji(c, m))
        md_keep(c, m, plain_len(c));
}
