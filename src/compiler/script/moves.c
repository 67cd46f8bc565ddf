/* Flattening the automaton of a job into moves, and working out what the quick check may assume. */
#include "compiler/script/script.h"

static uint16_t *moves_of(const script_builder *s, size_t move)
{
    return s->p->moves.at + s->machine->moves + (move & SCRIPT_MOVE_STATE) * s->machine->n_classes;
}

static void pack_endings(script_builder *s)
{
    script_packer *p = s->p;
    script_machine *m = s->machine;
    m->endings = (uint32_t)p->endings.n;
    for (size_t class = 0; class < m->n_classes; class ++) {
        size_t first = p->lists.n;
        for (uint32_t i = 0; i < m->rows.n; i++)
            if (s->last_classes.at[i][class])
                PUSH(p->lists, m->rows.first + i);
        PUSH(p->endings, (pack_range){(uint32_t)first, (uint32_t)(p->lists.n - first)});
    }
    for (size_t i = 0; i < m->rows.n; i++) {
        p->rows.at[m->rows.first + i].states = (uint32_t)p->state_sets.n;
        for (size_t j = 0; j <= m->n_states / 8; j++)
            PUSH(p->state_sets, 0);
    }
}

/* Gives how many of the characters read a row that ends with the next one could change. */
static int pack_arcs(script_builder *s, const machine_arc *arcs, size_t n_arcs, size_t state)
{
    const script_machine *m = s->machine;
    uint16_t *moves = moves_of(s, state);
    int reach = 0;
    for (size_t i = 0; i < n_arcs; i++) {
        size_t label = (size_t)arcs[i].in - 1;
        if (label < m->n_classes) {
            moves[label] |= (uint16_t)(arcs[i].next + 1);
            continue;
        }
        const script_row *r = &s->p->rows.at[m->rows.first + label - m->n_classes];
        s->p->state_sets.at[r->states + state / 8] |= (uint8_t)(1 << state % 8);
        for (size_t class = 0; class < m->n_classes; class ++)
            if (s->last_classes.at[label - m->n_classes][class])
                moves[class] |= SCRIPT_MOVE_ACCEPTS | SCRIPT_MOVE_OPEN;
        if (r->n_matched + r->n_ahead - 1 > reach)
            reach = r->n_matched + r->n_ahead - 1;
    }
    return reach;
}

/* A state is open if some row can end within fewer characters than it spans. */
static void flag_open_moves(const script_builder *s, int *reach)
{
    const script_machine *m = s->machine;
    for (int round = 0; round <= 2 * LIMIT_ROW_CHARS; round++) {
        for (size_t state = 0; state < m->n_states; state++) {
            uint16_t *moves = moves_of(s, state);
            for (size_t i = 0; i < m->n_classes; i++) {
                int further = reach[moves[i] & SCRIPT_MOVE_STATE];
                reach[state] = further > reach[state] ? further - 1 : reach[state];
                moves[i] |= further ? SCRIPT_MOVE_OPEN : 0;
            }
        }
    }
}

/* The classes of printable ASCII and LF. */
typedef VEC(uint16_t) plain_classes;

static plain_classes list_plain_classes(const script_builder *s)
{
    const uint16_t *classes =
        s->p->classes.at + ((size_t)s->p->blocks.at[s->machine->blocks] << PACK_BLOCK_BITS);
    plain_classes list = {0};
    for (int c = '\n'; c < 0x7F; c = c == '\n' ? ' ' : c + 1) {
        bool is_new = true;
        VEC_EACH (known, list)
            is_new = is_new && *known != classes[c];
        if (is_new)
            PUSH(list, classes[c]);
    }
    return list;
}

/* Whether any n plain characters lead from both moves to the same one, and to no row. */
static bool converge(const script_builder *s, const plain_classes *list, size_t a, size_t b, int n)
{
    if (!n)
        return a == b;
    VEC_EACH (class, *list) {
        uint16_t next = moves_of(s, a)[*class];
        if (next & (SCRIPT_MOVE_OPEN | SCRIPT_MOVE_ACCEPTS) ||
            !converge(s, list, next, moves_of(s, b)[*class], n - 1))
            return false;
    }
    return true;
}

/* Whether that holds between the start and every move that plain text leads to from this one. */
static bool stays_plain(const script_builder *s, const plain_classes *list, size_t move, int n)
{
    if (!converge(s, list, move, s->machine->start, SCRIPT_PLAIN_MEMORY))
        return false;
    VEC_EACH (class, *list)
        if (n && !stays_plain(s, list, moves_of(s, move)[*class], n - 1))
            return false;
    return true;
}

static uint16_t with_plain_flag(uint16_t move, const bool *plain)
{
    return move |
           (plain[move & SCRIPT_MOVE_STATE] && !(move & SCRIPT_MOVE_OPEN) ? SCRIPT_MOVE_PLAIN : 0);
}

static void flag_plain_moves(const script_builder *s)
{
    script_machine *m = s->machine;
    plain_classes list = list_plain_classes(s);
    if (!stays_plain(s, &list, m->start, SCRIPT_PLAIN_MEMORY))
        return;
    bool *plain = allocate(m->n_states, sizeof *plain);
    for (size_t state = 0; state < m->n_states; state++)
        plain[state] = converge(s, &list, state, m->start, SCRIPT_PLAIN_MEMORY);
    uint16_t *moves = moves_of(s, 0);
    for (size_t i = 0; i < (size_t)m->n_states * m->n_classes; i++)
        moves[i] = with_plain_flag(moves[i], plain);
    m->start = with_plain_flag((uint16_t)m->start, plain);
    mem_free(plain);
}

void script_pack_moves(script_builder *s, const machine *all)
{
    script_machine *m = s->machine;
    if (machine_n_states(all) >= SCRIPT_MOVE_STATE)
        fail(s->b.g->scripts.at, "the rules need more than %d states; simplify their conditions",
             SCRIPT_MOVE_STATE);
    m->n_states = (uint32_t)machine_n_states(all) + 1;
    m->start = (uint32_t)(machine_start(all) + 1);
    m->moves = (uint32_t)s->p->moves.n;
    for (size_t i = 0; i < (size_t)m->n_states * m->n_classes; i++)
        PUSH(s->p->moves, 0);
    pack_endings(s);
    int *reach = allocate(m->n_states, sizeof *reach);
    for (size_t state = 1; state < m->n_states; state++) {
        size_t n_arcs;
        const machine_arc *arcs = machine_arcs(all, (int)state - 1, &n_arcs);
        reach[state] = pack_arcs(s, arcs, n_arcs, state);
    }
    if (s->job != SCRIPT_SPLIT) {
        flag_open_moves(s, reach);
        m->start = moves_of(s, m->start)[PACK_LINE_BREAK] & SCRIPT_MOVE_STATE;
        flag_plain_moves(s);
    }
    mem_free(reach);
}
