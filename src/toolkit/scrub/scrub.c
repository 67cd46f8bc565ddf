/* The step `scrub`: it takes out what the web does to text. */
#include "core/markup/html_entity.h"
#include "core/steps/step.h"
#include "core/text/error.h"
#include "core/text/limit.h"
#include "core/text/options.h"
#include "core/text/utf8.h"
#include "toolkit/scrub/macroman.h"
#include "toolkit/scrub/markup.h"
#include "toolkit/scrub/mojibake.h"

typedef enum dirt { MOJIBAKE, CONTROLS, ENTITIES, TAGS, QUOTES, N_DIRTS } dirt;

static const char names[N_DIRTS][12] = {"mojibake", "controls", "entities", "tags", "quotes"};

/* The byte that each starts with. */
static const char first_bytes[N_DIRTS] = {MOJIBAKE_FIRST_BYTE, '\xC2', '&', '<', '\xE2'};

typedef struct scrubbing {
    bool mends[N_DIRTS];
    bool stops_at[UINT8_MAX + 1];
} scrubbing;

typedef struct scrubber {
    buf found, mended;
    int mojibake_depth;
    int32_t last_macroman;
} scrubber;

static sayso_status open_step(const sayso_options *options, void **step, sayso_error *error)
{
    scrubbing *s = *step = mem_new(1, sizeof *s);
    if (!s)
        return error_memory(error);
    for (dirt d = 0; d < N_DIRTS; d++)
        s->mends[d] = d != QUOTES || options_on(options, "straight-quotes");
    const char *kept = sayso_options_get(options, "keep-dirt");
    for (slice rest = kept ? slice_of(kept) : (slice){0}, name; slice_split(&rest, ',', &name);) {
        dirt d = 0;
        while (d < QUOTES && !slice_equals(name, slice_of(names[d])))
            d++;
        if (d == QUOTES)
            return error_set(
                error, SAYSO_ERROR_USAGE,
                "the option \"keep-dirt\" takes mojibake, controls, entities or tags, not "
                "\"%.*s\"",
                (int)name.len, name.at);
        s->mends[d] = false;
    }
    for (dirt d = 0; d < N_DIRTS; d++)
        s->stops_at[(unsigned char)first_bytes[d]] = s->mends[d];
    for (const char *byte = MACROMAN_FIRST_BYTES; *byte; byte++)
        s->stops_at[(unsigned char)*byte] |= s->mends[MOJIBAKE];
    return SAYSO_OK;
}

static bool is_control(int32_t c)
{
    return c >= 0x80 && c < 0xA0;
}

static bool is_curly_quote(int32_t c)
{
    return c >= 0x2018 && c <= 0x201F;
}

/* Mends single characters, also those that another repair has just brought to light. */
static void add_mended(const scrubbing *s, slice text, buf *out)
{
    for (size_t pos = 0; pos < text.len;) {
        int32_t c = utf8_next(text.at, &pos);
        if (s->mends[CONTROLS] && is_control(c))
            c = html_meaning_of_control(c);
        if (s->mends[QUOTES] && is_curly_quote(c))
            c = c < 0x201C ? '\'' : '"';
        if (c)
            buf_add_char(out, c);
    }
}

/* The end of the dirt of this kind at `start`, or 0. */
static size_t read_dirt(dirt kind, slice line, size_t start, scrubber *me)
{
    if (kind == MOJIBAKE)
        return mojibake_mend(line, start, &me->mojibake_depth, &me->found);
    if (kind == ENTITIES || kind == TAGS)
        return (kind == TAGS ? markup_read_tags : markup_read_entity)(line, start, &me->found);
    int32_t c = utf8_next(line.at, &start);
    buf_add_char(&me->found, c);
    return (kind == CONTROLS ? is_control(c) : is_curly_quote(c)) ? start : 0;
}

/* The same for dirt of any kind that is to be mended. */
static size_t read_any_dirt(const scrubbing *s, slice line, size_t start, scrubber *me, dirt *kind)
{
    *kind = MOJIBAKE;
    size_t end = s->mends[MOJIBAKE] && !me->mojibake_depth
                     ? macroman_mend(line, start, &me->last_macroman, &me->found)
                     : 0;
    if (end)
        return end;
    while (*kind < N_DIRTS && first_bytes[*kind] != line.at[start])
        ++*kind;
    return *kind < N_DIRTS && s->mends[*kind] ? read_dirt(*kind, line, start, me) : 0;
}

/* Copies clean text. A line break, or a character that is right, ends a stretch of mojibake. */
static void keep(scrubber *me, step_io *io, size_t end)
{
    for (size_t pos = io->settled; (me->mojibake_depth || me->last_macroman) && pos < end; pos++)
        if (io->text.at[pos] == '\n' || (unsigned char)io->text.at[pos] >= 0x80)
            me->mojibake_depth = me->last_macroman = 0;
    step_keep(io, end);
}

/* What a repair at `start` may see: the rest of its line, within a reach. False if more of that is
 * to come. *line_end remembers the search for the line's end. */
static bool find_view(const step_io *io, size_t start, size_t *line_end, slice *view)
{
    if (*line_end <= start) {
        const char *lf = memchr(io->text.at + start, '\n', io->text.len - start);
        *line_end = lf ? (size_t)(lf - io->text.at) : io->text.len;
    }
    *view = (slice){io->text.at, *line_end};
    if (*line_end - start <= LIMIT_MARKUP_BYTES)
        return io->final || *line_end < io->text.len;
    for (view->len = start + LIMIT_MARKUP_BYTES; utf8_is_trail(view->at[view->len]);)
        view->len--;
    return true;
}

static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    const scrubbing *s = step;
    scrubber *me = state;
    size_t pos = io->settled;
    size_t line_end = 0;
    for (slice view;;) {
        while (pos < io->text.len && !s->stops_at[(unsigned char)io->text.at[pos]])
            pos++;
        keep(me, io, pos);
        if (pos == io->text.len || !find_view(io, pos, &line_end, &view))
            return SAYSO_OK;
        dirt kind;
        buf_clear(&me->found);
        buf_clear(&me->mended);
        size_t end = read_any_dirt(s, view, pos, me, &kind);
        if (!end) {
            utf8_next(view.at, &pos);
            continue;
        }
        add_mended(s, buf_slice(&me->found), &me->mended);
        if (me->found.failed || me->mended.failed)
            return error_memory(error);
        step_replace(io, end, buf_slice(&me->mended),
                     &(step_label){.class_name = "repair", .rule = names[kind]});
        pos = end;
    }
}

static void reset(void *state)
{
    scrubber *me = state;
    me->mojibake_depth = me->last_macroman = 0;
}

static void release(void *state)
{
    scrubber *me = state;
    buf_free(&me->found);
    buf_free(&me->mended);
}

const step_type scrub_step = {.name = "scrub",
                              .open = open_step,
                              .close = mem_free,
                              .state_size = sizeof(scrubber),
                              .reset = reset,
                              .release = release,
                              .run = run};
