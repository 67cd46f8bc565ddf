/* Edit distance between a lattice and a string of words, node by node. An arc matches wherever its
 * letters come next, so "fbi" matches "f b i"; an error uses up the rest of a word. Only a band
 * around each node's most promising place is kept, which makes the cost linear. */
#include "core/lattice/nearest.h"

#include "core/rules/words.h"

/* Among equally near readings the default wins, then the one with the fewest words missing or
 * added, then the one that the grammar lists first. */
#define COST_ERROR ((uint64_t)1 << 32)
enum { COST_LEAVING_DEFAULT = 256, COST_GAP = 16, MAX_COST_OF_RANK = 15 };

enum {
    MAX_WORD_BYTES = 96, /* a longer run of letters counts as several words */
    MIN_BAND_WORDS = 8
};

enum { STARTS_SPAN = 1, ENDS_SPAN = 2 };

/* The best way found to one node with so many letters used. */
typedef struct path {
    uint64_t cost;
    uint32_t n_letters;
    uint32_t history; /* its last event, or PACK_NONE */
} path;

/* Only what cannot be guessed is recorded: an arc that is not its node's first, and the edges of
 * spans. */
typedef struct event {
    uint32_t earlier;
    uint32_t arc_or_node;
    nearest_progress progress; /* n_letters is PACK_NONE for an arc */
} event;

/* A path to the node in hand. Between nodes every cost is NEAREST_NONE. */
typedef struct cell {
    uint64_t cost;
    uint32_t history;
    uint32_t new_arc; /* one that is not in its history yet, PACK_NONE, or ADDED_WORD */
} cell;

#define ADDED_WORD (PACK_NONE - 1) /* the cell was reached from another of the same node */

typedef struct node_info {
    pack_range paths;
    uint32_t last_arc_in;
    uint32_t min_letters, max_letters; /* from here to the end */
    uint32_t edges;
} node_info;

typedef struct nearest_search {
    const lattice *lattice;
    bool exactly, failed;
    uint32_t band_words;
    buf letters;
    VEC(uint32_t) word_at;     /* for each byte of the letters, and for their end */
    VEC(uint32_t) word_starts; /* for each word, and for the end */
    VEC(node_info) nodes;
    VEC(uint32_t) earlier_arcs_in; /* for each arc, another to the same node or PACK_NONE */
    VEC(cell) cells;
    uint32_t low, high; /* the cells in use */
    VEC(path) paths;
    VEC(event) events;
} search;

static uint32_t least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static uint32_t most(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static bool read_words(search *s, slice words)
{
    buf_clear(&s->letters);
    s->word_starts.n = 0;
    if (!buf_reserve(&s->letters, words.len) || !VEC_RESERVE(s->word_at, words.len + 1) ||
        !VEC_RESERVE(s->word_starts, words.len + 1) || !VEC_RESERVE(s->cells, words.len + 1))
        return false;
    for (size_t i = 0, len = 0; i <= words.len; i++) {
        if (i < words.len && words.at[i] == ' ') {
            len = 0;
            continue;
        }
        if (!len || i == words.len || (len >= MAX_WORD_BYTES && !utf8_is_trail(words.at[i]))) {
            s->word_starts.at[s->word_starts.n++] = (uint32_t)s->letters.len;
            len = 0;
        }
        len++;
        s->word_at.at[s->letters.len] = (uint32_t)s->word_starts.n - 1;
        s->cells.at[s->letters.len].cost = NEAREST_NONE;
        if (i < words.len)
            s->letters.at[s->letters.len++] = words.at[i];
    }
    return true;
}

static bool read_lattice(search *s)
{
    const lattice *l = s->lattice;
    uint32_t last = lattice_last_node(l);
    if (!VEC_RESERVE(s->nodes, (size_t)last + 1) || !VEC_RESERVE(s->earlier_arcs_in, l->arcs.n))
        return false;
    for (uint32_t i = 0; i <= last; i++)
        s->nodes.at[i] =
            (node_info){.last_arc_in = PACK_NONE, .min_letters = i < last ? UINT32_MAX : 0};
    for (uint32_t i = (uint32_t)l->arcs.n; i-- > 0;) {
        const lattice_arc *arc = &l->arcs.at[i];
        node_info *from = &s->nodes.at[arc->from];
        node_info *to = &s->nodes.at[arc->to];
        s->earlier_arcs_in.at[i] = to->last_arc_in;
        to->last_arc_in = i;
        from->min_letters = least(from->min_letters, to->min_letters + arc->word.n);
        from->max_letters = most(from->max_letters, to->max_letters + arc->word.n);
    }
    VEC_EACH (piece, l->pieces) {
        s->nodes.at[piece->first_node].edges |= piece->rule ? STARTS_SPAN : 0;
        s->nodes.at[piece->last_node].edges |= piece->rule ? ENDS_SPAN : 0;
    }
    s->band_words = most(least(LIMIT_BAND_WORDS, LIMIT_BAND_CELLS / (last + 1)), MIN_BAND_WORDS);
    return true;
}

static inline void offer(search *s, uint32_t n_letters, cell way)
{
    if (way.cost >= s->cells.at[n_letters].cost)
        return;
    s->cells.at[n_letters] = way;
    s->low = least(s->low, n_letters);
    s->high = most(s->high, n_letters);
}

static uint32_t end_of_word(const search *s, uint32_t n_letters)
{
    return s->word_starts.at[s->word_at.at[n_letters] + 1];
}

static void follow_arc(search *s, uint32_t index)
{
    const lattice *l = s->lattice;
    const lattice_arc *arc = &l->arcs.at[index];
    slice word = lattice_string(l, arc->word);
    uint32_t rank = lattice_rank(l, index);
    uint64_t toll = least(rank, MAX_COST_OF_RANK);
    if (rank && l->arcs.at[index - rank].is_default)
        toll += COST_LEAVING_DEFAULT;
    bool is_optional = !word.len || words_is_ornament(utf8_next(word.at, &(size_t){0}));
    pack_range paths = s->nodes.at[arc->from].paths;
    for (const path *p = s->paths.at + paths.first; paths.n--; p++) {
        cell way = {p->cost + toll, p->history, rank ? index : PACK_NONE};
        size_t left = s->letters.len - p->n_letters;
        const char *next = s->letters.at + p->n_letters;
        if (is_optional)
            offer(s, p->n_letters, way);
        if (word.len && word.len <= left && *next == *word.at &&
            memcmp(next, word.at, word.len) == 0)
            offer(s, p->n_letters + arc->word.n, way);
        if (s->exactly || is_optional)
            continue;
        way.cost += COST_ERROR;
        if (left)
            offer(s, end_of_word(s, p->n_letters), way);
        way.cost += COST_GAP;
        offer(s, p->n_letters, way);
    }
}

/* The cell with the fewest errors so far and still to come. Those to come are guessed from the
 * letters left on each side, so the band can cross a long passage that one side lacks. At a
 * tie the furthest wins, or the band would stay behind in a run of emoji, which may all be skipped.
 */
static uint32_t most_promising(const search *s, const node_info *node)
{
    uint64_t cost_of_letter = COST_ERROR * (s->word_starts.n - 1) / (s->letters.len + 1);
    uint64_t best_cost = NEAREST_NONE;
    uint32_t best = s->low;
    for (uint32_t i = s->low; i <= s->high; i++) {
        if (s->cells.at[i].cost == NEAREST_NONE)
            continue;
        uint32_t left = (uint32_t)s->letters.len - i;
        uint32_t gap = most(node->min_letters, left) - least(node->max_letters, left);
        uint64_t cost = s->cells.at[i].cost + (s->exactly ? 0 : gap * cost_of_letter);
        if (cost <= best_cost) {
            best_cost = cost;
            best = i;
        }
    }
    return best;
}

static uint32_t record(search *s, uint32_t history, uint32_t arc_or_node, uint32_t n_letters,
                       uint64_t cost)
{
    event e = {history, arc_or_node, {n_letters, (uint32_t)(cost / COST_ERROR)}};
    if (VEC_PUSH(s->events, e))
        return (uint32_t)s->events.n - 1;
    s->failed = true;
    return history;
}

/* Makes a path of a cell, and lets it add a word. A word added beside a span is charged to the
 * span, as "minus" is in "minus five" for 5. */
static void keep(search *s, uint32_t node, uint32_t n_letters, cell way, uint32_t band_end)
{
    uint32_t edges = s->nodes.at[node].edges;
    bool was_added = way.new_arc == ADDED_WORD;
    if (way.new_arc != PACK_NONE && !was_added)
        way.history = record(s, way.history, way.new_arc, PACK_NONE, 0);
    if (edges == STARTS_SPAN && !was_added)
        way.history = record(s, way.history, node, n_letters, way.cost);
    if (!s->exactly && n_letters < band_end)
        offer(s, end_of_word(s, n_letters),
              (cell){way.cost + COST_ERROR + COST_GAP, way.history, ADDED_WORD});
    if (edges & ENDS_SPAN)
        way.history = record(s, way.history, node, n_letters, way.cost);
    s->failed |= !VEC_PUSH(s->paths, (path){way.cost, n_letters, way.history});
}

static void reach(search *s, uint32_t node)
{
    node_info *info = &s->nodes.at[node];
    s->low = UINT32_MAX;
    s->high = 0;
    if (!node)
        offer(s, 0, (cell){0, PACK_NONE, PACK_NONE});
    for (uint32_t arc = info->last_arc_in; arc != PACK_NONE; arc = s->earlier_arcs_in.at[arc])
        follow_arc(s, arc);
    /* No arc passes the edge of a span, or a plain word, so the earlier paths are done with. */
    const lattice *l = s->lattice;
    if (info->edges || (node && !l->pieces.at[l->arcs.at[info->last_arc_in].piece].rule))
        s->paths.n = 0;
    info->paths = (pack_range){(uint32_t)s->paths.n, 0};
    if (s->low > s->high)
        return;

    uint32_t last_word = (uint32_t)s->word_starts.n - 1;
    uint32_t middle = s->word_at.at[most_promising(s, info)];
    uint32_t start = s->word_starts.at[middle - least(middle, s->band_words)];
    uint32_t end =
        s->word_starts.at[node == lattice_last_node(l) ? last_word
                                                       : least(middle + s->band_words, last_word)];
    for (uint32_t i = s->low; i <= s->high; i++) {
        cell way = s->cells.at[i];
        s->cells.at[i].cost = NEAREST_NONE;
        if (way.cost != NEAREST_NONE && i >= start && i <= end)
            keep(s, node, i, way, end);
    }
    info->paths.n = (uint32_t)s->paths.n - info->paths.first;
}

static bool trace(nearest *n, const path *best)
{
    const search *s = n->search;
    const lattice *l = s->lattice;
    size_t last = lattice_last_node(l);
    if (!VEC_RESERVE(n->choices, last + 1) || !VEC_RESERVE(n->progress, last + 1))
        return false;
    memcpy(n->choices.at, l->first_arcs.at, (last + 1) * sizeof *n->choices.at);
    for (uint32_t i = best->history; i != PACK_NONE; i = s->events.at[i].earlier) {
        const event *e = &s->events.at[i];
        if (e->progress.n_letters == PACK_NONE)
            n->choices.at[l->arcs.at[e->arc_or_node].from] = e->arc_or_node;
        else
            n->progress.at[e->arc_or_node] = e->progress;
    }
    n->progress.at[0] = (nearest_progress){0, 0};
    n->progress.at[last] = (nearest_progress){best->n_letters, (uint32_t)(best->cost / COST_ERROR)};
    n->cost = best->cost;
    return true;
}

bool nearest_find(nearest *n, const lattice *l, slice words, bool exactly)
{
    if (!n->search && !(n->search = mem_new(1, sizeof *n->search)))
        return false;
    search *s = n->search;
    s->lattice = l;
    s->exactly = exactly;
    s->failed = !read_words(s, words) || !read_lattice(s);
    s->paths.n = s->events.n = 0;
    n->cost = NEAREST_NONE;
    for (uint32_t node = 0; !s->failed && node <= lattice_last_node(l); node++)
        reach(s, node);
    if (s->failed || !s->paths.n || s->paths.at[s->paths.n - 1].n_letters < s->letters.len)
        return !s->failed;
    return trace(n, &s->paths.at[s->paths.n - 1]);
}

void nearest_add_words(const nearest *n, const lattice_piece *piece, buf *out)
{
    const search *s = n->search;
    uint32_t start = n->progress.at[piece->first_node].n_letters;
    for (uint32_t i = start; i < n->progress.at[piece->last_node].n_letters; i++) {
        if (i > start && s->word_at.at[i] != s->word_at.at[i - 1])
            buf_add_byte(out, ' ');
        buf_add_byte(out, s->letters.at[i]);
    }
}

void nearest_free(nearest *n)
{
    search *s = n->search;
    if (s) {
        buf_free(&s->letters);
        VEC_FREE(s->word_at);
        VEC_FREE(s->word_starts);
        VEC_FREE(s->nodes);
        VEC_FREE(s->earlier_arcs_in);
        VEC_FREE(s->cells);
        VEC_FREE(s->paths);
        VEC_FREE(s->events);
    }
    mem_free(s);
    n->search = NULL;
    VEC_FREE(n->choices);
    VEC_FREE(n->progress);
}
