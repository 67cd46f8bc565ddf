/* `train match`: reading the tables, measuring on a part of the pairs, and writing the model. */
#include "toolkit/model/train.h"

#include "core/text/error.h"
#include "toolkit/match/build.h"
#include "toolkit/match/evaluate.h"

enum { HELD_OUT_EVERY = 10, LEAST_PAIRS = 100 };

/* Builds a model. With a destination it is written there; without, it is measured on what is held
 * out. */
static sayso_status build(const match_data *data, const sayso_options *options,
                          const destination *to, buf *report, sayso_error *error)
{
    buf bytes[MATCH_N_SECTIONS] = {0};
    slice sections[MATCH_N_SECTIONS];
    match_model model = {0};
    sayso_status status = match_build(data, bytes) ? SAYSO_OK : error_memory(error);
    for (size_t i = 0; i < MATCH_N_SECTIONS; i++)
        sections[i] = bytes[i].len ? buf_slice(&bytes[i]) : (slice){0};
    if (status == SAYSO_OK && to)
        status = model_file_write(to, &match_model_kind, sections, MATCH_N_SECTIONS, error);
    else if (status == SAYSO_OK && match_model_view(&model, sections))
        status = match_evaluate(&model, data, options, report, error);
    for (size_t i = 0; i < MATCH_N_SECTIONS; i++)
        buf_free(&bytes[i]);
    return status;
}

static sayso_status read_data(match_data *data, const sayso_options *options, sayso_error *error)
{
    const char *taxonomy = sayso_options_get(options, "taxonomy");
    const char *pairs = sayso_options_get(options, "pairs");
    const char *stop_words = sayso_options_get(options, "stop-words");
    if (!taxonomy)
        return error_set(error, SAYSO_ERROR_USAGE,
                         "train match needs the option \"taxonomy\": a table of ids and labels");
    sayso_status status = match_data_read_taxonomy(data, taxonomy, options, error);
    if (status == SAYSO_OK && pairs)
        status = match_data_read_pairs(data, pairs, options, error);
    if (status == SAYSO_OK && stop_words)
        status = match_data_read_stop_words(data, stop_words, options, error);
    return status;
}

sayso_status match_train(const sayso_options *options, const destination *to, buf *report,
                         sayso_error *error)
{
    match_data data = {0};
    sayso_status status = read_data(&data, options, error);
    size_t n_pairs = data.rows.n - data.n_labels;
    buf_printf(report, "ids: %u, labels: %zu, pairs: %zu\n", key_set_size(&data.ids), data.n_labels,
               n_pairs);
    if (status == SAYSO_OK && n_pairs >= LEAST_PAIRS) {
        buf_add_string(report, "on every tenth pair, before learning from those too:\n");
        for (size_t i = data.n_labels; i < data.rows.n; i += HELD_OUT_EVERY)
            data.rows.at[i].is_held_out = true;
        status = build(&data, options, NULL, report, error);
        VEC_EACH (row, data.rows)
            row->is_held_out = false;
    }
    if (status == SAYSO_OK)
        status = build(&data, options, to, report, error);
    match_data_free(&data);
    return status;
}
