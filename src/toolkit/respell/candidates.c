/* Drafting a word's spellings in lower case, weighing them, and giving them their case. */
#include "toolkit/respell/candidates.h"

#include <math.h>
#include <unicode/uchar.h>

#include "core/text/utf8.h"
#include "toolkit/respell/search.h"
#include "toolkit/respell/tokens.h"

enum {
    MAX_DRAFTS = 16,
    MAX_SEEN = 8,
    MAX_SQUEEZED = 2,
    WELL_KNOWN = 6 /* a word seen this often needs no search */
};

#define UNSEARCHED (-40.0F)
#define SEARCH_COUNT 0.5F /* the search counts as much as this many sightings */
#define MIN_PRIOR 0.0005F

typedef struct draft {
    size_t start, len; /* in candidate_store.drafts */
    float n_seen, n_squeezed;
    float by_pieces, as_words, by_letters;
    bool is_weighed; /* it has the last two of those */
    float search_share, prior;
    uint64_t key, edit;
} draft;

typedef struct drafting {
    candidate_store *store;
    const respell_model *model;
    slice raw, lower;
    uint64_t key;
    spelled letters;
    letter_case raw_case;
    list_view seen;
    float n_seen, n_squeezed, best_prior;
    draft drafts[MAX_DRAFTS]; /* the first is the word itself */
    size_t n_drafts;
} drafting;

static slice draft_text(const drafting *d, const draft *one)
{
    return (slice){buf_slice(&d->store->drafts).at + one->start, one->len};
}

/* The draft for some text in the store's drafts, or NULL if there is no room for another. */
static draft *find_draft(drafting *d, size_t start, size_t len)
{
    draft fresh = {.start = start, .len = len, .by_pieces = UNSEARCHED};
    for (size_t i = 0; i < d->n_drafts; i++)
        if (slice_equals(draft_text(d, &d->drafts[i]), draft_text(d, &fresh)))
            return &d->drafts[i];
    if (d->n_drafts == MAX_DRAFTS)
        return NULL;
    d->drafts[d->n_drafts] = fresh;
    return &d->drafts[d->n_drafts++];
}

static draft *draft_in_lower_case(drafting *d, slice text)
{
    size_t start = d->store->drafts.len;
    utf8_add_lower(&d->store->drafts, text);
    return find_draft(d, start, d->store->drafts.len - start);
}

enum { SHAPE_LETTERS, SHAPE_MIXED, SHAPE_NO_LETTERS, SHAPE_ADDRESS };

static int shape_of(const drafting *d)
{
    size_t n_letters = 0;
    for (size_t i = 0; i < d->letters.n; i++)
        n_letters += (U_GET_GC_MASK(d->letters.at[i]) & (U_GC_L_MASK | U_GC_M_MASK)) != 0;
    if (is_address(d->lower))
        return SHAPE_ADDRESS;
    return n_letters == d->letters.n ? SHAPE_LETTERS : n_letters ? SHAPE_MIXED : SHAPE_NO_LETTERS;
}

static void draft_seen(drafting *d)
{
    d->seen = respell_list(d->model, key_of(KEY_SEEN, d->key));
    for (size_t i = 0; i < d->seen.n; i++) {
        d->n_seen += d->seen.at[i].weight;
        draft *one = i < MAX_SEEN
                         ? draft_in_lower_case(d, respell_label(d->model, d->seen.at[i].label))
                         : NULL;
        if (one)
            one->n_seen += d->seen.at[i].weight;
    }
}

static void draft_unseen(drafting *d)
{
    search_found found;
    uint64_t squeezed = key_of(KEY_SEEN_SQUEEZED, spelling_squeezed(d->lower));
    frozen_expect(d->model->list_starts, squeezed);
    respell_search(d->model, &d->letters, &d->store->drafts, &found);
    d->drafts[0].by_pieces = found.unchanged;
    for (size_t i = 0; i < found.n; i++) {
        draft *one = find_draft(d, found.at[i].start, found.at[i].len);
        if (!one)
            continue;
        one->by_pieces = found.at[i].by_pieces;
        one->as_words = found.at[i].as_words;
        one->by_letters = found.at[i].by_letters;
        one->is_weighed = true;
    }
    list_view alike = respell_list(d->model, squeezed);
    for (size_t i = 0; i < alike.n; i++) {
        d->n_squeezed += alike.at[i].weight;
        draft *one = i < MAX_SQUEEZED
                         ? draft_in_lower_case(d, respell_label(d->model, alike.at[i].label))
                         : NULL;
        if (one)
            one->n_squeezed += alike.at[i].weight;
    }
}

/* Gives how well the raw spelling fits as one word. */
static float weigh_drafts(drafting *d)
{
    float best = -INFINITY, sum = 0;
    for (draft *one = d->drafts; one < d->drafts + d->n_drafts; one++) {
        if (!one->is_weighed)
            one->as_words = vocabulary_log(d->model, draft_text(d, one), &one->by_letters);
        one->search_share = one->by_pieces + VOCABULARY_WEIGHT * one->as_words;
        best = fmaxf(best, one->search_share);
    }
    for (draft *one = d->drafts; one < d->drafts + d->n_drafts; one++)
        sum += one->search_share = expf(one->search_share - best);
    double fit = 1e-300;
    float alike = 0.3F / (d->n_squeezed + 1);
    for (draft *one = d->drafts; one < d->drafts + d->n_drafts; one++) {
        one->search_share /= sum;
        one->prior = (one->n_seen + SEARCH_COUNT * one->search_share + alike * one->n_squeezed) /
                     (d->n_seen + SEARCH_COUNT + alike * d->n_squeezed);
        d->best_prior = fmaxf(d->best_prior, one->prior);
        fit += one->prior * exp((double)VOCABULARY_WEIGHT * one->as_words);
    }
    return (float)log(fit);
}

static counted_key counted(const respell_model *model, uint64_t key)
{
    return (counted_key){key, respell_count(model, key_of(KEY_WORD, key))};
}

static void describe_words(const respell_model *model, slice words, candidate *c)
{
    float *f = c->features;
    f[F_AS_WORD] = INFINITY;
    f[F_LISTED] = 1;
    c->ending = counted(model, spelling_ending(words));
    for (slice word; slice_split(&words, ' ', &word);) {
        c->last_word = counted(model, slice_hash(word));
        if (f[F_N_WORDS]++ == 0)
            c->first_word = c->last_word;
        f[F_AS_WORD] = fminf(f[F_AS_WORD], c->last_word.count);
        f[F_LISTED] *= respell_count(model, key_of(KEY_LISTED, c->last_word.key));
    }
}

/* Starts fetching the counts that describe() needs of a draft of one word. */
static void expect_counts(const drafting *d, draft *one)
{
    slice text = draft_text(d, one);
    one->key = slice_hash(text);
    one->edit = spelling_edit(d->lower, text);
    frozen_expect(d->model->counts, key_of(KEY_WORD, one->key));
    frozen_expect(d->model->counts, key_of(KEY_LISTED, one->key));
    frozen_expect(d->model->counts, key_of(KEY_EDIT, one->edit));
}

static candidate describe(const drafting *d, const draft *one)
{
    slice text = draft_text(d, one);
    candidate c = {.key = one->key,
                   .edit = one->edit,
                   .kind = spelling_change(d->lower, text),
                   .was_seen = one->n_seen > 0};
    spelled letters;
    spelling_decode(text, &letters);
    describe_words(d->model, text, &c);
    float *f = c.features;
    f[F_PRIOR_BEHIND] = one->prior / d->best_prior;
    f[F_KIND] = (float)c.kind;
    f[F_SEEN] = one->n_seen;
    f[F_SEEN_SHARE] = d->n_seen > 0 ? one->n_seen / d->n_seen : -1;
    f[F_SQUEEZED_SHARE] = one->n_squeezed / (d->n_squeezed + 1);
    f[F_PIECES] = one->by_pieces;
    f[F_SEARCH_SHARE] = one->search_share;
    f[F_WORD_GAIN] = one->as_words - d->drafts[0].as_words;
    f[F_LETTERS] = one->by_letters / (float)(letters.n + 1);
    f[F_LETTERS_GAIN] = one->by_letters - d->drafts[0].by_letters;
    f[F_GROWTH] = (float)letters.n - (float)d->letters.n;
    f[F_DISTANCE] = one == d->drafts ? 0 : (float)spelling_distance(&d->letters, &letters);
    f[F_EDIT_SEEN] = respell_count(d->model, key_of(KEY_EDIT, c.edit));
    return c;
}

/* Adds a draft in one case, unless it is there. The candidates from `first` on are of this draft.
 */
static void add_cased(drafting *d, candidate c, size_t first, slice text, float weight)
{
    candidate_store *store = d->store;
    for (size_t i = first; i < store->candidates.n; i++)
        if (slice_equals(candidate_text(store, &store->candidates.at[i]), text))
            return;
    letter_case cased = spelling_case(text);
    c.start = (uint32_t)store->texts.len;
    c.len = (uint32_t)text.len;
    c.features[F_KEEPS] = c.keeps = slice_equals(text, d->raw);
    c.features[F_CASE] = (float)cased;
    c.features[F_CASE_CHANGE] = (float)cased - (float)d->raw_case;
    if (d->seen.n)
        c.features[F_SEEN_EXACTLY] =
            respell_count(d->model, key_of_three(KEY_EXACT, slice_hash(d->raw), slice_hash(text)));
    c.features[F_PRIOR] = weight + c.features[F_SEEN_EXACTLY];
    buf_add(&store->texts, text.at, text.len);
    store->failed |= store->texts.failed || !VEC_PUSH(store->candidates, c);
}

static void add_in_case(drafting *d, const candidate *c, size_t first, slice lower, letter_case to,
                        float weight)
{
    buf_clear(&d->store->cased);
    spelling_add_in_case(&d->store->cased, lower, to);
    d->store->failed |= d->store->cased.failed;
    add_cased(d, *c, first, buf_slice(&d->store->cased), weight);
}

/* A draft takes the raw word's case. If the data changes case, others are offered too. */
static void add_candidates(drafting *d, const draft *one, bool has_letters)
{
    candidate_store *store = d->store;
    candidate c = describe(d, one);
    slice lower = draft_text(d, one);
    size_t first = store->candidates.n;
    bool recases = d->model->settings.recases;
    if (one == d->drafts)
        add_cased(d, c, first, d->raw, 0.5F);
    else
        add_in_case(d, &c, first, lower, d->raw_case, 0.5F);
    for (size_t i = 0; one->n_seen > 0 && i < d->seen.n && i < MAX_SEEN; i++) {
        slice seen = respell_label(d->model, d->seen.at[i].label);
        buf_clear(&store->cased);
        utf8_add_lower(&store->cased, seen);
        bool has_capitals = !slice_equals(seen, lower);
        if ((recases || (has_capitals && spelling_case(seen) != CASE_CAPITAL)) &&
            slice_equals(buf_slice(&store->cased), lower))
            add_cased(d, c, first, seen, 0.2F);
    }
    if (recases && has_letters && one->prior > 0.05F) {
        add_cased(d, c, first, lower, 0.1F);
        add_in_case(d, &c, first, lower, CASE_CAPITAL, 0.1F);
    }
    float sum = 0;
    for (size_t i = first; i < store->candidates.n; i++)
        sum += store->candidates.at[i].features[F_PRIOR];
    for (size_t i = first; i < store->candidates.n; i++)
        store->candidates.at[i].features[F_PRIOR] *= one->prior / sum;
}

static void describe_raw(const drafting *d, candidate_set *set, int shape)
{
    candidate *all = d->store->candidates.at + set->first;
    for (uint32_t i = 0; i < set->n; i++) {
        float *f = all[i].features;
        f[F_RAW_SEEN] = d->n_seen;
        f[F_RAW_SQUEEZED_SEEN] = d->n_squeezed;
        f[F_RAW_KEPT] = all[0].features[F_PRIOR];
        f[F_RAW_AS_WORD] = all[0].features[F_AS_WORD];
        f[F_RAW_LISTED] = all[0].features[F_LISTED];
        f[F_RAW_LETTERS] = all[0].features[F_LETTERS];
        f[F_RAW_LENGTH] = (float)d->letters.n;
        f[F_RAW_CASE] = (float)d->raw_case;
        f[F_RAW_SHAPE] = (float)shape;
        f[F_RAW_UNCHANGED] = d->drafts[0].by_pieces;
        if (f[F_PRIOR] > all[set->likeliest].features[F_PRIOR])
            set->likeliest = i;
    }
}

static bool make_set(candidate_store *store, const respell_model *model, slice raw)
{
    buf_clear(&store->lower);
    buf_clear(&store->drafts);
    utf8_add_lower(&store->lower, raw);
    drafting d = {.store = store, .model = model, .raw = raw, .lower = buf_slice(&store->lower)};
    d.key = slice_hash(d.lower);
    frozen_expect(model->list_starts, key_of(KEY_SEEN, d.key));
    frozen_expect(model->list_starts, key_of(KEY_SPELLING, d.key));
    d.raw_case = spelling_case(raw);
    bool is_whole = spelling_decode(d.lower, &d.letters);
    int shape = shape_of(&d);
    draft_in_lower_case(&d, raw);
    draft_seen(&d);
    if (is_whole && shape <= SHAPE_MIXED && d.n_seen < WELL_KNOWN)
        draft_unseen(&d);
    candidate_set set = {.first = (uint32_t)store->candidates.n,
                         .key = d.key,
                         .in_context = respell_list(model, key_of(KEY_SPELLING, d.key)),
                         .weight = weigh_drafts(&d)};
    for (size_t i = 0; i < d.n_drafts; i++)
        if (!i || d.drafts[i].prior >= MIN_PRIOR)
            expect_counts(&d, &d.drafts[i]);
    for (size_t i = 0; i < d.n_drafts; i++)
        if (!i || d.drafts[i].prior >= MIN_PRIOR)
            add_candidates(&d, &d.drafts[i], shape <= SHAPE_MIXED);
    if (store->failed || store->lower.failed || store->drafts.failed)
        return false;
    if (store->candidates.n > set.first + MAX_CANDIDATES)
        store->candidates.n = set.first + MAX_CANDIDATES;
    set.n = (uint32_t)store->candidates.n - set.first;
    describe_raw(&d, &set, shape);
    return VEC_PUSH(store->sets, set);
}

uint32_t candidates_find(candidate_store *store, const respell_model *model, slice raw)
{
    uint64_t key = key_of(slice_hash(raw), raw.len);
    uint32_t number = tally_get(&store->set_numbers, key);
    if (number) {
        const candidate *itself = &store->candidates.at[store->sets.at[number - 1].first];
        if (slice_equals(candidate_text(store, itself), raw))
            return number - 1;
    }
    if (store->failed || !make_set(store, model, raw)) {
        store->failed = true;
        return 0;
    }
    *tally_at(&store->set_numbers, key) = (uint32_t)store->sets.n;
    return (uint32_t)store->sets.n - 1;
}

void candidates_clear(candidate_store *store)
{
    tally_clear(&store->set_numbers);
    store->sets.n = store->candidates.n = 0;
    buf_clear(&store->texts);
    store->failed = false;
}

void candidates_free(candidate_store *store)
{
    tally_free(&store->set_numbers);
    VEC_FREE(store->sets);
    VEC_FREE(store->candidates);
    buf_free(&store->texts);
    buf_free(&store->lower);
    buf_free(&store->drafts);
    buf_free(&store->cased);
}
