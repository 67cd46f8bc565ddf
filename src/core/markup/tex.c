/* Reading a formula aloud, by recursive descent. Each part adds its words to the output, and a
 * construct then puts its phrase around the words of its parts.
 *
 * Pauses carry the structure. The last operand of "over", "the root of" or "to the power of" runs
 * to the next pause: "one over x plus one" is not "one over x, plus one". */
#include "core/markup/tex.h"

#include "core/markup/html_element.h"
#include "core/markup/tex_tokens.h"
#include "core/text/limit.h"
#include "core/text/vec.h"

/* NOLINTBEGIN(misc-no-recursion) */

typedef struct reader {
    tex_voice voice;
    slice text;
    size_t pos, depth;
    buf *out;
    bool in_brackets, in_bars, in_bound, in_limit, in_matrix;
} reader;

/* What was just read. */
typedef struct shape {
    size_t n_terms;
    bool is_sum, is_relation, is_list;
    bool is_open;   /* what follows could be taken for more of its last operand */
    bool is_closed; /* it ends in a bracket */
} shape;

static const shape one_term = {.n_terms = 1};
static const shape open_term = {.n_terms = 1, .is_open = true};

static shape read_sequence(reader *r);
static shape read_atom(reader *r);
static shape read_term(reader *r, bool follows_term);

/* ---- Tokens and words ---- */

static tex_token peek(const reader *r)
{
    return tex_next(r->text, r->pos);
}

static tex_token take(reader *r)
{
    tex_token token = peek(r);
    r->pos = token.end;
    return token;
}

static bool accept(reader *r, tex_kind kind)
{
    tex_token token = peek(r);
    if (token.kind == kind)
        r->pos = token.end;
    return token.kind == kind;
}

static bool is(slice text, const char *wanted)
{
    return slice_equals(slice_trim(text), slice_of(wanted));
}

static void say(reader *r, slice words)
{
    buf_add_byte(r->out, ' ');
    buf_add(r->out, words.at, words.len);
}

/* A sign or a name that the language has no words for is left to the grammar. */
static void say_as(reader *r, const char *key, slice sign)
{
    slice words = phrase_for(r->voice.book, key, sign);
    say(r, words.at ? words : sign);
}

/* The minus of "-x" may have a word of its own. */
static void say_first_sign(reader *r, slice sign)
{
    bool has_word = is(sign, "−") && phrase_of(r->voice.book, "negative").at;
    say_as(r, has_word ? "negative" : "sign", sign);
}

static void add_pause(reader *r, char sign)
{
    r->out->len -= r->out->len && r->out->at[r->out->len - 1] == ',';
    if (r->out->len)
        buf_add_byte(r->out, sign);
}

/* The parts are the last words, from these offsets on. False if the language lacks the phrase. */
static bool fill(reader *r, const char *key, slice value, const size_t *starts, size_t n_parts)
{
    slice phrase = phrase_for(r->voice.book, key, slice_trim(value));
    if (phrase.at)
        phrase_fill(r->out, phrase, starts, n_parts);
    return phrase.at;
}

static bool wrap(reader *r, const char *key, size_t start)
{
    return fill(r, key, slice_of(""), &start, 1);
}

static bool join(reader *r, const char *key, size_t first, size_t second)
{
    return fill(r, key, slice_of(""), (size_t[]){first, second}, 2);
}

/* An operand that has a pause of its own cannot be ended by one. */
static void mark_last_operand(reader *r, size_t start, shape operand)
{
    if (!operand.is_sum && !operand.is_relation)
        return;
    bool has_pause =
        r->out->len > start && memchr(r->out->at + start, ',', r->out->len - start - 1);
    wrap(r, has_pause && !operand.is_list ? "group" : "long-operand", start);
}

/* ---- Arguments ---- */

static shape read_argument(reader *r, slice *written)
{
    *written = tex_raw_argument(r->text, &(size_t){r->pos});
    if (peek(r).kind != TEX_ADDS)
        return read_atom(r);
    say_first_sign(r, take(r).text); /* "x^-1" */
    if (peek(r).kind == TEX_NUMBER)
        read_atom(r);
    return one_term;
}

static shape read_inside(reader *r, slice text)
{
    reader inner = *r;
    inner.text = text;
    inner.pos = 0;
    inner.in_brackets = inner.in_bars = false;
    inner.depth++;
    return read_sequence(&inner);
}

/* "\frac12" has two arguments. */
static slice fraction_argument(reader *r)
{
    tex_token token = peek(r);
    if (token.kind != TEX_NUMBER)
        return slice_trim(tex_raw_argument(r->text, &r->pos));
    r->pos = token.end - token.text.len + 1;
    return (slice){token.text.at, 1};
}

/* What stands between brackets, after the opening one. */
static shape read_bracketed(reader *r, slice *closer)
{
    reader inner = *r;
    inner.in_brackets = true;
    inner.in_bars = false;
    inner.depth++;
    shape inside = read_sequence(&inner);
    r->pos = inner.pos;
    *closer = peek(r).kind == TEX_CLOSE ? take(r).text : slice_of("");
    return inside;
}

/* ---- Numbers and text ---- */

static bool is_degree(const reader *r)
{
    size_t pos = peek(r).end;
    return peek(r).kind == TEX_RAISE && is(tex_raw_argument(r->text, &pos), "\\circ");
}

static bool spell(reader *r, slice digits)
{
    const pack *p = &r->voice.lang->pack;
    walker *w = &r->voice.classifier->walker;
    for (const pack_numeral *n = p->numerals; n < p->numerals + p->counts[PACK_NUMERALS]; n++) {
        if (strcmp(pack_string(p, n->name), "cardinal") != 0)
            continue;
        walker_begin(w, p);
        bool is_spelled = template_spell(w, n->map, digits, r->voice.lang->style);
        r->out->failed |= w->status == SAYSO_ERROR_MEMORY;
        if (is_spelled)
            say(r, template_tidy(&w->out, 0));
        return is_spelled;
    }
    return false;
}

/* The last words are a number. The grammar reads it now, where no letter can pass for its unit. */
static void read_by_grammar(reader *r, size_t start)
{
    if (r->out->failed)
        return;
    slice number = slice_trim((slice){r->out->at + start, r->out->len - start});
    candidate span;
    classifier_begin(r->voice.classifier, r->voice.lang, number, true);
    sayso_status status =
        classifier_next_by_grammar(r->voice.classifier, 0, number.len, &span, NULL);
    r->out->failed = status == SAYSO_ERROR_MEMORY;
    if (status == SAYSO_OK && span.rule && span.end - span.start == number.len &&
        !slice_equals(span.spoken, number)) {
        r->out->len = start;
        say(r, span.spoken);
    }
}

static bool has_unit(const reader *r)
{
    tex_kind next = peek(r).kind;
    return next == TEX_TEXT || next == TEX_UNIT || is_degree(r);
}

static void say_fraction_sign(reader *r, slice whole, const char *sign)
{
    size_t start = r->out->len;
    say(r, whole);
    buf_add_string(r->out, sign);
    if (!has_unit(r))
        read_by_grammar(r, start);
}

static void add_digits(reader *r, slice number)
{
    for (size_t i = 0; i < number.len; i++) {
        if (number.at[i] == '\\')
            i++;
        else if (number.at[i] != '{' && number.at[i] != '}')
            buf_add_byte(r->out, number.at[i]);
    }
}

/* The grammar would take "5m" for metres and "1990" for a year, so digits stay only with a unit,
 * or where a bound must take its case from the word before it. */
static void say_number(reader *r, slice number)
{
    bool agrees = r->in_bound && number.len <= 3 && peek(r).kind == TEX_END &&
                  phrase_of(r->voice.book, "bounds-agree").at;
    bool stays = agrees || has_unit(r);
    if (!stays && slice_count_digits(number) == number.len && spell(r, number))
        return;
    size_t start = r->out->len;
    buf_add_byte(r->out, ' ');
    add_digits(r, number);
    if (!stays)
        read_by_grammar(r, start);
}

/* As it stands, but for TeX's signs: "m/s^2" is "m/s²". */
static void add_text(reader *r, slice text)
{
    bool is_raised = false;
    for (size_t i = 0; i < text.len; i++) {
        char byte = text.at[i];
        int32_t small = is_raised ? html_small_char(byte, true) : 0;
        is_raised = small || byte == '^' || (is_raised && byte == '{');
        if (small) {
            buf_add_char(r->out, small);
        } else if (byte == '\\') {
            size_t end = i + 1;
            while (end < text.len && (text.at[end] | 0x20) >= 'a' && (text.at[end] | 0x20) <= 'z')
                end++;
            end += end == i + 1 && end < text.len && !(text.at[end] & 0x80);
            tex_token command = tex_command((slice){text.at + i + 1, end - i - 1});
            if (command.kind < TEX_FRACTION && command.text.len && *command.text.at > ' ')
                buf_add(r->out, command.text.at, command.text.len);
            else
                buf_add_byte(r->out, ' ');
            i = end - 1;
        } else if (byte == '~' || (unsigned char)byte < ' ') {
            buf_add_byte(r->out, ' ');
        } else if (!strchr("{}$^_", byte)) {
            buf_add_byte(r->out, byte);
        }
    }
}

/* A short text with a power is a unit, which the grammar knows whole. */
static void read_text(reader *r)
{
    slice text = tex_raw_argument(r->text, &r->pos);
    if (!r->out->len || r->out->at[r->out->len - 1] != '/')
        buf_add_byte(r->out, ' ');
    add_text(r, text);
    tex_token next = peek(r);
    size_t end = next.end;
    slice power = tex_raw_argument(r->text, &end);
    if (next.kind == TEX_RAISE && (is(power, "2") || is(power, "3")) && text.len <= 6) {
        buf_add_char(r->out, html_small_char(*slice_trim(power).at, true));
        r->pos = end;
    } else if (is(next.text, "/") && tex_next(r->text, next.end).kind == TEX_TEXT) {
        buf_add_byte(r->out, '/');
        r->pos = next.end;
    }
}

/* ---- Fractions and roots ---- */

/* The one character for a fraction, if the language's grammar reads those well. */
static const char *vulgar_fraction(const reader *r, slice top, slice bottom)
{
    static const char fractions[][6] = {"12½", "13⅓", "23⅔", "14¼", "34¾", "15⅕", "25⅖", "35⅗",
                                        "45⅘", "16⅙", "56⅚", "18⅛", "38⅜", "58⅝", "78⅞"};
    for (size_t i = 0; top.len == 1 && bottom.len == 1 && i < COUNT_OF(fractions); i++)
        if (fractions[i][0] == *top.at && fractions[i][1] == *bottom.at)
            return phrase_of(r->voice.book, "fraction-signs").at ? fractions[i] + 2 : NULL;
    return NULL;
}

static shape read_fraction(reader *r)
{
    slice top = fraction_argument(r);
    slice bottom = fraction_argument(r);
    const char *sign = vulgar_fraction(r, top, bottom);
    if (sign) {
        say_fraction_sign(r, slice_of(""), sign);
        return one_term;
    }
    size_t first = r->out->len;
    shape above = read_inside(r, top);
    bool is_long = above.is_sum || above.is_open;
    bool says_all = above.is_sum && phrase_of(r->voice.book, "all-over").at;
    if (is_long && !says_all)
        wrap(r, above.is_sum ? "group" : "long-operand", first);
    size_t second = r->out->len;
    mark_last_operand(r, second, read_inside(r, bottom));
    join(r, says_all ? "all-over" : "over", first, second);
    if ((!is(top, "d") && !is(top, "\\partial")) || peek(r).kind == TEX_END ||
        !is(tex_next(bottom, 0).text, is(top, "d") ? "d" : "∂"))
        return open_term;
    wrap(r, "unbounded", first); /* "d/dx" applies to what follows */
    return (shape){0};
}

/* "2\frac{1}{2}" is no product. */
static bool read_mixed_number(reader *r, slice whole)
{
    reader ahead = *r;
    if (!accept(&ahead, TEX_FRACTION))
        return false;
    slice top = fraction_argument(&ahead);
    slice bottom = fraction_argument(&ahead);
    if (!top.len || slice_count_digits(top) < top.len || slice_count_digits(bottom) < bottom.len)
        return false;
    const char *sign = vulgar_fraction(r, top, bottom);
    if (sign) {
        r->pos = ahead.pos;
        say_fraction_sign(r, whole, sign);
        return true;
    }
    say_number(r, whole);
    say_as(r, "sign", slice_of("+"));
    take(r);
    read_fraction(r);
    return true;
}

static shape read_binomial(reader *r)
{
    size_t starts[2];
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        starts[i] = r->out->len;
        mark_last_operand(r, starts[i], read_inside(r, fraction_argument(r)));
    }
    join(r, "choose", starts[0], starts[1]);
    return open_term;
}

static shape read_root(reader *r)
{
    size_t starts[2] = {r->out->len};
    slice degree = slice_of("2");
    slice written;
    if (is(peek(r).text, "[")) {
        degree = tex_next(r->text, take(r).end).text;
        if (read_bracketed(r, &written).n_terms != 1)
            degree.len = 0;
    }
    starts[1] = r->out->len;
    mark_last_operand(r, starts[1], read_argument(r, &written));
    fill(r, "root", degree, starts, 2);
    return open_term;
}

/* ---- Powers, indices and what else follows an operand ---- */

static bool is_suffix(tex_kind kind)
{
    return kind == TEX_RAISE || kind == TEX_LOWER || kind == TEX_PRIME || kind == TEX_FACTORIAL ||
           kind == TEX_UNIT;
}

static shape read_power(reader *r, size_t base, bool is_function)
{
    size_t starts[2] = {base, r->out->len};
    slice written = tex_raw_argument(r->text, &(size_t){r->pos});
    tex_token first = tex_next(written, 0);
    if (first.end == written.len &&
        (first.kind == TEX_PRIME || first.kind == TEX_ADDS || first.kind == TEX_TIMES) &&
        (peek(r).kind == TEX_GROUP || tex_next(r->text, peek(r).end).kind != TEX_NUMBER)) {
        tex_raw_argument(r->text, &r->pos); /* "x^*" and "0^+" are no powers */
        say_as(r, "sign", is(first.text, "×") ? slice_of("*") : first.text);
        return one_term;
    }
    shape exponent = read_argument(r, &written);
    if (is_function && is(written, "-1") && fill(r, "inverse", written, starts, 2))
        return one_term;
    mark_last_operand(r, starts[1], exponent);
    fill(r, "power", written, starts, 2);
    bool has_own_word = phrase_for(r->voice.book, "power", slice_trim(written)).at !=
                        phrase_of(r->voice.book, "power").at;
    return has_own_word ? one_term : open_term;
}

static shape read_suffixes(reader *r, size_t start, shape s, bool is_function)
{
    for (slice written; is_suffix(peek(r).kind);) {
        if (is_degree(r)) {
            take(r);
            tex_raw_argument(r->text, &r->pos);
            buf_add_string(r->out, "°");
            continue;
        }
        tex_token token = take(r);
        size_t second = r->out->len;
        if (token.kind == TEX_RAISE) {
            s.is_open = read_power(r, start, is_function).is_open;
        } else if (token.kind == TEX_LOWER) {
            mark_last_operand(r, second, read_argument(r, &written));
            join(r, "index", start, second);
        } else if (token.kind == TEX_FACTORIAL) {
            wrap(r, "factorial", start);
        } else if (token.kind == TEX_PRIME) {
            say_as(r, "sign", accept(r, TEX_PRIME) ? slice_of("″") : token.text);
        } else {
            buf_add(r->out, token.text.at, token.text.len);
        }
    }
    return s;
}

/* ---- Brackets ---- */

/* Says as much of the brackets around what was just read as its meaning needs. */
static shape close_brackets(reader *r, size_t start, shape inside, slice opener, slice closer)
{
    if (is(opener, "{") || is(opener, "⌊") || is(opener, "⌈")) {
        wrap(r, is(opener, "{") ? "set" : is(opener, "⌊") ? "floor" : "ceiling", start);
        return open_term;
    }
    if (inside.is_list) {
        size_t starts[3] = {start, r->out->len, r->out->len + opener.len};
        buf_add(r->out, opener.at, opener.len);
        buf_add(r->out, closer.at, closer.len);
        phrase_fill(r->out, slice_of("{2}{1}{3}"), starts, 3);
    } else if (inside.is_sum || inside.is_relation ||
               ((inside.n_terms > 1 || inside.is_open) && is_suffix(peek(r).kind))) {
        wrap(r, "group", start);
    }
    return (shape){.n_terms = 1, .is_closed = true};
}

/* The bar of "P(A|B)" has no partner. */
static bool has_partner(const reader *r)
{
    enum { MAX_TOKENS = 64 };
    size_t depth = 0;
    tex_token t = peek(r);
    for (size_t n = 0; n < MAX_TOKENS && (t = tex_next(r->text, t.end)).kind != TEX_END; n++) {
        if (t.kind == TEX_BAR && !depth)
            return true;
        depth += t.kind == TEX_OPEN || t.kind == TEX_GROUP;
        if ((t.kind == TEX_CLOSE || t.kind == TEX_GROUP_END) && !depth--)
            break;
    }
    return false;
}

static shape read_bars(reader *r, slice bar)
{
    size_t start = r->out->len;
    bool was_in_bars = r->in_bars;
    r->in_bars = true;
    mark_last_operand(r, start, read_sequence(r));
    r->in_bars = was_in_bars;
    accept(r, TEX_BAR);
    wrap(r, is(bar, "|") ? "absolute" : "norm", start);
    if (is_suffix(peek(r).kind))
        add_pause(r, ',');
    return open_term;
}

/* ---- Functions, sums and limits ---- */

/* The "dx" that ends an integral. */
static bool is_differential(const reader *r)
{
    tex_token first = peek(r);
    tex_kind second = tex_next(r->text, first.end).kind;
    return is(first.text, "d") && (second == TEX_LETTER || second == TEX_SYMBOL);
}

static bool starts_term(tex_kind kind)
{
    return (kind >= TEX_NUMBER && kind <= TEX_SYMBOL) || kind == TEX_OPEN || kind == TEX_GROUP ||
           kind >= TEX_FUNCTION;
}

/* The argument is in brackets, or else a run such as "2\pi x". */
static shape read_function(reader *r, slice name)
{
    size_t start = r->out->len;
    slice written;
    say_as(r, "function", name);
    if (accept(r, TEX_LOWER)) {
        size_t base = r->out->len;
        read_argument(r, &written);
        join(r, is(name, "log") ? "base" : "index", start, base);
    }
    if (accept(r, TEX_RAISE))
        read_power(r, start, true);
    size_t second = r->out->len;
    if (peek(r).kind == TEX_OPEN) {
        take(r);
        mark_last_operand(r, second, read_bracketed(r, &written));
    } else if (starts_term(peek(r).kind) || (peek(r).kind == TEX_BAR && !r->in_bars)) {
        shape last = read_term(r, false);
        for (tex_kind next; !last.is_open && !is_differential(r) &&
                            ((next = peek(r).kind) == TEX_LETTER || next == TEX_SYMBOL);)
            last = read_term(r, false);
    } else {
        return one_term;
    }
    join(r, "apply", start, second);
    if (is_suffix(peek(r).kind))
        add_pause(r, ',');
    return open_term;
}

/* What it applies to is simply what follows. */
static shape read_operator(reader *r, tex_token token)
{
    slice bounds[2] = {{0}, {0}};
    for (tex_kind next; (next = peek(r).kind) == TEX_LOWER || next == TEX_RAISE;) {
        take(r);
        bounds[next == TEX_RAISE] = tex_raw_argument(r->text, &r->pos);
    }
    size_t starts[3] = {r->out->len};
    size_t n = 1;
    say_as(r, token.kind == TEX_BIG ? "sign" : "function", token.text);
    r->in_bound = true;
    r->in_limit = token.kind == TEX_LIMIT;
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        if (bounds[i].len) {
            starts[n++] = r->out->len;
            read_inside(r, bounds[i]);
        }
    }
    const char *key = n == 1 ? "unbounded" : n == 3 ? "bounds" : r->in_limit ? "limit" : "bound";
    r->in_bound = r->in_limit = false;
    fill(r, key, slice_of(""), starts, n);
    return (shape){0};
}

static void read_environment(reader *r)
{
    slice name = tex_raw_argument(r->text, &r->pos);
    if (is(name, "array"))
        tex_raw_argument(r->text, &r->pos);
    slice words = phrase_for(r->voice.book, "environment", name);
    say(r, words.at ? words : slice_of(""));
    r->in_matrix = !slice_starts_with(name, "align") && !is(name, "split") && !is(name, "eqnarray");
}

/* ---- Terms ---- */

static shape read_construct(reader *r, tex_token token)
{
    size_t start = r->out->len;
    slice written;
    shape inside;
    switch (token.kind) {
    case TEX_OPEN:
        inside = read_bracketed(r, &written);
        return close_brackets(r, start, inside, token.text, written);
    case TEX_GROUP:
        r->pos--;
        return read_inside(r, tex_raw_argument(r->text, &r->pos));
    case TEX_BAR:
        return read_bars(r, token.text);
    case TEX_FRACTION:
        return read_fraction(r);
    case TEX_BINOMIAL:
        return read_binomial(r);
    case TEX_ROOT:
        return read_root(r);
    case TEX_NAME:
        return read_function(r, slice_trim(tex_raw_argument(r->text, &r->pos)));
    case TEX_FUNCTION:
        return read_function(r, token.text);
    case TEX_ACCENT:
        read_argument(r, &written);
        fill(r, "accent", token.text, &start, 1);
        return one_term;
    default:
        return read_operator(r, token);
    }
}

static shape read_atom(reader *r)
{
    tex_kind kind = peek(r).kind;
    if (kind == TEX_END || kind == TEX_CLOSE || kind == TEX_GROUP_END)
        return one_term;
    tex_token token = take(r);
    if (kind == TEX_NUMBER) {
        say_number(r, token.text);
    } else if (kind == TEX_LETTER || kind == TEX_WORD || kind == TEX_MONEY) {
        say(r, token.text);
        if (kind == TEX_MONEY && peek(r).kind == TEX_NUMBER)
            add_digits(r, take(r).text);
    } else if (kind == TEX_TEXT) {
        read_text(r);
        return (shape){0};
    } else if (kind == TEX_SET) {
        slice name = tex_raw_argument(r->text, &r->pos);
        slice words = phrase_for(r->voice.book, "numbers", name);
        if (words.at && peek(r).kind != TEX_RAISE)
            say(r, words);
        else if (r->depth < LIMIT_FORMULA_DEPTH)
            read_inside(r, name);
    } else if (kind == TEX_BEGIN) {
        read_environment(r);
        return (shape){0};
    } else if (kind < TEX_FUNCTION && kind != TEX_OPEN && kind != TEX_GROUP && kind != TEX_BAR) {
        say_as(r, "sign", token.text);
    } else if (r->depth < LIMIT_FORMULA_DEPTH) {
        r->depth++;
        shape s = read_construct(r, token);
        r->depth--;
        return s;
    } else if (kind != TEX_GROUP) {
        say(r, token.text);
    }
    return one_term;
}

/* "f(x + h)" and "v(t)" are values of functions, and "n(n + 1)" is a product. */
static shape read_call(reader *r, size_t start, bool is_function)
{
    slice opener = take(r).text;
    slice closer;
    size_t second = r->out->len;
    shape inside = read_bracketed(r, &closer);
    if (is_function || inside.is_relation || inside.is_list ||
        (!inside.is_sum && !is_suffix(peek(r).kind))) {
        mark_last_operand(r, second, inside);
        join(r, "apply", start, second);
        if (is_suffix(peek(r).kind))
            add_pause(r, ',');
        return read_suffixes(r, start, open_term, false);
    }
    shape s = read_suffixes(r, second, close_brackets(r, second, inside, opener, closer), false);
    size_t starts[3] = {start, second, r->out->len};
    say_as(r, "sign", slice_of("×"));
    phrase_fill(r->out, slice_of("{1} {3} {2}"), starts, 3);
    s.n_terms = 2;
    return s;
}

static shape read_term(reader *r, bool follows_term)
{
    tex_token token = peek(r);
    tex_kind kind = token.kind;
    if (follows_term && (kind == TEX_NUMBER || kind == TEX_OPEN || kind == TEX_BAR ||
                         (kind >= TEX_LIMIT && kind <= TEX_ROOT)))
        say_as(r, "sign", slice_of("×"));
    size_t start = r->out->len;
    if (kind == TEX_NUMBER) {
        size_t pos = r->pos;
        r->pos = token.end;
        if (r->depth < LIMIT_FORMULA_DEPTH && read_mixed_number(r, token.text))
            return (shape){.n_terms = 1, .is_closed = true};
        r->pos = pos;
    }
    bool is_function = kind == TEX_LETTER && strchr("fghFGO", *token.text.at);
    shape s = is_suffix(kind) ? one_term : read_atom(r);
    if (is_suffix(peek(r).kind) && (kind == TEX_FRACTION || s.is_sum))
        wrap(r, "group", start);
    s = read_suffixes(r, start, s, is_function);
    bool may_call = kind == TEX_LETTER || kind == TEX_WORD || kind == TEX_SET ||
                    kind == TEX_ACCENT || (kind == TEX_SYMBOL && !is(token.text, "π"));
    if (may_call && !s.is_open && is(peek(r).text, "(") && r->depth < LIMIT_FORMULA_DEPTH)
        return read_call(r, start, is_function);
    return s;
}

/* Reads a sign between terms, if one comes next. */
static bool read_link(reader *r, shape last, shape *whole)
{
    tex_token token = peek(r);
    if (token.kind == TEX_BAR && last.n_terms && !has_partner(r))
        token = (tex_token){TEX_RELATION, slice_of("∣"), token.end};
    if (is(token.text, ":") && tex_next(r->text, token.end).kind == TEX_NUMBER &&
        phrase_for(r->voice.book, "sign", slice_of("∶")).at)
        token.text = slice_of("∶"); /* a ratio */
    if (token.kind == TEX_PAUSE || token.kind == TEX_CELL) {
        whole->is_list = true;
        if (token.kind == TEX_PAUSE || r->in_matrix)
            add_pause(r, token.kind == TEX_CELL ? ',' : *token.text.at);
    } else if (token.kind >= TEX_ADDS && token.kind <= TEX_RELATION) {
        if (last.is_open && token.kind != TEX_RELATION)
            add_pause(r, ',');
        whole->is_sum |= token.kind == TEX_ADDS && whole->n_terms;
        whole->is_relation |= token.kind == TEX_RELATION;
        whole->n_terms += token.kind == TEX_ADDS;
        if (token.kind == TEX_ADDS && !last.n_terms)
            say_first_sign(r, token.text);
        else
            say_as(r, r->in_limit && is(token.text, "→") ? "approaches" : "sign", token.text);
    } else {
        return false;
    }
    r->pos = token.end;
    return true;
}

static shape read_sequence(reader *r)
{
    shape whole = {0};
    shape last = {0};
    for (tex_token token; (token = peek(r)).kind != TEX_END;) {
        bool closes = token.kind == TEX_CLOSE || token.kind == TEX_GROUP_END;
        if ((token.kind == TEX_CLOSE && r->in_brackets) ||
            (token.kind == TEX_BAR && r->in_bars && last.n_terms))
            break;
        if (closes) {
            take(r);
        } else if (read_link(r, last, &whole)) {
            last = (shape){0};
        } else {
            bool is_factor = token.kind == TEX_LETTER || token.kind == TEX_SYMBOL ||
                             token.kind == TEX_FUNCTION || token.kind == TEX_ACCENT;
            if (is_factor && (last.is_open || last.is_closed) && !is_differential(r))
                say_as(r, "sign", slice_of("×"));
            last = read_term(r, last.n_terms);
            whole.n_terms += last.n_terms;
            whole.is_sum |= last.is_sum;
        }
    }
    whole.is_open = last.is_open;
    return whole;
}

/* NOLINTEND(misc-no-recursion) */

void tex_say(tex_voice voice, slice formula, buf *out)
{
    reader r = {.voice = voice, .text = formula, .out = out};
    read_sequence(&r);
    size_t n = 0;
    for (size_t i = 0; i < out->len; i++) {
        char byte = out->at[i];
        while (n && strchr(",;.", byte) && strchr(" ,", out->at[n - 1]))
            n--;
        if (byte != ' ' || (n && out->at[n - 1] != ' '))
            out->at[n++] = byte;
    }
    while (n && strchr(" ,;", out->at[n - 1]))
        n--;
    out->len = n;
}
