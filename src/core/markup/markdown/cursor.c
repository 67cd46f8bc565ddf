/* Looking ahead and back from the open text, and the moves that several finders make. */
#include "core/markup/markdown/markdown.h"
#include "core/text/utf8.h"

/* With the signs before it, a word that is looked back at fits in LIMIT_CONTEXT_BYTES. */
enum { MAX_WORD_BYTES = 48 };

size_t md_find(md_cursor *c, size_t at, const char *set)
{
    int byte;
    while ((byte = md_peek(c, at)) != MD_OUT_OF_SIGHT && byte != '\n' && !md_is_among(byte, set))
        at++;
    if (byte == MD_OUT_OF_SIGHT && !c->starved)
        for (at = LIMIT_MARKDOWN_AHEAD_BYTES - 1; utf8_is_trail(c->open.at[at]);)
            at--;
    return at;
}

bool md_has(md_cursor *c, size_t at, const char *text)
{
    while (*text && md_peek(c, at++) == (unsigned char)*text)
        text++;
    return !*text;
}

int32_t md_next_char(md_cursor *c, size_t *at)
{
    int byte = md_peek(c, *at);
    if (byte >= 0x80)
        return utf8_next(c->open.at, at);
    ++*at;
    return byte;
}

size_t md_find_text(md_cursor *c, size_t at, size_t limit, const char *text)
{
    for (int byte; at < limit && (byte = md_peek(c, at)) != MD_OUT_OF_SIGHT; at++) {
        if (byte == (unsigned char)*text && md_has(c, at, text))
            return at;
        if (byte == '\n' && md_is_blank_from(c, at + 1))
            break;
    }
    return 0;
}

bool md_is_blank_from(md_cursor *c, size_t at)
{
    return md_peek(c, md_skip(c, at, MD_BLANKS)) == '\n';
}

slice md_word_before(const md_cursor *c)
{
    const char *text = c->text.at;
    size_t here = (size_t)(c->open.at - text);
    size_t end = here;
    while (end && here - end < MAX_WORD_BYTES && md_is_among(text[end - 1], " *_:"))
        end--;
    size_t start = end;
    for (size_t pos = start; pos && end - pos < MAX_WORD_BYTES; start = pos) {
        int32_t last = utf8_previous(text, &pos);
        if (!md_is_word(last) &&
            !((last == '.' || last == ',') && start < end && pos && byte_is_digit(text[pos - 1])))
            break;
    }
    return (slice){text + start, end - start};
}

slice md_word_at(md_cursor *c, size_t at)
{
    size_t end = at;
    for (size_t next = end; end - at < MAX_WORD_BYTES && md_is_word(md_next_char(c, &next));)
        end = next;
    return end > at ? (slice){c->open.at + at, end - at} : slice_of("");
}

slice md_phrase_for_word(md_cursor *c, const char *key, slice word)
{
    c->scratch->len = 0;
    utf8_add_lower(c->scratch, word);
    slice phrase = phrase_for(&c->settings->book, key, buf_slice(c->scratch));
    c->scratch->len = 0;
    return phrase;
}

bool md_leave_gap(md_move *m, size_t len, const char *gap, const char *rule)
{
    if (!m->line.gap || *gap != ' ')
        m->line.gap = gap;
    return md_drop(m, len, rule);
}

static bool needs_space(int32_t c)
{
    return md_is_word(c) && !unicode_is_unspaced(c);
}

bool md_say(md_cursor *c, md_move *m, size_t len, const char *rule)
{
    if (!m->line.gap && !m->line.has_gap && needs_space(m->line.last_said))
        m->line.gap = " ";
    m->wants_space |= needs_space(md_next_char(c, &(size_t){len}));
    m->said = slice_trim(buf_slice(c->scratch));
    return md_drop(m, len, rule);
}
