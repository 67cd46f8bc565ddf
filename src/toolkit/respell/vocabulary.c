/* Scoring and counting standard words. */
#include "toolkit/respell/vocabulary.h"

#include <math.h>

#include "core/text/utf8.h"

enum { GRAM_LETTERS = 7 };

#define KNOWN_SHARE 0.7 /* of the mix */
#define DISCOUNT 0.85F
#define NEW_LETTER 0.002F

void word_start_add(word_start *w, const respell_model *model, int32_t c)
{
    if (w->share) {
        w->key = key_of(w->key, (uint64_t)c);
        w->share = frozen_get(model->prefixes, w->key);
    }
    for (uint32_t gram = w->gram;; gram = model->grams[gram].shorter) {
        uint32_t longer = model->grams[gram].next_bits >> c % 32 & 1
                              ? frozen_get(model->gram_links, key_of(gram, (uint64_t)c))
                              : 0;
        if (longer && longer < model->n_grams) {
            w->by_letters *= model->grams[longer].chance;
            w->gram = model->grams[longer].backoff > 0 ? longer : model->grams[longer].shorter;
            return;
        }
        w->by_letters *= gram ? model->grams[gram].backoff : NEW_LETTER * NEW_LETTER;
        if (!gram) {
            w->gram = 0;
            return;
        }
    }
}

static float safe_log(double x)
{
    return (float)log(x + 1e-300);
}

float word_start_log(const word_start *w)
{
    return safe_log(KNOWN_SHARE / (1U << 31) * w->share + (1 - KNOWN_SHARE) * w->by_letters);
}

float vocabulary_log(const respell_model *model, slice words, float *by_letters)
{
    float sum = *by_letters = 0;
    for (slice word; slice_split(&words, ' ', &word);) {
        word_start w = WORD_START;
        for (size_t pos = 0; pos < word.len;)
            word_start_add(&w, model, utf8_next(word.at, &pos));
        word_start_add(&w, model, ' ');
        sum += word_start_log(&w);
        *by_letters += safe_log(w.by_letters);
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
