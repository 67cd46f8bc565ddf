/* Where batches end, one at a time and in the order of the input: the outputs, the rejects, the
 * search for duplicates and the counts. */
#ifndef SAYSO_TOOLKIT_CORPUS_SINK_H
#define SAYSO_TOOLKIT_CORPUS_SINK_H

#include "toolkit/corpus/filter/rejects.h"
#include "toolkit/corpus/report/lists.h"
#include "toolkit/corpus/report/stats.h"

typedef struct sink {
    sayso_job *job;
    bool mirrors; /* each source has an output of its own */
    bool is_idle; /* the one output was finished by an earlier run */
    output out;   /* the one output, the present source's, or a dry run's sample */
    output report_file;
    rejects_file asked_rejects; /* the file that the option names */
    rejects_file own_rejects;   /* the one beside `out` */
    bool clears_own_rejects;

    /* Of the first source that had any, when many go to one output. */
    const record_format *format;
    const char *first_name;
    buf header;

    report report;
    seen seen;
    stats stats;
    size_t n_earlier_bytes; /* of the sources before the present one */
    size_t n_sampled[N_REASONS];
    bool in_colour;
    buf kept, rejected;
} sink;

/* Close it after a failure too. */
sayso_status sink_open(sink *s, sayso_job *job, sayso_error *error);

/* Writes a batch, and then gives its error if it has one. */
sayso_status sink_take(sink *s, batch *b, sayso_error *error);

/* Puts the files in their places, and leaves the summary in the job. */
sayso_status sink_finish(sink *s, sayso_error *error);

void sink_close(sink *s);

#endif
