/* Links, images, their definitions, and the marks that cite a source. */
#include "core/markup/markdown/markdown.h"

/* ---- The parts of a link ---- */

/* The offset of the "]" that closes the "[" at `at`, or 0. Escapes and code hide brackets. */
static size_t find_closer(md_cursor *c, const md_move *m, size_t at)
{
    size_t limit = at + LIMIT_MARKDOWN_LINK_BYTES;
    for (size_t depth = 0; at < limit; at++) {
        int byte = md_peek(c, at);
        if (byte == MD_OUT_OF_SIGHT || (byte == '\n' && !md_next_line(c, m, at)))
            break;
        if (byte == '\\' && md_peek(c, at + 1) != '\n') {
            at++;
        } else if (byte == '`') {
            size_t end = md_find(c, at + 1, "`");
            at = md_peek(c, end) == '`' ? end : at;
        }
        depth += byte == '[';
        if (byte == ']' && !--depth)
            return at;
    }
    return 0;
}

/* Spaces, with at most one line break. */
static size_t skip_spaces(md_cursor *c, const md_move *m, size_t at)
{
    at = md_skip(c, at, MD_BLANKS);
    size_t next = md_peek(c, at) == '\n' ? md_next_line(c, m, at) : 0;
    return next ? next : at;
}

/* Each gives the offset after such a part, or `at` if there is none. */
static size_t skip_address(md_cursor *c, size_t at)
{
    bool is_bracketed = md_peek(c, at) == '<';
    size_t end = at + is_bracketed;
    for (size_t depth = 0;; end++) {
        int byte = md_peek(c, end);
        if (is_bracketed && (byte == '>' || byte == '<' || byte == '\n' || byte < 0))
            return byte == '>' ? end + 1 : at;
        if (!is_bracketed && (byte <= ' ' || (byte == ')' && !depth)))
            return depth || byte < 0 ? at : end;
        depth += (size_t)(byte == '(') - (byte == ')');
        end += byte == '\\' && md_peek(c, end + 1) > ' ';
    }
}

static size_t skip_title(md_cursor *c, size_t at)
{
    int opener = md_peek(c, at);
    if (!md_is_among(opener, "\"'("))
        return at;
    for (size_t end = at + 1;; end++) {
        int byte = md_peek(c, end);
        if (byte == (opener == '(' ? ')' : opener))
            return end + 1;
        if (byte == MD_OUT_OF_SIGHT || byte == opener ||
            (byte == '\n' && md_is_blank_from(c, end + 1)))
            return at;
        end += byte == '\\' && md_peek(c, end + 1) != '\n';
    }
}

/* It has no brackets of its own. */
static bool is_label(const md_cursor *c, size_t opener, size_t closer)
{
    for (size_t at = opener + 1; at < closer; at += 1 + (c->open.at[at] == '\\'))
        if (c->open.at[at] == '[')
            return false;
    return true;
}

/* What follows a link's text: "(address "title")" or "[label]". */
static size_t skip_target(md_cursor *c, const md_move *m, size_t at)
{
    if (md_peek(c, at) == '[') {
        size_t closer = find_closer(c, m, at);
        return closer && is_label(c, at, closer) ? closer + 1 : at;
    }
    if (md_peek(c, at) != '(')
        return at;
    size_t end = skip_spaces(c, m, skip_address(c, skip_spaces(c, m, at + 1)));
    end = skip_spaces(c, m, skip_title(c, end));
    return md_peek(c, end) == ')' ? end + 1 : at;
}

/* It has a slash, or a dot inside a word. */
static bool looks_like_address(const md_cursor *c, size_t start, size_t end)
{
    for (size_t at = start; at < end; at++)
        if (md_is_among(c->open.at[at], "/#<") ||
            (c->open.at[at] == '.' && at + 1 < end && md_is_among(c->open.at[at + 1], MD_LETTERS)))
            return true;
    return false;
}

/* ---- Links ---- */

/* A link's text is then read like any other, up to md_find_link_end(). "a[i][j]" and "f[0](x)" are
 * no links. Whether a label is defined cannot be known in a stream. */
bool md_find_link(md_cursor *c, md_move *m)
{
    size_t start = *c->open.at == '!';
    size_t depth = m->line.links_left[0] != 0;
    if (md_peek(c, start) != '[' || m->line.links_left[depth])
        return false;
    size_t closer = find_closer(c, m, start);
    if (!closer)
        return false;
    size_t end = skip_target(c, m, closer + 1);
    bool is_inline = end > closer + 1 && md_peek(c, closer + 1) == '(';
    bool is_glued = c->before == ']' || (md_is_word(c->before) && !unicode_is_unspaced(c->before));
    if (start && !is_inline && (is_glued || md_is_among(md_peek(c, 2), MD_DIGITS "^")))
        return false;
    if (!start && (end == closer + 1 || (!is_inline && md_is_among(md_peek(c, 1), MD_DIGITS)) ||
                   (is_glued && !(is_inline && looks_like_address(c, closer, end)))))
        return false;
    if (!start && md_find_voice_tag(c, m) && (!is_inline || m->len == end))
        return true;
    m->said = (slice){0};
    m->line.links_left[depth] = (uint16_t)(closer + 1);
    return md_drop(m, start + 1, "link");
}

bool md_find_link_end(md_cursor *c, md_move *m)
{
    return (m->line.links_left[0] == 1 || m->line.links_left[1] == 1) &&
           md_drop(m, skip_target(c, m, 1), "link");
}

/* "[1]: https://example.com", but not "[Ann]: Hello", nor the words of a note "[^1]: Some words".
 */
bool md_find_definition(md_cursor *c, md_move *m)
{
    size_t closer = *c->open.at == '[' ? find_closer(c, m, 0) : 0;
    if (closer < 2 || md_peek(c, closer + 1) != ':' || !is_label(c, 0, closer))
        return false;
    if (md_peek(c, 1) == '^')
        return md_drop(m, closer + 2, "footnote");
    size_t start = skip_spaces(c, m, closer + 2);
    size_t end = skip_address(c, start);
    if (!looks_like_address(c, start, end))
        return false;
    size_t title = skip_spaces(c, m, end);
    size_t title_end = skip_title(c, title);
    if (title > end && title_end > title && md_is_blank_from(c, title_end))
        end = title_end;
    return md_is_blank_from(c, end) && md_drop(m, end, "link");
}

/* ---- Citations ---- */

enum { PRIVATE_OPENER = 0xE200 }; /* U+E201 closes what a chatbot hides there */

/* The offset after "[12]", "[1, 2]" or "[1-3]" at `at`, or 0. No source has the number 0. */
static size_t skip_numbers(md_cursor *c, size_t at, bool *is_list)
{
    for (size_t n = 0; n < LIMIT_TAG_BYTES; n++) {
        size_t start = md_skip(c, at + (md_has(c, at, "–") ? strlen("–") : 1), " ");
        at = md_skip(c, start, MD_DIGITS);
        if (at == start || at > start + 3 || md_peek(c, start) == '0')
            return 0;
        if (md_peek(c, at) == ']')
            return at + 1;
        if (!md_is_among(md_peek(c, at), ",-") && !md_has(c, at, "–"))
            return 0;
        *is_list = true;
    }
    return 0;
}

/* The number is part of the sentence in "press [1] for sales", "x[1] = 5" and "the list [1, 2]". */
static bool is_citing(md_cursor *c, const md_move *m, size_t end, bool is_list)
{
    int32_t last = m->line.last_said;
    if (md_is_first(&m->line) || last == ':' || (last == ']' && c->before == ']'))
        return false;
    if (unicode_has(last, UNICODE_SENTENCE_TERMINAL) ||
        (c->before == ']' && m->line.follows_dropped))
        return true;
    if (is_list || !(md_is_word(last) || last == ',' || last == ';' || last == ')' || last == '%'))
        return false;
    slice word = md_word_before(c);
    if (md_phrase_for_word(c, "before-number", word).at ||
        (md_is_word(c->before) && word.len < 4 && !unicode_is_unspaced(c->before)))
        return false;
    int32_t next = md_next_char(c, &(size_t){md_skip(c, end, MD_BLANKS)});
    if (md_is_word(next))
        return !md_is_word(c->before) && phrase_of(&c->settings->book, "cites-inside").at;
    return next == '\n' || next == '[' || next == '|' || next == '<' || next == ')' ||
           unicode_has(next, UNICODE_TERMINAL_PUNCTUATION);
}

static size_t bracketed_citation_len(md_cursor *c, const md_move *m)
{
    if (md_peek(c, 1) == '^' || md_has(c, 1, "cite:") || md_has(c, 1, "cite_start]") ||
        md_has(c, 1, "citation needed]") || md_has(c, 1, "citation:")) {
        size_t closer = find_closer(c, m, 0);
        return closer ? closer + 1 : 0;
    }
    bool is_list = false;
    size_t is_double = md_peek(c, 1) == '[';
    size_t end = skip_numbers(c, is_double, &is_list);
    if (!end || (is_double && !md_has(c, end++, "](")))
        return 0;
    size_t link_end = md_peek(c, end) == '(' ? skip_target(c, m, end) : end;
    if (link_end > end && looks_like_address(c, end, link_end))
        end = link_end;
    return is_citing(c, m, end, is_list) ? end : 0;
}

static size_t citation_len(md_cursor *c, const md_move *m)
{
    size_t start = 0;
    int32_t first = md_next_char(c, &start);
    if (first == '[')
        return bracketed_citation_len(c, m);
    if (first != PRIVATE_OPENER &&
        !(first == u'【' && md_has(c, md_skip(c, start, MD_DIGITS ":"), "†")))
        return 0;
    const char *closer = first == PRIVATE_OPENER ? "\xEE\x88\x81" : "】";
    size_t end = md_find_text(c, start, LIMIT_MARKDOWN_LINK_BYTES, closer);
    bool cites =
        first != PRIVATE_OPENER || md_has(c, start, "cite") || md_has(c, start, "filecite");
    return end && cites ? end + strlen(closer) : 0;
}

bool md_find_citation(md_cursor *c, md_move *m)
{
    size_t len = citation_len(c, m);
    if (!len)
        return false;
    m->line.follows_dropped = true;
    if (!m->line.gap && md_is_among(md_peek(c, len), MD_LETTERS MD_DIGITS))
        m->line.gap = " ";
    return md_drop(m, len, md_peek(c, 1) == '^' ? "footnote" : "citation");
}
