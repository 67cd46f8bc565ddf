/* The step `check`: accepts a candidate that is a valid reading of the written text, or else gives
 * the valid reading nearest to one. */
#include "core/lattice/nearest.h"
#include "core/rules/words.h"
#include "core/steps/rule_label.h"
#include "core/text/error.h"
#include "core/text/json.h"
#include "core/text/options.h"

typedef struct settings {
    language *lang;
    bool punctuates;
} settings;

typedef struct checker {
    lattice lattice;
    nearest nearest;
    word_splitter splitter;
    buf words, reading, details;
} checker;

static const step_label unreported = {0};

static bool search(checker *c, slice candidate, bool exactly)
{
    buf_clear(&c->words);
    words_split(&c->splitter, candidate, &c->words);
    return !c->words.failed &&
           nearest_find(&c->nearest, &c->lattice, buf_slice(&c->words), exactly);
}

/* Chooses the first valid candidate or, failing that, the first with the fewest errors. The last
 * search is then that one's. False if memory ran out. */
static bool choose(checker *c, slice candidates, slice *chosen, bool *is_valid)
{
    *is_valid = true;
    for (slice rest = candidates; slice_split(&rest, '\t', chosen);) {
        if (!search(c, *chosen, true))
            return false;
        if (c->nearest.cost != NEAREST_NONE)
            return true;
    }
    *is_valid = false;
    uint32_t fewest = UINT32_MAX;
    slice candidate = {0};
    for (slice rest = candidates; slice_split(&rest, '\t', &candidate);) {
        if (!search(c, candidate, false))
            return false;
        uint32_t n_errors = c->nearest.progress.at[lattice_last_node(&c->lattice)].n_errors;
        if (n_errors < fewest) {
            fewest = n_errors;
            *chosen = candidate;
        }
    }
    return chosen->at == candidate.at || search(c, *chosen, false);
}

/* Only a piece in which the candidate went wrong is reported. */
static step_label label_of(checker *c, const pack *p, const lattice_piece *piece)
{
    const nearest_progress *progress = c->nearest.progress.at;
    uint32_t n_errors = progress[piece->last_node].n_errors - progress[piece->first_node].n_errors;
    if (!n_errors)
        return unreported;
    buf_clear(&c->words);
    buf_clear(&c->details);
    nearest_add_words(&c->nearest, piece, &c->words);
    json_writer j = json_begin(&c->details);
    json_text(&j, "candidate", buf_slice(&c->words));
    json_count(&j, "errors", n_errors);
    json_end(&j);
    step_label label =
        piece->rule ? rule_label(p, piece->rule) : (step_label){.class_name = "plain"};
    label.details = buf_slice(&c->details);
    return label;
}

/* Puts the chosen readings into the written text, spaced as `speak` spaces them. */
static void put_reading(checker *c, const pack *p, slice written, step_io *io)
{
    size_t origin = io->settled;
    bool wants_space = false;
    VEC_EACH (piece, c->lattice.pieces) {
        slice text = {written.at + piece->start, piece->end - piece->start};
        if (piece->rule) {
            buf_clear(&c->reading);
            lattice_add_reading(&c->lattice, piece, c->nearest.choices.at, &c->reading);
            text = buf_slice(&c->reading);
        }
        if (wants_space && pack_flags_at(p, text, 0) & PACK_CHAR_WORD)
            step_replace(io, io->settled, slice_of(" "), &unreported);
        step_label label = io->edits ? label_of(c, p, piece) : unreported;
        if (piece->rule || label.class_name)
            step_replace(io, origin + piece->end, text, &label);
        else
            step_keep(io, origin + piece->end);
        if (text.len)
            wants_space = (piece->rule && text.at[text.len - 1] == ',') ||
                          pack_flags_before(p, text, text.len) & PACK_CHAR_WORD;
        io->out->failed |= c->reading.failed || c->words.failed || c->details.failed;
    }
}

static sayso_status check_line(const settings *s, checker *c, slice line, step_io *io,
                               sayso_error *error)
{
    size_t line_end = io->settled + line.len;
    slice candidates = line;
    slice written;
    slice_split(&candidates, '\t', &written);
    if (!candidates.at)
        return error_set(error, SAYSO_ERROR_FORMAT,
                         "there is no tab; check needs the written text, a tab and a candidate");
    if (candidates.len > LIMIT_CANDIDATES_BYTES)
        return error_set(error, SAYSO_ERROR_LIMIT,
                         "the candidates are longer than %d MB; split the line",
                         LIMIT_CANDIDATES_BYTES >> 20);
    sayso_status status = lattice_build(&c->lattice, s->lang, written, error);
    if (status != SAYSO_OK)
        return status;
    slice chosen;
    bool is_valid;
    if (!choose(c, candidates, &chosen, &is_valid))
        return error_memory(error);

    slice answer = slice_of(is_valid ? "ok\t" : "fixed\t");
    if (is_valid && !s->punctuates) {
        step_replace(io, (size_t)(chosen.at - io->text.at), answer, &unreported);
        step_keep(io, io->settled + chosen.len);
    } else {
        step_replace(io, io->settled, answer, &unreported);
        put_reading(c, &s->lang->pack, written, io);
    }
    if (io->settled < line_end)
        step_replace(io, line_end, slice_of(""), &unreported);
    return SAYSO_OK;
}

static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    checker *c = state;
    c->splitter.is_lossy = true;
    c->lattice.normalize = words_split;
    c->lattice.context = &c->splitter;
    buf_clear(&c->reading);
    buf_clear(&c->details);
    for (slice line; step_next_line(io, &line); step_end_line(io)) {
        sayso_status status = check_line(step, c, line, io, error);
        if (status != SAYSO_OK)
            return status;
    }
    return SAYSO_OK;
}

static sayso_status open_step(const sayso_options *options, void **step, sayso_error *error)
{
    settings *s = *step = mem_new(1, sizeof *s);
    if (!s)
        return error_memory(error);
    s->punctuates = options_on(options, "punctuate");
    return language_open(options, &s->lang, error);
}

static void close_step(void *step)
{
    language_free(((settings *)step)->lang);
    mem_free(step);
}

static void release(void *state)
{
    checker *c = state;
    lattice_free(&c->lattice);
    nearest_free(&c->nearest);
    word_splitter_free(&c->splitter);
    buf_free(&c->words);
    buf_free(&c->reading);
    buf_free(&c->details);
}

const step_type check_step = {.name = "check",
                              .changes_kind = true,
                              .wants_clean = true,
                              .open = open_step,
                              .close = close_step,
                              .state_size = sizeof(checker),
                              .release = release,
                              .run = run};
