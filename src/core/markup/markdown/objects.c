/* Bare web addresses and emoji, which are dropped, named or read as the user chooses. */
#include <unicode/uchar.h>

#include "core/markup/markdown/markdown.h"
#include "core/text/utf8.h"

enum { JOINER = 0x200D, AS_EMOJI = 0xFE0F, KEYCAP = 0x20E3, MAX_NAME_BYTES = 128 };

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

/* Signs such as © and ™ count only if they are asked to be pictures. */
static bool is_picture(md_cursor *c, int32_t first, size_t next)
{
    if (first < 0xA9 || !u_hasBinaryProperty(first, UCHAR_EMOJI))
        return false;
    return first >= 0x2600 || u_hasBinaryProperty(first, UCHAR_EMOJI_PRESENTATION) ||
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

/* A flag is named by its two letters. */
static void add_name(buf *out, int32_t c)
{
    char name[MAX_NAME_BYTES];
    UErrorCode status = U_ZERO_ERROR;
    u_charName(c, U_UNICODE_CHAR_NAME, name, sizeof name - 1, &status);
    if (is_flag_letter(c)) {
        buf_add_byte(out, (char)('A' + c - 0x1F1E6));
    } else if (U_SUCCESS(status)) {
        /* "WHITE HEAVY CHECK MARK" and "WHITE MEDIUM STAR" describe a typeface. */
        const char *plain = name;
        static const char *const weights[] = {"WHITE HEAVY ", "WHITE MEDIUM ", "HEAVY BLACK ",
                                              "HEAVY "};
        for (size_t i = 0; i < COUNT_OF(weights); i++)
            if (strncmp(plain, weights[i], strlen(weights[i])) == 0)
                plain += strlen(weights[i]);
        buf_add_string(out, out->len ? " " : "");
        utf8_add_lower(out, slice_of(plain));
    }
}

bool md_find_emoji(md_cursor *c, md_move *m)
{
    size_t len = 0;
    int32_t last = md_next_char(c, &len);
    /* What makes a key of the digit before it. */
    if (last == AS_EMOJI || last == KEYCAP)
        return md_drop(m, len, "emoji");
    if (!is_picture(c, last, len))
        return false;
    add_name(c->scratch, last);
    for (size_t next = len;; len = next) {
        int32_t more = md_next_char(c, &next);
        if ((is_flag_letter(last) && is_flag_letter(more) && len == 4) ||
            (last == JOINER && more >= 0x2000 && u_hasBinaryProperty(more, UCHAR_EMOJI)))
            add_name(c->scratch, more);
        else if (more != JOINER && !is_modifier(more))
            break;
        last = more;
    }
    if (c->settings->emoji == MD_READ)
        return md_keep(c, m, len);
    /* Without its tick or its cross, a row of a table says nothing. */
    bool fills_cell = m->line.is_row && m->line.gap && *m->line.gap == ';' &&
                      md_peek(c, md_skip(c, len, MD_BLANKS)) == '|';
    drop_object(m, len, "emoji");
    if (c->settings->emoji == MD_NAME || (c->settings->emoji == MD_AUTO && fills_cell)) {
        m->said = buf_slice(c->scratch);
        m->wants_space = true;
    }
    return true;
}
