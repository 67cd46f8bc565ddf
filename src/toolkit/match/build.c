/* Weighing the terms of a taxonomy and indexing them.
 *
 * The terms are words without case, accents and punctuation, and neighbouring words joined, so
 * "store keeper" meets "storekeeper". A term weighs more the fewer ids have it, and the more it
 * recurs within those ids: places and ranks turn up once here and once there, and weigh little.
 * Later words count for less, as does all that follows a bracket, comma or spaced dash. */
#include "toolkit/match/build.h"

#include <math.h>
#include <stdlib.h>

#include "toolkit/match/phrase.h"

/* The weights here and in search.c were chosen on held-out job titles, but for those of context. */
static const float PAIR_SHARE = 2.5F; /* of a labelled phrase in its entry's pool, beside a label */
static const float CONTEXT_WORDS = 4; /* a longer context counts as no more words than this */
static const float STOP_WORD_SHARE = 0.1F;

typedef struct link {
    uint32_t term, target;
    float weight;
} link;

typedef VEC(link) link_list;

typedef struct term {
    uint32_t last_example; /* and 1, to count a term once in each */
    uint32_t n_entries, n_uses;
    uint32_t n_shared; /* uses that another example of the same entry has too */
    bool is_spelled, is_stop_word;
    float weight;
} term;

typedef struct builder {
    const match_data *data;
    buf *sections;
    phrase phrase;
    key_set hashes;
    VEC(term) terms;
    VEC(match_example) examples;
    link_list links[MATCH_N_INDEXES];
    bool failed;
} builder;

/* ---- Collecting terms ---- */

static bool number_term(builder *b, uint64_t hash, uint32_t *number)
{
    *number = key_set_add(&b->hashes, &hash, sizeof hash);
    b->failed |= b->hashes.failed || (*number == b->terms.n && !VEC_PUSH(b->terms, (term){0}));
    return !b->failed;
}

static void add_link(builder *b, match_index_name index, link made)
{
    b->failed |= !VEC_PUSH(b->links[index], made);
}

static void add_spelling(builder *b, const phrase_word *word)
{
    uint32_t number;
    if (!number_term(b, word->hash, &number) || b->terms.at[number].is_spelled)
        return;
    b->terms.at[number].is_spelled = true;
    b->failed |= !phrase_find_grams(&b->phrase, word);
    uint32_t gram;
    for (size_t i = 0; i < b->phrase.grams.n && number_term(b, b->phrase.grams.at[i], &gram); i++)
        add_link(b, MATCH_SPELLINGS, (link){gram, number, 1 / sqrtf((float)b->phrase.grams.n)});
}

/* Context joins its entry's pool, but is no part of the example. */
static void add_use(builder *b, const match_row *row, uint64_t hash, float weight, bool is_context)
{
    uint32_t number;
    if (!number_term(b, hash, &number) || b->terms.at[number].last_example == b->examples.n)
        return;
    b->terms.at[number].last_example = (uint32_t)b->examples.n;
    if (!is_context)
        add_link(b, MATCH_EXAMPLES, (link){number, (uint32_t)b->examples.n - 1, weight});
    float share = row->source == MATCH_PAIR && !is_context ? PAIR_SHARE : 1;
    add_link(b, MATCH_ENTRIES, (link){number, row->entry, weight * share});
}

static void add_text(builder *b, const match_row *row, uint32_t text, bool is_context)
{
    b->failed |= !phrase_read(&b->phrase, key_set_at(&b->data->texts, text));
    VEC_EACH (word, b->phrase.words) {
        float weight = word->is_aside ? MATCH_ASIDE_SHARE : 1;
        if (is_context)
            weight = fminf(1, CONTEXT_WORDS / (float)b->phrase.words.n);
        add_spelling(b, word);
        add_use(b, row, word->hash, weight, is_context);
        if (word->joined_hash)
            add_use(b, row, word->joined_hash, weight * MATCH_JOINED_SHARE, is_context);
    }
}

static void collect(builder *b)
{
    VEC_EACH (row, b->data->rows) {
        if (row->is_held_out || b->failed)
            continue;
        b->failed |= !VEC_PUSH(b->examples, (match_example){row->entry, row->source});
        add_text(b, row, row->text, false);
        add_text(b, row, row->context, true);
    }
    b->failed |= !phrase_read(&b->phrase, buf_slice(&b->data->stop_words));
    uint32_t number;
    VEC_EACH (word, b->phrase.words)
        if (number_term(b, word->hash, &number))
            b->terms.at[number].is_stop_word = true;
}

/* ---- Weighing ---- */

/* Weights are compared too, so that sums do not depend on how qsort() treats ties. */
static int compare_links(const void *a, const void *b)
{
    const link *x = a;
    const link *y = b;
    if (x->term != y->term)
        return x->term < y->term ? -1 : 1;
    if (x->target != y->target)
        return x->target < y->target ? -1 : 1;
    return (x->weight > y->weight) - (x->weight < y->weight);
}

/* Leaves one link for each term of an entry, and counts the uses. */
static void pool(builder *b)
{
    link_list *links = &b->links[MATCH_ENTRIES];
    size_t n_kept = 0;
    for (size_t i = 0; i < links->n;) {
        link sum = links->at[i];
        uint32_t n = 1;
        for (i++;
             i < links->n && links->at[i].term == sum.term && links->at[i].target == sum.target;
             i++, n++)
            sum.weight += links->at[i].weight;
        term *t = &b->terms.at[sum.term];
        t->n_entries++;
        t->n_uses += n;
        t->n_shared += n > 1 ? n : 0;
        sum.weight = sqrtf(sum.weight);
        links->at[n_kept++] = sum;
    }
    links->n = n_kept;
}

/* A term counts if few entries have it, and if it recurs in those that do. Places, salaries and
 * ranks turn up once here and once there. */
static void weigh_terms(builder *b)
{
    float n_entries = (float)key_set_size(&b->data->ids);
    VEC_EACH (t, b->terms) {
        float rarity = logf(1 + n_entries / ((float)t->n_entries + 1)) / logf(1 + n_entries);
        float loyalty = ((float)t->n_shared + 1.6F) / ((float)t->n_uses + 2);
        t->weight = rarity * sqrtf(loyalty) * (t->is_stop_word ? STOP_WORD_SHARE : 1);
    }
}

/* Gives each target's vector the length 1. */
static void normalize(builder *b, link_list *links, size_t n_targets)
{
    float *squares = mem_new(n_targets, sizeof *squares);
    if (!squares) {
        b->failed = true;
        return;
    }
    VEC_EACH (l, *links) {
        l->weight *= b->terms.at[l->term].weight;
        squares[l->target] += l->weight * l->weight;
    }
    VEC_EACH (l, *links)
        l->weight /= sqrtf(squares[l->target]);
    mem_free(squares);
}

/* ---- Writing sections ---- */

static uint32_t add_string(buf *strings, slice text)
{
    uint32_t start = (uint32_t)strings->len;
    for (size_t i = 0; i < text.len; i++) /* an answer is one line, with tabs between its parts */
        buf_add_byte(strings, (unsigned char)text.at[i] < ' ' ? ' ' : text.at[i]);
    buf_add_byte(strings, '\0');
    return start;
}

typedef struct tally {
    uint32_t n_pairs, n_labels;
    uint32_t n_words; /* of the preferred label */
} tally;

/* Counts for each entry, and gives the share of the pairs whose entry has others too. That is Good
 * and Turing's estimate of how often a new phrase will belong to an entry that has pairs. */
static float count_examples(const builder *b, tally *tallies)
{
    size_t n_pairs = 0;
    size_t n_repeated = 0;
    VEC_EACH (e, b->examples) {
        tally *t = &tallies[e->entry];
        n_pairs += e->source == MATCH_PAIR;
        n_repeated += e->source == MATCH_PAIR && t->n_pairs ? 1 + (t->n_pairs == 1) : 0;
        ++*(e->source == MATCH_PAIR ? &t->n_pairs : &t->n_labels);
    }
    VEC_EACH (l, b->links[MATCH_EXAMPLES]) {
        match_example e = b->examples.at[l->target];
        tallies[e.entry].n_words += e.source == MATCH_PREFERRED && b->terms.at[l->term].is_spelled;
    }
    return (float)n_repeated / ((float)n_pairs + 100); /* a handful of pairs is no sample */
}

/* An entry is likelier the more pairs name it. Many labels and a short name mark a broad entry. */
static float prior_of(tally t, float coverage)
{
    return powf((float)t.n_pairs + 0.01F, 0.16F * coverage) *
           powf((float)t.n_labels / ((float)t.n_words + 1), 0.08F);
}

static void write_entries(builder *b)
{
    tally *tallies = mem_new(key_set_size(&b->data->ids), sizeof *tallies);
    if (!tallies) {
        b->failed = true;
        return;
    }
    float coverage = count_examples(b, tallies);
    buf *strings = &b->sections[MATCH_SECTION_STRINGS];
    VEC_EACH (row, b->data->rows) {
        if (row->source != MATCH_PREFERRED)
            continue;
        match_entry entry;
        entry.id = add_string(strings, key_set_at(&b->data->ids, row->entry));
        entry.label = add_string(strings, key_set_at(&b->data->texts, row->text));
        entry.prior = prior_of(tallies[row->entry], coverage);
        buf_add(&b->sections[MATCH_SECTION_ENTRIES], &entry, sizeof entry);
    }
    mem_free(tallies);
}

static int compare_keys(const void *a, const void *b)
{
    const match_key *x = a;
    const match_key *y = b;
    return (x->hash > y->hash) - (x->hash < y->hash);
}

static void write_terms(builder *b)
{
    buf *keys = &b->sections[MATCH_SECTION_KEYS];
    for (uint32_t i = 0; i < b->terms.n; i++) {
        match_key key = {.term = i};
        memcpy(&key.hash, key_set_at(&b->hashes, i).at, sizeof key.hash);
        buf_add(keys, &key, sizeof key);
        buf_add(&b->sections[MATCH_SECTION_WEIGHTS], &b->terms.at[i].weight, sizeof(float));
    }
    if (keys->len)
        qsort(keys->at, keys->len / sizeof(match_key), sizeof(match_key), compare_keys);
}

static void write_index(const builder *b, const link_list *links, buf *starts, buf *postings)
{
    uint32_t next = 0;
    for (uint32_t i = 0; i <= b->terms.n; i++) {
        buf_add(starts, &next, sizeof next);
        for (; next < links->n && links->at[next].term == i; next++) {
            match_posting posting = {links->at[next].target, links->at[next].weight};
            buf_add(postings, &posting, sizeof posting);
        }
    }
}

static void weigh_and_write(builder *b)
{
    for (link_list *links = b->links; links < b->links + MATCH_N_INDEXES; links++)
        if (links->n)
            qsort(links->at, links->n, sizeof *links->at, compare_links);
    pool(b);
    weigh_terms(b);
    normalize(b, &b->links[MATCH_EXAMPLES], b->examples.n);
    normalize(b, &b->links[MATCH_ENTRIES], key_set_size(&b->data->ids));
    write_entries(b);
    write_terms(b);
    buf_add(&b->sections[MATCH_SECTION_EXAMPLES], b->examples.at,
            b->examples.n * sizeof *b->examples.at);
    buf *pair = b->sections + MATCH_SECTION_INDEXES;
    for (size_t i = 0; i < MATCH_N_INDEXES; i++, pair += 2)
        write_index(b, &b->links[i], pair, pair + 1);
}

bool match_build(const match_data *data, buf *sections)
{
    builder b = {.data = data, .sections = sections};
    collect(&b);
    if (!b.failed)
        weigh_and_write(&b);
    for (size_t i = 0; i < MATCH_N_SECTIONS; i++)
        b.failed |= sections[i].failed;
    phrase_free(&b.phrase);
    key_set_free(&b.hashes);
    VEC_FREE(b.terms);
    VEC_FREE(b.examples);
    for (size_t i = 0; i < MATCH_N_INDEXES; i++)
        VEC_FREE(b.links[i]);
    return !b.failed;
}
