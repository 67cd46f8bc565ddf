/* Adding plain text to a graph: its words, and the readings of its non-standard words. */
#include <utf8proc.h>

#include "toolkit/score/compare/spaces.h"
#include "toolkit/score/scorer.h"

uint32_t scorer_number(sayso_scorer *s, slice text)
{
    if (!text.len)
        return NO_WORD;
    uint32_t word = vocabulary_add(&s->words, s->recent, text);
    while (!s->words.failed && s->infos.n <= word)
        s->words.failed = !VEC_PUSH(s->infos, (word_info){.key = NO_WORD});
    return s->words.failed ? NO_WORD : word;
}

/* NIST writes "%uh", or "%hesitation" for any. */
static bool is_filler(const sayso_scorer *s, slice word)
{
    if (slice_equals(word, slice_of("%hesitation")))
        return scorer_forgives(s, AS_FILLERS);
    size_t n_signs = *word.at == '%';
    return equivalents_find(&s->equivalents, SECTION_FILLERS,
                            (slice){word.at + n_signs, word.len - n_signs}) != NULL;
}

uint32_t scorer_look_up(sayso_scorer *s, slice text)
{
    equivalents *e = &s->equivalents;
    uint32_t word = scorer_number(s, text);
    if (word == NO_WORD || s->infos.at[word].key != NO_WORD)
        return word;
    slice stem;
    buf *respelled = &s->scratch[1];
    buf_clear(respelled);
    if (scorer_forgives(s, AS_ACCENTS) || scorer_forgives(s, AS_SPELLINGS))
        equivalents_respell(e, text, &s->scratch[0], respelled);
    s->words.failed |= respelled->failed;
    uint32_t key = respelled->len ? scorer_number(s, buf_slice(respelled)) : word;
    word_info *info = &s->infos.at[word];
    info->key = key;
    info->is_filler = is_filler(s, text);
    info->has_alternatives = equivalents_match(e, SECTION_CONTRACTIONS, text, &stem) ||
                             equivalents_find(e, SECTION_USER, text) ||
                             equivalents_find(e, SECTION_USER_STARTS, text);
    return s->words.failed ? NO_WORD : word;
}

graph_arc scorer_with_word(sayso_scorer *s, graph_arc arc, slice text)
{
    arc.word = scorer_look_up(s, text);
    arc.key = arc.word == NO_WORD ? NO_WORD : s->infos.at[arc.word].key;
    return arc;
}

/* "mm" after "ten" is a unit. */
static bool is_filler_here(sayso_scorer *s, const graph *g, uint32_t word)
{
    if (s->keeps_fillers || !s->infos.at[word].is_filler)
        return false;
    slice before = scorer_word(s, g->tokens.n ? g->tokens.at[g->tokens.n - 1].word : NO_WORD);
    buf_clear(&s->pair);
    buf_add(&s->pair, before.at, before.len);
    buf_add_byte(&s->pair, ' ');
    buf_add(&s->pair, scorer_word(s, word).at, scorer_word(s, word).len);
    s->words.failed |= s->pair.failed;
    return !equivalents_find(&s->equivalents, SECTION_NOT_FILLERS, buf_slice(&s->pair));
}

static void add_token(const sayso_scorer *s, graph *g, graph_token token)
{
    if (s->markup)
        token.if_unsaid = s->markup == '[' || s->markup == '<' ? AS_TAGS : AS_NOTHING;
    token.is_optional = s->markup == '(';
    g->failed |= !VEC_PUSH(g->tokens, token);
}

/* A filler says nothing by default, but can still be matched: "er" may be the other's "ER". */
static void add_word(sayso_scorer *s, graph *g, uint32_t from, slice text)
{
    graph_arc arc = {.from = from, .to = from + 1, .token = (uint32_t)g->tokens.n, .n_tokens = 1};
    arc = scorer_with_word(s, arc, text);
    if (arc.word != NO_WORD && is_filler_here(s, g, arc.word)) {
        graph_add_silence(g, arc.from, arc.to);
        arc.flags = ARC_MATCH_ONLY;
    }
    add_token(
        s, g,
        (graph_token){.word = arc.word, .if_unsaid = arc.flags ? AS_FILLERS : AS_EQUIVALENTS});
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

static void add_span(sayso_scorer *s, graph *g, const lattice_piece *piece, slice line)
{
    slice written = {line.at + piece->start, piece->end - piece->start};
    graph_span span = {.class_name = pack_string(&s->lang->pack, piece->rule->class_name),
                       .start = g->written.len,
                       .len = written.len,
                       .first_node = g->last_node + piece->first_node,
                       .last_node = g->last_node + piece->last_node,
                       .token = (uint32_t)g->tokens.n,
                       .has_digit = has_category(written, UTF8PROC_CATEGORY_ND)};
    buf_add(&g->written, written.at, written.len);
    g->failed |= !VEC_PUSH(g->spans, span);
    add_token(
        s, g,
        (graph_token){.word = NO_WORD, .span = (uint32_t)g->spans.n, .if_unsaid = AS_READINGS});
}

static void add_reading_arc(sayso_scorer *s, graph *g, uint32_t span, uint32_t from, uint32_t to,
                            const lattice_arc *arc)
{
    graph_arc way = {.from = from, .to = to, .span = span, .n_tokens = 1};
    way.token = g->spans.at[span - 1].token;
    graph_add(g, scorer_with_word(s, way, lattice_string(&s->lattice, arc->word)));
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
        if (piece->rule && arc->piece != last_piece)
            add_span(s, g, piece, text);
        last_piece = arc->piece;
        if (!piece->rule)
            add_word(s, g, g->last_node + arc->from, lattice_string(l, arc->word));
        else if (!g->failed)
            add_reading_arc(s, g, (uint32_t)g->spans.n, g->last_node + arc->from,
                            g->last_node + arc->to, arc);
    }
    g->last_node += lattice_last_node(l);
    return SAYSO_OK;
}

static bool is_letter(int32_t c)
{
    return strchr("LM", *utf8proc_category_string(c)) != NULL;
}

/* Inside a word, what keyboards give in place of an apostrophe is one: canʼt, can´t, can`t. */
static slice with_plain_apostrophes(sayso_scorer *s, slice text)
{
    size_t copied = 0;
    buf_clear(&s->mended);
    for (size_t start = 1; start < text.len; start++) {
        unsigned char lead = (unsigned char)text.at[start];
        if (lead != '`' && lead != 0xC2 && lead != 0xCA && lead != 0xE2)
            continue;
        size_t end = start;
        int32_t c = utf8_next(text.at, &end);
        if ((c == '`' || c == u'´' || c == u'ʹ' || c == u'ʻ' || c == u'ʼ' || c == u'‛' ||
             c == u'′') &&
            end < text.len && is_letter(utf8_previous(text.at, &(size_t){start})) &&
            is_letter(utf8_next(text.at, &(size_t){end}))) {
            buf_add(&s->mended, text.at + copied, start - copied);
            buf_add_byte(&s->mended, '\'');
            copied = end;
        }
    }
    if (!copied)
        return text;
    buf_add(&s->mended, text.at + copied, text.len - copied);
    s->words.failed |= s->mended.failed;
    return s->mended.failed ? text : buf_slice(&s->mended);
}

void scorer_add_words(sayso_scorer *s, graph *g, slice text)
{
    buf_clear(&s->text);
    scorer_normalize(s, text, &s->text);
    g->failed |= s->text.failed;
    for (slice rest = buf_slice(&s->text), word; !g->failed && spaces_next_word(&rest, &word);)
        add_word(s, g, g->last_node++, word);
}

sayso_status scorer_add_plain(sayso_scorer *s, graph *g, slice text, sayso_error *error)
{
    if (s->normalization == NORMALIZE_FAIR)
        text = with_plain_apostrophes(s, text);
    if (s->lang && text.len)
        return add_readings(s, g, text, error);
    scorer_add_words(s, g, text);
    return SAYSO_OK;
}

/* Sets s->mended to a quantity without the zeros that end its fraction. False if it has none. With
 * three digits after it, a point or comma may only group them. */
static bool drop_final_zeros(sayso_scorer *s, const graph *g, const graph_span *span)
{
    slice text = graph_written(g, span);
    size_t end = text.len;
    while (end && !byte_is_digit(text.at[end - 1]))
        end--;
    size_t start = end;
    while (start && byte_is_digit(text.at[start - 1]))
        start--;
    size_t kept = end;
    while (kept > start + 1 && text.at[kept - 1] == '0')
        kept--;
    if (kept == end || !start || (text.at[start - 1] != '.' && text.at[start - 1] != ','))
        return false;
    if (strcmp(span->class_name, "decimal") != 0 &&
        (end - start == 3 ||
         (strcmp(span->class_name, "measure") != 0 && strcmp(span->class_name, "percent") != 0)))
        return false;
    buf_clear(&s->mended);
    buf_add(&s->mended, text.at, kept);
    buf_add(&s->mended, text.at + end, text.len - end);
    s->words.failed |= s->mended.failed;
    return !s->mended.failed;
}

sayso_status scorer_add_shorter_decimals(sayso_scorer *s, graph *g, sayso_error *error)
{
    const lattice *l = &s->lattice;
    for (uint32_t i = 0; i < g->spans.n && !g->failed; i++) {
        graph_span span = g->spans.at[i];
        if (!span.has_digit || !drop_final_zeros(s, g, &span))
            continue;
        sayso_status status = lattice_build(&s->lattice, s->lang, buf_slice(&s->mended), error);
        if (status != SAYSO_OK)
            return status;
        uint32_t last = lattice_last_node(l);
        uint32_t base = g->last_node + (uint32_t)g->detours.n;
        for (uint32_t node = 1; node < last; node++)
            graph_add_detour(g, span.first_node);
        VEC_EACH (arc, l->arcs)
            add_reading_arc(s, g, i + 1, arc->from ? base + arc->from : span.first_node,
                            arc->to == last ? span.last_node : base + arc->to, arc);
    }
    return SAYSO_OK;
}
