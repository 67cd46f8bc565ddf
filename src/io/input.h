/* The bytes of a file, a pipe or a text, turned into UTF-8 but not yet validated. */
#ifndef SAYSO_IO_INPUT_H
#define SAYSO_IO_INPUT_H

#include "sayso.h"
#include "text/buf.h"

typedef enum input_encoding {
    INPUT_UNDECIDED,
    INPUT_UTF8,
    INPUT_UTF16LE,
    INPUT_UTF16BE
} input_encoding;

/* A zeroed input is closed. */
typedef struct input {
    const char *name; /* for messages; borrowed from the path */
    int fd;
    bool owns_fd;
    bool may_stall; /* a pipe or a terminal */
    bool at_end;
    slice text; /* what is left of a given text; .at is NULL for a file */
    input_encoding encoding;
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

/* Adds what one read gives, which may be nothing, or sets at_end. */
sayso_status input_read(input *in, buf *out, sayso_error *error);

void input_close(input *in);

/* Puts the file and the line, from 1, before the message of an error that a line caused. For an
 * error of encoding, offset_bytes counts from the start of that line. */
void input_locate(sayso_error *error, const char *name, input_encoding encoding, size_t line);

#endif
