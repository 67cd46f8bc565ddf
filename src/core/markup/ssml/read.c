/* The first step for SSML: expat parses it into the text and frames of ssml.h.
 *
 * The input is any number of documents, and then perhaps a fragment: text and tags without a root,
 * for which the parser is given one. Nothing is ever fetched, and no entity can be declared. */
#include "core/markup/ssml/ssml.h"
#include "core/pack/pack.h"
#include "core/text/error.h"
#include "core/text/expat_memory.h"
#include "core/text/limit.h"
#include "core/text/options.h"
#include "core/text/unicode.h"
#include "core/text/utf8.h"

#define FRAGMENT_START "<sayso-fragment>"
#define FRAGMENT_END "</sayso-fragment>"

/* What expat is given at a time. It copies it, and a document may end early in it. */
enum { PIECE_BYTES = 4096, SHORT_TAG_BYTES = 1024, MAX_INDENT_BYTES = 1024 };

typedef struct reader {
    XML_Parser parser;
    enum { BETWEEN_DOCUMENTS, IN_DOCUMENT, IN_FRAGMENT } place;
    size_t origin; /* the stream offset of the parser's first byte; it may have wrapped below 0 */
    size_t n_fed;  /* the stream offset up to which the parser has been fed */
    VEC(ssml_element) open;
    size_t sub_depth; /* of the `sub` that is open, or 0 */
    buf alias, frame;
    int32_t last_said; /* the last character of the text since the last tag, or 0 */
    bool has_space;    /* it is followed by one */
    size_t break_end;  /* the stream offset after a line break and its indentation, if held; or 0 */

    /* For the handlers, during a run. */
    step_io *io;
    const sayso_options *options;
    sayso_status status;
    sayso_error *error;
} reader;

static void refuse(reader *r, sayso_status status, const char *why)
{
    if (r->status == SAYSO_OK)
        r->status = error_set(r->error, status, "%s", why);
    XML_StopParser(r->parser, XML_FALSE);
}

/* Where in the step's text the present event ends. */
static size_t event_end(const reader *r)
{
    size_t end = (size_t)(XML_GetCurrentByteIndex(r->parser) + XML_GetCurrentByteCount(r->parser));
    end += r->origin - r->io->origin[EDIT_IN];
    return end < r->io->settled ? r->io->settled : end < r->io->text.len ? end : r->io->text.len;
}

static ssml_mode present_mode(const reader *r)
{
    return r->open.n ? r->open.at[r->open.n - 1].mode
                     : (ssml_mode){.language = "", .class_name = ""};
}

static void put(reader *r, size_t end, slice with, const char *rule)
{
    step_label label = {.class_name = rule ? "markup" : NULL, .rule = rule};
    if (end - r->io->settled > LIMIT_SSML_TAG_BYTES)
        refuse(r, SAYSO_ERROR_LIMIT, "SSML: a tag, a comment or a <sub> is over 64 KB long");
    r->io->out->failed |= r->frame.failed || r->alias.failed;
    step_replace(r->io, end, with, &label);
}

static void put_mode(reader *r, size_t end, const char *rule)
{
    ssml_mode mode = present_mode(r);
    buf_clear(&r->frame);
    const char *tag = mode.is_left ? SSML_LEAVE : mode.language;
    buf_printf(&r->frame, "%c%c%.*s,%s,%s%c", SSML_OPEN, SSML_MODE, (int)strcspn(tag, "."), tag,
               mode.class_name, mode.format, SSML_CLOSE);
    put(r, end, buf_slice(&r->frame), rule);
}

static void put_frame(reader *r, size_t end, char kind, slice markup, const char *rule)
{
    buf_clear(&r->frame);
    buf_add(&r->frame, (char[]){SSML_OPEN, kind}, 2);
    buf_add(&r->frame, markup.at, markup.len);
    buf_add_byte(&r->frame, SSML_CLOSE);
    put(r, end, buf_slice(&r->frame), rule);
}

static void put_markup(reader *r, size_t end, const char *rule)
{
    step_io *io = r->io;
    if (end > io->settled)
        put_frame(r, end, SSML_MARKUP, (slice){io->text.at + io->settled, end - io->settled}, rule);
}

static void put_say_as(reader *r, char kind, const char *rule)
{
    step_io *io = r->io;
    size_t end = event_end(r);
    put_frame(r, end, kind, (slice){io->text.at + io->settled, end - io->settled}, rule);
}

/* A line break that is held stays as it was written, unless it comes between two words. */
static void keep_break(reader *r)
{
    if (r->break_end)
        step_keep(r->io, r->break_end - r->io->origin[EDIT_IN]);
    r->break_end = 0;
    r->last_said = 0;
}

static void end_document(reader *r)
{
    r->place = BETWEEN_DOCUMENTS;
    XML_StopParser(r->parser, XML_FALSE);
}

/* ---- Handlers ---- */

static void on_start(void *context, const char *name, const char **attributes)
{
    reader *r = context;
    const char *alias;
    const char *warning;
    keep_break(r);
    ssml_element e =
        ssml_element_of(name, attributes, present_mode(r), r->options, &alias, &warning);
    if (r->open.n == LIMIT_SSML_DEPTH) {
        refuse(r, SAYSO_ERROR_LIMIT, "SSML: elements are nested too deeply");
    } else if (!VEC_PUSH(r->open, e)) {
        refuse(r, SAYSO_ERROR_MEMORY, "out of memory");
    } else if (r->sub_depth) {
        return;
    } else if (alias) {
        r->sub_depth = r->open.n;
        buf_clear(&r->alias);
        buf_add_string(&r->alias, alias);
        put_mode(r, r->io->settled, NULL);
    } else if (e.is_obeyed) {
        if (!e.mode.is_spelled)
            put_say_as(r, SSML_SAY_AS, "say-as");
        put_mode(r, event_end(r), e.mode.is_spelled ? "say-as" : NULL);
    } else {
        put_markup(r, event_end(r), warning);
        put_mode(r, r->io->settled, NULL);
    }
}

static void on_end(void *context, const char *name)
{
    reader *r = context;
    (void)name;
    if (r->status != SAYSO_OK)
        return;
    keep_break(r);
    ssml_element e = r->open.at[--r->open.n];
    if (r->sub_depth && r->open.n >= r->sub_depth)
        return;
    if (r->place == IN_FRAGMENT && !r->open.n) {
        if (event_end(r) > r->io->settled)
            refuse(r, SAYSO_ERROR_FORMAT, "SSML: mismatched tag");
        return;
    }
    if (r->sub_depth)
        put(r, event_end(r), buf_slice(&r->alias), "sub");
    else if (!e.is_obeyed)
        put_markup(r, event_end(r), NULL);
    else if (!e.mode.is_spelled)
        put_say_as(r, SSML_SAY_AS_END, NULL);
    r->sub_depth = 0;
    put_mode(r, event_end(r), NULL);
    if (!r->open.n)
        end_document(r);
}

/* Each character becomes a text of its own, so that no rule can join it to the next. */
static void put_spelled(reader *r, slice text, size_t end, bool is_literal)
{
    for (size_t pos = 0; pos < text.len;) {
        int32_t c = utf8_next(text.at, &pos);
        if (!unicode_is_in(c, CATEGORY_MARK))
            put_mode(r, r->io->settled, NULL);
        buf_clear(&r->frame);
        buf_add_char(&r->frame, c == u'ß' ? c : utf8proc_toupper(c));
        put(r, is_literal ? end - (text.len - pos) : end, buf_slice(&r->frame), NULL);
    }
}

/* Holds a line break after a word, and its indentation, and makes them a space when text follows.
 * A blank line stays, and so does a break between two numbers. Gives the text that is left. */
static slice join_lines(reader *r, slice text, size_t end)
{
    step_io *io = r->io;
    size_t origin = io->origin[EDIT_IN];
    size_t start = r->break_end ? r->break_end - origin : io->settled;
    bool is_break = *text.at == '\n' && io->text.at[start] != '&';
    if (is_break && !r->break_end && r->last_said && !sentence_ends_at(io->text, start)) {
        r->break_end = origin + end;
        return (slice){text.at, 0};
    }
    for (; r->break_end && text.len && *text.at == io->text.at[start] && strchr(" \t", *text.at);
         text.len--, text.at++)
        r->break_end = origin + ++start;
    if (is_break || start - io->settled > MAX_INDENT_BYTES ||
        (r->break_end && text.len && unicode_is_in(r->last_said, CATEGORY(ND)) &&
         unicode_is_in(utf8_next(text.at, &(size_t){0}), CATEGORY(ND)))) {
        keep_break(r);
    } else if (r->break_end && text.len) {
        bool is_unspaced = unicode_is_unspaced(r->last_said) &&
                           unicode_is_unspaced(utf8_next(text.at, &(size_t){0}));
        step_put(io, start, r->has_space || is_unspaced ? "" : " ");
        r->break_end = 0;
    }
    for (size_t pos = 0; pos < text.len && !is_break;) {
        int32_t c = utf8_next(text.at, &pos);
        r->has_space = c == ' ' || c == '\t';
        r->last_said = r->has_space ? r->last_said : c;
    }
    return text;
}

static void on_text(void *context, const char *at, int len)
{
    reader *r = context;
    step_io *io = r->io;
    slice text = {at, (size_t)len};
    if (r->sub_depth || !len)
        return;
    size_t end = event_end(r);
    ssml_mode mode = present_mode(r);
    if (!mode.is_spelled && !mode.is_left && !(text = join_lines(r, text, end)).len)
        return;
    bool is_literal = slice_equals(text, (slice){io->text.at + io->settled, end - io->settled});
    if (mode.is_spelled)
        put_spelled(r, text, end, is_literal);
    else if (is_literal)
        step_keep(io, end);
    else
        put(r, end, text, NULL);
}

static void on_cdata_edge(void *context)
{
    reader *r = context;
    keep_break(r);
    if (!r->sub_depth)
        put(r, event_end(r), slice_of(""), NULL);
}

static void on_other(void *context, const char *at, int len)
{
    reader *r = context;
    (void)at, (void)len;
    keep_break(r);
    if (!r->sub_depth)
        put_markup(r, event_end(r), NULL);
}

/* A comment outside a document does not tell whether a document or a fragment follows. */
static void on_comment(void *context, const char *text)
{
    reader *r = context;
    on_other(r, text, 0);
    if (!r->open.n)
        end_document(r);
}

/* The output is UTF-8, whatever the file was. */
static void on_declaration(void *context, const char *version, const char *encoding, int standalone)
{
    reader *r = context;
    (void)version, (void)standalone;
    if (encoding && strcmp(encoding, "UTF-8") != 0 && strcmp(encoding, "utf-8") != 0)
        put_frame(r, event_end(r), SSML_MARKUP, slice_of("<?xml version=\"1.0\"?>"), NULL);
    else
        put_markup(r, event_end(r), NULL);
}

static void on_doctype(void *context, const char *name, const char *system_id,
                       const char *public_id, int has_declarations)
{
    (void)name, (void)system_id, (void)public_id;
    if (has_declarations)
        refuse(context, SAYSO_ERROR_FORMAT, "SSML: a DOCTYPE may not declare anything");
}

static void on_unknown_entity(void *context, const char *name, int is_parameter)
{
    (void)name, (void)is_parameter;
    refuse(context, SAYSO_ERROR_FORMAT, "SSML: undefined entity");
}

/* ---- Feeding the parser ---- */

static void parse(reader *r, slice bytes, bool final)
{
    if (XML_Parse(r->parser, bytes.at, (int)bytes.len, final) == XML_STATUS_OK ||
        r->status != SAYSO_OK || r->place == BETWEEN_DOCUMENTS)
        return;
    enum XML_Error code = XML_GetErrorCode(r->parser);
    if (code == XML_ERROR_NO_MEMORY)
        r->status = error_memory(r->error);
    else if (final && r->open.n > (r->place == IN_FRAGMENT) &&
             (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_TAG_MISMATCH))
        r->status = error_set(r->error, SAYSO_ERROR_FORMAT, "SSML: an element is never closed");
    else
        r->status = error_set(
            r->error, SAYSO_ERROR_FORMAT, "SSML: %s%s", XML_ErrorString(code),
            code == XML_ERROR_INVALID_TOKEN ? "; in text, write & as &amp; and < as &lt;" : "");
}

static void begin(reader *r, bool is_document)
{
    if (!r->parser)
        r->parser = mem_expat_parser();
    else
        XML_ParserReset(r->parser, NULL);
    if (!r->parser || XML_SetEncoding(r->parser, "UTF-8") != XML_STATUS_OK) {
        r->status = error_memory(r->error);
        return;
    }
#if XML_MAJOR_VERSION * 100 + XML_MINOR_VERSION >= 206
    /* It would hold back a tag that is complete. waits_for_more() does its job. */
    XML_SetReparseDeferralEnabled(r->parser, XML_FALSE);
#endif
    XML_SetUserData(r->parser, r);
    XML_SetElementHandler(r->parser, on_start, on_end);
    XML_SetCharacterDataHandler(r->parser, on_text);
    XML_SetCdataSectionHandler(r->parser, on_cdata_edge, on_cdata_edge);
    XML_SetDefaultHandlerExpand(r->parser, on_other);
    XML_SetCommentHandler(r->parser, on_comment);
    XML_SetXmlDeclHandler(r->parser, on_declaration);
    XML_SetStartDoctypeDeclHandler(r->parser, on_doctype);
    XML_SetSkippedEntityHandler(r->parser, on_unknown_entity);
    r->place = is_document ? IN_DOCUMENT : IN_FRAGMENT;
    r->origin = r->n_fed = r->io->origin[EDIT_IN] + r->io->settled;
    if (!is_document) {
        r->origin -= strlen(FRAGMENT_START);
        parse(r, slice_of(FRAGMENT_START), false);
    }
}

/* False if more text must come first. */
static bool find_beginning(reader *r)
{
    static const char *const openers[] = {"<speak", "<?xml", "<!DOCTYPE", "<!--"};
    step_io *io = r->io;
    slice rest = {io->text.at + io->settled, io->text.len - io->settled};
    if (*rest.at && strchr(" \t\r\n", *rest.at)) {
        put_markup(r, io->settled + 1, NULL);
        return true;
    }
    bool is_document = false;
    for (size_t i = 0; i < COUNT_OF(openers); i++) {
        size_t len = strlen(openers[i]);
        if (memcmp(rest.at, openers[i], len < rest.len ? len : rest.len) != 0)
            continue;
        if (rest.len < len && !io->final)
            return false;
        is_document = true;
    }
    begin(r, is_document);
    return true;
}

/* expat reads an unfinished tag from its start each time that it is fed, which would be quadratic
 * for a long one that comes by the byte. */
static bool waits_for_more(const step_io *io, size_t pos)
{
    return !io->final && pos - io->settled > SHORT_TAG_BYTES &&
           io->text.len - pos < SHORT_TAG_BYTES;
}

static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    reader *r = state;
    r->io = io;
    r->options = step;
    r->error = error;
    for (r->status = SAYSO_OK; r->status == SAYSO_OK;) {
        size_t pos = r->n_fed - io->origin[EDIT_IN];
        if (r->place == BETWEEN_DOCUMENTS) {
            if (io->settled == io->text.len || !find_beginning(r))
                break;
        } else if (pos - io->settled > 4 * (size_t)LIMIT_SSML_TAG_BYTES) {
            put(r, pos, slice_of(""), NULL);
        } else if (pos < io->text.len && !waits_for_more(io, pos)) {
            size_t len = io->text.len - pos < PIECE_BYTES ? io->text.len - pos : PIECE_BYTES;
            r->n_fed += len;
            parse(r, (slice){io->text.at + pos, len}, false);
        } else if (io->final) {
            parse(r, slice_of(r->place == IN_FRAGMENT ? FRAGMENT_END : ""), true);
            r->place = BETWEEN_DOCUMENTS;
        } else {
            break;
        }
    }
    return r->status;
}

static sayso_status open_step(const sayso_options *options, void **step, sayso_error *error)
{
    sayso_options *copy;
    sayso_status status = options_copy(options, &copy, error);
    *step = copy;
    return status;
}

static void close_step(void *step)
{
    sayso_options_free(step);
}

static void reset(void *state)
{
    reader *r = state;
    r->place = BETWEEN_DOCUMENTS;
    r->open.n = r->sub_depth = r->break_end = 0;
    r->last_said = 0;
    buf_clear(&r->alias);
}

static void release(void *state)
{
    reader *r = state;
    XML_ParserFree(r->parser);
    VEC_FREE(r->open);
    buf_free(&r->alias);
    buf_free(&r->frame);
}

const step_type ssml_read_step = {.name = "ssml",
                                  .crosses_lines = true,
                                  .open = open_step,
                                  .close = close_step,
                                  .state_size = sizeof(reader),
                                  .reset = reset,
                                  .release = release,
                                  .run = run};
