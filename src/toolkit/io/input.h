/* The bytes of a file, a pipe or a text, expanded and turned into UTF-8 but not yet validated. */
#ifndef SAYSO_TOOLKIT_IO_INPUT_H
#define SAYSO_TOOLKIT_IO_INPUT_H

#include "toolkit/io/charset.h"
#include "toolkit/io/compression.h"

#define INPUT_WAY_TO_PARQUET "give it to `corpus` of the Python package sayso[parquet]"

typedef enum input_encoding {
    INPUT_UNDECIDED,
    INPUT_UTF8,
    INPUT_UTF16,
    INPUT_CONVERTED /* any other */
} input_encoding;

/* A zeroed input is closed. */
typedef struct input {
    const char *name; /* for messages; borrowed from the path */
    int fd;
    bool owns_fd;
    bool may_stall; /* a pipe or a terminal */
    bool ran_dry;   /* its last byte has been read */
    bool at_end;    /* and handed out */
    size_t n_read_bytes;
    slice text;       /* what is left of a given text; .at is NULL for a file */
    sayso_read *read; /* a caller's way to a file, in place of `fd`; it is given `context` */

    bool knows_compression;
    codec codec;
    buf packed;
    slice unread; /* of `packed` */

    const char *encoding_name; /* may be set before the first read; borrowed */
    input_encoding encoding;
    bool had_mark; /* of byte order */
    charset *charset;
    buf raw; /* read, but not yet turned into UTF-8 */

    /* If set, called when nothing has come for a while. False ends the input there. */
    bool (*on_stall)(void *context);
    void *context;
} input;

/* Whether the path could be opened, found out without opening it: a named pipe would notice. */
sayso_status input_check(const char *path, sayso_error *error);

bool input_is_pipe(const char *path);

/* "-" is standard input. The path and the text are borrowed for as long as the name is used. */
sayso_status input_open(input *in, const char *path, sayso_error *error);
void input_open_text(input *in, slice text);
void input_open_callback(input *in, const char *name, sayso_read *read, void *context);

/* Adds what one read gives, which may be nothing, or sets at_end. */
sayso_status input_read(input *in, buf *out, sayso_error *error);

/* Adds a whole file. encoding_name may be NULL. */
sayso_status input_read_all(const char *path, const char *encoding_name, buf *out,
                            sayso_error *error);

void input_close(input *in);

/* Puts the file and the line, from 1, before the message of an error that a line caused. For an
 * error of encoding, offset_bytes counts from the start of that line. */
void input_locate(sayso_error *error, const char *name, input_encoding encoding, size_t line);

/* The two halves of that: rewording an error of encoding, and putting the place before any. */
void input_explain(sayso_error *error, input_encoding encoding);
void input_name_line(sayso_error *error, const char *name, size_t line);

#endif
