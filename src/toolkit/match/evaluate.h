/* Measuring a model on labelled phrases. */
#ifndef SAYSO_TOOLKIT_MATCH_EVALUATE_H
#define SAYSO_TOOLKIT_MATCH_EVALUATE_H

#include "toolkit/match/data.h"

/* Ranks the entries for each row that is held out, and adds the figures as sayso_match_evaluate()
 * gives them. */
sayso_status match_evaluate(const match_model *m, const match_data *data,
                            const sayso_options *options, buf *report, sayso_error *error);

#endif
