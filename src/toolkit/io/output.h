/* Safe output: a file appears under its name only when it is whole. */
#ifndef SAYSO_TOOLKIT_IO_OUTPUT_H
#define SAYSO_TOOLKIT_IO_OUTPUT_H

#include "toolkit/io/audience.h"
#include "toolkit/io/compression.h"

/* Where to write, and for whom. See claims.h, which says whether it may be done. */
typedef struct destination {
    const char *path;
    audience audience;
} destination;

/* A zeroed output is closed. */
typedef struct output {
    const char *name; /* for messages; borrowed from the path */
    int fd;
    bool owns_fd;
    bool reader_left; /* the other end of a pipe was closed, so there is no point in going on */
    buf target;       /* the file to replace; empty for a pipe or device, written directly */
    buf draft;        /* the name of what is being written; empty while it has none */
    mode_t mode;      /* of the draft */
    codec codec;
    buf packed;
} output;

/* NULL and "-" are standard output. A name that ends in .gz, .zst, .xz or .bz2 asks for
 * compression. Close it after a failure too. */
sayso_status output_open(output *out, destination to, sayso_error *error);

sayso_status output_write(output *out, slice bytes, sayso_error *error);

/* Whether what is written would come back to a reader of this descriptor, as in `a >> a`. */
bool output_feeds(const output *out, int fd);

/* Makes the folders that a file is to lie in. */
sayso_status output_make_folders(destination to, sayso_error *error);

/* Notes on the file which settings made it, where the file system has extended attributes. */
void output_sign(const output *out, uint64_t signature);
bool output_signature(const char *path, uint64_t *signature);

/* Puts the file in its place. */
sayso_status output_finish(output *out, sayso_error *error);

/* Removes a file that was not finished. */
void output_close(output *out);

#endif
