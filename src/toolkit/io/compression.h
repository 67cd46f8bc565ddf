/* gzip, zstd, xz and bzip2 as streams, through their libraries. */
#ifndef SAYSO_TOOLKIT_IO_COMPRESSION_H
#define SAYSO_TOOLKIT_IO_COMPRESSION_H

#include "core/text/buf.h"
#include "sayso.h"

typedef enum compression {
    COMPRESSION_NONE,
    COMPRESSION_GZIP,
    COMPRESSION_ZSTD,
    COMPRESSION_XZ,
    COMPRESSION_BZIP2
} compression;

/* What the end of a name such as "a.tsv.gz" says. Takes that end off the name. */
compression compression_of_name(slice *name);

/* A zeroed codec is closed. */
typedef struct codec {
    compression kind;
    bool compresses;
    void *stream;
    bool in_frame; /* the end of the input here would cut an archive short */
    bool has_more; /* output is waiting, even without more input */
} codec;

/* False if memory ran out. */
bool codec_open(codec *c, compression kind, bool compresses);
void codec_close(codec *c);

/* Takes from the front of *packed, and adds at most LIMIT_BLOCK_BYTES. Archives may follow one
 * another. `name` is for messages. */
sayso_status codec_expand(codec *c, slice *packed, buf *out, const char *name, sayso_error *error);

/* Takes all the text, and adds what is ready. False if memory ran out. */
bool codec_compress(codec *c, slice text, bool is_last, buf *out);

#endif
