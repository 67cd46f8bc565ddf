/* Recall and mean reciprocal rank, over the whole ranking of each phrase. */
#include "toolkit/match/evaluate.h"

#include "core/text/error.h"
#include "core/text/json.h"
#include "core/text/options.h"
#include "toolkit/match/search.h"

enum { RECALL_1, RECALL_5, RECALL_10, MRR, NO_MATCH, N_FIGURES };

static void count(double *sums, const match_search *s, uint32_t gold, float min_score)
{
    const match_hit *right = NULL;
    bool has_match = false;
    VEC_EACH (hit, s->hits) {
        right = hit->entry == gold ? hit : right;
        has_match |= hit->score >= min_score;
    }
    sums[NO_MATCH] += !has_match;
    if (!right)
        return;
    size_t rank = 1;
    VEC_EACH (hit, s->hits)
        rank += match_hit_beats(*hit, *right);
    sums[RECALL_1] += rank <= 1;
    sums[RECALL_5] += rank <= 5;
    sums[RECALL_10] += rank <= 10;
    sums[MRR] += 1 / (double)rank;
}

static void add_figures(buf *out, const double *sums, size_t n, bool as_json)
{
    static const char *const names[] = {"recall@1", "recall@5", "recall@10", "mrr", "no_match"};
    json_writer j = {0};
    if (as_json) {
        j = json_begin(out);
        json_count(&j, "phrases", n);
    } else {
        buf_printf(out, "phrases\t%zu", n);
    }
    for (int i = 0; i < N_FIGURES; i++) {
        double figure = sums[i] / (double)n * (i == MRR ? 1 : 100);
        int n_places = i == MRR ? 4 : 2;
        if (as_json) {
            json_decimal(&j, names[i], figure, n_places);
        } else {
            buf_printf(out, "\n%s\t", names[i]);
            buf_add_decimal(out, figure, n_places);
        }
    }
    json_end(&j);
    buf_add_byte(out, '\n');
}

sayso_status match_evaluate(const match_model *m, const match_data *data,
                            const sayso_options *options, buf *report, sayso_error *error)
{
    match_cutoff cutoff;
    match_search search = {0};
    double sums[N_FIGURES] = {0};
    size_t n = 0;
    sayso_status status = match_cutoff_read(&cutoff, options, error);
    VEC_EACH (row, data->rows) {
        if (!row->is_held_out || status != SAYSO_OK)
            continue;
        n++;
        if (match_search_run(&search, m, key_set_at(&data->texts, row->text),
                             key_set_at(&data->texts, row->context)))
            count(sums, &search, row->entry, cutoff.min_score);
        else
            status = error_memory(error);
    }
    if (status == SAYSO_OK)
        add_figures(report, sums, n, options_on(options, "json"));
    match_search_free(&search);
    return status;
}

sayso_status sayso_match_evaluate(const sayso_options *options, char **report, sayso_error *error)
{
    *report = NULL;
    const char *path = sayso_options_get(options, "gold");
    if (!path)
        return error_set(error, SAYSO_ERROR_USAGE, "measuring needs the option \"gold\"");
    match_model model = {0};
    match_data data = {0};
    buf figures = {0};
    sayso_status status = match_model_open(&model, options, error);
    for (size_t i = 0; status == SAYSO_OK && i < model.n_entries; i++) {
        slice id = slice_of(model.strings + model.entries[i].id);
        key_set_add(&data.ids, id.at, id.len);
    }
    if (status == SAYSO_OK)
        status = data.ids.failed ? error_memory(error)
                                 : match_data_read_pairs(&data, path, options, error);
    VEC_EACH (row, data.rows)
        row->is_held_out = true;
    if (status == SAYSO_OK)
        status = match_evaluate(&model, &data, options, &figures, error);
    if (status == SAYSO_OK && (figures.failed || !(*report = mem_string(buf_string(&figures)))))
        status = error_memory(error);
    buf_free(&figures);
    match_data_free(&data);
    model_file_close(&model.file);
    return status;
}
