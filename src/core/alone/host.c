/* The host of libsayso-core.a: no files, no built-in languages, and no further steps. */
#include "core/host/host.h"

#include "core/script/script.h"
#include "core/text/error.h"

const struct step_type *const host_steps[] = {NULL};
const pack_builtin pack_builtins[] = {{0}};
const pack_builtin script_builtins[] = {{0}};

static sayso_status no_files(const char *path, sayso_error *error)
{
    return error_set(error, SAYSO_ERROR_FILE,
                     "cannot read %s: the core has only what sayso_options_add_file() gave it",
                     path);
}

sayso_status host_read_bytes(const char *path, bool (*is_enough)(slice bytes, const void *context),
                             const void *context, buf *out, sayso_error *error)
{
    (void)is_enough, (void)context, (void)out;
    return no_files(path, error);
}

sayso_status host_read_lexicon(const char *path, line_taker *take, void *context,
                               sayso_error *error)
{
    (void)take, (void)context;
    return no_files(path, error);
}

sayso_status host_emoji_names(const char *tag, buf *out, sayso_error *error)
{
    (void)tag, (void)out, (void)error;
    return SAYSO_OK;
}

const char *host_markup_words(const char *tag)
{
    (void)tag;
    return NULL;
}

sayso_status host_list_folder(const char *path, buf *names, sayso_error *error)
{
    (void)names;
    return no_files(path, error);
}

bool host_is_pipe(const char *path)
{
    (void)path;
    return false;
}

const void *host_whole_pack(const void *builtin_bytes)
{
    return builtin_bytes;
}
