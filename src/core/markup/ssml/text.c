/* The middle steps for SSML. Each runs an ordinary step on the stretches of text between frames,
 * in the language of each. Other languages are opened when they are first met. */
#include <stdatomic.h>

#include "core/markup/ssml/ssml.h"
#include "core/steps/clean.h"
#include "core/text/error.h"
#include "core/text/limit.h"
#include "core/text/options.h"

/* Longer than any mode's frame. */
enum { MAX_MODE_BYTES = 96 };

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
    say_as say_as;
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

/* ---- Stretches ---- */

/* request->lang stays NULL unless this is the speaking step, and the mode is that of a say-as. */
static sayso_status read_mode(const wrapper *w, const stretch *s, slice mode, void **shared,
                              say_as_request *request, sayso_error *error)
{
    slice tag;
    *request = (say_as_request){.options = w->options, .speaker = s->state};
    slice_split(&mode, ',', &tag);
    slice_split(&mode, ',', &request->class_name);
    request->format = mode;
    *shared = NULL;
    if (slice_equals(tag, slice_of(SSML_LEAVE)))
        return SAYSO_OK;
    sayso_status status = find_language(w, tag, shared, error);
    if (w->type == &speak_step && request->class_name.len)
        request->lang = *shared;
    return status;
}

static sayso_status run_in_mode(const wrapper *w, stretch *s, step_io *io, sayso_error *error)
{
    void *shared;
    say_as_request request;
    sayso_status status = read_mode(w, s, slice_of(s->mode), &shared, &request, error);
    if (status != SAYSO_OK)
        return status;
    if (request.lang)
        return say_as_run(&s->say_as, &request, io, error);
    if (shared || !w->type->open)
        return w->type->run(shared, s->state, io, error);
    step_keep(io, io->text.len);
    return SAYSO_OK;
}

/* The start tag of a say-as waits for its mode, its text and the frame after that. Only a short
 * text without tags can be obeyed. */
static sayso_status plan_say_as(const wrapper *w, stretch *s, const step_io *io, bool *is_planned,
                                sayso_error *error)
{
    step_io ahead = *io;
    ahead.settled += ssml_frame_len(&ahead);
    size_t mode_len = ahead.settled < io->text.len ? ssml_frame_len(&ahead) : 0;
    slice text = {io->text.at + ahead.settled + mode_len, io->text.len - ahead.settled - mode_len};
    const char *frame = mode_len ? memchr(text.at, SSML_OPEN, text.len) : NULL;
    text.len = frame ? (size_t)(frame - text.at) : text.len;
    *is_planned = frame || io->final || text.len > LIMIT_SAY_AS_BYTES;
    s->say_as.plan = SAY_AS_LEFT;
    if (!frame || frame[1] != SSML_SAY_AS_END || text.len > LIMIT_SAY_AS_BYTES)
        return SAYSO_OK;
    void *shared;
    say_as_request request;
    slice mode = {io->text.at + ahead.settled + 2, mode_len - 3};
    sayso_status status = read_mode(w, s, mode, &shared, &request, error);
    return status == SAYSO_OK && request.lang ? say_as_plan(&s->say_as, &request, text, error)
                                              : status;
}

static void pass_frame(const wrapper *w, stretch *s, step_io *io, size_t len)
{
    const char *frame = io->text.at + io->settled;
    if (frame[1] == SSML_MODE && len < MAX_MODE_BYTES) {
        memcpy(s->mode, frame + 2, len - 3);
        s->mode[len - 3] = '\0';
    }
    size_t start = io->out->len;
    step_keep(io, io->settled + len);
    if (w->type == &speak_step && s->say_as.plan == SAY_AS_LEFT && !io->out->failed &&
        (frame[1] == SSML_SAY_AS || frame[1] == SSML_SAY_AS_END))
        io->out->at[start + 1] = SSML_MARKUP;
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
        bool is_planned = true;
        if (w->type == &speak_step && io->text.at[io->settled + 1] == SSML_SAY_AS)
            status = plan_say_as(w, s, io, &is_planned, error);
        if (status != SAYSO_OK || !is_planned)
            return status;
        pass_frame(w, s, io, len);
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
    say_as_free(&s->say_as);
}

#define WRAPPING_STEP(step_name, open_function)                                                    \
    {                                                                                              \
        .name = (step_name), .open = (open_function), .close = close_step,                         \
        .state_size = sizeof(stretch), .reset = reset, .release = release, .run = run              \
    }

const step_type ssml_clean_step = WRAPPING_STEP("clean", open_clean);
const step_type ssml_speak_step = WRAPPING_STEP("speak", open_speak);
const step_type ssml_words_step = WRAPPING_STEP("words", open_words);
