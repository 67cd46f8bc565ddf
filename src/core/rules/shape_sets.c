/* Working out sets of shapes, and the moves between them. */
#include "core/rules/shape_sets.h"

/* Past either limit, all is forgotten before the next search. */
enum { FIRST_SLOTS = 256, MAX_MOVES = 60000, MAX_SET_BYTES = 2 << 20 };

/* The move of a sieve's thread whose condition may hold, whatever follows. */
enum { MAY_HOLD = 0 };

/* ---- Making a set ---- */

static bool comes_before(shape_thread a, shape_thread b)
{
    return a.tag != b.tag ? a.tag < b.tag : a.move != b.move ? a.move < b.move : a.node < b.node;
}

static void add_thread(shape_sets *s, shape_thread thread)
{
    size_t at = s->next.n;
    while (at && comes_before(thread, s->next.at[at - 1]))
        at--;
    if (at && !comes_before(s->next.at[at - 1], thread))
        return;
    if (!VEC_PUSH(s->next, thread)) {
        s->failed = true;
        return;
    }
    memmove(s->next.at + at + 1, s->next.at + at, (s->next.n - 1 - at) * sizeof thread);
    s->next.at[at] = thread;
}

static void add_shape(shape_sets *s, uint32_t move, uint32_t tag)
{
    if (tag && move & PACK_MOVE_ACCEPTS)
        add_thread(s, (shape_thread){MAY_HOLD, 0, tag});
    else if (move >> PACK_MOVE_FLAG_BITS)
        add_thread(s, (shape_thread){move & ~(uint32_t)PACK_MOVE_TABLES, 0, tag});
}

static const pack_shape *shape_of(const pack *p, shape_thread thread)
{
    return &p->shapes[pack_row(p->moves, thread.move)[PACK_ROW_SHAPE]];
}

/* Merges a shape's rules into those from `first` on. */
static void add_rules(shape_sets *s, size_t first, pack_range rules)
{
    if (!VEC_RESERVE(s->rules, s->rules.n + rules.n)) {
        s->failed = true;
        return;
    }
    for (uint32_t i = 0; i < rules.n; i++) {
        uint32_t rule = s->pack->lists[rules.first + i];
        size_t at = s->rules.n;
        while (at > first && s->rules.at[at - 1] > rule)
            at--;
        if (at > first && s->rules.at[at - 1] == rule)
            continue;
        memmove(s->rules.at + at + 1, s->rules.at + at, (s->rules.n++ - at) * sizeof rule);
        s->rules.at[at] = rule;
    }
}

static bool accepts(shape_thread thread)
{
    return !thread.node && thread.move & PACK_MOVE_ACCEPTS;
}

/* A condition that may hold needs no other thread. That one sorts first. */
static void drop_idle_threads(shape_sets *s)
{
    size_t n = 0;
    VEC_EACH (thread, s->next)
        if (!n || s->next.at[n - 1].move != MAY_HOLD || s->next.at[n - 1].tag != thread->tag)
            s->next.at[n++] = *thread;
    s->next.n = n;
}

/* The set of the threads in `next`. */
static shape_set finish_set(shape_sets *s)
{
    drop_idle_threads(s);
    set_facts facts = {.rules.first = (uint32_t)s->rules.n};
    uint64_t open_tags = 0;
    unsigned flags = 0;
    VEC_EACH (thread, s->next) {
        uint64_t bit = thread->tag ? (uint64_t)1 << (thread->tag - 1) : 0;
        facts.tags |= bit;
        open_tags |= thread->move == MAY_HOLD ? 0 : bit;
        flags |= accepts(*thread) ? SET_ACCEPTS : 0;
    }
    flags |= open_tags & (open_tags - 1) ? 0 : SET_IS_SIFTED;
    const void *key = s->next.n ? (const void *)s->next.at : "";
    uint32_t number = key_set_add(&s->threads, key, s->next.n * sizeof *s->next.at);
    s->failed |= s->threads.failed || number >> SET_NUMBER_BITS;
    if (!s->failed && number == s->facts.n) {
        VEC_EACH (thread, s->next)
            if (accepts(*thread))
                add_rules(s, facts.rules.first, shape_of(s->pack, *thread)->rules);
        facts.rules.n = (uint32_t)s->rules.n - facts.rules.first;
        s->failed |= !VEC_PUSH(s->facts, facts);
    }
    size_t n_bytes =
        s->threads.bytes.len + s->facts.n * sizeof facts + s->rules.n * sizeof *s->rules.at;
    if (s->failed || n_bytes > MAX_SET_BYTES)
        s->header = NULL;
    return s->failed ? SET_IS_SIFTED : number << SET_FLAG_BITS | flags;
}

const shape_thread *shape_sets_threads(const shape_sets *s, shape_set set, size_t *n)
{
    slice key = key_set_at(&s->threads, set >> SET_FLAG_BITS);
    *n = key.len / sizeof(shape_thread);
    return (const void *)key.at;
}

static void add_set(shape_sets *s, shape_set set)
{
    size_t n;
    for (const shape_thread *thread = shape_sets_threads(s, set, &n); n--; thread++)
        add_thread(s, *thread);
}

/* ---- Moving ---- */

static uint32_t child_of(const pack *p, uint32_t node, int32_t c)
{
    if (c < 0x80)
        return shape_child_for_byte(p, node, (unsigned)c);
    unsigned n_trail = c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
    node = shape_child_for_byte(p, node, (0xFF80U >> n_trail | (unsigned)c >> 6 * n_trail) & 0xFF);
    while (n_trail--)
        node = shape_child_for_byte(p, node, 0x80 | ((unsigned)c >> 6 * n_trail & 0x3F));
    return node;
}

static void move_in_key(shape_sets *s, shape_thread thread, int32_t c)
{
    const pack *p = s->pack;
    const pack_shape *shape = shape_of(p, thread);
    thread.node = child_of(p, thread.node, pack_fold_char(p, c));
    const pack_node *node = &p->lexicon[thread.node];
    if (!thread.node ||
        !pack_tables_meet(&p->table_sets[node->below], &p->table_sets[shape->table_set]))
        return;
    add_thread(s, thread);
    const uint32_t *pair = p->lists + shape->tables.first;
    for (uint32_t i = 0; i < shape->tables.n; i++, pair += 2)
        if (pack_has_table(p->lists, &p->table_sets[node->ends], pair[0]))
            add_shape(s, p->shapes[pair[1]].move, thread.tag);
}

/* True if a word of a dictionary may start with the character. */
static bool move_thread(shape_sets *s, shape_thread thread, pack_side side, int32_t c)
{
    const pack *p = s->pack;
    if (thread.move == MAY_HOLD) {
        add_thread(s, thread);
        return false;
    }
    if (thread.node) {
        if (c != SET_LINE_EDGE)
            move_in_key(s, thread, c);
        return false;
    }
    uint32_t move = pack_row_move(pack_row(p->moves, thread.move), p->columns,
                                  c == SET_LINE_EDGE ? PACK_LINE_BREAK : pack_char_class(p, c));
    if (c != SET_LINE_EDGE || move & PACK_MOVE_ACCEPTS)
        add_shape(s, move, thread.tag);
    if (c == SET_LINE_EDGE || !(move & PACK_MOVE_TABLES))
        return false;
    thread.node = p->info->lexicon_roots[side];
    move_in_key(s, thread, c);
    bool looks_up = shape_of(p, thread)->n_lookups > 0;
    if (looks_up && thread.tag)
        add_thread(s, (shape_thread){MAY_HOLD, 0, thread.tag});
    return looks_up;
}

static bool resize_moves(shape_sets *s, size_t n_slots)
{
    uint64_t *old = s->moves;
    size_t n_old = old ? s->move_mask + 1 : 0;
    uint64_t *moves = mem_new(n_slots, sizeof *moves);
    if (!moves)
        return false;
    s->moves = moves;
    s->move_mask = n_slots - 1;
    for (size_t i = 0; i < n_old; i++)
        if (old[i])
            *set_move_slot(s, old[i] >> SET_BITS) = old[i];
    mem_free(old);
    return true;
}

shape_set shape_sets_work_out(shape_sets *s, shape_set from, set_cause cause, uint32_t what)
{
    s->next.n = 0;
    bool looks_up = false;
    if (cause == SET_ON_LEFT || cause == SET_ON_RIGHT) {
        pack_side side = cause == SET_ON_LEFT ? PACK_LEFT : PACK_RIGHT;
        size_t n;
        for (const shape_thread *thread = shape_sets_threads(s, from, &n); n--; thread++)
            looks_up |= move_thread(s, *thread, side, (int32_t)what);
    } else {
        add_set(s, from);
        if (cause == SET_ON_UNION)
            add_set(s, what);
        else
            add_shape(s, s->pack->shapes[what].move, 0);
    }
    if (++s->n_moves > s->move_mask / 2 && !resize_moves(s, 2 * (s->move_mask + 1)))
        s->failed = true;
    if (s->n_moves > MAX_MOVES)
        s->header = NULL;
    shape_set to = finish_set(s);
    to |= looks_up && !s->failed ? SET_LOOKS_UP : 0;
    uint64_t key = set_move_key(from, cause, what);
    if (!s->failed && !(key >> (64 - SET_BITS)))
        *set_move_slot(s, key) = key << SET_BITS | to;
    return to;
}

/* ---- Plans ---- */

/* For each rule, the first shape that it needs on one side. */
static shape_set make_sieve(shape_sets *s, pack_range rules, pack_side side)
{
    const pack *p = s->pack;
    s->next.n = 0;
    for (uint32_t i = 0; i < rules.n; i++) {
        const pack_rule *rule = &p->rules[s->rules.at[rules.first + i]];
        const pack_condition *c = p->conditions + rule->speaking.conditions.first;
        const pack_condition *end = c + (rule->is_write_only ? 0 : rule->speaking.conditions.n);
        while (c < end && (c->side != side || c->negated))
            c++;
        if (c < end)
            add_shape(s, p->shapes[c->shape].move, i + 1);
    }
    return finish_set(s);
}

void shape_sets_make_plan(shape_sets *s, shape_set set)
{
    set_facts facts = *shape_sets_facts(s, set);
    pack_range rules = facts.rules;
    rules.n = rules.n < SET_SIFTED_RULES ? rules.n : SET_SIFTED_RULES;
    for (uint32_t i = 0; i < rules.n; i++) {
        const pack_rule *rule = &s->pack->rules[s->rules.at[rules.first + i]];
        if (!rule->is_write_only)
            *(rule->is_last_resort ? &facts.last_resorts : &facts.ordinary) |= (uint64_t)1 << i;
    }
    facts.sieves[PACK_LEFT] = make_sieve(s, rules, PACK_LEFT);
    facts.sieves[PACK_RIGHT] = make_sieve(s, rules, PACK_RIGHT);
    facts.is_planned = true;
    s->facts.at[set >> SET_FLAG_BITS] = facts;
}

bool shape_sets_reset(shape_sets *s)
{
    mem_free(s->moves);
    s->moves = NULL;
    s->n_moves = s->facts.n = s->rules.n = s->next.n = 0;
    key_set_clear(&s->threads);
    s->header = s->pack->header;
    s->failed = !resize_moves(s, FIRST_SLOTS);
    finish_set(s);
    return !s->failed;
}

void shape_sets_free(shape_sets *s)
{
    mem_free(s->moves);
    key_set_free(&s->threads);
    VEC_FREE(s->facts);
    VEC_FREE(s->rules);
    VEC_FREE(s->next);
    *s = (shape_sets){0};
}
