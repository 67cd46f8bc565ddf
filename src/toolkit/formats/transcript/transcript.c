/* Reading transcripts: choosing a format, and going through a file or a folder. */
#include "toolkit/formats/transcript/transcript.h"

#include <errno.h>
#include <sys/stat.h>

#include "core/text/options.h"
#include "core/text/utf8.h"
#include "toolkit/formats/json_document.h"
#include "toolkit/formats/json_scan.h"
#include "toolkit/formats/records.h"
#include "toolkit/io/compression.h"
#include "toolkit/io/file_error.h"
#include "toolkit/io/folder.h"

static const struct line_format {
    const char *name;
    sayso_status (*add)(line_reader *r, slice line, sayso_error *error);
    transcript_kind kind;
    bool has_choices;
} line_formats[] = {{"trn", transcript_add_trn, TRANSCRIPT_IDS, true},
                    {"stm", transcript_add_stm, TRANSCRIPT_SEGMENTS, true},
                    {"ctm", transcript_add_ctm, TRANSCRIPT_WORDS, true},
                    {"nlp", transcript_add_nlp, TRANSCRIPT_WHOLE, false}};

static const char *const reference_fields[] = {"reference", "ref", "target", "ground_truth", NULL};
static const char *const hypothesis_fields[] = {"pred_text", "hypothesis", "hyp",    "prediction",
                                                "pred",      "predicted",  "output", NULL};

static bool is_hypothesis(transcript_role role)
{
    return role == ROLE_HYPOTHESIS || role == ROLE_HYPOTHESIS_COLUMN;
}

/* Cuts the extension off a name, and gives it. */
static slice cut_extension(slice *name)
{
    const char *dot = memrchr(name->at, '.', name->len);
    slice extension = {"", 0};
    if (dot && !memchr(dot, '/', (size_t)(name->at + name->len - dot))) {
        extension = (slice){dot + 1, (size_t)(name->at + name->len - dot - 1)};
        name->len -= extension.len + 1;
    }
    return extension;
}

/* "call7" for "call7.ref.nlp.gz", whose extension is "nlp". */
static slice stem_of(const char *name, slice *extension)
{
    slice stem = slice_of(name);
    compression_of_name(&stem);
    *extension = cut_extension(&stem);
    slice shorter = stem;
    slice side = cut_extension(&shorter);
    return slice_equals(side, slice_of("ref")) || slice_equals(side, slice_of("hyp")) ? shorter
                                                                                      : stem;
}

static const struct line_format *find_line_format(slice name)
{
    for (size_t i = 0; i < COUNT_OF(line_formats); i++)
        if (record_names_match(name, slice_of(line_formats[i].name)))
            return &line_formats[i];
    return NULL;
}

static sayso_status read_lines(transcript *t, const struct line_format *format,
                               const sayso_options *options, sayso_error *error)
{
    sayso_reader *file;
    line_reader reader = {.to = t};
    slice line;
    t->kind = format->kind;
    t->has_choices = format->has_choices;
    sayso_status status = sayso_reader_open(t->name.at, options, &file, error);
    while (status == SAYSO_OK &&
           (status = sayso_reader_next(file, &line.at, &line.len, error)) == SAYSO_OK && line.at) {
        sayso_error cause;
        reader.line++;
        line = record_trim(line);
        bool is_comment = format->has_choices && line.len > 1 && memcmp(line.at, ";;", 2) == 0;
        if (line.len && !is_comment && (status = format->add(&reader, line, &cause)) != SAYSO_OK)
            error_describe(error, status, "%s:%zu: %s", t->name.at, reader.line, cause.message);
    }
    sayso_reader_free(file);
    if (status == SAYSO_OK && reader.in_choice)
        return error_set(error, SAYSO_ERROR_FORMAT, "%s: <ALT_BEGIN> has no <ALT_END>", t->name.at);
    return status;
}

static sayso_status add_json_text(transcript *t, slice string, sayso_error *error)
{
    transcript_row row = {.text.start = t->strings.len, .line = 1};
    if (!string.at || *string.at != '"' || !json_add_unescaped(&t->strings, string, true))
        return error_set(error, SAYSO_ERROR_FORMAT, "%s: \"text\" is not a string", t->name.at);
    row.text.len = t->strings.len - row.text.start;
    return VEC_PUSH(t->rows, row) ? SAYSO_OK : error_memory(error);
}

/* Whisper repeats the text in each segment and word, so only one level is read. */
static sayso_status read_whisper(transcript *t, slice root, sayso_error *error)
{
    t->kind = TRANSCRIPT_WHOLE;
    slice whole = json_member(root, "text");
    if (whole.at)
        return add_json_text(t, whole, error);
    slice segments = json_member(root, "segments");
    segments = segments.at ? segments : json_member(root, "transcription"); /* whisper.cpp */
    if (!segments.at || *segments.at != '[')
        return error_set(error, SAYSO_ERROR_FORMAT,
                         "%s has neither \"text\" nor \"segments\", as Whisper's JSON does",
                         t->name.at);
    sayso_status status = SAYSO_OK;
    json_walk walk = json_walk_into(segments);
    for (slice key, segment; status == SAYSO_OK && json_walk_next(&walk, &key, &segment);)
        status = add_json_text(t, json_member(segment, "text"), error);
    return status;
}

static sayso_status lacks_hypotheses(const char *name, sayso_error *error)
{
    return error_set(error, SAYSO_ERROR_USAGE,
                     "%s has no field of hypotheses, such as pred_text; name a second file, "
                     "or the field with --hyp-field",
                     name);
}

/* Whether a row has this field, even if its value is JSON's null. */
static bool has_field(record *row, const char *name)
{
    slice raw;
    VEC_EACH (field, row->fields)
        if (row->layout->format == &jsonl_format &&
            slice_equals((slice){field->name.at + 1, field->name.len - 2}, slice_of(name)))
            return true;
    return record_find(row, name, &raw);
}

/* Sets *field, from the first row, where the user has named none. NULL is the layout's choice. */
static sayso_status choose_field(record *row, transcript_role role, const char **field,
                                 sayso_error *error)
{
    static const char *const numbers[] = {"1", "2", "3"};
    const record_layout *layout = row->layout;
    for (const char *const *name = is_hypothesis(role) ? hypothesis_fields : reference_fields;
         *name && !*field; name++)
        if (has_field(row, *name))
            *field = *name;
    if (*field || role < ROLE_REFERENCE_COLUMN)
        return SAYSO_OK;
    if (!layout->columns.n && (layout->n_columns == 2 || layout->n_columns == 3))
        *field = numbers[layout->n_columns - 2 + is_hypothesis(role)];
    else if (is_hypothesis(role))
        return lacks_hypotheses(layout->name, error);
    return SAYSO_OK;
}

static sayso_status add_record(transcript *t, record *row, transcript_role role, const char *field,
                               const char *group, sayso_error *error)
{
    transcript_row added = {.id.start = t->strings.len, .line = row->line};
    bool has_id = row->layout->format != &text_format && record_get_id(row, &t->strings);
    if (!t->rows.n && has_id && t->kind != TRANSCRIPT_WHOLE)
        t->kind = TRANSCRIPT_IDS;
    if (!has_id && t->kind == TRANSCRIPT_IDS)
        return error_set(error, SAYSO_ERROR_FORMAT, "the row has no id, though the first has one");
    added.text.start = t->strings.len;
    added.id.len = added.text.start - added.id.start;
    slice raw;
    const char *name = field ? field : row->layout->text_field.at;
    if (is_hypothesis(role) && row->layout->format == &jsonl_format && name &&
        !record_find(row, name, &raw) && has_field(row, name))
        added.line = 0;
    sayso_status status = added.line ? record_get(row, field, &t->strings, error) : SAYSO_OK;
    added.group.start = t->strings.len;
    added.text.len = added.group.start - added.text.start;
    if (group && has_id && strcmp(group, "speaker") == 0 && !record_find(row, group, &raw)) {
        added.group = transcript_speaker_of(t, added.id);
    } else if (group && status == SAYSO_OK) {
        status = record_get(row, group, &t->strings, error);
        added.group.len = t->strings.len - added.group.start;
    }
    return status == SAYSO_OK && !VEC_PUSH(t->rows, added) ? error_memory(error) : status;
}

static sayso_status read_records(transcript *t, transcript_role role, const sayso_options *options,
                                 sayso_error *error)
{
    records_setup setup;
    records file = {0};
    record *row;
    sayso_status status = records_setup_read(&setup, options, error);
    const char *field = is_hypothesis(role) ? sayso_options_get(options, "hyp-field") : NULL;
    if (field || role == ROLE_HYPOTHESIS_COLUMN)
        setup.field = field;
    field = setup.field;
    if (status == SAYSO_OK)
        status = records_open(&file, t->name.at, &setup, error);
    if (file.layout.format == &srt_format || file.layout.format == &vtt_format)
        t->kind = TRANSCRIPT_WHOLE;
    const char *group = is_hypothesis(role) ? NULL : sayso_options_get(options, "by");
    while (status == SAYSO_OK && (status = records_next(&file, &row, error)) == SAYSO_OK && row) {
        sayso_error cause;
        if (!t->rows.n && (status = choose_field(row, role, &field, error)) != SAYSO_OK)
            break;
        if ((status = add_record(t, row, role, field, group, &cause)) != SAYSO_OK)
            error_describe(error, status, "%s:%zu: %s", file.layout.name, row->line, cause.message);
    }
    records_close(&file);
    return status;
}

static sayso_status read_file(transcript *t, transcript_role role, const sayso_options *options,
                              sayso_error *error)
{
    const char *slash = strrchr(t->name.at, '/');
    const char *given = sayso_options_get(options, "format");
    slice name;
    slice stem = stem_of(slash ? slash + 1 : t->name.at, &name);
    name = given ? slice_of(given) : name;
    const struct line_format *format = find_line_format(name);
    bool is_whisper = slice_equals(name, slice_of("whisper"));
    buf root = {0};
    if (role == ROLE_HYPOTHESIS_COLUMN && (format || is_whisper))
        return lacks_hypotheses(t->name.at, error);
    sayso_status status = SAYSO_OK;

    /* NeMo's manifests are JSON Lines, and are called .json too. */
    if (is_whisper || (record_names_match(name, slice_of("json")) && role < ROLE_REFERENCE_COLUMN &&
                       strcmp(t->name.at, "-") != 0))
        status = json_document_read(t->name.at, options, &root, error);
    if (status == SAYSO_OK && root.len &&
        (is_whisper || !json_member(buf_slice(&root), "audio_filepath").at))
        status = read_whisper(t, buf_slice(&root), error);
    else if (format)
        status = read_lines(t, format, options, error);
    else if (!is_whisper && status != SAYSO_ERROR_MEMORY)
        status = read_records(t, role, options, error);
    buf_free(&root);

    if (status == SAYSO_OK && t->kind == TRANSCRIPT_WHOLE) {
        if (!transcript_join(t))
            return error_memory(error);
        t->rows.at[0].id = transcript_store(t, stem);
    }
    return status;
}

static bool is_folder(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

static sayso_status add_file(transcript *t, const char *name, transcript_role role,
                             const sayso_options *options, sayso_error *error)
{
    transcript file = {0};
    slice extension;
    slice stem = stem_of(name, &extension);
    buf_printf(&file.name, "%s/%s", t->name.at, name);
    sayso_status status = file.name.failed ? error_memory(error) : SAYSO_OK;
    if (status == SAYSO_OK && !is_folder(buf_string(&file.name)) &&
        (records_knows_name(name, false) || find_line_format(extension) ||
         slice_equals(extension, slice_of("lab"))) &&
        (status = read_file(&file, role, options, error)) == SAYSO_OK) {
        transcript_row row = {.line = 1};
        buf mended = {0};
        utf8_add_mended(&mended, stem);
        row.id = transcript_store(t, buf_slice(&mended));
        if (sayso_options_get(options, "by"))
            row.group = transcript_speaker_of(t, row.id);
        t->has_choices |= file.has_choices;
        bool is_joined = !mended.failed && transcript_join(&file);
        if (is_joined)
            row.text = transcript_store(t, transcript_text(&file, file.rows.at[0].text));
        if (!is_joined || !VEC_PUSH(t->rows, row))
            status = error_memory(error);
        buf_free(&mended);
    }
    transcript_free(&file);
    return status;
}

static sayso_status read_folder(transcript *t, transcript_role role, const sayso_options *options,
                                sayso_error *error)
{
    folder_list list = {0};
    sayso_status status = folder_list_read(&list, t->name.at, error);
    t->kind = TRANSCRIPT_IDS;
    t->is_folder = true;
    for (size_t i = 0; i < list.n && status == SAYSO_OK; i++)
        status = add_file(t, list.entries[i]->d_name, role, options, error);
    folder_list_free(&list);
    return status;
}

sayso_status transcript_read(transcript *t, const char *path, transcript_role role,
                             const sayso_options *options, sayso_error *error)
{
    sayso_options *own;
    const char *format = is_hypothesis(role) ? sayso_options_get(options, "hyp-format") : NULL;
    buf_add_string(&t->name, path);
    buf_string(&t->name);
    if (t->name.failed || !t->name.len)
        return t->name.failed ? error_memory(error) : file_error(error, "read", "\"\"", ENOENT);
    sayso_status status = options_copy(options, &own, error);
    if (status == SAYSO_OK && format)
        status = sayso_options_set(own, "format", format, error);
    if (status == SAYSO_OK)
        status = (is_folder(path) ? read_folder : read_file)(t, role, own, error);
    sayso_options_free(own);
    return status == SAYSO_OK && t->strings.failed ? error_memory(error) : status;
}

void transcript_free(transcript *t)
{
    buf_free(&t->name);
    buf_free(&t->strings);
    VEC_FREE(t->rows);
    VEC_FREE(t->times);
}
