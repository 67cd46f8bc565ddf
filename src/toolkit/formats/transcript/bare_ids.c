/* Ids that one file alone does not show to be ids, such as the numbers that start its lines. The
 * other side tells: it has the same ones. */
#include "core/text/error.h"
#include "core/text/key_set.h"
#include "toolkit/formats/nist.h"
#include "toolkit/formats/transcript/transcript.h"

enum { REF, HYP };

/* The number that starts a line, perhaps with a dot or colon after it; empty if there is none. */
static slice leading_number(const transcript *t, const transcript_row *row)
{
    slice first = kaldi_id_of(record_trim(transcript_text(t, row->text)));
    size_t len = slice_count_digits(first);
    bool is_number =
        len && (len == first.len || (len + 1 == first.len && strchr(".:", first.at[len])));
    return (slice){first.at, is_number ? first.len : 0};
}

/* Gathers the rows' ids, or else the first words of plain lines. False if any repeats. */
static bool gather_starts(const transcript *t, bool only_numbers, key_set *starts)
{
    key_set_clear(starts);
    VEC_EACH (row, t->rows) {
        slice line = record_trim(transcript_text(t, row->text));
        slice start = t->kind != TRANSCRIPT_LINES ? transcript_text(t, row->id)
                      : only_numbers              ? leading_number(t, row)
                                                  : kaldi_id_of(line);
        uint32_t n = key_set_size(starts);
        if (t->kind == TRANSCRIPT_LINES && !line.len)
            continue;
        if (!start.len || key_set_add(starts, start.at, start.len) != n)
            return false;
    }
    return key_set_size(starts) > 0;
}

static void take_ids(transcript *t)
{
    size_t n = 0;
    VEC_EACH (row, t->rows) {
        slice line = record_trim(transcript_text(t, row->text));
        slice id = kaldi_id_of(line);
        slice text = record_trim((slice){id.at + id.len, line.len - id.len});
        transcript_row made = *row;
        made.id = (stretch){(size_t)(id.at - t->strings.at), id.len};
        made.text = (stretch){(size_t)(text.at - t->strings.at), text.len};
        if (line.len)
            t->rows.at[n++] = made;
    }
    t->rows.n = n;
    t->kind = TRANSCRIPT_IDS;
}

typedef enum verdict { ARE_WORDS, MAY_BE_IDS, ARE_IDS } verdict;

/* "5 hens" and "6 goats" are words, and lines numbered 1, 2, 3 or 001, 007 have ids. */
static verdict judge_numbers(const key_set *numbers)
{
    enum { MANY_ROWS = 3, MANY_DIGITS = 3 };
    uint32_t n = key_set_size(numbers);
    bool are_padded = true;
    bool are_long = true;
    bool count_up = true;
    double first = 0;
    for (uint32_t i = 0; i < n; i++) {
        slice number = key_set_at(numbers, i);
        double value = 0;
        nist_read_seconds((slice){number.at, slice_count_digits(number)}, &value);
        first = i ? first : value;
        are_padded &= slice_count_digits(number) > 1 && *number.at == '0';
        are_long &= slice_count_digits(number) >= MANY_DIGITS;
        count_up &= value == first + i;
    }
    if (n < 2)
        return ARE_WORDS;
    if (are_padded || (count_up && n >= MANY_ROWS))
        return ARE_IDS;
    return n >= MANY_ROWS || are_long || (count_up && first <= 1) ? MAY_BE_IDS : ARE_WORDS;
}

sayso_status transcript_find_ids(transcript *ref, transcript *hyp, sayso_error *error)
{
    transcript *sides[] = {ref, hyp};
    key_set starts[2] = {0};
    bool are_both_bare = ref->kind == TRANSCRIPT_LINES && hyp->kind == TRANSCRIPT_LINES;
    bool may_pair = ref->kind == TRANSCRIPT_LINES || hyp->kind == TRANSCRIPT_LINES;
    for (int side = REF; side <= HYP; side++)
        may_pair = may_pair &&
                   (sides[side]->kind == TRANSCRIPT_LINES ? sides[side]->may_have_ids
                                                          : sides[side]->kind == TRANSCRIPT_IDS) &&
                   gather_starts(sides[side], are_both_bare, &starts[side]);
    size_t n_shared = 0;
    for (uint32_t i = 0, place; may_pair && i < key_set_size(&starts[HYP]); i++)
        n_shared += key_set_find(&starts[REF], key_set_at(&starts[HYP], i), &place);
    verdict v = n_shared * 2 <= key_set_size(&starts[HYP]) ? ARE_WORDS
                : are_both_bare                            ? judge_numbers(&starts[REF])
                                                           : ARE_IDS;
    sayso_status status = starts[REF].failed || starts[HYP].failed ? error_memory(error) : SAYSO_OK;
    if (status == SAYSO_OK && v == MAY_BE_IDS) {
        slice number = key_set_at(&starts[REF], 0);
        status = error_set(error, SAYSO_ERROR_FORMAT,
                           "every line of %s and %s starts with a number, such as %.*s; give "
                           "--format kaldi if those are ids, or else --format text",
                           ref->name.at, hyp->name.at, (int)number.len, number.at);
    }
    for (int side = REF; side <= HYP; side++) {
        if (status == SAYSO_OK && v == ARE_IDS && sides[side]->kind == TRANSCRIPT_LINES)
            take_ids(sides[side]);
        key_set_free(&starts[side]);
    }
    return status;
}
