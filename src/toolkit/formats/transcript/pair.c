/* Finding each reference's hypothesis: by position or by id. */
#include <stdio.h>

#include "core/text/error.h"
#include "toolkit/formats/transcript/transcript.h"

void transcript_append(transcript *t, transcript_row *to, stretch text)
{
    if (!buf_reserve(&t->strings, text.len + 2))
        return;
    if (!to->text.len)
        to->text.start = t->strings.len;
    else
        buf_add_byte(&t->strings, ' ');
    transcript_store(t, transcript_text(t, text));
    to->text.len = t->strings.len - to->text.start;
}

bool transcript_join(transcript *t)
{
    transcript_row whole = {.line = 1};
    if (t->rows.n)
        whole.id = t->rows.at[0].id;
    VEC_EACH (row, t->rows)
        transcript_append(t, &whole, row->text);
    t->rows.n = t->times.n = t->fields.n = 0;
    t->kind = TRANSCRIPT_WHOLE;
    return VEC_PUSH(t->rows, whole) && !t->strings.failed;
}

static void note_pairing(transcript *t, const char *how)
{
    (void)snprintf(t->paired_by, sizeof t->paired_by, "%s", how);
}

void transcript_replace_rows(transcript *t, transcript_row *rows, size_t n)
{
    mem_free(t->rows.at);
    t->rows.at = rows;
    t->rows.n = t->rows.cap = n;
}

/* Makes a row of each recording, for pairing with a file that has no times. */
static bool join_recordings(transcript *t)
{
    transcript_row *rows = mem_new(t->rows.n + 1, sizeof *rows);
    size_t n = 0;
    if (!rows || !transcript_sort_times(t, BY_RECORDING)) {
        mem_free(rows);
        return false;
    }
    const timed_row *last = NULL;
    VEC_EACH (time, t->times) {
        if (time->row == SIZE_MAX)
            continue;
        if (!last || transcript_compare_recordings(last, time) != 0)
            rows[n++] = (transcript_row){.id = time->names[0], .line = t->rows.at[time->row].line};
        last = time;
        transcript_append(t, &rows[n - 1], t->rows.at[time->row].text);
    }
    transcript_replace_rows(t, rows, n);
    t->kind = n == 1 ? TRANSCRIPT_WHOLE : TRANSCRIPT_IDS;
    return true;
}

static sayso_status pair_by_position(const transcript *ref, transcript *hyp, sayso_error *error)
{
    note_pairing(hyp, "position");
    if (ref->rows.n == hyp->rows.n)
        return SAYSO_OK;
    return error_set(error, SAYSO_ERROR_FORMAT,
                     "%s has %zu lines of text and %s has %zu; without ids on both sides, they "
                     "are paired by position",
                     ref->name.at, ref->rows.n, hyp->name.at, hyp->rows.n);
}

static sayso_status pair(transcript *ref, transcript *hyp, const char *by, sayso_error *error)
{
    bool are_whole = ref->kind == TRANSCRIPT_WHOLE && hyp->kind == TRANSCRIPT_WHOLE;
    bool is_timed = hyp->kind == TRANSCRIPT_WORDS ||
                    (!by && ref->kind == TRANSCRIPT_SEGMENTS && hyp->kind == TRANSCRIPT_SEGMENTS);
    if (are_whole || hyp->shares_rows || !ref->rows.n ||
        (!hyp->rows.n && ref->kind == TRANSCRIPT_LINES) ||
        (by && !is_timed && strcmp(by, "position") == 0))
        return pair_by_position(ref, hyp, error);
    note_pairing(hyp, is_timed ? "time" : "id");
    if ((hyp->awaits_times = is_timed))
        return SAYSO_OK;
    transcript_row *rows = mem_new(ref->rows.n + 1, sizeof *rows);
    if (!rows)
        return error_memory(error);
    size_t n_given = hyp->rows.n;
    bool is_paired = true;
    sayso_status status =
        n_given ? transcript_pair_by_key(ref, hyp, by, rows, &is_paired, error) : SAYSO_OK;
    if (!is_paired) {
        mem_free(rows);
        return status == SAYSO_OK ? pair_by_position(ref, hyp, error) : status;
    }
    transcript_replace_rows(hyp, rows, ref->rows.n);
    if (status != SAYSO_OK || !n_given || hyp->n_extra < n_given)
        return status;
    slice extra = transcript_text(hyp, hyp->first_extra);
    return error_set(error, SAYSO_ERROR_FORMAT,
                     "%s has none of the recordings and channels of %s, such as \"%.*s\"",
                     ref->name.at, hyp->name.at, (int)extra.len, extra.at);
}

/* Blank lines at the end of a file are utterances only as far as every other file reaches. */
static void drop_final_blanks(transcript *all, size_t n)
{
    size_t fewest = SIZE_MAX;
    for (const transcript *t = all; t < all + n; t++)
        fewest = t->rows.n && t->rows.n < fewest ? t->rows.n : fewest;
    for (transcript *t = all; t < all + n; t++) {
        size_t n_rows = t->rows.n;
        while (t->kind == TRANSCRIPT_LINES && n_rows > fewest &&
               !record_trim(transcript_text(t, t->rows.at[n_rows - 1].text)).len)
            n_rows--;
        t->rows.n = n_rows == fewest ? n_rows : t->rows.n;
    }
}

sayso_status transcript_pair(transcript *all, size_t n, const char *by, sayso_error *error)
{
    bool has_whole = false;
    bool lacks_times = false;
    for (transcript *t = all; t < all + n; t++) {
        has_whole |= t > all && t->kind == TRANSCRIPT_WHOLE;
        lacks_times |= t->lacks_times;
    }
    for (transcript *t = all; t < all + n; t++) {
        bool keeps_times = t->kind == TRANSCRIPT_WORDS
                               ? all->kind == TRANSCRIPT_SEGMENTS
                               : t->kind != TRANSCRIPT_SEGMENTS || !(has_whole || lacks_times);
        if (!keeps_times && !join_recordings(t))
            return error_memory(error);
        has_whole |= t->kind == TRANSCRIPT_WHOLE;
    }
    sayso_status status = SAYSO_OK;
    for (transcript *t = all + 1; t < all + n && status == SAYSO_OK; t++)
        status = transcript_find_ids(all, t, error);
    drop_final_blanks(all, n);
    for (transcript *t = all; t < all + n && status == SAYSO_OK; t++) {
        if (has_whole && t->kind == TRANSCRIPT_LINES && !transcript_join(t))
            return error_memory(error);
        if (t > all)
            status = pair(all, t, by, error);
    }
    return status;
}
