/* Measuring a model on labelled phrases. */
#ifndef SAYSO_LEARN_MATCH_EVALUATE_H
#define SAYSO_LEARN_MATCH_EVALUATE_H

#include "learn/match/data.h"

/* Ranks the entries for each row that is held out, and adds the figures as sayso_match_evaluate()
 * gives them. */
sayso_status match_evaluate(const match_model *m, const match_data *data,
                            const sayso_options *options, buf *report, sayso_error *error);

#endif
