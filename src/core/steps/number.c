/* The step `number`: a number on each line, spelled in a stated kind and form. */
#include "core/rules/language.h"
#include "core/rules/template.h"
#include "core/steps/step.h"
#include "core/text/error.h"
#include "core/text/json.h"

enum { MAX_QUOTED_BYTES = 80 };

typedef struct settings {
    language *lang;
    const pack_numeral *kind;
    feature_set features;
    char *form; /* as it was asked for */
} settings;

typedef struct speller {
    walker walker;
    buf folded;
} speller;

/* ---- Kinds and forms ---- */

/* The values that some arc of a map rules out. */
static feature_set values_told_apart(const pack *p, uint32_t map, bool *failed)
{
    feature_set values = {0};
    bool *seen = mem_new(p->counts[PACK_STATES], sizeof *seen);
    VEC(uint32_t) stack = {0};
    *failed |= !seen || !VEC_PUSH(stack, map);
    while (seen && stack.n) {
        const pack_state *state = &p->states[stack.at[--stack.n]];
        const pack_arc *arc = p->arcs + state->first_arc;
        for (uint32_t i = 0; i < state->n_arcs; i++, arc++) {
            values = features_or(values, features_not(p->ops[arc->op].keep));
            *failed |= !seen[arc->next] && !VEC_PUSH(stack, arc->next);
            seen[arc->next] = true;
        }
    }
    mem_free(seen);
    VEC_FREE(stack);
    return values;
}

/* A line for each kind: "ordinal case=nom|gen gender=m|f". */
static void list_forms(const pack *p, buf *out)
{
    for (uint32_t i = 0; i < p->counts[PACK_NUMERALS]; i++) {
        feature_set used = values_told_apart(p, p->numerals[i].map, &out->failed);
        buf_add_string(out, pack_string(p, p->numerals[i].name));
        for (const pack_feature *f = p->features; f < p->features + p->counts[PACK_FEATURES]; f++) {
            if (f->is_style || !features_any(features_and(used, pack_values_of(f))))
                continue;
            buf_printf(out, " %s", pack_string(p, f->name));
            for (uint32_t j = 0; j < f->values.n; j++)
                buf_printf(out, "%c%s", j ? '|' : '=',
                           pack_string(p, p->lists[f->values.first + j]));
        }
        buf_add_byte(out, '\n');
    }
}

static sayso_status choose(settings *s, slice choice, sayso_error *error)
{
    const pack *p = &s->lang->pack;
    const pack_numeral *kind = p->numerals;
    const pack_numeral *end = kind + p->counts[PACK_NUMERALS];
    while (kind < end && !slice_equals(choice, slice_of(pack_string(p, kind->name))))
        kind++;
    feature_set chosen = p->info->all_values;
    if (kind == end && !language_choose(p, choice, false, &chosen))
        return error_set(error, SAYSO_ERROR_USAGE,
                         "%s has no kind or form \"%.*s\"; `sayso number --forms` lists them",
                         pack_string(p, p->info->tag), (int)choice.len, choice.at);
    s->features = features_and(s->features, chosen);
    if (!pack_possible(p, s->features) || (kind < end && s->kind && s->kind != kind))
        return error_set(error, SAYSO_ERROR_USAGE,
                         "in the form \"%s\", \"%.*s\" contradicts what comes before it", s->form,
                         (int)choice.len, choice.at);
    s->kind = kind < end ? kind : s->kind;
    return SAYSO_OK;
}

static sayso_status open_step(const sayso_options *options, void **step, sayso_error *error)
{
    const char *form = sayso_options_get(options, "form");
    settings *s = *step = mem_new(1, sizeof *s);
    if (!s || !(s->form = mem_string(form ? form : "")))
        return error_memory(error);
    sayso_status status = language_open(options, &s->lang, error);
    if (status != SAYSO_OK)
        return status;
    const pack *p = &s->lang->pack;
    if (!p->counts[PACK_NUMERALS])
        return error_set(error, SAYSO_ERROR_LANGUAGE, "the grammar for %s has no `numeral`",
                         pack_string(p, p->info->tag));
    s->features = p->info->all_values;
    slice rest = *s->form ? slice_of(s->form) : (slice){0};
    for (slice choice; status == SAYSO_OK && slice_split(&rest, ',', &choice);)
        status = choose(s, choice, error);
    s->kind = s->kind ? s->kind : p->numerals;
    return status;
}

static void close_step(void *step)
{
    settings *s = step;
    if (s) {
        language_free(s->lang);
        mem_free(s->form);
    }
    mem_free(s);
}

/* ---- Spelling ---- */

static bool say(const settings *s, speller *state, slice number, feature_set features)
{
    walker *w = &state->walker;
    return template_spell(w, s->kind->map, number, features_and(features, s->lang->style)) ||
           template_spell(w, s->kind->map, number, features);
}

static sayso_status refuse(const settings *s, speller *state, slice number, sayso_error *error)
{
    const pack *p = &s->lang->pack;
    const char *tag = pack_string(p, p->info->tag);
    const char *kind = pack_string(p, s->kind->name);
    bool has_other_form = say(s, state, number, p->info->all_values);
    if (state->walker.status == SAYSO_ERROR_MEMORY)
        return error_memory(error);
    int len = (int)utf8_valid_prefix(
        (slice){number.at, number.len < MAX_QUOTED_BYTES ? number.len : MAX_QUOTED_BYTES});
    const char *cut = (size_t)len < number.len ? "..." : "";
    if (has_other_form)
        return error_set(error, SAYSO_ERROR_FORMAT, "the %s %.*s%s has no form \"%s\" in %s", kind,
                         len, number.at, cut, s->form, tag);
    return error_set(error, SAYSO_ERROR_FORMAT, "%s has no %s for \"%.*s%s\"", tag, kind, len,
                     number.at, cut);
}

/* An empty line has no number, and gives no words. */
static sayso_status spell(const settings *s, speller *state, slice line, slice *words,
                          sayso_error *error)
{
    buf_clear(&state->folded);
    slice number = pack_fold_text(&s->lang->pack, line, &state->folded);
    if (state->folded.failed)
        return error_memory(error);
    while (number.len && (*number.at == ' ' || *number.at == '\t'))
        number = (slice){number.at + 1, number.len - 1};
    while (number.len && (number.at[number.len - 1] == ' ' || number.at[number.len - 1] == '\t'))
        number.len--;
    walker_begin(&state->walker, &s->lang->pack);
    if (number.len && !say(s, state, number, s->features))
        return refuse(s, state, number, error);
    *words = template_tidy(&state->walker.out, 0);
    return SAYSO_OK;
}

static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    const settings *s = step;
    step_label label = {.class_name = pack_string(&s->lang->pack, s->kind->name)};
    for (slice line, words; step_next_line(io, &line); step_end_line(io)) {
        sayso_status status = spell(s, state, line, &words, error);
        if (status != SAYSO_OK)
            return status;
        if (line.len)
            step_replace(io, io->settled + line.len, words, &label);
    }
    return SAYSO_OK;
}

static void release(void *state)
{
    walker_free(&((speller *)state)->walker);
    buf_free(&((speller *)state)->folded);
}

const step_type number_step = {.name = "number",
                               .open = open_step,
                               .close = close_step,
                               .state_size = sizeof(speller),
                               .release = release,
                               .run = run};

/* ---- The public calls ---- */

/* Lists the forms or, given a number, spells it. */
static sayso_status answer(const sayso_options *options, const char *number, char **out,
                           sayso_error *error)
{
    void *step = NULL;
    speller state = {0};
    buf text = {0};
    slice words = slice_of("");
    sayso_status status = open_step(options, &step, error);
    if (status == SAYSO_OK && !number)
        list_forms(&((settings *)step)->lang->pack, &text);
    else if (status == SAYSO_OK && utf8_valid_prefix(slice_of(number)) < strlen(number))
        status = error_set(error, SAYSO_ERROR_ENCODING, "the number is not valid UTF-8");
    else if (status == SAYSO_OK)
        status = spell(step, &state, slice_of(number), &words, error);
    buf_add(&text, words.at, words.len);
    *out = status == SAYSO_OK && !text.failed ? mem_string(buf_string(&text)) : NULL;
    buf_free(&text);
    release(&state);
    close_step(step);
    return status == SAYSO_OK && !*out ? error_memory(error) : status;
}

sayso_status sayso_number_spell(const sayso_options *options, const char *number, char **out,
                                sayso_error *error)
{
    return answer(options, number ? number : "", out, error);
}

sayso_status sayso_number_forms(const sayso_options *options, char **out, sayso_error *error)
{
    return answer(options, NULL, out, error);
}

sayso_status sayso_number_forms_json(const sayso_options *options, char **out, sayso_error *error)
{
    sayso_status status = sayso_number_forms(options, out, error);
    if (status != SAYSO_OK)
        return status;
    buf text = {0};
    for (slice rest = slice_of(*out), line, kind; slice_split(&rest, '\n', &line) && line.len;) {
        slice_split(&line, ' ', &kind);
        json_writer j = json_begin(&text);
        json_text(&j, "kind", kind);
        json_choices(&j, "features", line);
        json_end_line(&j);
    }
    mem_free(*out);
    *out = text.failed ? NULL : mem_string(buf_string(&text));
    buf_free(&text);
    return *out ? SAYSO_OK : error_memory(error);
}

void sayso_string_free(char *text)
{
    mem_free(text);
}
