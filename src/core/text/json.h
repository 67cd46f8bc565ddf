/* Writing JSON. The writer puts in the commas, quotes, escapes and closing brackets:
 *
 *     json_writer j = json_begin(out);          {
 *     json_text(&j, "word", word);              "word":"a"
 *     json_open_array(&j, "counts");            ,"counts":[
 *     json_count(&j, NULL, 2);                  2
 *     json_end_line(&j);                        ]} and a line break
 *
 * A key is NULL in an array, and after json_key(). Running out of memory sticks in the buffer. */
#ifndef SAYSO_CORE_TEXT_JSON_H
#define SAYSO_CORE_TEXT_JSON_H

#include "core/text/buf.h"

typedef struct json_writer {
    buf *out;
    uint64_t arrays; /* a bit for each open level, the innermost lowest; so at most 64 are open */
    unsigned depth;
    bool follows_value, breaks_line;
    bool is_spaced; /* the caller sets it for a space after each comma and colon */
} json_writer;

/* Opens an object at the end of `out`. */
json_writer json_begin(buf *out);

/* Closes all that is open. */
void json_end(json_writer *j);
void json_end_line(json_writer *j);

void json_open_object(json_writer *j, const char *key);
void json_open_array(json_writer *j, const char *key);

/* Closes the innermost object or array. */
void json_close(json_writer *j);

/* The next value's key, where that is data. Other keys are literals, which need no escapes. */
void json_key(json_writer *j, slice key);

/* Any bytes, with U+FFFD for what is not UTF-8. */
void json_text(json_writer *j, const char *key, slice text);

/* The same for a C string; NULL gives null. */
void json_name(json_writer *j, const char *key, const char *name);

/* Any bytes as a string of hex digits. */
void json_hex(json_writer *j, const char *key, slice bytes);

void json_count(json_writer *j, const char *key, uint64_t count);

/* As buf_add_decimal(); NaN and the infinities, which JSON lacks, give null. */
void json_decimal(json_writer *j, const char *key, double value, int n_places);

void json_bool(json_writer *j, const char *key, bool value);

/* Copies the members of a JSON object into the open one. */
void json_members(json_writer *j, slice object);

/* "a b c" as an array of strings. */
void json_words(json_writer *j, const char *key, slice words, char separator);

/* "zero=oh|zero and=no|yes" as an object of arrays. */
void json_choices(json_writer *j, const char *key, slice choices);

/* Starts the next item on a new line, indented by its depth. */
void json_break_line(json_writer *j);

#endif
