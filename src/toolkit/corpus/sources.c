/* A job's inputs, and where the output of each goes. */
#include <errno.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/text/options.h"
#include "toolkit/corpus/filter/rejects.h"
#include "toolkit/io/claims.h"
#include "toolkit/io/file_error.h"
#include "toolkit/io/folder.h"
#include "toolkit/io/path.h"

static sayso_status add_source(sayso_job *job, job_source source, slice text, sayso_error *error)
{
    buf_add(&source.text, text.at, text.len);
    buf_string(&source.text);
    if (!source.text.failed && VEC_PUSH(job->sources, source))
        return SAYSO_OK;
    buf_free(&source.text);
    return error_memory(error);
}

sayso_status sayso_job_add_text(sayso_job *job, const char *text, size_t len_bytes,
                                sayso_error *error)
{
    job->n_operands++;
    /* An empty file has no lines, but an empty text is one. */
    return add_source(job, (job_source){0}, len_bytes ? (slice){text, len_bytes} : slice_of("\n"),
                      error);
}

static sayso_status add_path(sayso_job *job, const char *path, const struct stat *info,
                             size_t mirror_from, audience folders, sayso_error *error)
{
    job_source source = {.is_path = true,
                         .size_bytes = S_ISREG(info->st_mode) ? (size_t)info->st_size : 0,
                         .mirror_from = mirror_from,
                         .folders = folders};
    sayso_status status = input_check(path, error);
    return status == SAYSO_OK ? add_source(job, source, slice_of(path), error) : status;
}

bool job_has_parquet_name(const char *path)
{
    const char *end = strrchr(path, '.');
    return end && (strcasecmp(end, ".parquet") == 0 || strcasecmp(end, ".pq") == 0);
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_output_folder(const sayso_job *job, const struct stat *folder)
{
    const char *path = sayso_options_get(job->options, "output");
    struct stat info;
    return path && stat(path, &info) == 0 && is_same_file(&info, folder);
}

/* A folder that is being walked. fts() would do, but glibc's crashes when memory runs out. */
typedef struct walk {
    const char *path;
    struct stat info;
    size_t root_len;
    const struct walk *parent;
    audience audience; /* of it and of those above it */
} walk;

static sayso_status add_entries(sayso_job *job, const walk *folder, sayso_error *error);

/* A link back to a folder above, like a link to nothing, is a file of no known format. */
static sayso_status add_entry(sayso_job *job, const walk *folder, const char *name, buf *path,
                              sayso_error *error)
{
    buf_printf(path, "%s%s%s", folder->path, *path_name(folder->path) ? "/" : "", name);
    walk entry = {buf_string(path), .root_len = folder->root_len, .parent = folder};
    if (path->failed)
        return error_memory(error);
    if (stat(entry.path, &entry.info) != 0 && lstat(entry.path, &entry.info) != 0)
        return file_error(error, "read", entry.path, errno);
    entry.audience = audience_meet(folder->audience, audience_of(&entry.info));
    while (folder && !is_same_file(&folder->info, &entry.info))
        folder = folder->parent;
    if (S_ISDIR(entry.info.st_mode) && !folder)
        return is_output_folder(job, &entry.info) ? SAYSO_OK : add_entries(job, &entry, error);
    if (S_ISREG(entry.info.st_mode) && records_knows_name(name, false))
        return add_path(job, entry.path, &entry.info, entry.root_len, entry.parent->audience,
                        error);
    job->ignores_parquet |= job_has_parquet_name(name);
    job->n_ignored++;
    return SAYSO_OK;
}

static sayso_status add_entries(sayso_job *job, const walk *folder, sayso_error *error)
{
    folder_list list = {0};
    buf path = {0};
    sayso_status status = folder_list_read(&list, folder->path, error);
    for (size_t i = 0; i < list.n && status == SAYSO_OK; i++) {
        buf_clear(&path);
        status = add_entry(job, folder, list.entries[i]->d_name, &path, error);
    }
    buf_free(&path);
    folder_list_free(&list);
    return status;
}

static sayso_status add_folder(sayso_job *job, const char *path, const struct stat *info,
                               sayso_error *error)
{
    size_t n_before = job->sources.n;
    size_t root_len = strlen(path) + (*path_name(path) != '\0');
    sayso_status status =
        add_entries(job, &(walk){path, *info, root_len, NULL, audience_of(info)}, error);
    job->n_folders++;
    if (status == SAYSO_OK && job->sources.n == n_before)
        return error_set(error, SAYSO_ERROR_FILE,
                         job->ignores_parquet ? "%s holds Parquet; " INPUT_WAY_TO_PARQUET
                                              : "%s has no file of a known format",
                         path);
    return status;
}

sayso_status sayso_job_add_file(sayso_job *job, const char *path, sayso_error *error)
{
    struct stat info = {0};
    job->n_operands++;
    if ((strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &info) : stat(path, &info)) == 0 &&
        S_ISDIR(info.st_mode))
        return add_folder(job, path, &info, error);
    return add_path(job, path, &info, path_name_start(path, strlen(path)), (audience){0}, error);
}

void source_release(job_source *source)
{
    if (source->layout)
        record_layout_free(source->layout);
    mem_free(source->layout);
    mem_free(source->target);
    source->layout = NULL;
    source->target = NULL;
}

/* ---- The plan ---- */

/* An output, and the rejects that may lie beside it. */
static sayso_status claim_output(claims *c, const char *path, bool with_rejects, sayso_error *error)
{
    sayso_status status = claims_write(c, path, error);
    if (status != SAYSO_OK || !with_rejects)
        return status;
    buf name = {0};
    buf_printf(&name, "%s" REJECTS_END, path && strcmp(path, "-") != 0 ? path : REJECTS_OF_PIPE);
    status = name.failed ? error_memory(error) : claims_write(c, buf_string(&name), error);
    buf_free(&name);
    return status;
}

static bool is_folder(const sayso_job *job, const char *output_path)
{
    struct stat info;
    if (!output_path || !*output_path || strcmp(output_path, "-") == 0)
        return false;
    if (stat(output_path, &info) == 0)
        return S_ISDIR(info.st_mode);
    return !*path_name(output_path) || (job->n_folders && !records_knows_name(output_path, true));
}

/* With several folders among the inputs, each keeps its own name. */
static sayso_status give_target(const sayso_job *job, job_source *source, const char *folder,
                                sayso_error *error)
{
    const char *path = source->text.at;
    if (!source->is_path || strcmp(path, "-") == 0)
        return error_set(error, SAYSO_ERROR_USAGE, "only files can be written to the folder %s",
                         folder);
    size_t from = source->mirror_from;
    if (job->n_folders > 1 && from > 1) {
        size_t start = path_name_start(path, from - 1);
        from = path[start] == '.' || start < path_root_len(path) ? from : start;
    }
    buf target = {0};
    buf_printf(&target, "%s%s%s", folder, *path_name(folder) ? "/" : "", path + from);
    buf_string(&target);
    source->target = target.at;
    return target.failed ? error_memory(error) : SAYSO_OK;
}

/* A file may be replaced by its own text, changed, as long as no row can be dropped. */
static bool may_replace_input(const sayso_job *job)
{
    return !job->is_corpus && job_rewrites(job) && (job->into || !job->changes_kind);
}

static void claim_inputs(sayso_job *job, claims *c)
{
    audience of_options = job->audience = c->audience;
    VEC_EACH (source, job->sources) {
        c->audience = audience_meet(of_options, source->folders);
        if (source->is_path)
            claims_read(c, source->text.at);
        source->audience = c->audience;
        job->audience = audience_meet(job->audience, source->audience);
    }
}

static sayso_status claim_files(sayso_job *job, claims *c, bool mirrors, sayso_error *error)
{
    const char *path = sayso_options_get(job->options, "output");
    const char *rejects_path = job->is_corpus ? sayso_options_get(job->options, "rejects") : NULL;
    claims_read_options(c, job->options);
    if (!mirrors && may_replace_input(job)) {
        sayso_status status = claims_write(c, path, error);
        claim_inputs(job, c);
        return status;
    }
    claim_inputs(job, c);
    sayso_status status =
        mirrors ? SAYSO_OK : claim_output(c, path, job->is_corpus && !rejects_path, error);
    if (status == SAYSO_OK)
        status = claims_write(c, rejects_path, error);
    if (status == SAYSO_OK && job->is_corpus)
        status = claims_write(c, sayso_options_get(job->options, "report"), error);
    VEC_EACH (source, job->sources) {
        if (status == SAYSO_OK && mirrors)
            status = give_target(job, source, path, error);
        if (status == SAYSO_OK && mirrors)
            status = claim_output(c, source->target, job->is_corpus, error);
    }
    return status;
}

sayso_status sources_plan(sayso_job *job, sayso_error *error)
{
    const char *path = sayso_options_get(job->options, "output");
    bool mirrors = is_folder(job, path);
    bool resumes = job->is_corpus && options_on(job->options, "resume");
    if (mirrors && (job->checks || job->takes_inventory))
        return error_set(error, SAYSO_ERROR_USAGE, "the list goes to one file, not to a folder");
    if (resumes && !mirrors && (!path || job->sources.n > 1))
        return error_set(error, SAYSO_ERROR_USAGE,
                         "--resume needs an output for each input: give -o a folder");
    claims c = {0};
    sayso_status status = claim_files(job, &c, mirrors, error);
    claims_free(&c);
    if (status == SAYSO_OK && resumes)
        resume_find_finished(job, path);
    return status;
}
