/* Training a model for respell.
 *
 * The ranker must see candidates as they come for new text, so its examples from each fold are made
 * by a model of the other folds. The last fold is kept from it too, for the trial. */
#include "toolkit/model/train.h"

#include <math.h>

#include "core/text/error.h"
#include "toolkit/respell/train/build.h"
#include "toolkit/respell/train/trial.h"

enum { ENOUGH_ROWS = 200000 };

typedef struct training {
    lessons lessons;
    respell_builder builder;
    respell_model model;
    speller speller;
    forest_examples examples;
} training;

static bool add_group(training *t, const stretch *st, const lesson_unit *unit)
{
    const speller *s = &t->speller;
    forest_examples *e = &t->examples;
    uint32_t n = speller_set(s, st)->n;
    forest_group group = {(uint32_t)(e->rows.n / N_FEATURES), n, n};
    for (uint32_t i = 0; unit->first == st->first && unit->end == st->end && i < n; i++)
        if (slice_equals(candidate_text(&s->store, speller_candidate(s, st, i)),
                         lessons_spelling(&t->lessons, unit->standard)))
            group.right = i;
    if (!VEC_RESERVE(e->rows, e->rows.n + (size_t)n * N_FEATURES) || !VEC_PUSH(e->groups, group))
        return false;
    speller_describe(s, st, (float(*)[N_FEATURES])(e->rows.at + e->rows.n));
    e->rows.n += (size_t)n * N_FEATURES;
    return true;
}

static bool add_examples(training *t, const lesson *one)
{
    if (!speller_read(&t->speller, &t->model, lesson_passage(&t->lessons, one)))
        return false;
    const lesson_unit *unit = t->lessons.units.at + one->first_unit;
    VEC_EACH (st, t->speller.stretches) {
        while (unit->end <= st->first)
            unit++;
        if (speller_is_open(&t->speller, st) && !add_group(t, st, unit))
            return false;
    }
    return true;
}

static bool build_without(training *t, uint32_t fold)
{
    candidates_clear(&t->speller.store);
    return builder_build(&t->builder, ALL_FOLDS & ~(1U << fold), &t->model);
}

/* How many tokens of a fold the ranker sees. Real pairs teach it most, and standard text must not
 * drown them. */
static float tokens_wanted(lesson_source source, float n_noisy)
{
    if (source == FROM_PAIRS || source == FROM_HABITS)
        return source == FROM_PAIRS ? 40000 : 3000;
    return fminf(n_noisy / 6, source == FROM_ANSWERS ? 1500 : 400);
}

static bool add_fold(training *t, uint32_t fold)
{
    float n_tokens[N_SOURCES] = {0};
    VEC_EACH (one, t->lessons.all)
        n_tokens[one->source] += one->fold == fold ? (float)one->n_tokens : 0;
    float n_noisy = n_tokens[FROM_PAIRS] + n_tokens[FROM_HABITS];
    if (n_noisy == 0)
        return true;
    if (!build_without(t, fold))
        return false;
    uint64_t seed = fold;
    VEC_EACH (one, t->lessons.all)
        if (one->fold == fold &&
            next_chance(&seed) * n_tokens[one->source] < tokens_wanted(one->source, n_noisy) &&
            !add_examples(t, one))
            return false;
    return true;
}

static bool learn(training *t, buf *report)
{
    respell_builder *b = &t->builder;
    const uint32_t last = N_FOLDS - 1;
    if (!builder_prepare(b))
        return false;
    for (uint32_t fold = 0; fold < last && t->examples.rows.n < (size_t)ENOUGH_ROWS * N_FEATURES;
         fold++)
        if (!add_fold(t, fold))
            return false;
    forest_train(&t->examples, &b->sections[RESPELL_TREES]);
    VEC_FREE(t->examples.rows);
    return build_without(t, last) &&
           respell_trial(&t->lessons, last, &t->model, &t->speller, &b->settings.threshold,
                         report) &&
           builder_build(b, ALL_FOLDS, &t->model);
}

sayso_status respell_train(const sayso_options *options, const destination *to, buf *report,
                           sayso_error *error)
{
    training t = {.examples.n_features = N_FEATURES};
    t.builder.lessons = &t.lessons;
    slice sections[RESPELL_N_SECTIONS];
    sayso_status status = lessons_read(&t.lessons, options, error);
    if (status == SAYSO_OK)
        status =
            learn(&t, report) && builder_view(&t.builder, sections, &t.model) && !report->failed
                ? model_file_write(to, &respell_kind, sections, RESPELL_N_SECTIONS, error)
                : error_memory(error);
    VEC_FREE(t.examples.rows);
    VEC_FREE(t.examples.groups);
    speller_free(&t.speller);
    builder_free(&t.builder);
    lessons_free(&t.lessons);
    return status;
}
