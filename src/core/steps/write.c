/* The step `write`: spoken words to written text. */
#include "core/steps/write.h"

#include "core/text/error.h"
#include "core/text/options.h"
#include "core/write/commands.h"

enum { TAIL_BYTES = 32 };

/* A stream that holds back more than this is tried again only when it has grown by an eighth. */
enum { EAGER_BYTES = 96 };

typedef struct writing {
    language *lang;
    uint32_t modes;
} writing;

typedef struct writer {
    hearer hearer;
    user_search user;
    tag_hider tags;
    buf tail;          /* the end of the output, which a stream may have handed on by now */
    size_t tail_up_to; /* how much of io->out it has taken in */
    size_t n_held;     /* the bytes that were still open after the last try */
    buf mark;          /* what a command writes */
} writer;

/* The user's lexicon first, and the grammar in the text before its next match. */
static sayso_status next_span(writer *w, const language *lang, const step_io *io, heard_span *span,
                              sayso_error *error)
{
    user_match match = {.state = USER_NONE, .start = w->user.text.len};
    sayso_status status =
        lang->lexicon ? user_search_next(&w->user, io->settled, &match, error) : SAYSO_OK;
    if (status == SAYSO_OK)
        status = hearer_next(&w->hearer, io->settled, match.start, match.state == USER_FOUND, span,
                             error);
    if (status != SAYSO_OK)
        return status;
    if (span->rule || span->start < match.start || match.state != USER_FOUND)
        return SAYSO_OK;
    *span = (heard_span){user_match_rule(&lang->pack, &match), match.start, match.end, {0}};
    return user_search_text(&w->user, &match, 0, &span->written, error);
}

/* A rule that writes the words as they are only shields them from other rules. */
static bool is_unchanged(const writer *w, const step_io *io, const heard_span *span)
{
    const char *words = span->rule->says.n ? w->hearer.words.at : io->text.at;
    return slice_equals(span->written, (slice){words + span->start, span->end - span->start});
}

static size_t tail_start(slice text)
{
    size_t start = text.len > TAIL_BYTES ? text.len - TAIL_BYTES : 0;
    while (start < text.len && utf8_is_trail(text.at[start]))
        start++;
    return start;
}

static void update_tail(writer *w, const step_io *io)
{
    slice fresh = {buf_slice(io->out).at + w->tail_up_to, io->out->len - w->tail_up_to};
    size_t start = tail_start(fresh);
    if (start)
        w->tail.len = 0;
    buf_add(&w->tail, fresh.at + start, fresh.len - start);
    buf_drop_front(&w->tail, tail_start(buf_slice(&w->tail)));
    w->tail_up_to = io->out->len;
}

/* Whether digits would run into those before them: at once, as in "3" and "二十", or across a mark,
 * as 395 and 431 do where a space groups digits. */
static bool would_join_last_number(writer *w, const pack *p, const step_io *io, slice written)
{
    size_t digits_end = 0;
    while (pack_flags_at(p, written, digits_end) & PACK_CHAR_DIGIT)
        utf8_next(written.at, &digits_end);
    if (!digits_end)
        return false;
    update_tail(w, io);
    size_t len = w->tail.len;
    if (!len || w->tail.failed)
        return false;
    size_t gap = len;
    unsigned flags = pack_char_flags(p, utf8_previous(w->tail.at, &gap));
    if (flags & PACK_CHAR_DIGIT)
        return true;
    size_t start = gap;
    while (pack_flags_before(p, buf_slice(&w->tail), start) & PACK_CHAR_DIGIT)
        utf8_previous(w->tail.at, &start);
    if (start == gap || flags & (PACK_CHAR_LETTER | PACK_CHAR_UNSPACED))
        return false;
    buf_add(&w->tail, written.at, digits_end);
    slice both = {w->tail.at + start, w->tail.len - start};
    w->tail.len = len;
    return shape_is_of_class(&w->hearer.shapes, both, "cardinal") ||
           shape_is_of_class(&w->hearer.shapes, both, "decimal");
}

static bool would_join_next_number(const pack *p, const step_io *io, const heard_span *span)
{
    return pack_flags_at(p, io->text, span->end) &
           pack_flags_before(p, span->written, span->written.len) & PACK_CHAR_DIGIT;
}

static void replace(const language *lang, step_io *io, const heard_span *span)
{
    step_label label = {.class_name = pack_string(&lang->pack, span->rule->class_name),
                        .rule = pack_string(&lang->pack, span->rule->name)};
    step_replace(io, span->end, span->written, &label);
}

static sayso_status write_spans(writer *w, const language *lang, step_io *io, sayso_error *error)
{
    for (;;) {
        heard_span span;
        sayso_status status = next_span(w, lang, io, &span, error);
        if (status != SAYSO_OK)
            return status;
        if (!span.rule) {
            bool may_attach = w->hearer.modes & PACK_MODE_DICTATION && !io->final;
            step_keep(io, may_attach ? gap_start(io->text, io->settled, span.start) : span.start);
            return SAYSO_OK;
        }
        if (span.rule->flags & PACK_MODE_DICTATION && !language_leaves(lang, span.rule)) {
            size_t start = span.start;
            if (!command_obey(io->text, io->settled, io->final, &span, &w->mark)) {
                step_keep(io, gap_start(io->text, io->settled, start));
                return SAYSO_OK;
            }
            io->out->failed |= w->mark.failed;
            step_keep(io, span.start);
            replace(lang, io, &span);
            continue;
        }
        step_keep(io, span.start);
        if (is_unchanged(w, io, &span) || language_leaves(lang, span.rule) ||
            would_join_next_number(&lang->pack, io, &span) ||
            would_join_last_number(w, &lang->pack, io, span.written)) {
            step_keep(io, span.end);
            continue;
        }
        /* One dot serves both "p.m." and the end of the sentence. */
        if (span.written.len && span.written.at[span.written.len - 1] == '.' &&
            span.end < io->text.len && io->text.at[span.end] == '.')
            span.written.len--;
        replace(lang, io, &span);
    }
}

/* Little is decided inside a word. And a long run, heard anew at each word, would cost its square.
 */
static bool is_worth_trying(const writer *w, const step_io *io)
{
    size_t n_open = io->text.len - io->settled;
    if (io->final || n_open <= w->n_held)
        return true;
    slice fresh = {io->text.at + io->settled + w->n_held, n_open - w->n_held};
    if (w->n_held > EAGER_BYTES)
        return fresh.len >= w->n_held / 8 || memchr(fresh.at, '\n', fresh.len);
    for (size_t i = 0; i < fresh.len; i++)
        if ((unsigned)((fresh.at[i] | 0x20) - 'a') >= 26)
            return true;
    return fresh.len > EAGER_BYTES;
}

static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    const language *lang = ((const writing *)step)->lang;
    writer *w = state;
    if (!is_worth_trying(w, io))
        return SAYSO_OK;
    w->hearer.modes = ((const writing *)step)->modes;
    slice text;
    sayso_status status =
        tags_hide(&w->tags, step_tag_input(io), TAG_AS_LINE_BREAK, lang->lexicon, &text, error);
    if (status != SAYSO_OK)
        return status;
    hearer_begin(&w->hearer, lang, text, io->final);
    user_search_begin(&w->user, lang->lexicon, text, io->final);
    w->hearer.origin = io->origin[EDIT_IN];
    w->tail_up_to = io->out->len;
    status = write_spans(w, lang, io, error);
    if (status != SAYSO_OK)
        return status;
    update_tail(w, io);
    w->n_held = io->text.len - io->settled;
    return w->tail.failed ? error_memory(error) : SAYSO_OK;
}

static void reset(void *state)
{
    writer *w = state;
    buf_clear(&w->tail);
    tag_hider_reset(&w->tags);
    w->hearer.past = (heard_past){0};
    w->n_held = 0;
}

static void release(void *state)
{
    writer *w = state;
    buf_free(&w->tail);
    buf_free(&w->mark);
    hearer_free(&w->hearer);
    user_search_free(&w->user);
    tag_hider_free(&w->tags);
}

sayso_status write_add_mode(const language *lang, const char *name, uint32_t *modes,
                            sayso_error *error)
{
    static const char *const names[] = {PACK_MODE_NAMES};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(names[i], name) == 0 && hear_knows_mode(&lang->pack, 1U << i)) {
            *modes |= 1U << i;
            return SAYSO_OK;
        }
    }
    return error_set(error, SAYSO_ERROR_LANGUAGE,
                     "the grammar of %s has no words for \"%s\": no rule has that write-mode",
                     pack_string(&lang->pack, lang->pack.info->tag), name);
}

static sayso_status open_step(const sayso_options *options, void **step, sayso_error *error)
{
    writing *shared = *step = mem_new(1, sizeof *shared);
    if (!shared)
        return error_memory(error);
    void *lang;
    sayso_status status = language_open_for_writing(options, &lang, error);
    shared->lang = lang;
    const char *expected = sayso_options_get(options, "expect");
    if (status == SAYSO_OK && expected)
        status = write_add_mode(lang, expected, &shared->modes, error);
    if (status == SAYSO_OK && options_on(options, "dictation"))
        status = write_add_mode(lang, "dictation", &shared->modes, error);
    return status;
}

static void close_step(void *step)
{
    language_free(((writing *)step)->lang);
    mem_free(step);
}

#define WRITING_STEP(may_break_lines)                                                              \
    {                                                                                              \
        .name = "write", .wants_clean = true, .regroups_lines = (may_break_lines),                 \
        .open = open_step, .close = close_step, .state_size = sizeof(writer), .reset = reset,      \
        .release = release, .run = run                                                             \
    }

const step_type write_step = WRITING_STEP(false);
const step_type dictation_step = WRITING_STEP(true);
