/* Choosing a language and its style. */
#include "core/rules/language.h"

#include "core/host/host.h"
#include "core/script/script.h"
#include "core/text/error.h"
#include "core/text/memory.h"
#include "core/text/options.h"

static sayso_status open_builtin(pack *p, const char *tag, sayso_error *error)
{
    const pack_builtin *builtin = pack_find_builtin(tag);
    if (builtin && pack_builtin_speaks(builtin)) {
        const void *whole = host_whole_pack(builtin->bytes);
        if (!whole)
            return error_memory(error);
        pack_view(p, whole);
        return SAYSO_OK;
    }
    buf known = {0};
    for (builtin = pack_builtins; builtin->tag; builtin++)
        if (pack_builtin_speaks(builtin))
            buf_printf(&known, "%s%s", known.len ? ", " : "", builtin->tag);
    error_describe(error, SAYSO_ERROR_LANGUAGE, "there is no grammar for \"%.40s\"; there are: %s",
                   tag, known.len ? buf_string(&known) : "only the packs that were added");
    buf_free(&known);
    return SAYSO_ERROR_LANGUAGE;
}

static sayso_status open_by_tag(pack *p, const sayso_options *options, sayso_error *error)
{
    const char *tag = sayso_options_get(options, "lang");
    buf path = {0};
    sayso_status status =
        pack_find_own(options, tag, ".pack", pack_find_builtin(tag), &path, error);
    if (status == SAYSO_OK)
        status =
            path.len ? pack_read_file(p, options, path.at, error) : open_builtin(p, tag, error);
    if (status == SAYSO_OK && path.len && !pack_serves(p, tag))
        status =
            error_set(error, SAYSO_ERROR_LANGUAGE, "%s is no grammar for \"%.40s\"", path.at, tag);
    buf_free(&path);
    return status;
}

bool language_choose(const pack *p, slice choice, bool is_style, feature_set *features)
{
    slice name;
    slice_split(&choice, '=', &name);
    slice value = choice.at ? choice : name;
    for (const pack_feature *f = p->features; f < p->features + p->counts[PACK_FEATURES]; f++) {
        if (f->is_style != is_style ||
            (choice.at && !slice_equals(name, slice_of(pack_string(p, f->name)))))
            continue;
        for (uint32_t i = 0; i < f->values.n; i++) {
            if (slice_equals(value, slice_of(pack_string(p, p->lists[f->values.first + i])))) {
                *features = features_or(features_without(*features, pack_values_of(f)),
                                        features_range(f->first_bit + i, 1));
                return true;
            }
        }
    }
    return false;
}

static bool has_style(const language *lang, const char *choice)
{
    feature_set style = lang->style;
    return language_choose(&lang->pack, slice_of(choice), true, &style) &&
           features_equal(style, lang->style);
}

static sayso_status choose_style(language *lang, const sayso_options *options, sayso_error *error)
{
    const char *choices = sayso_options_get(options, "style");
    const pack *p = &lang->pack;
    const char *offered = pack_string(p, p->info->styles);
    slice rest = choices && *choices ? slice_of(choices) : (slice){0};
    lang->style = p->info->default_style;
    if (!options_is(options, "voice", "plain")) /* a language may have no need of it */
        language_choose(p, slice_of(LETTERS_RESPELLED), true, &lang->style);
    for (slice choice; slice_split(&rest, ',', &choice);)
        if (!language_choose(p, choice, true, &lang->style))
            return error_set(error, SAYSO_ERROR_USAGE, "%s has no style \"%.*s\"; it has: %s",
                             pack_string(p, p->info->tag), (int)choice.len, choice.at,
                             *offered ? offered : "none");
    lang->joins_letters = has_style(lang, LETTERS_JOINED);
    lang->respells_letters = has_style(lang, LETTERS_RESPELLED);
    return SAYSO_OK;
}

static sayso_status choose_left(language *lang, const char *classes, sayso_error *error)
{
    const pack *p = &lang->pack;
    if (!classes || !*classes)
        return SAYSO_OK;
    if (!(lang->is_left = mem_new(p->counts[PACK_RULES], sizeof *lang->is_left)))
        return error_memory(error);
    for (slice name, rest = slice_of(classes); slice_split(&rest, ',', &name);) {
        bool is_known = false;
        for (uint32_t i = 0; i < p->counts[PACK_RULES]; i++)
            if (slice_equals(name, slice_of(pack_string(p, p->rules[i].class_name))))
                is_known = lang->is_left[i] = true;
        if (!is_known)
            return error_set(error, SAYSO_ERROR_USAGE, "%s has no class \"%.*s\"; it has: %s",
                             pack_string(p, p->info->tag), (int)name.len, name.at,
                             pack_string(p, p->info->classes));
    }
    return SAYSO_OK;
}

static sayso_status take_tag_of_pack(sayso_options *options, const char *path, sayso_error *error)
{
    if (host_is_pipe(path))
        return error_set(error, SAYSO_ERROR_USAGE,
                         "%s: a pack in a pipe needs the option \"lang\" (-l) too", path);
    pack p = {0};
    sayso_status status = pack_read_file(&p, options, path, error);
    if (status == SAYSO_OK && script_is_tag(pack_string(&p, p.info->tag)))
        status = sayso_options_set(options, "lang", pack_string(&p, p.info->tag), error);
    pack_close(&p);
    return status;
}

sayso_status language_settle_options(const sayso_options *options, sayso_options **out,
                                     sayso_error *error)
{
    const char *path = sayso_options_get(options, "pack");
    sayso_status status = options_copy(options, out, error);
    if (status == SAYSO_OK && path && !options_is_set(options, "lang"))
        status = take_tag_of_pack(*out, path, error);
    if (status != SAYSO_OK) {
        sayso_options_free(*out);
        *out = NULL;
    }
    return status;
}

static bool has_joins(const pack *p, const pack_guard *guard)
{
    for (uint32_t i = 0; i < guard->conditions.n; i++)
        if (p->conditions[guard->conditions.first + i].negated == PACK_CONDITION_JOINS)
            return true;
    return false;
}

static sayso_status open_for(user_way way, const sayso_options *options, language **out,
                             sayso_error *error)
{
    language *lang = *out = mem_new(1, sizeof *lang);
    if (!lang)
        return error_memory(error);
    const char *path = sayso_options_get(options, "pack");
    sayso_status status = path ? pack_read_file(&lang->pack, options, path, error)
                               : open_by_tag(&lang->pack, options, error);
    if (status != SAYSO_OK)
        return status;
    if (!(lang->patterns = pattern_cache_new(&lang->pack)))
        return error_memory(error);
    lang->zero = options_on(options, "native-digits") ? (int32_t)lang->pack.info->native_zero : '0';
    lang->scan = scan_choose();
    for (uint32_t i = 0; i < lang->pack.counts[PACK_RULES]; i++) {
        lang->has_joins |= has_joins(&lang->pack, &lang->pack.rules[i].speaking);
        lang->has_write_joins |= has_joins(&lang->pack, &lang->pack.rules[i].writing);
    }
    const char *lexicon = sayso_options_get(options, "lexicon");
    status = choose_style(lang, options, error);
    if (status == SAYSO_OK)
        status = choose_left(lang, sayso_options_get(options, "keep-classes"), error);
    if (status == SAYSO_OK && lexicon)
        status = user_lexicon_open(options, lexicon, &lang->pack, way, &lang->lexicon, error);
    return status;
}

sayso_status language_open(const sayso_options *options, language **out, sayso_error *error)
{
    return open_for(USER_SPEAKING, options, out, error);
}

sayso_status language_open_for_writing(const sayso_options *options, void **step,
                                       sayso_error *error)
{
    language *lang;
    sayso_status status = open_for(USER_WRITING, options, &lang, error);
    *step = lang;
    return status;
}

void language_free(language *lang)
{
    if (!lang)
        return;
    user_lexicon_free(lang->lexicon);
    mem_free(lang->is_left);
    pattern_cache_free(lang->patterns);
    pack_close(&lang->pack);
    mem_free(lang);
}

sayso_status language_open_step(const sayso_options *options, void **step, sayso_error *error)
{
    language *lang;
    sayso_status status = language_open(options, &lang, error);
    *step = lang;
    return status;
}

void language_close_step(void *step)
{
    language_free(step);
}
