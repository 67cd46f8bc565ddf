/* The step `respell`: standard spelling, by a trained model.
 *
 * 1. Pairs are aligned letter by letter and cut into units: raw tokens with their spelling.
 * 2. A word's candidates are the spellings seen for it, or for it with runs of a letter shortened;
 *    the word itself; and what a character transducer finds. In that, logistic regression on the
 *    letters around gives what each letter may become, a space included, and a beam search weighs
 *    the results by the known words and a 7-gram model of their letters.
 * 3. Logistic regression marks the gaps that may lie inside a word, and such runs of tokens get
 *    candidates too. A third model chooses among a word's seen spellings by its neighbours.
 * 4. Boosted decision trees rank the candidates, from those scores, from word bigrams, and from how
 *    noisy the 24 tokens on either side look. They learn from candidates made by models that had
 *    not seen the sentence, and from standard text that must stay.
 *
 * The same data gives the same model, with the same build and C library. */
#include "core/text/error.h"
#include "core/text/json.h"
#include "core/text/options.h"
#include "core/text/utf8.h"
#include "toolkit/respell/speller.h"
#include "toolkit/respell/window.h"

typedef struct respeller {
    model_file file;
    respell_model model;
    speller_policy policy;
    bool takes_tokens; /* with tabs between them */
} respeller;

typedef struct respell_state {
    tokenizer tokenizer;
    speller speller;
    buf with, details;
} respell_state;

/* ---- Options ---- */

/* strtod() would follow the process's locale. */
static sayso_status read_threshold(const char *value, float *out, sayso_error *error)
{
    const char *at = value + strspn(value, "0");
    bool has_digits = at > value || *at == '1' || (*at == '.' && at[1]);
    double sum = *at == '1' ? (at++, 1) : 0, unit = 1;
    if (*at == '.')
        for (at++; *at >= '0' && *at <= '9'; at++)
            sum += (*at - '0') * (unit /= 10);
    if (*at || !has_digits || sum > 1)
        return error_set(error, SAYSO_ERROR_USAGE,
                         "the option \"min-confidence\" takes a number from 0 to 1, not \"%s\"",
                         value);
    *out = (float)sum;
    return SAYSO_OK;
}

static sayso_status read_kinds(const char *names, unsigned *kinds, sayso_error *error)
{
    slice rest = names && *names ? slice_of(names) : (slice){0};
    for (slice name; slice_split(&rest, ',', &name);) {
        unsigned kind = 0;
        while (kind < N_CHANGE_KINDS && !slice_equals(name, slice_of(change_kind_names[kind])))
            kind++;
        if (kind == N_CHANGE_KINDS)
            return error_set(error, SAYSO_ERROR_USAGE,
                             "there is no kind of change \"%.*s\"; they are case, marks, repeats, "
                             "split, merge, letters, word",
                             (int)name.len, name.at);
        *kinds |= 1U << kind;
    }
    return SAYSO_OK;
}

static sayso_status protect(tally *words, slice text, tokenizer *t, sayso_error *error)
{
    if (utf8_valid_prefix(text) < text.len)
        return error_set(error, SAYSO_ERROR_USAGE, "the words to protect are not valid UTF-8");
    for (int is_cut = 0; is_cut < 2; is_cut++) {
        passage p = tokenizer_cut(t, text, is_cut);
        for (size_t i = 0; i < p.n; i++)
            if (p.at[i].kind == TOKEN_WORD)
                *tally_at(words, key_of(KEY_RAW, p.at[i].key)) = 1;
        if (t->failed || words->failed)
            return error_memory(error);
    }
    return SAYSO_OK;
}

static sayso_status read_protected(const sayso_options *options, tally *words, sayso_error *error)
{
    const char *list = sayso_options_get(options, "protect");
    const char *path = sayso_options_get(options, "protect-file");
    tokenizer t = {0};
    sayso_reader *file = NULL;
    sayso_status status = list ? protect(words, slice_of(list), &t, error) : SAYSO_OK;
    if (status == SAYSO_OK && path)
        status = sayso_reader_open(path, NULL, &file, error);
    for (slice line = slice_of(""); status == SAYSO_OK && file && line.at;)
        if ((status = sayso_reader_next(file, &line.at, &line.len, error)) == SAYSO_OK && line.at)
            status = protect(words, line, &t, error);
    sayso_reader_free(file);
    tokenizer_free(&t);
    return status;
}

static sayso_status open_step(const sayso_options *options, void **step, sayso_error *error)
{
    const char *path = sayso_options_get(options, "model");
    const char *threshold = sayso_options_get(options, "min-confidence");
    if (!path)
        return error_set(
            error, SAYSO_ERROR_USAGE,
            "respell needs the option \"model\" (-m): a file from `sayso train respell`");
    respeller *r = *step = mem_new(1, sizeof *r);
    if (!r)
        return error_memory(error);
    r->takes_tokens = options_is(options, "format", "conll");
    sayso_status status = model_file_open(&r->file, path, &respell_kind, error);
    if (status == SAYSO_OK && !respell_model_view(&r->model, r->file.sections))
        status = model_file_damaged(path, error);
    r->policy.threshold = r->model.settings.threshold;
    if (status == SAYSO_OK && threshold)
        status = read_threshold(threshold, &r->policy.threshold, error);
    if (status == SAYSO_OK)
        status =
            read_kinds(sayso_options_get(options, "skip-kinds"), &r->policy.skipped_kinds, error);
    return status == SAYSO_OK ? read_protected(options, &r->policy.protected_words, error) : status;
}

static void close_step(void *step)
{
    respeller *r = step;
    model_file_close(&r->file);
    tally_free(&r->policy.protected_words);
    mem_free(r);
}

/* ---- Running ---- */

/* A model that learned from given tokens puts spaces between Japanese words; running text has none.
 */
static void add_as_running_text(buf *out, slice text)
{
    for (size_t pos = 0; pos < text.len; pos++) {
        size_t before = pos, after = pos + 1;
        if (text.at[pos] != ' ' || !before || after == text.len ||
            !is_set_solid(utf8_previous(text.at, &before)) ||
            !is_set_solid(utf8_next(text.at, &after)))
            buf_add_byte(out, text.at[pos]);
    }
}

static void change(const respeller *r, respell_state *s, const stretch *st, step_io *io)
{
    const candidate *c = speller_candidate(&s->speller, st, st->choice);
    slice text = candidate_text(&s->speller.store, c);
    slice raw = passage_text(s->speller.p, st->first, st->end);
    buf_clear(&s->with);
    buf_clear(&s->details);
    if (r->takes_tokens)
        buf_add(&s->with, text.at, text.len);
    else
        add_as_running_text(&s->with, text);

    /* Tokens that were merged into the first are left empty, and no cell of a table is lost. */
    for (size_t i = 0; i < raw.len; i++)
        if (raw.at[i] == '\t')
            buf_add_byte(&s->with, '\t');
    if (io->edits) {
        json_writer j = json_begin(&s->details);
        json_decimal(&j, "confidence", st->confidence, 3);
        json_end(&j);
    }
    io->out->failed |= s->with.failed || s->details.failed;
    if (slice_equals(buf_slice(&s->with), raw))
        return;
    step_label label = {.class_name = change_kind_names[c->kind],
                        .rule = c->was_seen ? "seen" : "unseen",
                        .details = buf_slice(&s->details)};
    step_keep(io, (size_t)(raw.at - io->text.at));
    step_replace(io, io->settled + raw.len, buf_slice(&s->with), &label);
}

static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    const respeller *r = step;
    respell_state *s = state;
    for (slice window; step_next_window(io, &window);) {
        size_t end = io->settled + window.len;
        passage p = tokenizer_cut(&s->tokenizer, window, r->takes_tokens);
        if (s->tokenizer.failed || !speller_read(&s->speller, &r->model, p))
            return error_memory(error);
        speller_choose(&s->speller, &r->policy);
        VEC_EACH (chosen, s->speller.chosen)
            if (s->speller.stretches.at[*chosen].choice)
                change(r, s, &s->speller.stretches.at[*chosen], io);
        step_keep(io, end);
    }
    return SAYSO_OK;
}

static void release(void *state)
{
    respell_state *s = state;
    tokenizer_free(&s->tokenizer);
    speller_free(&s->speller);
    buf_free(&s->with);
    buf_free(&s->details);
}

const step_type respell_step = {.name = "respell",
                                .open = open_step,
                                .close = close_step,
                                .state_size = sizeof(respell_state),
                                .release = release,
                                .run = run};
