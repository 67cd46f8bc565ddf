/* What all formats share, and the two that are bare lines: plain text and Kaldi's. */
#include "toolkit/formats/record.h"

#include "core/text/error.h"
#include "core/text/utf8.h"
#include "toolkit/formats/json_scan.h"
#include "toolkit/io/lines.h"

static bool is_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

slice record_trim(slice text)
{
    while (text.len && is_space(text.at[text.len - 1]))
        text.len--;
    while (text.len && is_space(*text.at))
        text = (slice){text.at + 1, text.len - 1};
    return text;
}

/* ---- Reading ---- */

size_t record_measure(const record_layout *layout, slice text, bool final)
{
    if (layout->format->measure)
        return layout->format->measure(layout, text, final);
    const char *lf = memchr(text.at, '\n', text.len);
    return lf ? (size_t)(lf + 1 - text.at) : text.len;
}

void record_cut(record *r, const record_layout *layout, slice *rest, size_t *line)
{
    r->layout = layout;
    r->line = *line;
    r->raw = r->body = (slice){rest->at, record_measure(layout, *rest, true)};
    if (r->body.len && r->body.at[r->body.len - 1] == '\n')
        r->body.len--;
    while (layout->format != &text_format && r->body.len && r->body.at[r->body.len - 1] == '\r')
        r->body.len--;
    r->is_row = true;
    r->fields.n = 0;
    *rest = (slice){rest->at + r->raw.len, rest->len - r->raw.len};
    *line += layout->format->measure ? lines_count(r->raw) : 1;
}

sayso_status record_check_encoding(const record *r, sayso_error *error)
{
    size_t valid = utf8_valid_prefix(r->raw);
    if (valid == r->raw.len)
        return SAYSO_OK;
    utf8_describe_invalid(error, r->raw.at[valid], valid);
    input_explain(error, r->layout->encoding);
    return SAYSO_ERROR_ENCODING;
}

sayso_status record_parse(record *r, sayso_error *error)
{
    /* Besides blank lines, there is the Ctrl-Z with which DOS ended a file. */
    slice content = record_trim(r->body);
    r->is_row = r->layout->format == &text_format ||
                (content.len && !slice_equals(content, slice_of("\x1A")));
    return r->is_row ? r->layout->format->parse(r, error) : SAYSO_OK;
}

sayso_status record_add_field(record *r, slice name, slice raw, sayso_error *error)
{
    return VEC_PUSH(r->fields, (record_field){name, raw}) ? SAYSO_OK : error_memory(error);
}

bool record_find(record *r, const char *name, slice *raw)
{
    if (r->layout->format->find)
        return r->layout->format->find(r, name, raw);
    slice wanted = name ? slice_of(name) : buf_slice(&r->layout->text_field);
    VEC_EACH (field, r->fields) {
        if (slice_equals(field->name, wanted)) {
            *raw = field->raw;
            return true;
        }
    }
    return false;
}

static sayso_status add_value(record *r, const char *name, slice *raw, bool to_put_back, buf *out,
                              sayso_error *error)
{
    if (!record_find(r, name, raw)) {
        slice wanted = name ? slice_of(name) : buf_slice(&r->layout->text_field);
        if (!wanted.len)
            return error_set(error, SAYSO_ERROR_FORMAT,
                             "the row has no field of text; name one with --field");
        return error_set(error, SAYSO_ERROR_FORMAT, "the row has no field \"%.*s\"%s",
                         (int)wanted.len, wanted.at,
                         r->layout->format == &jsonl_format ? ", or it is null" : "");
    }
    sayso_status status = SAYSO_OK;
    if (r->layout->format->decode)
        status = r->layout->format->decode(r, *raw, to_put_back, out, error);
    else
        buf_add(out, raw->at, raw->len);
    return out->failed ? error_memory(error) : status;
}

sayso_status record_get(record *r, const char *name, buf *out, sayso_error *error)
{
    slice raw;
    return add_value(r, name, &raw, false, out, error);
}

sayso_status record_take(record *r, const char *name, slice *raw, buf *out, sayso_error *error)
{
    return add_value(r, name, raw, true, out, error);
}

slice record_name_of(record *r, const record_field *field)
{
    slice name = field->name;
    if (r->layout->format != &jsonl_format)
        return name;
    if (!memchr(name.at, '\\', name.len))
        return (slice){name.at + 1, name.len - 2};
    buf_clear(&r->scratch);
    json_add_unescaped(&r->scratch, name, true);
    return buf_slice(&r->scratch);
}

/* ---- Writing ---- */

void record_replace(record *r, slice raw, slice text, buf *out)
{
    size_t start = (size_t)(raw.at - r->raw.at);
    buf_add(out, r->raw.at, start);
    if (r->layout->format->encode)
        r->layout->format->encode(r, raw, text, out);
    else
        buf_add(out, text.at, text.len);
    buf_add(out, raw.at + raw.len, r->raw.len - start - raw.len);
}

void record_set(record *r, const char *name, slice text, buf *out)
{
    r->layout->format->add(r, name, text, out);
}

void record_free(record *r)
{
    VEC_FREE(r->fields);
    VEC_FREE(r->marks);
    buf_free(&r->scratch);
}

void record_layout_free(record_layout *layout)
{
    VEC_EACH (column, layout->columns)
        mem_free(*column);
    VEC_FREE(layout->columns);
    buf_free(&layout->text_field);
    buf_free(&layout->preamble);
}

/* ---- Bare lines ---- */

static sayso_status parse_text(record *r, sayso_error *error)
{
    return record_add_field(r, slice_of("text"), r->body, error);
}

slice kaldi_id_of(slice line)
{
    slice id = {line.at, 0};
    while (id.len < line.len && !is_space(line.at[id.len]) &&
           !slice_starts_with((slice){line.at + id.len, line.len - id.len}, "\u00A0"))
        id.len++;
    return id;
}

bool kaldi_is_header(slice line)
{
    slice id = kaldi_id_of(line);
    return name_rank(NAME_ID, id) &&
           name_is_known(record_trim((slice){line.at + id.len, line.len - id.len}));
}

static sayso_status parse_kaldi(record *r, sayso_error *error)
{
    slice row = record_trim(r->body);
    if (r->line == 1 && kaldi_is_header(row)) {
        r->is_row = false;
        return SAYSO_OK;
    }
    slice id = kaldi_id_of(row);
    size_t start = id.len + (id.len < row.len && !is_space(row.at[id.len]) ? 2 : 0);
    slice text = record_trim((slice){row.at + start, row.len - start});
    sayso_status status = record_add_field(r, slice_of("id"), id, error);
    return status == SAYSO_OK ? record_add_field(r, slice_of("text"), text, error) : status;
}

const record_format text_format = {.name = "text", .parse = parse_text};
const record_format kaldi_format = {.name = "kaldi", .parse = parse_kaldi};
