/* The rows of a taxonomy and of labelled phrases, read from the user's tables. */
#ifndef SAYSO_TOOLKIT_MATCH_DATA_H
#define SAYSO_TOOLKIT_MATCH_DATA_H

#include "core/text/key_set.h"
#include "toolkit/match/model.h"

typedef struct match_row {
    uint32_t entry;         /* in `ids` */
    uint32_t text, context; /* in `texts` */
    match_source source;
    bool is_held_out;
} match_row;

/* Zeroed, it is empty. Labels come before pairs. */
typedef struct match_data {
    key_set ids, texts;
    VEC(match_row) rows;
    size_t n_labels;
    buf stop_words; /* words to weigh down */
} match_data;

sayso_status match_data_read_taxonomy(match_data *data, const char *path,
                                      const sayso_options *options, sayso_error *error);

/* Their ids must be in data->ids already. */
sayso_status match_data_read_pairs(match_data *data, const char *path, const sayso_options *options,
                                   sayso_error *error);

sayso_status match_data_read_stop_words(match_data *data, const char *path,
                                        const sayso_options *options, sayso_error *error);

void match_data_free(match_data *data);

#endif
