/* Rewriting text by a script's rows until it is in NFC and no row applies.
 *
 * rewrite_skip() passes over text that needs nothing, and stops at the last cut before something
 * that might: a place that neither a row nor NFC can reach across. From there a window takes the
 * characters one by one. When a row applies, its match is taken back and what it writes is read
 * next, so that rows feed each other. The window closes at the next cut.
 */
#ifndef SAYSO_CORE_SCRIPT_REWRITE_H
#define SAYSO_CORE_SCRIPT_REWRITE_H

#include "core/script/quotation.h"
#include "core/text/nfc.h"

/* Moves *pos and *move to a cut. True if a window is to open there; false if the text is done, or
 * if the little that is left must wait for more. */
bool rewrite_skip(const script *s, slice text, bool final, size_t *pos, unsigned *move);

/* A character, and the bytes of the window's input that it came from. */
typedef struct rewrite_cell {
    int32_t c;
    uint16_t class, move;
    uint32_t start, end;
} rewrite_cell;

#define REWRITE_NFC PACK_NONE

typedef struct rewrite_change {
    uint32_t start, end;
    uint32_t rule; /* or REWRITE_NFC */
    uint32_t order;
} rewrite_change;

typedef VEC(rewrite_cell) rewrite_cells;

/* Zeroed, it is ready for rewrite_open(). */
typedef struct rewrite_window {
    rewrite_cells done;    /* the output so far */
    rewrite_cells pending; /* to be read before more input, the next one last */
    rewrite_cells unit;    /* input that NFC may join with input to come */
    VEC(rewrite_change) changes;
    nfc_unit nfc;
    buf written;
    unsigned first_move, move;
    size_t n_read_bytes, n_steps;
    bool notes_changes, may_need_nfc, has_ended, is_closed;
    sayso_status status;
} rewrite_window;

void rewrite_open(rewrite_window *w, unsigned move, bool notes_changes);

typedef struct rewrite_input {
    slice text;
    size_t start; /* of the window; what is before it is context */
    bool final;
    const quotations *quotations;
} rewrite_input;

/* Goes on through the input until w->is_closed or it needs more. w->done then stands for
 * w->n_read_bytes of it, and w->changes is sorted. */
sayso_status rewrite_run(rewrite_window *w, const script *s, const rewrite_input *input,
                         sayso_error *error);

void rewrite_free(rewrite_window *w);

#endif
