/* Reading a file of equivalent words. */
#include "toolkit/formats/equivalent_file.h"

#include "core/text/error.h"
#include "toolkit/formats/sheet.h"

static const sheet_kind equivalents = {
    .names = {" from word words term written original variant source reference ref ",
              " to equivalent equivalents spoken replacement canonical alternative alternatives "
              "synonym synonyms target hypothesis hyp "},
    .places = {1, 2},
    .has_comments = true,
    .own_mark = "=>"};

typedef struct rule_reader {
    equivalent_taker *take;
    void *context;
    buf from, to;
    bool failed;
} rule_reader;

/* Cuts *text at a mark, and gives what follows it; .at is NULL if there is none. */
static slice cut_at(slice *text, const char *mark)
{
    const char *at = text->at ? memmem(text->at, text->len, mark, strlen(mark)) : NULL;
    if (!at)
        return (slice){0};
    slice rest = {at + strlen(mark), (size_t)(text->at + text->len - at) - strlen(mark)};
    text->len = (size_t)(at - text->at);
    return rest;
}

/* Joins some parts of a rule, without the brackets that protect its spaces. */
static slice join(rule_reader *r, buf *out, const slice *parts, size_t n)
{
    buf_clear(out);
    for (size_t i = 0; i < n; i++) {
        for (size_t pos = 0; pos < parts[i].len; pos++)
            if (parts[i].at[pos] != '[' && parts[i].at[pos] != ']')
                buf_add_byte(out, parts[i].at[pos]);
        buf_add_byte(out, ' ');
    }
    r->failed |= out->failed;
    return buf_slice(out);
}

/* "from => to / left __ right". The context becomes part of both sides. */
static void take_rule(rule_reader *r, slice from, slice to)
{
    slice left = {0};
    slice right = cut_at(&to, "__");
    const char *slash = right.at ? memrchr(to.at, '/', to.len) : NULL;
    if (slash) {
        left = (slice){slash + 1, (size_t)(to.at + to.len - slash - 1)};
        to.len -= left.len + 1;
    }
    slice choices = cut_at(&to, "{");
    slice after = cut_at(&choices, "}");
    from = join(r, &r->from, (slice[]){left, from, right}, 3);
    if (!after.at)
        r->take(r->context, from, join(r, &r->to, (slice[]){left, to, choices, right}, 4));
    for (slice branch; after.at && slice_split(&choices, '/', &branch);) {
        branch.len *= !slice_equals(record_trim(branch), slice_of("@"));
        r->take(r->context, from, join(r, &r->to, (slice[]){left, to, branch, after, right}, 5));
    }
}

/* Cuts off a cell, in which quotes may protect the separator: "1,000",thousand. */
static bool next_cell(slice *rest, char separator, slice *cell)
{
    if (!rest->at)
        return false;
    slice text = record_trim(*rest);
    const char *quote =
        text.len > 1 && *text.at == '"' ? memchr(text.at + 1, '"', text.len - 1) : NULL;
    const char *start = rest->at;
    if (quote && !memchr(start, separator, (size_t)(text.at - start)))
        *rest = (slice){quote, rest->len - (size_t)(quote - start)};
    slice_split(rest, separator, cell);
    *cell = (slice){start, (size_t)(cell->at + cell->len - start)};
    return true;
}

static slice unquoted(slice cell)
{
    cell = record_trim(cell);
    bool is_quoted = cell.len > 1 && cell.at[0] == '"' && cell.at[cell.len - 1] == '"';
    return is_quoted ? (slice){cell.at + 1, cell.len - 2} : cell;
}

/* False if the line is neither a rule, a row nor a comment. */
static bool take_line(rule_reader *r, slice line)
{
    cut_at(&line, ";;");
    slice trimmed = record_trim(line);
    slice to = cut_at(&line, "=>");
    if (!trimmed.len || *trimmed.at == '*' || (*trimmed.at == '#' && !to.at))
        return true;
    if (to.at) {
        take_rule(r, line, to);
        return true;
    }
    for (const char *mark = "\t,;"; *mark; mark++) {
        if (!memchr(line.at, *mark, line.len))
            continue;
        slice from;
        next_cell(&line, *mark, &from);
        for (size_t n = 0; next_cell(&line, *mark, &to); n++)
            if (!n || unquoted(to).len)
                r->take(r->context, unquoted(from), unquoted(to));
        return true;
    }
    return false;
}

static slice without_comment(slice cell)
{
    cut_at(&cell, ";;");
    return record_trim(cell);
}

/* Each further column is another equivalent, unless the header calls it a note or the like. */
static void take_row(rule_reader *r, const sheet *s)
{
    const record_layout *t = &s->file.layout;
    slice from = sheet_cell(s, 0);
    if (slice_starts_with(from, "#") || slice_starts_with(from, "*") ||
        slice_starts_with(from, ";;"))
        return;
    r->take(r->context, from, without_comment(sheet_cell(s, 1)));
    for (size_t column = 1; t->format == &table_format && column <= s->row->fields.n; column++) {
        if (column == s->columns[0] || column == s->columns[1] ||
            (column <= t->columns.n && name_kinds(slice_of(t->columns.at[column - 1]))))
            continue;
        r->to.len = 0;
        sheet_add_cell(s, column, &r->to);
        r->failed |= r->to.failed;
        slice to = without_comment(buf_slice(&r->to));
        if (to.len)
            r->take(r->context, from, to);
    }
}

/* A file that was typed may have rules among its rows, or rows with another delimiter. */
static bool is_regular_row(const record *row)
{
    slice line = row->body;
    if (row->layout->format != &table_format)
        return row->layout->format == &jsonl_format;
    return row->fields.n > 1 && !memmem(line.at, line.len, "=>", 2) &&
           (row->layout->delimiter == '\t' || !memchr(line.at, '\t', line.len));
}

sayso_status equivalent_file_read(const char *path, equivalent_taker *take, void *context,
                                  sayso_error *error)
{
    rule_reader r = {.take = take, .context = context};
    sheet s;
    sayso_status status = sheet_open(&s, path, &equivalents, NULL, error);
    while (status == SAYSO_OK && (status = sheet_next(&s, error)) == SAYSO_OK && s.row) {
        if (is_regular_row(s.row))
            take_row(&r, &s);
        else if (!take_line(&r, s.row->body))
            status =
                error_set(error, SAYSO_ERROR_FORMAT,
                          "%s:%zu: expected two columns, or a GLM rule with =>", path, s.row->line);
    }
    sheet_close(&s);
    buf_free(&r.from);
    buf_free(&r.to);
    return status == SAYSO_OK && r.failed ? error_memory(error) : status;
}
