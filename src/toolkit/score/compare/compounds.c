/* Letting "health care" meet "healthcare", and "f b i" meet "fbi", but not "not able" "notable". */
#include <utf8proc.h>

#include "core/text/limit.h"
#include "core/text/unicode.h"
#include "toolkit/score/scorer.h"

enum { ZWNJ = 0x200C };

/* Joining or respelling may change so many characters at the end of a word. */
enum { SANDHI_CHARS = 2 };

/* Some words in a row, whose text with its spaces starts s->phrase. */
typedef struct run {
    graph_arc arc;
    uint32_t joined; /* the word that they make */
    size_t len, last_word_start;
    bool is_known;   /* each of its joins is one that the language makes */
    bool is_spelled; /* each word is one letter, but for an ending such as "'s" */
    bool is_in_span;
} run;

/* ---- The words of the other side that have found no partner ---- */

/* s->starts is a Bloom filter of their starts, which ends most searches at their first word. */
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
        if (arc->word == NO_WORD || arc->flags & ARC_PAIRED || arc->n_tokens > 1)
            continue;
        word_info *info = &s->infos.at[arc->key];
        info->is_read = arc->span || (info->mark == s->n_marks && info->is_read);
        info->mark = s->n_marks;
        mark_starts(s, scorer_word(s, arc->word));
        if (arc->key != arc->word)
            mark_starts(s, scorer_word(s, arc->key));
    }
    return true;
}

static bool is_start(const sayso_scorer *s, slice word)
{
    const rewrites *rules = s->equivalents.rules;
    for (int n = 0; n < SANDHI_CHARS && rules[SECTION_SANDHI].n + rules[SECTION_SPELLING_RULES].n;
         n++) {
        size_t len = word.len;
        utf8_previous(word.at, &len);
        word.len = len ? len : word.len;
    }
    uint64_t hash = 0;
    for (size_t i = 0; i < word.len; i++)
        hash = hash_on(hash, word.at[i]);
    return *filter_word(s, hash) & filter_bit(hash);
}

static bool may_go_on(const sayso_scorer *s, uint32_t word)
{
    uint32_t key = s->infos.at[word].key;
    return is_start(s, scorer_word(s, word)) ||
           (key != word && key != NO_WORD && is_start(s, scorer_word(s, key)));
}

/* ---- Seams: where a writer has shown, by a hyphen or a half-space, that a word has parts ---- */

static bool is_in_word(int32_t c)
{
    return strchr("LM", *utf8proc_category_string(c)) != NULL;
}

static bool is_seam(int32_t c)
{
    return c == '-' || c == u'‐' || c == u'‑' || c == ZWNJ;
}

/* How far the word at text[pos] reaches in one direction. */
static size_t word_edge(slice text, size_t pos, bool is_forward, bool passes_half_spaces)
{
    for (size_t next = pos, n = 0; (is_forward ? pos < text.len : pos > 0) && n < LIMIT_WORD_BYTES;
         pos = next, n++) {
        int32_t c = is_forward ? utf8_next(text.at, &next) : utf8_previous(text.at, &next);
        if (!is_in_word(c) && !(passes_half_spaces && c == ZWNJ))
            break;
    }
    return pos;
}

static void note_seams(sayso_scorer *s, slice text)
{
    buf *pair = &s->text;
    for (size_t pos = 0, start = 0; pos < text.len; start = pos) {
        int32_t c = utf8_next(text.at, &pos);
        for (int is_wide = 0; is_seam(c) && is_wide <= (c == ZWNJ); is_wide++) {
            size_t first = word_edge(text, start, false, is_wide);
            size_t end = word_edge(text, pos, true, is_wide);
            buf_clear(pair);
            scorer_normalize(s, (slice){text.at + first, start - first}, pair);
            buf_add_byte(pair, ' ');
            scorer_normalize(s, (slice){text.at + pos, end - pos}, pair);
            key_set_add(&s->seams, pair->at, pair->len);
            s->words.failed |= pair->failed || s->seams.failed;
        }
    }
}

static bool has_seam(sayso_scorer *s, slice pair)
{
    if (s->unsearched[0].at || s->unsearched[1].at)
        key_set_clear(&s->seams);
    for (size_t side = 0; side < 2; side++) {
        note_seams(s, s->unsearched[side]);
        s->unsearched[side] = (slice){0};
    }
    return key_set_find(&s->seams, pair, &(uint32_t){0});
}

/* ---- Which joins are known ---- */

static bool is_one_letter(slice word)
{
    size_t pos = 0;
    int32_t c = utf8_next(word.at, &pos);
    return utf8proc_category(c) == UTF8PROC_CATEGORY_LL &&
           (pos == word.len || word.at[pos] == '\'');
}

/* With or without an ending: "week ends" is listed as "week end". */
static bool is_listed(const equivalents *e, section list, slice phrase)
{
    for (size_t len = phrase.len; len && phrase.at[len - 1] != ' '; len--)
        if ((len == phrase.len ||
             equivalents_find(e, SECTION_ENDINGS, (slice){phrase.at + len, phrase.len - len})) &&
            equivalents_find(e, list, (slice){phrase.at, len}))
            return true;
    return false;
}

/* Sets s->pair to two words and the space between them. */
static slice pair_of(sayso_scorer *s, uint32_t left, uint32_t right)
{
    buf_clear(&s->pair);
    buf_add(&s->pair, scorer_word(s, left).at, scorer_word(s, left).len);
    buf_add_byte(&s->pair, ' ');
    buf_add(&s->pair, scorer_word(s, right).at, scorer_word(s, right).len);
    s->words.failed |= s->pair.failed;
    return buf_slice(&s->pair);
}

/* Whether the run and the word after it, which ends s->phrase, may lose the space between them. */
static bool is_known_join(sayso_scorer *s, const run *r, const graph_arc *next)
{
    equivalents *e = &s->equivalents;
    slice left = scorer_word(s, r->joined);
    slice right = scorer_word(s, next->word);
    if (*right.at == '\'' || unicode_is_unspaced(utf8_previous(left.at, &left.len)) ||
        unicode_is_unspaced(utf8_next(right.at, &(size_t){0})))
        return true;
    return is_listed(e, SECTION_COMPOUNDS, pair_of(s, s->infos.at[r->joined].key, next->key)) ||
           is_listed(e, SECTION_COMPOUNDS, pair_of(s, r->joined, next->word)) ||
           patterns_match_any(&e->patterns, &e->rules[SECTION_JOINS], buf_slice(&s->pair)) ||
           has_seam(s,
                    (slice){s->phrase.at + r->last_word_start, s->phrase.len - r->last_word_start});
}

/* A number's own words are the same number however they are spaced: "zwei hundert". */
static equivalence reason_for(sayso_scorer *s, const run *r, const word_info *target)
{
    const equivalents *e = &s->equivalents;
    slice phrase = {s->phrase.at, r->len};
    if (r->is_spelled)
        return scorer_forgives(s, AS_ACRONYMS) ? AS_ACRONYMS : AS_NOTHING;
    if (scorer_forgives(s, AS_COMPOUNDS) &&
        (r->is_known || r->is_in_span || target->is_read ||
         is_listed(e, SECTION_COMPOUNDS, phrase)) &&
        !is_listed(e, SECTION_NOT_COMPOUNDS, phrase))
        return AS_COMPOUNDS;
    return scorer_forgives(s, AS_SPACING) ? AS_SPACING : AS_NOTHING;
}

/* ---- The search ---- */

static void go_on(sayso_scorer *s, graph *g, run r, size_t *n_steps);

static bool is_wanted(const sayso_scorer *s, uint32_t word)
{
    return s->infos.at[s->infos.at[word].key].mark == s->n_marks;
}

static void take(/* NOLINT(misc-no-recursion) */ sayso_scorer *s, graph *g, run r, size_t *n_steps)
{
    r.arc.key = s->infos.at[r.joined].key;
    if (is_wanted(s, r.joined) && (r.arc.why = reason_for(s, &r, &s->infos.at[r.arc.key]))) {
        r.arc.word = scorer_number(s, (slice){s->phrase.at, r.len});
        graph_add(g, r.arc);
    }
    if (may_go_on(s, r.joined))
        go_on(s, g, r, n_steps);
}

/* "1 2" is not "12". */
static bool joins_digits(slice before, slice after)
{
    return utf8proc_category(utf8_previous(before.at, &before.len)) == UTF8PROC_CATEGORY_ND &&
           utf8proc_category(utf8_next(after.at, &(size_t){0})) == UTF8PROC_CATEGORY_ND;
}

static void join(/* NOLINT(misc-no-recursion) */ sayso_scorer *s, graph *g, run r, graph_arc next,
                 size_t *n_steps)
{
    slice left = scorer_word(s, r.joined);
    slice right = scorer_word(s, next.word);
    if ((s->normalization == NORMALIZE_FAIR && joins_digits(left, right)) ||
        left.len + right.len > LIMIT_WORD_BYTES)
        return;
    run longer = r;
    s->phrase.len = r.len;
    buf_add_byte(&s->phrase, ' ');
    buf_add(&s->phrase, right.at, right.len);
    longer.arc.n_tokens = (uint16_t)(next.token + next.n_tokens - r.arc.token);
    longer.len = s->phrase.len;
    longer.last_word_start = r.len + 1;
    longer.is_spelled &= is_one_letter(right);
    longer.is_in_span &= next.span == r.arc.span;

    buf *joined = &s->scratch[2];
    buf_clear(joined);
    buf_add(joined, left.at, left.len);
    buf_add(joined, right.at, right.len);
    s->words.failed |= joined->failed || s->phrase.failed;
    if ((longer.joined = scorer_look_up(s, buf_slice(joined))) == NO_WORD)
        return;
    if (is_wanted(s, longer.joined) || may_go_on(s, longer.joined)) {
        longer.is_known = r.is_known && is_known_join(s, &r, &next);
        take(s, g, longer, n_steps);
    }
    longer.is_known = true;
    longer.is_spelled = false;
    equivalents *e = &s->equivalents;
    for (size_t i = 0; r.is_known && i < e->rules[SECTION_SANDHI].n; i++)
        if (patterns_replace(&e->patterns, &e->rules[SECTION_SANDHI].at[i],
                             pair_of(s, r.joined, next.word), joined) &&
            (longer.joined = scorer_look_up(s, buf_slice(joined))) != NO_WORD)
            take(s, g, longer, n_steps);
}

static void go_on(/* NOLINT(misc-no-recursion) */ sayso_scorer *s, graph *g, run r, size_t *n_steps)
{
    uint32_t node = r.arc.to;
    bool is_paired = r.arc.flags & ARC_PAIRED;
    r.arc.flags = ARC_MATCH_ONLY;
    for (uint32_t i = g->first_arcs.at[node];
         i < g->first_arcs.at[node + 1] && ++*n_steps < LIMIT_PHRASE_STEPS && !s->words.failed;
         i++) {
        graph_arc next = g->arcs.at[i];
        r.arc.to = next.to;
        if (next.word == NO_WORD)
            go_on(s, g, r, n_steps);
        else if (!(next.flags & ARC_MATCH_ONLY) && !(is_paired && next.flags & ARC_PAIRED))
            join(s, g, r, next, n_steps);
    }
}

bool scorer_join_compounds(sayso_scorer *s, graph *g, const graph *other)
{
    if (!mark_words(s, other))
        return false;
    for (size_t i = 0, n_arcs = g->arcs.n; i < n_arcs && !s->words.failed; i++) {
        graph_arc first = g->arcs.at[i];
        if (first.word == NO_WORD || first.flags & ARC_MATCH_ONLY || !may_go_on(s, first.word))
            continue;
        slice word = scorer_word(s, first.word);
        size_t n_steps = 0;
        buf_clear(&s->phrase);
        buf_add(&s->phrase, word.at, word.len);
        go_on(s, g,
              (run){first, first.word, word.len, 0, true, is_one_letter(word), first.span > 0},
              &n_steps);
    }
    return !s->words.failed && !s->equivalents.patterns.failed;
}
