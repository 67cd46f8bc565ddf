/* Finding the stretches of a sentence, and choosing among them. */
#include "toolkit/respell/speller.h"

#include <math.h>

#include "toolkit/respell/clues.h"

#define MIN_BY_GAPS 0.003F /* a less likely run of tokens is not tried as one word */
#define MIN_CHANCE 0.002F  /* nor is it ranked, once the vocabulary has had its say */

static float chance_of_closing(const speller *s, size_t i)
{
    clues c;
    list_item labels[CHOOSER_MAX_LABELS];
    clues_of_gap(s->p, i, &c);
    chooser_expect(s->model, &c);
    size_t n = chooser_ask(s->model, respell_list(s->model, c.keys[0]), &c, labels);
    for (size_t k = 0; k < n; k++)
        if (labels[k].label == GAP_CLOSES)
            return fminf(labels[k].weight, 0.99F);
    return 0;
}

static bool add_stretch(speller *s, size_t first, size_t end, float by_gaps)
{
    buf_clear(&s->raw);
    passage_add(&s->raw, s->p, first, end);
    stretch st = {.first = (uint32_t)first, .end = (uint32_t)end, .by_gaps = by_gaps};
    st.set = candidates_find(&s->store, s->model, buf_slice(&s->raw));
    return !s->raw.failed && !s->store.failed && VEC_PUSH(s->stretches, st);
}

static bool find_stretches(speller *s)
{
    place *places = s->places.at;
    for (size_t i = 1; i < s->p.n; i++)
        if (s->model->settings.joins_often ||
            respell_count(s->model, key_of(KEY_JOINS, s->p.at[i - 1].key)) > 0)
            places[i].closes = chance_of_closing(s, i);
    for (size_t first = 0; first < s->p.n; first++) {
        places[first].alone = (uint32_t)s->stretches.n;
        float so_far = 1 - places[first].closes;
        for (size_t end = first + 1; end <= first + LIMIT_RESPELL_JOINED_TOKENS; end++) {
            float by_gaps = so_far * (1 - places[end].closes);
            if ((end == first + 1 || by_gaps >= MIN_BY_GAPS) &&
                !add_stretch(s, first, end, by_gaps))
                return false;
            if (!((so_far *= places[end].closes) >= MIN_BY_GAPS))
                break;
        }
    }
    places[s->p.n].alone = (uint32_t)s->stretches.n;
    return true;
}

static double log_sum(double a, double b)
{
    return a == -INFINITY ? b : fmax(a, b) + log1p(exp(-fabs(a - b)));
}

static double log_weight(const speller *s, const stretch *st)
{
    return speller_set(s, st)->weight + logf(st->by_gaps / (1 - s->places.at[st->first].closes));
}

/* The forward-backward sums over all ways to cut the sentence. */
static void weigh_stretches(speller *s)
{
    place *places = s->places.at;
    if (s->stretches.n == s->p.n) {
        VEC_EACH (st, s->stretches)
            st->chance = 1;
        return;
    }
    for (size_t i = 0; i < s->p.n; i++)
        places[i + 1].forward = places[i].backward = -INFINITY;
    VEC_EACH (st, s->stretches)
        places[st->end].forward =
            log_sum(places[st->end].forward, places[st->first].forward + log_weight(s, st));
    for (size_t i = s->stretches.n; i-- > 0;) {
        stretch *st = &s->stretches.at[i];
        double onward = log_weight(s, st) + places[st->end].backward;
        places[st->first].backward = log_sum(places[st->first].backward, onward);
        st->chance = (float)exp(places[st->first].forward + onward - places[s->p.n].forward);
    }
}

/* Chooses the stretches that get the most tokens right, by their own confidence. */
static void choose_stretches(speller *s)
{
    place *places = s->places.at;
    for (uint32_t i = 0; i < s->stretches.n; i++) {
        const stretch *st = &s->stretches.at[i];
        place *to = &places[st->end];
        bool is_alone = st->end == st->first + 1;
        float worth = places[st->first].best_worth + st->confidence * (float)(st->end - st->first);
        if (is_alone ? !(worth < to->best_worth) : st->confidence > 0 && worth > to->best_worth) {
            to->best_worth = worth;
            to->best_stretch = i;
        }
    }
    s->chosen.n = 0;
    for (size_t at = s->p.n; at; at = s->stretches.at[places[at].best_stretch].first)
        s->chosen.n++;
    for (size_t at = s->p.n, i = s->chosen.n; at; at = s->stretches.at[s->chosen.at[i]].first) {
        s->chosen.at[--i] = places[at].best_stretch;
    }
    for (size_t i = 0; i <= s->p.n; i++)
        places[i].best_worth = 0;
}

/* A first guess gives each word its neighbours, and tells how noisy the text around it is. */
static void guess(speller *s)
{
    VEC_EACH (st, s->stretches) {
        st->choice = speller_set(s, st)->likeliest;
        st->confidence = st->chance;
    }
    choose_stretches(s);
    VEC_EACH (chosen, s->chosen) {
        const stretch *st = &s->stretches.at[*chosen];
        const candidate *c = speller_candidate(s, st, st->choice);
        for (size_t i = st->first; i < st->end; i++) {
            s->places.at[i].first_word = c->first_word;
            s->places.at[i + 1].last_word = c->last_word;
        }
    }
    counted_key edge = {0, respell_count(s->model, key_of(KEY_WORD, 0))};
    s->places.at[0].last_word = s->places.at[s->p.n].first_word = edge;
    for (size_t i = 0; i < s->p.n; i++) {
        const stretch *alone = &s->stretches.at[s->places.at[i].alone];
        if (s->p.at[i].kind == TOKEN_BLANK && !alone->choice) {
            s->places.at[i].first_word = s->places.at[i + 1].first_word;
            s->places.at[i + 1].last_word = s->places.at[i].last_word;
        }
        const float *f = speller_candidate(s, alone, 0)->features;
        struct surroundings sums = s->places.at[i].before;
        if (s->p.at[i].kind == TOKEN_WORD) {
            sums.n_words++;
            sums.changed += 1 - f[F_PRIOR];
            sums.surely_changed += (float)(f[F_PRIOR] < 0.02F && f[F_AS_WORD] + f[F_LISTED] == 0);
            sums.letters += f[F_LETTERS];
            sums.capitals += (float)s->p.at[i].has_capital;
        }
        s->places.at[i + 1].before = sums;
    }
}

bool speller_read(speller *s, const respell_model *model, passage p)
{
    if (s->model != model || s->store.failed || s->store.candidates.n > LIMIT_RESPELL_CANDIDATES ||
        s->store.texts.len > 32 * (size_t)LIMIT_RESPELL_CANDIDATES)
        candidates_clear(&s->store);
    s->model = model;
    s->p = p;
    s->stretches.n = 0;
    if (!VEC_RESERVE(s->places, p.n + 1) || !VEC_RESERVE(s->chosen, p.n + 1))
        return false;
    memset(s->places.at, 0, (p.n + 1) * sizeof *s->places.at);
    if (!find_stretches(s))
        return false;
    weigh_stretches(s);
    guess(s);
    return true;
}

bool speller_is_open(const speller *s, const stretch *st)
{
    if (st->end > st->first + 1)
        return speller_set(s, st)->n > 1 && st->chance >= MIN_CHANCE;
    return speller_set(s, st)->n > 1 || st->chance < 1 - MIN_CHANCE;
}

static bool is_protected(const speller *s, const stretch *st, const speller_policy *policy)
{
    for (size_t i = st->first; i < st->end; i++)
        if (tally_get(&policy->protected_words, key_of(KEY_RAW, s->p.at[i].key)))
            return true;
    return false;
}

/* An unwanted change leaves the word alone: it does not make way for the second best. */
static void rank(const speller *s, stretch *st, const speller_policy *policy)
{
    bool is_alone = st->end == st->first + 1;
    st->choice = 0;
    st->confidence = is_alone ? 1 : -1;
    if (!speller_is_open(s, st) || is_protected(s, st, policy))
        return;
    float rows[MAX_CANDIDATES][N_FEATURES], chances[MAX_CANDIDATES] = {0};
    uint32_t n = speller_set(s, st)->n, best = 0;
    speller_describe(s, st, rows);
    for (uint32_t i = 0; i < n; i++)
        chances[i] = forest_score(s->model->trees, rows[i]);
    forest_chances(chances, n);
    for (uint32_t i = 1; i < n; i++)
        best = chances[i] > chances[best] ? i : best;
    if (chances[best] >= policy->threshold &&
        !(policy->skipped_kinds >> speller_candidate(s, st, best)->kind & 1))
        st->choice = best;
    if (is_alone || st->choice)
        st->confidence = chances[st->choice];
}

void speller_choose(speller *s, const speller_policy *policy)
{
    VEC_EACH (st, s->stretches)
        rank(s, st, policy);
    choose_stretches(s);
}

void speller_free(speller *s)
{
    candidates_free(&s->store);
    VEC_FREE(s->stretches);
    VEC_FREE(s->places);
    VEC_FREE(s->chosen);
    buf_free(&s->raw);
}
