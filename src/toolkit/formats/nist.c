/* NIST's formats as rows with a field of text. transcript/ reads their times and choices. */
#include "toolkit/formats/nist.h"

#include <math.h>

#include "core/text/error.h"

slice nist_next_field(slice *rest)
{
    *rest = record_trim(*rest);
    slice field = {rest->at, 0};
    while (field.len < rest->len && field.at[field.len] != ' ' && field.at[field.len] != '\t')
        field.len++;
    *rest = (slice){rest->at + field.len, rest->len - field.len};
    return field;
}

static bool take_byte(slice *text, const char *bytes)
{
    if (!text->len || !*text->at || !strchr(bytes, *text->at))
        return false;
    *text = (slice){text->at + 1, text->len - 1};
    return true;
}

static double take_sign(slice *text)
{
    return take_byte(text, "-") ? -1 : (take_byte(text, "+"), 1);
}

/* Appends digits to a number, and counts them. */
static size_t take_digits(slice *text, double *number)
{
    size_t n = slice_count_digits(*text);
    for (size_t i = 0; i < n; i++)
        *number = *number * 10 + (text->at[i] - '0');
    *text = (slice){text->at + n, text->len - n};
    return n;
}

bool nist_read_seconds(slice text, double *seconds)
{
    double digits = 0;
    double exponent = 0;
    double sign = take_sign(&text);
    size_t n_whole = take_digits(&text, &digits);
    size_t n_places = take_byte(&text, ".,") ? take_digits(&text, &digits) : 0;
    if (take_byte(&text, "eE")) {
        double exponent_sign = take_sign(&text);
        if (!take_digits(&text, &exponent))
            return false;
        exponent *= exponent_sign;
    }
    *seconds = sign * digits / pow(10, (double)n_places - exponent);
    return n_whole + n_places && !text.len && isfinite(*seconds);
}

bool nist_split_trn(slice line, slice *text, slice *id)
{
    const char *open = memrchr(line.at, '(', line.len);
    if (!open || line.at[line.len - 1] != ')')
        return false;
    size_t len = (size_t)(open - line.at);
    *text = record_trim((slice){line.at, len});
    *id = record_trim((slice){open + 1, line.len - len - 2});
    /* Sphinx puts its score after the id. */
    slice score = *id;
    slice first = nist_next_field(&score);
    if (slice_starts_with(score, " -") && nist_read_seconds(record_trim(score), &(double){0}))
        *id = first;
    return true;
}

slice nist_stm_text(slice after_times)
{
    slice rest = after_times;
    slice labels = nist_next_field(&rest);
    bool has_labels = labels.len && *labels.at == '<' && labels.at[labels.len - 1] == '>';
    return record_trim(has_labels ? rest : after_times);
}

bool nist_is_ignored(slice text)
{
    return names_match(text, slice_of("ignore_time_segment_in_scoring"));
}

static sayso_status parse_trn(record *r, sayso_error *error)
{
    slice text;
    slice id;
    slice line = record_trim(r->body);
    if (!(r->is_row = !nist_is_comment(line)))
        return SAYSO_OK;
    if (!nist_split_trn(line, &text, &id))
        return error_set(error, SAYSO_ERROR_FORMAT, NIST_TRN_FAULT);
    sayso_status status = record_add_field(r, slice_of("id"), id, error);
    return status == SAYSO_OK ? record_add_field(r, slice_of("text"), text, error) : status;
}

static sayso_status parse_stm(record *r, sayso_error *error)
{
    slice line = record_trim(r->body);
    if (!(r->is_row = !nist_is_comment(line)))
        return SAYSO_OK;
    double seconds;
    for (size_t i = 0; i < 5; i++)
        if (!nist_read_seconds(nist_next_field(&line), &seconds) && i >= 3)
            return error_set(error, SAYSO_ERROR_FORMAT, NIST_STM_FAULT);
    slice text = nist_stm_text(line);
    r->is_row = !nist_is_ignored(text);
    return record_add_field(r, slice_of("text"), text, error);
}

/* It is enough to know these two: layout_check() keeps every step away from them. */
static sayso_status parse_word(record *r, sayso_error *error)
{
    return record_add_field(r, slice_of("text"), r->body, error);
}

const record_format trn_format = {.name = "trn", .parse = parse_trn};
const record_format stm_format = {.name = "stm", .parse = parse_stm};
const record_format ctm_format = {.name = "ctm", .parse = parse_word};
const record_format nlp_format = {.name = "nlp", .parse = parse_word};
