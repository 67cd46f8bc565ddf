/* Telling a file's format from its first lines. A format is taken only on evidence that running
 * text does not give. */
#include "core/text/limit.h"
#include "toolkit/formats/json_scan.h"
#include "toolkit/formats/nist.h"
#include "toolkit/formats/subtitles.h"
#include "toolkit/formats/table.h"

/* The first lines that are not blank, trimmed. */
typedef struct sample {
    slice lines[LIMIT_HEADER_LINES];
    size_t n;
} sample;

static sample take_sample(slice head, bool skips_comments)
{
    sample s = {0};
    for (slice line; s.n < LIMIT_HEADER_LINES && slice_split(&head, '\n', &line);)
        if ((line = record_trim(line)).len && !(skips_comments && nist_is_comment(line)))
            s.lines[s.n++] = line;
    return s;
}

static size_t count_byte(slice text, char byte)
{
    size_t n = 0;
    for (size_t i = 0; i < text.len; i++)
        n += text.at[i] == byte;
    return n;
}

static bool are_distinct(const slice *tokens, size_t n)
{
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++)
            if (slice_equals(tokens[i], tokens[j]))
                return false;
    return true;
}

/* Whether tokens, one from each line, are ids. A few odd ones among clear ones do no harm, but
 * those that could be words must all differ. */
static bool are_ids(const slice *tokens, size_t n, id_evidence least)
{
    size_t n_clear = 0;
    size_t n_enough = 0;
    for (size_t i = 0; i < n; i++) {
        id_evidence evidence = id_evidence_of(tokens[i]);
        n_clear += evidence == ID_CLEAR;
        n_enough += evidence >= least;
    }
    return n && (n_clear * 5 >= n * 4 || (n > 1 && n_enough == n && are_distinct(tokens, n)));
}

/* ---- JSON and subtitles ---- */

static bool starts_object(slice line)
{
    if (!line.len || *line.at != '{')
        return false;
    slice inside = record_trim((slice){line.at + 1, line.len - 1});
    return inside.len && *inside.at == '"' && memchr(line.at, ':', line.len);
}

/* Whether it is one whole object, with a key that usually holds text. */
static bool is_row_of_json(slice line)
{
    bool has_text = false;
    json_walk walk = json_walk_into(line);
    for (slice key, value; walk.closer == '}' && json_walk_next(&walk, &key, &value);)
        has_text |= name_rank(NAME_TEXT, (slice){key.at + 1, key.len - 2}) > 0;
    return has_text && !walk.failed && walk.at == walk.end;
}

static bool starts_document(const sample *s)
{
    slice first = s->lines[0];
    if (first.len > 1)
        return *first.at == '[' && starts_object((slice){first.at + 1, first.len - 1});
    return s->n > 1 &&
           (*first.at == '{' ? *s->lines[1].at == '"' : *first.at == '[' && *s->lines[1].at == '{');
}

static const record_format *sniff_unmistakable(const sample *s)
{
    if (!s->n)
        return NULL;
    slice first = s->lines[0];
    if (is_row_of_json(first) && (s->n == 1 || starts_object(s->lines[1])))
        return &jsonl_format;
    if (slice_starts_with(first, "WEBVTT") && (first.len == 6 || strchr(" \t", first.at[6])))
        return &vtt_format;
    slice times = s->lines[s->n > 1 && slice_count_digits(first) == first.len];
    return subtitles_read_times(times, false, NULL) && memchr(times.at, ',', times.len)
               ? &srt_format
               : NULL;
}

const record_format *records_sniff_unmistakable(slice head)
{
    sample s = take_sample(head, false);
    return sniff_unmistakable(&s);
}

/* ---- NIST's formats ---- */

static bool looks_like_trn(const sample *s, const records_setup *setup)
{
    slice ids[LIMIT_HEADER_LINES];
    for (size_t i = 0; i < s->n; i++) {
        slice text;
        if (!nist_split_trn(s->lines[i], &text, &ids[i]))
            return false;
    }
    if (!setup->is_transcript)
        return s->n > 1 && are_ids(ids, s->n, ID_LIKELY);
    return are_ids(ids, s->n, ID_POSSIBLE) || (s->n == 1 && id_evidence_of(*ids) == ID_LIKELY);
}

/* "utt1 4 0 7 9" is neither an stm's line nor a ctm's, but a string of digits. */
static const record_format *sniff_timed(const sample *s)
{
    enum { MAX_CHANNEL_BYTES = 2, MAX_CTM_FIELDS = 8 };
    bool is_stm = s->n > 0;
    bool is_ctm = s->n > 0;
    bool has_more_than_digits = false;
    for (size_t i = 0; i < s->n; i++) {
        slice rest = s->lines[i];
        slice fields[MAX_CTM_FIELDS + 1];
        double seconds[MAX_CTM_FIELDS + 1];
        bool is_time[MAX_CTM_FIELDS + 1];
        for (size_t j = 0; j <= MAX_CTM_FIELDS; j++)
            is_time[j] = nist_read_seconds(fields[j] = nist_next_field(&rest), &seconds[j]);
        bool has_point = memchr(fields[3].at, '.', fields[3].len) != NULL;
        bool is_short = fields[1].len <= MAX_CHANNEL_BYTES;
        is_stm &= is_time[3] && is_time[4] && seconds[3] <= seconds[4] &&
                  (fields[1].len == 1 || (has_point && s->n > 1)) &&
                  !(is_time[2] && memchr(fields[2].at, '.', fields[2].len));
        is_ctm &= is_short && fields[4].len && !fields[MAX_CTM_FIELDS].len &&
                  (!fields[5].len || is_time[5] || names_match(fields[5], slice_of("NA"))) &&
                  ((is_time[2] && is_time[3]) || slice_starts_with(fields[4], "<ALT"));
        has_more_than_digits |= has_point || !is_time[2] || !is_time[4];
    }
    return !has_more_than_digits ? NULL : is_stm ? &stm_format : is_ctm ? &ctm_format : NULL;
}

/* ---- Tables and Kaldi's text ---- */

static slice unquoted(slice cell)
{
    cell = record_trim(cell);
    return cell.len > 1 && *cell.at == '"' && cell.at[cell.len - 1] == '"'
               ? (slice){cell.at + 1, cell.len - 2}
               : cell;
}

/* "id,text" is a header, and "Yes, text" is none. Below a title it takes two known names. */
static bool looks_like_header(slice line, char delimiter, bool is_first)
{
    size_t n_cells = 0;
    size_t n_known = 0;
    bool has_text = false;
    bool has_prose = false;
    bool is_spaced = false;
    for (slice cell; slice_split(&line, delimiter, &cell); n_cells++) {
        slice name = unquoted(cell);
        bool is_known = name_is_known(name);
        n_known += is_known;
        is_spaced |= delimiter != '\t' && slice_starts_with(cell, " ");
        has_text |=
            is_known && name_may_hold_text(name) &&
            name_kinds(name) & (1 << NAME_TEXT | 1 << NAME_REFERENCE | 1 << NAME_HYPOTHESIS);
        has_prose |= !is_known && (delimiter == '\t' ? name.len && !name_is_plausible(name)
                                                     : memchr(cell.at, ' ', cell.len) != NULL);
    }
    return n_cells > 1 && has_text && !has_prose && (!is_spaced || n_known == n_cells) &&
           (is_first || n_known > 1);
}

static bool has_header(const sample *s, const records_setup *setup)
{
    enum { MAX_TITLES = 3 };
    for (size_t i = 0; i < s->n && i <= MAX_TITLES; i++)
        for (const char *d = TABLE_DELIMITERS; *d; d++)
            if (((setup->sniffs && !i) || (i + 1 < s->n && count_byte(s->lines[i + 1], *d))) &&
                looks_like_header(s->lines[i], *d, !i))
                return true;
    return false;
}

/* Whether the lines are ids with cells after them, perhaps under a header of any names. */
static bool has_rows(const sample *s, const records_setup *setup, char delimiter)
{
    slice ids[LIMIT_HEADER_LINES];
    size_t n_split = 0;
    for (size_t i = 0; i < s->n; i++) {
        slice rest = s->lines[i];
        slice_split(&rest, delimiter, &ids[i]);
        ids[i] = unquoted(ids[i]);
        n_split += rest.at != NULL;
    }
    if (n_split * 2 <= s->n)
        return false;
    /* Nobody puts a tab or a bar into every sentence. */
    bool is_rare = delimiter == '\t' || delimiter == '|';
    if (setup->is_transcript && delimiter == '\t' && n_split == s->n)
        return true;
    id_evidence least = !setup->sniffs ? ID_CLEAR : is_rare ? ID_POSSIBLE : ID_LIKELY;
    return are_ids(ids, s->n, least) ||
           (s->n > 2 && name_is_plausible(*ids) && are_ids(ids + 1, s->n - 1, least));
}

static bool looks_like_kaldi(const sample *s, const records_setup *setup, bool is_expected)
{
    slice ids[LIMIT_HEADER_LINES];
    size_t n_possible = 0;
    bool has_words = false;
    bool has_header = kaldi_is_header(s->lines[0]) && !count_byte(s->lines[0], '\t');
    for (size_t i = has_header; i < s->n; i++) {
        ids[i] = kaldi_id_of(s->lines[i]);
        has_words |= ids[i].len < s->lines[i].len;
        n_possible += id_evidence_of(ids[i]) >= ID_POSSIBLE;
    }
    if (!has_words || is_expected || has_header)
        return has_words && n_possible * 5 >= (s->n - has_header) * 4;
    return (s->n > 1 || setup->is_transcript) &&
           are_ids(ids, s->n, setup->sniffs ? ID_LIKELY : ID_CLEAR);
}

/* Kaldi's text may have a tab after the id, but no second one. */
static bool has_more_columns(const sample *s)
{
    size_t n = 0;
    for (size_t i = 0; i < s->n; i++)
        n += count_byte(s->lines[i], '\t') > 1;
    return n * 2 > s->n;
}

const record_format *records_sniff(const records_setup *setup, slice head, bool has_kaldi_name,
                                   bool is_pipe)
{
    sample s = take_sample(head, false);
    const record_format *format = sniff_unmistakable(&s);
    if (format || !s.n)
        return format ? format : &text_format;
    if (has_kaldi_name && looks_like_kaldi(&s, setup, true))
        return &kaldi_format;
    if (setup->sniffs && (starts_object(s.lines[0]) || starts_document(&s)))
        return &jsonl_format;
    if (s.n > 1 && byte_is_digit(*s.lines[0].at) && subtitles_read_times(s.lines[1], false, NULL))
        return &srt_format;
    if (setup->is_transcript && slice_starts_with(s.lines[0], "token|"))
        return &nlp_format;
    if (setup->field || setup->header == CHOICE_YES || has_header(&s, setup))
        return &table_format;
    /* The first lines of a pipe are whatever has arrived, which is too little to go by. */
    if (is_pipe)
        return &text_format;
    sample rows = take_sample(head, true);
    if (looks_like_trn(&rows, setup))
        return &trn_format;
    if ((rows.n > 1 || setup->is_transcript) && (format = sniff_timed(&rows)))
        return format;
    if (!has_more_columns(&s) && looks_like_kaldi(&s, setup, false))
        return &kaldi_format;
    for (const char *d = TABLE_DELIMITERS; *d && (s.n > 1 || setup->is_transcript); d++)
        if (has_rows(&s, setup, *d))
            return &table_format;
    return &text_format;
}
