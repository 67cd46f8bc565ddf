/* From a text to the graph of all that it may stand for: the choices that it offers, the readings
 * of its non-standard words, and the equivalents of its words. */
#include <utf8proc.h>

#include "core/text/error.h"
#include "core/text/limit.h"
#include "toolkit/formats/record.h"
#include "toolkit/score/compare/spaces.h"
#include "toolkit/score/scorer.h"

static uint32_t number_word(sayso_scorer *s, slice text)
{
    uint32_t word = vocabulary_add(&s->words, s->recent, text);
    while (!s->words.failed && s->infos.n <= word)
        s->words.failed = !VEC_PUSH(s->infos, (word_info){.key = NO_WORD});
    return s->words.failed ? NO_WORD : word;
}

/* Fills in an arc's word and key. Each word is looked up in the tables only once. */
static graph_arc with_word(sayso_scorer *s, graph_arc arc, slice text)
{
    equivalents *e = &s->equivalents;
    arc.word = arc.key = text.len ? number_word(s, text) : NO_WORD;
    if (arc.word == NO_WORD || (arc.key = s->infos.at[arc.word].key) != NO_WORD)
        return arc;
    slice stem;
    buf *key = &s->scratch[1];
    buf_clear(key);
    if (s->equal & (EQUAL_ACCENTS | EQUAL_SPELLINGS))
        equivalents_respell(e, text, &s->scratch[0], key);
    s->words.failed |= key->failed;
    arc.key = key->len ? number_word(s, buf_slice(key)) : arc.word;
    s->infos.at[arc.word] =
        (word_info){.key = arc.key,
                    .is_filler = equivalents_find(e, SECTION_FILLERS, text) != NULL,
                    .has_alternatives = equivalents_match(e, SECTION_CONTRACTIONS, text, &stem) ||
                                        equivalents_find(e, SECTION_USER, text) ||
                                        equivalents_find(e, SECTION_USER_STARTS, text)};
    return arc;
}

static void add_silence(graph *g, uint32_t from, uint32_t to, uint32_t span)
{
    graph_add(g, (graph_arc){from, to, NO_WORD, NO_WORD, span, 0});
}

/* A filler says nothing by default, but can still be matched: "er" may be the other's "ER". */
static void add_word(sayso_scorer *s, graph *g, graph_arc arc, slice text)
{
    arc = with_word(s, arc, text);
    if (arc.word != NO_WORD && !arc.span && !s->keeps_fillers && s->infos.at[arc.word].is_filler) {
        add_silence(g, arc.from, arc.to, 0);
        arc.flags = ARC_MATCH_ONLY;
    }
    graph_add(g, arc);
}

static bool has_category(slice text, utf8proc_category_t category)
{
    for (size_t pos = 0; pos < text.len;)
        if (utf8proc_category(utf8_next(text.at, &pos)) == category)
            return true;
    return false;
}

/* In a transcript that is all capitals, "IT" is a word and not two letters. */
static slice without_shouting(sayso_scorer *s, slice text)
{
    if (has_category(text, UTF8PROC_CATEGORY_LL) || has_category(text, UTF8PROC_CATEGORY_LO) ||
        has_category(text, UTF8PROC_CATEGORY_ND))
        return text;
    size_t n_words = 0;
    for (slice rest = text, word; n_words < 3 && spaces_next_word(&rest, &word);)
        n_words++;
    return n_words < 3 ? text : scorer_run(s, &s->lower, text);
}

static sayso_status add_readings(sayso_scorer *s, graph *g, slice text, sayso_error *error)
{
    const lattice *l = &s->lattice;
    s->line = text = without_shouting(s, scorer_run(s, &s->clean, text));
    sayso_status status = lattice_build(&s->lattice, s->lang, text, error);
    s->line = (slice){0};
    if (status != SAYSO_OK)
        return status;
    uint32_t last_piece = UINT32_MAX;
    VEC_EACH (arc, l->arcs) {
        const lattice_piece *piece = &l->pieces.at[arc->piece];
        if (piece->rule && arc->piece != last_piece) {
            slice written = {text.at + piece->start, piece->end - piece->start};
            written.len *= has_category(written, UTF8PROC_CATEGORY_ND);
            graph_span span = {pack_string(&s->lang->pack, piece->rule->class_name), g->written.len,
                               written.len};
            buf_add(&g->written, written.at, written.len);
            g->failed |= !VEC_PUSH(g->spans, span);
        }
        last_piece = arc->piece;
        add_word(s, g,
                 (graph_arc){.from = g->last_node + arc->from,
                             .to = g->last_node + arc->to,
                             .span = piece->rule ? (uint32_t)g->spans.n : 0},
                 lattice_string(l, arc->word));
    }
    g->last_node += lattice_last_node(l);
    return SAYSO_OK;
}

/* Adds text that has no markup, from the graph's last node on. */
static sayso_status add_plain(sayso_scorer *s, graph *g, slice text, sayso_error *error)
{
    text = record_trim(text);
    if (s->lang && text.len)
        return add_readings(s, g, text, error);
    buf_clear(&s->text);
    scorer_normalize(s, text, &s->text);
    g->failed |= s->text.failed;
    for (slice rest = buf_slice(&s->text), word; !g->failed && spaces_next_word(&rest, &word);) {
        add_word(s, g, (graph_arc){.from = g->last_node, .to = g->last_node + 1}, word);
        g->last_node++;
    }
    return SAYSO_OK;
}

static sayso_status add_marked_up(sayso_scorer *s, graph *g, utterance u, sayso_error *error);

/* Adds one of the ways out of `fork`. Its end is listed in s->left, for close_fork(). */
static sayso_status add_branch(sayso_scorer *s, graph *g, uint32_t fork, utterance branch,
                               sayso_error *error)
{
    add_silence(g, fork, g->last_node + 1, 0);
    g->last_node++;
    sayso_status status = branch.has_choices ? add_marked_up(s, g, branch, error)
                                             : add_plain(s, g, branch.text, error);
    g->failed |= !VEC_PUSH(s->left, g->last_node);
    return status;
}

static void close_fork(sayso_scorer *s, graph *g, size_t first_end)
{
    g->last_node++;
    for (size_t i = first_end; i < s->left.n; i++)
        add_silence(g, s->left.at[i], g->last_node, 0);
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
    sayso_status status = SAYSO_OK;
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
    return status;
}

/* The length of the markup at text[pos], with its brackets; or 0. "a < b" has none. */
static size_t markup_len(const sayso_scorer *s, utterance u, size_t pos)
{
    const char *at = u.text.at + pos;
    bool is_tag = (*at == '[' || *at == '<') && s->equal & EQUAL_TAGS;
    bool is_choice = (*at == '{' || *at == '(') && u.has_choices && (!pos || at[-1] == ' ');
    if (!is_tag && !is_choice)
        return 0;
    size_t reach = *at == '{' ? LIMIT_CHOICE_BYTES : LIMIT_TAG_BYTES;
    reach = u.text.len - pos < reach ? u.text.len - pos : reach;
    const char *end = *at == '{' ? find_outside_braces((slice){at + 1, reach - 1}, '}')
                                 : memchr(at, *at == '(' ? ')' : *at + 2, reach);
    if (!end || (*at == '<' && strchr(" =-.0123456789", at[1])) ||
        (*at == '[' && strchr("-.0123456789", at[1])))
        return 0;
    return (size_t)(end - at) + 1;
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

/* Adds a way from one node to another that says these words. */
static void add_detour(sayso_scorer *s, graph *g, graph_arc way, slice words)
{
    slice word = {words.at, 0};
    spaces_next_word(&words, &word);
    for (graph_arc arc = way;; arc.from = arc.to) {
        slice next;
        bool goes_on = spaces_next_word(&words, &next);
        arc.to = goes_on ? graph_add_detour(g, way.from) : way.to;
        graph_add(g, with_word(s, arc, word));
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
        if (!len)
            continue;
        status = add_plain(s, g, (slice){u.text.at + start, pos - start}, error);
        if (status == SAYSO_OK && is_answer) {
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

sayso_status scorer_expand(sayso_scorer *s, utterance u, graph *g, sayso_error *error)
{
    graph_clear(g);
    s->left.n = 0;
    sayso_status status = add_marked_up(s, g, u, error);
    if (status == SAYSO_OK && (s->words.failed || !graph_finish(g) || !add_equivalents(s, g)))
        return error_memory(error);
    return status;
}
