/* Scoring every utterance of every system, and summing by class, group and confusion. */
#include <stdlib.h>

#include "core/text/error.h"
#include "core/text/limit.h"
#include "core/text/options.h"
#include "toolkit/score/evaluation.h"

enum { USUAL_RESAMPLES = 1000 };

static void add_counts(sayso_counts *to, const sayso_counts *counts, size_t n)
{
    for (size_t i = 0; i < n; i++)
        to->n[i] += counts->n[i];
}

static sayso_status compare_row(const sayso_evaluation *e, sayso_scorer *s, const transcript *hyp,
                                size_t row, sayso_counts *out, sayso_error *error)
{
    utterance refs[LIMIT_REFERENCES];
    size_t n = 0;
    for (const transcript *t = e->transcripts.at; t < e->transcripts.at + e->n_references; t++)
        if (t->rows.at[row].line)
            refs[n++] = evaluation_text(t, row);
    sayso_status status = scorer_compare(s, refs, n, evaluation_text(hyp, row), out, error);
    if (status != SAYSO_OK)
        evaluation_locate(e->transcripts.at, e->transcripts.at->rows.at[row].line, error);
    return status;
}

/* NULL if memory ran out. */
static class_score *class_named(system_score *system, const char *name)
{
    VEC_EACH (c, system->classes)
        if (c->name == name || strcmp(c->name, name) == 0)
            return c;
    if (!VEC_PUSH(system->classes, (class_score){.name = name}))
        return NULL;
    return &system->classes.at[system->classes.n - 1];
}

static bool tally_class_words(const sayso_scorer *s, system_score *system)
{
    VEC_EACH (arc, s->ref.path) {
        word_edit word = {.ref_span = s->ref.arcs.at[*arc].span};
        class_score *c = class_named(system, scorer_class_of(s, &word));
        if (!c)
            return false;
        c->n_words++;
    }
    VEC_EACH (span, s->ref.spans) {
        class_score *c = span->is_entity ? class_named(system, span->class_name) : NULL;
        if (span->is_entity && !c)
            return false;
        if (c) {
            c->n_entities++;
            c->n_right_entities += !span->is_wrong;
        }
    }
    return true;
}

static bool tally_error(const sayso_evaluation *e, system_score *system, key_set *pairs,
                        const word_edit *edit, kept_edit *kept)
{
    if (e->scorer->lang) {
        class_score *c = class_named(system, scorer_class_of(e->scorer, edit));
        if (!c)
            return false;
        c->n_errors++;
        kept->class_rank = (uint16_t)(c - system->classes.at);
    }
    if (!e->n_confusions)
        return true;
    uint32_t pair = key_set_add(pairs, (uint32_t[]){edit->ref, edit->hyp}, sizeof(uint32_t[2]));
    if (pairs->failed || (pair == system->confusions.n &&
                          !VEC_PUSH(system->confusions, (confusion){*kept, 0, pair})))
        return false;
    system->confusions.at[pair].count++;
    return true;
}

/* What was forgiven is kept as one match of the two sides' own words. */
static bool tally_edits(const sayso_evaluation *e, system_score *system, key_set *pairs)
{
    const sayso_scorer *s = e->scorer;
    for (size_t i = 0, n_pardons = 0; i < s->aligner.edits.n || n_pardons < s->pardons.n;) {
        kept_edit kept;
        if (n_pardons < s->pardons.n && s->pardons.at[n_pardons].first_edit == i) {
            const pardon *p = &s->pardons.at[n_pardons++];
            kept = (kept_edit){p->ref, p->hyp, SAYSO_EDIT_MATCH, p->why, 0};
            i += p->n_edits;
        } else {
            const word_edit *edit = &s->aligner.edits.at[i++];
            kept = (kept_edit){edit->ref, edit->hyp, edit->kind, AS_NOTHING, 0};
            if (edit->kind != SAYSO_EDIT_MATCH && !tally_error(e, system, pairs, edit, &kept))
                return false;
        }
        if (e->has_edits && !VEC_PUSH(system->edits, kept))
            return false;
    }
    return !e->has_edits || VEC_PUSH(system->edit_ends, system->edits.n);
}

static bool tally_group(sayso_evaluation *e, system_score *system, size_t row,
                        const sayso_counts *counts)
{
    slice name = transcript_text(e->transcripts.at, e->transcripts.at->rows.at[row].group);
    if ((!name.len && !e->has_groups) || !(e->scorer->metrics & ~MEETING_METRICS))
        return true;
    uint32_t group = key_set_add(&e->groups, name.at, name.len);
    if (e->groups.failed ||
        (group == system->groups.n && !VEC_PUSH(system->groups, (sayso_counts){0})))
        return false;
    add_counts(&system->groups.at[group], counts, e->n_counts);
    return true;
}

static int commonest_first(const void *left, const void *right)
{
    const confusion *a = left;
    const confusion *b = right;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count)
                                : (a->first_seen > b->first_seen) - (a->first_seen < b->first_seen);
}

/* Most confusions occur once, and those are in order already, so they are not sorted. */
static void rank_confusions(system_score *system, size_t n_wanted)
{
    size_t n_repeated = 0;
    VEC_EACH (c, system->confusions)
        n_repeated += c->count > 1;
    size_t n = 0;
    size_t n_single = n_wanted > n_repeated ? n_wanted - n_repeated : 0;
    VEC_EACH (c, system->confusions) {
        if (c->count == 1 && !n_single)
            continue;
        n_single -= c->count == 1;
        system->confusions.at[n++] = *c;
    }
    if (n)
        qsort(system->confusions.at, n, sizeof(confusion), commonest_first);
    system->confusions.n = n < n_wanted ? n : n_wanted;
}

static sayso_status score_system(sayso_evaluation *e, system_score *system, sayso_error *error)
{
    const sayso_scorer *s = e->scorer;
    size_t n_rows = evaluation_n_rows(e);
    key_set pairs = {0};
    bool keeps_counts = e->has_edits || e->n_resamples;
    sayso_status status = !keeps_counts || VEC_RESERVE(system->counts, n_rows * e->n_counts)
                              ? SAYSO_OK
                              : error_memory(error);
    if (s->metrics & TERM_METRICS &&
        !(system->terms = mem_new(key_set_size(&s->terms.names), sizeof *system->terms)))
        status = error_memory(error);
    for (size_t row = 0; row < n_rows && status == SAYSO_OK; row++) {
        sayso_counts counts;
        if ((status = compare_row(e, e->scorer, system->output, row, &counts, error)) != SAYSO_OK)
            break;
        add_counts(&system->total, &counts, s->uses_graphs ? COUNT_END : e->n_counts);
        for (size_t i = 0; keeps_counts && i < e->n_counts; i++)
            system->counts.at[system->counts.n++] = (uint32_t)counts.n[i];
        VEC_EACH (seen, s->terms.sightings)
            system->terms[seen->term].n[seen->outcome]++;
        if (!system->output->rows.at[row].line && !system->n_missing++)
            system->first_missing = row;
        if (!tally_group(e, system, row, &counts) ||
            (s->lang && s->metrics & WORD_METRICS && !tally_class_words(s, system)) ||
            !tally_edits(e, system, &pairs))
            status = error_memory(error);
    }
    key_set_free(&pairs);
    rank_confusions(system, e->n_confusions);
    return status;
}

/* Scores once more, with the rules that fold homophone letters switched off. */
static sayso_status score_unfolded(sayso_evaluation *e, sayso_error *error)
{
    sayso_options *options = NULL;
    sayso_scorer *s = NULL;
    const char *skipped = sayso_options_get(e->options, "skip");
    buf list = {0};
    buf_printf(&list, "homophones%s%s", skipped ? "," : "", skipped ? skipped : "");
    sayso_status status =
        list.failed ? error_memory(error) : options_copy(e->options, &options, error);
    if (status == SAYSO_OK &&
        (status = sayso_options_set(options, "skip", buf_string(&list), error)) == SAYSO_OK)
        status = sayso_scorer_new(options, &s, error);
    VEC_EACH (system, e->systems) {
        sayso_counts counts;
        for (size_t row = 0; row < evaluation_n_rows(e) && status == SAYSO_OK; row++)
            if ((status = compare_row(e, s, system->output, row, &counts, error)) == SAYSO_OK)
                add_counts(&system->unfolded, &counts, e->n_counts);
    }
    sayso_scorer_free(s);
    sayso_options_free(options);
    buf_free(&list);
    return status;
}

/* Systems that tie keep their order. */
static bool rank_systems(sayso_evaluation *e)
{
    double sign = GAIN_METRICS >> evaluation_first_metric(e) & 1 ? -1 : 1;
    for (uint32_t i = 0; i < e->systems.n; i++) {
        if (!VEC_PUSH(e->ranking, i))
            return false;
        for (size_t k = i; k && sign * evaluation_ranked(e, k) < sign * evaluation_ranked(e, k - 1);
             k--) {
            e->ranking.at[k] = e->ranking.at[k - 1];
            e->ranking.at[k - 1] = i;
        }
    }
    return true;
}

sayso_status evaluation_score(sayso_evaluation *e, bool keeps_edits, sayso_error *error)
{
    if (e->systems.n && (e->has_edits || !keeps_edits))
        return SAYSO_OK;
    evaluation_drop_scores(e);
    scorer_forget(e->scorer);
    e->has_edits = keeps_edits;
    e->scorer->lists_only_errors = !keeps_edits && !evaluation_has(e, METRIC_CER);
    e->has_groups = sayso_options_get(e->options, "by") != NULL;
    e->n_counts = e->scorer->metrics >> METRIC_BLEU ? COUNT_END : SAYSO_COUNT_CHAR_ERRORS + 1;
    if (!sayso_options_get(e->options, "bootstrap"))
        e->n_resamples =
            e->transcripts.n > e->n_references + 1 || sayso_options_get(e->options, "html")
                ? USUAL_RESAMPLES
                : 0;
    if (evaluation_n_rows(e) < 2 || !(e->scorer->metrics & ~MEETING_METRICS))
        e->n_resamples = 0;
    sayso_status status = SAYSO_OK;
    for (size_t i = e->n_references; i < e->transcripts.n && status == SAYSO_OK; i++)
        status = VEC_PUSH(e->systems, (system_score){.output = &e->transcripts.at[i]})
                     ? score_system(e, &e->systems.at[e->systems.n - 1], error)
                     : error_memory(error);
    for (size_t i = 0;
         i < e->systems.n && status == SAYSO_OK && e->scorer->metrics & MEETING_METRICS; i++)
        status =
            speakers_count(e, &e->transcripts.at[e->n_references + i], &e->systems.at[i], error);
    if (status == SAYSO_OK && e->scorer->has_homophones)
        status = score_unfolded(e, error);
    if (status == SAYSO_OK && (!rank_systems(e) || (e->n_resamples && !evaluation_resample(e))))
        status = error_memory(error);
    if (status != SAYSO_OK)
        evaluation_drop_scores(e);
    return status;
}

void evaluation_drop_scores(sayso_evaluation *e)
{
    VEC_EACH (system, e->systems) {
        VEC_FREE(system->counts);
        VEC_FREE(system->edits);
        VEC_FREE(system->edit_ends);
        VEC_FREE(system->classes);
        mem_free(system->terms);
        VEC_FREE(system->groups);
        VEC_FREE(system->recordings);
        VEC_FREE(system->confusions);
    }
    VEC_FREE(e->systems);
    VEC_FREE(e->ranking);
    key_set_free(&e->groups);
    e->groups = (key_set){0};
}

sayso_counts evaluation_counts(const sayso_evaluation *e, const system_score *system, size_t row)
{
    sayso_counts counts = {0};
    for (size_t i = 0; i < e->n_counts; i++)
        counts.n[i] = system->counts.at[row * e->n_counts + i];
    return counts;
}

const kept_edit *evaluation_edits(const system_score *system, size_t row, size_t *n)
{
    size_t start = row ? system->edit_ends.at[row - 1] : 0;
    *n = system->edit_ends.at[row] - start;
    return *n ? &system->edits.at[start] : NULL;
}
