/* A transcript from a file of records: which field is its text, and which may be its key. */
#include "core/text/error.h"
#include "core/text/options.h"
#include "toolkit/formats/json_scan.h"
#include "toolkit/formats/table.h"
#include "toolkit/formats/transcript/transcript.h"

/* A field of the first row. */
typedef struct field {
    size_t name; /* where it starts in chooser.names */
    unsigned name_kinds;
    cell_kind kind;
} field;

typedef struct chooser {
    transcript_role role;
    const record_layout *layout;
    buf names; /* each with a NUL after it */
    VEC(field) fields;

    const char *text, *id; /* the chosen ones; NULL is the layout's text, or no id */
    const char *keys[TRANSCRIPT_MAX_FIELDS];
    size_t n_keys;
} chooser;

static const char *name_of(const chooser *c, const field *f)
{
    return f ? c->names.at + f->name : NULL;
}

/* Ends the name that starts at `start`. */
static void add_field(chooser *c, size_t start, cell_kind kind)
{
    slice name = {buf_slice(&c->names).at + start, c->names.len - start};
    c->names.failed |= !VEC_PUSH(c->fields, (field){start, name_kinds(name), kind});
    buf_add_byte(&c->names, '\0');
}

static void add_json_field(chooser *c, slice parent, slice name, slice raw)
{
    size_t start = c->names.len;
    buf_add(&c->names, parent.at, parent.len);
    buf_add(&c->names, ".", parent.len > 0);
    buf_add(&c->names, name.at, name.len);
    add_field(c, start, cell_kind_of(*raw.at == '"' ? (slice){raw.at + 1, raw.len - 2} : raw));
}

/* Hugging Face keeps a clip's path in an object: {"audio": {"path": "a.wav"}}. */
static void list_fields(chooser *c, record *row)
{
    const record_layout *layout = row->layout;
    for (size_t i = 0; layout->format == &table_format && i < layout->n_columns; i++) {
        size_t start = c->names.len;
        if (layout->columns.n && *layout->columns.at[i])
            buf_add_string(&c->names, layout->columns.at[i]);
        else
            buf_printf(&c->names, "%zu", i + 1);
        add_field(c, start, table_kind_of_column(layout, i));
    }
    for (size_t i = 0; layout->format == &jsonl_format && i < row->fields.n; i++) {
        slice name = record_name_of(row, &row->fields.at[i]);
        slice raw = row->fields.at[i].raw;
        json_walk walk = json_walk_into(raw);
        if (walk.failed)
            add_json_field(c, slice_of(""), name, raw);
        for (slice key, value; *raw.at == '{' && json_walk_next(&walk, &key, &value);)
            if (name_rank(NAME_ID, (slice){key.at + 1, key.len - 2}))
                add_json_field(c, name, (slice){key.at + 1, key.len - 2}, value);
    }
}

/* ---- The text ---- */

static const field *find_by_rank(const chooser *c, name_kind kind)
{
    const field *best = NULL;
    size_t best_rank = SIZE_MAX;
    VEC_EACH (f, c->fields) {
        size_t rank = name_rank(kind, slice_of(name_of(c, f)));
        if (rank && rank < best_rank) {
            best = f;
            best_rank = rank;
        }
    }
    return best;
}

/* What a search among the fields found. */
typedef struct finding {
    const field *first, *last;
    size_t n;
} finding;

static void note(finding *found, const field *f)
{
    found->first = found->n++ ? found->first : f;
    found->last = f;
}

/* The fields that may hold text, and whose names have a word of each of two sets of kinds. */
static finding find_by_words(const chooser *c, unsigned kinds, unsigned more_kinds)
{
    finding found = {0};
    VEC_EACH (f, c->fields)
        if (f->name_kinds < 1U << NAME_ID && f->name_kinds & kinds && f->name_kinds & more_kinds &&
            f->kind != CELL_FILE)
            note(&found, f);
    return found;
}

static finding find_by_look(const chooser *c, cell_kind least, const field *taken)
{
    finding found = {0};
    VEC_EACH (f, c->fields)
        if (f->name_kinds < 1U << NAME_ID && f->kind >= least && f != taken)
            note(&found, f);
    return found;
}

static finding find_named(const chooser *c, bool is_hypothesis, bool is_alone)
{
    const unsigned texts = 1U << NAME_TEXT;
    const unsigned own = 1U << (is_hypothesis ? NAME_HYPOTHESIS : NAME_REFERENCE);
    const unsigned weak = 1U << (is_hypothesis ? NAME_SYSTEM : NAME_TRUTH);
    const field *exact = find_by_rank(c, is_hypothesis ? NAME_HYPOTHESIS : NAME_REFERENCE);
    const field *text = find_by_rank(c, NAME_TEXT);
    if (exact || (text && !is_hypothesis))
        return (finding){exact ? exact : text, NULL, 1};
    finding found = find_by_words(c, own, own);
    if (!found.n)
        found = find_by_words(c, weak, texts);
    if (!found.n && text && is_alone)
        return (finding){text, NULL, 1};
    return found.n ? found : find_by_words(c, weak, weak);
}

static sayso_status refuse_choice(const chooser *c, bool lacks_reference, bool lacks_hypothesis,
                                  sayso_error *error)
{
    buf list = {0};
    VEC_EACH (f, c->fields)
        buf_printf(&list, "%s\"%.40s\"", list.len ? ", " : "", name_of(c, f));
    const char *flags = !lacks_hypothesis ? "--field"
                        : lacks_reference ? "--field and --hyp-field"
                                          : "--hyp-field";
    sayso_status status =
        list.failed ? error_memory(error)
                    : error_set(error, SAYSO_ERROR_USAGE,
                                "%s: say with %s which of its fields to score%s; they are %s",
                                c->layout->name, flags,
                                c->role >= ROLE_REFERENCE_COLUMN ? ", or name a second file"
                                                                 : ", or use --format text",
                                buf_string(&list));
    buf_free(&list);
    return status;
}

static const field *find_given(const chooser *c, const char *name)
{
    size_t column =
        name && c->layout->format == &table_format ? table_find_column(c->layout, name) : SIZE_MAX;
    VEC_EACH (f, c->fields)
        if ((size_t)(f - c->fields.at) == column || (name && strcmp(name_of(c, f), name) == 0))
            return f;
    return NULL;
}

/* The column that the other side leaves, if it is the only one that may hold text. */
static const field *find_other(const chooser *c, const field *taken)
{
    finding found = find_by_look(c, CELL_PHRASE, taken);
    /* Trainers call the references "labels". */
    VEC_EACH (f, c->fields)
        if (!found.n && f != taken && f->kind == CELL_PHRASE &&
            name_rank_in(" label labels ", slice_of(name_of(c, f))) &&
            taken->name_kinds & (1U << NAME_HYPOTHESIS | 1U << NAME_SYSTEM))
            return f;
    found = found.n ? found : find_by_look(c, CELL_WORD, taken);
    return found.n == 1 && c->layout->format == &table_format ? found.first : NULL;
}

/* Without a header, the reference stands before the hypothesis, and perhaps after an id. */
static void find_unnamed_sides(const chooser *c, const field *sides[2])
{
    size_t n = c->fields.n;
    finding found = find_by_look(c, CELL_PHRASE, NULL);
    if (found.n != 2 && (n == 2 || n == 3))
        found = (finding){&c->fields.at[n - 2], &c->fields.at[n - 1], 2};
    /* "u1⇥good day" is one side only, and "good day⇥0.9" too. */
    if (found.n != 2 || (cell_is_code(found.first->kind) != cell_is_code(found.last->kind) &&
                         (found.first->kind != CELL_NUMBER || n == 2)))
        return;
    sides[0] = found.first;
    sides[1] = found.last;
}

static sayso_status choose_sides(chooser *c, const char *const given[2], sayso_error *error)
{
    bool is_hypothesis = c->role == ROLE_HYPOTHESIS_COLUMN;
    const field *sides[2] = {0};
    bool is_open[2] = {0};
    if (c->layout->format == &table_format && !c->layout->columns.n)
        find_unnamed_sides(c, sides);
    for (int side = 0; side < 2; side++) {
        finding named = find_named(c, side, false);
        is_open[side] = !given[side] && !named.n && !sides[side];
        sides[side] = given[side]    ? find_given(c, given[side])
                      : named.n == 1 ? named.first
                                     : sides[side];
    }
    for (int side = 0; side < 2; side++)
        if (!given[side] && sides[!side] && (is_open[side] || sides[side] == sides[!side]))
            sides[side] = find_other(c, sides[!side]);
    if ((!given[0] && !sides[0]) || (!given[1] && !sides[1]))
        return refuse_choice(c, !given[0] && !sides[0], !given[1] && !sides[1], error);
    c->text = given[is_hypothesis] ? given[is_hypothesis] : name_of(c, sides[is_hypothesis]);
    return SAYSO_OK;
}

static sayso_status choose_text(chooser *c, const sayso_options *options, sayso_error *error)
{
    const char *given[] = {sayso_options_get(options, "field"),
                           sayso_options_get(options, "hyp-field")};
    bool is_hypothesis = transcript_is_hypothesis(c->role);
    if (c->role >= ROLE_REFERENCE_COLUMN)
        return c->fields.n ? choose_sides(c, given, error)
                           : transcript_lacks_hypotheses(c->layout->name, error);
    c->text = is_hypothesis && given[1] ? given[1] : given[0];
    if (c->text || !c->fields.n)
        return SAYSO_OK;
    finding found = find_named(c, is_hypothesis, true);
    if (!found.n && c->layout->format == &table_format && c->layout->text_column < c->fields.n)
        note(&found, &c->fields.at[c->layout->text_column]);
    if (!found.n && c->layout->format == &jsonl_format)
        found = find_by_look(c, CELL_PHRASE, NULL);
    c->text = name_of(c, found.first);
    return found.n == 1 ? SAYSO_OK : refuse_choice(c, !is_hypothesis, is_hypothesis, error);
}

/* ---- The keys ---- */

static void choose_keys(chooser *c, transcript *t, const char *given)
{
    const field *text = find_given(c, c->text);
    const field *id = find_by_rank(c, NAME_ID);
    bool is_unnamed = c->layout->format == &table_format && !c->layout->columns.n;
    if (is_unnamed && c->fields.n > 1 && c->fields.at->kind != CELL_PHRASE &&
        (c->role < ROLE_REFERENCE_COLUMN || c->fields.n > 2))
        id = c->fields.at;
    VEC_EACH (f, c->fields)
        id = !id && f->kind == CELL_FILE ? f : id;
    c->id = c->layout->format == &kaldi_format ? "id" : id != text ? name_of(c, id) : NULL;
    if (c->id && c->fields.n && !(is_unnamed && !given))
        t->id_name = transcript_store(t, slice_of(c->id));
    const unsigned no_keys =
        1U << NAME_TEXT | 1U << NAME_REFERENCE | 1U << NAME_HYPOTHESIS | 1U << NAME_MEASURE;
    const unsigned keys = 1U << NAME_ID | 1U << NAME_PLACE;
    VEC_EACH (f, c->fields) {
        const char *name = name_of(c, f);
        bool may_be_key = given ? strcasestr(given, name) != NULL
                                : f->name_kinds & keys || !(f->name_kinds & no_keys);
        if (f == text || f == id || !may_be_key || c->role == ROLE_HYPOTHESIS_COLUMN ||
            c->n_keys == TRANSCRIPT_MAX_FIELDS)
            continue;
        c->keys[c->n_keys++] = name;
        t->strings.failed |= !VEC_PUSH(t->fields, transcript_store(t, slice_of(name)));
    }
}

/* ---- The rows ---- */

/* Whether a row has this field with JSON's null in it. */
static bool holds_null(record *row, const char *name)
{
    VEC_EACH (f, row->fields)
        if (row->layout->format == &jsonl_format && slice_equals(f->raw, slice_of("null")) &&
            slice_equals(record_name_of(row, f), slice_of(name)))
            return true;
    return false;
}

/* A field that is missing is stored as empty. */
static stretch store_value(transcript *t, record *row, const char *name)
{
    stretch value = {t->strings.len, 0};
    if (name && record_get(row, name, &t->strings, NULL) == SAYSO_OK) {
        slice trimmed =
            record_trim(transcript_text(t, (stretch){value.start, t->strings.len - value.start}));
        value = (stretch){(size_t)(trimmed.at - buf_slice(&t->strings).at), trimmed.len};
    }
    return value;
}

static sayso_status add_row(transcript *t, const chooser *c, record *row, const char *group,
                            sayso_error *error)
{
    transcript_row added = {.id = store_value(t, row, c->id), .line = row->line};
    slice raw;
    if (c->id && !added.id.len && !record_find(row, c->id, &raw))
        return error_set(error, SAYSO_ERROR_FORMAT, "the row has no id, though the first has one");
    for (size_t i = 0; i < c->n_keys; i++)
        t->strings.failed |= !VEC_PUSH(t->values, store_value(t, row, c->keys[i]));
    /* An editor takes the tab off the end of a row whose hypothesis is empty. */
    bool is_lacking =
        transcript_is_hypothesis(c->role) && c->text && !record_find(row, c->text, &raw);
    bool is_empty = is_lacking && row->layout->format == &table_format &&
                    table_find_column(row->layout, c->text) == row->fields.n;
    added.line = is_lacking && holds_null(row, c->text) ? 0 : added.line;
    added.text.start = t->strings.len;
    sayso_status status =
        added.line && !is_empty ? record_get(row, c->text, &t->strings, error) : SAYSO_OK;
    added.group.start = t->strings.len;
    added.text.len = added.group.start - added.text.start;
    if (group && c->id && strcmp(group, "speaker") == 0 && !record_find(row, group, &raw)) {
        added.group = transcript_speaker_of(t, added.id);
    } else if (group && status == SAYSO_OK) {
        status = record_get(row, group, &t->strings, error);
        added.group.len = t->strings.len - added.group.start;
    }
    return status == SAYSO_OK && !VEC_PUSH(t->rows, added) ? error_memory(error) : status;
}

static sayso_status choose_fields(chooser *c, transcript *t, record *row,
                                  const sayso_options *options, sayso_error *error)
{
    list_fields(c, row);
    sayso_status status = c->names.failed ? error_memory(error) : choose_text(c, options, error);
    if (status == SAYSO_OK && c->text && c->layout->format == &table_format)
        status = table_need_column(c->layout, c->text, error);
    if (status == SAYSO_OK)
        choose_keys(c, t, sayso_options_get(options, "pair-by"));
    t->shares_rows = c->role == ROLE_HYPOTHESIS_COLUMN;
    t->kind = c->id ? TRANSCRIPT_IDS : TRANSCRIPT_LINES;
    return status;
}

sayso_status transcript_read_rows(transcript *t, records *file, transcript_role role,
                                  const sayso_options *options, sayso_error *error)
{
    chooser c = {.role = role, .layout = &file->layout};
    const char *group = transcript_is_hypothesis(role) ? NULL : sayso_options_get(options, "by");
    record *row;
    sayso_status status;
    while ((status = records_next(file, &row, error)) == SAYSO_OK && row) {
        if (!t->rows.n && (status = choose_fields(&c, t, row, options, error)) != SAYSO_OK)
            break;
        if ((status = add_row(t, &c, row, group, error)) != SAYSO_OK) {
            input_name_line(error, file->layout.name, row->line);
            break;
        }
    }
    buf_free(&c.names);
    VEC_FREE(c.fields);
    return status;
}
