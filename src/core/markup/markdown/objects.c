/* Bare web addresses and emoji, which are dropped, named or read as the user chooses. */
#include "core/markup/markdown/markdown.h"
#include "core/text/utf8.h"

enum { JOINER = 0x200D, AS_EMOJI = 0xFE0F, KEYCAP = 0x20E3 };

static bool drop_object(md_move *m, size_t len, const char *rule)
{
    m->line.follows_dropped = true;
    if (!m->line.gap)
        m->line.gap = " ";
    return md_drop(m, len, rule);
}

/* The sentence's punctuation is no part of an address, nor is a bracket that it did not open. */
static size_t find_url_end(md_cursor *c, size_t start)
{
    size_t end = md_find(c, start, MD_BLANKS "<>\"`|]");
    bool has_bracket = !c->starved && memchr(c->open.at + start, '(', end - start);
    while (end > start &&
           md_is_among(md_peek(c, end - 1), has_bracket ? ".,;:!?*_'" : ".,;:!?*_')"))
        end--;
    return end;
}

bool md_find_url(md_cursor *c, md_move *m)
{
    size_t start = *c->open.at == '<';
    if (md_is_word(c->before))
        return false;
    size_t host = start + (md_has(c, start, "https://") ? 8 : md_has(c, start, "http://") ? 7 : 0);
    if (md_has(c, host, "www."))
        host += 4;
    size_t end = host > start ? find_url_end(c, host) : host;
    if (end == host)
        return false;
    if (start && md_peek(c, md_find(c, end, MD_BLANKS "<>")) == '>')
        end = md_find(c, end, ">");
    size_t len = end + (start && md_peek(c, end) == '>');
    if (c->settings->urls == MD_DROP)
        return drop_object(m, len, "url");
    if (c->settings->urls == MD_NAME) {
        size_t path = host;
        while (path < end && !md_is_among(md_peek(c, path), "/?#"))
            path++;
        start = host;
        end = path;
    }
    m->said = (slice){c->open.at + start, end - start};
    return md_drop(m, len, "url");
}

/* "<jo@example.com>" and "<ftp://example.com>" lose their brackets. "<amazon:effect>" is a tag. */
bool md_find_autolink(md_cursor *c, md_move *m)
{
    size_t sign = md_skip(c, 1, MD_LETTERS MD_DIGITS ".+-_%");
    size_t start = md_has(c, 1, "mailto:") || md_has(c, 1, "MAILTO:") ? sign + 1 : 1;
    if (sign == 1 || !(start > 1 || md_peek(c, sign) == '@' || md_has(c, sign, "://") ||
                       md_has(c, 1, "tel:") || md_has(c, 1, "localhost:")))
        return false;
    size_t end = md_find(c, sign, MD_BLANKS "<>");
    if (md_peek(c, end) != '>')
        return false;
    m->said = (slice){c->open.at + start, end - start};
    return md_drop(m, end + 1, "url");
}

/* Signs such as © and ™ count only if they are asked to be pictures. */
static bool is_picture(md_cursor *c, int32_t first, size_t next)
{
    if (first < 0xA9 || !unicode_has(first, UNICODE_EMOJI))
        return false;
    return first >= 0x2600 || unicode_has(first, UNICODE_EMOJI_PRESENTATION) ||
           md_next_char(c, &next) == AS_EMOJI;
}

static bool is_flag_letter(int32_t c)
{
    return c >= 0x1F1E6 && c <= 0x1F1FF;
}

static bool is_modifier(int32_t c)
{
    return c == AS_EMOJI || c == KEYCAP || (c >= 0x1F3FB && c <= 0x1F3FF) ||
           (c >= 0xE0020 && c <= 0xE007F);
}

/* Halves the table's text until one row is left. */
static slice name_of(slice table, int32_t emoji)
{
    for (size_t low = 0, high = table.len; low < high;) {
        size_t start = low + (high - low) / 2;
        while (start > low && table.at[start - 1] != '\n')
            start--;
        size_t tab = start;
        int32_t key = utf8_next(table.at, &tab);
        size_t end = (size_t)((const char *)memchr(table.at + tab, '\n', high - tab) - table.at);
        if (key == emoji)
            return (slice){table.at + tab + 1, end - tab - 1};
        if (key < emoji)
            low = end + 1;
        else
            high = start;
    }
    return (slice){0};
}

/* A flag is named by its two letters. False if the language has no name for it. */
static bool add_name(md_cursor *c, int32_t emoji)
{
    if (is_flag_letter(emoji)) {
        buf_add_byte(c->scratch, (char)('A' + emoji - 0x1F1E6));
        return true;
    }
    slice name = name_of(buf_slice(&c->settings->emoji_names), emoji);
    if (name.len)
        buf_printf(c->scratch, "%s%.*s", c->scratch->len ? " " : "", (int)name.len, name.at);
    return name.len;
}

/* Thumbs and coloured lamps, which can be the whole of an answer: "Status: 🔴". */
static bool is_verdict(int32_t emoji)
{
    return emoji == 0x1F44D || emoji == 0x1F44E || emoji == 0x1F534 ||
           (emoji >= 0x1F7E0 && emoji <= 0x1F7E2);
}

bool md_find_emoji(md_cursor *c, md_move *m)
{
    size_t len = 0;
    int32_t first = md_next_char(c, &len);
    int32_t last = first;
    /* What makes a key of the digit before it. */
    if (last == AS_EMOJI || last == KEYCAP)
        return md_drop(m, len, "emoji");
    if (!is_picture(c, last, len))
        return false;
    bool has_name = add_name(c, last);
    for (size_t next = len;; len = next) {
        int32_t more = md_next_char(c, &next);
        if ((is_flag_letter(last) && is_flag_letter(more) && len == 4) ||
            (last == JOINER && more >= 0x2000 && unicode_has(more, UNICODE_EMOJI)))
            has_name &= add_name(c, more);
        else if (more != JOINER && !is_modifier(more))
            break;
        last = more;
    }
    if (c->settings->emoji == MD_READ)
        return md_keep(c, m, len);
    /* Without its picture, a row of a table says nothing. */
    bool fills_cell = m->line.is_row && m->line.gap && *m->line.gap == ';' &&
                      md_peek(c, md_skip(c, len, MD_BLANKS)) == '|';
    bool answers = is_verdict(first) && (!m->line.last_said || m->line.last_said == ':') &&
                   md_is_blank_from(c, len);
    drop_object(m, len, "emoji");
    if (c->settings->emoji == MD_NAME ||
        (c->settings->emoji == MD_AUTO && (fills_cell || answers))) {
        if (!has_name) {
            buf_clear(c->scratch);
            buf_add(c->scratch, c->open.at, len);
        }
        m->said = buf_slice(c->scratch);
        m->is_unread = !has_name;
        m->wants_space = true;
    }
    return true;
}
