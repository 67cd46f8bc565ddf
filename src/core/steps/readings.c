/* The step `readings`: each line with the valid readings of its spans, or as a lattice in OpenFst's
 * text format. */
#include <stdlib.h>

#include "core/lattice/lattice.h"
#include "core/rules/words.h"
#include "core/steps/rule_label.h"
#include "core/text/error.h"
#include "core/text/json.h"
#include "core/text/key_set.h"
#include "core/text/options.h"

typedef struct settings {
    language *lang;
    size_t max_readings;
    bool as_fst;
} settings;

typedef struct lister {
    lattice lattice;
    word_splitter splitter;
    VEC(uint32_t) choices; /* by node */
    VEC(uint32_t) path;    /* arcs */
    key_set readings, bare_readings;
    size_t n_paths;
    buf text, details;
} lister;

static const step_label unreported = {0};

/* Lists the chosen path, unless it differs from an earlier one only in case and punctuation. */
static void list_path(lister *r, const lattice_piece *span)
{
    uint32_t n = key_set_size(&r->bare_readings);
    r->text.len = r->details.len = 0;
    lattice_add_reading(&r->lattice, span, r->choices.at, &r->text);
    words_split(&r->splitter, buf_slice(&r->text), &r->details);
    r->details.len -= r->details.len && r->details.at[r->details.len - 1] == ' ';
    if (key_set_add(&r->bare_readings, r->details.at, r->details.len) == n)
        key_set_add(&r->readings, r->text.at, r->text.len);
    r->n_paths++;
}

static bool is_full(const lister *r, size_t max_readings)
{
    return key_set_size(&r->readings) > max_readings ||
           r->n_paths > max_readings * LIMIT_PATHS_PER_READING;
}

/* Lists the paths whose arcs' ranks add up to `total`. Any path can go on by first arcs alone, so
 * the search meets only these and the ones that were listed before. */
static void list_paths(lister *r, const lattice_piece *span, uint32_t total, size_t max_readings)
{
    const lattice *l = &r->lattice;
    uint32_t sum = 0;
    uint32_t arc = l->first_arcs.at[span->first_node];
    r->path.n = 0;
    while (!is_full(r, max_readings)) {
        for (;; arc = l->first_arcs.at[l->arcs.at[arc].to]) {
            r->choices.at[l->arcs.at[arc].from] = r->path.at[r->path.n++] = arc;
            sum += lattice_rank(l, arc);
            if (l->arcs.at[arc].to == span->last_node)
                break;
        }
        if (sum == total)
            list_path(r, span);
        for (bool can_turn = false; !can_turn; arc++) {
            if (!r->path.n)
                return;
            arc = r->path.at[--r->path.n];
            can_turn = sum < total && arc + 1 < l->first_arcs.at[l->arcs.at[arc].from + 1];
            sum -= lattice_rank(l, arc);
        }
    }
}

/* Readings come in order of how far they stray from the preferred arcs, so that a short list shows
 * each kind of reading and not just the variants of the last word. True if there are more. */
static bool list_readings(lister *r, const lattice_piece *span, size_t max_readings)
{
    key_set_clear(&r->readings);
    key_set_clear(&r->bare_readings);
    r->n_paths = 0;
    for (size_t total = 0, n = SIZE_MAX; n != r->n_paths; total++) {
        n = r->n_paths;
        list_paths(r, span, (uint32_t)total, max_readings);
    }
    return is_full(r, max_readings);
}

static void add_escaped(buf *out, slice text)
{
    for (size_t i = 0; i < text.len; i++) {
        if (text.at[i] && strchr("{|}\\", text.at[i]))
            buf_add_byte(out, '\\');
        buf_add_byte(out, text.at[i]);
    }
}

static void put_span(const settings *s, lister *r, const lattice_piece *span, step_io *io)
{
    bool has_more = list_readings(r, span, s->max_readings);
    r->text.len = r->details.len = 0;
    json_writer j = json_begin(&r->details);
    json_open_array(&j, "readings");
    for (uint32_t i = 0; i < key_set_size(&r->readings) && i < s->max_readings; i++) {
        buf_add_byte(&r->text, i ? '|' : '{');
        add_escaped(&r->text, key_set_at(&r->readings, i));
        json_text(&j, NULL, key_set_at(&r->readings, i));
    }
    buf_add_string(&r->text, has_more ? "|...}" : "}");
    json_close(&j);
    json_bool(&j, "more", has_more);
    json_end(&j);
    const pack *p = &s->lang->pack;
    step_label label = rule_label(p, span->rule);
    label.details = buf_slice(&r->details);
    step_replace(io, io->settled + span->end - span->start, buf_slice(&r->text), &label);
    io->out->failed |= r->readings.failed || r->bare_readings.failed;
}

static bool put_lists(const settings *s, lister *r, slice line, step_io *io)
{
    size_t n_nodes = r->lattice.first_arcs.n;
    if (!VEC_RESERVE(r->choices, n_nodes) || !VEC_RESERVE(r->path, n_nodes))
        return false;
    VEC_EACH (piece, r->lattice.pieces) {
        if (piece->rule) {
            put_span(s, r, piece, io);
            continue;
        }
        slice plain = {line.at + piece->start, piece->end - piece->start};
        r->text.len = 0;
        add_escaped(&r->text, plain);
        if (r->text.len == plain.len)
            step_keep(io, io->settled + plain.len);
        else
            step_replace(io, io->settled + plain.len, buf_slice(&r->text), &unreported);
    }
    return true;
}

/* As words_split(), but a tag stays as it is: a recognizer's symbols have "<unk>". */
static void split_around_tags(void *splitter, slice text, buf *out)
{
    size_t start = 0;
    for (size_t pos = 0, len; pos < text.len; pos += len ? len : 1) {
        if (!(len = tag_len(text, pos, true)))
            continue;
        words_split(splitter, (slice){text.at + start, pos - start}, out);
        buf_add_byte(out, ' ');
        for (start = pos; start < pos + len; start++)
            buf_add_byte(out, (char)(text.at[start] == '\t' ? ' ' : text.at[start]));
        buf_add_byte(out, ' ');
    }
    words_split(splitter, (slice){text.at + start, text.len - start}, out);
}

/* The line's own end makes the empty line that parts it from the next, as in Kaldi's archives. */
static void put_fst(lister *r, slice line, step_io *io)
{
    const lattice *l = &r->lattice;
    for (uint32_t i = 0; i < l->arcs.n; i++) {
        const lattice_arc *arc = &l->arcs.at[i];
        slice word = arc->word.n ? lattice_string(l, arc->word) : slice_of("<eps>");
        buf_printf(&r->text, "%u\t%u\t%.*s\t%.*s\t%u\n", arc->from, arc->to, (int)word.len, word.at,
                   (int)word.len, word.at, lattice_rank(l, i));
    }
    buf_printf(&r->text, "%u\n", lattice_last_node(l));
    step_replace(io, io->settled + line.len, buf_slice(&r->text), &unreported);
}

static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    const settings *s = step;
    lister *r = state;
    r->lattice.normalize = s->as_fst ? split_around_tags : NULL;
    r->lattice.context = &r->splitter;
    for (slice line; step_next_line(io, &line); step_end_line(io)) {
        sayso_status status = lattice_build(&r->lattice, s->lang, line, error);
        if (status != SAYSO_OK)
            return status;
        buf_clear(&r->text);
        buf_clear(&r->details);
        if (s->as_fst)
            put_fst(r, line, io);
        if ((!s->as_fst && !put_lists(s, r, line, io)) || r->text.failed || r->details.failed)
            return error_memory(error);
    }
    return SAYSO_OK;
}

static sayso_status open_step(const sayso_options *options, void **step, sayso_error *error)
{
    settings *s = *step = mem_new(1, sizeof *s);
    if (!s)
        return error_memory(error);
    const char *value = sayso_options_get(options, "max-readings");
    char *end;
    long n = strtol(value, &end, 10);
    if (*end || n < 1 || n > LIMIT_LISTED_READINGS)
        return error_set(
            error, SAYSO_ERROR_USAGE,
            "the option \"max-readings\" takes a whole number from 1 to %d, not \"%s\"",
            LIMIT_LISTED_READINGS, value);
    s->max_readings = (size_t)n;
    s->as_fst = options_on(options, "fst");
    return language_open(options, &s->lang, error);
}

static void close_step(void *step)
{
    language_free(((settings *)step)->lang);
    mem_free(step);
}

static void release(void *state)
{
    lister *r = state;
    lattice_free(&r->lattice);
    word_splitter_free(&r->splitter);
    VEC_FREE(r->choices);
    VEC_FREE(r->path);
    key_set_free(&r->readings);
    key_set_free(&r->bare_readings);
    buf_free(&r->text);
    buf_free(&r->details);
}

const step_type readings_step = {.name = "readings",
                                 .changes_kind = true,
                                 .wants_clean = true,
                                 .open = open_step,
                                 .close = close_step,
                                 .state_size = sizeof(lister),
                                 .release = release,
                                 .run = run};
