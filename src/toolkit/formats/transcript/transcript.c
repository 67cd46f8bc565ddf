/* Reading transcripts: choosing a format, and going through a file or a folder. */
#include "toolkit/formats/transcript/transcript.h"

#include <errno.h>
#include <sys/stat.h>

#include "core/text/options.h"
#include "core/text/utf8.h"
#include "toolkit/formats/json_document.h"
#include "toolkit/formats/json_scan.h"
#include "toolkit/formats/nist.h"
#include "toolkit/io/compression.h"
#include "toolkit/io/file_error.h"
#include "toolkit/io/folder.h"
#include "toolkit/io/path.h"

static const struct line_format {
    const record_format *records;
    sayso_status (*add)(line_reader *r, slice line, sayso_error *error);
    transcript_kind kind;
    bool has_choices;
} line_formats[] = {{&trn_format, transcript_add_trn, TRANSCRIPT_IDS, true},
                    {&stm_format, transcript_add_stm, TRANSCRIPT_SEGMENTS, true},
                    {&ctm_format, transcript_add_ctm, TRANSCRIPT_WORDS, true},
                    {&nlp_format, transcript_add_nlp, TRANSCRIPT_WHOLE, false}};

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
        if (names_match(name, slice_of(line_formats[i].records->name)))
            return &line_formats[i];
    return NULL;
}

static sayso_status read_lines(transcript *t, const struct line_format *format, records *file,
                               sayso_error *error)
{
    line_reader reader = {.to = t};
    record *row;
    sayso_status status;
    t->kind = format->kind;
    t->has_choices = format->has_choices;
    t->has_speakers = format->kind == TRANSCRIPT_SEGMENTS;
    file->layout.format = &text_format;
    while ((status = records_next(file, &row, error)) == SAYSO_OK && row) {
        slice line = record_trim(row->body);
        reader.line = row->line;
        if (line.len && !(format->has_choices && nist_is_comment(line)) &&
            (status = format->add(&reader, line, error)) != SAYSO_OK) {
            input_name_line(error, t->name.at, row->line);
            break;
        }
    }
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

sayso_status transcript_lacks_hypotheses(const char *name, sayso_error *error)
{
    return error_set(error, SAYSO_ERROR_USAGE,
                     "%s has no field of hypotheses, such as pred_text; name a second file, "
                     "or the field with --hyp-field",
                     name);
}

/* `format` is what the file's name or the options say, if it is one of NIST's. */
static sayso_status read_records(transcript *t, const struct line_format *format,
                                 transcript_role role, const sayso_options *options,
                                 sayso_error *error)
{
    records_setup setup;
    records file = {0};
    sayso_options *own;
    sayso_status status = options_copy(options, &own, error);
    if (status == SAYSO_OK && format)
        status = sayso_options_set(own, "format", "text", error);
    if (status == SAYSO_OK && (status = records_setup_read(&setup, own, error)) == SAYSO_OK) {
        const char *hyp_field = sayso_options_get(options, "hyp-field");
        if (hyp_field && (role == ROLE_HYPOTHESIS || (role > ROLE_HYPOTHESIS && !setup.field)))
            setup.field = hyp_field;
        setup.is_transcript = true;
        t->may_have_ids = !setup.format;
        status = records_open(&file, t->name.at, &setup, error);
    }
    if (status == SAYSO_OK) {
        const record_format *found = file.layout.format;
        t->may_have_ids &= found == &text_format;
        format = format ? format : find_line_format(slice_of(found->name));
        if ((format || found->has_marks) && role >= ROLE_REFERENCE_COLUMN)
            status = transcript_lacks_hypotheses(t->name.at, error);
        else if (format)
            status = read_lines(t, format, &file, error);
        else if (found->has_marks)
            status = transcript_read_captions(t, &file, error);
        else
            status = transcript_read_rows(t, &file, role, options, error);
    }
    records_close(&file);
    sayso_options_free(own);
    return status;
}

static sayso_status read_file(transcript *t, transcript_role role, const sayso_options *options,
                              sayso_error *error)
{
    const char *given = sayso_options_get(options, "format");
    slice name;
    slice stem = stem_of(path_name(t->name.at), &name);
    name = given ? slice_of(given) : name;
    const struct line_format *format = find_line_format(name);
    bool is_whisper = slice_equals(name, slice_of("whisper"));
    bool is_seglst = names_match(name, slice_of("seglst"));
    buf root = {0};
    if (role == ROLE_HYPOTHESIS_COLUMN && (is_whisper || is_seglst))
        return transcript_lacks_hypotheses(t->name.at, error);
    sayso_status status = SAYSO_OK;

    /* NeMo's manifests are JSON Lines, and are called .json too. */
    if (is_whisper || is_seglst ||
        (names_match(name, slice_of("json")) && role < ROLE_REFERENCE_COLUMN &&
         strcmp(t->name.at, "-") != 0))
        status = json_document_read(t->name.at, options, &root, error);
    if ((status == SAYSO_OK || status == SAYSO_ERROR_FORMAT) && root.len && !is_whisper &&
        (is_seglst || transcript_is_seglst(buf_slice(&root))))
        status = transcript_read_seglst(t, buf_slice(&root), error);
    else if (status == SAYSO_OK && root.len &&
             (is_whisper || !json_member(buf_slice(&root), "audio_filepath").at))
        status = read_whisper(t, buf_slice(&root), error);
    else if (!is_whisper && !is_seglst && status != SAYSO_ERROR_MEMORY)
        status = read_records(t, format, role, options, error);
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
    const char *format =
        transcript_is_hypothesis(role) ? sayso_options_get(options, "hyp-format") : NULL;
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
    VEC_FREE(t->fields);
    VEC_FREE(t->values);
}
