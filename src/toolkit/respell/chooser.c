/* Asking and training a chooser. A clue has weights only for the labels that it was seen with. */
#include "toolkit/respell/chooser.h"

#include <math.h>

enum { N_EPOCHS = 3 };

#define NEVER (-1000.0F) /* the score of a label that is too rare */
#define MIN_WEIGHT 0.04F /* a smaller one is not worth its place in the file */

static void soften(float *scores, size_t n)
{
    float best = NEVER, sum = 0;
    for (size_t i = 0; i < n; i++)
        best = scores[i] > best ? scores[i] : best;
    for (size_t i = 0; i < n; i++)
        sum += scores[i] = scores[i] > best - 10 ? expf(scores[i] - best) : 0;
    for (size_t i = 0; i < n; i++)
        scores[i] /= sum;
}

void chooser_expect(const respell_model *model, const clues *c)
{
    for (size_t k = 0; k < c->n; k++)
        frozen_expect(model->list_starts, c->keys[k]);
}

size_t chooser_ask(const respell_model *model, list_view subject, const clues *c,
                   list_item out[CHOOSER_MAX_LABELS])
{
    float scores[CHOOSER_MAX_LABELS];
    size_t n = subject.n < CHOOSER_MAX_LABELS ? subject.n : CHOOSER_MAX_LABELS;
    for (size_t i = 0; i < n; i++)
        scores[i] = subject.at[i].weight;
    uint32_t starts[CHOOSER_MAX_CLUES];
    size_t n_lists = 0;
    for (size_t k = 1; n > 1 && k < c->n; k++) {
        uint32_t start = starts[n_lists] = frozen_get(model->list_starts, c->keys[k]);
        __builtin_prefetch(model->lists.at + (start < model->lists.n ? start : 0));
        n_lists += start > 0;
    }
    for (size_t k = 0; k < n_lists; k++) {
        list_view weights = respell_list_at(model, starts[k]);
        for (size_t i = 0; i < weights.n; i++)
            if (weights.at[i].label < n)
                scores[weights.at[i].label] += weights.at[i].weight;
    }
    soften(scores, n);
    for (size_t i = 0; i < n; i++)
        out[i] = (list_item){subject.at[i].label, scores[i]};
    return n;
}

/* ---- Gathering cases ---- */

static size_t n_labels(const chooser *ch, uint32_t subject)
{
    const uint32_t *start = ch->subjects.starts.at + subject;
    size_t n = start[1] - start[0] < CHOOSER_MAX_LABELS ? start[1] - start[0] : CHOOSER_MAX_LABELS;
    while (n && ch->subjects.members.at[*start + n - 1].count < ch->min_count)
        n--;
    return n;
}

void chooser_show(chooser *ch, const clues *c, uint32_t label, uint32_t folds)
{
    if (!ch->is_prepared) {
        label_lists_add(&ch->subjects, c->keys[0], label);
        return;
    }
    chooser_case one = {.subject = tally_get(&ch->subjects.list_numbers, c->keys[0]) - 1,
                        .first_clue = (uint32_t)ch->clues.n,
                        .folds = folds};
    const list_member *labels = ch->subjects.members.at + ch->subjects.starts.at[one.subject];
    size_t n = n_labels(ch, one.subject);
    while (one.label < n && labels[one.label].label != label)
        one.label++;
    if (one.label == n || (n == 1 && ch->min_count == 1))
        return;
    for (size_t k = 1; n > 1 && k < c->n; k++, one.n_clues++) {
        uint32_t clue = label_lists_add(&ch->clue_lists, c->keys[k], one.label);
        ch->failed |= !VEC_PUSH(ch->clues, clue);
    }
    ch->failed |= !VEC_PUSH(ch->cases, one);
}

bool chooser_prepare(chooser *ch)
{
    ch->is_prepared = true;
    return label_lists_sort(&ch->subjects);
}

bool chooser_finish(chooser *ch)
{
    uint64_t seed = 0;
    for (size_t i = ch->cases.n; i > 1; i--) {
        chooser_case *other = &ch->cases.at[(seed = key_of(seed, i)) % i];
        chooser_case moved = *other;
        *other = ch->cases.at[i - 1];
        ch->cases.at[i - 1] = moved;
    }
    tally_free(&ch->clue_lists.list_numbers);
    return !ch->failed && label_lists_sort(&ch->clue_lists);
}

void chooser_free(chooser *ch)
{
    label_lists_free(&ch->subjects);
    label_lists_free(&ch->clue_lists);
    VEC_FREE(ch->cases);
    VEC_FREE(ch->clues);
}

/* ---- Training ---- */

typedef struct learning {
    const chooser *ch;
    float *biases;      /* by member of the subjects */
    list_item *weights; /* by member of the clue lists; 0 until a case has that clue and label */
    float *efforts;     /* by clue: the squared errors so far, which slow it down (AdaGrad) */
} learning;

static void learn_case(learning *l, const chooser_case *one)
{
    const chooser *ch = l->ch;
    const uint32_t *clue = ch->clues.at + one->first_clue;
    const uint32_t *starts = ch->clue_lists.starts.at;
    float chances[CHOOSER_MAX_LABELS];
    size_t n = n_labels(ch, one->subject);
    memcpy(chances, l->biases + ch->subjects.starts.at[one->subject], n * sizeof *chances);
    if (chances[one->label] == NEVER)
        return;
    for (size_t k = 0; k < one->n_clues; k++)
        __builtin_prefetch(l->weights + starts[clue[k]]);
    for (size_t k = 0; k < one->n_clues; k++)
        for (size_t m = starts[clue[k]]; m < starts[clue[k] + 1]; m++)
            chances[l->weights[m].label] += l->weights[m].weight;
    soften(chances, n);
    float miss = 1 - chances[one->label];
    if (miss < 0.005F)
        return;
    for (size_t k = 0; k < one->n_clues; k++) {
        float rate = ch->rate / sqrtf(1 + (l->efforts[clue[k]] += miss * miss));
        for (size_t m = starts[clue[k]]; m < starts[clue[k] + 1]; m++) {
            list_item *w = &l->weights[m];
            if (w->label == one->label)
                w->weight += rate * miss;
            else if (w->weight != 0)
                w->weight -= rate * chances[w->label];
        }
    }
}

static void store(const learning *l, list_store *out)
{
    const chooser *ch = l->ch;
    list_item items[CHOOSER_MAX_LABELS];
    for (uint32_t subject = 0; subject < ch->subjects.keys.n; subject++) {
        size_t start = ch->subjects.starts.at[subject];
        size_t n = n_labels(ch, subject);
        bool is_known = false;
        for (size_t i = 0; i < n; i++) {
            items[i] = (list_item){ch->subjects.members.at[start + i].label, l->biases[start + i]};
            is_known |= items[i].weight != NEVER;
        }
        if (is_known)
            list_store_add(out, ch->subjects.keys.at[subject], items, n);
    }
    const uint32_t *starts = ch->clue_lists.starts.at;
    for (size_t clue = 0; clue < ch->clue_lists.keys.n; clue++) {
        size_t n = 0;
        for (size_t m = starts[clue]; m < starts[clue + 1]; m++)
            if (fabsf(l->weights[m].weight) >= MIN_WEIGHT)
                items[n++] = l->weights[m];
        if (n)
            list_store_add(out, ch->clue_lists.keys.at[clue], items, n);
    }
}

static void learn(learning *l, uint32_t folds)
{
    const chooser *ch = l->ch;
    VEC_EACH (one, ch->cases)
        if (one->folds & folds)
            l->biases[ch->subjects.starts.at[one->subject] + one->label]++;
    for (size_t m = 0; m < ch->subjects.members.n; m++)
        l->biases[m] = l->biases[m] < (float)ch->min_count ? NEVER : logf(l->biases[m]);
    for (size_t m = 0; m < ch->clue_lists.members.n; m++)
        l->weights[m].label = ch->clue_lists.members.at[m].label;
    for (int epoch = 0; epoch < N_EPOCHS; epoch++)
        VEC_EACH (one, ch->cases)
            if (one->n_clues && (one->folds & folds))
                learn_case(l, one);
}

bool chooser_train(const chooser *ch, uint32_t folds, list_store *out)
{
    learning l = {ch, mem_new(ch->subjects.members.n + 1, sizeof *l.biases),
                  mem_new(ch->clue_lists.members.n + 1, sizeof *l.weights),
                  mem_new(ch->clue_lists.keys.n + 1, sizeof *l.efforts)};
    bool ok = l.biases && l.weights && l.efforts;
    if (ok) {
        learn(&l, folds);
        store(&l, out);
    }
    mem_free(l.biases);
    mem_free(l.weights);
    mem_free(l.efforts);
    return ok;
}
