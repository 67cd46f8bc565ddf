/* Telling a file's format from the options, its name or its first lines. */
#include "core/text/error.h"
#include "core/text/limit.h"
#include "core/text/options.h"
#include "toolkit/formats/table.h"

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
        if (record_names_match(slice_of(formats[i].name), name))
            return &formats[i];
    return NULL;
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
    if (setup->format && !find_format(slice_of(setup->format)))
        return error_set(
            error, SAYSO_ERROR_USAGE,
            "there is no format \"%s\"; they are text, jsonl, csv, tsv, kaldi, srt, vtt, conll",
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
    const char *slash = strrchr(path, '/');
    slice name = slice_of(slash ? slash + 1 : path);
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
    const struct named_format *found =
        find_format(setup->format ? slice_of(setup->format) : extension_of(path, &has_dot));
    bool is_named = found && has_dot && (setup->format || found->format != &text_format);
    *delimiter = is_named ? found->delimiter : '\0';
    if (is_named)
        return found->format;
    if (setup->delimiter)
        return &table_format;
    return setup->sniffs || has_kaldi_name(path) ? NULL : &text_format;
}

/* ---- By content ---- */

static bool next_filled_line(slice *rest, slice *line)
{
    while (slice_split(rest, '\n', line))
        if ((*line = record_trim(*line)).len)
            return true;
    return false;
}

static bool is_gap(slice line, size_t pos)
{
    return line.at[pos] == ' ' || line.at[pos] == '\t' ||
           (pos + 1 < line.len && memcmp(line.at + pos, "\u00A0", 2) == 0);
}

/* "utt_7" and "1089-134686-0000" are ids anywhere; "17" and "a_b" only in a file called `text`. */
static bool starts_with_id(slice line, bool is_expected, bool *has_words)
{
    size_t len = 0;
    size_t n_digits = 0;
    size_t n_joints = 0;
    for (; len < line.len && !is_gap(line, len); len++) {
        char byte = line.at[len];
        bool is_digit = byte >= '0' && byte <= '9';
        bool is_joint = byte == '_' || byte == '-' || byte == '.';
        if (!is_digit && !is_joint && ((byte | 0x20) < 'a' || (byte | 0x20) > 'z'))
            return false;
        n_digits += is_digit;
        n_joints += is_joint;
    }
    *has_words |= len < line.len;
    if (!len || line.at[len - 1] == '.')
        return false;
    if (is_expected)
        return n_digits || memchr(line.at, '_', len);
    return n_digits && (*line.at > '9' || (n_joints && len > strlen("2024-01-31")));
}

static bool looks_like_kaldi(slice head, bool is_expected)
{
    size_t n = 0;
    bool has_words = false;
    for (slice line; n < LIMIT_HEADER_LINES && next_filled_line(&head, &line); n++)
        if (!starts_with_id(line, is_expected, &has_words))
            return false;
    return has_words && (is_expected || n > 1);
}

static const record_format *sniff(const records_setup *setup, const char *path, slice head)
{
    slice rest = head;
    slice first;
    slice second;
    if (!next_filled_line(&rest, &first))
        return &text_format;
    if (has_kaldi_name(path) && looks_like_kaldi(head, true))
        return &kaldi_format;
    if (!setup->sniffs)
        return &text_format;
    slice inside = record_trim((slice){first.at + 1, first.len - 1});
    if (*first.at == '{' && inside.len && *inside.at == '"' && memchr(first.at, ':', first.len))
        return &jsonl_format;
    if (first.len >= 6 && memcmp(first.at, "WEBVTT", 6) == 0)
        return &vtt_format;
    if (*first.at >= '0' && *first.at <= '9' && next_filled_line(&rest, &second) &&
        memchr(second.at, ':', second.len) && memmem(second.at, second.len, " --> ", 5))
        return &srt_format;
    if (setup->field || setup->header == CHOICE_YES || table_looks_like_header(first))
        return &table_format;
    /* The first lines of a pipe are whatever has arrived, which is too little to go by. */
    return strcmp(path, "standard input") != 0 && looks_like_kaldi(head, false) ? &kaldi_format
                                                                                : &text_format;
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
            size_t rank = record_rank_as_text(key);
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

sayso_status records_find_layout(record_layout *layout, const records_setup *setup, slice head,
                                 bool final, bool *wants_more, sayso_error *error)
{
    char delimiter;
    layout->format = records_format_by_name(setup, layout->name, &delimiter);
    *wants_more = !layout->format && setup->field && !final && !record_trim(head).len;
    if (*wants_more)
        return SAYSO_OK;
    if (!layout->format)
        layout->format = sniff(setup, layout->name, head);
    if (layout->format == &table_format)
        return table_find_layout(layout, setup, delimiter, head, final, wants_more, error);
    if (layout->format == &jsonl_format)
        return find_json_field(layout, setup, head, final, wants_more, error);
    buf_add_string(&layout->text_field, setup->field ? setup->field : "text");
    return SAYSO_OK;
}
