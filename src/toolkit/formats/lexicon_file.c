/* Reading a lexicon from a spreadsheet's export, a NeMo whitelist or JSON Lines. */
#include "toolkit/formats/lexicon_file.h"

#include "core/text/error.h"
#include "toolkit/formats/sheet.h"

enum { WRITTEN, SPOKEN, FLAGS, WEIGHT };

#define SURE_NAMES                                                                                 \
    " spokenform pronunciation sayas spokenas readas pronounceas pronouncedas soundslike "         \
    "respelling phoneticspelling howtosay howtosayit "

static const sheet_kind lexicon = {
    .names = {" written writtenform word words term phrase grapheme abbreviation acronym original "
              "text input source from raw ",
              " spoken" SURE_NAMES "reading say alias expansion replacement normalized output "
              "target to ",
              " flags flag options ", " weight "},
    .sure_names = SURE_NAMES,
    .places = {1, 2},
    .has_comments = true};

typedef struct relay {
    line_taker *take;
    void *context;
    size_t n_lines; /* given so far */
    buf line, cell;
} relay;

static sayso_status give(relay *r, size_t number, slice line)
{
    sayso_status status = SAYSO_OK;
    while (status == SAYSO_OK && ++r->n_lines < number)
        status = r->take(r->context, slice_of(""));
    return status == SAYSO_OK ? r->take(r->context, line) : status;
}

static void add_cell(buf *line, slice text)
{
    bool quotes = slice_starts_with(text, "\"");
    buf_add(line, "\"", quotes);
    for (size_t i = 0; i < text.len; i++) {
        buf_add(line, "\"", quotes && text.at[i] == '"');
        buf_add_byte(line, (char)(text.at[i] && strchr("\t\r\n", text.at[i]) ? ' ' : text.at[i]));
    }
    buf_add(line, "\"", quotes);
}

static void add_column(relay *r, const sheet *s, size_t column)
{
    r->cell.len = 0;
    sheet_add_cell(s, column, &r->cell);
    add_cell(&r->line, record_trim(buf_slice(&r->cell)));
}

static void make_line(relay *r, const sheet *s)
{
    const record_layout *t = &s->file.layout;
    bool is_table = t->format == &table_format;
    r->line.len = 0;
    if (sheet_is_comment(&lexicon, s->row) || (is_table && s->row->fields.n == 1)) {
        add_column(r, s, 1);
        return;
    }
    for (size_t role = WRITTEN; role <= WEIGHT; role++) {
        add_cell(&r->line, sheet_cell(s, role));
        buf_add_byte(&r->line, role < FLAGS ? '\t' : ' ');
    }
    /* Further columns are flags, unless a header gives them another name. */
    for (size_t column = 3; is_table && column <= s->row->fields.n; column++) {
        if (t->columns.n && (column > 3 || (t->columns.n > 2 && *t->columns.at[2])))
            break;
        add_column(r, s, column);
        buf_add_byte(&r->line, ' ');
    }
}

/* One of the comments above the header may state the format's version. */
static sayso_status give_titles(relay *r, const record_layout *t)
{
    sayso_status status = SAYSO_OK;
    slice rest = {buf_slice(&t->preamble).at, t->header_start};
    slice line;
    for (size_t number = 1; status == SAYSO_OK && slice_split(&rest, '\n', &line); number++) {
        slice first;
        if (slice_starts_with(line, "# sayso") && slice_split(&line, t->delimiter, &first))
            status = give(r, number, record_trim(first));
    }
    return status;
}

sayso_status lexicon_file_read(const char *path, line_taker *take, void *context,
                               sayso_error *error)
{
    sheet s;
    relay r = {.take = take, .context = context};
    sayso_status status = sheet_open(&s, path, &lexicon, NULL, error);
    if (status == SAYSO_OK)
        status = give_titles(&r, &s.file.layout);
    while (status == SAYSO_OK && (status = sheet_next(&s, error)) == SAYSO_OK && s.row) {
        make_line(&r, &s);
        status = r.line.failed || r.cell.failed ? error_memory(error)
                                                : give(&r, s.row->line, buf_slice(&r.line));
    }
    sheet_close(&s);
    buf_free(&r.line);
    buf_free(&r.cell);
    return status;
}
