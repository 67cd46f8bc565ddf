/* Telling whether two paths lead to one file. */
#include "toolkit/io/claims.h"

#include <unistd.h>

#include "core/text/error.h"
#include "core/text/vec.h"
#include "toolkit/io/folder.h"
#include "toolkit/io/path.h"

/* Divides a path into the part that exists and the names that are yet to be made, as they will be
 * once its folders are there: "new/../a" is "./a". */
static void resolve(claims *c, const char *path)
{
    buf_clear(&c->found);
    buf_clear(&c->missing);
    slice part = {path, path_root_len(path)};
    buf_printf(&c->found, "%.*s.", (int)part.len, part.at);
    for (const char *rest = path + part.len; *rest; rest += part.len + (rest[part.len] != '\0')) {
        part = (slice){rest, strcspn(rest, PATH_SLASHES)};
        if (!part.len || slice_equals(part, slice_of(".")))
            continue;
        if (!c->missing.len) {
            size_t len = c->found.len;
            buf_printf(&c->found, "/%.*s", (int)part.len, part.at);
            if (c->found.failed || access(buf_string(&c->found), F_OK) == 0)
                continue;
            c->found.len = len;
        } else if (slice_equals(part, slice_of(".."))) {
            while (c->missing.len && c->missing.at[--c->missing.len] != '/') {
            }
            continue;
        }
        buf_printf(&c->missing, "/%.*s", (int)part.len, part.at);
    }
}

/* A file is known by its inode, and one that is yet to be made by a folder's and the way from
 * there. Gives its number, or UINT32_MAX for what is no file. */
static uint32_t enter(claims *c, const char *path, audience *who)
{
    struct stat info = {0};
    const char *missing = "";
    if ((strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &info) : stat(path, &info)) != 0) {
        resolve(c, path);
        missing = buf_string(&c->missing);
        (void)stat(buf_string(&c->found), &info);
        c->files.failed |= c->found.failed || c->missing.failed;
    }
    if (who && !*missing)
        *who = audience_meet(*who, audience_of(&info));
    if (*missing ? who != NULL : !S_ISREG(info.st_mode))
        return UINT32_MAX;
    buf_clear(&c->key);
    buf_printf(&c->key, "%jx %jx %s", (uintmax_t)info.st_dev, (uintmax_t)info.st_ino, missing);
    c->files.failed |= c->key.failed;
    return c->files.failed ? UINT32_MAX : key_set_add(&c->files, c->key.at, c->key.len);
}

void claims_read(claims *c, const char *path)
{
    enter(c, path, &c->audience);
    c->n_inputs = key_set_size(&c->files);
}

sayso_status claims_write(claims *c, const char *path, sayso_error *error)
{
    uint32_t n_known = key_set_size(&c->files);
    uint32_t number = path && strcmp(path, "-") != 0 ? enter(c, path, NULL) : UINT32_MAX;
    if (c->files.failed)
        return error_memory(error);
    if (number < c->n_inputs)
        return error_set(error, SAYSO_ERROR_USAGE, "%s is both an input and an output", path);
    if (number < n_known)
        return error_set(error, SAYSO_ERROR_USAGE, "two outputs would be written to %s", path);
    return SAYSO_OK;
}

mode_t claims_permits(claims *c, const char *path)
{
    resolve(c, path);
    struct stat info;
    if (stat(buf_string(&c->found), &info) == 0 && !S_ISDIR(info.st_mode))
        while (c->found.len && c->found.at[--c->found.len] != '/') {
        }
    mode_t mode = audience_permits(c->audience, buf_string(&c->found));
    c->files.failed |= c->found.failed || c->missing.failed;
    return mode;
}

void claims_free(claims *c)
{
    key_set_free(&c->files);
    buf_free(&c->key);
    buf_free(&c->found);
    buf_free(&c->missing);
}

/* ---- Options ---- */

static bool is_among(const char *word, const char *words)
{
    for (slice rest = slice_of(words), one; slice_split(&rest, ' ', &one);)
        if (slice_equals(one, slice_of(word)))
            return true;
    return false;
}

/* Any other option that takes a FILE reads it. */
static bool is_output(const sayso_option_info *option)
{
    return is_among(option->name, "output rejects report utterances html");
}

static const char *files_of(const sayso_options *options, const sayso_option_info *option,
                            const char *user)
{
    bool takes_files = option->argument && strncmp(option->argument, "FILE", 4) == 0;
    return takes_files && (!user || is_among(user, option->used_by))
               ? sayso_options_get(options, option->name)
               : NULL;
}

/* A folder that cannot be listed is left for its reader to report. */
static bool visit_packs(const char *folder, void (*visit)(const char *path, void *context),
                        void *context)
{
    folder_list list;
    sayso_error error;
    buf path = {0};
    bool has_memory = folder_list_read(&list, folder, &error) != SAYSO_ERROR_MEMORY;
    for (size_t i = 0; i < list.n && has_memory; i++) {
        const char *suffix = strchr(list.entries[i]->d_name, '.');
        if (!suffix || !is_among(suffix, ".pack .scripts"))
            continue;
        buf_clear(&path);
        buf_printf(&path, "%s/%s", folder, list.entries[i]->d_name);
        if ((has_memory = !path.failed))
            visit(path.at, context);
    }
    buf_free(&path);
    folder_list_free(&list);
    return has_memory;
}

bool claims_visit_inputs(const sayso_options *options, const char *user,
                         void (*visit)(const char *path, void *context), void *context)
{
    buf path = {0};
    const char *packs = sayso_options_get(options, "packs");
    bool has_memory = !packs || visit_packs(packs, visit, context);
    const sayso_option_info *option;
    for (size_t i = 0; (option = sayso_option_at(i)); i++) {
        const char *value = files_of(options, option, user);
        if (!value || is_output(option))
            continue;
        char separator = strchr(option->argument, ',') ? ',' : '\0';
        for (slice rest = slice_of(value), one; slice_split(&rest, separator, &one);) {
            buf_clear(&path);
            buf_add(&path, one.at, one.len);
            const char *whole = buf_string(&path);
            if ((has_memory = has_memory && !path.failed))
                visit(whole, context);
        }
    }
    buf_free(&path);
    return has_memory;
}

static void read_one(const char *path, void *context)
{
    claims_read(context, path);
}

void claims_read_options(claims *c, const sayso_options *options)
{
    if (!claims_visit_inputs(options, NULL, read_one, c))
        c->files.failed = true;
}

/* A page in a folder is an earlier report, and no input. A folder that cannot be listed is left for
 * its reader to report. */
static void read_with_entries(const char *path, void *context)
{
    claims *c = context;
    folder_list list;
    sayso_error error;
    buf entry = {0};
    claims_read(c, path);
    if (folder_list_read(&list, path, &error) == SAYSO_ERROR_MEMORY)
        c->files.failed = true;
    for (size_t i = 0; i < list.n && !c->files.failed; i++) {
        const char *end = strrchr(list.entries[i]->d_name, '.');
        if (end && strcmp(end, ".html") == 0)
            continue;
        buf_clear(&entry);
        buf_printf(&entry, "%s/%s", path, list.entries[i]->d_name);
        const char *whole = buf_string(&entry);
        if (!(c->files.failed = entry.failed))
            claims_read(c, whole);
    }
    buf_free(&entry);
    folder_list_free(&list);
}

sayso_status claims_check(const sayso_options *options, const char *user, const char *const *paths,
                          size_t n_paths, audience *who, sayso_error *error)
{
    claims c = {.audience = *who};
    if (!claims_visit_inputs(options, user, read_with_entries, &c))
        c.files.failed = true;
    for (size_t i = 0; i < n_paths; i++)
        read_with_entries(paths[i], &c);
    sayso_status status = SAYSO_OK;
    const sayso_option_info *option;
    for (size_t i = 0; status == SAYSO_OK && (option = sayso_option_at(i)); i++)
        if (is_output(option))
            status = claims_write(&c, files_of(options, option, user), error);
    *who = c.audience;
    claims_free(&c);
    return status;
}
