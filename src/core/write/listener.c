/* A deterministic automaton for the inverted maps, built as far as the text needs it.
 *
 * "Nineteen" may open a number of any length, so a map has many paths for it, and a search would
 * read the word once for each. Here a node is the list of all paths that are still open, in order
 * of preference, and a move takes a byte and any that must follow it. A move records which path
 * each new one continues and what it gives, so that a value is put together backwards, and only for
 * a path that ends. */
#include "core/write/listener.h"

enum { END_OF_WORDS = 256, BYTE_BITS = 9, MAX_TAIL_BYTES = 6, NUMBER_BITS = 17 };

_Static_assert(LIMIT_LISTENER_MOVES + 2 * LIMIT_SPAN_BYTES < 1 << NUMBER_BITS,
               "a slot holds any move");

typedef struct listener_path {
    uint32_t place;    /* a state; or an arc, if some of its text is left */
    uint32_t features; /* in listener.feature_sets */
    uint16_t n_left;
    uint16_t is_in_spaces; /* it has taken a space, and takes any more */
} path;

typedef struct listener_link {
    uint32_t parent;   /* the place of a path in the node that the move leaves */
    pack_range output; /* in listener.outputs */
} link;

/* A path that ends before the byte of its move. */
typedef struct listener_ending {
    link link;
    uint32_t features;
    uint32_t rank; /* how many of the paths that go on are preferred to it */
} ending;

enum {
    MOVE_IS_LAST = 1,      /* no path goes on */
    MOVE_LOOKS = 2,        /* some path took its byte, or compared it with its text */
    MOVE_LOOKS_NEXT = 4,   /* some path will compare the next byte, whatever that is */
    MOVE_IS_TRACED = 8,    /* a path ends, gives something, or changes its place in the list */
    MOVE_ASKS_BREAK = 16,  /* it holds only where the next flag is right */
    MOVE_IS_AT_BREAK = 32, /* see listener_is_break() */
};

/* Time goes on fetching these from memory, so they are few and small. */
typedef struct listener_move {
    char tail[MAX_TAIL_BYTES]; /* what all its paths must take after its byte */
    uint8_t n_tail, flags;
    uint32_t key; /* the node that it leaves, above its byte */
    uint32_t node;
    uint32_t firsts;     /* of that node, as of a pack_state */
    uint32_t first_link; /* there is one for each path of that node */
    uint32_t first_ending;
    uint16_t n_endings, n_steps;
} move;

/* A state whose arcs are being tried. */
typedef struct listener_fork {
    const pack_state *state;
    const pack_arc *arc; /* the next to try */
    uint32_t features, output_len;
} fork_point;

static feature_set features_of(const listener *l, uint32_t number)
{
    feature_set features;
    memcpy(&features, l->feature_sets.bytes.at + number * sizeof features, sizeof features);
    return features;
}

/* ---- Making a move ---- */

typedef struct making {
    listener *l;
    walker *w;
    unsigned byte; /* or END_OF_WORDS */
    uint32_t parent;
    move move;
} making;

static void check_memory(walker *w, bool is_enough)
{
    if (!is_enough)
        w->status = SAYSO_ERROR_MEMORY;
}

static link make_link(making *m)
{
    listener *l = m->l;
    link made = {m->parent, {(uint32_t)l->outputs.len, (uint32_t)l->output.len}};
    buf_add(&l->outputs, l->output.at, l->output.len);
    return made;
}

/* False if no features are left after the arc. */
static bool narrow(making *m, const pack_arc *arc, uint32_t *number)
{
    if (!arc->op)
        return true;
    feature_set before = features_of(m->l, *number);
    feature_set after = before;
    if (!pack_narrow(m->w->pack, arc->op, &after))
        return false;
    if (!features_equal(before, after))
        *number = key_set_add(&m->l->feature_sets, &after, sizeof after);
    return true;
}

static void add_path(making *m, path next)
{
    listener *l = m->l;
    if (l->output.len || m->parent != l->paths.n)
        m->move.flags |= MOVE_IS_TRACED;
    check_memory(m->w, VEC_PUSH(l->paths, next) && VEC_PUSH(l->links, make_link(m)));
}

/* The arc has taken the byte. */
static void go_on(making *m, const pack_arc *arc, unsigned n_left, uint32_t features,
                  bool is_in_spaces)
{
    m->move.flags |= MOVE_LOOKS;
    if (n_left || narrow(m, arc, &features))
        add_path(m, (path){n_left ? (uint32_t)(arc - m->w->pack->arcs) : arc->next, features,
                           (uint16_t)n_left, is_in_spaces});
}

static void add_ending(making *m, uint32_t features)
{
    listener *l = m->l;
    for (size_t i = m->move.first_ending; i < l->endings.n; i++)
        if (l->endings.at[i].features == features)
            return;
    m->move.flags |= MOVE_IS_TRACED;
    check_memory(m->w,
                 VEC_PUSH(l->endings, (ending){make_link(m), features, (uint32_t)l->paths.n}));
}

/* Of the paths that come to a state with the same features, only the first can matter. */
static void enter_state(making *m, uint32_t number, uint32_t features)
{
    listener *l = m->l;
    const pack *p = m->w->pack;
    const pack_state *state = &p->states[number];
    if (m->byte != END_OF_WORDS && !(state->firsts >> m->byte % 32 & 1))
        return;
    uint32_t visit[] = {number, features};
    uint32_t n_visited = key_set_size(&l->visited);
    if (key_set_add(&l->visited, visit, sizeof visit) < n_visited)
        return;
    if (++m->move.n_steps == UINT16_MAX)
        m->w->status = SAYSO_ERROR_LIMIT;
    check_memory(m->w,

                 VEC_PUSH(l->forks, (fork_point){state, walk_first_arc(p, state, m->byte % 256),
                                                 features, (uint32_t)l->output.len}));
}

static void take_text(making *m, const pack_arc *arc, unsigned n_left, uint32_t features)
{
    const char *end = m->w->pack->strings + arc->text + arc->n_in;
    for (; n_left && *(end - n_left) == ' ' && m->byte != ' '; n_left--) {
        m->move.flags |= MOVE_ASKS_BREAK;
        if (!(m->move.flags & MOVE_IS_AT_BREAK))
            return;
    }
    if (!n_left) {
        if (narrow(m, arc, &features))
            enter_state(m, arc->next, features);
    } else if ((unsigned char)*(end - n_left) == m->byte) {
        go_on(m, arc, n_left - 1, features, m->byte == ' ');
    } else if (m->byte != END_OF_WORDS) {
        m->move.flags |= MOVE_LOOKS;
    }
}

/* Tries the next arc of the last fork. After them all, the path may end there. */
static void try_arc(making *m)
{
    listener *l = m->l;
    const pack *p = m->w->pack;
    fork_point *last = &l->forks.at[l->forks.n - 1];
    const pack_arc *arcs = p->arcs + last->state->first_arc;
    const pack_arc *arc = last->arc;
    unsigned byte = m->byte % 256;
    l->output.len = last->output_len;
    if (arc == arcs + last->state->n_arcs) {
        if (last->state->is_final)
            add_ending(m, last->features);
        l->forks.n--;
        return;
    }
    last->arc = walk_arc_after(arc, arcs + last->state->n_ranged, byte);
    if (arc->high && (byte < arc->low || byte > arc->high || !byte))
        return;
    if (arc->copies)
        buf_add_byte(&l->output, (char)byte);
    buf_add(&l->output, p->strings + arc->text + arc->n_in, arc->n_out);
    if (arc->high)
        go_on(m, arc, arc->n_in, last->features, false);
    else
        take_text(m, arc, arc->n_in, last->features);
}

static void follow_path(making *m, path from)
{
    listener *l = m->l;
    l->output.len = l->forks.n = 0;
    if (from.is_in_spaces && m->byte == ' ') {
        m->move.flags |= MOVE_LOOKS;
        add_path(m, from);
    } else if (from.n_left) {
        take_text(m, &m->w->pack->arcs[from.place], from.n_left, from.features);
    } else {
        enter_state(m, from.place, from.features);
    }
    while (l->forks.n && m->w->status == SAYSO_OK)
        try_arc(m);
}

static const char *text_left(const pack *p, const path *inside_arc)
{
    const pack_arc *arc = &p->arcs[inside_arc->place];
    return p->strings + arc->text + arc->n_in - inside_arc->n_left;
}

/* The letter that every path must take next, or else a space. */
static char common_letter(const listener *l, const pack *p)
{
    VEC_EACH (next, l->paths)
        if (!next->n_left || next->is_in_spaces ||
            *text_left(p, next) != *text_left(p, l->paths.at))
            return ' ';
    return l->paths.n ? *text_left(p, l->paths.at) : (char)' ';
}

static void take_tail(making *m)
{
    listener *l = m->l;
    const pack *p = m->w->pack;
    for (char letter; m->move.n_tail < MAX_TAIL_BYTES && (letter = common_letter(l, p)) != ' ';) {
        m->move.tail[m->move.n_tail++] = letter;
        link *links = l->links.at + m->move.first_link;
        size_t n = 0;
        for (size_t i = 0; i < l->paths.n; i++) {
            path next = l->paths.at[i];
            const pack_arc *arc = &p->arcs[next.place];
            next.place = --next.n_left ? next.place : arc->next;
            if (next.n_left || narrow(m, arc, &next.features)) {
                links[n] = links[i];
                l->paths.at[n++] = next;
                continue;
            }
            m->move.flags |= MOVE_IS_TRACED;
            for (size_t j = m->move.first_ending; j < l->endings.n; j++)
                l->endings.at[j].rank -= l->endings.at[j].rank > n;
        }
        l->paths.n = n;
    }
}

static void look_ahead(making *m)
{
    const pack *p = m->w->pack;
    VEC_EACH (next, m->l->paths) {
        m->move.firsts |= (uint32_t)(next->is_in_spaces != 0) << ' ' % 32;
        if (!next->n_left) {
            m->move.firsts |= p->states[next->place].firsts;
        } else if (*text_left(p, next) == ' ') {
            m->move.firsts = UINT32_MAX;
        } else {
            m->move.firsts |= 1U << (*text_left(p, next) & 31);
            m->move.flags |= MOVE_LOOKS_NEXT;
        }
    }
}

static move make_move(listener *l, walker *w, uint32_t key, bool is_at_break)
{
    making m = {l, w, .byte = key % (1U << BYTE_BITS)};
    m.move = (move){.key = key,
                    .flags = is_at_break ? MOVE_IS_AT_BREAK : 0,
                    .first_link = (uint32_t)l->links.n,
                    .first_ending = (uint32_t)l->endings.n};
    l->paths.n = 0;
    key_set_clear(&l->visited);
    slice node = key_set_at(&l->nodes, key >> BYTE_BITS);
    for (; m.parent < node.len / sizeof(path) && w->status == SAYSO_OK; m.parent++) {
        path from;
        memcpy(&from, node.at + m.parent * sizeof from, sizeof from);
        follow_path(&m, from);
    }
    if (w->status != SAYSO_OK)
        return m.move;
    take_tail(&m);
    look_ahead(&m);
    m.move.n_endings = (uint16_t)(l->endings.n - m.move.first_ending);
    if (l->paths.n)
        m.move.node = key_set_add(&l->nodes, l->paths.at, l->paths.n * sizeof *l->paths.at);
    else
        m.move.flags |= MOVE_IS_LAST;
    check_memory(w, !l->nodes.failed && !l->visited.failed && !l->feature_sets.failed &&
                        !l->outputs.failed && !l->output.failed);
    return m.move;
}

/* ---- Keeping the moves ---- */

static inline uint32_t tag_of(uint32_t hash)
{
    return hash >> NUMBER_BITS << NUMBER_BITS;
}

static void index_move(listener *l, uint32_t number)
{
    uint32_t hash = pack_hash_head(l->moves.at[number].key, 32);
    size_t i = hash;
    while (l->slots.at[i & (l->slots.n - 1)])
        i++;
    l->slots.at[i & (l->slots.n - 1)] = tag_of(hash) | (number + 1);
}

static bool grow_slots(listener *l)
{
    size_t n = l->slots.n ? l->slots.n * 2 : 1024;
    if (!VEC_RESERVE(l->slots, n))
        return false;
    memset(l->slots.at, 0, n * sizeof *l->slots.at);
    l->slots.n = n;
    for (uint32_t i = 0; i < l->moves.n; i++)
        index_move(l, i);
    return true;
}

static const move *add_move(listener *l, walker *w, uint32_t key, bool is_at_break)
{
    if (w->n_steps > LIMIT_WALK_STEPS)
        return NULL;
    move made = make_move(l, w, key, is_at_break);
    check_memory(w, (l->moves.n * 3 < l->slots.n * 2 || grow_slots(l)) && VEC_PUSH(l->moves, made));
    if (w->status != SAYSO_OK)
        return NULL;
    index_move(l, (uint32_t)l->moves.n - 1);
    l->is_full = l->moves.n > LIMIT_LISTENER_MOVES ||
                 l->links.n + l->endings.n + l->outputs.len > LIMIT_LISTENER_PARTS;
    return &l->moves.at[l->moves.n - 1];
}

/* Borrowed until the next is found. NULL if the walker has failed. */
static inline const move *find_move(listener *l, walker *w, uint32_t node, slice words, size_t pos)
{
    uint32_t key =
        node << BYTE_BITS | (pos < words.len ? (unsigned char)words.at[pos] : END_OF_WORDS);
    uint32_t hash = pack_hash_head(key, 32);
    for (size_t i = hash;; i++) {
        uint32_t slot = l->slots.at[i & (l->slots.n - 1)];
        if (!slot)
            return add_move(l, w, key, listener_is_break(w->pack, words, pos));
        if (tag_of(slot) != tag_of(hash))
            continue;
        const move *m = &l->moves.at[slot - tag_of(slot) - 1];
        if (m->key == key &&
            (!(m->flags & MOVE_ASKS_BREAK) ||
             listener_is_break(w->pack, words, pos) == !!(m->flags & MOVE_IS_AT_BREAK)))
            return m;
    }
}

/* The node in which a map starts. False if it has no paths, or the walker has failed. */
static bool find_start(listener *l, walker *w, uint32_t map, const feature_set *features,
                       uint32_t *node)
{
    if (l->is_full)
        listener_free(l);
    if (!l->slots.n || !features_equal(l->features, *features)) {
        if (!pack_possible(w->pack, *features))
            return false;
        l->features = *features;
        l->features_number = key_set_add(&l->feature_sets, features, sizeof *features);
        check_memory(w, !l->feature_sets.failed && (l->slots.n || grow_slots(l)));
    }
    struct listener_start *start =
        &l->starts[pack_hash_head((uint64_t)l->features_number << 32 | map, 8)];
    if (start->map != map || start->features != l->features_number) {
        path first = {map, l->features_number, 0, false};
        *start = (struct listener_start){map, first.features,
                                         key_set_add(&l->nodes, &first, sizeof first)};
        check_memory(w, !l->nodes.failed);
    }
    *node = start->node;
    return map && w->status == SAYSO_OK;
}

/* ---- Using the moves ---- */

/* The traced moves of the words so far. */
typedef struct trail {
    size_t n;
    size_t first_value; /* of this map */
    struct trace {
        uint32_t first_link, first_ending, n_endings;
    } moves[LIMIT_SPAN_BYTES + 1];
} trail;

static inline void add_backwards(buf *text, const listener *l, pack_range output)
{
    if (!output.n || !buf_reserve(text, output.n))
        return;
    const char *from = l->outputs.at + output.first;
    char *to = text->at + (text->len += output.n);
    for (uint32_t n = output.n; n; n--)
        *--to = *from++;
}

/* Follows a path back from its end, which also tells how many shorter ones are preferred to it. */
static bool add_value(const listener *l, const trail *t, const ending *e, size_t n_before,
                      size_t pos, heard_values *values)
{
    buf *texts = &values->texts;
    size_t start = texts->len;
    add_backwards(texts, l, e->link.output);
    uint32_t place = e->link.parent;
    for (const struct trace *m = t->moves + t->n; m > t->moves;) {
        m--;
        for (uint32_t j = 0; j < m->n_endings; j++)
            n_before += l->endings.at[m->first_ending + j].rank <= place;
        const link *back = &l->links.at[m->first_link + place];
        add_backwards(texts, l, back->output);
        place = back->parent;
    }
    char *text = texts->at;
    for (size_t i = start, j = texts->len; i + 1 < j; i++) {
        char byte = text[--j];
        text[j] = text[i];
        text[i] = byte;
    }
    if (texts->failed || !VEC_RESERVE(values->list, values->list.n + 1))
        return false;
    heard_value *slot = values->list.at + values->list.n++;
    for (; slot > values->list.at + t->first_value + n_before; slot--)
        *slot = slot[-1];
    *slot = (heard_value){features_of(l, e->features),
                          (uint32_t)pos,
                          {(uint32_t)start, (uint32_t)(texts->len - start)}};
    return true;
}

/* Moves *pos past the bytes of a move. If no path goes on from there it returns false, and *pos is
 * as far as any looked. */
static inline bool pass_move(const move *m, slice words, size_t *pos)
{
    *pos += (m->flags & MOVE_LOOKS) != 0;
    uint64_t tail;
    memcpy(&tail, m, sizeof tail);
    uint64_t differences = (tail ^ ascii_load(words.at + *pos)) | (uint64_t)1 << m->n_tail * 8;
    size_t n_same = (size_t)__builtin_ctzll(differences) / 8;
    *pos += n_same;
    if (n_same < m->n_tail || *pos > words.len) {
        *pos = *pos < words.len ? *pos + 1 : words.len;
        return false;
    }
    if (*pos == words.len)
        return !(m->flags & MOVE_IS_LAST);
    if (m->firsts >> (words.at[*pos] & 31) & 1)
        return true;
    *pos += (m->flags & MOVE_LOOKS_NEXT) != 0;
    return false;
}

void listener_hear(listener *l, walker *w, uint32_t map, slice words, size_t pos,
                   const feature_set *features, heard_values *values)
{
    trail t;
    t.n = 0;
    t.first_value = values->list.n;
    uint32_t node = 0;
    bool goes_on = find_start(l, w, map, features, &node);
    for (const move *m; goes_on && (m = find_move(l, w, node, words, pos)); node = m->node) {
        w->n_steps += m->n_steps; /* new or not, so that no limit depends on what came before */
        for (uint32_t i = 0; i < m->n_endings; i++)
            check_memory(w, add_value(l, &t, &l->endings.at[m->first_ending + i], i, pos, values));
        if (l->links.at)
            __builtin_prefetch(l->links.at + m->first_link); /* for the way back */
        t.moves[t.n] = (struct trace){m->first_link, m->first_ending, m->n_endings};
        t.n += (m->flags & MOVE_IS_TRACED) != 0;
        goes_on = pass_move(m, words, &pos);
    }
    walker_reach(w, pos);
    if (!walker_spend(w))
        listener_free(l); /* a move may be half made */
}

void listener_free(listener *l)
{
    key_set_free(&l->nodes);
    key_set_free(&l->feature_sets);
    key_set_free(&l->visited);
    VEC_FREE(l->moves);
    VEC_FREE(l->slots);
    VEC_FREE(l->links);
    VEC_FREE(l->endings);
    VEC_FREE(l->paths);
    VEC_FREE(l->forks);
    buf_free(&l->outputs);
    buf_free(&l->output);
    *l = (listener){0};
}
