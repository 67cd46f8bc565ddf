/* Where lessons come from: pairs, standard text, a word list, and noise made from the last three.
 */
#include <unicode/uchar.h>

#include "core/text/error.h"
#include "core/text/limit.h"
#include "core/text/nfc.h"
#include "core/text/options.h"
#include "core/text/utf8.h"
#include "toolkit/formats/sheet.h"
#include "toolkit/respell/habits.h"
#include "toolkit/respell/train/lessons.h"

enum {
    SENTENCE_TOKENS = 80,  /* a longer run of given tokens is cut */
    NOISED_TOKENS = 50000, /* of standard text; more adds little but time */
    FEW_TOKENS = 10000,    /* with less running text, the word list is made noisy too */
    LIST_SENTENCE_WORDS = 8
};

/* Without noise to balance them, more would make the ranker timid. */
#define FEW_ANSWERS 0.1F

typedef struct source {
    lessons *l;
    const char *path;
    size_t line;
    size_t n_pieces; /* of the open sentence */
    nfc_unit unit;
    buf composed, unquoted;
    sayso_error *error;
} source;

typedef sayso_status row_reader(source *s, slice row);

static sayso_status fault(const source *s, sayso_status status, const char *cause)
{
    return error_set(s->error, status, "%s:%zu: %s", s->path, s->line, cause);
}

static void source_free(source *s)
{
    nfc_free(&s->unit);
    buf_free(&s->composed);
    buf_free(&s->unquoted);
}

static bool is_blank(slice text)
{
    for (size_t pos = 0; pos < text.len;)
        if (!is_white(utf8_next(text.at, &pos)))
            return false;
    return true;
}

/* NFC, but a letter that NFC would take apart or replace, such as Bengali U+09DF, stays as it was
 * typed: the model will meet it so. A no-break space becomes a space. */
static slice compose(source *s, slice row)
{
    size_t start = 0;
    buf_clear(&s->composed);
    for (size_t pos = 0; pos < row.len;) {
        size_t before = pos;
        int32_t c = utf8_next(row.at, &pos);
        if (c == 0xA0 || u_hasBinaryProperty(c, UCHAR_FULL_COMPOSITION_EXCLUSION)) {
            nfc_add_text(&s->unit, (slice){row.at + start, before - start}, &s->composed);
            buf_add_char(&s->composed, c == 0xA0 ? ' ' : c);
            start = pos;
        }
    }
    nfc_add_text(&s->unit, (slice){row.at + start, row.len - start}, &s->composed);
    s->l->failed |= s->composed.failed;
    return s->composed.len && !s->l->failed ? buf_slice(&s->composed) : slice_of("");
}

/* Takes a spreadsheet's quotes off each cell. Every tab ends a cell, since a quotation mark may be
 * a token on both sides of one. */
static slice unquote(source *s, slice row)
{
    static const record_layout cells = {.delimiter = '\t', .quoting = QUOTING_CSV};
    record r = {.layout = &cells};
    buf_clear(&s->unquoted);
    for (slice cell; slice_split(&row, '\t', &cell);) {
        s->l->failed |= table_format.decode(&r, cell, false, &s->unquoted, s->error) != SAYSO_OK;
        buf_add(&s->unquoted, "\t", row.at != NULL);
    }
    s->l->failed |= s->unquoted.failed;
    return s->unquoted.len && !s->l->failed ? buf_slice(&s->unquoted) : slice_of("");
}

static sayso_status split_pair(const source *s, slice row, slice *raw, slice *standard)
{
    slice_split(&row, '\t', raw);
    if (!slice_split(&row, '\t', standard))
        return fault(s, SAYSO_ERROR_FORMAT,
                     "a row needs raw text, a tab and its standard spelling");
    if (!is_blank(row))
        return fault(s, SAYSO_ERROR_FORMAT, "the row has more than two columns");
    if (is_blank(*raw))
        return fault(s, SAYSO_ERROR_FORMAT, "the row has no raw text");
    if (raw->len > LIMIT_RESPELL_PAIR_BYTES || standard->len > LIMIT_RESPELL_PAIR_BYTES)
        return error_set(s->error, SAYSO_ERROR_LIMIT,
                         "%s:%zu: a side of the pair is over %d bytes; cut it into sentences",
                         s->path, s->line, LIMIT_RESPELL_PAIR_BYTES);
    return SAYSO_OK;
}

static sayso_status read_sentence_pair(source *s, slice row)
{
    slice raw, standard;
    if (is_blank(row))
        return SAYSO_OK;
    sayso_status status = split_pair(s, row, &raw, &standard);
    if (status != SAYSO_OK)
        return status;
    if (is_blank(standard))
        return fault(s, SAYSO_ERROR_FORMAT,
                     "the row has no standard spelling; for a token a line, give --format conll");
    lessons_add_piece(s->l, raw, standard, false);
    lessons_end_sentence(s->l, FROM_PAIRS, 0);
    return SAYSO_OK;
}

static sayso_status read_token_pair(source *s, slice row)
{
    slice raw, standard = {0};
    row = unquote(s, row);
    bool ends = is_blank(row);
    sayso_status status = ends ? SAYSO_OK : split_pair(s, row, &raw, &standard);
    if (ends || (s->n_pieces >= SENTENCE_TOKENS && standard.len)) {
        lessons_end_sentence(s->l, FROM_PAIRS, 0);
        s->n_pieces = 0;
    }
    if (!ends && status == SAYSO_OK) {
        lessons_add_piece(s->l, raw, standard, true);
        s->n_pieces++;
    }
    return status;
}

static sayso_status read_standard(source *s, slice row)
{
    for (slice piece; row.len; row = (slice){row.at + piece.len, row.len - piece.len}) {
        piece = (slice){row.at, window_end(row, LIMIT_RESPELL_PAIR_BYTES / 8)};
        lessons_add_piece(s->l, piece, piece, false);
        lessons_end_sentence(s->l, FROM_STANDARD, 0);
    }
    return SAYSO_OK;
}

/* What follows a tab, such as a count, is not used. */
static sayso_status read_listed(source *s, slice row)
{
    lessons *l = s->l;
    slice entry = row;
    slice_split(&row, '\t', &entry);
    for (slice word; slice_split(&entry, ' ', &word);) {
        utf8_add_lower(&l->scratch, word);
        if (l->scratch.len)
            key_set_add(&l->listed, l->scratch.at, l->scratch.len);
        l->failed |= l->scratch.failed || l->listed.failed;
        buf_clear(&l->scratch);
    }
    return SAYSO_OK;
}

/* The end of the file comes to the reader as an empty row. */
static sayso_status read_file(lessons *l, const sayso_options *options, const char *name,
                              row_reader *read_row, sayso_error *error)
{
    source s = {.l = l, .path = sayso_options_get(options, name), .error = error};
    if (!s.path)
        return SAYSO_OK;
    sayso_reader *file;
    sayso_status status = sayso_reader_open(s.path, options, &file, error);
    for (slice row = slice_of(""); status == SAYSO_OK && row.at;) {
        s.line++;
        if ((status = sayso_reader_next(file, &row.at, &row.len, error)) != SAYSO_OK)
            break;
        if (row.len && memchr(row.at, '\0', row.len))
            status = fault(&s, SAYSO_ERROR_FORMAT, "the line holds a NUL byte");
        else
            status = read_row(&s, compose(&s, row.at ? row : slice_of("")));
        if (status == SAYSO_OK && l->failed)
            status = error_memory(error);
    }
    sayso_reader_free(file);
    source_free(&s);
    return status;
}

/* Makes a row of the cells that count, with tabs between them. Without a header, all do. */
static slice join_cells(source *s, const sheet *file)
{
    bool goes_by_names = file->file.layout.columns.n || file->file.layout.format != &table_format;
    buf *row = &s->unquoted;
    buf_clear(row);
    for (size_t i = 0; i < (goes_by_names ? 2 : file->row->fields.n); i++) {
        buf_add(row, "\t", i > 0);
        size_t pos = row->len;
        if (i < 2)
            buf_add(row, sheet_cell(file, i).at, sheet_cell(file, i).len);
        else
            sheet_add_cell(file, i + 1, row);
        for (; pos < row->len; pos++)
            row->at[pos] = (char)(strchr("\t\r\n", row->at[pos]) ? ' ' : row->at[pos]);
    }
    s->l->failed |= row->failed;
    return buf_slice(row);
}

static sayso_status read_sentence_pairs(lessons *l, const sayso_options *options,
                                        sayso_error *error)
{
    static const sheet_kind pairs = {
        .names = {" raw noisy typed informal original input source src before ",
                  " standard normalized normalised norm clean corrected correct output target tgt "
                  "after "},
        .places = {1, 2}};
    source s = {.l = l, .path = sayso_options_get(options, "pairs"), .error = error};
    if (!s.path)
        return SAYSO_OK;
    sheet file;
    sayso_status status = sheet_open(&file, s.path, &pairs, options, error);
    while (status == SAYSO_OK && (status = sheet_next(&file, error)) == SAYSO_OK && file.row) {
        s.line = file.row->line;
        status = read_sentence_pair(&s, compose(&s, join_cells(&s, &file)));
        if (status == SAYSO_OK && l->failed)
            status = error_memory(error);
    }
    sheet_close(&file);
    source_free(&s);
    return status;
}

/* ---- Sentences made from others ---- */

static void add_list_sentences(lessons *l)
{
    uint64_t seed = 0;
    buf text = {0};
    size_t n = key_set_size(&l->listed);
    for (size_t i = 1; n && i <= 2 * n + FEW_TOKENS / 10 && i <= 2 * (size_t)FEW_TOKENS; i++) {
        slice word = key_set_at(&l->listed, (uint32_t)((seed = key_of(seed, 0)) % n));
        if (word.len < LIMIT_RESPELL_PAIR_BYTES / LIST_SENTENCE_WORDS)
            buf_printf(&text, "%.*s ", (int)word.len, word.at);
        if (i % LIST_SENTENCE_WORDS == 0) {
            l->failed |= text.failed;
            lessons_add_piece(l, buf_slice(&text), buf_slice(&text), false);
            lessons_end_sentence(l, FROM_LIST, 0);
            buf_clear(&text);
        }
    }
    buf_free(&text);
}

/* Sentences in a row share their topic, so they go to one fold, as they would be held out in use.
 */
static void deal_folds(lessons *l)
{
    size_t run = l->all.n / (20 * N_FOLDS) + 1;
    for (size_t i = 0; i < l->all.n; i++)
        l->all.at[i].fold = (uint32_t)(i / (run < 12 ? run : 12) % N_FOLDS);
}

static void add_standard_side(const lessons *l, const lesson *one, buf *out)
{
    passage p = lesson_passage(l, one);
    for (size_t i = 0; i < one->n_units; i++) {
        const lesson_unit *unit = &l->units.at[one->first_unit + i];
        slice standard = lessons_spelling(l, unit->standard);
        if (i && standard.len && passage_gap(p, unit->first))
            buf_add_byte(out, ' ');
        buf_add(out, standard.at, standard.len);
    }
}

/* Each sentence is typed twice: by a writer who follows all the rules, and one who follows some. */
static void add_noise(lessons *l, const habits *h, size_t n_lessons)
{
    buf standard = {0}, noisy = {0};
    float share = (float)NOISED_TOKENS / (float)l->tokens.n;
    uint64_t seed = 1;
    for (size_t i = 0; i < n_lessons && !l->failed; i++) {
        if (next_chance(&seed) >= share)
            continue;
        buf_clear(&standard);
        add_standard_side(l, &l->all.at[i], &standard);
        float levels[] = {1, 0.2F + 0.8F * next_chance(&seed)};
        for (size_t k = 0; k < COUNT_OF(levels); k++) {
            buf_clear(&noisy);
            habits_apply(h, buf_slice(&standard), levels[k], key_of(seed, k + 1), &noisy);
            if ((l->failed |= standard.failed || noisy.failed))
                break;
            lessons_add_piece(l, buf_slice(&noisy), buf_slice(&standard), false);
            lessons_end_sentence(l, FROM_HABITS, l->all.at[i].fold);
        }
    }
    buf_free(&standard);
    buf_free(&noisy);
}

/* Adds a given token to running text, where no space stands beside Chinese or Japanese. True if a
 * space was left out. */
static bool add_running(buf *text, slice token)
{
    size_t end = text->len, start = 0;
    bool is_solid =
        end && token.len &&
        (is_set_solid(utf8_previous(text->at, &end)) || is_set_solid(utf8_next(token.at, &start)));
    if (text->len && token.len && !is_solid)
        buf_add_byte(text, ' ');
    buf_add(text, token.at, token.len);
    return is_solid;
}

/* ICU cuts running text otherwise than a corpus does: it finds "って" in "やってる". Given tokens
 * are therefore also learned as ICU would cut them. */
static void add_recut(lessons *l, size_t n_lessons)
{
    buf raw = {0}, standard = {0};
    for (size_t i = 0; i < n_lessons && !l->failed; i++) {
        lesson one = l->all.at[i];
        size_t n_solid = 0;
        buf_clear(&raw);
        buf_clear(&standard);
        for (size_t k = 0; one.source == FROM_PAIRS && k < one.n_units; k++) {
            const lesson_unit *unit = &l->units.at[one.first_unit + k];
            n_solid += add_running(&raw, lessons_spelling(l, unit->raw));
            add_running(&standard, lessons_spelling(l, unit->standard));
        }
        l->failed |= raw.failed || standard.failed;
        if (2 * n_solid > one.n_units && raw.len + standard.len <= LIMIT_RESPELL_PAIR_BYTES) {
            lessons_add_piece(l, buf_slice(&raw), buf_slice(&standard), false);
            lessons_end_sentence(l, FROM_PAIRS, one.fold);
        }
    }
    buf_free(&raw);
    buf_free(&standard);
}

/* They teach the ranker to leave standard text alone. */
static void add_answers(lessons *l, size_t n_lessons, float share)
{
    buf text = {0};
    uint64_t seed = 2;
    for (size_t i = 0; i < n_lessons && !l->failed; i++) {
        if (l->all.at[i].source != FROM_PAIRS || next_chance(&seed) >= share)
            continue;
        buf_clear(&text);
        add_standard_side(l, &l->all.at[i], &text);
        l->failed |= text.failed;
        lessons_add_piece(l, buf_slice(&text), buf_slice(&text), false);
        lessons_end_sentence(l, FROM_ANSWERS, l->all.at[i].fold);
    }
    buf_free(&text);
}

sayso_status lessons_read(lessons *l, const sayso_options *options, sayso_error *error)
{
    const char *pairs = sayso_options_get(options, "pairs");
    bool makes_noise = sayso_options_get(options, "from") || sayso_options_get(options, "letters");
    bool has_tokens = options_is(options, "format", "conll");
    if (!pairs && (!makes_noise || (!sayso_options_get(options, "standard") &&
                                    !sayso_options_get(options, "words"))))
        return error_set(error, SAYSO_ERROR_USAGE,
                         "training needs --pairs, or else --from with --clean or --words");
    if (sayso_options_get(options, "format") && !has_tokens &&
        !options_is(options, "format", "tsv"))
        return error_set(error, SAYSO_ERROR_USAGE, "the format of the pairs is tsv or conll");
    habits h = {0};
    sayso_status status = makes_noise ? habits_read(&h, options, error) : SAYSO_OK;
    if (status == SAYSO_OK)
        status = has_tokens ? read_file(l, options, "pairs", read_token_pair, error)
                            : read_sentence_pairs(l, options, error);
    if (status == SAYSO_OK && pairs && !l->all.n)
        status = error_set(error, SAYSO_ERROR_FORMAT, "%s: there are no pairs in it", pairs);
    if (status == SAYSO_OK)
        status = read_file(l, options, "standard", read_standard, error);
    if (status == SAYSO_OK)
        status = read_file(l, options, "words", read_listed, error);
    if (status == SAYSO_OK) {
        if (makes_noise && l->tokens.n < FEW_TOKENS)
            add_list_sentences(l);
        deal_folds(l);
        size_t n_lessons = l->all.n;
        if (makes_noise)
            add_noise(l, &h, n_lessons);
        if (has_tokens)
            add_recut(l, n_lessons);
        add_answers(l, n_lessons, makes_noise ? 1 : FEW_ANSWERS);
        if (l->failed)
            status = error_memory(error);
        else if (!l->all.n)
            status = error_set(error, SAYSO_ERROR_FORMAT, "the files hold no words to learn from");
    }
    habits_free(&h);
    return status;
}
