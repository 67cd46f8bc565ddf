/* The one interface of everything that can be trained. */
#ifndef SAYSO_TOOLKIT_MODEL_TRAIN_H
#define SAYSO_TOOLKIT_MODEL_TRAIN_H

#include "core/text/buf.h"
#include "sayso.h"
#include "toolkit/io/output.h"

/* Learns from the files that the options name, writes the model, and adds to `report`
 * some lines that say how it went. The caller checks the report for a failed allocation. */
typedef sayso_status trainer(const sayso_options *options, const destination *to, buf *report,
                             sayso_error *error);

trainer respell_train, match_train;

#endif
