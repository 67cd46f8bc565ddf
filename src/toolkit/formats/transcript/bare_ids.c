/* Ids that one file alone does not show to be ids, such as the numbers that start its lines. The
 * other side tells: it has the same ones. */
#include "core/text/error.h"
#include "core/text/key_set.h"
#include "toolkit/formats/names.h"
#include "toolkit/formats/nist.h"
#include "toolkit/formats/transcript/transcript.h"

enum { REF, HYP };

/* Where a line may have its id. */
typedef enum place { BEFORE_SPACE, BEFORE_COMMA, IN_BRACKETS, N_PLACES } place;

/* The format that reads each. */
static const char *const formats[N_PLACES] = {"kaldi", "csv", "trn"};

typedef enum verdict { ARE_WORDS, MAY_BE_IDS, ARE_IDS } verdict;

/* False if the line has nothing in that place. "1,250 hens" has no id before its comma. */
static bool split(slice line, place where, slice *id, slice *text)
{
    if (where == IN_BRACKETS)
        return nist_split_trn(line, text, id) && id->len && !memchr(id->at, ' ', id->len);
    *id = kaldi_id_of(line);
    *text = (slice){id->at + id->len, line.len - id->len};
    if (where == BEFORE_COMMA) {
        *text = line;
        slice_split(text, ',', id);
        if (!text->at || memchr(id->at, ' ', id->len) || slice_count_digits(*text))
            return false;
    } else if (id->len && id->at[id->len - 1] == ',') {
        return false;
    }
    *text = record_trim(*text);
    return id->len > 0;
}

/* Gathers the rows' ids, or else what plain lines have in a place. False if any repeats. */
static bool gather(const transcript *t, place where, key_set *ids)
{
    key_set_clear(ids);
    if (t->kind == TRANSCRIPT_LINES ? !t->may_have_ids : t->kind != TRANSCRIPT_IDS)
        return false;
    VEC_EACH (row, t->rows) {
        slice line = record_trim(transcript_text(t, row->text));
        slice id = transcript_text(t, row->id);
        uint32_t n = key_set_size(ids);
        if (t->kind == TRANSCRIPT_LINES && !line.len)
            continue;
        if ((t->kind == TRANSCRIPT_LINES && !split(line, where, &id, &line)) ||
            key_set_add(ids, id.at, id.len) != n)
            return false;
    }
    return key_set_size(ids) > 0;
}

static void take_ids(transcript *t, place where)
{
    size_t n = 0;
    VEC_EACH (row, t->rows) {
        slice line = record_trim(transcript_text(t, row->text));
        slice id;
        slice text;
        if (!line.len || !split(line, where, &id, &text))
            continue;
        transcript_row made = *row;
        made.id = (stretch){(size_t)(id.at - t->strings.at), id.len};
        made.text = (stretch){(size_t)(text.at - t->strings.at), text.len};
        t->rows.at[n++] = made;
    }
    t->rows.n = n;
    t->kind = TRANSCRIPT_IDS;
}

/* Each may have a dot or colon after it. */
static bool are_numbers(const key_set *ids)
{
    for (uint32_t i = 0; i < key_set_size(ids); i++) {
        slice id = key_set_at(ids, i);
        size_t len = slice_count_digits(id);
        if (!len || (len < id.len && (len + 1 < id.len || !strchr(".:", id.at[len]))))
            return false;
    }
    return true;
}

/* "5 hens" and "6 goats" are words, and lines numbered 1, 2, 3 or 001, 007 have ids. */
static verdict judge_numbers(const key_set *numbers, bool are_in_step)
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
    if (are_padded || (count_up && (n >= MANY_ROWS || !are_in_step)))
        return ARE_IDS;
    return n >= MANY_ROWS || are_long || !are_in_step || (count_up && first <= 1) ? MAY_BE_IDS
                                                                                  : ARE_WORDS;
}

/* The last mark in what all start with: '/' for "clips/a" and "clips/b". 0 if there is none. */
static char find_shared_joint(const key_set *ids)
{
    slice stem = key_set_at(ids, 0);
    for (uint32_t i = 1; i < key_set_size(ids); i++)
        while (stem.len && (key_set_at(ids, i).len < stem.len ||
                            memcmp(key_set_at(ids, i).at, stem.at, stem.len) != 0))
            stem.len--;
    for (; stem.len > 1; stem.len--)
        if (stem.at[stem.len - 1] && strchr("/\\_+-", stem.at[stem.len - 1]))
            return stem.at[stem.len - 1];
    return '\0';
}

static bool are_in_step(const key_set ids[2])
{
    for (uint32_t i = 0, found, last = 0; i < key_set_size(&ids[HYP]); i++) {
        if (!key_set_find(&ids[REF], key_set_at(&ids[HYP], i), &found))
            continue;
        if (found < last)
            return false;
        last = found;
    }
    return true;
}

/* For two files of plain lines. Words that the two share stand in one order, but ids need not. */
static verdict judge(const key_set ids[2], place where)
{
    if (key_set_size(&ids[REF]) < 2)
        return ARE_WORDS;
    bool in_step = are_in_step(ids);
    if (are_numbers(&ids[REF]))
        return judge_numbers(&ids[REF], in_step);
    char joint = find_shared_joint(&ids[REF]);
    /* "1/2" and "1/4" are words, as dates and amounts are. */
    if (joint && cell_kind_of(key_set_at(&ids[REF], 0)) != CELL_NUMBER)
        return joint != '-' || !in_step || where == IN_BRACKETS ? ARE_IDS : MAY_BE_IDS;
    return where == IN_BRACKETS && !in_step ? MAY_BE_IDS : ARE_WORDS;
}

static verdict try_place(const transcript *ref, const transcript *hyp, place where, key_set ids[2])
{
    if (!gather(ref, where, &ids[REF]) || !gather(hyp, where, &ids[HYP]))
        return ARE_WORDS;
    size_t n_shared = 0;
    for (uint32_t i = 0, found; i < key_set_size(&ids[HYP]); i++)
        n_shared += key_set_find(&ids[REF], key_set_at(&ids[HYP], i), &found);
    return n_shared * 2 <= key_set_size(&ids[HYP]) ? ARE_WORDS
           : ref->kind == hyp->kind                ? judge(ids, where)
                                                   : ARE_IDS;
}

sayso_status transcript_find_ids(transcript *ref, transcript *hyp, sayso_error *error)
{
    transcript *sides[] = {ref, hyp};
    key_set ids[2] = {0};
    verdict v = ARE_WORDS;
    place where = BEFORE_SPACE;
    if (ref->kind != TRANSCRIPT_LINES && hyp->kind != TRANSCRIPT_LINES)
        return SAYSO_OK;
    bool failed = false;
    for (; !failed && where < N_PLACES; where++) {
        v = try_place(ref, hyp, where, ids);
        failed = ids[REF].failed || ids[HYP].failed;
        if (v != ARE_WORDS)
            break;
    }
    sayso_status status = failed ? error_memory(error) : SAYSO_OK;
    if (status == SAYSO_OK && v == MAY_BE_IDS) {
        slice id = key_set_at(&ids[REF], 0);
        status = error_set(error, SAYSO_ERROR_FORMAT,
                           "every line of %s and %s may have an id, such as \"%.*s\"; give "
                           "--format %s if those are ids, or else --format text",
                           ref->name.at, hyp->name.at, (int)id.len, id.at, formats[where]);
    }
    for (int side = REF; side <= HYP; side++) {
        if (status == SAYSO_OK && v == ARE_IDS && sides[side]->kind == TRANSCRIPT_LINES)
            take_ids(sides[side], where);
        key_set_free(&ids[side]);
    }
    return status;
}
