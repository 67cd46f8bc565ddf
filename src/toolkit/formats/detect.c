/* Telling a file's layout from the options, its name and its first lines. */
#include "core/text/error.h"
#include "core/text/limit.h"
#include "core/text/options.h"
#include "toolkit/formats/sheet.h"
#include "toolkit/formats/subtitles.h"
#include "toolkit/formats/table.h"
#include "toolkit/formats/timed_words.h"
#include "toolkit/io/path.h"

/* Each is a value of the option "format" and an extension. */
static const struct named_format {
    char name[8];
    const record_format *format;
    char delimiter;
} formats[] = {
    {"text", &text_format, 0},    {"txt", &text_format, 0},    {"jsonl", &jsonl_format, 0},
    {"ndjson", &jsonl_format, 0}, {"json", &jsonl_format, 0},  {"csv", &table_format, ','},
    {"tsv", &table_format, '\t'}, {"psv", &table_format, '|'}, {"kaldi", &kaldi_format, 0},
    {"srt", &srt_format, 0},      {"vtt", &vtt_format, 0},     {"conll", &conll_format, 0}};

static const struct named_format *find_format(slice name)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (names_match(slice_of(formats[i].name), name))
            return &formats[i];
    return NULL;
}

/* Files with these extensions are of other kinds too, so only their content or "format" tells. */
static const record_format *find_nist_format(const char *name)
{
    return !name                      ? NULL
           : strcmp(name, "trn") == 0 ? &trn_format
           : strcmp(name, "stm") == 0 ? &stm_format
                                      : NULL;
}

static const record_format *find_timed_format(slice name)
{
    return slice_equals(name, slice_of("ctm"))       ? &timed_ctm_format
           : slice_equals(name, slice_of("whisper")) ? &timed_json_format
                                                     : NULL;
}

static choice read_choice(const sayso_options *options, const char *name, const char *no)
{
    return options_is(options, name, "auto") ? CHOICE_AUTO
           : options_is(options, name, no)   ? CHOICE_NO
                                             : CHOICE_YES;
}

sayso_status records_setup_read(records_setup *setup, const sayso_options *options,
                                sayso_error *error)
{
    const char *delimiter = sayso_options_get(options, "delimiter");
    if (delimiter && (strcmp(delimiter, "tab") == 0 || strcmp(delimiter, "\\t") == 0))
        delimiter = "\t";
    *setup = (records_setup){.format = sayso_options_get(options, "format"),
                             .field = sayso_options_get(options, "field"),
                             .encoding = sayso_options_get(options, "encoding"),
                             .delimiter = delimiter ? *delimiter : '\0',
                             .header = read_choice(options, "header", "no"),
                             .quoting = read_choice(options, "quoting", "none"),
                             .replaces_invalid = options_is(options, "invalid", "replace"),
                             .sniffs = true};
    if (delimiter && (strlen(delimiter) != 1 || strchr("\"\r\n", *delimiter)))
        return error_set(error, SAYSO_ERROR_USAGE,
                         "the option \"delimiter\" takes one ASCII character, not \"%s\"",
                         delimiter);
    if (setup->format && !find_format(slice_of(setup->format)) &&
        !find_nist_format(setup->format) && !find_timed_format(slice_of(setup->format)))
        return error_set(
            error, SAYSO_ERROR_USAGE,
            "there is no format \"%s\"; they are text, jsonl, csv, tsv, kaldi, srt, vtt, "
            "conll, trn, stm, and for write, ctm and whisper",
            setup->format);
    charset *trial = NULL;
    sayso_status status = setup->encoding ? charset_open(setup->encoding, &trial, error) : SAYSO_OK;
    charset_close(trial);
    return status;
}

/* ---- By name ---- */

/* "tsv" for "a/b.tsv.gz". A name without a dot is its own extension, as Kaldi's "text" is. */
static slice extension_of(const char *path, bool *has_dot)
{
    slice name = slice_of(path_name(path));
    compression_of_name(&name);
    const char *dot = memrchr(name.at, '.', name.len);
    *has_dot = dot != NULL;
    return dot ? (slice){dot + 1, (size_t)(name.at + name.len - dot - 1)} : name;
}

bool records_knows_name(const char *path, bool needs_extension)
{
    bool has_dot;
    slice extension = extension_of(path, &has_dot);
    return has_dot ? find_format(extension) != NULL : !needs_extension;
}

static bool has_kaldi_name(const char *path)
{
    bool has_dot;
    return slice_equals(extension_of(path, &has_dot), slice_of("text"));
}

const record_format *records_format_by_name(const records_setup *setup, const char *path,
                                            char *delimiter)
{
    bool has_dot = true;
    slice name = setup->format ? slice_of(setup->format) : extension_of(path, &has_dot);
    const struct named_format *found = find_format(name);
    bool is_named = found && has_dot && (setup->format || found->format != &text_format);
    *delimiter = is_named ? found->delimiter : '\0';
    if (is_named)
        return found->format;
    if (find_timed_format(name) && (setup->format || (setup->keeps_times && has_dot)))
        return find_timed_format(name);
    if (setup->format)
        return find_nist_format(setup->format);
    return setup->delimiter ? &table_format : NULL;
}

/* ---- By content ---- */

static bool next_filled_line(slice *rest, slice *line)
{
    while (slice_split(rest, '\n', line))
        if ((*line = record_trim(*line)).len)
            return true;
    return false;
}

/* Takes the likeliest key of the first row that has any that usually holds text. */
static sayso_status find_json_field(record_layout *layout, const records_setup *setup, slice head,
                                    bool final, bool *wants_more, sayso_error *error)
{
    record row = {0};
    slice best = setup->field ? slice_of(setup->field) : (slice){0};
    slice first = {0};
    slice rest = head;
    if (next_filled_line(&rest, &first) &&
        (slice_equals(first, slice_of("{")) || slice_equals(first, slice_of("[")) ||
         (first.len > 1 && memcmp(first.at, "[{", 2) == 0)))
        return error_set(error, SAYSO_ERROR_FORMAT,
                         "%s is one JSON document, not JSON Lines with an object on each line; "
                         "`jq -c '%s'` converts it",
                         layout->name, *first.at == '[' ? ".[]" : ".");
    sayso_status status = SAYSO_OK;
    for (size_t line = 1; !best.at && head.len && line <= LIMIT_HEADER_LINES;) {
        record_cut(&row, layout, &head, &line);
        if (record_parse(&row, NULL) == SAYSO_ERROR_MEMORY)
            status = error_memory(error);
        size_t best_rank = SIZE_MAX;
        VEC_EACH (field, row.fields) {
            slice key = {field->name.at + 1, field->name.len - 2};
            size_t rank = name_rank(NAME_TEXT, key);
            if (rank && rank < best_rank) {
                best = key;
                best_rank = rank;
            }
        }
    }
    record_free(&row);
    *wants_more = !best.at && !final;
    if (!*wants_more)
        buf_add(&layout->text_field, best.at ? best.at : "text", best.at ? best.len : 4);
    return status;
}

static const record_format *choose_format(const record_layout *layout, const records_setup *setup,
                                          slice head, char *delimiter)
{
    const record_format *named = records_format_by_name(setup, layout->name, delimiter);
    if (setup->format)
        return named;
    if (layout->format == &text_format)
        return &text_format;
    if (setup->sheet) {
        const char *mark = setup->sheet->own_mark;
        slice first = record_trim(head);
        if (mark && memmem(head.at, head.len, mark, strlen(mark)))
            return &text_format;
        return named == &jsonl_format ||
                       (slice_starts_with(first, "{\"") && memchr(first.at, ':', first.len))
                   ? &jsonl_format
                   : &table_format;
    }
    if (!named)
        return records_sniff(setup, head, has_kaldi_name(layout->name),
                             strcmp(layout->name, "standard input") == 0);
    const record_format *shown = setup->delimiter ? NULL : records_sniff_unmistakable(head);
    return shown ? shown : named;
}

/* Without this, a file of another kind would pass for one long comment. */
static sayso_status need_cue(const record_layout *layout, slice head, bool final, bool *wants_more,
                             sayso_error *error)
{
    slice text = record_trim(head);
    if (slice_starts_with(text, "WEBVTT") ||
        subtitles_have_cue(head, layout->format == &vtt_format))
        return SAYSO_OK;
    *wants_more = !final;
    return !final || !text.len
               ? SAYSO_OK
               : error_set(error, SAYSO_ERROR_FORMAT,
                           "%s has no line of times at its start, as subtitles do; see --format",
                           layout->name);
}

sayso_status records_find_layout(record_layout *layout, const records_setup *setup, slice head,
                                 bool final, bool *wants_more, sayso_error *error)
{
    char delimiter;
    *wants_more =
        !layout->format && (setup->field || setup->sheet) && !final && !record_trim(head).len;
    if (*wants_more)
        return SAYSO_OK;
    layout->format = choose_format(layout, setup, head, &delimiter);
    if (setup->keeps_times && layout->format == &ctm_format)
        layout->format = &timed_ctm_format;
    if (setup->keeps_times && layout->format == &jsonl_format && !setup->format &&
        timed_json_starts(head))
        layout->format = &timed_json_format;
    bool is_timed = layout->format == &timed_ctm_format || layout->format == &timed_json_format;
    if (is_timed && !setup->keeps_times)
        return error_set(error, SAYSO_ERROR_USAGE,
                         "the format \"%s\" is for write alone, with no fields and no --json",
                         layout->format->name);
    if (layout->format == &table_format)
        return table_find_layout(layout, setup, delimiter, head, final, wants_more, error);
    if (layout->format == &jsonl_format)
        return find_json_field(layout, setup, head, final, wants_more, error);
    buf_clear(&layout->text_field);
    buf_add_string(&layout->text_field, setup->field ? setup->field : "text");
    return layout->format->has_marks && !is_timed ? need_cue(layout, head, final, wants_more, error)
                                                  : SAYSO_OK;
}
