/* The scores and alignments, laid out for a terminal. */
#include <inttypes.h>
#include <math.h>
#include <utf8proc.h>

#include "core/text/options.h"
#include "core/text/utf8.h"
#include "toolkit/score/evaluation.h"

enum { MAX_COLUMNS = N_METRICS + 8, LINE_WIDTH = 100, LEFT_TO_RIGHT_MARK = 0x200E };

static const char *const headings[N_METRICS] = {
    "WER",      "CER",    "SER",       "MER",         "WIL",  "BLEU",  "chrF",
    "entities", "recall", "precision", "punctuation", "case", "cpWER", "tcpWER"};

static const double SIGNIFICANCE = 0.05;

static void add_decimal(buf *out, double value, int n_places)
{
    if (isnan(value))
        buf_add_byte(out, '-');
    else
        buf_add_decimal(out, value, n_places);
}

size_t report_add_shown(buf *out, slice text)
{
    size_t width = 0;
    bool runs_leftwards = false;
    for (size_t pos = 0; pos < text.len;) {
        utf8proc_int32_t c;
        utf8proc_ssize_t len = utf8proc_iterate((const uint8_t *)text.at + pos,
                                                (utf8proc_ssize_t)(text.len - pos), &c);
        pos += len > 0 ? (size_t)len : 1;
        const utf8proc_property_t *p = utf8proc_get_property(len > 0 ? c : 0);
        bool overrides = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
        bool is_control = p->category == UTF8PROC_CATEGORY_CC || overrides;
        buf_add_char(out, is_control ? 0xFFFD : c);
        /* Terminals give a spacing vowel sign a cell, though utf8proc does not. */
        width += is_control || p->category == UTF8PROC_CATEGORY_MC ? 1 : p->charwidth;
        runs_leftwards |= p->bidi_class == UTF8PROC_BIDI_CLASS_R ||
                          p->bidi_class == UTF8PROC_BIDI_CLASS_AL ||
                          p->bidi_class == UTF8PROC_BIDI_CLASS_AN;
    }
    if (runs_leftwards)
        buf_add_char(out, LEFT_TO_RIGHT_MARK);
    return width;
}

static void add_repeated(buf *out, char byte, size_t n)
{
    while (n--)
        buf_add_byte(out, byte);
}

static size_t width_of(slice text, buf *scratch)
{
    size_t len = scratch->len;
    size_t width = report_add_shown(scratch, text);
    scratch->len = len;
    return width;
}

/* Lays out rows whose cells have tabs between them, and empties them. The first columns hold text,
 * and the others figures. */
static void add_columns(buf *out, buf *rows, size_t n_text_columns)
{
    size_t widths[MAX_COLUMNS] = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (slice rest = buf_slice(rows), row, cell; slice_split(&rest, '\n', &row) && row.len;) {
            for (size_t i = 0; i < MAX_COLUMNS && slice_split(&row, '\t', &cell); i++) {
                size_t width = width_of(cell, out);
                widths[i] = width > widths[i] ? width : widths[i];
                if (!pass)
                    continue;
                add_repeated(out, ' ', i < n_text_columns ? 0 : widths[i] - width);
                report_add_shown(out, cell);
                if (row.at)
                    add_repeated(out, ' ', 2 + (i < n_text_columns ? widths[i] - width : 0));
            }
            buf_add(out, "\n", pass);
        }
    }
    buf_add(out, "\n", rows->len > 0);
    out->failed |= rows->failed;
    buf_clear(rows);
}

static void add_cell(buf *rows, slice text)
{
    for (size_t i = 0; i < text.len; i++)
        buf_add_byte(rows, (char)(text.at[i] == '\t' || text.at[i] == '\n' ? ' ' : text.at[i]));
}

static void add_headings(const sayso_evaluation *e, const char *first, buf *rows)
{
    buf_add_string(rows, first);
    for (int m = 0; m < N_METRICS; m++)
        if (evaluation_has(e, m))
            buf_printf(rows, "\t%s", headings[m]);
    if (e->scorer->metrics & WORD_METRICS)
        buf_add_string(rows, "\twords\tsub\tdel\tins");
    buf_add_string(rows, "\tutterances\n");
}

static void add_figures(const sayso_evaluation *e, const sayso_counts *counts, buf *rows)
{
    const uint64_t *n = counts->n;
    for (int m = 0; m < N_METRICS; m++) {
        if (evaluation_has(e, m)) {
            buf_add_byte(rows, '\t');
            add_decimal(rows, counts_metric(counts, (metric)m), 2);
        }
    }
    if (e->scorer->metrics & WORD_METRICS)
        buf_printf(rows, "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64, n[SAYSO_COUNT_WORDS],
                   n[SAYSO_COUNT_SUBSTITUTIONS], n[SAYSO_COUNT_DELETIONS],
                   n[SAYSO_COUNT_INSERTIONS]);
    buf_printf(rows, "\t%" PRIu64 "\n", n[SAYSO_COUNT_UTTERANCES]);
}

static void add_estimates(const sayso_evaluation *e, buf *rows)
{
    buf_printf(rows, "system\tmetric\t95%% interval%s\n",
               e->systems.n > 1 ? "\tagainst the first\tp" : "");
    for (int m = 0; m < N_METRICS; m++) {
        for (size_t i = 0; evaluation_has_by_row(e, m) && i < e->systems.n; i++) {
            const system_score *system = &e->systems.at[i];
            double gap = counts_metric(&system->total, (metric)m) -
                         counts_metric(&e->systems.at->total, (metric)m);
            add_cell(rows, buf_slice(&system->output->name));
            buf_printf(rows, "\t%s\t", headings[m]);
            add_decimal(rows, system->estimates[m].low, 2);
            buf_add_string(rows, " to ");
            add_decimal(rows, system->estimates[m].high, 2);
            if (i) {
                buf_add_string(rows, gap > 0 ? "\t+" : "\t");
                add_decimal(rows, gap, 2);
                buf_add_byte(rows, '\t');
                add_decimal(rows, system->estimates[m].p, 3);
            }
            buf_add_byte(rows, '\n');
        }
    }
}

void report_add_verdict(const sayso_evaluation *e, buf *out)
{
    if (e->ranking.n < 2 || isnan(evaluation_ranked(e, 0) - evaluation_ranked(e, 1)))
        return;
    double gap = fabs(evaluation_ranked(e, 0) - evaluation_ranked(e, 1));
    bool is_clear = e->n_resamples && e->lead_p < SIGNIFICANCE;
    add_cell(out, buf_slice(&e->systems.at[e->ranking.at[0]].output->name));
    buf_add_string(out, gap == 0 ? " ties with " : is_clear ? " beats " : " leads ");
    add_cell(out, buf_slice(&e->systems.at[e->ranking.at[1]].output->name));
    if (gap > 0) {
        buf_add_string(out, " by ");
        add_decimal(out, gap, 2);
        buf_add_string(out, " points");
    }
    buf_printf(out, " in %s", headings[evaluation_first_metric(e)]);
    if (gap > 0 && e->n_resamples) {
        buf_add_string(out, is_clear ? ", which is unlikely to be chance (p = "
                                     : ", but that may be chance (p = ");
        add_decimal(out, fmax(e->lead_p, 0.001), 3);
        buf_add_byte(out, ')');
    }
    buf_add_byte(out, '.');
}

static void add_classes(const sayso_evaluation *e, const system_score *system, buf *rows)
{
    bool has_entities = evaluation_has(e, METRIC_ENTITIES);
    if (system->classes.n < 2)
        return;
    buf_printf(rows, "class\twords\terrors%s\n", has_entities ? "\tentities\tright" : "");
    VEC_EACH (c, system->classes) {
        buf_printf(rows, "%s\t%" PRIu64 "\t%" PRIu64, c->name, c->n_words, c->n_errors);
        if (c->n_entities)
            buf_printf(rows, "\t%" PRIu64 "\t%" PRIu64, c->n_entities, c->n_right_entities);
        buf_add_byte(rows, '\n');
    }
}

static void add_recordings(const sayso_evaluation *e, const system_score *system, buf *rows)
{
    if (!system->recordings.n)
        return;
    buf_add_string(rows, "recording\twords");
    for (int m = METRIC_CPWER; m <= METRIC_TCPWER; m++)
        if (evaluation_has(e, m))
            buf_printf(rows, "\t%s\terrors", headings[m]);
    VEC_EACH (r, system->recordings) {
        buf_add_byte(rows, '\n');
        add_cell(rows, transcript_text(e->transcripts.at, r->name));
        buf_printf(rows, "\t%" PRIu64, r->counts.n[COUNT_MEETING_WORDS]);
        for (int m = METRIC_CPWER; m <= METRIC_TCPWER; m++) {
            if (!evaluation_has(e, m))
                continue;
            buf_add_byte(rows, '\t');
            add_decimal(rows, counts_metric(&r->counts, (metric)m), 2);
            buf_printf(rows, "\t%" PRIu64, r->counts.n[metric_shares[m].part]);
        }
    }
    buf_add_byte(rows, '\n');
}

/* Those that were always right are left to the JSON. */
static void add_terms(const sayso_evaluation *e, const system_score *system, buf *rows)
{
    const key_set *names = &e->scorer->terms.names;
    for (uint32_t i = 0; i < key_set_size(names); i++) {
        const uint64_t *n = system->terms[i].n;
        if (!n[TERM_MISSED] && !n[TERM_INVENTED])
            continue;
        buf_add_string(rows, rows->len ? "" : "term\tfound\tmissed\tinvented\n");
        add_cell(rows, key_set_at(names, i));
        buf_printf(rows, "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\n", n[TERM_FOUND], n[TERM_MISSED],
                   n[TERM_INVENTED]);
    }
}

static void add_breakdowns(const sayso_evaluation *e, const system_score *system, buf *rows,
                           buf *out)
{
    size_t start = out->len;
    if (e->systems.n > 1) {
        buf_add_string(out, "== ");
        report_add_shown(out, buf_slice(&system->output->name));
        buf_add_string(out, "\n\n");
    }
    size_t end_of_title = out->len;
    if (system->groups.n)
        add_headings(e, "group", rows);
    for (uint32_t i = 0; i < system->groups.n; i++) {
        add_cell(rows, key_set_at(&e->groups, i));
        add_figures(e, &system->groups.at[i], rows);
    }
    add_columns(out, rows, 1);
    add_recordings(e, system, rows);
    add_columns(out, rows, 1);
    add_classes(e, system, rows);
    add_columns(out, rows, 1);
    add_terms(e, system, rows);
    add_columns(out, rows, 1);
    for (int why = AS_ACCENTS; why < END_EQUIVALENCES; why++)
        if (system->total.n[COUNT_FORGIVEN + why - 1])
            buf_printf(rows, "%s%s\t%" PRIu64 "\n", rows->len ? "" : "forgiven\terrors saved\n",
                       equivalence_names[why - 1], system->total.n[COUNT_FORGIVEN + why - 1]);
    add_columns(out, rows, 1);
    if (system->confusions.n)
        buf_add_string(rows, "reference\thypothesis\ttimes\n");
    VEC_EACH (c, system->confusions) {
        add_cell(rows,
                 c->edit.ref == NO_WORD ? slice_of("*") : scorer_word(e->scorer, c->edit.ref));
        buf_add_byte(rows, '\t');
        add_cell(rows,
                 c->edit.hyp == NO_WORD ? slice_of("*") : scorer_word(e->scorer, c->edit.hyp));
        buf_printf(rows, "\t%" PRIu32 "\n", c->count);
    }
    add_columns(out, rows, 2);
    out->len = out->len == end_of_title ? start : out->len;
}

static size_t edit_width(const sayso_evaluation *e, const kept_edit *edit, buf *scratch)
{
    size_t ref = width_of(scorer_word(e->scorer, edit->ref), scratch);
    size_t hyp = width_of(scorer_word(e->scorer, edit->hyp), scratch);
    return ref > hyp ? ref : hyp + !hyp;
}

/* Three lines: the reference, the hypothesis, and a letter under each error, or "=" under what was
 * forgiven. */
static void add_edit_lines(const sayso_evaluation *e, const kept_edit *edits, size_t n, buf *out)
{
    bool has_colour = options_is(e->options, "color", "always");
    for (int line = 0; line < 3; line++) {
        buf_add_string(out, (const char *[]){"REF ", "HYP ", "    "}[line]);
        for (const kept_edit *edit = edits; edit < edits + n; edit++) {
            size_t gap = edit_width(e, edit, out);
            uint32_t word = line ? edit->hyp : edit->ref;
            bool is_marked = has_colour && edit->kind != SAYSO_EDIT_MATCH;
            if (is_marked)
                buf_printf(out, "\033[%dm",
                           edit->kind == SAYSO_EDIT_DELETION    ? 31
                           : edit->kind == SAYSO_EDIT_INSERTION ? 36
                                                                : 33);
            if (line == 2)
                buf_add_byte(out, (char)(edit->why                        ? '='
                                         : edit->kind == SAYSO_EDIT_MATCH ? ' '
                                                                          : edit->kind));
            else if (word == NO_WORD)
                add_repeated(out, '*', gap);
            gap -= line == 2         ? 1
                   : word == NO_WORD ? gap
                                     : report_add_shown(out, scorer_word(e->scorer, word));
            buf_add_string(out, is_marked ? "\033[0m" : "");
            add_repeated(out, ' ', gap + 1);
        }
        while (out->len && out->at[out->len - 1] == ' ')
            out->len--;
        buf_add_byte(out, '\n');
    }
}

static void add_alignment(const sayso_evaluation *e, const system_score *system, size_t row,
                          buf *title, buf *out)
{
    size_t n;
    const kept_edit *edits = evaluation_edits(system, row, &n);
    if (!evaluation_counts(e, system, row).n[SAYSO_COUNT_WORD_ERRORS])
        return;
    evaluation_add_id(e, row, title);
    if (e->systems.n > 1)
        buf_printf(title, " in %s", system->output->name.at);
    report_add_shown(out, buf_slice(title));
    buf_add_byte(out, '\n');
    title->len = 0;
    for (size_t start = 0, end = 0; start < n; start = end) {
        for (size_t width = strlen("REF");
             end < n &&
             ((width += edit_width(e, &edits[end], out) + 1) <= LINE_WIDTH || end == start);)
            end++;
        add_edit_lines(e, edits + start, end - start, out);
    }
    buf_add_byte(out, '\n');
}

static void add_notes(const sayso_evaluation *e, const system_score *system, buf *rows)
{
    const transcript *t = system->output;
    if (*t->paired_by)
        buf_printf(rows, "%s: paired by %s\n", t->name.at, t->paired_by);
    if (system->n_missing) {
        buf_printf(rows, "%s: %zu missing and counted as deleted; the first is ", t->name.at,
                   system->n_missing);
        evaluation_add_id(e, system->first_missing, rows);
        buf_add_byte(rows, '\n');
    }
    if (t->n_extra) {
        buf_printf(rows, "%s: %zu without a reference and not scored; the first is ", t->name.at,
                   t->n_extra);
        add_cell(rows, transcript_text(t, t->first_extra));
        buf_add_byte(rows, '\n');
    }
}

void report_add_table(const sayso_evaluation *e, buf *out)
{
    buf rows = {0};
    for (size_t row = 0; options_on(e->options, "alignments") && row < evaluation_n_rows(e); row++)
        VEC_EACH (system, e->systems)
            add_alignment(e, system, row, &rows, out);
    VEC_EACH (system, e->systems)
        add_breakdowns(e, system, &rows, out);
    if (e->n_resamples)
        add_estimates(e, &rows);
    add_columns(out, &rows, 2);
    add_headings(e, "system", &rows);
    VEC_EACH (system, e->systems) {
        add_cell(&rows, buf_slice(&system->output->name));
        add_figures(e, &system->total, &rows);
        if (e->scorer->has_homophones) {
            buf_add_string(&rows, "  homophones not folded");
            add_figures(e, &system->unfolded, &rows);
        }
    }
    add_columns(out, &rows, 1);
    report_add_verdict(e, &rows);
    buf_add(&rows, "\n", rows.len > 0);
    VEC_EACH (system, e->systems)
        add_notes(e, system, &rows);
    add_columns(out, &rows, MAX_COLUMNS);
    report_add_shown(out, buf_slice(&e->scorer->signature));
    if (e->n_references > 1)
        buf_printf(out, "|references:%zu", e->n_references);
    if (e->n_resamples)
        buf_printf(out, "|bootstrap:%zu|seed:%zu", e->n_resamples, e->seed);
    buf_add_byte(out, '\n');
    buf_free(&rows);
}
