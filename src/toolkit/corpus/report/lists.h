/* Jobs that report on their input in place of giving it back: the options "check" and "inventory".
 *
 * Threads leave raw lines in their batches, which come here in the order of the input. */
#ifndef SAYSO_TOOLKIT_CORPUS_REPORT_LISTS_H
#define SAYSO_TOOLKIT_CORPUS_REPORT_LISTS_H

#include "core/text/key_set.h"
#include "toolkit/corpus/job.h"
#include "toolkit/io/output.h"

typedef struct tally {
    size_t count;
    slice grapheme; /* filled in at the end */
} tally;

/* Zeroed but for its job, it is empty. */
typedef struct report {
    const sayso_job *job;
    buf text;
    size_t n_findings;
    key_set graphemes;
    VEC(tally) tallies;
} report;

/* For "check": adds a raw line for each span of the line that is number `index` in its batch. */
void report_add_findings(buf *raw, size_t index, slice line, const sayso_result *result, bool json);

/* Takes a batch's output. `name` is that of its input, of which n_earlier lines came before. */
sayso_status report_take(report *r, slice raw, const char *name, size_t n_earlier, output *out,
                         sayso_error *error);

/* Writes what had to wait for the end of the input. */
sayso_status report_finish(report *r, output *out, sayso_error *error);

/* SAYSO_ERROR_FORMAT if "check" found anything. */
sayso_status report_verdict(const report *r, sayso_error *error);

void report_free(report *r);

#endif
