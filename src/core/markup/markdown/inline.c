/* Markdown inside a line: emphasis, code, links, cells and escapes. */
#include "core/markup/markdown/markdown.h"
#include "core/text/utf8.h"

#define PUNCTUATION "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

static bool is_space(int32_t c)
{
    return c < 0 || unicode_has(c, UNICODE_WHITE_SPACE);
}

static bool is_spaced_word(int32_t c)
{
    return md_is_word(c) && !unicode_is_unspaced(c);
}

/* An opening sign is dropped at once, without waiting to see it closed. What stays is "2*3",
 * "2**3", "5* hotel", "*.txt", "a * b", "f***ing", "****4417" and "snake_case". */
static bool find_emphasis(md_cursor *c, md_move *m)
{
    char sign = *c->open.at;
    uint16_t *n_open = &m->line.n_open_signs[sign == '_'];
    size_t len = md_skip(c, 0, (char[]){sign, 0});
    int32_t after = md_next_char(c, &(size_t){len});
    bool is_strong = len > 1;
    bool is_before_digit = unicode_is_in(after, CATEGORY(ND));
    if (is_spaced_word(c->before) && is_spaced_word(after) &&
        (sign == '_' || (is_before_digit && unicode_is_in(c->before, CATEGORY(ND))) ||
         (len != 2 && *n_open != len)))
        return md_keep(c, m, len);
    bool closes = *n_open && !is_space(c->before) && (md_is_word(c->before) || !md_is_word(after));
    if (!closes && len > 3 && !unicode_is_in(after, CATEGORY_LETTER))
        return md_keep(c, m, len);
    if (closes)
        *n_open = len < *n_open ? (uint16_t)(*n_open - len) : 0;
    else if (!is_space(after) &&
             (is_strong || !(is_spaced_word(c->before) || md_is_among(md_peek(c, len), ".,/)"))))
        *n_open = (uint16_t)(*n_open + len);
    else if (!is_strong || (is_space(c->before) && !*n_open))
        return md_keep(c, m, len);
    return md_drop(m, len, "emphasis");
}

/* Backticks that are not seen to close open no code, or no markup after them would be obeyed. */
static bool find_ticks(md_cursor *c, md_move *m)
{
    size_t len = md_skip(c, 0, "`");
    if (m->line.code_ticks && m->line.code_ticks != len)
        return md_keep(c, m, len);
    bool opens = false;
    for (size_t at = len; !m->line.code_ticks && !opens &&
                          (at = md_find_text(c, at, LIMIT_MARKDOWN_LINK_BYTES, "`"));) {
        size_t end = md_skip(c, at, "`");
        opens = end - at == len;
        at = end;
    }
    m->line.code_ticks = opens ? (uint16_t)len : 0;
    return md_drop(m, len, "code");
}

/* The "##" at the end of a heading. */
static bool find_heading_end(md_cursor *c, md_move *m)
{
    size_t len = md_skip(c, 0, "#");
    return m->line.is_heading && is_space(c->before) && md_is_blank_from(c, len) &&
           md_drop(m, len, "heading");
}

/* Outside a row, a bar parts cells only if it has a space after it: "|x|" is a formula. After a
 * comma, "May 5 | 2000" would be one date. */
static bool find_bar(md_cursor *c, md_move *m)
{
    if (!m->line.is_row && !(is_space(c->before) && is_space(md_next_char(c, &(size_t){1}))))
        return md_find_formula(c, m);
    m->line.is_whole = true;
    m->line.marks_lead = false;
    return md_leave_gap(m, 1, "; ", "table");
}

static bool find_escape(md_cursor *c, md_move *m)
{
    if (md_peek(c, md_skip(c, 1, "\r")) == '\n') {
        m->line.is_whole = true;
        return md_drop(m, 1, "escape");
    }
    if (!md_is_among(md_peek(c, 1), PUNCTUATION))
        return false;
    m->said = (slice){c->open.at + 1, 1};
    return md_drop(m, 2, "escape");
}

static bool find_markup(md_cursor *c, md_move *m)
{
    switch (*c->open.at) {
    case '*':
        return md_find_star_code(c, m) || find_emphasis(c, m);
    case '_':
        return find_emphasis(c, m);
    case '~':
        return md_find_struck(c, m, "~~", "~~");
    case '$':
        return md_find_formula(c, m);
    case '!':
        return md_find_link(c, m);
    case '[':
        return md_find_citation(c, m) || md_find_link(c, m) || md_find_voice_tag(c, m);
    case '<':
        return md_find_url(c, m) || md_find_autolink(c, m) || md_find_html(c, m) ||
               md_find_voice_tag(c, m);
    case '&':
        return md_find_entity(c, m);
    case '\\':
        return md_find_formula(c, m) || find_escape(c, m);
    case '|':
        return find_bar(c, m);
    case '#':
        return find_heading_end(c, m);
    case ':':
        m->line.has_label |= c->before < '0' || c->before > '9';
        return false;
    case 'h':
    case 'w':
        return md_find_url(c, m);
    default:
        return *c->open.at & 0x80 &&
               (md_find_citation(c, m) || md_find_mark(c, m) || md_find_emoji(c, m));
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
    if (*c->open.at == ']' && md_find_link_end(c, m))
        return;
    if (md_is_among(*c->open.at, MD_BLANKS))
        md_leave_gap(m, md_skip(c, 0, MD_BLANKS), " ", NULL);
    else if (*c->open.at == '`')
        find_ticks(c, m);
    else if (m->line.code_ticks && m->line.is_row && md_has(c, 0, "\\|"))
        find_escape(c, m);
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
