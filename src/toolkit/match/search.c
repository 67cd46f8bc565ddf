/* Scoring entries: trigrams lead to words that are spelled alike, and those to examples and
 * entries.
 *
 * An id's likeness mixes the cosine of all its examples pooled, those of its nearest label and
 * pair, and a vote of its near pairs. It is multiplied by a prior that grows with the id's pairs
 * and labels, and with how well the phrase's context fits. The first score is the highest likeness
 * of any id, so the prior changes the order but not whether there is a match. */
#include "toolkit/match/search.h"

#include <math.h>
#include <stdlib.h>

#include "core/text/error.h"
#include "core/text/limit.h"

static const float UNKNOWN_WEIGHT = 0.6F; /* of a word that the model lacks; the most is 1 */
static const float LEAST_LIKENESS = 0.5F; /* of two spellings */
static const float VARIANT_SHARE = 0.8F;  /* of "marketer", if "marketing" itself is known */
static const float LATER_SHARE = 0.95F;   /* of a word, beside the one before it */
static const float CONTEXT_GAIN = 4;      /* to a prior, from context that fits perfectly */

static float lesser(float a, float b)
{
    return a < b ? a : b;
}

static float greater(float a, float b)
{
    return a > b ? a : b;
}

static bool prepare(match_search *s, const match_model *m)
{
    for (size_t i = 0; i < MATCH_N_INDEXES; i++) {
        match_sums *sums = &s->sums[i];
        size_t n = m->indexes[i].n_targets + 1;
        if ((!sums->at && !(sums->at = mem_new(n, sizeof *sums->at))) ||
            (!sums->touched && !(sums->touched = mem_new(n, sizeof *sums->touched))))
            return false;
    }
    return (s->nearest || (s->nearest = mem_new(m->n_entries + 1, sizeof *s->nearest))) &&
           VEC_RESERVE(s->hits, m->n_entries + 1);
}

static void clear(match_sums *sums)
{
    while (sums->n_touched)
        sums->at[sums->touched[--sums->n_touched]] = (struct match_sum){0};
}

/* Under one stamp, a target keeps only its best term: "cook" must not count again as "cooks". */
static void add_postings(match_search *s, const match_model *m, match_index_name name,
                         uint32_t term, float weight)
{
    const match_index *index = &m->indexes[name];
    match_sums *sums = &s->sums[name];
    size_t n_touched = sums->n_touched;
    uint32_t stamp = s->stamp;
    const match_posting *end = index->postings + index->starts[term + 1];
    for (const match_posting *p = index->postings + index->starts[term]; p < end; p++) {
        struct match_sum *sum = &sums->at[p->target];
        float last = sum->stamp == stamp ? sum->last : 0;
        float value = greater(weight * p->weight, last);
        sums->touched[n_touched] = p->target;
        n_touched += !sum->stamp;
        *sum = (struct match_sum){sum->total + (value - last), value, stamp};
    }
    sums->n_touched = n_touched;
}

static void add_term(match_search *s, const match_model *m, uint32_t term, float weight,
                     bool is_context)
{
    add_postings(s, m, MATCH_ENTRIES, term, weight);
    if (!is_context)
        add_postings(s, m, MATCH_EXAMPLES, term, weight);
}

/* Leaves the cosine of the word's trigrams and of each known word's in the sums of spellings. */
static bool find_spellings(match_search *s, const match_model *m, const phrase_word *word)
{
    clear(&s->sums[MATCH_SPELLINGS]);
    if (!phrase_find_grams(&s->phrase, word))
        return false;
    float weight = 1 / sqrtf((float)s->phrase.grams.n);
    uint32_t gram;
    VEC_EACH (hash, s->phrase.grams) {
        s->stamp++;
        if (match_model_find(m, *hash, &gram))
            add_postings(s, m, MATCH_SPELLINGS, gram, weight);
    }
    return true;
}

/* A misspelled word weighs what the word nearest to it does. */
static float guess_weight(const match_search *s, const match_model *m)
{
    const match_sums *alike = &s->sums[MATCH_SPELLINGS];
    float best = LEAST_LIKENESS;
    float weight = UNKNOWN_WEIGHT;
    for (size_t i = 0; i < alike->n_touched; i++) {
        uint32_t term = alike->touched[i];
        float likeness = alike->at[term].total;
        if (likeness > best || (likeness == best && m->weights[term] < weight)) {
            best = likeness;
            weight = m->weights[term];
        }
    }
    return weight;
}

static bool add_word(match_search *s, const match_model *m, const phrase_word *word, float share,
                     bool is_context)
{
    if (!find_spellings(s, m, word))
        return false;
    uint32_t own;
    bool is_known = match_model_find(m, word->hash, &own);
    float weight = is_known ? m->weights[own] : guess_weight(s, m);
    s->stamp++;
    if (is_known)
        add_term(s, m, own, weight * share, is_context);
    const match_sums *alike = &s->sums[MATCH_SPELLINGS];
    for (size_t i = 0; i < alike->n_touched; i++) {
        uint32_t term = alike->touched[i];
        float likeness = alike->at[term].total;
        if (likeness < LEAST_LIKENESS || (is_known && term == own))
            continue;
        likeness *= sqrtf(likeness) * (is_known ? VARIANT_SHARE : 1);
        add_term(s, m, term, lesser(m->weights[term], weight) * share * likeness, is_context);
    }
    s->square += weight * share * weight * share;
    return true;
}

static bool add_text(match_search *s, const match_model *m, slice text, bool is_context)
{
    if (!phrase_read(&s->phrase, text))
        return false;
    for (size_t i = 0; i < MATCH_N_INDEXES; i++)
        clear(&s->sums[i]);
    s->stamp = 0;
    s->square = 0;
    float share = 1;
    VEC_EACH (word, s->phrase.words) {
        float own_share = word->is_aside && !is_context ? share * MATCH_ASIDE_SHARE : share;
        if (!add_word(s, m, word, own_share, is_context))
            return false;
        uint32_t term;
        if (word->joined_hash && match_model_find(m, word->joined_hash, &term)) {
            float weight = m->weights[term] * own_share * MATCH_JOINED_SHARE;
            s->stamp++;
            add_term(s, m, term, weight, is_context);
            s->square += weight * weight;
        }
        share = is_context ? share : greater(share * LATER_SHARE, 0.5F);
    }
    return true;
}

/* Notes each entry's nearest examples. All near ones vote, and labelled phrases most. */
static void hear_examples(match_search *s, const match_model *m, float scale)
{
    const match_sums *sums = &s->sums[MATCH_EXAMPLES];
    for (size_t i = 0; i < sums->n_touched; i++) {
        match_example example = m->examples[sums->touched[i]];
        float cosine = lesser(sums->at[sums->touched[i]].total * scale, 1);
        struct match_nearest *n = &s->nearest[example.entry];
        n->by_source[example.source] = greater(n->by_source[example.source], cosine);
        float fourth = cosine * cosine * cosine * cosine;
        n->votes += fourth * (example.source == MATCH_PAIR ? fourth : 0.1F);
    }
}

static float likeness_of(float pooled, const struct match_nearest *n)
{
    float label = greater(n->by_source[MATCH_PREFERRED], n->by_source[MATCH_ALTERNATIVE]);
    return 0.5F * lesser(pooled, 1) + 0.075F * n->by_source[MATCH_PREFERRED] + 0.125F * label +
           0.15F * greater(label, n->by_source[MATCH_PAIR]) + 0.15F * n->votes / (1 + n->votes);
}

/* The priors decide the order, but the first score says only how like the taxonomy the phrase is,
 * so that one threshold suits common and rare entries. */
static void score_entries(match_search *s, const match_model *m)
{
    float scale = 1 / sqrtf(s->square);
    hear_examples(s, m, scale);
    const match_sums *sums = &s->sums[MATCH_ENTRIES];
    float best_likeness = 0;
    float best_merit = 0;
    for (size_t i = 0; i < sums->n_touched; i++) {
        uint32_t entry = sums->touched[i];
        struct match_nearest *n = &s->nearest[entry];
        float likeness = likeness_of(sums->at[entry].total * scale, n);
        float prior = m->entries[entry].prior;
        /* An entry that is called by its own name need not have been seen before. */
        if (n->by_source[MATCH_PREFERRED] > 0.98F)
            prior = greater(prior, 1.5F);
        prior *= 1 + CONTEXT_GAIN * n->context;
        s->hits.at[s->hits.n++] = (match_hit){entry, likeness * prior};
        best_likeness = greater(best_likeness, likeness);
        best_merit = greater(best_merit, likeness * prior);
    }
    VEC_EACH (hit, s->hits)
        hit->score = best_likeness * sqrtf(hit->score / best_merit);
}

bool match_search_run(match_search *s, const match_model *m, slice text, slice context)
{
    s->hits.n = 0;
    if (!prepare(s, m))
        return false;
    memset(s->nearest, 0, m->n_entries * sizeof *s->nearest);
    if (!add_text(s, m, context, true))
        return false;
    const match_sums *pools = &s->sums[MATCH_ENTRIES];
    for (size_t i = 0; i < pools->n_touched; i++)
        s->nearest[pools->touched[i]].context =
            pools->at[pools->touched[i]].total / sqrtf(s->square);
    if (!add_text(s, m, text, false))
        return false;
    if (s->square > 0)
        score_entries(s, m);
    return true;
}

sayso_status match_cutoff_read(match_cutoff *cutoff, const sayso_options *options,
                               sayso_error *error)
{
    const char *top = sayso_options_get(options, "top");
    char *end;
    cutoff->top = strtoul(top, &end, 10);
    if (*end || cutoff->top < 1 || cutoff->top > LIMIT_MATCHES)
        return error_set(error, SAYSO_ERROR_USAGE,
                         "the option \"top\" takes a whole number from 1 to %d, not \"%s\"",
                         LIMIT_MATCHES, top);
    const char *least = sayso_options_get(options, "min-score");
    const char *at = least;
    double value = *at == '0' || *at == '1' ? *at++ - '0' : 0; /* strtod() would heed the locale */
    double unit = 1;
    if (*at == '.' && at[1])
        for (at++; *at >= '0' && *at <= '9'; at++)
            value += (*at - '0') * (unit /= 10);
    if (*at || !*least || value > 1)
        return error_set(error, SAYSO_ERROR_USAGE,
                         "the option \"min-score\" takes a number from 0 to 1, not \"%s\"", least);
    cutoff->min_score = (float)value;
    return SAYSO_OK;
}

void match_search_keep(match_search *s, match_cutoff cutoff)
{
    size_t n = cutoff.top;
    match_hit *hits = s->hits.at;
    size_t n_kept = 0;
    for (size_t i = 0; i < s->hits.n; i++) {
        match_hit hit = hits[i];
        if (!(hit.score >= cutoff.min_score) || (n_kept == n && !match_hit_beats(hit, hits[n - 1])))
            continue;
        size_t place = n_kept < n ? n_kept++ : n - 1;
        for (; place && match_hit_beats(hit, hits[place - 1]); place--)
            hits[place] = hits[place - 1];
        hits[place] = hit;
    }
    s->hits.n = n_kept;
}

void match_search_free(match_search *s)
{
    phrase_free(&s->phrase);
    for (size_t i = 0; i < MATCH_N_INDEXES; i++) {
        mem_free(s->sums[i].at);
        mem_free(s->sums[i].touched);
    }
    mem_free(s->nearest);
    VEC_FREE(s->hits);
}
