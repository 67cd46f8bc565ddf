/* Telling apart two written forms that have a reading in common. 7:30 and 730 can both be "seven
 * thirty", and either is right against those words; against each other they are wrong. */
#include <utf8proc.h>

#include "score/scorer.h"

/* The written numbers on one side of a stretch of matched words. Zeros are left out of the hashes,
 * since words stand in for them: "2,000,000" and "2 million", "7:00" and "7". */
typedef struct figures {
    uint64_t digits;
    uint64_t breaks;     /* where among the digits one number ends and the next begins */
    uint64_t separators; /* and with what */
    size_t n_digits, n_spans;
    const char *class_name;
    uint32_t last_span;
    bool is_round; /* it ends in thousands, so it may be the other's "1.5 million" */
    bool is_label; /* a telephone number or a code, in which grouping means nothing */
} figures;

static int digit_of(int32_t c)
{
    if (utf8proc_category(c) != UTF8PROC_CATEGORY_ND)
        return -1;
    int32_t first = c;
    while (utf8proc_category(first - 1) == UTF8PROC_CATEGORY_ND)
        first--;
    return (c - first) % 10;
}

/* Whether a separator only groups the digits that start `rest`: 1,250 and 1,25,000. */
static bool groups(int32_t separator, slice rest)
{
    size_t n = 0;
    int32_t c = 0;
    for (size_t pos = 0; pos < rest.len && digit_of(c = utf8_next(rest.at, &pos)) >= 0;)
        n++;
    return separator != ':' && separator != '/' && separator != '-' &&
           (n == 3 || (n == 2 && c == separator && c == ','));
}

static void add_span(figures *f, const graph *g, uint32_t number)
{
    if (!number || number == f->last_span || !g->spans.at[number - 1].len)
        return;
    const graph_span *span = &g->spans.at[number - 1];
    slice text = {g->written.at + span->start, span->len};
    int32_t separator = ' ';
    size_t n_zeros = 0;
    bool follows_digit = false;
    for (size_t pos = 0; pos < text.len;) {
        int32_t c = utf8_next(text.at, &pos);
        int digit = digit_of(c);
        if (digit > 0) {
            if (separator && f->n_digits) {
                f->breaks = f->breaks * 31 + f->n_digits;
                f->separators = f->separators * 31 + (uint64_t)separator;
            }
            f->digits = f->digits * 31 + (uint64_t)digit;
            f->n_digits++;
            separator = 0;
        } else if (digit < 0 && !separator &&
                   !(follows_digit && groups(c, (slice){text.at + pos, text.len - pos}))) {
            separator = c;
        }
        n_zeros = digit > 0 ? 0 : n_zeros + !digit;
        follows_digit = digit >= 0;
    }
    f->is_round = n_zeros >= 3 && !f->breaks;
    f->is_label |= !strcmp(span->class_name, "telephone") || !strcmp(span->class_name, "code");
    f->class_name = span->class_name;
    f->last_span = number;
    f->n_spans++;
}

/* Where the digits differ and the words do not, the grammar has converted one form into the other,
 * as with 19:30 and 7:30 pm, and it is believed. */
static bool differ(const figures *a, const figures *b)
{
    if (!a->n_spans || !b->n_spans || a->digits != b->digits || a->is_round || b->is_round)
        return false;
    bool has_time = !strcmp(a->class_name, "time") || !strcmp(b->class_name, "time");
    if ((a->is_label || b->is_label) && !has_time)
        return false;
    return a->breaks != b->breaks ||
           (a->n_spans == 1 && b->n_spans == 1 && a->separators != b->separators &&
            strcmp(a->class_name, b->class_name) != 0 &&
            !(has_time && (a->is_label || b->is_label)));
}

size_t values_stretch_end(const word_edits *edits, size_t start)
{
    uint32_t ref_span = 0;
    uint32_t hyp_span = 0;
    size_t end = start + 1;
    for (size_t i = start; i < edits->n; i++) {
        const word_edit *e = &edits->at[i];
        if ((ref_span && e->ref_span == ref_span) || (hyp_span && e->hyp_span == hyp_span))
            end = i + 1;
        else if (i >= end && !(e->ref == NO_WORD ? ref_span : e->hyp == NO_WORD && hyp_span))
            break;
        if (i < end) {
            ref_span = e->ref == NO_WORD ? ref_span : e->ref_span;
            hyp_span = e->hyp == NO_WORD ? hyp_span : e->hyp_span;
        }
    }
    return end;
}

size_t values_charge(word_edits *edits, const graph *ref, const graph *hyp)
{
    size_t n_charged = 0;
    for (size_t start = 0, end; ref->written.len && hyp->written.len && start < edits->n;
         start = end) {
        figures said = {0};
        figures heard = {0};
        bool has_error = false;
        end = values_stretch_end(edits, start);
        for (const word_edit *e = edits->at + start; e < edits->at + end; e++) {
            add_span(&said, ref, e->ref_span);
            add_span(&heard, hyp, e->hyp_span);
            has_error |= e->kind != SAYSO_EDIT_MATCH;
        }
        if (!has_error && differ(&said, &heard)) {
            edits->at[start].kind = SAYSO_EDIT_SUBSTITUTION;
            n_charged++;
        }
    }
    return n_charged;
}
