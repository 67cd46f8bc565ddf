/* Reading the file of a layered lexicon. */
#include "toolkit/parse/lexicon.h"

#include <utf8proc.h>

#include "core/text/error.h"
#include "core/text/options.h"
#include "core/text/unicode.h"
#include "core/write/hear.h"
#include "toolkit/formats/record.h"

/* A line without its comment, and with the lines that continue it. */
typedef struct statement {
    size_t line, start, len;
} statement;

typedef struct reading {
    const char *path;
    buf text;
    VEC(statement) statements;
    sayso_options *options; /* for the language */
    parse_source source;
} reading;

bool parse_is_space(int32_t c)
{
    return c == '\t' || utf8proc_category(c) == UTF8PROC_CATEGORY_ZS;
}

uint32_t parse_next_letter(slice text, size_t *pos)
{
    size_t start = *pos;
    int32_t c = utf8_next(text.at, pos);
    bool has_letter_before = start && utf8proc_category(utf8_previous(text.at, &(size_t){start})) <=
                                          UTF8PROC_CATEGORY_ME;
    if (!parse_is_space(c) && (c != '-' || !has_letter_before))
        return (uint32_t)(c == 0x2019 ? '\'' : utf8proc_tolower(utf8proc_toupper(c)));
    for (size_t next = *pos; *pos < text.len && parse_is_space(utf8_next(text.at, &next));)
        *pos = next;
    if (*pos < text.len && (unicode_is_unspaced(utf8_next(text.at, &(size_t){*pos})) ||
                            (start && unicode_is_unspaced(utf8_previous(text.at, &start)))))
        return (uint32_t)utf8proc_tolower(utf8_next(text.at, pos));
    return ' ';
}

static bool add_line(reading *r, slice text, size_t line)
{
    text = record_trim((slice){text.at, parse_find_sign(text, "#")});
    if (!text.len)
        return true;
    bool continues = text.at[0] == '|' || (text.len > 1 && memcmp(text.at, "->", 2) == 0);
    if ((!continues || !r->statements.n) &&
        !VEC_PUSH(r->statements, (statement){line, r->text.len, 0}))
        return false;
    for (size_t i = 0; i < text.len; i++)
        buf_add_byte(&r->text, text.at[i] == '\t' ? ' ' : text.at[i]);
    statement *last = &r->statements.at[r->statements.n - 1];
    last->len = r->text.len - last->start;
    return !r->text.failed;
}

/* The lexicon is cleaned as the input will be, so that equal words have equal bytes. */
static sayso_status read_lines(reading *r, const sayso_options *options, sayso_error *error)
{
    sayso_reader *reader = NULL;
    sayso_pipeline *cleaner = NULL;
    sayso_result *cleaned = NULL;
    sayso_status status = sayso_reader_open(r->path, NULL, &reader, error);
    if (status == SAYSO_OK)
        status = sayso_pipeline_new(options_on(options, "clean") ? "clean" : "", options, &cleaner,
                                    error);
    if (status == SAYSO_OK)
        status = sayso_result_new(cleaner, &cleaned, error);
    for (size_t line = 1; status == SAYSO_OK; line++) {
        slice text;
        if ((status = sayso_reader_next(reader, &text.at, &text.len, error)) != SAYSO_OK ||
            !text.at)
            break;
        if (r->text.len + text.len > LIMIT_PARSE_LEXICON_BYTES)
            status = error_set(error, SAYSO_ERROR_LIMIT, "%s:%zu: the lexicon is over %d MB long",
                               r->path, line, LIMIT_PARSE_LEXICON_BYTES >> 20);
        else
            status = sayso_run(cleaned, text.at, text.len, error);
        text.at = sayso_result_text(cleaned, &text.len);
        if (status == SAYSO_OK && !add_line(r, text, line))
            status = error_memory(error);
    }
    sayso_result_free(cleaned);
    sayso_pipeline_free(cleaner);
    sayso_reader_free(reader);
    return status;
}

/* Whether a statement is this keyword and an argument, and no rule. */
static bool is_keyword(const reading *r, const statement *s, const char *keyword, slice *argument)
{
    slice text = {r->text.at + s->start, s->len};
    size_t len = strlen(keyword);
    if (text.len < len || memcmp(text.at, keyword, len) != 0 ||
        (text.len > len && text.at[len] != ' ') || memchr(text.at, '=', text.len))
        return false;
    *argument = record_trim((slice){text.at + len, text.len - len});
    return true;
}

static sayso_status check_version(const reading *r, sayso_error *error)
{
    slice version;
    if (!r->statements.n || !is_keyword(r, r->statements.at, "version", &version))
        return error_set(error, SAYSO_ERROR_FORMAT,
                         "%s: this is not a lexicon for parse, which starts with \"version 1\"",
                         r->path);
    if (!slice_equals(version, slice_of("1")))
        return error_set(error, SAYSO_ERROR_FORMAT,
                         "%s:%zu: this release of sayso reads version 1, not \"%.*s\"", r->path,
                         r->statements.at->line, (int)version.len, version.at);
    return SAYSO_OK;
}

static sayso_status add_statement(reading *r, const statement *s, size_t n_layers,
                                  sayso_error *error)
{
    parse_source *source = &r->source;
    slice argument;
    source->line = s->line;
    if (is_keyword(r, s, "layer", &argument)) {
        source->is_last_layer = source->lex->n_layers + 1 == n_layers;
        return parse_add_layer(source, argument, error);
    }
    if (source->lex->n_layers)
        return parse_add_rule(source, (slice){r->text.at + s->start, s->len}, error);
    if (!is_keyword(r, s, "language", &argument))
        return error_set(error, SAYSO_ERROR_FORMAT, "expected \"language TAG\" or \"layer NAME\"");
    buf_add(&source->scratch, argument.at, argument.len);
    const char *tag = buf_string(&source->scratch) + source->scratch.len - argument.len;
    return source->scratch.failed ? error_memory(error)
                                  : sayso_options_set(r->options, "lang", tag, error);
}

static sayso_status add_statements(reading *r, sayso_error *error)
{
    size_t n_layers = 0;
    slice name;
    VEC_EACH (s, r->statements)
        n_layers += is_keyword(r, s, "layer", &name);
    if (n_layers < 2)
        return error_set(error, SAYSO_ERROR_FORMAT,
                         "%s: a lexicon needs a layer of words and a layer of commands", r->path);
    for (size_t i = 1; i < r->statements.n; i++) {
        sayso_error cause;
        sayso_status status = add_statement(r, &r->statements.at[i], n_layers, &cause);
        if (status != SAYSO_OK)
            return error_set(error, status, "%s:%zu: %.900s", r->path, r->source.line,
                             cause.message);
    }
    return SAYSO_OK;
}

static sayso_status open_language(const reading *r, parse_lexicon *lex, sayso_error *error)
{
    sayso_status status = sayso_options_set(r->options, "lexicon", NULL, error);
    if (status == SAYSO_OK)
        status = language_open(r->options, &lex->lang, error);
    if (status != SAYSO_OK)
        return status;
    const pack *p = &lex->lang->pack;
    VEC_EACH (class, lex->classes) {
        slice name = parse_string(lex, class->class_name);
        if (!hear_knows_class(p, name))
            return error_set(error, SAYSO_ERROR_FORMAT,
                             "%s:%zu: %s cannot write the class \"%.*s\"; `sayso languages -l %s` "
                             "lists its classes",
                             r->path, class->line, pack_string(p, p->info->tag), (int)name.len,
                             name.at, pack_string(p, p->info->tag));
    }
    return SAYSO_OK;
}

sayso_status parse_lexicon_read(parse_lexicon *lex, const sayso_options *options,
                                sayso_error *error)
{
    reading r = {.path = sayso_options_get(options, "model"), .source.lex = lex};
    if (!r.path)
        return error_set(error, SAYSO_ERROR_USAGE,
                         "parse needs the option \"model\" (-m): the file of a layered lexicon");
    sayso_status status = options_copy(options, &r.options, error);
    if (status == SAYSO_OK)
        status = read_lines(&r, options, error);
    if (status == SAYSO_OK)
        status = check_version(&r, error);
    if (status == SAYSO_OK)
        status = add_statements(&r, error);
    if (status == SAYSO_OK && lex->classes.n)
        status = open_language(&r, lex, error);
    buf_free(&r.text);
    VEC_FREE(r.statements);
    sayso_options_free(r.options);
    VEC_FREE(r.source.defined_in);
    buf_free(&r.source.scratch);
    return status;
}

void parse_lexicon_free(parse_lexicon *lex)
{
    key_set_free(&lex->strings);
    key_set_free(&lex->arcs);
    VEC_FREE(lex->endings);
    VEC_FREE(lex->wordings);
    VEC_FREE(lex->slots);
    VEC_FREE(lex->classes);
    VEC_FREE(lex->free_texts);
    language_free(lex->lang);
}
