/* The step `graphemes`: a separator between each two pieces of a line. A piece is the longest match
 * of a `grapheme` rule, or else one character. */
#include "core/script/parts.h"
#include "core/steps/step.h"
#include "core/text/error.h"
#include "core/text/options.h"

typedef struct splitting {
    script pieces, parts;
    uint32_t *winners; /* for each state, one more than the first rule that is on, or 0 */
    buf separator;
    bool parts_ascii; /* no rule joins two ASCII characters, and the separator is one byte */
} splitting;

/* How far the search for a piece's end has come, in bytes from its start. */
typedef struct search {
    size_t n_read_bytes, n_matched_bytes;
    unsigned move;
    uint32_t winner;
} search;

typedef struct splitter {
    search search; /* kept while a stream waits, so that nothing is read twice */
    bool is_in_line;
    parts parts;
    buf details;
} splitter;

static sayso_status find_winners(splitting *g, sayso_error *error)
{
    const script *s = &g->pieces;
    if (!(g->winners = mem_new(s->machine->n_states, sizeof *g->winners)))
        return error_memory(error);
    for (uint32_t i = s->machine->rows.n; i-- > 0;) {
        const script_row *row = &s->pack.rows[s->machine->rows.first + i];
        for (unsigned state = 0; s->is_on[row->rule] && state < s->machine->n_states; state++)
            if (script_row_has_state(s, row, state))
                g->winners[state] = row->rule + 1;
    }
    return SAYSO_OK;
}

static bool joins_ascii(const script *s)
{
    for (int first = 0; first < 0x80; first++) {
        unsigned move = script_move(s, s->machine->start, s->ascii_classes[first]);
        for (int second = 0; second < 0x80; second++)
            if (script_move(s, move, s->ascii_classes[second]))
                return true;
    }
    return false;
}

static sayso_status open_splitting(const sayso_options *options, void **step, sayso_error *error)
{
    splitting *g = *step = mem_new(1, sizeof *g);
    if (!g)
        return error_memory(error);
    buf_add_string(&g->separator, sayso_options_get(options, "separator"));
    if (g->separator.failed)
        return error_memory(error);
    if (utf8_valid_prefix(buf_slice(&g->separator)) < g->separator.len)
        return error_set(error, SAYSO_ERROR_USAGE, "the separator is not valid UTF-8");
    sayso_status status = script_open(&g->pieces, options, SCRIPT_SPLIT, error);
    if (status == SAYSO_OK)
        status = script_open(&g->parts, options, SCRIPT_PARTS, error);
    if (status == SAYSO_OK && options_on(options, "unicode")) {
        script_switch(&g->pieces, slice_of("all"), false);
        script_switch(&g->pieces, slice_of("unicode"), true);
    }
    if (status == SAYSO_OK)
        status = script_follow_switches(&g->pieces, options, error);
    if (status != SAYSO_OK)
        return status;
    g->parts_ascii = g->separator.len == 1 && !joins_ascii(&g->pieces);
    return find_winners(g, error);
}

static void close_splitting(void *step)
{
    splitting *g = step;
    script_close(&g->pieces);
    script_close(&g->parts);
    mem_free(g->winners);
    buf_free(&g->separator);
    mem_free(g);
}

/* False if the text ran out while the piece could still grow. */
static inline bool find_end(const splitting *g, slice text, search *found)
{
    search at = *found;
    if (!at.n_read_bytes) {
        at.move = g->pieces.machine->start;
        utf8_next(text.at, &at.n_matched_bytes);
    }
    while (at.n_read_bytes < text.len && at.move) {
        unsigned class = script_next_class(&g->pieces, text.at, &at.n_read_bytes);
        at.move = class == PACK_LINE_BREAK ? 0 : script_move(&g->pieces, at.move, class);
        uint32_t winner = g->winners[at.move & SCRIPT_MOVE_STATE];
        at.n_matched_bytes = winner ? at.n_read_bytes : at.n_matched_bytes;
        at.winner = winner ? winner : at.winner;
    }
    *found = at;
    return !at.move;
}

static void put_described(const splitting *g, splitter *t, slice piece, uint32_t winner,
                          step_io *io)
{
    static const step_label unreported = {0};
    if (t->is_in_line && g->separator.len)
        step_replace(io, io->settled, buf_slice(&g->separator), &unreported);
    buf_clear(&t->details);
    parts_describe(&t->parts, &g->parts, piece, &t->details);
    io->out->failed |= t->details.failed;
    step_label label = {.class_name = "grapheme",
                        .rule = winner ? script_rule_name(&g->pieces, winner - 1) : "character",
                        .details = buf_slice(&t->details)};
    step_replace(io, io->settled + piece.len, piece, &label);
}

/* Pieces are so short that calling memcpy() for each would take longer than finding it. */
static inline void put_plain(const splitting *g, const splitter *t, slice open, size_t len,
                             step_io *io)
{
    enum { SHORT_BYTES = 16 };
    if (t->is_in_line && g->separator.len == 1)
        buf_add_byte(io->out, *g->separator.at);
    else if (t->is_in_line)
        buf_add(io->out, g->separator.at, g->separator.len);
    if (len <= SHORT_BYTES && open.len >= SHORT_BYTES && buf_reserve(io->out, SHORT_BYTES)) {
        memcpy(io->out->at + io->out->len, open.at, SHORT_BYTES);
        io->out->len += len;
        io->settled += len;
    } else {
        step_keep(io, io->settled + len);
    }
}

/* Passes the printable ASCII characters that another ASCII character follows. False if none does.
 */
static inline bool put_ascii(char separator, slice open, step_io *io)
{
    size_t n = 0;
    while (n + 1 < open.len && (signed char)open.at[n] >= ' ' && (signed char)open.at[n + 1] >= 0)
        n++;
    if (!n || !buf_reserve(io->out, 2 * n))
        return false;
    char *out = io->out->at + io->out->len;
    for (size_t i = 0; i < n; i++) {
        out[2 * i] = separator;
        out[2 * i + 1] = open.at[i];
    }
    io->out->len += 2 * n;
    io->settled += n;
    return true;
}

static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    const splitting *g = step;
    splitter *t = state;
    search found = t->search;
    (void)error;
    while (io->settled < io->text.len) {
        slice open = {io->text.at + io->settled, io->text.len - io->settled};
        if (*open.at == '\r' && open.len == 1 && !io->final)
            break;
        if (*open.at == '\n' || (*open.at == '\r' && open.len > 1 && open.at[1] == '\n')) {
            step_end_line(io);
            t->is_in_line = false;
            continue;
        }
        if (g->parts_ascii && !io->edits && t->is_in_line && !found.n_read_bytes &&
            put_ascii(*g->separator.at, open, io))
            continue;
        if (!find_end(g, open, &found) && !io->final)
            break;
        if (io->edits)
            put_described(g, t, (slice){open.at, found.n_matched_bytes}, found.winner, io);
        else
            put_plain(g, t, open, found.n_matched_bytes, io);
        t->is_in_line = true;
        found = (search){0};
    }
    t->search = found;
    return SAYSO_OK;
}

static void reset(void *state)
{
    splitter *t = state;
    t->search = (search){0};
    t->is_in_line = false;
}

static void release(void *state)
{
    splitter *t = state;
    parts_free(&t->parts);
    buf_free(&t->details);
}

const step_type graphemes_step = {.name = "graphemes",
                                  .open = open_splitting,
                                  .close = close_splitting,
                                  .state_size = sizeof(splitter),
                                  .reset = reset,
                                  .release = release,
                                  .run = run};
