/* Telling apart two written forms that have a reading in common. 7:30 and 730 can both be "seven
 * thirty", and either is right against those words; against each other they are wrong. */
#include <utf8proc.h>

#include "toolkit/score/scorer.h"

/* Hashes of some written numbers. */
typedef struct outline {
    uint64_t digits;
    uint64_t breaks;     /* where among the digits one number ends and the next begins */
    uint64_t separators; /* and with what */
    size_t n_digits;
    int32_t separator; /* the one that has passed since the last digit, or 0 */
} outline;

/* The written numbers on one side of a stretch of matched words. */
typedef struct figures {
    outline all;
    outline nonzero; /* words stand in for zeros: "2,000,000" and "2 million", "7:00" and "7" */
    size_t n_spans, n_final_zeros;
    const char *class_name;
    slice written; /* of the last span */
    uint32_t last_span;
    bool has_letters;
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

static void add_digit(outline *o, int digit)
{
    if (o->separator && o->n_digits) {
        o->breaks = o->breaks * 31 + o->n_digits;
        o->separators = o->separators * 31 + (uint64_t)o->separator;
    }
    o->digits = o->digits * 31 + (uint64_t)digit + 1;
    o->n_digits++;
    o->separator = 0;
}

static void add_separator(figures *f, int32_t c)
{
    f->all.separator = f->all.separator ? f->all.separator : c;
    f->nonzero.separator = f->nonzero.separator ? f->nonzero.separator : c;
}

static void add_span(figures *f, const graph *g, uint32_t number)
{
    if (!number || number == f->last_span || !graph_has_digit(g, number))
        return;
    const graph_span *span = &g->spans.at[number - 1];
    slice text = graph_written(g, span);
    add_separator(f, ' ');
    for (size_t pos = 0; pos < text.len;) {
        int32_t c = utf8_next(text.at, &pos);
        int digit = digit_of(c);
        if (digit >= 0)
            add_digit(&f->all, digit);
        else if (!groups(c, (slice){text.at + pos, text.len - pos}))
            add_separator(f, c);
        if (digit > 0)
            add_digit(&f->nonzero, digit);
        f->n_final_zeros = digit > 0 ? 0 : f->n_final_zeros + !digit;
        f->has_letters |= *utf8proc_category_string(c) == 'L';
    }
    f->class_name = span->class_name;
    f->written = text;
    f->last_span = number;
    f->n_spans++;
}

static bool either_is(const figures *a, const figures *b, const char *classes)
{
    for (slice rest = slice_of(classes), name; slice_split(&rest, ' ', &name);)
        if (slice_equals(name, slice_of(a->class_name)) ||
            slice_equals(name, slice_of(b->class_name)))
            return true;
    return false;
}

/* "1,500,000" may be the other's "1.5 million". */
static bool is_round(const figures *f)
{
    return f->n_final_zeros >= 3 && !f->nonzero.breaks;
}

static bool differ(const figures *a, const figures *b)
{
    if (!a->n_spans || !b->n_spans)
        return false;
    bool are_single = a->n_spans == 1 && b->n_spans == 1;
    bool are_akin = strcmp(a->class_name, b->class_name) == 0;

    /* Other digits in the same shape, as in 3/4/2024 and 4/3/2024. In another shape the grammar has
     * converted one form into the other, as with 19:30 and 7:30 pm, and it is believed. */
    if (a->nonzero.digits != b->nonzero.digits)
        return are_single && are_akin && !a->has_letters && !b->has_letters &&
               a->nonzero.breaks == b->nonzero.breaks && a->all.separators == b->all.separators;
    /* The grouping of a telephone number or a code means nothing. */
    if (either_is(a, b, "telephone code") && !either_is(a, b, "time fraction money"))
        return false;
    if (a->all.digits == b->all.digits && a->all.breaks != b->all.breaks)
        return true;
    if (is_round(a) || is_round(b))
        return false;
    return a->nonzero.breaks != b->nonzero.breaks ||
           ((are_single || either_is(a, b, "fraction")) && !are_akin &&
            a->nonzero.separators != b->nonzero.separators &&
            !(either_is(a, b, "time") && either_is(a, b, "decimal code")));
}

static bool has_capital(slice text)
{
    for (size_t i = 0; i < text.len; i++)
        if (text.at[i] >= 'A' && text.at[i] <= 'Z')
            return true;
    return false;
}

/* The last word of a span's default reading. */
static uint32_t unit_of(const graph *g, const graph_arc *arc)
{
    uint32_t token = arc->token;
    size_t low = 0;
    for (size_t high = g->path.n; low < high;) {
        size_t middle = (low + high) / 2;
        if (g->arcs.at[g->path.at[middle]].token <= token)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? g->arcs.at[g->path.at[low - 1]].key : NO_WORD;
}

/* "5 mW" and "5 MW" may both be read "five M W". A text in lower case says nothing of the unit. */
static bool units_differ(const figures *a, const figures *b, const word_edit *last,
                         const graph *ref, const graph *hyp)
{
    return a->n_spans == 1 && b->n_spans == 1 && strcmp(a->class_name, "measure") == 0 &&
           strcmp(b->class_name, "measure") == 0 && has_capital(a->written) &&
           has_capital(b->written) && last->ref_span && last->hyp_span &&
           unit_of(ref, &ref->arcs.at[last->ref_arc]) != unit_of(hyp, &hyp->arcs.at[last->hyp_arc]);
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
        if (!has_error &&
            (differ(&said, &heard) || units_differ(&said, &heard, &edits->at[end - 1], ref, hyp))) {
            edits->at[start].kind = SAYSO_EDIT_SUBSTITUTION;
            n_charged++;
        }
    }
    return n_charged;
}
