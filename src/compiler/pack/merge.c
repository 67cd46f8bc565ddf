/* Keeping once what several of a pack's automata have alike. Each is minimal by itself, but most
 * maps end in the same numbers, and most conditions in the same words. */
#include "compiler/base/partition.h"
#include "compiler/pack/packer.h"

/* States are told apart by their own bytes, and then by where their n-th edges lead. */
typedef struct sorter {
    key_set looks;
    buf look;
    VEC(uint32_t) kinds;
    VEC(edge) edges;
    uint32_t n_own_edges;
} sorter;

static void add_look(sorter *s, uint32_t number)
{
    buf_add(&s->look, &number, sizeof number);
}

static void add_edge(sorter *s, uint32_t to)
{
    PUSH(s->edges, (edge){(uint32_t)s->kinds.n, s->n_own_edges, to});
    s->n_own_edges++;
}

/* State 0 has a meaning of its own, so it is like no other. */
static void end_state(sorter *s)
{
    add_look(s, s->kinds.n == 0);
    uint32_t kind = key_set_add(&s->looks, s->look.at, s->look.len);
    if (s->look.failed || s->looks.failed)
        out_of_memory();
    PUSH(s->kinds, kind);
    s->look.len = s->n_own_edges = 0;
}

/* For each state its new number, for mem_free(). The first state of each kind is the one to keep.
 */
static uint32_t *finish_sorting(sorter *s)
{
    refine_kinds(s->kinds.at, s->kinds.n, s->edges.at, s->edges.n);
    key_set_free(&s->looks);
    buf_free(&s->look);
    VEC_FREE(s->edges);
    return s->kinds.at;
}

/* ---- Transducers ---- */

static uint32_t *sort_states(const packer *p)
{
    sorter s = {0};
    VEC_EACH (state, p->states) {
        add_look(&s, state->is_final);
        add_look(&s, state->lengths);
        add_look(&s, state->firsts);
        for (uint32_t i = 0; i < state->n_arcs; i++) {
            pack_arc arc = p->arcs.at[state->first_arc + i];
            add_edge(&s, arc.next);
            arc.next = 0;
            buf_add(&s.look, &arc, sizeof arc);
        }
        end_state(&s);
    }
    return finish_sorting(&s);
}

void merge_states(packer *p)
{
    uint32_t *numbers = sort_states(p);
    size_t n_old = p->states.n;
    p->states.n = p->arcs.n = 0;
    for (size_t i = 0; i < n_old; i++) {
        pack_state state = p->states.at[i];
        if (numbers[i] < p->states.n)
            continue;
        uint32_t first = state.first_arc;
        state.first_arc = (uint32_t)p->arcs.n;
        for (uint32_t j = 0; j < state.n_arcs; j++) {
            pack_arc *arc = &p->arcs.at[p->arcs.n++];
            *arc = p->arcs.at[first + j];
            arc->next = numbers[arc->next];
        }
        p->states.at[p->states.n++] = state;
    }
    VEC_EACH (item, p->items) {
        item->value = item->kind == PACK_ITEM_MAP ? numbers[item->value] : item->value;
        item->heard = numbers[item->heard];
        item->agree_map = numbers[item->agree_map];
    }
    VEC_EACH (hint, p->hints)
        hint->map = numbers[hint->map];
    VEC_EACH (numeral, p->numerals)
        numeral->map = numbers[numeral->map];
    mem_free(numbers);
}

/* ---- Shapes ---- */

static size_t row_start(const shape_draft *p, size_t shape)
{
    return shape < p->shapes.n ? p->shapes.at[shape].move >> PACK_MOVE_FLAG_BITS : p->moves.n;
}

static uint32_t *sort_shapes(const shape_draft *p)
{
    sorter s = {0};
    for (size_t i = 0; i < p->shapes.n; i++) {
        const pack_shape *shape = &p->shapes.at[i];
        add_look(&s, p->moves.at[row_start(p, i) + PACK_ROW_COLUMNS]);
        add_look(&s, shape->tables.n);
        add_look(&s, shape->n_lookups);
        for (size_t j = row_start(p, i) + PACK_ROW_MOVES; j < row_start(p, i + 1); j++) {
            add_look(&s, p->moves.at[j] & PACK_MOVE_TABLES);
            add_edge(&s, pack_row(p->moves.at, p->moves.at[j])[PACK_ROW_SHAPE]);
        }
        for (uint32_t j = 0; j < shape->tables.n + shape->n_lookups; j++) {
            add_look(&s, p->lists.at[shape->tables.first + 2 * j]);
            add_edge(&s, p->lists.at[shape->tables.first + 2 * j + 1]);
        }
        for (uint32_t j = 0; j < shape->rules.n; j++)
            add_look(&s, p->lists.at[shape->rules.first + j]);
        end_state(&s);
    }
    return finish_sorting(&s);
}

/* Adds a shape of `old` again. Its row is where it will be, and so are the rows that it leads to.
 */
static void copy_shape(packer *p, const shape_draft *old, size_t index, const uint32_t *numbers,
                       const uint32_t *new_moves)
{
    pack_shape shape = old->shapes.at[index];
    PUSH(p->moves, numbers[index]);
    PUSH(p->moves, old->moves.at[row_start(old, index) + PACK_ROW_COLUMNS]);
    for (size_t i = row_start(old, index) + PACK_ROW_MOVES; i < row_start(old, index + 1); i++) {
        uint32_t move = old->moves.at[i];
        PUSH(p->moves, new_moves[numbers[pack_row(old->moves.at, move)[PACK_ROW_SHAPE]]] |
                           (move & PACK_MOVE_TABLES));
    }
    uint32_t *pairs = old->lists.at + shape.tables.first;
    size_t n_pairs = shape.tables.n + shape.n_lookups;
    for (size_t i = 0; i < n_pairs; i++)
        pairs[2 * i + 1] = numbers[pairs[2 * i + 1]];
    shape.move = new_moves[numbers[index]];
    shape.tables.first = packer_list(p, pairs, 2 * n_pairs).first;
    shape.rules = packer_list(p, old->lists.at + shape.rules.first, shape.rules.n);
    PUSH(p->shapes, shape);
}

uint32_t *merge_shapes(packer *p, const shape_draft *drafted)
{
    uint32_t *numbers = sort_shapes(drafted);
    uint32_t *new_moves = allocate(drafted->shapes.n, sizeof *new_moves);
    for (size_t i = 0, n = 0, offset = 0; i < drafted->shapes.n; i++) {
        if (numbers[i] < n)
            continue;
        new_moves[n++] = (uint32_t)offset << PACK_MOVE_FLAG_BITS |
                         (drafted->shapes.at[i].move & PACK_MOVE_ACCEPTS);
        offset += row_start(drafted, i + 1) - row_start(drafted, i);
    }
    for (size_t i = 0; i < drafted->shapes.n; i++)
        if (numbers[i] == p->shapes.n)
            copy_shape(p, drafted, i, numbers, new_moves);
    mem_free(new_moves);
    return numbers;
}
