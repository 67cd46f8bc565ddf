/* Finding losses. The two texts are aligned character by character, without case or punctuation,
 * and each word is held against the characters that it became. */
#include <utf8proc.h>

#include "core/text/error.h"
#include "core/text/limit.h"
#include "core/text/utf8.h"
#include "toolkit/score/audit/audit.h"

enum { ZERO_WIDTH_NON_JOINER = 0x200C, MAX_DECOMPOSITION = 32 };

static char category_of(uint32_t c)
{
    return *utf8proc_category_string((int32_t)c);
}

static void note(auditor *a, loss *to, slice example, uint32_t count)
{
    uint32_t number = key_set_add(&to->examples, example.at, example.len);
    a->failed |= a->example.failed || to->examples.failed ||
                 (number == to->tallies.n && !VEC_PUSH(to->tallies, 0));
    if (!a->failed)
        to->tallies.at[number] += count;
    to->count += count;
}

/* Lists the letters, marks and digits of the cleaned text, with a space after each word. Gives the
 * number of digits. */
static size_t list_characters(auditor *a, slice text, symbols *out)
{
    size_t n_digits = 0;
    text = scorer_run(a->fair, &a->clean, text);
    out->n = 0;
    for (size_t pos = 0; pos <= text.len;) {
        int32_t parts[MAX_DECOMPOSITION];
        int32_t c = pos < text.len ? utf8_next(text.at, &pos) : (pos++, ' ');
        utf8proc_ssize_t n = utf8proc_decompose_char(c, parts, MAX_DECOMPOSITION,
                                                     UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD, NULL);
        for (utf8proc_ssize_t i = 0; i < n && i < MAX_DECOMPOSITION; i++) {
            bool is_kept = strchr("LMN", category_of((uint32_t)parts[i])) != NULL;
            bool parts_words =
                c == ZERO_WIDTH_NON_JOINER ||
                (utf8proc_category(c) != UTF8PROC_CATEGORY_CF && c != '\'' && c != u'’');
            n_digits += category_of((uint32_t)parts[i]) == 'N';
            if (is_kept || (parts_words && out->n && out->at[out->n - 1] != ' '))
                a->failed |= !VEC_PUSH(*out, is_kept ? (uint32_t)parts[i] : ' ');
        }
    }
    return n_digits;
}

typedef struct census {
    size_t n_marks, n_letters, n_pieces;
} census;

/* Adds some characters to the example, composed and without spaces at their ends. */
static census add_characters(auditor *a, const symbols *all, size_t start, size_t end)
{
    census found = {0};
    symbols *shown = &a->fair->left;
    shown->n = 0;
    for (size_t i = start; i < end; i++) {
        uint32_t c = all->at[i];
        found.n_marks += category_of(c) == 'M';
        found.n_letters += category_of(c) == 'L';
        found.n_pieces += c != ' ' && (i == start || all->at[i - 1] == ' ');
        if (c != ' ' || (shown->n && i + 1 < end))
            a->failed |= !VEC_PUSH(*shown, c);
    }
    utf8proc_ssize_t n = utf8proc_normalize_utf32((int32_t *)shown->at, (utf8proc_ssize_t)shown->n,
                                                  UTF8PROC_COMPOSE | UTF8PROC_STABLE);
    for (utf8proc_ssize_t i = 0; i < n; i++)
        buf_add_char(&a->example, (int32_t)shown->at[i]);
    return found;
}

static void judge_word(auditor *a, const size_t before[2], const size_t after[2])
{
    buf_clear(&a->example);
    census was = add_characters(a, &a->before, before[0], before[1]);
    buf_add_byte(&a->example, '\t');
    census is = add_characters(a, &a->after, after[0], after[1]);
    slice example = buf_slice(&a->example);
    if (is.n_marks < was.n_marks)
        note(a, &a->losses[LOSS_MARKS], example, 1);
    /* A nasal consonant and its virama may become one mark, and a Malayalam chillu one letter. */
    if (is.n_letters < was.n_letters && (!is.n_marks || is.n_marks != was.n_marks))
        note(a, &a->losses[LOSS_LETTERS], example, 1);
    if (is.n_pieces > 1)
        note(a, &a->losses[LOSS_SHATTERED], example, 1);
    if (is.n_pieces)
        note(a, &a->changes, example, 1);
}

static void judge_words(auditor *a)
{
    distance *d = &a->fair->aligner.distance;
    const symbols before = a->before;
    const symbols after = a->after;
    size_t n_symbols = 0;
    for (size_t k = 0; k < before.n + after.n; k++) {
        uint32_t c = k < before.n ? before.at[k] : after.at[k - before.n];
        n_symbols = c < n_symbols ? n_symbols : c + 1;
    }
    a->failed |= !distance_align(d, &before, &after, n_symbols);
    for (size_t k = 0, i = 0, j = 0, word = 0, image = 0; !a->failed && k < d->steps.len; k++) {
        j += d->steps.at[k] != SAYSO_EDIT_DELETION;
        if (d->steps.at[k] != SAYSO_EDIT_INSERTION && a->before.at[i++] == ' ') {
            judge_word(a, (size_t[]){word, i}, (size_t[]){image, j});
            word = i;
            image = j;
        }
    }
}

static void add_words(auditor *a, const word_edit *edits, size_t n, bool of_ref)
{
    const graph *g = of_ref ? &a->fair->ref : &a->fair->hyp;
    uint32_t last_span = 0;
    size_t start = a->example.len;
    for (const word_edit *e = edits; e < edits + n; e++) {
        uint32_t span = of_ref ? e->ref_span : e->hyp_span;
        slice word = scorer_word(a->fair, of_ref ? e->ref : e->hyp);
        if (graph_has_digit(g, span))
            word = (slice){g->written.at + g->spans.at[span - 1].start,
                           span == last_span ? 0 : g->spans.at[span - 1].len};
        last_span = span ? span : last_span;
        buf_add(&a->example, " ", word.len && a->example.len > start);
        buf_add(&a->example, word.at, word.len);
    }
}

static bool has_value(const sayso_scorer *s, const graph *g, uint32_t span, uint32_t number)
{
    slice word = scorer_word(s, number);
    for (size_t pos = 0; pos < word.len;)
        if (category_of((uint32_t)utf8_next(word.at, &pos)) == 'N')
            return true;
    return graph_has_digit(g, span);
}

/* A value has changed if fair scoring charges an error in a written number of either side. */
static sayso_status judge_values(auditor *a, slice before, slice after, sayso_error *error)
{
    sayso_scorer *s = a->fair;
    sayso_counts counts;
    sayso_status status = scorer_compare(s, &(utterance){.text = before}, 1,
                                         (utterance){.text = after}, &counts, error);
    const word_edits *edits = &s->aligner.edits;
    for (size_t start = 0, end; status == SAYSO_OK && start < edits->n; start = end) {
        bool is_wrong = false;
        bool is_number = false;
        end = values_stretch_end(edits, start);
        for (const word_edit *e = edits->at + start;
             counts.n[SAYSO_COUNT_WORD_ERRORS] && e < edits->at + end; e++) {
            is_wrong |= e->kind != SAYSO_EDIT_MATCH;
            is_number |= has_value(s, &s->ref, e->ref_span, e->ref) ||
                         has_value(s, &s->hyp, e->hyp_span, e->hyp);
        }
        if (is_wrong && is_number) {
            buf_clear(&a->example);
            add_words(a, edits->at + start, end - start, true);
            buf_add_byte(&a->example, '\t');
            add_words(a, edits->at + start, end - start, false);
            note(a, &a->losses[LOSS_VALUES], buf_slice(&a->example), 1);
        }
    }
    return status;
}

sayso_status audit_line(auditor *a, slice before, slice after, sayso_error *error)
{
    sayso_status status = judge_values(a, before, after, error);
    if (status != SAYSO_OK)
        return status;
    /* Where numbers were spelled out or written down, letters come and go for a good reason. */
    bool keeps_digits =
        list_characters(a, before, &a->before) == list_characters(a, after, &a->after);
    if (a->before.n > LIMIT_SCORE_WORDS || a->after.n > LIMIT_SCORE_WORDS)
        return error_set(error, SAYSO_ERROR_LIMIT, "the line has more than %d characters; split it",
                         LIMIT_SCORE_WORDS);
    if (keeps_digits && a->before.n)
        judge_words(a);
    VEC_EACH (c, a->before)
        a->n_words += *c == ' ';
    return a->failed || a->fair->failure.status ? error_memory(error) : SAYSO_OK;
}

static slice side_of(const loss *l, uint32_t example, bool is_after)
{
    slice after = key_set_at(&l->examples, example);
    slice before;
    slice_split(&after, '\t', &before);
    return is_after ? after : before;
}

static void note_merge(auditor *a, uint32_t word, uint32_t commoner)
{
    slice other = side_of(&a->changes, commoner, false);
    slice example = key_set_at(&a->changes.examples, word);
    buf_clear(&a->example);
    buf_add(&a->example, other.at, other.len);
    buf_add_string(&a->example, ", ");
    buf_add(&a->example, example.at, example.len);
    note(a, &a->losses[LOSS_MERGED], buf_slice(&a->example), a->changes.tallies.at[word]);
}

/* Of the words that became one, all but the commonest count as merged. */
void audit_finish(auditor *a)
{
    const symbols *tallies = &a->changes.tallies;
    key_set images = {0};
    uint32_t *commonest = mem_new(tallies->n + 1, sizeof *commonest); /* by image: a word and 1 */
    a->failed |= !commonest;
    for (int pass = 0; pass < 2 && commonest; pass++) {
        for (uint32_t word = 0; word < tallies->n && !(a->failed |= images.failed); word++) {
            slice image = side_of(&a->changes, word, true);
            uint32_t *best = &commonest[key_set_add(&images, image.at, image.len)];
            if (!*best || tallies->at[word] > tallies->at[*best - 1])
                *best = word + 1;
            if (pass && word != *best - 1)
                note_merge(a, word, *best - 1);
        }
    }
    a->failed |= images.failed;
    key_set_free(&images);
    mem_free(commonest);
}

void audit_free(auditor *a)
{
    for (size_t i = 0; i <= N_LOSSES; i++) {
        loss *l = i < N_LOSSES ? &a->losses[i] : &a->changes;
        key_set_free(&l->examples);
        VEC_FREE(l->tallies);
    }
    step_runner_close(&a->clean);
    sayso_scorer_free(a->fair);
    VEC_FREE(a->before);
    VEC_FREE(a->after);
    buf_free(&a->example);
}
