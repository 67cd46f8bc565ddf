/* The user's lexicon in Markdown: "__init__" or "*67" reaches `speak` whole if it has a row. */
#include "core/markup/markdown/markdown.h"
#include "core/text/utf8.h"

/* Bytes to the end of the innermost link's text, and 1; or 0. */
static size_t link_left(const md_line *line)
{
    return line->links_left[1] ? line->links_left[1] : line->links_left[0];
}

/* A row for "*" does not undo emphasis, nor one for "https" an address. A pattern must start at a
 * sign, or the \S+ of one that starts in a word would take the signs that close "**id:5**". */
static bool outranks(const md_cursor *c, const user_match *match, const md_line *line,
                     const md_move *m)
{
    size_t len = match->end - match->start;
    size_t next = 0;
    if (match->pattern &&
        (md_is_word(utf8_next(c->open.at, &next)) || link_left(&m->line) != link_left(line)))
        return false;
    return len > 1 && len >= m->len && (!link_left(line) || len < link_left(line));
}

sayso_status md_obey_lexicon(md_cursor *c, user_search *search, const md_line *line, md_move *m,
                             sayso_error *error)
{
    size_t pos = c->text.len - c->open.len;
    user_match match;
    sayso_status status = user_search_next(search, pos, &match, error);
    if (status != SAYSO_OK || match.start > pos)
        return status;
    c->starved |= match.state == USER_PENDING;
    if (match.state == USER_FOUND && outranks(c, &match, line, m)) {
        *m = (md_move){.line = *line, .block = m->block};
        m->block.closer = NULL;
        md_keep(c, m, match.end - pos);
    }
    return SAYSO_OK;
}
