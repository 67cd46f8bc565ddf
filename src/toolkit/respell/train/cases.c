/* The cases from which the choosers of letters, gaps and spellings learn. */
#include "toolkit/respell/clues.h"
#include "toolkit/respell/train/build.h"

enum { MAX_PIECE_LETTERS = 5 };

/* A raw spelling with a standard one, in lower case. Each teaches its letters once. */
typedef struct word_pair {
    const lesson_unit *unit;
    uint32_t folds;
} word_pair;

typedef struct survey {
    VEC(word_pair) pairs;
    tally pair_numbers, joiners;
} survey;

/* A word that is replaced outright, as "u" by "you", tells nothing about its letters. */
static bool teaches_letters(const respell_builder *b)
{
    spelled raw, standard;
    if (!spelling_decode(buf_slice(&b->raw), &raw) ||
        !spelling_decode(buf_slice(&b->standard), &standard) || is_address(buf_slice(&b->raw)))
        return false;
    size_t longer = raw.n > standard.n ? raw.n : standard.n;
    return standard.n && 10 * spelling_distance(&raw, &standard) <= 7 * longer + 6;
}

static void survey_unit(respell_builder *b, survey *s, const lesson *one, const lesson_unit *unit)
{
    passage p = lesson_passage(b->lessons, one);
    for (size_t i = unit->first; i + 1 < unit->end; i++)
        ++*tally_at(&s->joiners, key_of(KEY_JOINS, p.at[i].key));
    uint32_t *number = tally_at(&s->pair_numbers, key_of(slice_hash(buf_slice(&b->raw)),
                                                         slice_hash(buf_slice(&b->standard))));
    if (!*number) {
        bool teaches = p.at[unit->first].kind == TOKEN_WORD && teaches_letters(b);
        b->failed |= teaches && !VEC_PUSH(s->pairs, (word_pair){unit, 0});
        *number = teaches && !b->failed ? (uint32_t)s->pairs.n : UINT32_MAX;
    }
    if (*number <= s->pairs.n)
        s->pairs.at[*number - 1].folds |= 1U << one->fold;
}

static void take_survey(respell_builder *b, survey *s)
{
    size_t n_units = 0, n_joined = 0, n_recased = 0;
    VEC_EACH (one, b->lessons->all) {
        b->hides_listed |= one->source == FROM_LIST;
        for (size_t i = 0; teaches_changes(one) && i < one->n_units; i++, n_units++) {
            const lesson_unit *unit = &b->lessons->units.at[one->first_unit + i];
            builder_lower(b, unit);
            survey_unit(b, s, one, unit);
            n_joined += unit->end > unit->first + 1;
            n_recased += unit->raw != unit->standard &&
                         slice_equals(buf_slice(&b->raw), buf_slice(&b->standard));
        }
    }
    b->settings.joins_often = 200 * n_joined > n_units;
    b->settings.recases = 500 * n_recased > n_units;
    b->failed |= s->pair_numbers.failed || s->joiners.failed;
}

static void align_pair(respell_builder *b, const word_pair *pair)
{
    builder_lower(b, pair->unit);
    letters_align(&b->lessons->aligner, buf_slice(&b->raw), buf_slice(&b->standard));
}

/* A letter's piece is what it is linked to, and any letters inserted after it. */
static void show_letters(respell_builder *b, const word_pair *pair)
{
    align_pair(b, pair);
    const letter_aligner *a = &b->lessons->aligner;
    spelled raw;
    spelling_decode(buf_slice(&b->raw), &raw);
    for (size_t i = 0, at = 0; at < a->links.n && i < raw.n; i++) {
        size_t first = at;
        while (a->links.at[at].raw == NO_LETTER)
            at++;
        for (at++; at < a->links.n && a->links.at[at].raw == NO_LETTER;)
            at++;
        size_t start = a->links.at[first].standard_at;
        size_t end = at < a->links.n ? a->links.at[at].standard_at : b->standard.len;
        clues c;
        clues_of_letter(&raw, i, &c);
        if (at - first <= MAX_PIECE_LETTERS)
            chooser_show(&b->letters, &c,
                         builder_label(b, (slice){b->standard.at + start, end - start}),
                         pair->folds);
    }
}

static void show_unit(respell_builder *b, const survey *s, const lesson *one,
                      const lesson_unit *unit)
{
    passage p = lesson_passage(b->lessons, one);
    clues c;
    for (size_t i = unit->first + 1; i <= unit->end && i < p.n; i++) {
        if (b->settings.joins_often || tally_get(&s->joiners, key_of(KEY_JOINS, p.at[i - 1].key))) {
            clues_of_gap(p, i, &c);
            chooser_show(&b->gaps, &c, i < unit->end ? GAP_CLOSES : GAP_STAYS, 1U << one->fold);
        }
    }
    /* Noisy copies of one sentence would teach its contexts by heart. */
    if (one->source != FROM_PAIRS)
        return;
    builder_lower(b, unit);
    clues_of_spelling(p, unit->first, unit->end, slice_hash(buf_slice(&b->raw)), &c);
    chooser_show(&b->spellings, &c, builder_label(b, buf_slice(&b->standard)), 1U << one->fold);
}

static void show_all(respell_builder *b, const survey *s)
{
    VEC_EACH (pair, s->pairs)
        show_letters(b, pair);
    VEC_EACH (one, b->lessons->all)
        for (size_t i = 0; teaches_changes(one) && i < one->n_units; i++)
            show_unit(b, s, one, &b->lessons->units.at[one->first_unit + i]);
    b->failed |= b->lessons->aligner.failed;
}

bool builder_prepare(respell_builder *b)
{
    b->letters = (chooser){.min_count = 2, .rate = 0.25F};
    b->gaps = (chooser){.min_count = 1, .rate = 0.3F};
    b->spellings = (chooser){.min_count = 1, .rate = 0.35F};
    chooser *all[] = {&b->letters, &b->gaps, &b->spellings};
    survey s = {0};
    builder_label(b, slice_of(""));
    take_survey(b, &s);
    VEC_EACH (pair, s.pairs) {
        align_pair(b, pair);
        letters_count(&b->lessons->aligner);
    }
    letters_learn(&b->lessons->aligner);
    show_all(b, &s);
    for (size_t i = 0; i < COUNT_OF(all); i++)
        b->failed |= !chooser_prepare(all[i]);
    if (!b->failed)
        show_all(b, &s);
    for (size_t i = 0; i < COUNT_OF(all); i++)
        b->failed |= !chooser_finish(all[i]);
    VEC_FREE(s.pairs);
    tally_free(&s.pair_numbers);
    tally_free(&s.joiners);
    return !b->failed;
}
