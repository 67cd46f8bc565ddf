/* Cutting a formula into tokens, with the commands of data/tex-signs.def. */
#include "core/markup/tex_tokens.h"

#include "core/text/unicode.h"
#include "core/text/utf8.h"
#include "core/text/vec.h"

static const struct command {
    char name[16], sign[8];
    unsigned char kind;
} commands[] = {
#define TEX(name, kind, sign) {name, sign, TEX_##kind},
#include "data/tex-signs.def"
#undef TEX
};

static bool is_letter(char byte)
{
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

static slice rest_of(slice formula, size_t pos)
{
    return (slice){formula.at + pos, formula.len - pos};
}

static size_t skip_letters(slice formula, size_t pos)
{
    while (pos < formula.len && is_letter(formula.at[pos]))
        pos++;
    return pos;
}

static size_t skip_spaces(slice formula, size_t pos)
{
    while (pos < formula.len && ((unsigned char)formula.at[pos] <= ' ' || formula.at[pos] == '~'))
        pos++;
    return pos;
}

tex_token tex_command(slice name)
{
    for (const struct command *c = commands; name.len && c < commands + COUNT_OF(commands); c++)
        if (*c->name == *name.at && slice_equals(slice_of(c->name), name))
            return (tex_token){c->kind, *c->sign ? slice_of(c->sign) : name, 0};
    return (tex_token){TEX_WORD, name, 0};
}

/* "1,000" is one number, and "(1,2)" has two. */
static size_t number_end(slice formula, size_t pos)
{
    for (;;) {
        pos += slice_count_digits(rest_of(formula, pos));
        slice rest = rest_of(formula, pos);
        size_t mark = slice_starts_with(rest, "{,}")                                 ? 3
                      : slice_starts_with(rest, "\\,")                               ? 2
                      : slice_starts_with(rest, ",") || slice_starts_with(rest, ".") ? 1
                                                                                     : 0;
        size_t n_digits = mark ? slice_count_digits(rest_of(rest, mark)) : 0;
        if (!n_digits || (n_digits != 3 && mark != 3 && *rest.at != '.'))
            return pos;
        pos += mark;
    }
}

static bool is_vowel(char byte)
{
    return byte && strchr("aeiou", byte | 0x20);
}

/* "Area" and "net" are words, and "mgh" and "abcd" are products. */
static bool is_word(slice letters)
{
    bool has_vowel = false;
    for (size_t i = 1; i < letters.len; i++) {
        if (letters.at[i] < 'a')
            return false;
        has_vowel |= is_vowel(letters.at[i]) && (i + 1 < letters.len || i > 2);
    }
    return has_vowel;
}

static tex_token read_letters(slice formula, size_t pos)
{
    bool starts_run = !pos || !is_letter(formula.at[pos - 1]);
    size_t end = starts_run ? skip_letters(formula, pos) : pos + 1;
    slice letters = {formula.at + pos, end - pos};
    if (letters.len > 1 && tex_command(letters).kind == TEX_FUNCTION)
        return (tex_token){TEX_FUNCTION, letters, end};
    if (is_word(letters))
        return (tex_token){TEX_WORD, letters, end};
    return (tex_token){TEX_LETTER, {letters.at, 1}, pos + 1};
}

static tex_token read_command(slice formula, size_t pos)
{
    size_t end = skip_letters(formula, ++pos);
    if (end == pos && pos < formula.len)
        utf8_next(formula.at, &end);
    tex_token token = tex_command((slice){formula.at + pos, end - pos});
    token.end = end;
    if (end == pos || (unsigned char)formula.at[pos] <= ' ')
        token.kind = TEX_LAYOUT;
    slice rest = rest_of(formula, end);
    if (token.kind == TEX_LAYOUT && is_letter(formula.at[end - 1]) && slice_starts_with(rest, "."))
        token.end++; /* "\right." */
    if (token.kind == TEX_PAUSE && slice_starts_with(rest, "[") && rest.len > 5 &&
        byte_is_digit(rest.at[1]) && memchr(rest.at, ']', 6))
        token.end =
            (size_t)((const char *)memchr(rest.at, ']', 6) + 1 - formula.at); /* "\\[2pt]" */
    return token;
}

static tex_token read_sign(slice formula, size_t pos)
{
    static const struct command plain[] = {
        {"<=", "≤", TEX_RELATION}, {">=", "≥", TEX_RELATION}, {"!=", "≠", TEX_RELATION},
        {"->", "→", TEX_RELATION}, {"...", "…", TEX_SYMBOL},  {":=", "=", TEX_RELATION},
        {"+", "+", TEX_ADDS},      {"-", "−", TEX_ADDS},      {"−", "−", TEX_ADDS},
        {"*", "×", TEX_TIMES},     {"·", "×", TEX_TIMES},     {"/", "/", TEX_TIMES},
        {"=", "=", TEX_RELATION},  {":", ":", TEX_RELATION},  {",", ",", TEX_PAUSE},
        {";", ";", TEX_PAUSE},     {".", ".", TEX_PAUSE},     {"?", "?", TEX_PAUSE},
        {"(", "(", TEX_OPEN},      {"[", "[", TEX_OPEN},      {")", ")", TEX_CLOSE},
        {"]", "]", TEX_CLOSE},     {"{", "{", TEX_GROUP},     {"}", "}", TEX_GROUP_END},
        {"^", "^", TEX_RAISE},     {"_", "_", TEX_LOWER},     {"'", "′", TEX_PRIME},
        {"!", "!", TEX_FACTORIAL}, {"&", "&", TEX_CELL},      {"$", "$", TEX_LAYOUT}};
    for (const struct command *c = plain; c < plain + COUNT_OF(plain); c++)
        if (*c->name == formula.at[pos] && slice_starts_with(rest_of(formula, pos), c->name))
            return (tex_token){c->kind, slice_of(c->sign), pos + strlen(c->name)};
    size_t end = pos;
    int32_t first = utf8_next(formula.at, &end);
    slice sign = {formula.at + pos, end - pos};
    for (const struct command *c = commands; c < commands + COUNT_OF(commands); c++)
        if (*c->sign == *sign.at && slice_equals(slice_of(c->sign), sign))
            return (tex_token){c->kind, sign, end};
    if (!unicode_is_in(first, CATEGORY_LETTER))
        return (tex_token){unicode_is_in(first, CATEGORY(SC)) ? TEX_MONEY : TEX_UNIT, sign, end};
    for (size_t next = end;
         end < formula.len && formula.at[end] & 0x80 &&
         unicode_is_in(utf8_next(formula.at, &next), CATEGORY_LETTER | CATEGORY_MARK);)
        end = next;
    return (tex_token){TEX_WORD, {sign.at, end - pos}, end};
}

static tex_token read_token(slice formula, size_t pos)
{
    if (pos == formula.len)
        return (tex_token){TEX_END, {"", 0}, pos};
    if (byte_is_digit(formula.at[pos])) {
        size_t end = number_end(formula, pos);
        return (tex_token){TEX_NUMBER, {formula.at + pos, end - pos}, end};
    }
    if (is_letter(formula.at[pos]))
        return read_letters(formula, pos);
    return formula.at[pos] == '\\' ? read_command(formula, pos) : read_sign(formula, pos);
}

slice tex_raw_argument(slice formula, size_t *pos)
{
    size_t start = skip_spaces(formula, *pos);
    if (start == formula.len || formula.at[start] != '{') {
        *pos = read_token(formula, start).end;
        return (slice){formula.at + start, *pos - start};
    }
    size_t end = ++start;
    for (size_t depth = 1; end < formula.len; end++) {
        depth += formula.at[end] == '{';
        if (formula.at[end] == '}' && !--depth)
            break;
    }
    *pos = end + (end < formula.len);
    return (slice){formula.at + start, end - start};
}

tex_token tex_next(slice formula, size_t pos)
{
    for (;;) {
        tex_token token = read_token(formula, skip_spaces(formula, pos));
        pos = token.end;
        if (token.kind == TEX_HIDDEN)
            tex_raw_argument(formula, &pos);
        else if (token.kind != TEX_LAYOUT)
            return token;
    }
}
