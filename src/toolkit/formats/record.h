/* One record of a file: its fields where they lie, so that one can change and the rest stay. */
#ifndef SAYSO_TOOLKIT_FORMATS_RECORD_H
#define SAYSO_TOOLKIT_FORMATS_RECORD_H

#include "core/text/vec.h"
#include "toolkit/formats/names.h"
#include "toolkit/io/input.h"

typedef struct record_format record_format;

/* The formats. A table is CSV or TSV alike; subtitles have the fields id, start, end and text, and
 * Kaldi's have id and text. */
extern const record_format text_format, kaldi_format, jsonl_format, table_format, srt_format,
    vtt_format;

/* NIST's. Only the first two have a field of text that a step can change. nlp is Rev's. */
extern const record_format trn_format, stm_format, ctm_format, nlp_format;

/* A token a line. A row is a sentence, and its text is the tokens with tabs between. */
extern const record_format conll_format;

typedef enum table_quoting {
    QUOTING_CSV,
    QUOTING_NONE,
    QUOTING_WARY /* as CSV, unless the cell would take in both a delimiter and a line break */
} table_quoting;

enum { RECORD_GLANCED_COLUMNS = 64 };

/* What the start of a file says about all its records. It does not change afterwards, so threads
 * may share it. */
typedef struct record_layout {
    const record_format *format;
    const char *name; /* of the file, for messages; borrowed */
    input_encoding encoding;
    bool had_mark; /* of byte order */
    bool replaces_invalid;
    buf text_field; /* the field that a NULL name stands for; empty if none is known */

    buf preamble;        /* what comes before the rows: a table's title and header */
    size_t header_start; /* in that */
    char delimiter;
    table_quoting quoting;
    size_t n_columns;
    VEC(char *) columns;                   /* their names; none if there is no header */
    size_t text_column;                    /* from 0 */
    uint8_t kinds[RECORD_GLANCED_COLUMNS]; /* the cell_kind that each has in the first rows */
} record_layout;

void record_layout_free(record_layout *layout);

typedef struct record_field {
    slice name; /* as it is written; empty in a table, where the layout has it */
    slice raw;  /* with its quotes and escapes */
} record_field;

/* Zero it once and reuse it. It borrows the text that it was cut from. */
typedef struct record {
    const record_layout *layout;
    size_t line; /* where it starts, from 1 */
    slice raw;   /* all its bytes */
    slice body;  /* without the line end */
    bool is_row; /* not a blank row or a comment */
    VEC(record_field) fields;
    VEC(size_t) marks; /* see record_take() */
    buf scratch;
} record;

/* The length of the record that some whole lines start with. It is 0 if they are not `final` and
 * the record may go on. */
size_t record_measure(const record_layout *layout, slice text, bool final);

/* Cuts the first record off some whole records, which start at line *line, and moves both on. */
void record_cut(record *r, const record_layout *layout, slice *rest, size_t *line);

/* Finds the fields of a record that was cut. The message of an error lacks the file and line. */
sayso_status record_check_encoding(const record *r, sayso_error *error);
sayso_status record_parse(record *r, sayso_error *error);

/* A name is a key, a path such as "a.b.0", a column's name in any case, or its number from 1. NULL
 * is the layout's field of text. False if there is no such field, or if it is JSON's null. */
bool record_find(record *r, const char *name, slice *raw);

/* Adds a field's value. A JSON number comes as it is written. A subtitle comes without its markup,
 * in one line. A missing field is SAYSO_ERROR_FORMAT. */
sayso_status record_get(record *r, const char *name, buf *out, sayso_error *error);

/* The same for a value that is to be changed and put back. A subtitle then has an LF between two
 * speakers, and leaves in r->marks where each run of its markup starts and ends in the value. The
 * caller moves those to their places in the new text, for record_replace(). */
sayso_status record_take(record *r, const char *name, slice *raw, buf *out, sayso_error *error);

/* A field's name, which is borrowed until the record is next used. Not for a table. */
slice record_name_of(record *r, const record_field *field);

/* Adds the whole record, with `text` as the value of the field that lies at `raw`. */
void record_replace(record *r, slice raw, slice text, buf *out);

/* Adds the whole record, with `text` in the named field, which may be new. Only for a format with
 * `add`. */
void record_set(record *r, const char *name, slice text, buf *out);

void record_free(record *r);

/* ---- For the formats ---- */

struct record_format {
    const char *name;
    size_t (*measure)(const record_layout *layout, slice text, bool final); /* NULL: one line */
    sayso_status (*parse)(record *r, sayso_error *error);

    /* NULL where fields are found by their exact names, and stand as they are. */
    bool (*find)(record *r, const char *name, slice *raw);
    sayso_status (*decode)(record *r, slice raw, bool to_put_back, buf *out, sayso_error *error);
    void (*encode)(record *r, slice raw, slice text, buf *out);

    bool has_marks;
    bool always_encodes; /* a row is written anew even if its text has not changed */

    /* Adds the record with a new field. NULL if the format has no room for one. */
    void (*add)(record *r, const char *name, slice text, buf *out);
};

sayso_status record_add_field(record *r, slice name, slice raw, sayso_error *error);

/* What a trimmed line of Kaldi's has before its text. */
slice kaldi_id_of(slice line);

/* Whether a trimmed line names the columns, as "id text" does. */
bool kaldi_is_header(slice line);

/* Without white space at either end. */
slice record_trim(slice text);

#endif
