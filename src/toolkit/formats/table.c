/* The rows of a table. */
#include "toolkit/formats/table.h"

#include <stdlib.h>

#include "core/text/error.h"
#include "core/text/limit.h"

typedef enum quote_result { NOT_QUOTED, QUOTED, MAY_BE_QUOTED } quote_result;

static bool is_padding(const record_layout *t, char byte)
{
    return (byte == ' ' && t->delimiter != ' ') || byte == '\r';
}

static bool has_byte(slice text, char byte)
{
    return memchr(text.at, byte, text.len) != NULL;
}

/* Whether the cell at the start of the text is in quotes, and if so how long it is. Quotes that do
 * not enclose it, as in `"Go," she said`, are part of its text. */
static quote_result measure_quoted(const record_layout *t, slice text, size_t *len)
{
    const char *at = text.at;
    const char *end = at + (text.len < LIMIT_CELL_BYTES ? text.len : LIMIT_CELL_BYTES);
    while (at < end && is_padding(t, *at))
        at++;
    if (t->quoting == QUOTING_NONE || at == end || *at != '"')
        return NOT_QUOTED;
    const char *quote = at;
    while ((quote = memchr(quote + 1, '"', (size_t)(end - quote - 1))) && quote + 1 < end &&
           quote[1] == '"')
        quote++;
    slice inside = {at, (size_t)((quote ? quote : end) - at)};
    if (t->quoting == QUOTING_WARY && has_byte(inside, '\n') && has_byte(inside, t->delimiter))
        return NOT_QUOTED;
    if (!quote)
        return text.len < LIMIT_CELL_BYTES ? MAY_BE_QUOTED : NOT_QUOTED;
    for (at = quote + 1; at < end && is_padding(t, *at);)
        at++;
    if (at < end && *at != t->delimiter && *at != '\n')
        return NOT_QUOTED;
    *len = (size_t)(at - text.at);
    return QUOTED;
}

/* The length of a cell without quotes. A table of one column has no delimiters. */
static size_t measure_bare(const record_layout *t, slice line)
{
    const char *end = t->n_columns == 1 ? NULL : memchr(line.at, t->delimiter, line.len);
    return end ? (size_t)(end - line.at) : line.len;
}

static size_t find_line_end(slice text, size_t pos)
{
    const char *lf = memchr(text.at + pos, '\n', text.len - pos);
    return lf ? (size_t)(lf - text.at) : text.len;
}

static size_t measure(const record_layout *t, slice text, bool final)
{
    size_t line_end = find_line_end(text, 0);
    bool has_quotes = t->quoting != QUOTING_NONE && has_byte((slice){text.at, line_end}, '"');
    for (size_t pos = 0, len = 0; has_quotes && pos < line_end; pos += len + 1) {
        quote_result result = measure_quoted(t, (slice){text.at + pos, text.len - pos}, &len);
        if (result == MAY_BE_QUOTED && !final)
            return 0;
        if (result != QUOTED)
            len = measure_bare(t, (slice){text.at + pos, line_end - pos});
        else if (pos + len > line_end)
            line_end = find_line_end(text, pos + len);
    }
    return line_end + (line_end < text.len);
}

static bool is_quoted(const record_layout *t, slice cell)
{
    size_t len;
    return measure_quoted(t, cell, &len) == QUOTED;
}

/* Files that were joined with cat have their header again. */
static bool is_header(const record *r)
{
    const record_layout *t = r->layout;
    if (t->columns.n < 2)
        return false;
    slice header = {t->preamble.at + t->header_start, t->preamble.len - t->header_start};
    size_t skipped = slice_starts_with(r->raw, "\uFEFF") ? strlen("\uFEFF") : 0;
    return slice_equals((slice){r->raw.at + skipped, r->raw.len - skipped}, header);
}

static sayso_status parse(record *r, sayso_error *error)
{
    const record_layout *t = r->layout;
    size_t n_filled = 0; /* up to the last cell that is not empty */
    for (size_t pos = 0, len = 0; pos <= r->body.len; pos += len + 1) {
        slice cell = {r->body.at + pos, r->body.len - pos};
        if (measure_quoted(t, cell, &len) != QUOTED)
            len = measure_bare(t, cell);
        cell.len = len;
        if (!VEC_PUSH(r->fields, (record_field){.raw = cell}))
            return error_memory(error);
        cell = record_trim(cell);
        if (cell.len && !slice_equals(cell, slice_of("\"\"")))
            n_filled = r->fields.n;
    }
    r->is_row = n_filled > 0 && !is_header(r);
    if (t->n_columns && n_filled > t->n_columns)
        return error_set(error, SAYSO_ERROR_FORMAT, "the row has %zu cells, but the table has %zu",
                         n_filled, t->n_columns);
    return SAYSO_OK;
}

size_t table_find_column(const record_layout *layout, const char *name)
{
    for (size_t i = 0; i < layout->columns.n; i++)
        if (strcmp(layout->columns.at[i], name) == 0)
            return i;
    for (size_t i = 0; i < layout->columns.n; i++)
        if (names_match(slice_of(layout->columns.at[i]), slice_of(name)))
            return i;
    char *end;
    size_t number = strtoul(name, &end, 10);
    return !*end && number && number <= layout->n_columns ? number - 1 : SIZE_MAX;
}

static bool find(record *r, const char *name, slice *raw)
{
    size_t column = name ? table_find_column(r->layout, name) : r->layout->text_column;
    if (column < r->fields.n)
        *raw = r->fields.at[column].raw;
    return column < r->fields.n;
}

static sayso_status decode(record *r, slice raw, bool to_put_back, buf *out, sayso_error *error)
{
    (void)to_put_back, (void)error;
    if (!is_quoted(r->layout, raw)) {
        buf_add(out, raw.at, raw.len);
        return SAYSO_OK;
    }
    raw = record_trim(raw);
    for (size_t i = 1; i + 1 < raw.len; i += raw.at[i] == '"' ? 2 : 1)
        if (raw.at[i] != '\r' || (raw.at[i + 1] != '\n' && raw.at[i + 1] != '\r'))
            buf_add_byte(out, raw.at[i]);
    return SAYSO_OK;
}

/* ---- Writing ---- */

/* The sign that makes a spreadsheet run a cell as a formula, or 0. "-5" and "-5 degrees" are safe.
 */
static char formula_sign(slice text)
{
    size_t pos = 0;
    while (pos < text.len && (text.at[pos] == '\t' || text.at[pos] == '\r'))
        pos++;
    if (pos + 1 >= text.len || !text.at[pos] || !strchr("=+-@", text.at[pos]))
        return '\0';
    char sign = text.at[pos++];
    size_t n_digits = 0;
    for (; pos < text.len &&
           (byte_is_digit(text.at[pos]) || strchr("$.,% ", text.at[pos]) || text.at[pos] & 0x80);
         pos++)
        n_digits += byte_is_digit(text.at[pos]);
    bool is_amount = n_digits && (pos == text.len || !strchr("=+-*/^&<>(|!;", text.at[pos]));
    return (char)(is_amount && (sign == '+' || sign == '-') ? '\0' : sign);
}

static size_t count_quotes(slice text)
{
    size_t n = 0;
    for (size_t i = 0; i < text.len; i++)
        n += text.at[i] == '"';
    return n;
}

/* Whether a reader of CSV would take the text's first quote for a cell's, and run on into the next
 * rows, where it would not have done so for the old text. */
static bool newly_opens_quote(slice text, slice old)
{
    return slice_starts_with(text, "\"") &&
           !(slice_starts_with(old, "\"") && count_quotes(old) == count_quotes(text));
}

/* Whether the next line break in the rest of an old cell is a CRLF. Past the last, `was` holds. */
static bool next_is_crlf(slice *old, bool was)
{
    slice line;
    if (!slice_split(old, '\n', &line) || !old->at)
        return was;
    return line.len && line.at[line.len - 1] == '\r';
}

/* `old` is the cell that the text was made from, as it was written. */
static void add_cell(const record_layout *t, slice text, slice old, bool keeps_quotes, buf *out)
{
    bool was_quoted = is_quoted(t, old);
    slice old_text = was_quoted ? record_trim(old) : old;
    old_text = (slice){old_text.at + was_quoted, old_text.len - 2 * (size_t)was_quoted};
    bool would_split = has_byte(text, t->delimiter) || has_byte(text, '\n') || has_byte(text, '\r');
    bool opens_quote = newly_opens_quote(text, was_quoted ? slice_of("") : old);
    bool quotes = t->quoting != QUOTING_NONE &&
                  ((was_quoted && keeps_quotes) || would_split || opens_quote ||
                   (t->quoting == QUOTING_CSV ? has_byte(text, '"') : is_quoted(t, text)));
    buf_add(out, "\"", quotes);
    char sign = formula_sign(text);
    if (sign && sign != formula_sign(old_text))
        buf_add_byte(out, '\'');
    else if (opens_quote && !quotes && count_quotes(text) % 2)
        buf_add_byte(out, ' ');
    if (!quotes && !would_split) {
        buf_add(out, text.at, text.len);
        return;
    }
    bool is_crlf = false;
    for (size_t i = 0; i < text.len; i++) {
        char byte = text.at[i];
        /* Without quotes there is no way to write these. */
        if (!quotes && (byte == t->delimiter || byte == '\n' || byte == '\r'))
            byte = ' ';
        if (byte == '\n' && (is_crlf = next_is_crlf(&old, is_crlf)))
            buf_add_byte(out, '\r');
        buf_add(out, "\"", quotes && byte == '"');
        buf_add_byte(out, byte);
    }
    buf_add(out, "\"", quotes);
}

static void encode(record *r, slice raw, slice text, buf *out)
{
    add_cell(r->layout, text, raw, true, out);
}

static void add(record *r, const char *name, slice text, buf *out)
{
    const record_layout *t = r->layout;
    size_t column = table_find_column(t, name);
    column = column < t->n_columns ? column : t->n_columns;
    if (column < r->fields.n) {
        record_replace(r, r->fields.at[column].raw, text, out);
        return;
    }
    /* The only cell of a row may have had a bare delimiter in it, which would now split it. */
    if (t->n_columns == 1 && !is_quoted(t, r->body) && has_byte(r->body, t->delimiter))
        add_cell(t, r->body, r->body, false, out);
    else
        buf_add(out, r->body.at, r->body.len);
    for (size_t i = r->fields.n; i <= column; i++)
        buf_add_byte(out, t->delimiter);
    slice source = slice_of("");
    find(r, NULL, &source);
    add_cell(t, text, source, false, out);
    buf_add(out, r->body.at + r->body.len, r->raw.len - r->body.len);
}

void table_add_preamble(const record_layout *layout, const char *new_column, buf *out)
{
    slice all = buf_slice(&layout->preamble);
    size_t end = all.len;
    while (end && (all.at[end - 1] == '\n' || all.at[end - 1] == '\r'))
        end--;
    /* Without its mark, a spreadsheet would take the file for a legacy encoding. */
    buf_add_string(out, layout->format == &table_format && layout->had_mark ? "\uFEFF" : "");
    buf_add(out, all.at, end);
    if (new_column && layout->columns.n && table_find_column(layout, new_column) == SIZE_MAX) {
        buf_add_byte(out, layout->delimiter);
        add_cell(layout, slice_of(new_column), slice_of(""), false, out);
    }
    buf_add(out, all.at + end, all.len - end);
}

const record_format table_format = {.name = "table",
                                    .measure = measure,
                                    .parse = parse,
                                    .find = find,
                                    .decode = decode,
                                    .encode = encode,
                                    .add = add};
