/* The public list of built-in languages. */
#include "engine/pack.h"
#include "text/error.h"
#include "text/vec.h"

struct sayso_languages {
    VEC(sayso_language_info) entries;
};

sayso_status sayso_languages_new(sayso_languages **out, sayso_error *error)
{
    sayso_languages *list = mem_new(1, sizeof *list);
    *out = NULL;
    if (!list)
        return error_memory(error);
    for (const pack_builtin *builtin = pack_builtins; builtin->tag; builtin++) {
        pack p;
        pack_view(&p, builtin->bytes);
        sayso_language_info info = {.tag = builtin->tag,
                                    .name = pack_string(&p, p.info->name),
                                    .coverage = pack_string(&p, p.info->coverage),
                                    .steps = pack_string(&p, p.info->steps),
                                    .classes = pack_string(&p, p.info->classes),
                                    .styles = pack_string(&p, p.info->styles)};
        if (!VEC_PUSH(list->entries, info)) {
            sayso_languages_free(list);
            return error_memory(error);
        }
    }
    *out = list;
    return SAYSO_OK;
}

const sayso_language_info *sayso_languages_at(const sayso_languages *languages, size_t index)
{
    return index < languages->entries.n ? &languages->entries.at[index] : NULL;
}

void sayso_languages_free(sayso_languages *languages)
{
    if (languages)
        VEC_FREE(languages->entries);
    mem_free(languages);
}
