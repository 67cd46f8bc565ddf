/* Cutting a phrase into words and trigrams. */
#include "toolkit/match/phrase.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "core/text/utf8.h"

enum { MAX_EXPANSION = 32 }; /* U+FDFA, the longest, has 18 characters */

static const uint64_t WORD_SEED = 0xCBF29CE484222325U;
static const uint64_t GRAM_SEED = 0x84222325CBF29CE4U;

static uint64_t hash_on(uint64_t hash, const int32_t *chars, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        hash = (hash ^ (uint32_t)chars[i]) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 29;
    }
    return hash;
}

/* The accents of Latin, Greek and Cyrillic, and the vowel points of Hebrew and Arabic. */
static bool is_optional_mark(int32_t c)
{
    return c >= 0x300 && c < 0x700 && utf8proc_category(c) == UTF8PROC_CATEGORY_MN;
}

static bool fold(phrase *p, slice text)
{
    p->chars.n = 0;
    for (size_t pos = 0; pos < text.len;) {
        if (!VEC_RESERVE(p->chars, p->chars.n + MAX_EXPANSION))
            return false;
        int32_t c = utf8_next(text.at, &pos);
        int32_t *out = p->chars.at + p->chars.n;
        utf8proc_ssize_t n = 1;
        if (c < 0x80)
            *out = c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
        else
            n = utf8proc_decompose_char(
                c, out, MAX_EXPANSION,
                UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE, NULL);
        for (utf8proc_ssize_t i = 0; i < n; i++)
            if (!is_optional_mark(out[i]) && out[i] != '\'' && out[i] != 0x2019)
                p->chars.at[p->chars.n++] = out[i];
    }
    return true;
}

static bool is_in_word(int32_t c)
{
    utf8proc_category_t category = utf8proc_category(c);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
}

/* A Han character counts as a word, so that neighbours give the bigrams that suit Chinese. */
static bool is_ideograph(int32_t c)
{
    return (c >= 0x3400 && c < 0xA000) || (c >= 0x20000 && c < 0x40000);
}

static size_t word_end(const phrase *p, size_t start)
{
    const int32_t *s = p->chars.at;
    size_t end = start + 1;
    while (!is_ideograph(s[start]) && end < p->chars.n && is_in_word(s[end]) &&
           !is_ideograph(s[end]))
        end++;
    /* "C++" and "C#" are not "C". */
    size_t signs_end = end;
    while (end == start + 1 && signs_end < p->chars.n &&
           (s[signs_end] == '+' || s[signs_end] == '#'))
        signs_end++;
    return signs_end < p->chars.n && is_in_word(s[signs_end]) ? end : signs_end;
}

static bool starts_aside(const phrase *p, size_t i)
{
    int32_t c = p->chars.at[i];
    if (utf8proc_category(c) == UTF8PROC_CATEGORY_PD)
        return p->chars.at[i - 1] == ' ' || (i + 1 < p->chars.n && p->chars.at[i + 1] == ' ');
    return utf8proc_category(c) == UTF8PROC_CATEGORY_PS || c == ',' || c == '|' || c == '@';
}

bool phrase_read(phrase *p, slice text)
{
    p->words.n = 0;
    if (!fold(p, text))
        return false;
    bool is_aside = false;
    uint64_t before = 0;
    for (size_t i = 0; i < p->chars.n;) {
        const int32_t *s = p->chars.at + i;
        if (!is_in_word(*s)) {
            bool starts = p->words.n && starts_aside(p, i);
            is_aside |= starts;
            before = starts || (*s != ' ' && *s != '-') ? 0 : before;
            i++;
            continue;
        }
        size_t n = word_end(p, i) - i;
        phrase_word word = {hash_on(WORD_SEED, s, n), before ? hash_on(before, s, n) : 0,
                            (uint32_t)i, (uint32_t)n, is_aside};
        if (!VEC_PUSH(p->words, word))
            return false;
        before = word.hash;
        i += n;
    }
    return true;
}

static int compare_hashes(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a;
    uint64_t y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* Two spaces stand before the word and one after it, since the start of a word says most. */
bool phrase_find_grams(phrase *p, const phrase_word *word)
{
    size_t n = word->n_chars + 1;
    if (!VEC_RESERVE(p->grams, n))
        return false;
    int32_t window[3] = {' ', ' ', ' '};
    for (size_t i = 0; i < n; i++) {
        window[0] = window[1];
        window[1] = window[2];
        window[2] = i < word->n_chars ? p->chars.at[word->start + i] : ' ';
        p->grams.at[i] = hash_on(GRAM_SEED, window, COUNT_OF(window));
    }
    qsort(p->grams.at, n, sizeof *p->grams.at, compare_hashes);
    p->grams.n = 1;
    for (size_t i = 1; i < n; i++)
        if (p->grams.at[i] != p->grams.at[p->grams.n - 1])
            p->grams.at[p->grams.n++] = p->grams.at[i];
    return true;
}

void phrase_free(phrase *p)
{
    VEC_FREE(p->chars);
    VEC_FREE(p->words);
    VEC_FREE(p->grams);
}
