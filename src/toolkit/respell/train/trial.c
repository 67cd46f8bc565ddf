/* Held-out accuracy at each threshold, beside copying and lookup. */
#include "toolkit/respell/train/trial.h"

#include "toolkit/respell/train/build.h"

enum {
    N_LEVELS = 20,   /* of the threshold, from 0 up */
    USUAL_LEVEL = 6, /* for a trial with too few changes to tell */
    FEW_CHANGES = 20
};

typedef struct trial {
    size_t n_units, n_copied, n_looked_up, n_changes;
    size_t n_right[N_LEVELS];
    float
        n_nearer[N_LEVELS]; /* wrong changes that came nearer the right spelling, less the others */
    size_t n_standard, n_standard_changed[N_LEVELS];
} trial;

static size_t distance(slice a, slice b)
{
    spelled x, y;
    spelling_decode(a, &x);
    spelling_decode(b, &y);
    return spelling_distance(&x, &y);
}

static size_t levels_passed(const stretch *st)
{
    size_t n = (size_t)(st->confidence * N_LEVELS) + 1;
    return !st->choice ? 0 : n < N_LEVELS ? n : N_LEVELS;
}

/* `st` is the chosen stretch that holds the unit's first token. */
static void judge(trial *t, const lessons *l, const lesson_unit *unit, const speller *s,
                  const stretch *st)
{
    slice raw = lessons_spelling(l, unit->raw), right = lessons_spelling(l, unit->standard);
    bool fits = st->first == unit->first && st->end == unit->end;
    slice ours = candidate_text(&s->store, speller_candidate(s, st, st->choice));
    bool is_right = fits && slice_equals(ours, right), was_right = unit->raw == unit->standard;
    float nearer = 0;
    if (st->choice && !is_right && !was_right)
        nearer = fits && distance(ours, right) < distance(raw, right) ? 1 : -1;
    for (size_t level = 0; level < N_LEVELS; level++) {
        bool changes = level < levels_passed(st);
        t->n_right[level] += changes ? is_right : was_right;
        t->n_nearer[level] += changes ? nearer : 0;
    }
    t->n_units++;
    t->n_copied += was_right;
    t->n_changes += st->choice > 0;
}

static bool try_lesson(trial *t, const lessons *l, const lesson *one, const respell_model *model,
                       speller *s)
{
    static const speller_policy any_change;
    if (!speller_read(s, model, lesson_passage(l, one)))
        return false;
    speller_choose(s, &any_change);
    const uint32_t *chosen = s->chosen.at;
    for (size_t i = 0; i < one->n_units; i++) {
        const lesson_unit *unit = &l->units.at[one->first_unit + i];
        while (s->stretches.at[*chosen].end <= unit->first)
            chosen++;
        if (teaches_changes(one)) {
            judge(t, l, unit, s, &s->stretches.at[*chosen]);
            continue;
        }
        t->n_standard++;
        for (size_t level = 0; level < levels_passed(&s->stretches.at[*chosen]); level++)
            t->n_standard_changed[level]++;
    }
    return true;
}

/* Lookup gives each raw spelling its commonest standard one, and is told where the units are. */
static bool try_lookup(trial *t, const lessons *l, uint32_t fold, lesson_source source)
{
    label_lists seen = {0};
    VEC_EACH (one, l->all)
        for (size_t i = 0; one->fold != fold && teaches_changes(one) && i < one->n_units; i++)
            label_lists_add(&seen, key_of(KEY_RAW, l->units.at[one->first_unit + i].raw),
                            l->units.at[one->first_unit + i].standard);
    bool ok = label_lists_sort(&seen);
    VEC_EACH (one, l->all) {
        for (size_t i = 0; ok && one->fold == fold && one->source == source && i < one->n_units;
             i++) {
            const lesson_unit *unit = &l->units.at[one->first_unit + i];
            uint32_t list = tally_get(&seen.list_numbers, key_of(KEY_RAW, unit->raw));
            t->n_looked_up += unit->standard ==
                              (list ? seen.members.at[seen.starts.at[list - 1]].label : unit->raw);
        }
    }
    label_lists_free(&seen);
    return ok;
}

static float worth(const trial *t, size_t level)
{
    return (float)t->n_right[level] + 0.15F * t->n_nearer[level];
}

static void add_figure(buf *report, const char *name, size_t n, size_t of)
{
    size_t tenths = (1000 * n + of / 2) / of;
    buf_printf(report, "  %-24s %3zu.%zu%%\n", name, tenths / 10, tenths % 10);
}

bool respell_trial(const lessons *l, uint32_t fold, const respell_model *model, speller *s,
                   float *threshold, buf *report)
{
    lesson_source source = FROM_HABITS;
    VEC_EACH (one, l->all)
        if (one->fold == fold && one->source == FROM_PAIRS)
            source = FROM_PAIRS;
    trial t = {0};
    VEC_EACH (one, l->all)
        if (one->fold == fold && (one->source == source || !teaches_changes(one)) &&
            !try_lesson(&t, l, one, model, s))
            return false;
    if (!try_lookup(&t, l, fold, source))
        return false;
    size_t best = USUAL_LEVEL;
    for (size_t level = 0; t.n_changes >= FEW_CHANGES && level < N_LEVELS; level++)
        best = worth(&t, level) > worth(&t, best) ? level : best;
    *threshold = (float)best / N_LEVELS;

    if (t.n_units) {
        buf_printf(report, "Right, of %zu held-out tokens of %s:\n", t.n_units,
                   source == FROM_PAIRS ? "the pairs" : "text made noisy");
        add_figure(report, "copying", t.n_copied, t.n_units);
        add_figure(report, "lookup", t.n_looked_up, t.n_units);
        add_figure(report, "respell", t.n_right[best], t.n_units);
    } else {
        buf_add_string(report, "There are too few sentences to hold any out.\n");
    }
    if (t.n_standard) {
        buf_printf(report, "Kept, of %zu held-out tokens of standard text:\n", t.n_standard);
        add_figure(report, "respell", t.n_standard - t.n_standard_changed[best], t.n_standard);
    }
    buf_printf(report, "Threshold: 0.%02zu\n", best * 100 / N_LEVELS);
    return true;
}
