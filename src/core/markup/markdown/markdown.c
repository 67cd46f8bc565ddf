/* The step `markdown`: marked-up text to plain text with its pauses. */
#include "core/markup/markdown/markdown.h"

#include "core/host/files.h"
#include "core/pack/pack.h"
#include "core/steps/live.h"
#include "core/text/error.h"
#include "core/text/options.h"
#include "core/text/utf8.h"

typedef struct md_state {
    md_line line;
    md_block block;
    buf scratch;
    classifier classifier;
    user_search user;
} md_state;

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
    if (name && (utf8_valid_prefix(slice_of(name)) < strlen(name) || strpbrk(name, "\r\n")))
        return error_set(error, SAYSO_ERROR_USAGE,
                         "the option \"code-name\" takes one line of UTF-8");
    md_settings *s = *step = mem_new(1, sizeof *s);
    if (!s || (name && !(s->code_name = mem_string(name))))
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

sayso_status markdown_step_bind(void *step, const void *speaking, const sayso_options *options,
                                sayso_error *error)
{
    md_settings *s = step;
    s->lang = speaking;
    return s->is_plain ? SAYSO_OK : phrasebook_open(&s->book, options, &s->lang->pack, error);
}

static void close_step(void *step)
{
    md_settings *s = step;
    mem_free(s->code_name);
    buf_free(&s->emoji_names);
    phrasebook_close(&s->book);
    mem_free(s);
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
    bool is_blank = s->line.mode == MD_MARGIN && !s->line.wants_stop;
    if (is_blank && s->line.n_quotes < s->block.fence.n_quotes)
        s->block.fence.sign = 0;
    s->block.follows_blank = is_blank;
    s->block.follows_row = s->line.is_row;
    md_line next = {0};
    if (!is_blank && !s->line.is_heading && !s->line.is_row)
        memcpy(next.n_open_signs, s->line.n_open_signs, sizeof next.n_open_signs);
    s->line = next;
}

/* A gap waits for the text after it, so that none is left before a full stop or a line's end. */
static void put_gap(md_line *line, step_io *io)
{
    if (line->gap && line->last_said)
        step_put(io, io->settled, has_paused(line) ? " " : line->gap);
    line->has_gap |= line->gap != NULL;
    line->gap = NULL;
}

/* Whether text follows for sure, however long it takes to decide which. The word before it is not
 * kept waiting for its space meanwhile. */
static bool starts_text(const md_settings *settings, const step_io *io)
{
    const char *at = io->text.at + io->settled;
    if (*at == '[')
        return io->settled + 1 < io->text.len && md_is_among(at[1], MD_LETTERS) && at[1] != 'c';
    return *at == '$' || ((*at == 'h' || *at == 'w') && settings->urls != MD_DROP);
}

static void make_move(md_state *s, const md_move *m, step_io *io)
{
    step_label label = {.class_name = m->rule ? "markup" : NULL,
                        .rule = m->rule,
                        .flags = m->is_unread ? SAYSO_SPAN_LAST_RESORT : 0};
    bool was_dropped = s->line.follows_dropped;
    s->line = m->line;
    s->block = m->block;
    for (size_t i = 0; i < MD_LINK_DEPTH; i++) {
        uint16_t *left = &s->line.links_left[i];
        *left = m->len < *left ? (uint16_t)(*left - m->len) : 0;
    }
    if (m->said.len) {
        if (!was_dropped || !md_is_among(*m->said.at, ".,;:!?)"))
            put_gap(&s->line, io);
        s->line.gap = m->wants_space ? " " : NULL;
        s->line.follows_dropped = m->wants_space;
        s->line.has_gap = false;
        note_last_said(&s->line, m->said);
    }
    if (m->said.at == io->text.at + io->settled && m->said.len == m->len)
        step_keep(io, io->settled + m->len);
    else if (m->len)
        step_replace(io, io->settled + m->len, m->said, &label);
}

/* False at a line break that ends the line. */
static bool find_move(md_cursor *c, md_move *m)
{
    if (m->block.closer)
        md_find_hidden(c, m);
    else if (*c->open.at == '\n')
        return !c->settings->is_plain && md_find_soft_break(c, m);
    else if (c->settings->is_plain)
        md_find_plain(c, m);
    else if (m->line.mode == MD_MARGIN)
        md_find_block(c, m);
    else if (m->line.mode == MD_SKIPPED)
        md_drop(m, md_find(c, 0, ""), m->line.skipped_as);
    else if (m->line.mode == MD_VERBATIM)
        md_keep(c, m, md_find(c, 0, ""));
    else
        md_find_inline(c, m);
    return true;
}

/* Most text is words that no finder wants. An address starts with "h" or "w". */
static bool pass_word(md_state *s, step_io *io)
{
    const char *text = io->text.at;
    size_t end = io->settled;
    if (s->line.mode != MD_TEXT || s->block.closer || s->line.links_left[0] ||
        s->line.links_left[1] || text[end] == 'h' || text[end] == 'w')
        return false;
    while (end < io->text.len && (text[end] | 0x20) >= 'a' && (text[end] | 0x20) <= 'z')
        end++;
    if (end == io->settled)
        return false;
    put_gap(&s->line, io);
    s->line.follows_dropped = s->line.has_gap = false;
    s->line.last_said = (unsigned char)text[end - 1];
    step_keep(io, end);
    return true;
}

static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    md_state *s = state;
    const user_lexicon *lexicon = ((const md_settings *)step)->lang->lexicon;
    user_search_begin(&s->user, lexicon, io->text, io->final);
    while (io->settled < io->text.len) {
        if (!lexicon && pass_word(s, io))
            continue;
        if (s->line.gap && !s->block.closer && starts_text(step, io))
            put_gap(&s->line, io);
        size_t before = io->settled;
        md_cursor c = {.settings = step,
                       .text = io->text,
                       .open = {io->text.at + io->settled, io->text.len - io->settled},
                       .before = before ? utf8_previous(io->text.at, &before) : '\n',
                       .final = io->final,
                       .scratch = &s->scratch,
                       .classifier = &s->classifier};
        md_move m = {.line = s->line, .block = s->block};
        buf_clear(&s->scratch);
        bool goes_on = find_move(&c, &m);
        if (s->scratch.failed)
            return error_memory(error);
        sayso_status status = lexicon && goes_on && !s->block.closer &&
                                      (s->line.mode == MD_TEXT || c.settings->is_plain)
                                  ? md_obey_lexicon(&c, &s->user, &s->line, &m, error)
                                  : SAYSO_OK;
        if (status != SAYSO_OK || c.starved)
            return status;
        make_move(s, &m, io);
        if (!goes_on) {
            end_line(s, io);
            step_keep(io, io->settled + 1);
        }
    }
    if (io->final)
        end_line(s, io);
    return SAYSO_OK;
}

static void reset(void *state)
{
    md_state *s = state;
    s->line = (md_line){0};
    s->block = (md_block){0};
}

static void release(void *state)
{
    md_state *s = state;
    buf_free(&s->scratch);
    classifier_free(&s->classifier);
    user_search_free(&s->user);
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
