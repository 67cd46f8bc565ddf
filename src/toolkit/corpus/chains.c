/* Building and finding the pipelines of each language. */
#include "toolkit/corpus/chains.h"

#include <stdio.h>
#include <unicode/ucasemap.h>
#include <unicode/uloc.h>

#include "core/text/error.h"
#include "core/text/limit.h"
#include "core/text/options.h"

static void chain_free(const chains *all, chain *c)
{
    if (!c)
        return;
    if (c->steps != all->job->pipeline)
        sayso_pipeline_free(c->steps);
    sayso_pipeline_free(c->key);
    if (c->cases)
        ucasemap_close(c->cases);
    mem_free(c);
}

void chains_free(chains *all)
{
    VEC_EACH (c, all->built)
        chain_free(all, *c);
    VEC_FREE(all->built);
    pthread_mutex_destroy(&all->lock);
}

static sayso_status build(const sayso_job *job, chain *c, sayso_error *error)
{
    sayso_options *options;
    sayso_status status = options_copy(job->options, &options, error);
    if (status == SAYSO_OK && *c->tag)
        status = sayso_options_set(options, "lang", c->tag, error);
    if (status == SAYSO_OK && !(c->steps = *c->tag ? NULL : job->pipeline))
        status = sayso_pipeline_new(job->steps, options, &c->steps, error);
    if (status == SAYSO_OK && job->filters.min_script_share > 0)
        status = filters_find_scripts(options, &c->scripts, error);
    if (status == SAYSO_OK && job->filters.key_steps &&
        (status = sayso_options_set(options, "spans", "false", error)) == SAYSO_OK)
        status = sayso_pipeline_new(job->filters.key_steps, options, &c->key, error);
    UErrorCode code = U_ZERO_ERROR;
    if (status == SAYSO_OK && c->key &&
        !(c->cases = ucasemap_open(sayso_options_get(options, "lang"), 0, &code)))
        status = error_memory(error);
    sayso_options_free(options);
    return status;
}

static sayso_status find_chain(chains *all, const chain *wanted, const chain **out,
                               sayso_error *error)
{
    VEC_EACH (c, all->built) {
        if (strcmp((*c)->tag, wanted->tag) == 0) {
            *out = *c;
            return SAYSO_OK;
        }
    }
    if (all->built.n == LIMIT_JOB_LANGUAGES)
        return error_set(error, SAYSO_ERROR_LIMIT, "the rows name more than %d languages",
                         LIMIT_JOB_LANGUAGES);
    chain *c = mem_new(1, sizeof *c);
    if (!c)
        return error_memory(error);
    *c = *wanted;
    sayso_status status = build(all->job, c, error);
    if (status == SAYSO_OK && !VEC_PUSH(all->built, c))
        status = error_memory(error);
    if (status == SAYSO_OK)
        *out = c;
    else
        chain_free(all, c);
    return status;
}

/* ICU turns "eng_Latn" into "en_Latn". */
static bool spell_tag(slice tag, chain *c)
{
    char given[sizeof c->tag];
    UErrorCode code = U_ZERO_ERROR;
    if (!tag.len || tag.len >= sizeof given)
        return !tag.len;
    (void)snprintf(given, sizeof given, "%.*s", (int)tag.len, tag.at);
    if (strspn(given, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_") <
            tag.len ||
        strcspn(given, "-_") < 2 || strcspn(given, "-_") > 3 || strcspn(given, "0123456789") < 2)
        return false;
    uloc_getName(given, c->tag, sizeof c->tag - 1, &code);
    for (char *at = c->tag; (at = strchr(at, '_'));)
        *at = '-';
    return U_SUCCESS(code);
}

sayso_status lanes_find(lanes *mine, slice tag, lane *out, sayso_error *error)
{
    chain wanted = {0};
    uint32_t number;
    if (key_set_find(&mine->tags, tag, &number) && number < mine->by_tag.n) {
        *out = mine->by_tag.at[number];
        return SAYSO_OK;
    }
    if (!spell_tag(tag, &wanted))
        return error_set(error, SAYSO_ERROR_LANGUAGE, "the row's language is not a tag such as hi");
    *out = (lane){0};
    pthread_mutex_lock(&mine->all->lock);
    sayso_status status = find_chain(mine->all, &wanted, &out->chain, error);
    pthread_mutex_unlock(&mine->all->lock);
    if (status == SAYSO_OK)
        status = sayso_result_new(out->chain->steps, &out->steps, error);
    if (status == SAYSO_OK && out->chain->key)
        status = sayso_result_new(out->chain->key, &out->key, error);
    if (status == SAYSO_OK) {
        key_set_add(&mine->tags, tag.at, tag.len);
        if (!mine->tags.failed && VEC_PUSH(mine->by_tag, *out))
            return SAYSO_OK;
        mine->tags.failed = true;
        status = error_memory(error);
    }
    sayso_result_free(out->steps);
    sayso_result_free(out->key);
    return status;
}

void lanes_free(lanes *mine)
{
    VEC_EACH (l, mine->by_tag) {
        sayso_result_free(l->steps);
        sayso_result_free(l->key);
    }
    VEC_FREE(mine->by_tag);
    key_set_free(&mine->tags);
}
