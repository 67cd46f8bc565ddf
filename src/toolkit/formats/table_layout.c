/* Finding a table's delimiter and header. */
#include "core/text/error.h"
#include "core/text/limit.h"
#include "toolkit/formats/table.h"

static const char usual_delimiters[] = "\t;,|";

/* One way of reading the first rows. */
typedef struct trial {
    char delimiter;
    slice header;     /* the first row that names the wanted column; empty if there is none */
    size_t n_columns; /* of that row, or else the commonest number of cells */
    size_t n_rows, n_agreeing;
} trial;

typedef struct search {
    record_layout layout; /* with no columns yet */
    const records_setup *setup;
    slice hint; /* Excel's first line "sep=;" */
    slice head; /* the lines after it */
    record row;
    buf cell;
} search;

static bool is_number(const char *name)
{
    return name && *name && !name[strspn(name, "0123456789")];
}

static void use_delimiter(record_layout *t, const records_setup *setup, char delimiter)
{
    t->delimiter = delimiter;
    if (setup->quoting != CHOICE_AUTO)
        t->quoting = setup->quoting == CHOICE_YES ? QUOTING_CSV : QUOTING_NONE;
    else
        t->quoting = delimiter == '\t' || delimiter == '|' ? QUOTING_WARY : QUOTING_CSV;
}

static bool next_row(search *s, slice *rest)
{
    for (size_t line = 1; rest->len;) {
        record_cut(&s->row, &s->layout, rest, &line);
        s->cell.failed |= record_parse(&s->row, NULL) == SAYSO_ERROR_MEMORY;
        if (s->row.is_row)
            return true;
    }
    return false;
}

static slice cell_at(search *s, size_t index)
{
    s->cell.len = 0;
    table_format.decode(&s->row, s->row.fields.at[index].raw, false, &s->cell, NULL);
    buf_string(&s->cell);
    return record_trim(buf_slice(&s->cell));
}

static bool is_wanted(const search *s, slice name, bool is_first_row)
{
    const char *field = s->setup->field;
    if (field && !is_number(field))
        return record_names_match(name, slice_of(field));
    return record_rank_as_text(name) || (is_first_row && record_rank_as_id(name));
}

static trial try_delimiter(search *s, char delimiter)
{
    trial t = {.delimiter = delimiter};
    size_t widths[LIMIT_HEADER_LINES];
    size_t n_titles_filled = 0;
    use_delimiter(&s->layout, s->setup, delimiter);
    for (slice rest = s->head; t.n_rows < LIMIT_HEADER_LINES && next_row(s, &rest);) {
        size_t width = widths[t.n_rows++] = s->row.fields.n;
        size_t n_filled = 0;
        bool names_it =
            s->setup->header == CHOICE_YES && t.n_rows == 1 && is_number(s->setup->field);
        for (size_t i = 0; i < width; i++) {
            slice name = cell_at(s, i);
            n_filled += name.len > 0;
            names_it |= is_wanted(s, name, t.n_rows == 1);
        }
        /* A title is narrower than its header. Rows of data are not, whatever word they hold. */
        bool is_named = s->setup->field && !is_number(s->setup->field);
        bool may_be_header = n_filled > n_titles_filled || (is_named && !t.header.len);
        if (names_it && may_be_header && s->setup->header != CHOICE_NO) {
            t.header = s->row.raw;
            t.n_columns = width;
            if (n_filled > 1)
                break;
        }
        n_titles_filled = n_filled > n_titles_filled ? n_filled : n_titles_filled;
    }
    for (size_t i = 0; !t.header.len && i < t.n_rows; i++) {
        size_t n = 0;
        for (size_t j = 0; j < t.n_rows; j++)
            n += widths[j] == widths[i];
        if (n > t.n_agreeing || (n == t.n_agreeing && widths[i] > t.n_columns)) {
            t.n_agreeing = n;
            t.n_columns = widths[i];
        }
    }
    return t;
}

/* A header of several columns beats one of one, and that beats rows that merely agree. A comma must
 * do better than a tab or a bar, since sentences are full of commas. */
static size_t merit(const trial *t)
{
    if (t->header.len)
        return (size_t)LIMIT_HEADER_LINES * 2 + t->n_columns;
    return t->n_columns > 1 && t->n_agreeing * 2 > t->n_rows
               ? t->n_agreeing * 2 - (t->delimiter == ',')
               : 0;
}

static trial find_best(search *s, char usual)
{
    char given = s->setup->delimiter;
    if (!given && s->hint.len)
        given = s->hint.at[strlen("sep=")];
    trial best = try_delimiter(s, given ? given : usual ? usual : '\t');
    for (const char *d = usual_delimiters; !given && *d; d++) {
        trial t = try_delimiter(s, *d);
        if (merit(&t) > merit(&best) && (t.header.len || usual != '\t' || *d != ','))
            best = t;
    }
    return best;
}

static sayso_status read_header(search *s, record_layout *t, slice header, sayso_error *error)
{
    buf_add(&t->preamble, s->head.at, (size_t)(header.at - s->head.at) + header.len);
    next_row(s, &header);
    for (size_t i = 0; i < s->row.fields.n; i++) {
        slice name = cell_at(s, i);
        char *copy = mem_new(name.len + 1, 1);
        if (!copy || !VEC_PUSH(t->columns, copy)) {
            mem_free(copy);
            return error_memory(error);
        }
        memcpy(copy, name.at, name.len);
    }
    return SAYSO_OK;
}

/* The first column after the id that holds several words, as in LJSpeech's "id|text|normalized" and
 * in "path|speaker|text"; or else the second. */
static size_t find_wordy_column(search *s)
{
    size_t best = SIZE_MAX;
    slice rest = s->head;
    for (size_t n = 0; n < LIMIT_HEADER_LINES && next_row(s, &rest); n++) {
        for (size_t i = 1; i < s->row.fields.n && i < best; i++) {
            slice cell = cell_at(s, i);
            best = memchr(cell.at, ' ', cell.len) ? i : best;
        }
    }
    return best == SIZE_MAX ? 1 : best;
}

static size_t find_text_column(search *s, const record_layout *t)
{
    if (!t->columns.n && (t->n_columns == 1 || t->n_columns == 2))
        return t->n_columns - 1;
    if (!t->columns.n)
        return t->delimiter == '|' ? find_wordy_column(s) : SIZE_MAX;
    size_t best = SIZE_MAX;
    size_t best_rank = SIZE_MAX;
    for (size_t i = 0; i < t->columns.n; i++) {
        size_t rank = record_rank_as_text(slice_of(t->columns.at[i]));
        if (rank && rank < best_rank) {
            best = i;
            best_rank = rank;
        }
    }
    return best;
}

static sayso_status apply(search *s, const trial *best, record_layout *t, sayso_error *error)
{
    const char *field = s->setup->field;
    slice header = best->header;
    use_delimiter(&s->layout, s->setup, best->delimiter);
    use_delimiter(t, s->setup, best->delimiter);
    t->n_columns = best->n_columns;
    buf_add(&t->preamble, s->hint.at, s->hint.len);
    /* If a wanted name is missing, the first full row is what the message should list. */
    bool expects_header = s->setup->header == CHOICE_YES ||
                          (s->setup->header == CHOICE_AUTO && field && !is_number(field));
    for (slice rest = s->head; !header.len && expects_header && next_row(s, &rest);)
        if (s->row.fields.n == t->n_columns)
            header = s->row.raw;
    sayso_status status = header.len ? read_header(s, t, header, error) : SAYSO_OK;

    /* Common Voice and LJSpeech never quote, and their sentences often start with a quote. */
    bool is_common_voice = table_find_column(t, "client_id") != SIZE_MAX && t->delimiter == '\t' &&
                           header.len && !memchr(header.at, '"', header.len);
    bool is_ljspeech = t->delimiter == '|' && !header.len && s->head.len && *s->head.at != '"';
    if (s->setup->quoting == CHOICE_AUTO && (is_common_voice || is_ljspeech))
        t->quoting = QUOTING_NONE;

    t->text_column = field ? table_find_column(t, field) : find_text_column(s, t);
    buf_clear(&t->text_field);
    if (t->text_column < t->columns.n)
        buf_add_string(&t->text_field, t->columns.at[t->text_column]);
    else if (t->text_column != SIZE_MAX)
        buf_printf(&t->text_field, "%zu", t->text_column + 1);
    return status;
}

sayso_status table_find_layout(record_layout *layout, const records_setup *setup, char usual,
                               slice head, bool final, bool *wants_more, sayso_error *error)
{
    search s = {.layout.format = &table_format, .setup = setup, .head = head};
    if (head.len > strlen("sep=;") && memcmp(head.at, "sep=", 4) == 0 &&
        !record_trim((slice){head.at + 5, 1}).len) {
        slice_split(&s.head, '\n', &s.hint);
        s.hint.len = head.len - s.head.len;
        s.head.at = head.at + s.hint.len;
    }
    trial best = find_best(&s, usual);
    bool is_settled = best.header.len || (best.n_columns > 1 && is_number(setup->field));
    *wants_more = !final && !is_settled;
    sayso_status status = *wants_more ? SAYSO_OK : apply(&s, &best, layout, error);
    if (s.cell.failed)
        status = error_memory(error);
    record_free(&s.row);
    buf_free(&s.cell);
    return status;
}

bool table_looks_like_header(slice line)
{
    for (const char *d = usual_delimiters; *d; d++) {
        slice rest = line;
        size_t n_cells = 0;
        bool has_text = false;
        bool has_prose = false;
        for (slice cell; slice_split(&rest, *d, &cell); n_cells++) {
            has_text |= record_rank_as_text(cell) > 0;
            has_prose |= *d != '\t' && memchr(cell.at, ' ', cell.len);
        }
        if (n_cells > 1 && has_text && !has_prose)
            return true;
    }
    return false;
}

sayso_status table_need_column(const record_layout *layout, const char *name, sayso_error *error)
{
    if (!layout->n_columns ||
        (name ? table_find_column(layout, name) : layout->text_column) != SIZE_MAX)
        return SAYSO_OK;
    buf text = {0};
    if (name)
        buf_printf(&text, "%s has no column \"%s\"; ", layout->name, name);
    else
        buf_printf(&text,
                   "%s: say with --field which column holds the text, or use --format text; ",
                   layout->name);
    if (!layout->columns.n)
        buf_printf(&text, "its columns are 1 to %zu", layout->n_columns);
    for (size_t i = 0; i < layout->columns.n; i++)
        buf_printf(&text, "%s\"%.40s\"", i ? ", " : "its columns are ", layout->columns.at[i]);
    sayso_status status = text.failed
                              ? error_memory(error)
                              : error_set(error, SAYSO_ERROR_FORMAT, "%s", buf_string(&text));
    buf_free(&text);
    return status;
}
