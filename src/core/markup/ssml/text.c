/* The middle steps for SSML. Each runs an ordinary step on the stretches of text between frames,
 * in the language of each. Other languages are opened when they are first met. */
#include <stdatomic.h>

#include "core/markup/ssml/ssml.h"
#include "core/speak/classify.h"
#include "core/steps/clean.h"
#include "core/text/error.h"
#include "core/text/options.h"

/* Longer than any mode's frame, and than any number that a numeral spells. */
enum { MAX_MODE_BYTES = 96, MAX_NUMERAL_BYTES = 160 };

typedef struct opened {
    char tag[MAX_MODE_BYTES];
    void *shared;
    struct opened *next;
} opened;

/* Threads only ever add to its front. Two that meet a language at once may both open it. */
typedef struct openings {
    _Atomic(opened *) first;
} openings;

typedef struct wrapper {
    const step_type *type;
    void *own; /* the step in the pipeline's language */
    sayso_options *options;
    openings *others;
} wrapper;

typedef struct stretch {
    const step_type *type;
    void *state;
    char mode[MAX_MODE_BYTES];
    size_t start; /* in the stream */
    walker walker;
    classifier classifier;
    buf folded, said;
} stretch;

/* ---- Languages ---- */

static sayso_status open_without(const wrapper *w, const char *tag, const char *const *names,
                                 void **shared, sayso_error *error)
{
    sayso_options *options;
    sayso_status status = options_copy(w->options, &options, error);
    if (status == SAYSO_OK)
        status = sayso_options_set(options, "lang", tag, error);
    for (; status == SAYSO_OK && *names; names++)
        status = sayso_options_set(options, *names, NULL, error);
    *shared = NULL;
    if (status == SAYSO_OK)
        status = w->type->open(options, shared, error);
    if (status != SAYSO_OK && *shared)
        w->type->close(*shared);
    sayso_options_free(options);
    return status;
}

/* The user's choices hold in another language too, unless it lacks one of them. */
static sayso_status open_other(const wrapper *w, slice tag, void **shared, sayso_error *error)
{
    static const char *const choices[] = {"style", "keep-classes", "skip", "with",
                                          "pack",  "script-pack",  NULL};
    opened *o = mem_new(1, sizeof *o);
    if (!o)
        return error_memory(error);
    memcpy(o->tag, tag.at, tag.len);
    sayso_status status = open_without(w, o->tag, choices + 4, &o->shared, error);
    if (status == SAYSO_ERROR_USAGE)
        status = open_without(w, o->tag, choices, &o->shared, error);
    if (status != SAYSO_OK) {
        mem_free(o);
        return status;
    }
    *shared = o->shared;
    while (!atomic_compare_exchange_weak(&w->others->first, &o->next, o))
        continue;
    return SAYSO_OK;
}

static sayso_status find_language(const wrapper *w, slice tag, void **shared, sayso_error *error)
{
    *shared = w->own;
    if (!tag.len || !w->type->open)
        return SAYSO_OK;
    for (const opened *o = atomic_load(&w->others->first); o; o = o->next) {
        if (slice_equals(tag, slice_of(o->tag))) {
            *shared = o->shared;
            return SAYSO_OK;
        }
    }
    return open_other(w, tag, shared, error);
}

/* ---- say-as ---- */

/* No rule reads a bare "3" as an ordinal, but the language's numeral of that name does. */
static sayso_status try_numeral(stretch *s, const language *lang, step_io *io, sayso_error *error)
{
    const pack *p = &lang->pack;
    for (const pack_numeral *n = p->numerals; n < p->numerals + p->counts[PACK_NUMERALS]; n++) {
        step_label label = {.class_name = pack_string(p, n->name), .rule = "say-as"};
        if (!slice_equals(slice_of(label.class_name), lang->preferred_class))
            continue;
        buf_clear(&s->folded);
        slice number = pack_fold_text(p, io->text, &s->folded);
        walker_begin(&s->walker, p);
        if (template_spell(&s->walker, n->map, number, lang->style))
            step_replace(io, io->text.len, template_tidy(&s->walker.out, 0), &label);
        if (s->folded.failed || s->walker.status == SAYSO_ERROR_MEMORY)
            return error_memory(error);
    }
    return SAYSO_OK;
}

static sayso_status is_one_span(stretch *s, const language *lang, slice text, bool *is_one,
                                sayso_error *error)
{
    candidate span;
    classifier_begin(&s->classifier, lang, text, true);
    sayso_status status = classifier_next(&s->classifier, 0, &span, error);
    *is_one = status == SAYSO_OK && span.rule && span.end - span.start == slice_trim(text).len &&
              slice_equals(slice_of(pack_string(&lang->pack, span.rule->class_name)),
                           lang->preferred_class);
    return status;
}

/* A format can say what no rule would guess: that 3/24 is a month and a year. */
static sayso_status try_format(stretch *s, const language *lang, slice format, step_io *io,
                               sayso_error *error)
{
    if (!ssml_restate(io->text, format, pack_string(&lang->pack, lang->pack.info->tag), &s->folded))
        return error_memory(error);
    if (!s->folded.len)
        return SAYSO_OK;
    buf_clear(&s->said);
    step_io restated = {.text = buf_slice(&s->folded), .final = true, .out = &s->said};
    sayso_status status = speak_step.run(lang, s->state, &restated, error);
    if (status != SAYSO_OK)
        return status;
    if (s->said.failed)
        return error_memory(error);
    slice trimmed = slice_trim(io->text);
    step_label label = {.class_name = *format.at >= 'a' ? "date" : "cardinal", .rule = "say-as"};
    step_keep(io, (size_t)(trimmed.at - io->text.at));
    step_replace(io, io->settled + trimmed.len, buf_slice(&s->said), &label);
    step_keep(io, io->text.len);
    return SAYSO_OK;
}

/* The grammar reads a day and a month itself, if it can be told their order. */
static bool choose_order(language *lang, slice format)
{
    if (!slice_starts_with(format, "dm") && !slice_starts_with(format, "md"))
        return false;
    slice style = slice_of(*format.at == 'd' ? "date-order=dmy" : "date-order=mdy");
    return language_choose(&lang->pack, style, true, &lang->style);
}

static sayso_status say_as(stretch *s, const language *lang, slice class_name, slice format,
                           step_io *io, sayso_error *error)
{
    language variant = *lang;
    variant.preferred_class = class_name;
    bool knows_order = choose_order(&variant, format);
    if (io->origin[EDIT_IN] + io->settled == s->start && io->text.len <= MAX_NUMERAL_BYTES) {
        if (!io->final)
            return SAYSO_OK;
        bool is_read = false;
        sayso_status status =
            knows_order ? is_one_span(s, &variant, io->text, &is_read, error) : SAYSO_OK;
        if (status == SAYSO_OK && format.len && !is_read)
            status = try_format(s, &variant, format, io, error);
        if (status == SAYSO_OK && !io->settled)
            status = try_numeral(s, &variant, io, error);
        if (status != SAYSO_OK)
            return status;
    }
    return speak_step.run(&variant, s->state, io, error);
}

/* ---- Stretches ---- */

static sayso_status run_in_mode(const wrapper *w, stretch *s, step_io *io, sayso_error *error)
{
    slice rest = slice_of(s->mode);
    slice tag;
    slice class_name = {0};
    void *shared;
    slice_split(&rest, ',', &tag);
    slice_split(&rest, ',', &class_name);
    if (w->type->open && slice_equals(tag, slice_of(SSML_LEAVE))) {
        step_keep(io, io->text.len);
        return SAYSO_OK;
    }
    sayso_status status = find_language(w, tag, &shared, error);
    if (status != SAYSO_OK)
        return status;
    if (shared && w->type == &speak_step && class_name.len)
        return say_as(s, shared, class_name, rest, io, error);
    return w->type->run(shared, s->state, io, error);
}

/* A lexicon or a pack may say what XML cannot hold, or what would pass for a frame. Each such
 * character becomes one of the same length. A lexicon's own markup does become a frame. */
static void keep_to_xml(buf *out, size_t start)
{
    for (size_t i = start; i < out->len; i++) {
        unsigned char *c = (unsigned char *)out->at + i;
        if (*c < ' ' && *c != '\t' && *c != '\n' && *c != '\r')
            *c = ' ';
        else if (*c == USER_MARKUP_OPEN || *c == USER_MARKUP_CLOSE)
            *c = *c == USER_MARKUP_OPEN ? SSML_OPEN : SSML_CLOSE;
        else if (*c == 0xEF && c[1] == 0xBF && c[2] > 0xBD)
            c[2] = 0xBD; /* U+FFFE and U+FFFF become U+FFFD */
    }
}

/* The inner step sees the stretch alone, and as final once a frame follows it. */
static sayso_status run_stretch(const wrapper *w, stretch *s, step_io *io, sayso_error *error)
{
    size_t start = s->start > io->origin[EDIT_IN] ? s->start - io->origin[EDIT_IN] : 0;
    const char *frame = memchr(io->text.at + io->settled, SSML_OPEN, io->text.len - io->settled);
    step_io part = *io;
    part.text.at += start;
    part.text.len = frame ? (size_t)(frame - part.text.at) : io->text.len - start;
    part.settled -= start;
    part.origin[EDIT_IN] += start;
    part.final |= frame != NULL;
    size_t out_start = io->out->len;
    sayso_status status = part.text.len ? run_in_mode(w, s, &part, error) : SAYSO_OK;
    keep_to_xml(io->out, out_start);
    io->settled = start + part.settled;
    return status;
}

static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    const wrapper *w = step;
    stretch *s = state;
    s->type = w->type;
    if (!s->state && !(s->state = mem_new(1, s->type->state_size)))
        return error_memory(error);
    for (;;) {
        sayso_status status = run_stretch(w, s, io, error);
        size_t len = io->settled < io->text.len ? ssml_frame_len(io) : 0;
        if (status != SAYSO_OK || !len)
            return status;
        const char *frame = io->text.at + io->settled;
        if (frame[1] == SSML_MODE && len < MAX_MODE_BYTES) {
            memcpy(s->mode, frame + 2, len - 3);
            s->mode[len - 3] = '\0';
        }
        step_keep(io, io->settled + len);
        s->start = io->origin[EDIT_IN] + io->settled;
        if (s->type->reset)
            s->type->reset(s->state);
    }
}

static sayso_status open_around(const step_type *type, const sayso_options *options, void **step,
                                sayso_error *error)
{
    wrapper *w = *step = mem_new(1, sizeof *w);
    if (!w || !(w->others = mem_new(1, sizeof *w->others)))
        return error_memory(error);
    atomic_init(&w->others->first, NULL);
    w->type = type;
    sayso_status status = options_copy(options, &w->options, error);
    return status == SAYSO_OK && type->open ? type->open(options, &w->own, error) : status;
}

static sayso_status open_clean(const sayso_options *options, void **step, sayso_error *error)
{
    return open_around(&implied_clean_step, options, step, error);
}

static sayso_status open_speak(const sayso_options *options, void **step, sayso_error *error)
{
    return open_around(&speak_step, options, step, error);
}

static sayso_status open_words(const sayso_options *options, void **step, sayso_error *error)
{
    return open_around(&words_step, options, step, error);
}

static void close_step(void *step)
{
    wrapper *w = step;
    if (w->own)
        w->type->close(w->own);
    for (opened *o = w->others ? atomic_load(&w->others->first) : NULL, *next; o; o = next) {
        next = o->next;
        w->type->close(o->shared);
        mem_free(o);
    }
    mem_free(w->others);
    sayso_options_free(w->options);
    mem_free(w);
}

static void reset(void *state)
{
    stretch *s = state;
    s->mode[0] = '\0';
    s->start = 0;
    if (s->state && s->type->reset)
        s->type->reset(s->state);
}

static void release(void *state)
{
    stretch *s = state;
    if (s->state && s->type->release)
        s->type->release(s->state);
    mem_free(s->state);
    walker_free(&s->walker);
    classifier_free(&s->classifier);
    buf_free(&s->folded);
    buf_free(&s->said);
}

#define WRAPPING_STEP(step_name, open_function)                                                    \
    {                                                                                              \
        .name = (step_name), .open = (open_function), .close = close_step,                         \
        .state_size = sizeof(stretch), .reset = reset, .release = release, .run = run              \
    }

const step_type ssml_clean_step = WRAPPING_STEP("clean", open_clean);
const step_type ssml_speak_step = WRAPPING_STEP("speak", open_speak);
const step_type ssml_words_step = WRAPPING_STEP("words", open_words);
