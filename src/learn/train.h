/* The one interface of everything that can be trained. */
#ifndef SAYSO_LEARN_TRAIN_H
#define SAYSO_LEARN_TRAIN_H

#include "sayso.h"
#include "text/buf.h"

/* Learns from the files that the options name, writes the model to `path`, and adds to `report`
 * some lines that say how it went. The caller checks the report for a failed allocation. */
typedef sayso_status trainer(const sayso_options *options, const char *path, buf *report,
                             sayso_error *error);

#define TRAINER(name, function) trainer function;
#include "learn/trainer_table.def"
#undef TRAINER

#endif
