/* Letting "health care" meet "healthcare", and "f b i" meet "fbi". */
#include <utf8proc.h>

#include "core/text/limit.h"
#include "toolkit/score/scorer.h"

/* s->starts is a Bloom filter of the starts of the other side's words, which ends most searches
 * at their first word. */
static uint64_t hash_on(uint64_t hash, char byte)
{
    return (hash + (unsigned char)byte + 1) * 0x9E3779B97F4A7C15U;
}

static uint64_t *filter_word(const sayso_scorer *s, uint64_t hash)
{
    return &s->starts.at[hash >> 32 & (s->starts.n - 1)];
}

static uint64_t filter_bit(uint64_t hash)
{
    return (uint64_t)1 << (hash >> 58);
}

static void mark_starts(sayso_scorer *s, slice word)
{
    uint64_t hash = 0;
    for (size_t i = 0; i + 1 < word.len; i++) {
        hash = hash_on(hash, word.at[i]);
        *filter_word(s, hash) |= filter_bit(hash);
    }
}

static bool mark_words(sayso_scorer *s, const graph *g)
{
    for (s->starts.n = 64; s->starts.n < 2 * g->arcs.n;)
        s->starts.n *= 2;
    if (!VEC_RESERVE(s->starts, s->starts.n))
        return false;
    memset(s->starts.at, 0, s->starts.n * sizeof *s->starts.at);
    s->n_marks++;
    VEC_EACH (arc, g->arcs) {
        if (arc->word == NO_WORD)
            continue;
        s->infos.at[arc->key].mark = s->n_marks;
        mark_starts(s, scorer_word(s, arc->word));
        if (arc->key != arc->word)
            mark_starts(s, scorer_word(s, arc->key));
    }
    return true;
}

/* Some words in a row, whose text is in s->phrase. */
typedef struct run {
    graph_arc arc;
    uint64_t hash;
    size_t len, n_words;
    bool respells;   /* it joins keys, for "colour blind" and "colorblind" */
    bool is_spelled; /* each word is one letter, but for an ending such as "'s" */
} run;

static bool is_one_letter(slice word)
{
    size_t pos = 0;
    utf8_next(word.at, &pos);
    return pos == word.len || word.at[pos] == '\'';
}

/* "1 2" is not "12". */
static bool joins_digits(slice before, slice after)
{
    size_t pos = 0;
    return before.len &&
           utf8proc_category(utf8_previous(before.at, &before.len)) == UTF8PROC_CATEGORY_ND &&
           utf8proc_category(utf8_next(after.at, &pos)) == UTF8PROC_CATEGORY_ND;
}

static void add_if_wanted(sayso_scorer *s, graph *g, run r)
{
    if (r.n_words < 2 || !(s->equal & (r.is_spelled ? EQUAL_ACRONYMS : EQUAL_COMPOUNDS)) ||
        !key_set_find(&s->words, buf_slice(&s->phrase), &r.arc.word) || r.arc.word >= s->infos.n)
        return;
    uint32_t key = s->infos.at[r.arc.word].key;
    r.arc.key = key == NO_WORD ? r.arc.word : key;
    if (s->infos.at[r.arc.key].mark == s->n_marks)
        graph_add(g, r.arc);
}

static void extend(/* NOLINT(misc-no-recursion) */ sayso_scorer *s, graph *g, run r, graph_arc next,
                   size_t *n_steps)
{
    slice word = scorer_word(s, r.respells ? next.key : next.word);
    s->phrase.len = r.len;
    if (next.flags & ARC_MATCH_ONLY || (word.len && joins_digits(buf_slice(&s->phrase), word)))
        return;
    r.arc.to = next.to;
    if (word.len) {
        for (size_t i = 0; i < word.len; i++)
            r.hash = hash_on(r.hash, word.at[i]);
        buf_add(&s->phrase, word.at, word.len);
        r.len = s->phrase.len;
        r.n_words++;
        r.is_spelled &= is_one_letter(word);
        add_if_wanted(s, g, r);
    }
    if (!(*filter_word(s, r.hash) & filter_bit(r.hash)))
        return;
    for (uint32_t i = g->first_arcs.at[next.to];
         i < g->first_arcs.at[next.to + 1] && ++*n_steps < LIMIT_PHRASE_STEPS; i++)
        extend(s, g, r, g->arcs.at[i], n_steps);
}

bool scorer_join_compounds(sayso_scorer *s, graph *g, const graph *other)
{
    size_t n_arcs = g->arcs.n;
    if (!mark_words(s, other))
        return false;
    buf_clear(&s->phrase);
    for (size_t i = 0; i < n_arcs; i++) {
        run r = {.arc = g->arcs.at[i], .is_spelled = true};
        size_t n_steps = 0;
        r.arc.flags = ARC_MATCH_ONLY;
        if (r.arc.word != NO_WORD)
            extend(s, g, r, g->arcs.at[i], &n_steps);
        r.respells = true;
        if (r.arc.word != r.arc.key)
            extend(s, g, r, g->arcs.at[i], &n_steps);
    }
    return !s->phrase.failed && !g->failed && (g->arcs.n == n_arcs || graph_finish(g));
}
