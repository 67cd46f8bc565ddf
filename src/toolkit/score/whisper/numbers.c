/* Number words to digits as Whisper does it: words that cannot be added are glued together, so
 * "twenty twenty" is 2020, and so is "ten, twenty" 1020. */
#include <inttypes.h>
#include <stdio.h>

#include "toolkit/score/compare/spaces.h"
#include "toolkit/score/scorer.h"

enum { MAX_FIGURE_BYTES = 64 };

/* A word, by its row in [whisper-numbers]: a role, then a value and an ending, or a sign. */
typedef struct number_word {
    char role; /* 0 for any other word, '#' for digits */
    uint64_t value;
    slice text, rest;
} number_word;

/* The number that is being gathered: glued digits, and then a sum that can still grow. */
typedef struct figure {
    const equivalents *table;
    buf *out;
    slice sign;
    char glued[MAX_FIGURE_BYTES + 24];
    size_t n_glued;
    uint64_t sum;
    bool has_sum;
} figure;

/* The next word. Digits are parted from letters, but for an ending such as "th". */
static number_word next_word(const equivalents *e, slice *rest)
{
    number_word w = {.text = {rest->at, 0}};
    if (!spaces_next_word(rest, &w.text))
        return w;
    size_t len = 1;
    for (; len < w.text.len; len++) {
        const char *at = w.text.at + len;
        if ((byte_is_digit(*at) && at[-1] >= 'a' && at[-1] <= 'z') ||
            (byte_is_digit(at[-1]) && *at >= 'a' && *at <= 'z' &&
             !equivalents_find(e, SECTION_WHISPER_WORDS, (slice){at, w.text.len - len})))
            break;
    }
    *rest = (slice){w.text.at + len, rest->len + w.text.len - len};
    w.text.len = len;
    const equivalent *row = equivalents_find(e, SECTION_WHISPER_NUMBERS, w.text);
    if (row) {
        w.rest = key_set_at(&e->texts, row->to);
        w.role = *w.rest.at;
        for (w.rest.at++, w.rest.len--; w.rest.len && byte_is_digit(*w.rest.at);
             w.rest.at++, w.rest.len--)
            w.value = w.value * 10 + (uint64_t)(*w.rest.at - '0');
    } else if (byte_is_digit(w.text.at[len - 1]) && len < MAX_FIGURE_BYTES) {
        w.role = '#';
    }
    return w;
}

static bool is_empty(const figure *f)
{
    return !f->n_glued && !f->has_sum;
}

static void glue(figure *f, slice text)
{
    if (f->has_sum)
        f->n_glued += (size_t)snprintf(f->glued + f->n_glued, 24, "%" PRIu64, f->sum);
    f->has_sum = false;
    f->sum = 0;
    if (f->n_glued + text.len > MAX_FIGURE_BYTES) {
        buf_add(f->out, f->glued, f->n_glued);
        f->n_glued = 0;
    }
    memcpy(f->glued + f->n_glued, text.at, text.len);
    f->n_glued += text.len;
}

static void finish(figure *f, slice ending)
{
    if (is_empty(f))
        return;
    glue(f, ending);
    /* A lone 1 is spelled out again, even beside a point: "1.5" is "one.5". */
    bool is_percent = slice_equals(ending, slice_of("%"));
    slice rest = {f->glued, f->n_glued - is_percent};
    buf_add(f->out, f->sign.at, f->sign.len);
    for (slice part; slice_split(&rest, '.', &part);) {
        const equivalent *row = part.len && *part.at == '1'
                                    ? equivalents_find(f->table, SECTION_WHISPER_WORDS, part)
                                    : NULL;
        if (row)
            equivalents_add_text(f->table, row, slice_of(""), f->out);
        else
            buf_add(f->out, part.at, part.len);
        if (rest.at || is_percent)
            buf_add_byte(f->out, rest.at ? '.' : '%');
    }
    buf_add_byte(f->out, ' ');
    *f = (figure){.table = f->table, .out = f->out};
}

static void add_small(figure *f, uint64_t value, bool follows_unit)
{
    uint64_t room = value < 10 ? 10 : 100;
    if (f->has_sum && (follows_unit || !value || !f->sum || f->sum % room))
        glue(f, slice_of(""));
    f->sum += value;
    f->has_sum = true;
}

/* "2.5 million" is multiplied out if that gives a whole number. */
static void multiply(figure *f, uint64_t scale)
{
    if (is_empty(f)) {
        f->sum = scale;
    } else if (!f->n_glued) {
        f->sum += f->sum % 1000 * (scale - 1);
    } else {
        uint64_t digits = 0;
        uint64_t factor = scale;
        glue(f, slice_of(""));
        for (size_t i = 0, is_fraction = 0; i < f->n_glued; i++) {
            factor /= is_fraction ? 10 : 1;
            is_fraction |= f->glued[i] == '.';
            digits =
                byte_is_digit(f->glued[i]) ? digits * 10 + (uint64_t)(f->glued[i] - '0') : digits;
        }
        if (!factor)
            finish(f, slice_of(""));
        f->n_glued = 0;
        f->sum = factor ? digits * factor : scale;
    }
    f->has_sum = true;
}

/* "10.0" is 10. */
static size_t zero_fraction_bytes(slice text)
{
    size_t end = text.len;
    while (end && text.at[end - 1] == '0')
        end--;
    return end > 1 && text.at[end - 1] == '.' && byte_is_digit(text.at[end - 2])
               ? text.len - end + 1
               : 0;
}

static void add_digits(figure *f, slice text)
{
    size_t n_sign = 0;
    while (!byte_is_digit(text.at[n_sign]))
        n_sign++;
    if (!f->n_glued || f->has_sum || f->glued[f->n_glued - 1] != '.') {
        finish(f, slice_of(""));
        f->sign = n_sign ? (slice){text.at, n_sign} : f->sign;
        while (n_sign + 1 < text.len && text.at[n_sign] == '0' && text.at[n_sign + 1] != '.')
            n_sign++;
        text.len -= zero_fraction_bytes(text);
    }
    text = (slice){text.at + n_sign, text.len - n_sign};
    if (f->n_glued || text.len > 15 || memchr(text.at, '.', text.len)) {
        glue(f, text);
        return;
    }
    for (size_t i = 0; i < text.len; i++)
        f->sum = f->sum * 10 + (uint64_t)(text.at[i] - '0');
    f->has_sum = true;
}

static bool is_numeric(number_word w)
{
    return w.role && strchr("n*#", w.role);
}

/* "five dollars and ten cents" is $5.10. */
static void add_cents(figure *f, slice *rest)
{
    slice ahead = *rest;
    uint64_t cents = 0;
    number_word w = next_word(f->table, &ahead);
    if (w.role == '&')
        w = next_word(f->table, &ahead);
    for (; w.role == 'n' && cents < 100; w = next_word(f->table, &ahead))
        cents += w.value;
    if (w.role == '$' && slice_equals(w.rest, slice_of("¢")) && cents && cents < 100) {
        glue(f, (slice){(char[]){'.', (char)('0' + cents / 10), (char)('0' + cents % 10)}, 3});
        *rest = ahead;
    }
}

/* Takes a word that means something only beside a number. False if it stands as it is. */
static bool take_helper(figure *f, number_word before, number_word w, slice *rest)
{
    slice ahead = *rest;
    number_word next = next_word(f->table, &ahead);
    if (w.role == '-' && is_numeric(next)) {
        finish(f, slice_of(""));
        f->sign = w.rest;
    } else if (w.role == '$' && !is_empty(f)) {
        f->sign = w.rest;
        add_cents(f, rest);
        finish(f, slice_of(""));
    } else if (!is_empty(f) &&
               (w.role == '%' || (w.role == '/' && slice_equals(next.text, w.rest)))) {
        *rest = w.role == '/' ? ahead : *rest;
        finish(f, slice_of("%"));
    } else if (w.role == '.' && is_numeric(next)) {
        glue(f, slice_of("."));
    } else if (w.role == 'x' && next.role == 'n' && next.value < 10) {
        for (uint64_t i = 1; i < w.value; i++)
            glue(f, (slice){(char[]){(char)('0' + next.value)}, 1});
    } else if (w.role == '&' && !is_empty(f) && next.role == 'a' &&
               next_word(f->table, &ahead).role == 'h') {
        glue(f, slice_of(".5"));
        *rest = ahead;
    } else {
        return w.role == '&' && before.role == '*' && is_numeric(next);
    }
    return true;
}

void whisper_write_numbers(const equivalents *e, slice words, buf *out)
{
    figure f = {.table = e, .out = out};
    for (number_word w, before = {0}; (w = next_word(e, &words)).text.len; before = w) {
        if (w.role == 'n') {
            add_small(&f, w.value, before.role == 'n' && before.value < 20);
        } else if (w.role == '*') {
            multiply(&f, w.value);
        } else if (w.role == '#') {
            add_digits(&f, w.text);
        } else if (!take_helper(&f, before, w, &words)) {
            finish(&f, slice_of(""));
            buf_add(out, w.text.at, w.text.len);
            buf_add_byte(out, ' ');
        }
        if (is_numeric(w) && w.rest.len)
            finish(&f, w.rest);
    }
    finish(&f, slice_of(""));
}
