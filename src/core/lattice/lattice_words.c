/* Joining a span's bytes into words. A node of the word graph is the set of byte nodes that some
 * words lead to, in order of preference; nodes with the same future are merged afterwards. */
#include "core/lattice/lattice_span.h"

/* On a member of a set: it lies past the end of the word. */
#define PAST_WORD 0x80000000U

/* Ways on from a set, beside the labels of its members. */
enum { END_WORD = BYTE_END + 1, RUN_ON, N_LABELS };

/* The first number in the key of a set. */
enum { AT_WORD, IN_WORD, AT_START };

/* In word_graph.merged, beside the numbers of nodes. */
#define UNSEEN UINT32_MAX
#define OPEN (UINT32_MAX - 1)
#define DEAD (UINT32_MAX - 2)

#define PUSH(g, v, ...) (VEC_PUSH(v, __VA_ARGS__) ? (void)0 : fail(g))

static void fail(word_graph *g)
{
    g->status = SAYSO_ERROR_MEMORY;
}

static bool spend(word_graph *g, size_t n_steps)
{
    if ((g->n_steps += n_steps) > LIMIT_LATTICE_STEPS)
        g->status = SAYSO_ERROR_LIMIT;
    return g->status == SAYSO_OK;
}

static uint32_t label_of(const word_graph *g, uint32_t member)
{
    return member & PAST_WORD ? END_WORD : g->bytes->nodes.at[member].label;
}

/* Empties the stack into a new set of members, going through forks and spaces. As in
 * template_tidy(), a comma belongs to the word before it. */
static pack_range gather(word_graph *g)
{
    size_t first = g->members.n;
    size_t n_steps = 0;
    const byte_node *nodes = g->bytes->nodes.at;
    uint32_t *seen = g->seen.at;
    uint32_t search = ++g->n_searches;
    while (g->stack.n && g->status == SAYSO_OK) {
        uint32_t past = g->stack.at[--g->stack.n] & PAST_WORD;
        for (uint32_t index = g->stack.at[g->stack.n] - past;; index = nodes[index].next) {
            uint32_t label = nodes[index].label;
            n_steps++;
            past = label == BYTE_END || label == ' ' ? PAST_WORD : label == ',' ? 0 : past;
            size_t mark = 2 * (size_t)index + (past != 0);
            if (index == BYTE_NOWHERE || seen[mark] == search)
                break;
            seen[mark] = search;
            if (label != BYTE_FORK && label != ' ') {
                PUSH(g, g->members, index | past);
                break;
            }
            if (nodes[index].other != BYTE_NOWHERE)
                PUSH(g, g->stack, nodes[index].other | past);
        }
    }
    spend(g, n_steps);
    return (pack_range){(uint32_t)first, (uint32_t)(g->members.n - first)};
}

/* Numbers the set of those members that are past the word (AT_WORD), in it, or either. */
static uint32_t add_subset(word_graph *g, pack_range members, uint32_t kind)
{
    g->key.n = 0;
    PUSH(g, g->key, kind);
    for (uint32_t i = 0; i < members.n; i++) {
        uint32_t member = g->members.at[members.first + i];
        if (kind == AT_START || (kind == AT_WORD) == ((member & PAST_WORD) != 0))
            PUSH(g, g->key, member & ~PAST_WORD);
    }
    return key_set_add(&g->subsets, g->key.at, g->key.n * sizeof *g->key.at);
}

/* Stacks the ways on from a set, so that the preferred one is taken first. */
static void add_branches(word_graph *g, pack_range members, bool stops_at_character)
{
    uint64_t taken[N_LABELS / 64 + 1] = {0};
    size_t first = g->branches.n;
    for (uint32_t i = 0; i < members.n; i++) {
        uint32_t label = label_of(g, g->members.at[members.first + i]);
        if (stops_at_character && label < BYTE_FORK && !utf8_is_trail((char)label))
            label = RUN_ON;
        if (!(taken[label / 64] >> label % 64 & 1))
            PUSH(g, g->branches, (word_branch){members, label, (uint32_t)g->word.len});
        taken[label / 64] |= (uint64_t)1 << label % 64;
    }
    for (size_t low = first, high = g->branches.n; low + 1 < high; low++) {
        word_branch swapped = g->branches.at[low];
        g->branches.at[low] = g->branches.at[--high];
        g->branches.at[high] = swapped;
    }
}

/* Whether a byte node has one way on, within its word. */
static bool is_plain_byte(const byte_node *node)
{
    return node->label < BYTE_FORK && node->label != ' ' && node->label != ',';
}

/* Most of a word has one way through it, which needs no sets. */
static void take_plain_bytes(word_graph *g, uint32_t *index)
{
    size_t n = 0;
    for (const byte_node *node; is_plain_byte(node = &g->bytes->nodes.at[*index]); n++) {
        buf_add_byte(&g->word, (char)node->label);
        *index = node->next;
    }
    spend(g, 2 * n);
}

static void take_byte(word_graph *g, word_branch b, bool by_character)
{
    buf_add_byte(&g->word, (char)b.label);
    for (uint32_t i = b.members.n; i-- > 0;) {
        uint32_t member = g->members.at[b.members.first + i];
        if (label_of(g, member) == b.label)
            PUSH(g, g->stack, g->bytes->nodes.at[member].next);
    }
    if (g->stack.n == 1 && !by_character)
        take_plain_bytes(g, g->stack.at);
    add_branches(g, gather(g), by_character);
}

/* Makes an arc of each word that can follow a set, or of each character. False if there are too
 * many words. */
static bool find_arcs(word_graph *g, uint32_t subset, bool by_character)
{
    slice key = key_set_at(&g->subsets, subset);
    const uint32_t *numbers = (const void *)key.at;
    size_t first_arc = g->arcs.n;
    g->members.n = g->branches.n = g->word.len = 0;
    by_character |= numbers[0] == IN_WORD;
    for (size_t i = 1; i < key.len / sizeof *numbers; i++)
        PUSH(g, g->members, numbers[i]);
    add_branches(g, (pack_range){0, (uint32_t)g->members.n}, false);
    while (g->branches.n && !g->word.failed) {
        word_branch b = g->branches.at[--g->branches.n];
        if (!spend(g, b.members.n))
            break;
        g->word.len = b.len;
        if (b.label < BYTE_FORK) {
            take_byte(g, b, by_character);
            continue;
        }
        if (!pack_gave_text(g->bytes->walker.pack, buf_slice(&g->word)))
            continue;
        if (!by_character && g->arcs.n - first_arc == LIMIT_LATTICE_WORDS) {
            g->arcs.n = first_arc;
            return false;
        }
        word_arc arc = {key_set_add(&g->words, g->word.at, g->word.len), 0, b.label == RUN_ON};
        if (b.label != BYTE_END)
            arc.to = add_subset(g, b.members, arc.runs_on ? IN_WORD : AT_WORD);
        PUSH(g, g->arcs, arc);
    }
    return true;
}

/* Gives a set its node, once those that it leads to have theirs. */
static void merge(word_graph *g, uint32_t subset)
{
    g->kept.n = 0;
    for (uint32_t i = g->first_arcs.at[subset]; i < g->first_arcs.at[subset + 1]; i++) {
        word_arc arc = g->arcs.at[i];
        if ((arc.to = g->merged.at[arc.to]) < DEAD)
            PUSH(g, g->kept, arc);
    }
    g->merged.at[subset] =
        g->kept.n ? key_set_add(&g->nodes, g->kept.at, g->kept.n * sizeof *g->kept.at) : DEAD;
}

static void merge_all(word_graph *g, uint32_t start)
{
    g->merged.n = 0;
    for (uint32_t i = 0; i < key_set_size(&g->subsets); i++)
        PUSH(g, g->merged, i ? UNSEEN : key_set_add(&g->nodes, "", 0));
    PUSH(g, g->stack, start);
    while (g->stack.n && g->status == SAYSO_OK) {
        uint32_t subset = g->stack.at[g->stack.n - 1];
        if (g->merged.at[subset] != UNSEEN) {
            if (g->merged.at[subset] == OPEN)
                merge(g, subset);
            g->stack.n--;
            continue;
        }
        g->merged.at[subset] = OPEN;
        for (uint32_t i = g->first_arcs.at[subset]; i < g->first_arcs.at[subset + 1]; i++)
            if (g->merged.at[g->arcs.at[i].to] == UNSEEN)
                PUSH(g, g->stack, g->arcs.at[i].to);
    }
}

static bool is_sound(word_graph *g)
{
    if (g->subsets.failed || g->words.failed || g->nodes.failed || g->word.failed)
        fail(g);
    return g->status == SAYSO_OK;
}

sayso_status word_graph_build(word_graph *g, const byte_graph *bytes)
{
    static const uint32_t end[] = {AT_WORD, BYTE_LAST_NODE};
    g->bytes = bytes;
    g->status = SAYSO_OK;
    g->n_steps = g->n_searches = 0;
    g->arcs.n = g->first_arcs.n = g->members.n = g->stack.n = 0;
    key_set_clear(&g->nodes);
    key_set_clear(&g->words);
    key_set_clear(&g->subsets);
    buf_clear(&g->word);
    if (!VEC_RESERVE(g->seen, 2 * bytes->nodes.n))
        return SAYSO_ERROR_MEMORY;
    memset(g->seen.at, 0, 2 * bytes->nodes.n * sizeof *g->seen.at);

    key_set_add(&g->subsets, end, sizeof end);
    PUSH(g, g->first_arcs, 0);
    for (size_t i = bytes->starts.n; i-- > 0;)
        PUSH(g, g->stack, bytes->starts.at[i]);
    uint32_t start = add_subset(g, gather(g), AT_START);
    for (uint32_t i = start; is_sound(g) && i < key_set_size(&g->subsets); i++) {
        PUSH(g, g->first_arcs, (uint32_t)g->arcs.n);
        if (!find_arcs(g, i, false))
            find_arcs(g, i, true);
    }
    PUSH(g, g->first_arcs, (uint32_t)g->arcs.n);
    if (is_sound(g))
        merge_all(g, start);
    is_sound(g);
    return g->status;
}

void word_graph_free(word_graph *g)
{
    key_set_free(&g->nodes);
    key_set_free(&g->words);
    key_set_free(&g->subsets);
    VEC_FREE(g->arcs);
    VEC_FREE(g->kept);
    VEC_FREE(g->first_arcs);
    VEC_FREE(g->merged);
    VEC_FREE(g->members);
    VEC_FREE(g->stack);
    VEC_FREE(g->seen);
    VEC_FREE(g->key);
    VEC_FREE(g->branches);
    buf_free(&g->word);
}
