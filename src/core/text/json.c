/* Writing JSON. */
#include "core/text/json.h"

#include <math.h>

static void add_colon(json_writer *j)
{
    buf_add_byte(j->out, ':');
    if (j->is_spaced)
        buf_add_byte(j->out, ' ');
}

static void begin_value(json_writer *j, const char *key)
{
    if (j->follows_value)
        buf_add_byte(j->out, ',');
    if (j->breaks_line)
        buf_printf(j->out, "\n%*s", (int)j->depth, "");
    else if (j->follows_value && j->is_spaced)
        buf_add_byte(j->out, ' ');
    j->follows_value = true;
    j->breaks_line = false;
    if (!key)
        return;
    buf_add_byte(j->out, '"');
    buf_add_string(j->out, key);
    buf_add_byte(j->out, '"');
    add_colon(j);
}

static void open_level(json_writer *j, const char *key, bool is_array)
{
    begin_value(j, key);
    buf_add_byte(j->out, is_array ? '[' : '{');
    j->arrays = j->arrays << 1 | is_array;
    j->depth++;
    j->follows_value = false;
}

void json_open_object(json_writer *j, const char *key)
{
    open_level(j, key, false);
}

void json_open_array(json_writer *j, const char *key)
{
    open_level(j, key, true);
}

void json_close(json_writer *j)
{
    buf_add_byte(j->out, j->arrays & 1 ? ']' : '}');
    j->arrays >>= 1;
    j->depth--;
    j->follows_value = true;
}

json_writer json_begin(buf *out)
{
    json_writer j = {.out = out};
    json_open_object(&j, NULL);
    return j;
}

void json_end(json_writer *j)
{
    while (j->depth)
        json_close(j);
}

void json_end_line(json_writer *j)
{
    json_end(j);
    buf_add_byte(j->out, '\n');
}

void json_break_line(json_writer *j)
{
    j->breaks_line = true;
}

void json_text(json_writer *j, const char *key, slice text)
{
    begin_value(j, key);
    buf_add_json(j->out, text);
}

void json_key(json_writer *j, slice key)
{
    json_text(j, NULL, key);
    add_colon(j);
    j->follows_value = false;
}

static void add_literal(json_writer *j, const char *key, slice literal)
{
    begin_value(j, key);
    buf_add(j->out, literal.at, literal.len);
}

void json_name(json_writer *j, const char *key, const char *name)
{
    if (name)
        json_text(j, key, slice_of(name));
    else
        add_literal(j, key, slice_of("null"));
}

void json_hex(json_writer *j, const char *key, slice bytes)
{
    add_literal(j, key, slice_of("\""));
    for (size_t i = 0; i < bytes.len; i++) {
        buf_add_byte(j->out, "0123456789abcdef"[(unsigned char)bytes.at[i] >> 4]);
        buf_add_byte(j->out, "0123456789abcdef"[bytes.at[i] & 15]);
    }
    buf_add_byte(j->out, '"');
}

/* A span has four of these, and printf would take longer over them than the steps do. */
void json_count(json_writer *j, const char *key, uint64_t count)
{
    char digits[20];
    size_t start = sizeof digits;
    do
        digits[--start] = (char)('0' + count % 10);
    while ((count /= 10) > 0);
    add_literal(j, key, (slice){digits + start, sizeof digits - start});
}

void json_decimal(json_writer *j, const char *key, double value, int n_places)
{
    if (!isfinite(value)) {
        json_name(j, key, NULL);
        return;
    }
    begin_value(j, key);
    buf_add_decimal(j->out, value, n_places);
}

void json_bool(json_writer *j, const char *key, bool value)
{
    add_literal(j, key, slice_of(value ? "true" : "false"));
}

void json_members(json_writer *j, slice object)
{
    const char *first = memchr(object.at, '"', object.len);
    const char *end = object.at + object.len;
    while (first && end > first && *--end != '}')
        continue;
    if (first && end > first)
        add_literal(j, NULL, (slice){first, (size_t)(end - first)});
}

void json_words(json_writer *j, const char *key, slice words, char separator)
{
    json_open_array(j, key);
    for (slice word; slice_split(&words, separator, &word);)
        if (word.len)
            json_text(j, NULL, word);
    json_close(j);
}

void json_choices(json_writer *j, const char *key, slice choices)
{
    json_open_object(j, key);
    for (slice choice, name; slice_split(&choices, ' ', &choice);) {
        if (choice.len && slice_split(&choice, '=', &name)) {
            json_key(j, name);
            json_words(j, NULL, choice, '|');
        }
    }
    json_close(j);
}
