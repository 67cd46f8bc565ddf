/* The public list of built-in languages. */
#include <stdlib.h>

#include "core/script/script.h"
#include "core/text/error.h"
#include "core/text/json.h"
#include "core/text/vec.h"

struct sayso_languages {
    VEC(sayso_language_info) entries;
};

static const char *describe(const sayso_language_info *info, buf *out)
{
    json_writer j = json_begin(out);
    json_name(&j, "tag", info->tag);
    json_name(&j, "name", info->name);
    json_name(&j, "coverage", info->coverage);
    json_words(&j, "steps", slice_of(info->steps), ' ');
    json_words(&j, "classes", slice_of(info->classes), ' ');
    json_choices(&j, "styles", slice_of(info->styles));
    json_words(&j, "serves", slice_of(info->serves), ' ');
    json_end(&j);
    return buf_string(out);
}

/* The list owns each entry's steps and JSON. Steps that serve any language are added here. */
static bool add(sayso_languages *list, sayso_language_info info)
{
    buf steps = {0};
    buf json = {0};
    buf_printf(&steps, "%s%sclean fold graphemes", info.steps, *info.steps ? " " : "");
    info.steps = buf_string(&steps);
    info.json = describe(&info, &json);
    if (!steps.failed && !json.failed && VEC_PUSH(list->entries, info))
        return true;
    buf_free(&steps);
    buf_free(&json);
    return false;
}

static bool add_grammar(sayso_languages *list, const pack_builtin *builtin)
{
    pack p;
    pack_view(&p, builtin->bytes);
    return add(list, (sayso_language_info){.tag = builtin->tag,
                                           .name = pack_string(&p, p.info->name),
                                           .coverage = pack_string(&p, p.info->coverage),
                                           .steps = pack_string(&p, p.info->steps),
                                           .classes = pack_string(&p, p.info->classes),
                                           .styles = pack_string(&p, p.info->styles),
                                           .serves = pack_string(&p, p.info->other_tags)});
}

static bool add_if_only_scripts(sayso_languages *list, const pack_builtin *builtin)
{
    if (pack_find_builtin(builtin->tag) || strcmp(builtin->tag, SCRIPT_DEFAULT_TAG) == 0)
        return true;
    script_pack p;
    script_pack_view(&p, builtin->bytes);
    return add(list, (sayso_language_info){builtin->tag, p.strings + p.info->name, "script", "", "",
                                           "", NULL, ""});
}

static int compare_tags(const void *a, const void *b)
{
    return strcmp(((const sayso_language_info *)a)->tag, ((const sayso_language_info *)b)->tag);
}

sayso_status sayso_languages_new(sayso_languages **out, sayso_error *error)
{
    sayso_languages *list = mem_new(1, sizeof *list);
    bool ok = list != NULL;
    for (const pack_builtin *builtin = pack_builtins; ok && builtin->tag; builtin++)
        ok = add_grammar(list, builtin);
    for (const pack_builtin *builtin = script_builtins; ok && builtin->tag; builtin++)
        ok = add_if_only_scripts(list, builtin);
    *out = ok ? list : NULL;
    if (!ok) {
        sayso_languages_free(list);
        return error_memory(error);
    }
    if (list->entries.n)
        qsort(list->entries.at, list->entries.n, sizeof *list->entries.at, compare_tags);
    return SAYSO_OK;
}

const sayso_language_info *sayso_languages_at(const sayso_languages *languages, size_t index)
{
    return index < languages->entries.n ? &languages->entries.at[index] : NULL;
}

void sayso_languages_free(sayso_languages *languages)
{
    if (!languages)
        return;
    VEC_EACH (entry, languages->entries) {
        mem_free((char *)entry->steps);
        mem_free((char *)entry->json);
    }
    VEC_FREE(languages->entries);
    mem_free(languages);
}
