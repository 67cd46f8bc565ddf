/* The TeX that language models put in Markdown, as signs that a grammar can read. */
#include "core/markup/markdown/markdown.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* One that opens on a line of its own goes on to its closing sign, or to a blank line. */
static bool set_formula(md_move *m, size_t len, bool opens)
{
    m->line.in_formula = opens;
    m->line.is_display = opens && !m->line.last_said;
    return md_drop(m, len, "formula");
}

/* "$x", "$\pi", "$2x" and "$3 + 4" may. A price must not wait for a closing sign. */
static bool may_start_formula(md_cursor *c, size_t at)
{
    size_t end = md_skip(c, at, DIGITS);
    if (end == at)
        return md_is_among(md_peek(c, at), LETTERS "\\(");
    return md_is_among(md_peek(c, end), "xyzn^\\") ||
           (md_peek(c, end) == ' ' && md_is_among(md_peek(c, end + 1), "+=\\"));
}

/* "$x^2$" is a formula, and "$HOME or $PATH" is none. */
static bool find_dollars(md_cursor *c, md_move *m)
{
    size_t len = md_skip(c, 0, "$");
    if (m->line.in_formula)
        return set_formula(m, len, false);
    if (len == 2 && !m->line.last_said && md_peek(c, md_skip(c, len, MD_BLANKS)) == '\n')
        return set_formula(m, len, true);
    size_t start = len == 2 ? md_skip(c, len, " ") : len;
    size_t end = start;
    if (len <= 2 && !md_is_word(c->before) && may_start_formula(c, start))
        while (end < LIMIT_MARKDOWN_LINK_BYTES && md_peek(c, end) > '\n' && md_peek(c, end) != '$')
            end++;
    bool is_closed = end > start && md_skip(c, end, "$") == end + len &&
                     (len == 2 || !md_is_among(md_peek(c, end - 1), "/:(" MD_BLANKS)) &&
                     !md_is_word(md_peek(c, end + len));
    return is_closed ? set_formula(m, len, true) : md_keep(c, m, len);
}

static bool say(md_move *m, size_t len, const char *signs)
{
    m->said = slice_of(signs);
    return md_drop(m, len, "formula");
}

/* "\frac{1}{2}" is "1/2". Any other fraction becomes a division, by its braces. */
static bool find_fraction(md_cursor *c, md_move *m)
{
    size_t top = strlen("\\frac{");
    size_t bar = md_skip(c, top, DIGITS);
    size_t end = bar > top && md_has(c, bar, "}{") ? md_skip(c, bar + 2, DIGITS) : 0;
    if (end <= bar + 2 || md_peek(c, end) != '}')
        return md_drop(m, top - 1, "formula");
    buf_printf(c->scratch, "%s%.*s/%.*s", md_is_word(c->before) ? " " : "", (int)(bar - top),
               c->open.at + top, (int)(end - bar - 2), c->open.at + bar + 2);
    m->said = buf_slice(c->scratch);
    return md_drop(m, end + 1, "formula");
}

static bool find_tex_sign(md_cursor *c, md_move *m)
{
    static const char signs[][2][16] = {
#define TEX(command, sign) {command, sign},
#include "data/tex-signs.def"
#undef TEX
    };
    size_t end = md_skip(c, 1, LETTERS);
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (slice_equals(slice_of(signs[i][0]), (slice){c->open.at + 1, end - 1}))
            return say(m, end, signs[i][1]);
    }
    return false;
}

bool md_find_formula(md_cursor *c, md_move *m)
{
    if (*c->open.at == '$')
        return find_dollars(c, m);
    if (*c->open.at == '{')
        return m->line.in_formula && say(m, 1, "(");
    if (*c->open.at == '}')
        return m->line.in_formula && (md_peek(c, 1) == '{' ? say(m, 2, ") ÷ (") : say(m, 1, ")"));
    /* Models put "\(" and "\[" around formulas, far more often than they escape a bracket. */
    if (md_is_among(md_peek(c, 1), "()[]"))
        return set_formula(m, 2, md_is_among(md_peek(c, 1), "(["));
    if (m->line.in_formula && md_has(c, 0, "\\frac{"))
        return find_fraction(c, m);
    return (m->line.in_formula || c->before == ' ') && find_tex_sign(c, m);
}
