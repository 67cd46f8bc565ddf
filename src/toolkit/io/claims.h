/* The files that a command reads and writes, so that it can refuse, before it writes anything, an
 * output that would replace an input or another output. Every writer of files goes through this. */
#ifndef SAYSO_TOOLKIT_IO_CLAIMS_H
#define SAYSO_TOOLKIT_IO_CLAIMS_H

#include "core/text/key_set.h"
#include "sayso.h"
#include "toolkit/io/audience.h"

/* Zero it, enter every input, and then the outputs. Links and other spellings of a path count as
 * the file that they lead to. Pipes and devices are not claimed. */
typedef struct claims {
    key_set files;
    uint32_t n_inputs;
    audience audience; /* of all the inputs */
    buf key, found, missing;
} claims;

/* "-" is standard input. A failed allocation shows in the next claims_write(). */
void claims_read(claims *c, const char *path);

/* NULL and "-" are standard output, which is always free. */
sayso_status claims_write(claims *c, const char *path, sayso_error *error);

/* The permissions that an output may have. A failed allocation shows as for claims_read(). */
mode_t claims_permits(claims *c, const char *path);

void claims_free(claims *c);

/* ---- The files that options name ----
 *
 * `user` is a command as the table of options calls it, or NULL for any. */

/* Visits each file that the options name to be read, such as a lexicon. False if memory ran out. */
bool claims_visit_inputs(const sayso_options *options, const char *user,
                         void (*visit)(const char *path, void *context), void *context);

void claims_read_options(claims *c, const sayso_options *options);

/* All in one, for a command whose outputs are all named by its options. `paths` are its further
 * inputs, and a folder stands for the files in it. It narrows *who to their audience. */
sayso_status claims_check(const sayso_options *options, const char *user, const char *const *paths,
                          size_t n_paths, audience *who, sayso_error *error);

#endif
