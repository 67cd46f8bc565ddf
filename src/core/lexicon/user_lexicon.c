/* Reading a user's lexicon. */
#include "core/lexicon/user_lexicon.h"

#include <utf8proc.h>

#include "core/host/files.h"
#include "core/text/error.h"
#include "core/text/nfc.h"
#include "core/text/options.h"
#include "core/text/version_mark.h"

enum { FORMAT_VERSION = 1, MAX_COLUMNS = 16 };
enum { WRITTEN, SPOKEN, FLAGS, N_ROLES };
enum { MATCH_CASE = 1, ANY_CASE = 2, ONE_WAY = 4, PATTERN = 8, PROTECT = 16, VERBATIM = 32 };

typedef struct loader {
    user_lexicon *lexicon;
    user_way way;
    size_t line;
    size_t columns[N_ROLES];
    bool has_header;
    float weight; /* of the row, as is the next */
    bool is_verbatim;
    buf key, normal;
    sayso_error *error;
    nfc_unit nfc;
} loader;

#define refuse(l, problem, ...)                                                                    \
    error_set((l)->error, SAYSO_ERROR_FORMAT, "%s:%zu: " problem, (l)->lexicon->path, (l)->line,   \
              __VA_ARGS__)

size_t user_add_token(const pack *p, slice text, size_t pos, bool keep_case, buf *key)
{
    unsigned kind = 0;
    for (size_t start = pos, next = pos; pos < text.len; pos = next) {
        int32_t c = pack_fold_char(p, utf8_next(text.at, &next));
        unsigned this_kind = c == ' ' ? ' ' : pack_char_flags(p, c) & PACK_CHAR_WORD;
        if (pos > start && (!kind || this_kind != kind))
            break;
        if (c < 0x80 && (pos == start || kind != ' '))
            buf_add_byte(key, (char)(c | (!keep_case && c >= 'A' && c <= 'Z') << 5));
        else if (c >= 0x80)
            buf_add_char(key, keep_case ? c : utf8proc_tolower(c));
        kind = this_kind;
    }
    return pos;
}

static pack_range store(user_lexicon *lexicon, slice text)
{
    pack_range range = {(uint32_t)lexicon->texts.len, (uint32_t)text.len};
    buf_add(&lexicon->texts, text.at, text.len);
    return range;
}

/* Rows stay in order, but one that matches case goes first, and then a lighter one. */
static bool goes_before(const user_phrase *later, const user_phrase *earlier)
{
    return later->matches_case != earlier->matches_case ? later->matches_case
                                                        : later->weight < earlier->weight;
}

static sayso_status add_phrase(loader *l, slice from, slice to, bool matches_case)
{
    user_lexicon *lexicon = l->lexicon;
    user_index *index = &lexicon->index;
    uint32_t key = 0;
    l->key.len = 0;
    for (size_t pos = 0; pos < from.len;) {
        bool is_first = !pos;
        pos = user_add_token(lexicon->pack, from, pos, false, &l->key);
        key = key_set_add(&index->keys, l->key.at, l->key.len);
        if (l->key.failed || index->keys.failed ||
            (key == index->first_phrases.n && !VEC_PUSH(index->first_phrases, 0)))
            return error_memory(l->error);
        uint32_t hash = pack_hash_word(l->key.at, l->key.len, USER_HEAD_BITS);
        index->heads[user_filter_word(hash)] |= is_first ? user_filter_bits(hash) : 0;
    }
    l->key.len = 0;
    for (size_t pos = 0; matches_case && pos < from.len;)
        pos = user_add_token(lexicon->pack, from, pos, true, &l->key);
    user_phrase phrase = {
        store(lexicon, buf_slice(&l->key)), {0, 0}, 0, l->weight, matches_case, l->is_verbatim};
    phrase.to = store(lexicon, to);
    if (!VEC_RESERVE(lexicon->phrases, lexicon->phrases.n + 1))
        return error_memory(l->error);

    uint32_t *link = &index->first_phrases.at[key];
    for (size_t n = 0; *link && !goes_before(&phrase, &lexicon->phrases.at[*link - 1]); n++) {
        if (l->way == USER_WRITING)
            return SAYSO_OK; /* the first row with these words says how to write them */
        if (n + 1 == LIMIT_LEXICON_READINGS)
            return refuse(l, "a phrase has at most %d rows", LIMIT_LEXICON_READINGS);
        link = &lexicon->phrases.at[*link - 1].next;
    }
    phrase.next = *link;
    lexicon->phrases.at[lexicon->phrases.n++] = phrase;
    *link = (uint32_t)lexicon->phrases.n;
    return SAYSO_OK;
}

static sayso_status check_replacement(loader *l, const pcre2_code *code, slice text)
{
    uint32_t n_groups;
    uint32_t behind;
    pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &n_groups);
    pcre2_pattern_info(code, PCRE2_INFO_MAXLOOKBEHIND, &behind);
    if (behind > LIMIT_REACH_BYTES / 4)
        return refuse(l, "a pattern can look behind at most %d characters", LIMIT_REACH_BYTES / 4);
    for (size_t i = 0; i < text.len; i++) {
        if (text.at[i] != '$')
            continue;
        unsigned next = ++i < text.len ? (unsigned char)text.at[i] : 0;
        if (next != '$' && (next - '0' > 9 || next - '0' > n_groups))
            return refuse(l, "after $ expected another $, or a group's number from 0 to %u",
                          n_groups < 9 ? n_groups : 9);
    }
    return SAYSO_OK;
}

/* What these match depends on where a search starts and ends, and so on how a stream is cut. */
static const char *unsteady_part(slice source)
{
    static const char *const parts[] = {
        "\\A", "\\G", "\\Z", "\\z", "(*SKIP", "(*COMMIT", "(*NOTEMPTY_ATSTART"};
    for (size_t pos = 0; pos < source.len; pos += source.at[pos] == '\\' ? 2 : 1)
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            if (slice_starts_with((slice){source.at + pos, source.len - pos}, parts[i]))
                return parts[i];
    return NULL;
}

static sayso_status add_pattern(loader *l, slice source, slice replacement, unsigned flags)
{
    user_lexicon *lexicon = l->lexicon;
    if (lexicon->patterns.n == LIMIT_LEXICON_PATTERNS)
        return refuse(l, "a lexicon has at most %d patterns", LIMIT_LEXICON_PATTERNS);
    const char *part = unsteady_part(source);
    if (part)
        return refuse(l, "a pattern cannot hold %s%s", part,
                      *part == '(' ? ")" : "; ^ and $ are the ends of a line");
    if (!VEC_RESERVE(lexicon->patterns, lexicon->patterns.n + 1))
        return error_memory(l->error);
    int cause;
    PCRE2_SIZE offset;
    uint32_t options = PCRE2_UTF | PCRE2_UCP | PCRE2_MULTILINE | PCRE2_USE_OFFSET_LIMIT |
                       PCRE2_NEVER_BACKSLASH_C | (flags & ANY_CASE ? PCRE2_CASELESS : 0);
    /* What ends a line is otherwise chosen when PCRE2 is built. */
    pcre2_compile_context *context = pcre2_compile_context_create(NULL);
    if (!context)
        return error_memory(l->error);
    pcre2_set_newline(context, PCRE2_NEWLINE_ANYCRLF);
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)source.at, source.len, options, &cause, &offset, context);
    pcre2_compile_context_free(context);
    if (!code) {
        PCRE2_UCHAR message[256];
        pcre2_get_error_message(cause, message, sizeof message);
        return cause == PCRE2_ERROR_HEAP_FAILED
                   ? error_memory(l->error)
                   : refuse(l, "%s, at byte %zu of the pattern", message, offset + 1);
    }
    sayso_status status = check_replacement(l, code, replacement);
    if (status != SAYSO_OK || (l->way == USER_WRITING && !(flags & PROTECT))) {
        pcre2_code_free(code);
        return status;
    }
    (void)pcre2_jit_compile(code, PCRE2_JIT_COMPLETE | PCRE2_JIT_PARTIAL_HARD);
    lexicon->patterns.at[lexicon->patterns.n++] =
        (user_pattern){code, store(lexicon, replacement), flags & PROTECT, l->is_verbatim, l->line};
    return SAYSO_OK;
}

static bool is_word(slice text, const char *word)
{
    return slice_equals_any_case(text, slice_of(word));
}

/* "-0.01". strtod() would follow the locale. */
static bool read_weight(slice word, float *weight)
{
    bool is_negative = slice_starts_with(word, "-");
    float value = 0;
    float scale = 0;
    for (size_t i = is_negative; i < word.len; i++) {
        if (word.at[i] == '.' && scale == 0)
            scale = 1;
        else if (!byte_is_digit(word.at[i]))
            return false;
        else
            value = value * 10 + (float)(word.at[i] - '0'), scale *= 10;
    }
    if (!word.len || !byte_is_digit(word.at[word.len - 1]))
        return false;
    *weight = (is_negative ? -value : value) / (scale > 0 ? scale : 1);
    return true;
}

static sayso_status read_flags(loader *l, slice text, unsigned *flags)
{
    static const char *const names[] = {"match-case", "any-case", "one-way",
                                        "pattern",    "protect",  "verbatim"};
    for (size_t start = 0, end = 0; start < text.len; start = ++end) {
        while (end < text.len && !strchr(" ,\t", text.at[end]))
            end++;
        slice word = {text.at + start, end - start};
        if (read_weight(word, &l->weight))
            continue;
        size_t i = 0;
        while (i < COUNT_OF(names) && !is_word(word, names[i]))
            i++;
        if (i == COUNT_OF(names) && word.len)
            return refuse(l,
                          "expected the flags match-case, any-case, one-way, pattern, protect or "
                          "verbatim, or a weight, but found \"%.*s\"",
                          (int)word.len, word.at);
        *flags |= word.len ? 1U << i : 0;
    }
    return SAYSO_OK;
}

/* A spreadsheet puts quotes round a cell that has one, and doubles those inside. */
static slice take_cell(char **rest)
{
    char *cell = *rest;
    size_t len = strcspn(cell, "\t");
    *rest += len + (cell[len] == '\t');
    if (len < 2 || cell[0] != '"' || cell[len - 1] != '"')
        return slice_trim((slice){cell, len});
    size_t n = 0;
    for (size_t i = 1; i < len - 1; i += cell[i] == '"' && cell[i + 1] == '"' ? 2 : 1)
        cell[n++] = cell[i];
    return slice_trim((slice){cell, n});
}

static bool has_capital(slice text)
{
    for (size_t pos = 0; pos < text.len;) {
        int32_t c = utf8_next(text.at, &pos);
        if (c < 0x80 ? c >= 'A' && c <= 'Z' : utf8proc_tolower(c) != c)
            return true;
    }
    return false;
}

/* A header may put the columns in any order, and add others, such as notes. */
static bool read_header(loader *l, const slice *cells)
{
    static const char *const names[N_ROLES] = {"written", "spoken", "flags"};
    size_t columns[N_ROLES] = {0};
    for (size_t role = 0; role < N_ROLES; role++)
        while (columns[role] < MAX_COLUMNS && !is_word(cells[columns[role]], names[role]))
            columns[role]++;
    if (columns[WRITTEN] == MAX_COLUMNS || columns[SPOKEN] == MAX_COLUMNS)
        return false;
    /* A third column that has no name holds the flags all the same. */
    if (columns[FLAGS] == MAX_COLUMNS && !cells[FLAGS].len)
        columns[FLAGS] = FLAGS;
    memcpy(l->columns, columns, sizeof columns);
    l->has_header = true;
    return true;
}

static sayso_status check_markup(loader *l, slice form)
{
    const char *fault;
    if (!user_check_xml(form, &fault))
        return error_memory(l->error);
    return fault ? refuse(l, "in SSML a verbatim form must be well-formed XML: %s", fault)
                 : SAYSO_OK;
}

static sayso_status read_row(loader *l, char *row)
{
    if (version_mark_read(slice_of(row), "lexicon") > FORMAT_VERSION)
        return refuse(l, "this version of sayso reads lexicons of format %d", FORMAT_VERSION);
    slice cells[MAX_COLUMNS + 1] = {{0}}; /* the last stands for a column that is not there */
    size_t n_filled = 0;
    const char *last_tab = strrchr(row, '\t');
    bool ends_in_cell = last_tab && last_tab[1] == '"' && last_tab[2] && !strchr(last_tab + 2, '"');
    for (size_t i = 0; i < MAX_COLUMNS; i++)
        n_filled += (cells[i] = take_cell(&row)).len > 0;
    cells[MAX_COLUMNS] = slice_of("");
    if (!n_filled || (n_filled == 1 && cells[0].len && *cells[0].at == '#') ||
        read_header(l, cells))
        return SAYSO_OK;
    slice written = cells[l->columns[WRITTEN]];
    slice spoken = cells[l->columns[SPOKEN]];
    if (ends_in_cell)
        return refuse(l, "%s", "a quote is not closed; a cell cannot hold a line break");
    if (!last_tab || !written.len)
        return refuse(l, "%s", "expected the written form, a tab, and the spoken form");
    unsigned flags = 0;
    l->weight = 0;
    sayso_status status = read_flags(l, cells[l->columns[FLAGS]], &flags);
    for (size_t i = N_ROLES; !l->has_header && status == SAYSO_OK && i < MAX_COLUMNS; i++)
        status = read_flags(l, cells[i], &flags);
    l->is_verbatim = flags & VERBATIM;
    if (status == SAYSO_OK && l->is_verbatim && l->lexicon->is_for_ssml)
        status = check_markup(l, spoken);
    if (status != SAYSO_OK)
        return status;
    if (flags & PROTECT && spoken.len)
        return refuse(l, "%s", "what is protected stays as it is, so its second column is empty");
    if (flags & (PATTERN | PROTECT))
        return add_pattern(l, written, spoken, flags);
    if (written.len > LIMIT_SPAN_BYTES || spoken.len > LIMIT_SPAN_BYTES)
        return refuse(l, "a phrase has at most %d bytes", LIMIT_SPAN_BYTES);

    bool matches_case = flags & MATCH_CASE || (!(flags & ANY_CASE) && has_capital(written));
    if (l->way == USER_SPEAKING)
        return add_phrase(l, written, spoken, matches_case);
    return flags & (ONE_WAY | VERBATIM) || !spoken.len ? SAYSO_OK
                                                       : add_phrase(l, spoken, written, false);
}

/* Text is in NFC by the time a lexicon sees it, so the lexicon must be too. */
static sayso_status read_line(void *context, slice line)
{
    loader *l = context;
    l->line++;
    l->lexicon->checksum = l->lexicon->checksum * 31 + slice_hash(line);
    if (memchr(line.at, '\0', line.len))
        return refuse(l, "%s", "expected text, but found a NUL byte");
    size_t n_ascii = 0;
    while (n_ascii < line.len && (unsigned char)line.at[n_ascii] < 0x80)
        n_ascii++;
    l->normal.len = 0;
    if (n_ascii < line.len)
        nfc_add_text(&l->nfc, line, &l->normal);
    else
        buf_add(&l->normal, line.at, line.len);
    buf_add_byte(&l->normal, '\0');
    if (l->normal.failed)
        return error_memory(l->error);
    if (l->lexicon->texts.len > LIMIT_LEXICON_BYTES)
        return refuse(l, "a lexicon holds at most %d MB", LIMIT_LEXICON_BYTES >> 20);
    return read_row(l, l->normal.at);
}

sayso_status user_lexicon_open(const sayso_options *options, const char *path, const pack *p,
                               user_way way, user_lexicon **out, sayso_error *error)
{
    user_lexicon *lexicon = *out = mem_new(1, sizeof *lexicon);
    if (!lexicon || !(lexicon->path = mem_string(path)) ||
        !(lexicon->index.heads = mem_new(USER_FILTER_WORDS, sizeof(uint64_t))))
        return error_memory(error);
    lexicon->pack = p;
    lexicon->is_for_ssml = options_is(options, "markup", "ssml");
    loader l = {
        .lexicon = lexicon, .way = way, .columns = {WRITTEN, SPOKEN, FLAGS}, .error = error};
    sayso_status status = file_read_lexicon(options, path, read_line, &l, error);
    if (status == SAYSO_OK && (lexicon->texts.failed || l.key.failed))
        status = error_memory(error);
    buf_free(&l.key);
    buf_free(&l.normal);
    nfc_free(&l.nfc);
    return status;
}

void user_lexicon_free(user_lexicon *lexicon)
{
    if (!lexicon)
        return;
    key_set_free(&lexicon->index.keys);
    VEC_FREE(lexicon->index.first_phrases);
    mem_free(lexicon->index.heads);
    VEC_EACH (pattern, lexicon->patterns)
        pcre2_code_free(pattern->code);
    VEC_FREE(lexicon->patterns);
    VEC_FREE(lexicon->phrases);
    buf_free(&lexicon->texts);
    mem_free(lexicon->path);
    mem_free(lexicon);
}
