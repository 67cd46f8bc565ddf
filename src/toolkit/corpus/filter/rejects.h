/* A file of rejected rows, a JSON object for each. */
#ifndef SAYSO_TOOLKIT_CORPUS_FILTER_REJECTS_H
#define SAYSO_TOOLKIT_CORPUS_FILTER_REJECTS_H

#include "toolkit/corpus/batch.h"
#include "toolkit/io/output.h"

/* Rejects lie beside their output; those of a pipe, in the present folder. */
#define REJECTS_END ".rejects"
#define REJECTS_OF_PIPE "sayso"

void rejects_add_row(buf *out, const batch *b, const batch_row *row);

/* Zeroed, it has no name and takes nothing. The file is made when it is first written to. */
typedef struct rejects_file {
    buf name;
    bool is_open;
    audience audience;
    output out;
} rejects_file;

/* Gives it the name `start` + `end`. */
sayso_status rejects_name(rejects_file *file, const char *start, const char *end,
                          sayso_error *error);

sayso_status rejects_write(rejects_file *file, slice text, sayso_error *error);

/* Writes out the file that an earlier run left under the other's name, if there is one. */
sayso_status rejects_copy(rejects_file *file, rejects_file *earlier, sayso_error *error);

/* Puts the file in its place. If there is none and `clears`, it removes that of an earlier run. */
sayso_status rejects_finish(rejects_file *file, bool clears, sayso_error *error);

void rejects_close(rejects_file *file);

#endif
