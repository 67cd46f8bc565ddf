/* The quick check and the window of rewrite.h. */
#include "core/script/rewrite.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "core/text/ascii.h"
#include "core/text/error.h"

/* A stream that has gone this far without a cut opens a window, which reads nothing twice. */
enum { MAX_RESCANNED_BYTES = 64 };

static inline bool may_need_nfc(unsigned flags_before, unsigned flags)
{
    return ((flags_before & SCRIPT_CHAR_JOINS) << SCRIPT_CHAR_SHIFT | SCRIPT_CHAR_NEVER_NFC) &
           flags;
}

/* Whether nothing to come can change what has been read. */
static inline bool is_cut_after(unsigned move, unsigned flags)
{
    return !((move & SCRIPT_MOVE_OPEN) | (flags & SCRIPT_CHAR_JOINS));
}

/* The same, given that the next character stays and keeps later marks away. */
static inline bool is_cut_before(unsigned move, unsigned next_move, unsigned next_flags)
{
    return !(((move | next_move) & SCRIPT_MOVE_OPEN) | (next_flags & SCRIPT_CHAR_UNSTABLE));
}

/* ---- The quick check ---- */

static inline size_t skip_printable_ascii(slice text, size_t pos)
{
    for (; text.len - pos >= 8; pos += 8) {
        uint64_t bytes = ascii_load(text.at + pos);
        uint64_t others =
            (ascii_between(bytes, ' ', '~') | ascii_between(bytes, '\n', '\n')) ^ ASCII_EACH(0x80);
        if (others)
            return pos + (size_t)__builtin_ctzll(others) / 8;
    }
    return pos;
}

bool rewrite_skip(const script *shared, slice text, bool final, size_t *pos, unsigned *move)
{
    const script s = *shared; /* a copy that the compiler can keep in registers */
    size_t cut = *pos;
    size_t at = cut;
    size_t plain_from = at; /* where a run of ASCII is next worth looking for */
    size_t wait = 1;
    unsigned cut_move = *move;
    unsigned last_move = cut_move;
    unsigned last_flags = 0;
    bool is_suspect = false;
    while (at < text.len && !is_suspect) {
        if (at >= plain_from && last_move & SCRIPT_MOVE_PLAIN) {
            size_t end = skip_printable_ascii(text, at);
            /* Accents in Latin text are soon past; in another script, looking again is a waste. */
            bool is_long = end - at > (size_t)2 * SCRIPT_PLAIN_MEMORY;
            wait = is_long ? 1 : wait < 64 ? wait * 4 : 64;
            plain_from = end + wait;
            for (size_t i = SCRIPT_PLAIN_MEMORY; is_long && i; i--) {
                at = end - 1;
                last_move = script_move(&s, last_move, s.ascii_classes[(int)text.at[at - i]]);
            }
        }
        size_t start = at;
        unsigned class = script_next_class(&s, text.at, &at);
        unsigned flags = s.class_flags[class];
        unsigned next_move = script_move(&s, last_move, class);
        bool is_cut =
            (int)is_cut_after(last_move, last_flags) | is_cut_before(last_move, next_move, flags);
        /* Without a branch, which cuts are far too irregular for. */
        cut ^= (cut ^ start) & -(size_t)is_cut;
        cut_move ^= (cut_move ^ last_move) & -(unsigned)is_cut;
        is_suspect = (next_move & SCRIPT_MOVE_ACCEPTS) | may_need_nfc(last_flags, flags);
        last_move = next_move;
        last_flags = flags;
    }
    if (!is_suspect && final)
        is_suspect = at > cut && script_move(&s, last_move, PACK_LINE_BREAK) & SCRIPT_MOVE_ACCEPTS;
    bool is_done = !is_suspect && (final || is_cut_after(last_move, last_flags));
    *pos = is_done ? at : cut;
    *move = is_done ? last_move : cut_move;
    return is_suspect || at - *pos > MAX_RESCANNED_BYTES;
}

/* ---- The window ---- */

static inline void push(rewrite_window *w, rewrite_cells *cells, rewrite_cell cell)
{
    if (!VEC_PUSH(*cells, cell))
        w->status = SAYSO_ERROR_MEMORY;
}

static void push_made(rewrite_window *w, const script *s, int32_t c, uint32_t start, uint32_t end)
{
    push(w, &w->pending, (rewrite_cell){c, (uint16_t)script_class(s, c), 0, start, end});
}

static void note(rewrite_window *w, uint32_t start, uint32_t end, uint32_t rule)
{
    if (w->notes_changes &&
        !VEC_PUSH(w->changes, (rewrite_change){start, end, rule, (uint32_t)w->changes.n}))
        w->status = SAYSO_ERROR_MEMORY;
}

static unsigned flags_of(const script *s, const rewrite_cell *cell)
{
    return s->class_flags[cell->class];
}

/* Whether NFC treats a character together with the one before it. */
static bool continues_unit(unsigned flags_before, unsigned flags)
{
    return flags_before & SCRIPT_CHAR_JOINS && flags & SCRIPT_CHAR_UNSTABLE;
}

static bool nfc_changes(rewrite_window *w, const script *s, const rewrite_cell *cells, size_t n)
{
    if (n == 1 && !(flags_of(s, cells) & SCRIPT_CHAR_NEVER_NFC))
        return false;
    bool ok = true;
    w->nfc.chars.n = 0;
    for (size_t i = 0; ok && i < n; i++)
        ok = nfc_add(&w->nfc, cells[i].c);
    if (!ok || !nfc_finish(&w->nfc)) {
        w->status = SAYSO_ERROR_MEMORY;
        return false;
    }
    bool differs = w->nfc.chars.n != n;
    for (size_t i = 0; !differs && i < n; i++)
        differs = w->nfc.chars.at[i] != cells[i].c;
    return differs;
}

/* Makes some cells the next to be read, in NFC. True if that changed them. */
static bool queue_in_nfc(rewrite_window *w, const script *s, const rewrite_cells *cells)
{
    bool changed = false;
    for (size_t end = cells->n, start; end; end = start) {
        for (start = end - 1; start; start--)
            if (!continues_unit(flags_of(s, &cells->at[start - 1]), flags_of(s, &cells->at[start])))
                break;
        const rewrite_cell *first = &cells->at[start];
        const rewrite_cell *last = &cells->at[end - 1];
        if (nfc_changes(w, s, first, end - start)) {
            changed = true;
            note(w, first->start, last->end, REWRITE_NFC);
            for (size_t i = w->nfc.chars.n; i-- > 0;)
                push_made(w, s, w->nfc.chars.at[i], first->start, last->end);
        } else {
            for (size_t i = end; i-- > start;)
                push(w, &w->pending, cells->at[i]);
        }
    }
    return changed;
}

/* True if the row changed the text. */
static bool apply_row(rewrite_window *w, const script *s, const script_row *row)
{
    if (!s->is_on[row->rule] || (size_t)row->n_matched + row->n_ahead > w->done.n)
        return false;
    size_t first = w->done.n - row->n_ahead - row->n_matched;
    const rewrite_cell *cells = w->done.at + first;
    uint32_t start = cells->start;
    uint32_t end = cells[row->n_matched - 1].end;
    int32_t matched[LIMIT_ROW_CHARS];
    for (size_t i = 0; i < row->n_matched; i++)
        matched[i] = cells[i].c;
    w->written.len = 0;
    if (start == end || !script_write_row(s, row, matched, &w->written))
        return false;
    note(w, start, end, row->rule);
    if (row->only_reports)
        return false;

    while (w->done.n > first + row->n_matched)
        push(w, &w->pending, w->done.at[--w->done.n]);
    for (size_t pos = w->written.len; pos;)
        push_made(w, s, utf8_previous(w->written.at, &pos), start, end);
    if (w->written.failed)
        w->status = SAYSO_ERROR_MEMORY;
    w->done.n = first;
    w->move = first ? cells[-1].move : w->first_move;
    return true;
}

static quotation_answer locate_match(const rewrite_window *w, const script *s,
                                     const script_row *row, const rewrite_input *input)
{
    const quotations *q = input->quotations;
    size_t n_cells = (size_t)row->n_matched + row->n_ahead;
    if (!q->yields || !q->yields[row->rule] || !s->is_on[row->rule] || n_cells > w->done.n)
        return QUOTATION_OUTSIDE;
    size_t pos = input->start + w->done.at[w->done.n - n_cells].start;
    return quotations_locate(q, input->text, pos, input->final);
}

/* False if it has to wait for more input. */
static bool read_pending(rewrite_window *w, const script *s, const rewrite_input *input)
{
    while (w->pending.n && w->status == SAYSO_OK) {
        rewrite_cell cell = w->pending.at[--w->pending.n];
        unsigned flags_before = w->done.n ? flags_of(s, &w->done.at[w->done.n - 1]) : 0;
        w->may_need_nfc |= may_need_nfc(flags_before, flags_of(s, &cell));
        unsigned from = w->move;
        w->move = cell.move = (uint16_t)script_move(s, w->move, cell.class);
        push(w, &w->done, cell);
        if (++w->n_steps > LIMIT_REWRITE_STEPS_PER_BYTE * (w->n_read_bytes + LIMIT_ROW_CHARS))
            w->status = SAYSO_ERROR_LIMIT;
        if (!(w->move & SCRIPT_MOVE_ACCEPTS))
            continue;
        pack_range rows = script_endings(s, cell.class);
        for (uint32_t i = 0; i < rows.n; i++) {
            const script_row *row = script_listed_row(s, rows, i);
            if (!script_row_has_state(s, row, from))
                continue;
            quotation_answer place = locate_match(w, s, row, input);
            if (place == QUOTATION_UNKNOWN && w->status == SAYSO_OK) {
                push(w, &w->pending, w->done.at[--w->done.n]);
                w->move = from;
                w->n_steps--;
                return false;
            }
            if (place == QUOTATION_OUTSIDE && apply_row(w, s, row))
                break;
        }
    }
    return w->status == SAYSO_OK;
}

static bool is_letter_digit_or_space(int32_t c)
{
    utf8proc_category_t kind = utf8proc_category(c);
    return kind == UTF8PROC_CATEGORY_LU || kind == UTF8PROC_CATEGORY_LL ||
           kind == UTF8PROC_CATEGORY_LO || kind == UTF8PROC_CATEGORY_ND ||
           kind == UTF8PROC_CATEGORY_ZS;
}

static bool can_close(const rewrite_window *w, const script *s, const rewrite_cell *next)
{
    const rewrite_cell *last = w->done.n ? &w->done.at[w->done.n - 1] : NULL;
    if (!w->n_read_bytes || w->unit.n)
        return false;
    if (w->has_ended ||
        (last && (last->class == PACK_LINE_BREAK || is_cut_after(w->move, flags_of(s, last)))))
        return true;
    if (!next || flags_of(s, next) & SCRIPT_CHAR_UNSTABLE)
        return false;
    if (is_cut_before(w->move, script_move(s, w->move, next->class), 0))
        return true;
    if (!last || w->done.n < LIMIT_WINDOW_CHARS)
        return false;
    /* The next character may be deleted, as a joiner is, and then marks after it would join on. */
    bool is_safe = !(w->move & SCRIPT_MOVE_OPEN) && is_letter_digit_or_space(next->c);
    return (is_safe || w->done.n >= LIMIT_OPEN_WINDOW_CHARS) &&
           !(flags_of(s, last) & flags_of(s, last - 1) & SCRIPT_CHAR_MARK);
}

static int compare_changes(const void *a, const void *b)
{
    const rewrite_change *x = a;
    const rewrite_change *y = b;
    if (x->start != y->start)
        return x->start < y->start ? -1 : 1;
    return x->order < y->order ? -1 : 1;
}

/* Rows may have brought together what NFC joins. Then the window is read again, and stays open. */
static void try_to_close(rewrite_window *w, const script *s)
{
    if (w->may_need_nfc && queue_in_nfc(w, s, &w->done)) {
        w->done.n = 0;
        w->move = w->first_move;
        w->may_need_nfc = false;
        return;
    }
    if (w->has_ended && w->done.n)
        w->done.n--;
    if (w->changes.n > 1)
        qsort(w->changes.at, w->changes.n, sizeof *w->changes.at, compare_changes);
    w->is_closed = true;
}

/* Takes one step through the input. False if that needs more of it. */
static bool advance(rewrite_window *w, const script *s, slice text, bool final)
{
    size_t end = w->n_read_bytes;
    bool has_next = end < text.len;
    rewrite_cell next = {.c = has_next ? utf8_next(text.at, &end) : '\n'};
    next.class = (uint16_t)script_class(s, next.c);
    next.start = (uint32_t)w->n_read_bytes;
    next.end = (uint32_t)end;
    unsigned flags_before = w->unit.n ? flags_of(s, &w->unit.at[w->unit.n - 1]) : 0;

    if (can_close(w, s, has_next ? &next : NULL)) {
        try_to_close(w, s);
    } else if (!has_next && !final && (!w->unit.n || flags_before & SCRIPT_CHAR_JOINS)) {
        return false;
    } else if (w->unit.n && !continues_unit(flags_before, flags_of(s, &next))) {
        queue_in_nfc(w, s, &w->unit);
        w->unit.n = 0;
    } else if (end > LIMIT_MARK_RUN_BYTES) {
        w->status = SAYSO_ERROR_LIMIT;
        w->n_read_bytes = end;
    } else {
        /* The end of the text reads as a line break, which try_to_close() takes off again. */
        bool is_alone =
            !has_next ||
            (!w->unit.n && !(flags_of(s, &next) & (SCRIPT_CHAR_JOINS | SCRIPT_CHAR_NEVER_NFC)));
        push(w, is_alone ? &w->pending : &w->unit, next);
        w->has_ended = !has_next;
        w->n_read_bytes = end;
    }
    return true;
}

void rewrite_open(rewrite_window *w, unsigned move, bool notes_changes)
{
    w->done.n = w->pending.n = w->unit.n = w->changes.n = 0;
    w->first_move = w->move = move;
    w->n_read_bytes = w->n_steps = 0;
    w->notes_changes = notes_changes;
    w->may_need_nfc = w->has_ended = w->is_closed = false;
    w->status = SAYSO_OK;
    buf_clear(&w->written);
}

sayso_status rewrite_run(rewrite_window *w, const script *s, const rewrite_input *input,
                         sayso_error *error)
{
    slice text = {input->text.at + input->start, input->text.len - input->start};
    for (bool goes_on = true; goes_on && !w->is_closed;)
        goes_on = read_pending(w, s, input) && advance(w, s, text, input->final);
    if (w->status != SAYSO_ERROR_LIMIT)
        return w->status == SAYSO_OK ? SAYSO_OK : error_memory(error);
    if (w->n_read_bytes > LIMIT_MARK_RUN_BYTES)
        return error_set(error, SAYSO_ERROR_LIMIT,
                         "a run of marks or invisible characters has at most %d MB",
                         LIMIT_MARK_RUN_BYTES >> 20);
    return error_set(error, SAYSO_ERROR_LIMIT,
                     "the script rules keep rewriting each other's output here");
}

void rewrite_free(rewrite_window *w)
{
    VEC_FREE(w->done);
    VEC_FREE(w->pending);
    VEC_FREE(w->unit);
    VEC_FREE(w->changes);
    nfc_free(&w->nfc);
    buf_free(&w->written);
}
