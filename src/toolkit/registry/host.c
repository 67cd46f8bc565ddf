/* The host of the core in libsayso: the toolkit's steps, and files on disk. */
#include "core/host/host.h"

#include <stdio.h>
#include <sys/stat.h>

#include "core/steps/step.h"
#include "toolkit/formats/lexicon_file.h"
#include "toolkit/io/file_error.h"
#include "toolkit/io/folder.h"

enum { BLOCK_BYTES = 1 << 16 };

#define STEP(type) extern const step_type type;
#include "toolkit/registry/step_table.def"
#undef STEP

const step_type *const host_steps[] = {
#define STEP(type) &(type),
#include "toolkit/registry/step_table.def"
#undef STEP
    NULL};

sayso_status host_read_bytes(const char *path, bool (*is_enough)(slice bytes, const void *context),
                             const void *context, buf *out, sayso_error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return file_error(error, "read", path, errno);
    for (size_t n = 1; n && !is_enough(buf_slice(out), context) && buf_reserve(out, BLOCK_BYTES);)
        out->len += n = fread(out->at + out->len, 1, BLOCK_BYTES, file);
    int cause = ferror(file) ? errno : 0;
    (void)fclose(file);
    if (out->failed)
        return error_memory(error);
    return cause ? file_error(error, "read", path, cause) : SAYSO_OK;
}

sayso_status host_read_lexicon(const char *path, line_taker *take, void *context,
                               sayso_error *error)
{
    return lexicon_file_read(path, take, context, error);
}

sayso_status host_list_folder(const char *path, buf *names, sayso_error *error)
{
    folder_list list;
    sayso_status status = folder_list_read(&list, path, error);
    for (size_t i = 0; i < list.n; i++)
        buf_add(names, list.entries[i]->d_name, strlen(list.entries[i]->d_name) + 1);
    folder_list_free(&list);
    return names->failed ? error_memory(error) : status;
}

bool host_is_pipe(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISFIFO(file.st_mode);
}
