/* JSON Lines: an object on each line. */
#include <stdlib.h>

#include "core/text/error.h"
#include "toolkit/formats/json_document.h"
#include "toolkit/formats/json_scan.h"
#include "toolkit/formats/record.h"

static sayso_status parse(record *r, sayso_error *error)
{
    /* Files that were joined with cat have a byte order mark at the start of each. */
    slice row = record_trim(r->body);
    if (row.len > 3 && memcmp(row.at, "\uFEFF", 3) == 0)
        row = (slice){row.at + 3, row.len - 3};
    r->body = row;
    json_walk walk = json_walk_into(row);
    for (slice key, value; walk.closer == '}' && json_walk_next(&walk, &key, &value);)
        if (!VEC_PUSH(r->fields, (record_field){key, value}))
            return error_memory(error);
    return walk.closer != '}' || walk.failed || walk.at != walk.end
               ? json_explain(row, "row", &(size_t){0}, error)
               : SAYSO_OK;
}

/* As most parsers do, this takes the last of two equal keys. */
static bool find_at_top(record *r, slice name, bool (*matches)(slice, slice), slice *raw)
{
    for (size_t i = r->fields.n; i-- > 0;) {
        if (matches(record_name_of(r, &r->fields.at[i]), name)) {
            *raw = r->fields.at[i].raw;
            return true;
        }
    }
    return false;
}

static bool find_inside(record *r, slice name, slice *raw)
{
    json_walk walk = json_walk_into(*raw);
    char *end;
    size_t wanted = strtoul(name.at, &end, 10);
    bool is_index = name.len && end == name.at + name.len;
    bool found = false;
    slice key;
    slice value;
    for (size_t i = 0; json_walk_next(&walk, &key, &value); i++) {
        if (key.len ? slice_equals(record_name_of(r, &(record_field){.name = key}), name)
                    : is_index && i == wanted) {
            *raw = value;
            found = true;
        }
    }
    return found;
}

/* A key that has dots in it wins over the path that it spells. */
static bool find_path(record *r, slice path, slice *raw)
{
    if (find_at_top(r, path, slice_equals, raw))
        return true;
    slice part = {0};
    slice_split(&path, '.', &part);
    bool found = path.at && find_at_top(r, part, slice_equals, raw);
    while (found && slice_split(&path, '.', &part))
        found = find_inside(r, part, raw);
    return found;
}

static bool find(record *r, const char *name, slice *raw)
{
    slice path = name ? slice_of(name) : buf_slice(&r->layout->text_field);
    return (find_path(r, path, raw) || find_at_top(r, path, names_match, raw)) &&
           !slice_equals(*raw, slice_of("null"));
}

static sayso_status decode(record *r, slice raw, bool to_put_back, buf *out, sayso_error *error)
{
    (void)to_put_back;
    if (*raw.at == '{' || *raw.at == '[')
        return error_set(error, SAYSO_ERROR_FORMAT, "the field holds an %s, not text",
                         *raw.at == '{' ? "object" : "array");
    if (*raw.at != '"')
        buf_add(out, raw.at, raw.len);
    else if (!json_add_unescaped(out, raw, r->layout->replaces_invalid))
        return error_set(error, SAYSO_ERROR_FORMAT,
                         "the field has a bad escape, or half a surrogate pair");
    return SAYSO_OK;
}

static void encode(record *r, slice raw, slice text, buf *out)
{
    (void)r, (void)raw;
    buf_add_json(out, text);
}

/* A new key goes last in its object, spaced as the row's first key is. */
static void add(record *r, const char *name, slice text, buf *out)
{
    slice key = slice_of(name);
    slice object;
    if (find_path(r, key, &object)) {
        record_replace(r, object, text, out);
        return;
    }
    const char *dot = strrchr(name, '.');
    if (dot && find_path(r, (slice){name, (size_t)(dot - name)}, &object) && *object.at == '{')
        key = slice_of(dot + 1);
    else
        object = r->body;
    slice members = record_trim((slice){object.at + 1, object.len - 2});
    size_t end = (size_t)(members.at + members.len - r->raw.at);
    bool is_spaced = r->fields.n && r->fields.at->raw.at[-1] == ' ';
    buf_add(out, r->raw.at, end);
    buf_add(out, ", ", members.len ? 1 + is_spaced : 0);
    buf_add_json(out, key);
    buf_add(out, ": ", 1 + is_spaced);
    buf_add_json(out, text);
    buf_add(out, r->raw.at + end, r->raw.len - end);
}

const record_format jsonl_format = {
    .name = "jsonl", .parse = parse, .find = find, .decode = decode, .encode = encode, .add = add};
