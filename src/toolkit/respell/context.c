/* The features of a candidate that depend on where it stands. */
#include <math.h>

#include "toolkit/respell/clues.h"
#include "toolkit/respell/speller.h"

enum { NEAR_TOKENS = 24 };

static void describe_place(const speller *s, const stretch *st, float *f)
{
    const place *places = s->places.at;
    size_t from = st->first > NEAR_TOKENS ? st->first - NEAR_TOKENS : 0;
    size_t to = st->end + NEAR_TOKENS < s->p.n ? st->end + NEAR_TOKENS : s->p.n;
#define AROUND(sum)                                                                                \
    (places[to].before.sum - places[st->end].before.sum + places[st->first].before.sum -           \
     places[from].before.sum)
    float n_words = f[F_NEAR_WORDS] = AROUND(n_words);
    f[F_NEAR_CHANGED] = (AROUND(changed) + 0.3F) / (n_words + 1);
    f[F_NEAR_SURELY_CHANGED] = (AROUND(surely_changed) + 0.1F) / (n_words + 1);
    f[F_NEAR_LETTERS] = (AROUND(letters) - 2) / (n_words + 1);
    f[F_NEAR_CAPITALS] = AROUND(capitals) / (n_words + 1);
#undef AROUND
    f[F_NEXT_CHANGED] = places[st->end + (st->end < s->p.n)].before.changed -
                        places[st->end].before.changed + places[st->first].before.changed -
                        places[st->first - (st->first > 0)].before.changed;
    f[F_N_TOKENS] = (float)(st->end - st->first);
    f[F_SPAN_BY_GAPS] = st->by_gaps;
    f[F_SPAN_CHANCE] = st->chance;
    f[F_OPENS] = (float)(passage_opens(s->p, st->first) + !st->first);
    f[F_TOKENS_AFTER] = fminf(4, (float)(s->p.n - st->end));
    f[F_GAP_BEFORE] = st->first ? fminf(2, (float)passage_gap(s->p, st->first)) : 1;
}

/* How much more often two things stand together than chance would have it: a logarithm. */
static float fit(const respell_model *model, float together, float a, float b)
{
    float expected = (a + 0.5F) * (b + 0.5F) / (model->settings.n_words + 1);
    return logf((together + 0.1F) / (expected + 0.1F));
}

static float word_fit(const respell_model *model, counted_key a, counted_key b, float *together)
{
    *together = a.count > 0 && b.count > 0
                    ? respell_count(model, key_of_three(KEY_NEIGHBOURS, a.key, b.key))
                    : 0;
    return fit(model, *together, a.count, b.count);
}

static uint64_t neighbour_of(const speller *s, const stretch *st, size_t side)
{
    return passage_token(s->p, side ? st->end : (size_t)st->first - 1)->key;
}

static void expect_pair(const respell_model *model, counted_key a, counted_key b)
{
    if (a.count > 0 && b.count > 0)
        frozen_expect(model->counts, key_of_three(KEY_NEIGHBOURS, a.key, b.key));
}

/* Starts fetching the counts of describe_neighbours() and describe_edit(). */
static void expect_counts(const speller *s, const stretch *st, const candidate *c)
{
    counted_key left = s->places.at[st->first].last_word, right = s->places.at[st->end].first_word;
    expect_pair(s->model, left, c->first_word);
    expect_pair(s->model, c->last_word, right);
    expect_pair(s->model, left, c->ending);
    expect_pair(s->model, c->ending, right);
    for (size_t side = 0; side < 2 && c->features[F_EDIT_SEEN] > 0; side++)
        frozen_expect(s->model->counts,
                      key_of_three(KEY_EDIT, c->edit + side, neighbour_of(s, st, side)));
}

static void describe_neighbours(const speller *s, const stretch *st, const candidate *c, float *f)
{
    counted_key left = s->places.at[st->first].last_word, right = s->places.at[st->end].first_word;
    float together;
    f[F_LEFT_FIT] = word_fit(s->model, left, c->first_word, &f[F_LEFT_SEEN]);
    f[F_RIGHT_FIT] = word_fit(s->model, c->last_word, right, &f[F_RIGHT_SEEN]);
    f[F_LEFT_ENDING_FIT] = word_fit(s->model, left, c->ending, &together);
    f[F_RIGHT_ENDING_FIT] = word_fit(s->model, c->ending, right, &together);
}

static void describe_edit(const speller *s, const stretch *st, const candidate *c, float *f)
{
    for (size_t side = 0; side < 2; side++) {
        uint64_t neighbour = neighbour_of(s, st, side);
        float n = respell_count(s->model, key_of(KEY_RAW, neighbour));
        float together =
            n > 0 && c->features[F_EDIT_SEEN] > 0
                ? respell_count(s->model, key_of_three(KEY_EDIT, c->edit + side, neighbour))
                : 0;
        f[F_LEFT_EDIT_FIT + side] = fit(s->model, together, n, c->features[F_EDIT_SEEN]);
    }
}

static void describe_capital(const speller *s, const stretch *st, const candidate *c, float *f)
{
    uint64_t keys[N_CAPITAL_KEYS];
    bool has_capital = c->features[F_CASE] != CASE_LOWER;
    capital_keys(s->p, st->first, c->first_word.key, c->ending.key, keys);
    for (size_t i = 0; i < N_CAPITAL_KEYS; i++)
        f[F_CAPITAL_BY_WORD + i] = (respell_count(s->model, key_of(keys[i], has_capital)) + 0.5F) /
                                   (respell_count(s->model, key_of(keys[i], !has_capital)) + 0.5F);
}

void speller_describe(const speller *s, const stretch *st, float rows[][N_FEATURES])
{
    const candidate_set *set = speller_set(s, st);
    list_item labels[CHOOSER_MAX_LABELS];
    uint64_t label_keys[CHOOSER_MAX_LABELS];
    size_t n_labels = 0;
    for (size_t i = 0; i < set->n; i++)
        expect_counts(s, st, speller_candidate(s, st, i));
    if (set->in_context.n) {
        clues c;
        clues_of_spelling(s->p, st->first, st->end, set->key, &c);
        chooser_expect(s->model, &c);
        n_labels = chooser_ask(s->model, set->in_context, &c, labels);
    }
    for (size_t k = 0; k < n_labels; k++)
        label_keys[k] =
            labels[k].weight > 0 ? slice_hash(respell_label(s->model, labels[k].label)) : 0;

    float shared[N_FEATURES] = {0};
    describe_place(s, st, shared);
    float best = -INFINITY;
    for (size_t i = 0; i < set->n; i++) {
        const candidate *c = speller_candidate(s, st, i);
        float *f = memcpy(rows[i], shared, sizeof shared);
        memcpy(f, c->features, sizeof c->features);
        describe_neighbours(s, st, c, f);
        describe_edit(s, st, c, f);
        if (s->model->settings.recases)
            describe_capital(s, st, c, f);

        /* The chooser knows only what was seen, so it moves the prior of those alone. */
        float prior = f[F_PRIOR];
        f[F_IN_CONTEXT] = f[F_SEEN_SHARE];
        for (size_t k = 0; c->was_seen && k < n_labels; k++) {
            if (label_keys[k] == c->key) {
                f[F_IN_CONTEXT] = labels[k].weight;
                prior *= (labels[k].weight + 0.002F) / (f[F_SEEN_SHARE] + 0.002F);
            }
        }
        f[F_START] = logf(prior + 0.002F) + logf(st->chance / (1.1F - st->chance) + 0.01F);
        f[F_FIT_BEHIND] = logf(prior + 0.002F) + 0.5F * (f[F_LEFT_FIT] + f[F_RIGHT_FIT]);
        best = fmaxf(best, f[F_FIT_BEHIND]);
    }
    for (size_t i = 0; i < set->n; i++)
        rows[i][F_FIT_BEHIND] -= best;
}
