/* Finding the formulas that language models put in Markdown. tex.c says them. */
#include "core/markup/markdown/markdown.h"
#include "core/markup/tex_tokens.h"

bool md_say_formula(md_cursor *c, md_move *m, size_t len, slice formula)
{
    if (!c->starved)
        tex_say((tex_voice){&c->settings->book, c->settings->lang, c->classifier}, formula,
                c->scratch);
    return md_say(c, m, len, "formula");
}

/* One that has its lines to itself is a sentence. */
static bool say_between(md_cursor *c, md_move *m, size_t start, size_t end, size_t len)
{
    if (!m->line.last_said && start > 1 && md_is_blank_from(c, len))
        m->line.wants_stop = m->line.is_whole = true;
    return md_say_formula(c, m, len, (slice){c->open.at + start, end - start});
}

/* The offset of the "$" that ends a formula, or 0 once the text reads as prose. A price must not
 * wait for a closing sign, so after a digit one word is enough to tell. */
static size_t find_closing_dollar(md_cursor *c)
{
    bool may_be_price = !md_is_among(md_peek(c, 1), MD_LETTERS "\\({|[");
    size_t n_words = 0;
    for (size_t at = 1, depth = 0; n_words < (may_be_price ? 1 : 3); at++) {
        int byte = md_peek(c, at);
        if (byte == '$')
            return at;
        if (byte == MD_OUT_OF_SIGHT || byte == '`' || (byte == '\n' && may_be_price) ||
            (byte == '\n' && md_is_blank_from(c, at + 1)) ||
            (may_be_price && (md_has(c, at, ". ") || md_has(c, at, "**") || md_has(c, at, "| "))))
            break;
        depth += (size_t)(byte == '{') - (byte == '}' && depth);
        if (byte == '\\') {
            size_t end = md_skip(c, at + 1, MD_LETTERS);
            at = end > at + 1 ? end - 1 : at + 1;
            may_be_price &= end == at;
        } else if (!depth && md_is_among(byte, MD_LETTERS)) {
            size_t end = md_skip(c, at, MD_LETTERS);
            n_words += end - at > (md_peek(c, at - 1) == ' ' ? 1 : 3) &&
                       (may_be_price || end - at > 2 || md_peek(c, end) == ' ');
            at = end - 1;
        } else if (byte >= 0xC0 && !depth) {
            n_words += may_be_price && md_is_word(md_next_char(c, &(size_t){at}));
        }
    }
    return 0;
}

static bool has_any(const md_cursor *c, size_t start, size_t end, const char *set)
{
    for (size_t at = start; at < end; at++)
        if (md_is_among(c->open.at[at], set))
            return true;
    return false;
}

/* "$x^2$" is a formula. "$HOME or $PATH", "$5-$10" and "5 $ or 6 $" are none. */
static bool find_dollars(md_cursor *c, md_move *m)
{
    size_t len = md_skip(c, 0, "$");
    if (len > 2 || (c->before < 0x80 && md_is_word(c->before)))
        return md_keep(c, m, len);
    if (len == 2) {
        bool is_rating =
            m->line.last_said &&
            (md_is_blank_from(c, len) || md_is_among(md_peek(c, md_skip(c, len, " ")), "|,.)"));
        size_t end = is_rating && (m->line.is_row || m->line.last_said != ':' || m->line.wants_stop)
                         ? 0
                         : md_find_text(c, len, LIMIT_MARKDOWN_AHEAD_BYTES, "$$");
        return end && md_peek(c, end + len) != '$' &&
                       (!m->line.last_said || md_peek(c, len) != ' ' ||
                        has_any(c, len, end, "\\^_=+"))
                   ? say_between(c, m, len, end, end + len)
                   : md_keep(c, m, len);
    }
    bool is_padded = md_peek(c, 1) == ' ';
    size_t start = md_skip(c, 1, " ");
    if (!md_is_among(md_peek(c, start), MD_LETTERS MD_DIGITS "\\({|[-+") &&
        md_peek(c, start) != 0xCE && md_peek(c, start) != 0xCF) /* Greek */
        return md_keep(c, m, len);
    size_t end = find_closing_dollar(c);
    if (!end)
        return md_keep(c, m, len);
    int last = md_peek(c, end - 1);
    bool is_closed = is_padded ? last == ' ' && has_any(c, 1, end, "\\^_=")
                               : !md_is_among(last, "/:(\n" MD_BLANKS);
    if (!is_closed || md_is_among(md_peek(c, end + 1), MD_DIGITS "${") ||
        (md_is_among(md_peek(c, end + 1), MD_LETTERS) && !md_has(c, end + 1, "th")))
        return md_keep(c, m, len);
    say_between(c, m, 1, end, end + 1);
    m->wants_space &= !md_has(c, end + 1, "th"); /* "$n$th" */
    return true;
}

/* Models put "\(" and "\[" around formulas, far more often than they escape a bracket. But
 * "\[1\]" and "\[see below\]" are escapes. */
static bool find_brackets(md_cursor *c, md_move *m)
{
    bool is_round = md_peek(c, 1) == '(';
    size_t end = 2;
    while (!md_has(c, end, is_round ? "\\)" : "\\]")) {
        int byte = md_peek(c, end);
        if (byte == MD_OUT_OF_SIGHT || (byte == '\n' && md_is_blank_from(c, end + 1)) ||
            md_has(c, end, is_round ? "\\(" : "\\["))
            return false;
        end += 1 + md_has(c, end, "\\\\");
    }
    bool has_signs = has_any(c, 2, end, "\\^_=+<>");
    slice formula = {c->open.at + 2, end - 2};
    for (tex_token t = {0}; !has_signs && (t = tex_next(formula, t.end)).kind != TEX_END;)
        if (t.kind == TEX_WORD || (!is_round && t.text.len == formula.len))
            return false;
    return say_between(c, m, 2, end, end + 2);
}

/* "\begin{align} ... \end{align}" needs no signs around it. */
static bool find_environment(md_cursor *c, md_move *m)
{
    size_t name = strlen("\\begin");
    size_t name_end = md_skip(c, name + 1, MD_LETTERS "*");
    char closer[LIMIT_TAG_BYTES] = "\\end";
    if (md_peek(c, name_end) != '}' || name_end >= sizeof closer)
        return false;
    memcpy(closer + strlen(closer), c->open.at + name, name_end + 1 - name);
    size_t end = md_find_text(c, name_end, LIMIT_MARKDOWN_AHEAD_BYTES, closer);
    return end && say_between(c, m, name_end + 1, end, end + strlen(closer));
}

/* A sign such as "\times" in plain text. */
static bool find_command(md_cursor *c, md_move *m)
{
    size_t end = c->before == ' ' ? md_skip(c, 1, MD_LETTERS) : 0;
    tex_token command = end > 2 ? tex_command((slice){c->open.at + 1, end - 1}) : (tex_token){0};
    if (command.kind < TEX_SYMBOL || command.kind > TEX_RELATION)
        return false;
    m->said = command.text;
    return md_drop(m, end, "formula");
}

/* "|x|" and "|a-b|". */
static bool find_absolute_value(md_cursor *c, md_move *m)
{
    size_t end = md_is_word(c->before) ? 1 : md_skip(c, 1, MD_LETTERS MD_DIGITS "+-");
    size_t letters_end = md_skip(c, 1, MD_LETTERS);
    return end > 1 && end < LIMIT_TAG_BYTES && letters_end <= 2 && md_peek(c, end) == '|' &&
           !md_is_word(md_peek(c, end + 1)) &&
           md_say_formula(c, m, end + 1, (slice){c->open.at, end + 1});
}

bool md_find_formula(md_cursor *c, md_move *m)
{
    if (*c->open.at == '$')
        return find_dollars(c, m);
    if (*c->open.at == '|')
        return find_absolute_value(c, m);
    if (md_is_among(md_peek(c, 1), "(["))
        return find_brackets(c, m);
    return md_has(c, 0, "\\begin{") ? find_environment(c, m) : find_command(c, m);
}

bool md_find_math_fence(md_cursor *c, md_move *m)
{
    size_t start = strlen("```math");
    size_t end = md_has(c, 0, "```math") && md_is_blank_from(c, start)
                     ? md_find_text(c, start, LIMIT_MARKDOWN_AHEAD_BYTES, "```")
                     : 0;
    if (end)
        m->line.mode = MD_TEXT;
    return end && say_between(c, m, start, end, end + strlen("```"));
}
