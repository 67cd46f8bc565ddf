/* Building a line's lattice: a chain of its plain words, and of the word graph of each span. */
#include "core/lattice/lattice.h"

#include "core/lattice/lattice_span.h"
#include "core/rules/tags.h"
#include "core/rules/words.h"
#include "core/speak/classify.h"
#include "core/text/error.h"

/* A word of the word graph, in lattice.strings. */
typedef struct stored_word {
    pack_range text, normalized;
    uint32_t n_extra_nodes; /* one for each space in the normalized form */
} stored_word;

/* Text repeats its signs, years and small numbers, so the graphs of short spans are kept. */
enum { N_KEPT_GRAPHS = 256, MAX_KEPT_SPAN_BYTES = 8 };

typedef struct kept_graph {
    buf key; /* all that the graph was made from; empty if there is none */
    key_set nodes, words;
} kept_graph;

typedef struct lattice_builder {
    classifier classifier;
    tag_hider tags;
    byte_graph bytes;
    word_graph graph;
    kept_graph kept[N_KEPT_GRAPHS];
    kept_graph *lender; /* whose nodes and words `graph` has for now, or NULL */
    buf key;
    bool is_shielded;
    VEC(stored_word) words;
    VEC(uint32_t) numbers; /* in the lattice, of each node of the word graph */
    uint32_t last_node;
    bool failed;
} builder;

/* Adds the readings of the winner, and of the rules that match just as much. */
static void add_readings(builder *b)
{
    byte_graph_begin(&b->bytes, &b->classifier.lang->pack);
    VEC_EACH (c, b->classifier.candidates) {
        /* A rule without templates is a row of the user's lexicon. */
        if (c->verdict == VERDICT_WON || !c->rule->says.n)
            byte_graph_add_text(&b->bytes, c->spoken);
        byte_graph_add_rule(&b->bytes, c->rule, c->fields);
        if (b->is_shielded)
            break;
    }
}

static pack_range store(lattice *l, slice text)
{
    pack_range range = {(uint32_t)l->strings.len, (uint32_t)text.len};
    buf_add(&l->strings, text.at, text.len);
    return range;
}

/* Stores the words of a text with one space between each two. */
static pack_range store_normalized(lattice *l, slice text)
{
    size_t start = l->strings.len;
    if (l->normalize)
        l->normalize(l->context, text, &l->strings);
    else
        store(l, text);
    size_t len = start;
    for (size_t i = start; i < l->strings.len; i++)
        if (l->strings.at[i] != ' ' || (len > start && l->strings.at[len - 1] != ' '))
            l->strings.at[len++] = l->strings.at[i];
    l->strings.len = len - (len > start && l->strings.at[len - 1] == ' ');
    return (pack_range){(uint32_t)start, (uint32_t)(l->strings.len - start)};
}

static pack_range take_word(const lattice *l, pack_range *words)
{
    slice rest = lattice_string(l, *words);
    slice word;
    slice_split(&rest, ' ', &word);
    pack_range first = {words->first, (uint32_t)word.len};
    *words = (pack_range){first.first + first.n + 1, rest.at ? (uint32_t)rest.len : 0};
    return first;
}

static void add_arc(lattice *l, lattice_arc arc)
{
    arc.piece = (uint32_t)l->pieces.n;
    l->builder->failed |= !VEC_PUSH(l->arcs, arc);
}

static void end_piece(lattice *l, const pack_rule *rule, size_t start, size_t end)
{
    uint32_t first = l->pieces.n ? l->pieces.at[l->pieces.n - 1].last_node : 0;
    lattice_piece piece = {rule, start, end, first, l->builder->last_node};
    l->builder->failed |= !VEC_PUSH(l->pieces, piece);
}

static void add_plain(lattice *l, slice line, size_t start, size_t end)
{
    if (start == end)
        return;
    for (pack_range rest = store_normalized(l, (slice){line.at + start, end - start}); rest.n;) {
        uint32_t from = l->builder->last_node++;
        add_arc(l, (lattice_arc){.from = from, .to = from + 1, .word = take_word(l, &rest)});
    }
    end_piece(l, NULL, start, end);
}

static bool store_words(lattice *l)
{
    builder *b = l->builder;
    uint32_t n = key_set_size(&b->graph.words);
    if (!VEC_RESERVE(b->words, n))
        return false;
    for (uint32_t i = 0; i < n; i++) {
        slice text = key_set_at(&b->graph.words, i);
        stored_word *word = &b->words.at[i];
        word->text = store(l, text);
        word->normalized = store_normalized(l, text);
        word->n_extra_nodes = 0;
        for (pack_range rest = word->normalized; take_word(l, &rest), rest.n;)
            word->n_extra_nodes++;
    }
    return !l->strings.failed;
}

/* The nodes inside an arc of several words come straight after the node that it leaves. The arcs of
 * that node are added in one call, and those of the inner nodes in a second. */
static void add_arcs(lattice *l, uint32_t node, bool inner)
{
    builder *b = l->builder;
    size_t n;
    uint32_t n_extra = 0;
    for (const word_arc *arc = word_graph_arcs(&b->graph, node, &n); n--; arc++) {
        const stored_word *word = &b->words.at[arc->word];
        pack_range rest = word->normalized;
        lattice_arc part = {.from = b->numbers.at[node], .text = word->text};
        for (uint32_t i = 0; i <= word->n_extra_nodes; i++) {
            bool is_last = i == word->n_extra_nodes;
            part.word = take_word(l, &rest);
            part.to = is_last ? b->numbers.at[arc->to] : b->numbers.at[node] + ++n_extra;
            part.runs_on = is_last && arc->runs_on;
            if (inner == (i > 0))
                add_arc(l, part);
            part = (lattice_arc){.from = part.to};
        }
    }
}

static void add_span(lattice *l, const candidate *span)
{
    builder *b = l->builder;
    uint32_t n_nodes = key_set_size(&b->graph.nodes);
    if (!store_words(l) || !VEC_RESERVE(b->numbers, n_nodes)) {
        b->failed = true;
        return;
    }
    for (uint32_t node = n_nodes; node-- > 0;) {
        size_t n;
        b->numbers.at[node] = b->last_node;
        for (const word_arc *arc = word_graph_arcs(&b->graph, node, &n); n--; arc++)
            b->last_node += b->words.at[arc->word].n_extra_nodes;
        b->last_node += node > 0;
    }
    for (uint32_t node = n_nodes; node-- > 0;) {
        add_arcs(l, node, false);
        add_arcs(l, node, true);
    }
    end_piece(l, span->rule, span->start, span->end - span->keeps_dot);
}

static bool has_one_reading(const word_graph *g)
{
    size_t n = 1;
    for (uint32_t node = 1; n == 1 && node < key_set_size(&g->nodes); node++)
        word_graph_arcs(g, node, &n);
    return n == 1;
}

/* "Dr." and "NATO" may stay as they are written; "5", "&" and "/" may not. */
static sayso_status join_readings(builder *b, const candidate *span)
{
    slice written = {span->written.at, span->written.len - span->keeps_dot};
    if (!b->is_shielded && words_have_letter(written) && !words_have_symbol(written))
        byte_graph_add_text(&b->bytes, written);
    sayso_status status = b->bytes.walker.status;
    return status == SAYSO_OK ? word_graph_build(&b->graph, &b->bytes) : status;
}

/* A span with too many readings keeps its default, so that one odd address does not end a job. */
static sayso_status build_span(builder *b, const pack *p, const candidate *span)
{
    add_readings(b);
    sayso_status status = join_readings(b, span);
    if (status != SAYSO_ERROR_LIMIT)
        return status;
    byte_graph_begin(&b->bytes, p);
    byte_graph_add_text(&b->bytes, span->spoken);
    return join_readings(b, span);
}

static void swap_graphs(word_graph *g, kept_graph *kept)
{
    key_set nodes = g->nodes, words = g->words;
    g->nodes = kept->nodes;
    g->words = kept->words;
    kept->nodes = nodes;
    kept->words = words;
}

static void add_to_key(buf *key, const void *source, slice text)
{
    buf_add(key, (const char *)&source, sizeof source);
    buf_add(key, (const char *)&text.len, sizeof text.len);
    buf_add(key, text.at, text.len);
}

/* Leaves the span's readings in b->graph. */
static sayso_status find_graph(builder *b, const pack *p, const candidate *span)
{
    if (b->lender)
        swap_graphs(&b->graph, b->lender);
    b->lender = NULL;
    b->is_shielded = candidate_is_unchanged(span);
    if (span->written.len > MAX_KEPT_SPAN_BYTES || !span->rule->says.n)
        return build_span(b, p, span);
    buf_clear(&b->key);
    buf_add_byte(&b->key, (char)(2 * b->is_shielded + span->keeps_dot));
    add_to_key(&b->key, span->rule, span->spoken);
    VEC_EACH (c, b->classifier.candidates)
        add_to_key(&b->key, c->rule, c->written);
    if (b->key.failed)
        return SAYSO_ERROR_MEMORY;
    uint64_t hash = slice_hash(span->written) + (uint64_t)(span->rule - p->rules) + b->key.len;
    kept_graph *kept = b->lender = &b->kept[pack_hash_head(hash, 32) % N_KEPT_GRAPHS];
    swap_graphs(&b->graph, kept);
    if (slice_equals(buf_slice(&kept->key), buf_slice(&b->key)))
        return SAYSO_OK;
    buf_clear(&kept->key);
    sayso_status status = build_span(b, p, span);
    if (status == SAYSO_OK) {
        buf key = kept->key;
        kept->key = b->key;
        b->key = key;
    }
    return status;
}

static bool index_arcs(lattice *l)
{
    size_t n = (size_t)l->builder->last_node + 2;
    if (!VEC_RESERVE(l->first_arcs, n))
        return false;
    l->first_arcs.n = n;
    for (uint32_t node = 0, arc = 0, on_default = 0; node < n; node++) {
        l->first_arcs.at[node] = arc;
        if (node == on_default && arc < l->arcs.n) {
            l->arcs.at[arc].is_default = true;
            on_default = l->arcs.at[arc].to;
        }
        while (arc < l->arcs.n && l->arcs.at[arc].from == node)
            arc++;
    }
    return true;
}

static sayso_status add_pieces(lattice *l, const pack *p, slice line, sayso_error *error)
{
    builder *b = l->builder;
    size_t plain_start = 0;
    for (candidate span = {0}; span.end < line.len && !b->failed;) {
        sayso_status status = classifier_next(&b->classifier, span.end, &span, error);
        if (status != SAYSO_OK)
            return status;
        if (!span.rule)
            break;
        if ((status = find_graph(b, p, &span)) != SAYSO_OK)
            return classifier_report(p, span.rule, status, error);
        if (b->is_shielded && has_one_reading(&b->graph))
            continue;
        add_plain(l, line, plain_start, span.start);
        add_span(l, &span);
        plain_start = span.end - span.keeps_dot;
        if (l->arcs.n > LIMIT_LATTICE_ARCS)
            return error_set(error, SAYSO_ERROR_LIMIT,
                             "the readings of this line take more than %d words; split it",
                             LIMIT_LATTICE_ARCS);
    }
    add_plain(l, line, plain_start, line.len);
    return b->failed || l->strings.failed || !index_arcs(l) ? error_memory(error) : SAYSO_OK;
}

sayso_status lattice_build(lattice *l, const language *lang, slice line, sayso_error *error)
{
    if (line.len > LIMIT_LATTICE_LINE_BYTES)
        return error_set(error, SAYSO_ERROR_LIMIT, "the line is longer than %d MB; split it",
                         LIMIT_LATTICE_LINE_BYTES >> 20);
    if (!l->builder && !(l->builder = mem_new(1, sizeof *l->builder)))
        return error_memory(error);
    builder *b = l->builder;
    l->pieces.n = l->arcs.n = l->first_arcs.n = 0;
    buf_clear(&l->strings);
    b->last_node = 0;
    b->failed = false;
    b->classifier.depth = CLASSIFY_EQUALS;
    slice view;
    sayso_status status = tags_hide_in_line(&b->tags, line, lang->lexicon, &view, error);
    if (status != SAYSO_OK)
        return status;
    classifier_begin(&b->classifier, lang, view, true);
    b->classifier.shapes.with_tags = line.at;
    return add_pieces(l, &lang->pack, line, error);
}

void lattice_add_reading(const lattice *l, const lattice_piece *span, const uint32_t *choices,
                         buf *out)
{
    bool wants_space = false;
    for (uint32_t node = span->first_node; node != span->last_node;) {
        const lattice_arc *arc = &l->arcs.at[choices[node]];
        if (wants_space && arc->text.n)
            buf_add_byte(out, ' ');
        buf_add(out, lattice_string(l, arc->text).at, arc->text.n);
        wants_space = !arc->runs_on;
        node = arc->to;
    }
}

void lattice_free(lattice *l)
{
    builder *b = l->builder;
    if (b) {
        classifier_free(&b->classifier);
        tag_hider_free(&b->tags);
        byte_graph_free(&b->bytes);
        word_graph_free(&b->graph);
        for (kept_graph *kept = b->kept; kept < b->kept + N_KEPT_GRAPHS; kept++) {
            buf_free(&kept->key);
            key_set_free(&kept->nodes);
            key_set_free(&kept->words);
        }
        buf_free(&b->key);
        VEC_FREE(b->words);
        VEC_FREE(b->numbers);
    }
    mem_free(b);
    l->builder = NULL;
    VEC_FREE(l->pieces);
    VEC_FREE(l->arcs);
    VEC_FREE(l->first_arcs);
    buf_free(&l->strings);
}
