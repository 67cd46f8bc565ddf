/* Finding a table's delimiter, its header and its column of text. */
#include "core/text/error.h"
#include "core/text/limit.h"
#include "toolkit/formats/sheet.h"
#include "toolkit/formats/table.h"

/* A header further down must be wider than all that stands above it. */
enum { MAX_TITLE_ROWS = 8 };

/* What one of the first rows looks like. */
typedef struct glance {
    slice raw;
    size_t n_cells, n_filled;
    size_t n_known;      /* of its cells, as names of columns */
    size_t known_column; /* the first of them */
    bool names_wanted;   /* the column that is looked for */
    bool is_plausible;   /* as a header: its cells are short and plain, and differ */
    bool has_phrase, follows_gap, is_comment;
    uint8_t kinds[RECORD_GLANCED_COLUMNS];
    bool names_code[RECORD_GLANCED_COLUMNS]; /* a word of the cell does: "ISCO 08 code" */
} glance;

/* One way of reading the first rows. */
typedef struct trial {
    char delimiter;
    glance rows[LIMIT_HEADER_LINES];
    size_t n_rows;
    size_t header;    /* the row's place; NO_ROW if there is none */
    bool is_named;    /* it was found by its names */
    bool is_doubtful; /* it may as well be data */
    size_t n_columns; /* of that row, or else the commonest number of cells */
    size_t n_agreeing, n_split;
} trial;

#define NO_ROW SIZE_MAX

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

static bool names_field(const records_setup *setup)
{
    return setup->field && !is_number(setup->field);
}

static void use_delimiter(record_layout *t, const records_setup *setup, char delimiter)
{
    t->delimiter = delimiter;
    if (setup->quoting != CHOICE_AUTO)
        t->quoting = setup->quoting == CHOICE_YES ? QUOTING_CSV : QUOTING_NONE;
    else
        t->quoting = delimiter == '\t' || delimiter == '|' ? QUOTING_WARY : QUOTING_CSV;
}

/* ---- Looking at the rows ---- */

static bool next_row(search *s, slice *rest)
{
    for (size_t line = 1; rest->len;) {
        record_cut(&s->row, &s->layout, rest, &line);
        if (record_parse(&s->row, NULL) == SAYSO_ERROR_MEMORY) {
            s->cell.failed = true;
            return false;
        }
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

static bool is_wanted(const records_setup *setup, slice name, bool is_first_row)
{
    if (names_field(setup))
        return names_match(name, slice_of(setup->field));
    return name_rank(NAME_TEXT, name) || (is_first_row && name_rank(NAME_ID, name));
}

/* The first role that the name stands for and that is not among `taken`, as a bit; or 0. */
static unsigned role_of(const sheet_kind *kind, slice name, unsigned taken)
{
    for (size_t i = 0; i < SHEET_MAX_ROLES && kind->names[i]; i++)
        if (!(taken >> i & 1) && name_rank_in(kind->names[i], name))
            return 1U << i;
    return 0;
}

static bool is_capitalized(slice name)
{
    return name.len > 1 && *name.at >= 'A' && *name.at <= 'Z' && name.at[1] >= 'a';
}

/* Whether a sheet's row is a header though only one of its two names is known: "Drug,Pronunciation"
 * and "Word,Aussprache" are, but "Word,Microsoft Word" and "text,text message" are entries. */
static bool has_one_sure_name(search *s)
{
    const sheet_kind *kind = s->setup->sheet;
    slice first = record_trim(s->row.fields.at[0].raw);
    slice name = cell_at(s, 0);
    bool is_title = is_capitalized(name) && name_rank_in(kind->names[0], name);
    name = cell_at(s, 1);
    for (size_t pos = 0; pos + first.len <= name.len; pos++)
        if (names_match((slice){name.at + pos, first.len}, first))
            return false;
    return (is_title && is_capitalized(name)) ||
           (kind->sure_names && name_rank_in(kind->sure_names, name));
}

static glance look_at_row(search *s, bool is_first)
{
    const sheet_kind *wanted = s->setup->sheet;
    const record_field *cells = s->row.fields.at;
    glance g = {.raw = s->row.raw, .n_cells = s->row.fields.n, .is_plausible = true};
    unsigned roles = 0;
    for (size_t i = 0; i < g.n_cells; i++) {
        slice name = cell_at(s, i);
        cell_kind kind = cell_kind_of(name);
        if (i < RECORD_GLANCED_COLUMNS) {
            g.kinds[i] = (uint8_t)kind;
            g.names_code[i] = !name_may_hold_text(name);
        }
        if (!name.len)
            continue;
        unsigned role = wanted ? role_of(wanted, name, roles) : 0;
        bool is_known = role || ((!wanted || wanted->has_ids) && name_is_known(name));
        bool repeats = i && names_match(cells[i - 1].raw, cells[i].raw);
        roles |= role;
        g.n_filled++;
        g.known_column = is_known && !g.n_known ? i : g.known_column;
        g.n_known += is_known && !repeats;
        g.names_wanted |= !wanted && is_wanted(s->setup, name, is_first);
        g.is_plausible &= name_is_plausible(name) && !repeats;
        g.has_phrase |= kind == CELL_PHRASE && !is_known;
    }
    if (wanted) {
        g.is_comment = sheet_is_comment(wanted, &s->row);
        g.names_wanted =
            !g.is_comment && g.n_filled > 1 &&
            ((roles & 3) == 3 ||
             (wanted->has_ids ? roles & 1 : is_first && g.is_plausible && has_one_sure_name(s)));
    }
    return g;
}

/* ---- The header ---- */

static bool is_all_known(const glance *g)
{
    return g->n_known == g->n_filled && g->n_known > 1;
}

/* A title is narrower than its header, or stands apart from it. Rows of data do neither, whatever
 * word they hold. */
static bool may_follow_titles(const trial *t, size_t row)
{
    const glance *g = &t->rows[row];
    if (row <= MAX_TITLE_ROWS && (g->follows_gap || is_all_known(g)))
        return true;
    for (size_t i = 0; i < row; i++)
        if (!t->rows[i].is_comment && t->rows[i].n_filled >= g->n_filled)
            return false;
    return true;
}

/* Whether a row with one known name is like the next all the same: "7,content" over "8,angry". */
static bool looks_like_data(const trial *t, size_t row)
{
    const glance *g = &t->rows[row];
    const glance *next = &t->rows[row + 1 < t->n_rows ? row + 1 : row - (row > 0)];
    if (g->n_known > 1 || g == next)
        return false;
    if (cell_is_code(g->kinds[0]) && g->kinds[0] == next->kinds[0] && g->kinds[0] != CELL_CODE)
        return true;
    size_t known = g->known_column < RECORD_GLANCED_COLUMNS ? g->known_column : 0;
    return known && g->kinds[0] == next->kinds[0] &&
           (g->kinds[0] == CELL_CODE || (!g->is_plausible && next->kinds[known] == CELL_WORD));
}

static bool has_names(const trial *t, const records_setup *setup, size_t row)
{
    const glance *g = &t->rows[row];
    if (names_field(setup))
        return g->names_wanted && (t->header == NO_ROW || may_follow_titles(t, row));
    bool is_mostly_known = g->is_plausible && g->n_known * 2 > g->n_filled &&
                           (g->n_known > 1 || (!row && g->n_cells == 1 && !setup->sheet));
    bool counts_names = !setup->sheet || setup->sheet->has_ids;
    return (g->names_wanted || (counts_names && is_mostly_known)) && may_follow_titles(t, row) &&
           !looks_like_data(t, row);
}

/* A title may hold a column's name too: "Content,Interviews 2024". */
static bool outdoes(const glance *later, const glance *earlier, size_t row)
{
    if (earlier->n_filled == 1 && later->n_filled > 1)
        return true;
    if (row > MAX_TITLE_ROWS || is_all_known(earlier) || slice_equals(later->raw, earlier->raw))
        return false;
    return later->is_plausible &&
           (later->n_known > earlier->n_known ||
            (later->follows_gap && later->n_known == earlier->n_known && !earlier->is_plausible) ||
            (later->follows_gap && earlier->has_phrase && !later->has_phrase));
}

static void find_header_by_names(trial *t, const records_setup *setup)
{
    for (size_t row = 0; row < t->n_rows; row++)
        if (has_names(t, setup, row) &&
            (t->header == NO_ROW || outdoes(&t->rows[row], &t->rows[t->header], row)))
            t->header = row;
    t->is_named = t->header != NO_ROW;
}

/* How many cells lie under a row's, if they are all of one sort and the row's is not. */
static size_t count_contrast(const trial *t, size_t row, size_t column, cell_kind *below)
{
    size_t n = 0;
    cell_kind own = t->rows[row].kinds[column];
    for (size_t i = 0; i < t->n_rows; i++) {
        cell_kind kind = t->rows[i].kinds[column];
        if (i < row && cell_is_code(kind) && t->rows[i].n_filled >= t->rows[row].n_filled &&
            !t->rows[row].follows_gap)
            return 0;
        if (i <= row || kind == CELL_EMPTY)
            continue;
        if (kind == own || kind == CELL_WORD || (n && cell_is_code(kind) != cell_is_code(*below)))
            return 0;
        *below = n++ && kind != *below ? CELL_CODE : kind;
    }
    return own == CELL_WORD || (own == CELL_PHRASE && cell_is_code(*below)) ? n : 0;
}

/* Names that we do not know still differ from what stands under them: "satz,note" from
 * "I paid $5,1". Where they differ only a little, the user must say. */
static void find_header_by_contrast(trial *t, const records_setup *setup)
{
    for (size_t row = 0; row < t->n_rows && row <= MAX_TITLE_ROWS && t->header == NO_ROW; row++) {
        const glance *g = &t->rows[row];
        if (!g->is_plausible || !may_follow_titles(t, row) || g->n_cells != t->n_columns ||
            (g->n_filled == 1 && (g->n_cells > 1 || row)))
            continue;
        size_t n_columns = 0;
        size_t n_phrases = 0;
        bool has_codes = false;
        bool has_numbers = false;
        bool names_numbers = false;
        for (size_t i = 0; i < g->n_cells && i < RECORD_GLANCED_COLUMNS; i++) {
            cell_kind below = CELL_EMPTY;
            size_t n = count_contrast(t, row, i, &below);
            n_columns += n > 0;
            n_phrases += below == CELL_PHRASE ? n : 0;
            has_codes |= n && cell_is_code(below);
            bool are_numbers = n && below != CELL_CODE && cell_is_code(below);
            has_numbers |= are_numbers;
            names_numbers |= are_numbers && g->names_code[i];
        }
        if (!has_codes && (n_phrases < 2 || setup->sheet))
            continue;
        bool is_plain = !g->has_phrase && has_codes && !setup->sheet;
        t->header = row;
        t->is_doubtful =
            !g->n_known && !names_numbers && !(is_plain && (has_numbers || n_columns > 1));
    }
}

/* The first row that is no title, for a header that the user has promised. */
static size_t find_first_full_row(const trial *t)
{
    size_t found = NO_ROW;
    for (size_t row = t->n_rows; row-- > 0;) {
        const glance *g = &t->rows[row];
        if (g->n_cells == t->n_columns && !g->is_comment &&
            (found == NO_ROW || g->n_filled > 1 || t->rows[found].n_filled == 1))
            found = row;
    }
    return found;
}

/* ---- The delimiter ---- */

static void find_commonest_width(trial *t)
{
    for (size_t i = 0; i < t->n_rows; i++) {
        size_t width = t->rows[i].n_cells;
        size_t n = 0;
        for (size_t j = 0; j < t->n_rows; j++)
            n += t->rows[j].n_cells == width && !t->rows[j].is_comment;
        t->n_split += width > 1 && !t->rows[i].is_comment;
        if (n > t->n_agreeing || (n == t->n_agreeing && width > t->n_columns)) {
            t->n_agreeing = n;
            t->n_columns = width;
        }
    }
}

static void try_delimiter(search *s, char delimiter, trial *t)
{
    *t = (trial){.delimiter = delimiter, .header = NO_ROW};
    use_delimiter(&s->layout, s->setup, delimiter);
    slice rest = s->head;
    for (const char *end = rest.at; t->n_rows < LIMIT_HEADER_LINES && next_row(s, &rest);
         end = rest.at) {
        t->rows[t->n_rows] = look_at_row(s, !t->n_rows);
        t->rows[t->n_rows++].follows_gap = s->row.raw.at != end;
    }
    find_commonest_width(t);
    if (s->setup->header != CHOICE_NO)
        find_header_by_names(t, s->setup);
    if (t->is_named)
        t->n_columns = t->rows[t->header].n_cells;
}

/* A header of several columns beats one of one, and that beats rows that merely agree. A comma must
 * do better than a tab or a bar, since sentences are full of commas. A sheet's rows need not agree,
 * as its last columns are optional. */
static size_t merit(const trial *t, const records_setup *setup)
{
    if (t->is_named)
        return (size_t)LIMIT_HEADER_LINES * 8 + t->n_columns;
    if (setup->sheet)
        return t->n_split * (t->delimiter == '\t' ? 4 : 2) + (t->n_agreeing == t->n_split);
    return t->n_columns > 1 && t->n_agreeing * 2 > t->n_rows
               ? t->n_agreeing * 2 - (t->delimiter == ',')
               : 0;
}

/* In a file that should have tabs, commas are a sentence's unless ids stand before them. */
static bool starts_with_codes(const trial *t)
{
    size_t n = 0;
    for (size_t i = 0; i < t->n_rows; i++)
        n += t->rows[i].kinds[0] == CELL_CODE || t->rows[i].kinds[0] == CELL_FILE;
    return n * 2 > t->n_rows;
}

static void find_best(search *s, char usual, trial *best)
{
    const records_setup *setup = s->setup;
    char given = setup->delimiter;
    if (!given && s->hint.len)
        given = s->hint.at[strlen("sep=")];
    try_delimiter(s, given ? given : usual && !setup->sheet ? usual : '\t', best);
    for (const char *d = TABLE_DELIMITERS; !given && *d; d++) {
        trial t;
        try_delimiter(s, *d, &t);
        if (merit(&t, setup) > merit(best, setup) &&
            (t.is_named || setup->sheet || usual != '\t' || *d != ',' || starts_with_codes(&t)))
            *best = t;
    }
    if (best->is_named || setup->header == CHOICE_NO)
        return;
    if (!setup->sheet || setup->sheet->has_ids)
        find_header_by_contrast(best, setup);
    /* If a wanted name is missing, the header is what the message should list. */
    if (setup->header == CHOICE_YES || names_field(setup)) {
        best->header = best->header == NO_ROW ? find_first_full_row(best) : best->header;
        best->is_doubtful = false;
    } else if (best->is_doubtful && setup->field) {
        best->header = NO_ROW;
        best->is_doubtful = false;
    }
}

/* ---- The columns ---- */

static sayso_status read_header(search *s, record_layout *t, slice header, sayso_error *error)
{
    t->header_start = t->preamble.len + (size_t)(header.at - s->head.at);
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

/* Many utterances are one word, so a column of them need not be mostly phrases. */
static void note_kinds(const trial *best, record_layout *t)
{
    for (size_t column = 0; column < RECORD_GLANCED_COLUMNS; column++) {
        size_t counts[N_CELL_KINDS] = {0};
        for (size_t row = best->header == NO_ROW ? 0 : best->header + 1; row < best->n_rows; row++)
            counts[best->rows[row].kinds[column]]++;
        counts[CELL_EMPTY] = 0;
        counts[CELL_PHRASE] *= 3;
        for (int kind = 0; kind < N_CELL_KINDS; kind++)
            if (counts[kind] && counts[kind] >= counts[t->kinds[column]])
                t->kinds[column] = (uint8_t)kind;
    }
}

/* The only column, among those that may hold text, whose cells are at least of this kind. */
static size_t find_only_column(const record_layout *t, cell_kind least)
{
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < t->n_columns; i++) {
        if (table_kind_of_column(t, i) < least ||
            (t->columns.n && !name_may_hold_text(slice_of(t->columns.at[i]))))
            continue;
        if (found != SIZE_MAX)
            return SIZE_MAX;
        found = i;
    }
    return found;
}

static size_t find_named_text(const record_layout *t)
{
    size_t best = SIZE_MAX;
    size_t best_rank = SIZE_MAX;
    for (size_t i = 0; i < t->columns.n; i++) {
        size_t rank = name_rank(NAME_TEXT, slice_of(t->columns.at[i]));
        if (rank && rank < best_rank) {
            best = i;
            best_rank = rank;
        }
    }
    return best;
}

static size_t find_text_column(const record_layout *t, bool is_named_table)
{
    size_t found = t->n_columns == 1 ? 0 : find_named_text(t);
    if (found == SIZE_MAX)
        found = find_only_column(t, CELL_PHRASE);
    if (found != SIZE_MAX || t->columns.n)
        return found != SIZE_MAX ? found : find_only_column(t, CELL_EMPTY);
    /* LJSpeech has "id|text|normalized", and others "path|speaker|text". */
    for (size_t i = 1; t->delimiter == '|' && i < t->n_columns; i++)
        if (table_kind_of_column(t, i) == CELL_PHRASE)
            return i;
    if (t->n_columns != 2 && t->delimiter != '|')
        return find_only_column(t, CELL_WORD);
    if (t->kinds[0] == CELL_PHRASE && (!is_named_table || t->delimiter == ','))
        return SIZE_MAX;
    return t->kinds[1] == CELL_FILE ? 0 : 1;
}

static sayso_status refuse_doubt(const search *s, const trial *best, const record_layout *t,
                                 sayso_error *error)
{
    enum { MAX_SHOWN_BYTES = 200 };
    slice row = record_trim(best->rows[best->header].raw);
    size_t line =
        1 + lines_count(s->hint) + lines_count((slice){s->head.at, (size_t)(row.at - s->head.at)});
    size_t len = row.len < MAX_SHOWN_BYTES ? row.len : MAX_SHOWN_BYTES;
    return error_set(error, SAYSO_ERROR_FORMAT,
                     "%s:%zu: \"%.*s\" may be a header or a row; give --header yes or --header no",
                     t->name, line, (int)len, row.at);
}

static sayso_status apply(search *s, const trial *best, bool is_named_table, record_layout *t,
                          sayso_error *error)
{
    if (best->is_doubtful)
        return refuse_doubt(s, best, t, error);
    const char *field = s->setup->field;
    slice header = best->header == NO_ROW ? (slice){0} : best->rows[best->header].raw;
    use_delimiter(&s->layout, s->setup, best->delimiter);
    use_delimiter(t, s->setup, best->delimiter);
    t->n_columns = best->n_columns;
    note_kinds(best, t);
    buf_add(&t->preamble, s->hint.at, s->hint.len);
    sayso_status status = header.len ? read_header(s, t, header, error) : SAYSO_OK;
    if (status != SAYSO_OK || s->setup->sheet)
        return status;

    /* Common Voice and LJSpeech never quote, and their sentences often start with a quote. */
    bool is_common_voice = table_find_column(t, "client_id") != SIZE_MAX && t->delimiter == '\t' &&
                           header.len && !memchr(header.at, '"', header.len);
    bool is_ljspeech = t->delimiter == '|' && !header.len && s->head.len && *s->head.at != '"';
    if (s->setup->quoting == CHOICE_AUTO && (is_common_voice || is_ljspeech))
        t->quoting = QUOTING_NONE;

    t->text_column = field ? table_find_column(t, field) : find_text_column(t, is_named_table);
    buf_clear(&t->text_field);
    if (t->text_column < t->columns.n)
        buf_add_string(&t->text_field, t->columns.at[t->text_column]);
    else if (t->text_column != SIZE_MAX)
        buf_printf(&t->text_field, "%zu", t->text_column + 1);
    return status;
}

/* Whether more rows could not change the answer, so that a pipe need not be waited for. */
static bool is_settled(search *s, const trial *best)
{
    if (!best->is_named)
        return best->n_columns > 1 && is_number(s->setup->field) && !best->rows[0].is_plausible;
    const glance *header = &best->rows[best->header];
    slice raw = header->raw;
    bool has_text = s->setup->field != NULL;
    use_delimiter(&s->layout, s->setup, best->delimiter);
    next_row(s, &raw);
    for (size_t i = 0; i < s->row.fields.n; i++)
        has_text |= name_rank(NAME_TEXT, cell_at(s, i)) > 0;
    return has_text && !header->has_phrase;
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
    trial best;
    find_best(&s, usual, &best);
    *wants_more = !final && !is_settled(&s, &best);
    sayso_status status =
        *wants_more ? SAYSO_OK : apply(&s, &best, usual || setup->delimiter, layout, error);
    if (s.cell.failed)
        status = error_memory(error);
    record_free(&s.row);
    buf_free(&s.cell);
    return status;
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
