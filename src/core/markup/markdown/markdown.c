/* The step `markdown`: marked-up text to plain text with its pauses, a line for a line. */
#include "core/markup/markdown/markdown.h"

#include "core/host/files.h"
#include "core/pack/pack.h"
#include "core/steps/live.h"
#include "core/text/error.h"
#include "core/text/options.h"
#include "core/text/utf8.h"

typedef struct md_state {
    md_line line;
    md_fence fence;
    buf scratch;
    user_search user;
} md_state;

size_t md_find(md_cursor *c, size_t at, const char *set)
{
    int byte;
    while ((byte = md_peek(c, at)) != MD_OUT_OF_SIGHT && byte != '\n' && !md_is_among(byte, set))
        at++;
    if (byte == MD_OUT_OF_SIGHT && !c->starved)
        for (at = LIMIT_MARKDOWN_AHEAD_BYTES - 1; utf8_is_trail(c->open.at[at]);)
            at--;
    return at;
}

bool md_has(md_cursor *c, size_t at, const char *text)
{
    while (*text && md_peek(c, at++) == (unsigned char)*text)
        text++;
    return !*text;
}

int32_t md_next_char(md_cursor *c, size_t *at)
{
    int byte = md_peek(c, *at);
    if (byte >= 0x80)
        return utf8_next(c->open.at, at);
    ++*at;
    return byte;
}

static md_treatment treatment_of(const sayso_options *options, const char *name)
{
    if (options_is(options, name, "drop"))
        return MD_DROP;
    if (options_is(options, name, "auto"))
        return MD_AUTO;
    return options_is(options, name, "name") ? MD_NAME : MD_READ;
}

static sayso_status take_emoji_name(void *names, slice line)
{
    if (memchr(line.at, '\t', line.len)) {
        buf_add(names, line.at, line.len);
        buf_add_byte(names, '\n');
    }
    return SAYSO_OK;
}

static sayso_status open_step(const sayso_options *options, void **step, sayso_error *error)
{
    const char *name = sayso_options_get(options, "code-name");
    if (utf8_valid_prefix(slice_of(name)) < strlen(name) || strpbrk(name, "\r\n"))
        return error_set(error, SAYSO_ERROR_USAGE,
                         "the option \"code-name\" takes one line of UTF-8");
    md_settings *s = *step = mem_new(1, sizeof *s);
    if (!s || !(s->code_name = mem_string(name)))
        return error_memory(error);
    s->code = treatment_of(options, "code");
    s->urls = treatment_of(options, "urls");
    s->emoji = treatment_of(options, "emoji");
    s->is_plain = !options_is(options, "markup", "markdown");
    if (s->emoji != MD_NAME && s->emoji != MD_AUTO)
        return SAYSO_OK;
    const char *tag = sayso_options_get(options, "lang");
    const char *added = pack_find_added(options, tag, ".emoji", NULL);
    if (!added)
        return host_emoji_names(tag, &s->emoji_names, error);
    sayso_status status =
        file_read_lexicon(options, added, take_emoji_name, &s->emoji_names, error);
    return status == SAYSO_OK && s->emoji_names.failed ? error_memory(error) : status;
}

static void close_step(void *step)
{
    mem_free(((md_settings *)step)->code_name);
    buf_free(&((md_settings *)step)->emoji_names);
    mem_free(step);
}

static void note_last_said(md_line *line, slice said)
{
    for (size_t pos = said.len; pos;) {
        int32_t c = utf8_previous(said.at, &pos);
        if (c != '"' && c != '\'' && !unicode_is_in(c, CATEGORY(PF))) {
            line->last_said = c;
            return;
        }
    }
}

static bool has_paused(const md_line *line)
{
    return !line->last_said || line->last_said == 0x2026 ||
           unicode_has(line->last_said, UNICODE_TERMINAL_PUNCTUATION);
}

static void end_line(md_state *s, step_io *io)
{
    if (s->line.wants_stop && !has_paused(&s->line))
        step_put(io, io->settled, ".");
    bool goes_on = s->line.is_display && s->line.mode != MD_MARGIN;
    s->line = (md_line){.in_formula = goes_on, .is_display = goes_on};
}

/* A gap waits for the text after it, so that none is left before a full stop or a line's end. */
static void put_gap(md_line *line, step_io *io)
{
    if (line->gap && line->last_said)
        step_put(io, io->settled, has_paused(line) ? " " : line->gap);
    line->gap = NULL;
}

/* Whether text follows for sure, however long it takes to decide which. The word before it is not
 * kept waiting for its space meanwhile. */
static bool starts_text(const md_settings *settings, const md_line *line, char byte)
{
    return md_is_among(byte, settings->urls == MD_DROP ? "[$" : "[$hw") && !line->in_formula;
}

static void make_move(md_state *s, const md_move *m, step_io *io)
{
    step_label label = {.class_name = m->rule ? "markup" : NULL,
                        .rule = m->rule,
                        .flags = m->is_unread ? SAYSO_SPAN_LAST_RESORT : 0};
    bool was_dropped = s->line.follows_dropped;
    s->line = m->line;
    s->fence = m->fence;
    if (s->line.link_left)
        s->line.link_left -= m->len < s->line.link_left ? m->len : s->line.link_left;
    if (m->said.len) {
        if (!was_dropped || !md_is_among(*m->said.at, ".,;:!?)"))
            put_gap(&s->line, io);
        s->line.gap = m->wants_space ? " " : NULL;
        s->line.follows_dropped = m->wants_space;
        note_last_said(&s->line, m->said);
    }
    if (m->said.at == io->text.at + io->settled && m->said.len == m->len)
        step_keep(io, io->settled + m->len);
    else if (m->len)
        step_replace(io, io->settled + m->len, m->said, &label);
}

static void find_move(md_cursor *c, md_move *m)
{
    if (c->settings->is_plain)
        md_find_plain(c, m);
    else if (m->line.mode == MD_MARGIN)
        md_find_block(c, m);
    else if (m->line.mode == MD_SKIPPED)
        md_drop(m, md_find(c, 0, ""), m->line.skipped_as);
    else if (m->line.mode == MD_VERBATIM)
        md_keep(c, m, md_find(c, 0, ""));
    else
        md_find_inline(c, m);
}

static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    md_state *s = state;
    const user_lexicon *lexicon = ((const md_settings *)step)->lexicon;
    user_search_begin(&s->user, lexicon, io->text, io->final);
    while (io->settled < io->text.len) {
        size_t before = io->settled;
        if (io->text.at[before] == '\n') {
            end_line(s, io);
            step_keep(io, io->settled + 1);
            continue;
        }
        if (starts_text(step, &s->line, io->text.at[before]))
            put_gap(&s->line, io);
        md_cursor c = {.settings = step,
                       .text = io->text,
                       .open = {io->text.at + io->settled, io->text.len - io->settled},
                       .before = before ? utf8_previous(io->text.at, &before) : '\n',
                       .final = io->final,
                       .scratch = &s->scratch};
        md_move m = {.line = s->line, .fence = s->fence};
        buf_clear(&s->scratch);
        find_move(&c, &m);
        if (s->scratch.failed)
            return error_memory(error);
        sayso_status status = lexicon && (s->line.mode == MD_TEXT || c.settings->is_plain)
                                  ? md_obey_lexicon(&c, &s->user, &s->line, &m, error)
                                  : SAYSO_OK;
        if (status != SAYSO_OK || c.starved)
            return status;
        make_move(s, &m, io);
    }
    if (io->final)
        end_line(s, io);
    return SAYSO_OK;
}

static void reset(void *state)
{
    md_state *s = state;
    s->line = (md_line){0};
    s->fence = (md_fence){0};
}

static void release(void *state)
{
    buf_free(&((md_state *)state)->scratch);
    user_search_free(&((md_state *)state)->user);
}

const step_type markdown_step = {.name = "markdown",
                                 .changes_kind = true,
                                 .crosses_lines = true,
                                 .open = open_step,
                                 .close = close_step,
                                 .state_size = sizeof(md_state),
                                 .reset = reset,
                                 .release = release,
                                 .run = run};
