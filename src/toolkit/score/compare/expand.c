/* From a text to the graph of all that it may stand for: the choices and tags that it has, and the
 * equivalents of its words. */
#include <math.h>

#include "core/text/error.h"
#include "core/text/limit.h"
#include "toolkit/formats/record.h"
#include "toolkit/score/compare/spaces.h"
#include "toolkit/score/scorer.h"

static sayso_status add_plain(sayso_scorer *s, graph *g, slice text, sayso_error *error)
{
    return scorer_add_plain(s, g, record_trim(text), error);
}

static sayso_status add_marked_up(sayso_scorer *s, graph *g, utterance u, sayso_error *error);

/* Adds one of the ways out of `fork`. Its end is listed in s->left, for close_fork(). */
static sayso_status add_branch(sayso_scorer *s, graph *g, uint32_t fork, utterance branch,
                               sayso_error *error)
{
    graph_add_silence(g, fork, g->last_node + 1);
    g->last_node++;
    bool is_marked_up = branch.has_choices || slice_starts_with(branch.text, "%");
    sayso_status status =
        is_marked_up ? add_marked_up(s, g, branch, error) : add_plain(s, g, branch.text, error);
    g->failed |= !VEC_PUSH(s->left, g->last_node);
    return status;
}

static void close_fork(sayso_scorer *s, graph *g, size_t first_end)
{
    g->last_node++;
    for (size_t i = first_end; i < s->left.n; i++)
        graph_add_silence(g, s->left.at[i], g->last_node);
    s->left.n = first_end;
}

/* The first `mark` that no inner pair of braces holds; or NULL. */
static const char *find_outside_braces(slice text, char mark)
{
    size_t depth = 0;
    for (const char *at = text.at; at < text.at + text.len && depth < LIMIT_CHOICE_DEPTH; at++) {
        if (*at == mark && !depth)
            return at;
        depth += (*at == '{') - (*at == '}' && depth);
    }
    return NULL;
}

/* Adds what stands between a pair of brackets. A tag is silent by default, and an optional word is
 * said by default. A choice may hold further choices. */
static sayso_status add_bracketed(sayso_scorer *s, graph *g, char bracket, slice inside,
                                  sayso_error *error)
{
    uint32_t fork = g->last_node;
    size_t first_end = s->left.n;
    char outer = s->markup;
    sayso_status status = SAYSO_OK;
    s->markup = (char)(bracket == '(' && outer ? outer : bracket);
    if (bracket != '{') {
        utterance first = {.text = {inside.at, bracket == '(' ? inside.len : 0}};
        status = add_branch(s, g, fork, first, error);
        inside.len *= bracket != '(';
    }
    for (const char *at = inside.at, *end = at + inside.len; status == SAYSO_OK && at <= end;) {
        const char *slash = find_outside_braces((slice){at, (size_t)(end - at)}, '/');
        slice text = {at, (size_t)((slash ? slash : end) - at)};
        slice rest = text;
        slice word;
        at += text.len + 1;
        if (spaces_next_word(&rest, &word) && slice_equals(word, slice_of("@")))
            text = rest;
        status =
            add_branch(s, g, fork, (utterance){.text = text, .has_choices = bracket == '{'}, error);
    }
    close_fork(s, g, first_end);
    s->markup = outer;
    return status;
}

/* "[noise]" is a tag, and "[not]" a word that someone put in brackets. */
static bool is_known_tag(sayso_scorer *s, slice tag)
{
    equivalents *e = &s->equivalents;
    if (s->forgives_brackets)
        return !strchr(*tag.at == '<' ? " =-.0123456789" : "-.0123456789", tag.at[1]);
    buf_clear(&s->pair);
    utf8_add_lower(&s->pair, tag);
    s->words.failed |= s->pair.failed;
    return !s->pair.failed &&
           patterns_match_any(&e->patterns, &e->rules[SECTION_TAGS], buf_slice(&s->pair));
}

/* The length of the markup at text[pos], with its brackets; or 0. "a < b" has none. */
static size_t markup_len(sayso_scorer *s, utterance u, size_t pos)
{
    const char *at = u.text.at + pos;
    bool is_tag = (*at == '[' || *at == '<') && scorer_forgives(s, AS_TAGS);
    bool is_choice = (*at == '{' || *at == '(') && u.has_choices && (!pos || at[-1] == ' ');
    if (!is_tag && !is_choice)
        return 0;
    size_t reach = *at == '{' ? LIMIT_CHOICE_BYTES : LIMIT_TAG_BYTES;
    reach = u.text.len - pos < reach ? u.text.len - pos : reach;
    const char *end = *at == '{' ? find_outside_braces((slice){at + 1, reach - 1}, '}')
                                 : memchr(at, *at == '(' ? ')' : *at + 2, reach);
    size_t len = end ? (size_t)(end - at) + 1 : 0;
    return len && is_tag && !is_known_tag(s, (slice){at, len}) ? 0 : len;
}

static bool is_letter_at(slice text, size_t pos)
{
    return pos < text.len && (text.at[pos] | 0x20) >= 'a' && (text.at[pos] | 0x20) <= 'z';
}

/* The length of a word at text[pos] that is a filler, a hyphen and more; or 0. "uh-uh" means no. */
static size_t answer_len(const sayso_scorer *s, slice text, size_t pos)
{
    char first[4];
    size_t len = 0;
    if (pos && text.at[pos - 1] != ' ' && text.at[pos - 1] != '"')
        return 0;
    for (; len < sizeof first && is_letter_at(text, pos + len); len++)
        first[len] = (char)(text.at[pos + len] | 0x20);
    if (!is_letter_at(text, pos + len + 1) || text.at[pos + len] != '-' ||
        !equivalents_find(&s->equivalents, SECTION_FILLERS, (slice){first, len}))
        return 0;
    for (len++; is_letter_at(text, pos + len);)
        len++;
    return len;
}

/* The length of one of NIST's tokens at text[pos], such as %HESITATION; or 0. It is one word, and
 * its sign is no "percent". */
static size_t token_len(const sayso_scorer *s, slice text, size_t pos)
{
    if (text.at[pos] != '%' || s->normalization != NORMALIZE_FAIR ||
        (pos && text.at[pos - 1] != ' '))
        return 0;
    size_t len = 1;
    while (is_letter_at(text, pos + len))
        len++;
    return len > 1 ? len : 0;
}

/* Adds a way from one node to another that says these words. */
static void add_detour(sayso_scorer *s, graph *g, graph_arc way, slice words)
{
    slice word = {words.at, 0};
    spaces_next_word(&words, &word);
    for (graph_arc arc = way;; arc.from = arc.to) {
        slice next;
        bool goes_on = spaces_next_word(&words, &next);
        arc.to = goes_on ? graph_add_detour(g, way.from) : way.to;
        graph_add(g, scorer_with_word(s, arc, word));
        if (!goes_on)
            return;
        word = next;
    }
}

static void add_rows(sayso_scorer *s, graph *g, graph_arc way, const equivalent *row, slice stem)
{
    for (; row; row = equivalents_next(&s->equivalents, row)) {
        buf_clear(&s->text);
        equivalents_add_text(&s->equivalents, row, stem, &s->text);
        g->failed |= s->text.failed;
        if (!g->failed)
            add_detour(s, g, way, buf_slice(&s->text));
    }
}

/* s->phrase holds the words along `way`. Adds their equivalents, and those of longer phrases. */
static void add_alternatives(/* NOLINT(misc-no-recursion) */ sayso_scorer *s, graph *g,
                             graph_arc way, size_t *n_steps)
{
    equivalents *e = &s->equivalents;
    size_t len = s->phrase.len;
    way.why = AS_EQUIVALENTS;
    add_rows(s, g, way, equivalents_find(e, SECTION_USER, buf_slice(&s->phrase)), slice_of(""));
    if (!equivalents_find(e, SECTION_USER_STARTS, buf_slice(&s->phrase)))
        return;
    for (uint32_t i = g->first_arcs.at[way.to], end = g->first_arcs.at[way.to + 1];
         i < end && ++*n_steps < LIMIT_PHRASE_STEPS; i++) {
        slice word = scorer_word(s, g->arcs.at[i].word);
        s->phrase.len = len;
        buf_add(&s->phrase, " ", word.len > 0);
        buf_add(&s->phrase, word.at, word.len);
        way.to = g->arcs.at[i].to;
        if (word.len)
            way.n_tokens = (uint16_t)(g->arcs.at[i].token + 1 - way.token);
        add_alternatives(s, g, way, n_steps);
    }
}

static bool add_equivalents(sayso_scorer *s, graph *g)
{
    size_t n_arcs = g->arcs.n;
    for (size_t i = 0; i < n_arcs && !s->words.failed; i++) {
        graph_arc way = g->arcs.at[i];
        if (way.word == NO_WORD || !s->infos.at[way.word].has_alternatives)
            continue;
        slice word = scorer_word(s, way.word);
        slice stem;
        size_t n_steps = 0;
        way.flags = 0;
        way.why = AS_CONTRACTIONS;
        buf_clear(&s->phrase);
        buf_add(&s->phrase, word.at, word.len);
        const equivalent *row =
            equivalents_match(&s->equivalents, SECTION_CONTRACTIONS, buf_slice(&s->phrase), &stem);
        add_rows(s, g, way, row, stem);
        add_alternatives(s, g, way, &n_steps);
        g->failed |= s->phrase.failed;
    }
    return !g->failed && !s->words.failed && (g->arcs.n == n_arcs || graph_finish(g));
}

static sayso_status add_marked_up(sayso_scorer *s, graph *g, utterance u, sayso_error *error)
{
    sayso_status status = SAYSO_OK;
    size_t start = 0;
    bool has_hyphen = u.text.len && memchr(u.text.at, '-', u.text.len);
    for (size_t pos = 0; pos < u.text.len && status == SAYSO_OK; pos++) {
        size_t len = markup_len(s, u, pos);
        bool is_answer = !len && has_hyphen && (len = answer_len(s, u.text, pos)) > 0;
        bool is_token = !len && (len = token_len(s, u.text, pos)) > 0;
        if (!len)
            continue;
        status = add_plain(s, g, (slice){u.text.at + start, pos - start}, error);
        if (status == SAYSO_OK && is_token) {
            scorer_add_words(s, g, (slice){u.text.at + pos, len});
        } else if (status == SAYSO_OK && is_answer) {
            s->keeps_fillers = true;
            status = add_plain(s, g, (slice){u.text.at + pos, len}, error);
            s->keeps_fillers = false;
        } else if (status == SAYSO_OK)
            status =
                add_bracketed(s, g, u.text.at[pos], (slice){u.text.at + pos + 1, len - 2}, error);
        start = pos + len;
        pos = start - 1;
    }
    if (status == SAYSO_OK)
        status = add_plain(s, g, (slice){u.text.at + start, u.text.len - start}, error);
    return status;
}

static size_t token_chars(const sayso_scorer *s, const graph *g, size_t i)
{
    const graph_token *t = &g->tokens.at[i];
    slice text = t->span ? graph_written(g, &g->spans.at[t->span - 1]) : scorer_word(s, t->word);
    size_t n = 0;
    for (size_t pos = 0; pos < text.len; n++)
        utf8_next(text.at, &pos);
    return n;
}

/* As in meeteval, the tokens that have no times yet share a segment's by their lengths. */
static bool share_time(const sayso_scorer *s, graph *g, interval time)
{
    size_t n_chars = 0;
    if (g->failed || g->written.failed || !VEC_RESERVE(g->times, g->tokens.n))
        return false;
    for (size_t i = g->times.n; i < g->tokens.n; i++)
        n_chars += token_chars(s, g, i);
    double per_char = fmax(time.end - time.start, 0) / (double)(n_chars + !n_chars);
    for (size_t n_before = 0; g->times.n < g->tokens.n; g->times.n++) {
        interval *own = &g->times.at[g->times.n];
        own->start = time.start + per_char * (double)n_before;
        n_before += token_chars(s, g, g->times.n);
        own->end = time.start + per_char * (double)n_before;
    }
    return true;
}

static sayso_status add_parts(sayso_scorer *s, graph *g, utterance u, sayso_error *error)
{
    sayso_status status = SAYSO_OK;
    for (size_t i = 0; i < u.n_parts && status == SAYSO_OK; u.text.at += u.parts[i++].len_bytes) {
        u.text.len = u.parts[i].len_bytes;
        status = add_marked_up(s, g, u, error);
        g->failed |= !share_time(s, g, u.parts[i].time);
    }
    return status;
}

sayso_status scorer_expand(sayso_scorer *s, utterance u, graph *g, sayso_error *error)
{
    graph_clear(g);
    s->left.n = 0;
    sayso_status status = u.n_parts ? add_parts(s, g, u, error) : add_marked_up(s, g, u, error);
    if (status == SAYSO_OK && !g->written.failed)
        status = scorer_add_shorter_decimals(s, g, error);
    if (status == SAYSO_OK && (s->words.failed || s->equivalents.patterns.failed ||
                               !graph_finish(g) || !add_equivalents(s, g)))
        return error_memory(error);
    return status;
}
