/* Scoring and counting standard words. */
#include "toolkit/respell/vocabulary.h"

#include <math.h>

#include "core/text/utf8.h"

enum { GRAM_LETTERS = 7 };

#define KNOWN_SHARE 0.7 /* of the mix */
#define DISCOUNT 0.85F
#define NEW_LETTER 0.002F

static void back_off(word_start *w, const respell_model *model)
{
    w->by_letters *= model->grams[w->gram].backoff;
    w->gram = model->grams[w->gram].shorter;
}

/* Shortens the word's gram until it may have been seen before this letter. */
static void back_off_for(word_start *w, const respell_model *model, int32_t c)
{
    while (w->gram && !(model->grams[w->gram].next_bits >> c % 32 & 1))
        back_off(w, model);
}

/* The gram that ends with a letter, or 0 if the letter is new. */
static uint32_t find_longer(word_start *w, const respell_model *model, int32_t c)
{
    for (;; back_off(w, model), back_off_for(w, model, c)) {
        uint32_t longer = model->grams[w->gram].next_bits >> c % 32 & 1
                              ? frozen_get(model->gram_links, key_of(w->gram, (uint64_t)c))
                              : 0;
        if (longer && longer < model->n_grams)
            return longer;
        if (!w->gram)
            return 0;
    }
}

static float safe_log(double x)
{
    return (float)log(x + 1e-300);
}

void word_starts_add(const respell_model *model, word_start *const *words, const int32_t *letters,
                     size_t n)
{
    uint32_t longer[MAX_WORDS_ABREAST];
    for (size_t i = 0; i < n; i++) {
        word_start *w = words[i];
        if (w->share)
            frozen_expect(model->prefixes, w->key = key_of(w->key, (uint64_t)letters[i]));
        back_off_for(w, model, letters[i]);
        frozen_expect(model->gram_links, key_of(w->gram, (uint64_t)letters[i]));
    }
    for (size_t i = 0; i < n; i++)
        __builtin_prefetch(&model->grams[longer[i] = find_longer(words[i], model, letters[i])]);
    for (size_t i = 0; i < n; i++)
        if (words[i]->share)
            words[i]->share = frozen_get(model->prefixes, words[i]->key);
    for (size_t i = 0; i < n; i++) {
        const letter_gram *gram = &model->grams[longer[i]];
        words[i]->by_letters *= longer[i] ? gram->chance : NEW_LETTER * NEW_LETTER;
        words[i]->gram = gram->backoff > 0 || !longer[i] ? longer[i] : gram->shorter;
        __builtin_prefetch(&model->grams[longer[i] ? gram->shorter : 0]);
    }
}

float word_start_log(const word_start *w)
{
    return safe_log(KNOWN_SHARE / (1U << 31) * w->share + (1 - KNOWN_SHARE) * w->by_letters);
}

float word_start_letters_log(const word_start *w)
{
    return safe_log(w->by_letters);
}

float vocabulary_log(const respell_model *model, slice words, float *by_letters)
{
    float sum = *by_letters = 0;
    for (slice word; slice_split(&words, ' ', &word);) {
        word_start w = WORD_START;
        for (size_t pos = 0; pos <= word.len;) {
            int32_t c = pos < word.len ? utf8_next(word.at, &pos) : (pos++, ' ');
            word_starts_add(model, &(word_start *){&w}, &c, 1);
        }
        sum += word_start_log(&w);
        *by_letters += word_start_letters_log(&w);
    }
    return sum;
}

/* ---- Counting ---- */

struct counted_gram {
    uint32_t parent, shorter, n_letters;
    uint32_t count;
    uint32_t n_after, n_kinds_after, next_bits;
};

/* A shorter gram is counted only when the longer is new, as Kneser and Ney have it. */
static uint32_t count_gram(vocabulary *v, uint32_t parent, int32_t c)
{
    uint64_t key = key_of(parent, (uint64_t)c);
    uint32_t gram = tally_get(&v->links, key);
    if (!gram) {
        struct counted_gram fresh = {.parent = parent,
                                     .shorter =
                                         parent ? count_gram(v, v->grams.at[parent].shorter, c) : 0,
                                     .n_letters = v->grams.at[parent].n_letters + 1};
        gram = (uint32_t)v->grams.n;
        if (!VEC_PUSH(v->grams, fresh)) {
            v->failed = true;
            return 0;
        }
        *tally_at(&v->links, key) = gram;
        v->grams.at[parent].n_kinds_after++;
        v->grams.at[parent].next_bits |= 1U << c % 32;
    }
    v->grams.at[gram].count++;
    v->grams.at[parent].n_after++;
    return v->grams.at[gram].n_letters < GRAM_LETTERS ? gram : v->grams.at[gram].shorter;
}

static bool begin(vocabulary *v)
{
    if (!v->grams.n && VEC_PUSH(v->grams, (struct counted_gram){0}))
        count_gram(v, 0, ' ');
    v->failed |= v->grams.n < 2;
    return !v->failed;
}

void vocabulary_add(vocabulary *v, slice word, double share, bool is_model)
{
    uint64_t key = 0;
    uint32_t gram = 1;
    for (size_t pos = 0; begin(v) && pos <= word.len;) {
        int32_t c = pos < word.len ? utf8_next(word.at, &pos) : (pos++, ' ');
        key = key_of(key, (uint64_t)c);
        *tally_at(&v->prefixes, key) += (uint32_t)(share * (1U << 31)) + 1;
        if (is_model)
            gram = count_gram(v, gram, c);
    }
}

static float backoff_of(const struct counted_gram *gram)
{
    return gram->n_after ? DISCOUNT * (float)gram->n_kinds_after / (float)gram->n_after : 0;
}

void vocabulary_finish(vocabulary *v, buf *sections)
{
    buf *out = &sections[RESPELL_GRAMS];
    buf_clear(out);
    if (begin(v) && buf_reserve(out, v->grams.n * sizeof(letter_gram))) {
        letter_gram *grams = (letter_gram *)out->at;
        out->len = v->grams.n * sizeof *grams;
        grams[0] = (letter_gram){NEW_LETTER, 1, 0, v->grams.at[0].next_bits};
        for (size_t i = 1; i < v->grams.n; i++) {
            const struct counted_gram *gram = &v->grams.at[i], *parent = &v->grams.at[gram->parent];
            grams[i] = (letter_gram){((float)gram->count - DISCOUNT) / (float)parent->n_after +
                                         backoff_of(parent) * grams[gram->shorter].chance,
                                     backoff_of(gram), gram->shorter, gram->next_bits};
        }
    }
    out->failed |= v->failed;
    tally_freeze(&v->prefixes, &sections[RESPELL_PREFIXES]);
    tally_freeze(&v->links, &sections[RESPELL_GRAM_LINKS]);
    tally_free(&v->prefixes);
    tally_free(&v->links);
    VEC_FREE(v->grams);
}
