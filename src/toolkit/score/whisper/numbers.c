/* Number words to digits as Whisper does it: words that cannot be added are glued together, so
 * "twenty twenty" is 2020, and so is "ten, twenty" 1020. Its numbers have any length, so they are
 * worked on as digits. */
#include <unicode/uchar.h>

#include "core/text/limit.h"
#include "toolkit/score/compare/spaces.h"
#include "toolkit/score/scorer.h"

/* A word, by its row in [whisper-numbers]: a role, a value, and an ending or a sign. */
typedef struct number_word {
    char role; /* 0 for any other word, '#' for digits */
    unsigned value;
    slice text, rest;
} number_word;

/* The number that is being gathered. */
typedef struct figure {
    buf *out, *digits;
    slice sign;
    bool is_sum; /* a whole number that can be added to; other digits can only be glued to */
} figure;

/* Digits of any script, with at most one point. */
static bool is_decimal(slice text)
{
    size_t n_points = 0;
    for (size_t pos = 0; pos < text.len;) {
        int32_t c = utf8_next(text.at, &pos);
        if (c == '.' ? n_points++ > 0 : !u_isdigit(c))
            return false;
    }
    return text.len > n_points;
}

static number_word next_word(const equivalents *e, slice *rest)
{
    number_word w = {0};
    if (!spaces_next_word(rest, &w.text))
        return w;
    const equivalent *row = equivalents_find(e, SECTION_WHISPER_NUMBERS, w.text);
    if (row) {
        w.rest = key_set_at(&e->texts, row->to);
        w.role = *w.rest.at;
        for (w.rest.at++, w.rest.len--; w.rest.len && byte_is_digit(*w.rest.at);
             w.rest.at++, w.rest.len--)
            w.value = w.value * 10 + (unsigned)(*w.rest.at - '0');
        return w;
    }
    size_t n_sign = 0;
    if (u_charType(utf8_next(w.text.at, &n_sign)) != U_CURRENCY_SYMBOL)
        n_sign = 0;
    slice digits = {w.text.at + n_sign, w.text.len - n_sign};
    if (is_decimal(digits) && *digits.at != '.' && digits.at[digits.len - 1] != '.')
        w = (number_word){.role = '#', .text = w.text, .rest = {w.text.at, n_sign}};
    return w;
}

/* A sign waits for whatever is written next, be it no number. */
static void write_word(figure *f, slice word, slice ending)
{
    buf_add(f->out, " ", f->out->len > 0);
    buf_add(f->out, f->sign.at, f->sign.len);
    buf_add(f->out, word.at, word.len);
    buf_add(f->out, ending.at, ending.len);
    f->sign.len = 0;
}

static void finish(figure *f, slice ending)
{
    if (f->digits->len)
        write_word(f, buf_slice(f->digits), ending);
    f->digits->len = 0;
}

static bool is_zero(const figure *f)
{
    return f->is_sum && slice_equals(buf_slice(f->digits), slice_of("0"));
}

/* As for "oh" and "point", before which a lone 0 is lost. */
static void glue(figure *f, char digit)
{
    f->digits->len -= is_zero(f);
    buf_add_byte(f->digits, digit);
    f->is_sum = false;
}

static size_t final_zeros(slice digits, size_t most)
{
    size_t n = 0;
    while (n < most && n < digits.len && digits.at[digits.len - n - 1] == '0')
        n++;
    return n;
}

/* Makes a sum of the digits times a power of ten. False if that is no whole number. */
static bool make_sum(figure *f, size_t n_zeros)
{
    slice text = buf_slice(f->digits);
    size_t n_places = 0;
    bool is_fraction = false;
    if (!is_decimal(text))
        return false;
    for (size_t pos = 0; pos < text.len;) {
        int32_t c = utf8_next(text.at, &pos);
        if (is_fraction && ++n_places > n_zeros && u_charDigitValue(c))
            return false;
        is_fraction |= c == '.';
    }
    f->digits->len = 0;
    for (size_t pos = 0, n_left = SIZE_MAX; pos < text.len && n_left; n_left--) {
        int32_t c = utf8_next(text.at, &pos);
        if (c == '.')
            n_left = n_zeros + 1;
        else if (f->digits->len || u_charDigitValue(c))
            f->digits->at[f->digits->len++] = (char)('0' + u_charDigitValue(c));
    }
    for (; f->digits->len && n_places < n_zeros; n_places++)
        buf_add_byte(f->digits, '0');
    buf_add(f->digits, "0", !f->digits->len);
    return f->is_sum = true;
}

static void add_small(figure *f, number_word w, number_word before)
{
    size_t width = w.value < 10 ? 1 : 2;
    bool follows_number = before.role == 'n' && !before.rest.len;
    if (!f->digits->len)
        f->is_sum = true;
    else if (!f->is_sum)
        f->digits->len -= follows_number && before.value >= 20 && width == 1;
    else if ((follows_number && before.value < 20 && w.value < 20) ||
             (!is_zero(f) && final_zeros(buf_slice(f->digits), width) < width))
        f->is_sum = false;
    else
        f->digits->len -= is_zero(f) ? 1 : width;
    buf_printf(f->digits, "%u", w.value);
}

/* Only the last three digits of a sum are multiplied: "two thousand five hundred". */
static void multiply_sum(buf *digits, size_t n_zeros)
{
    unsigned carry = 0;
    for (size_t i = digits->len > 3 ? digits->len - 3 : 0; i < digits->len; i++) {
        carry = carry * 10 + (unsigned)(digits->at[i] - '0');
        digits->at[i] = '0';
    }
    for (size_t place = 0; carry && buf_reserve(digits, 1); place++) {
        if (place == digits->len) {
            memmove(digits->at + 1, digits->at, digits->len++);
            *digits->at = '0';
        }
        if (place < n_zeros)
            continue;
        char *digit = &digits->at[digits->len - place - 1];
        carry += (unsigned)(*digit - '0');
        *digit = (char)('0' + carry % 10);
        carry /= 10;
    }
}

static void multiply(figure *f, size_t n_zeros)
{
    if (f->digits->len && f->is_sum) {
        multiply_sum(f->digits, n_zeros);
    } else if (!make_sum(f, n_zeros)) {
        finish(f, slice_of(""));
        buf_add_byte(f->digits, '1');
        make_sum(f, n_zeros);
    }
}

static void add_digits(figure *f, number_word w)
{
    bool follows_point = f->digits->len && f->digits->at[f->digits->len - 1] == '.';
    if (!follows_point)
        finish(f, slice_of(""));
    f->sign = w.rest.len ? w.rest : f->sign;
    buf_add(f->digits, w.text.at + w.rest.len, w.text.len - w.rest.len);
    f->is_sum = !follows_point && make_sum(f, 0);
}

/* Takes a word that means something only beside a number. False if it stands as it is. */
static bool take_helper(figure *f, number_word before, number_word w, number_word next, bool *skips)
{
    bool goes_on = next.role && !(next.role == '#' && next.rest.len);
    bool is_cardinal = goes_on && !next.rest.len && (next.role == 'n' || next.role == '0');
    if (w.role == '-' && goes_on) {
        finish(f, slice_of(""));
        f->sign = w.rest;
    } else if (w.role == '$' && f->digits->len) {
        f->sign = w.rest;
        finish(f, slice_of(""));
    } else if (f->digits->len &&
               (w.role == '%' || (*skips = w.role == '/' && slice_equals(next.text, w.rest)))) {
        finish(f, slice_of("%"));
    } else if (w.role == '.' && goes_on) {
        if (is_cardinal || next.role == '#')
            glue(f, '.');
    } else if (w.role == 'x' && is_cardinal && next.value < 20) {
        for (unsigned i = 0; i < w.value; i++) {
            if (next.value >= 10)
                glue(f, '1');
            glue(f, (char)('0' + next.value % 10));
        }
        *skips = true;
    } else {
        return w.role == '&' && goes_on && before.role == '*' && !before.rest.len;
    }
    return true;
}

void whisper_write_numbers(const equivalents *e, slice words, buf *scratch, buf *out)
{
    figure f = {.out = out, .digits = scratch};
    number_word before = {0};
    number_word next = next_word(e, &words);
    buf_clear(scratch);
    for (bool skips = false; next.text.len;) {
        number_word w = next;
        next = next_word(e, &words);
        if (scratch->len > LIMIT_WHISPER_DIGITS)
            finish(&f, slice_of(""));
        if (skips) {
            skips = false;
        } else if (w.role == '0') {
            glue(&f, '0');
        } else if (w.role == '#') {
            add_digits(&f, w);
        } else if (w.role == 'n' || w.role == '*') {
            if (w.role == 'n')
                add_small(&f, w, before);
            else
                multiply(&f, w.value);
            if (w.rest.len)
                finish(&f, w.rest);
        } else if (!take_helper(&f, before, w, next, &skips)) {
            finish(&f, slice_of(""));
            write_word(&f, w.text, slice_of(""));
        }
        before = w;
    }
    finish(&f, slice_of(""));
    out->failed |= scratch->failed;
}
