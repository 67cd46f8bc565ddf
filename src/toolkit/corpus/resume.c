/* Telling which outputs of an earlier run are still what this one would write. */
#include <fcntl.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/text/error.h"
#include "core/text/limit.h"
#include "toolkit/corpus/job.h"
#include "toolkit/io/claims.h"
#include "toolkit/io/output.h"

static bool is_before(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

static void mix(job_recipe *recipe, slice bytes)
{
    recipe->signature = XXH3_64bits_withSeed(bytes.at, bytes.len, recipe->signature);
}

/* A pipe can be read only once, and that is for the step. */
static void mix_file(const char *path, void *context)
{
    job_recipe *recipe = context;
    struct stat info;
    bool is_file = strcmp(path, "-") != 0 && stat(path, &info) == 0 && S_ISREG(info.st_mode);
    int fd = is_file ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0) {
        recipe->is_unknown = true;
        return;
    }
    char block[LIMIT_BLOCK_BYTES / 4];
    ssize_t n;
    while ((n = read(fd, block, sizeof block)) > 0)
        mix(recipe, (slice){block, (size_t)n});
    close(fd);
    recipe->is_unknown |= n < 0;
    if (is_before(recipe->changed, info.st_ctim))
        recipe->changed = info.st_ctim;
}

sayso_status resume_read_recipe(sayso_job *job, sayso_error *error)
{
    static const char idle[] = " output threads resume report rejects quiet color strict spans ";
    job_recipe *recipe = &job->recipe;
    mix(recipe, slice_of(SAYSO_VERSION)); /* which stands for the built-in packs */
    mix(recipe, slice_of(job->steps));
    const sayso_option_info *option;
    for (size_t i = 0; (option = sayso_option_at(i)); i++) {
        const char *value = sayso_options_get(job->options, option->name);
        const char *listed = strstr(idle, option->name);
        if (value && !(listed && listed[-1] == ' ' && listed[strlen(option->name)] == ' ')) {
            mix(recipe, slice_of(option->name));
            mix(recipe, slice_of(value));
        }
    }
    return claims_visit_inputs(job->options, NULL, mix_file, recipe) ? SAYSO_OK
                                                                     : error_memory(error);
}

/* An output is whole if it is there at all. Where it bears no signature, dates must do. */
static bool is_current(const job_recipe *recipe, const char *target, struct timespec read_changed)
{
    struct stat info;
    uint64_t signature;
    if (stat(target, &info) != 0 || !S_ISREG(info.st_mode) || is_before(info.st_mtim, read_changed))
        return false;
    return output_signature(target, &signature) ? signature == recipe->signature
                                                : !is_before(info.st_mtim, recipe->changed);
}

void resume_find_finished(sayso_job *job, const char *output_path)
{
    struct timespec changed = {0};
    bool is_known = true;
    VEC_EACH (source, job->sources) {
        struct stat info;
        bool is_file =
            source->is_path && stat(source->text.at, &info) == 0 && S_ISREG(info.st_mode);
        /* Which rows are duplicates depends on the earlier inputs too. */
        is_known = is_file && (is_known || !job->filters.dedupes);
        if (is_file && (!job->filters.dedupes || is_before(changed, info.st_mtim)))
            changed = info.st_mtim;
        source->is_finished =
            is_known && !job->recipe.is_unknown &&
            is_current(&job->recipe, source->target ? source->target : output_path, changed);
    }
}
