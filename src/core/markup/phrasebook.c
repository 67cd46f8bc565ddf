/* Finding a row of a language's markup.tsv, and filling in its phrase. */
#include "core/markup/phrasebook.h"

#include "core/host/files.h"
#include "core/text/error.h"
#include "core/text/limit.h"

static const char signs[] = "power\t{1} ^ {2}\n"
                            "index\t{1} {2}\n"
                            "over\t{1} ÷ {2}\n"
                            "root 2\t√ {2}\n"
                            "root\t{1} √ {2}\n"
                            "group\t({1})\n"
                            "set\t({1})\n"
                            "long-operand\t({1})\n"
                            "apply\t{1} ({2})\n"
                            "base\t{1} {2}\n"
                            "bounds\t{1} ({2}, {3})\n"
                            "bound\t{1} ({2})\n"
                            "unbounded\t{1}\n"
                            "limit\t{1} ({2})\n"
                            "choose\tC({1}, {2})\n"
                            "absolute\t|{1}|\n"
                            "norm\t‖{1}‖\n"
                            "floor\t⌊{1}⌋\n"
                            "ceiling\t⌈{1}⌉\n"
                            "factorial\t{1}!\n"
                            "hours\t{1} h\n"
                            "minutes\t{1} min\n"
                            "seconds\t{1} s\n"
                            "milliseconds\t{1} ms\n"
                            "and\t{1} {2}\n";

static bool is_too_long(slice bytes, const void *context)
{
    (void)context;
    return bytes.len > LIMIT_PHRASEBOOK_BYTES;
}

static sayso_status read_own(buf *own, const sayso_options *options, const char *path,
                             sayso_error *error)
{
    sayso_status status = file_read_bytes(options, path, is_too_long, NULL, own, error);
    if (status != SAYSO_OK)
        return status;
    if (is_too_long(buf_slice(own), NULL))
        return error_set(error, SAYSO_ERROR_LIMIT, "%s: it is over %d bytes long", path,
                         LIMIT_PHRASEBOOK_BYTES);
    if (slice_starts_with(buf_slice(own), "\xEF\xBB\xBF"))
        buf_drop_front(own, 3);
    slice rest = buf_slice(own);
    slice row;
    for (size_t n = 1; slice_split(&rest, '\n', &row); n++) {
        if (utf8_valid_prefix(row) < row.len)
            return error_set(error, SAYSO_ERROR_ENCODING, "%s:%zu: it is not UTF-8", path, n);
        if (row.len > 1 && *row.at != '#' && !memchr(row.at, '\t', row.len))
            return error_set(error, SAYSO_ERROR_FORMAT,
                             "%s:%zu: expected a key, a tab and a phrase", path, n);
    }
    return SAYSO_OK;
}

sayso_status phrasebook_open(phrasebook *book, const sayso_options *options, const pack *grammar,
                             sayso_error *error)
{
    const char *tag = pack_string(grammar, grammar->info->tag);
    const char *asked = sayso_options_get(options, "lang");
    const char *builtin = host_markup_words(tag);
    book->builtin = slice_of(builtin ? builtin : "");
    book->formats = cldr_formats_of(tag);
    buf path = {0};
    sayso_status status = SAYSO_OK;
    if (pack_serves(grammar, asked))
        status = pack_find_own(options, asked, ".markup", NULL, &path, error);
    if (status == SAYSO_OK && !path.len)
        status = pack_find_own(options, tag, ".markup", NULL, &path, error);
    if (status == SAYSO_OK && path.len)
        status = read_own(&book->own, options, buf_string(&path), error);
    buf_free(&path);
    return status;
}

void phrasebook_close(phrasebook *book)
{
    buf_free(&book->own);
    *book = (phrasebook){0};
}

static bool lists(slice values, slice value)
{
    for (slice one; value.len && slice_split(&values, ' ', &one);)
        if (slice_equals(one, value))
            return true;
    return false;
}

static slice find_row(slice rows, const char *key, slice value)
{
    slice general = {0};
    size_t key_len = strlen(key);
    for (slice row; slice_split(&rows, '\n', &row);) {
        if (row.len <= key_len || *row.at != *key || memcmp(row.at, key, key_len) != 0)
            continue;
        slice phrase = {row.at + key_len, row.len - key_len - (row.at[row.len - 1] == '\r')};
        slice values;
        slice_split(&phrase, '\t', &values);
        if (!values.len && !general.at)
            general = phrase;
        else if (values.len && *values.at == ' ' && lists(values, value))
            return phrase;
    }
    return general;
}

slice phrase_for(const phrasebook *book, const char *key, slice value)
{
    slice phrase = find_row(buf_slice(&book->own), key, value);
    if (!phrase.at)
        phrase = find_row(book->builtin, key, value);
    return phrase.at ? phrase : find_row((slice){signs, sizeof signs - 1}, key, value);
}

void phrase_fill(buf *text, slice phrase, const size_t *starts, size_t n_arguments)
{
    size_t end = text->len;
    if (text->failed || !buf_reserve(text, 1 + phrase.len + end - starts[0]))
        return;
    buf_add_byte(text, ' ');
    unsigned used = 0; /* each goes in once, so that nesting cannot double the text */
    for (size_t i = 0; i < phrase.len; i++) {
        bool is_slot = phrase.at[i] == '{' && i + 2 < phrase.len &&
                       byte_is_digit(phrase.at[i + 1]) && phrase.at[i + 2] == '}';
        if (!is_slot) {
            buf_add_byte(text, phrase.at[i]);
            continue;
        }
        size_t n = (size_t)(phrase.at[i + 1] - '1');
        i += 2;
        if (n >= n_arguments || used >> n & 1)
            continue;
        used |= 1U << n;
        size_t stop = n + 1 < n_arguments ? starts[n + 1] : end;
        slice argument = slice_trim((slice){text->at + starts[n], stop - starts[n]});
        buf_add(text, argument.at, argument.len);
    }
    memmove(text->at + starts[0], text->at + end, text->len - end);
    text->len -= end - starts[0];
}

void phrase_add(buf *text, slice phrase, slice argument)
{
    size_t start = text->len;
    buf_add(text, argument.at, argument.len);
    phrase_fill(text, phrase, &start, 1);
}
