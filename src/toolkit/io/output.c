/* Safe output. */
#include "toolkit/io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include "core/text/memory.h"
#include "toolkit/io/file_error.h"
#include "toolkit/io/path.h"

enum { NEW_FILE_MODE = 0666, MAX_DRAFT_NAMES = 1000 };

static bool is_open_as(const struct stat *file, int fd)
{
    struct stat info;
    return fstat(fd, &info) == 0 && info.st_dev == file->st_dev && info.st_ino == file->st_ino;
}

/* Puts the target's folder, with its slash, in the draft's name. */
static void start_draft_name(output *out)
{
    size_t folder_len = path_name_start(out->target.at, out->target.len);
    buf_clear(&out->draft);
    if (folder_len)
        buf_add(&out->draft, out->target.at, folder_len);
    else
        buf_add_string(&out->draft, "./");
}

static bool link_draft(const output *out, const char *name)
{
#ifdef O_TMPFILE
    char self[64];
    (void)snprintf(self, sizeof self, "/proc/self/fd/%d", out->fd);
    return linkat(AT_FDCWD, self, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
#else
    (void)out, (void)name;
    return false;
#endif
}

/* Creates the draft under a name that is free, or gives such a name to one that is open. */
static sayso_status name_draft(output *out, sayso_error *error)
{
    int cause = EEXIST;
    for (int i = 0; cause == EEXIST && i < MAX_DRAFT_NAMES; i++) {
        start_draft_name(out);
        buf_printf(&out->draft, ".sayso-%ld-%d.part", (long)getpid(), i);
        if (out->draft.failed)
            break;
        const char *name = buf_string(&out->draft);
        if (out->owns_fd) {
            if (link_draft(out, name))
                return SAYSO_OK;
        } else if ((out->fd = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, out->mode)) >=
                   0) {
            out->owns_fd = true;
            return SAYSO_OK;
        }
        cause = errno;
    }
    out->draft.len = 0;
    return out->draft.failed ? error_memory(error) : file_error(error, "write", out->name, cause);
}

/* Where the system allows it the draft has no name, so that not even a kill leaves it behind. */
static sayso_status open_draft(output *out, mode_t mode, audience who, sayso_error *error)
{
    start_draft_name(out);
    const char *folder = buf_string(&out->draft);
    if (out->draft.failed)
        return error_memory(error);
    out->mode = mode & audience_permits(who, folder);
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) == 0) {
        out->fd = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, out->mode);
        out->owns_fd = out->fd >= 0;
    }
#endif
    buf_clear(&out->draft);
    return out->owns_fd ? SAYSO_OK : name_draft(out, error);
}

sayso_status output_open(output *out, destination to, sayso_error *error)
{
    const char *path = to.path;
    *out = (output){.name = "standard output", .fd = STDOUT_FILENO};
    if (!path || strcmp(path, "-") == 0)
        return SAYSO_OK;
    out->name = path;
    slice stem = slice_of(path);
    if (!codec_open(&out->codec, compression_of_name(&stem), true))
        return error_memory(error);

    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && (errno != ENOENT || !*path))
        return file_error(error, "write", path, errno);
    if (exists && is_open_as(&old, STDOUT_FILENO))
        return SAYSO_OK;
    if (exists && !S_ISREG(old.st_mode)) {
        out->fd = open(path, O_WRONLY | O_CLOEXEC);
        out->owns_fd = out->fd >= 0;
        return out->owns_fd ? SAYSO_OK : file_error(error, "write", path, errno);
    }

    /* A link is followed, and a file that may not be written is not replaced either. */
    char resolved[PATH_MAX];
    if (exists && (access(path, W_OK) != 0 || !realpath(path, resolved)))
        return file_error(error, "write", path, errno);
    buf_add_string(&out->target, exists ? resolved : path);
    buf_string(&out->target);
    sayso_status status = out->target.failed ? error_memory(error)
                                             : open_draft(out, exists ? old.st_mode : NEW_FILE_MODE,
                                                          to.audience, error);
    if (status == SAYSO_OK && exists)
        (void)fchmod(out->fd, out->mode); /* whatever the umask; some file systems have no modes */
    return status;
}

static sayso_status write_bytes(output *out, slice bytes, sayso_error *error)
{
    for (size_t pos = 0; pos < bytes.len && !out->reader_left;) {
        ssize_t n = write(out->fd, bytes.at + pos, bytes.len - pos);
        if (n >= 0)
            pos += (size_t)n;
        else if (errno == EPIPE)
            out->reader_left = true;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = out->fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return file_error(error, "write", out->name, errno);
    }
    return SAYSO_OK;
}

static sayso_status write_packed(output *out, slice bytes, bool is_last, sayso_error *error)
{
    buf_clear(&out->packed);
    return codec_compress(&out->codec, bytes, is_last, &out->packed)
               ? write_bytes(out, buf_slice(&out->packed), error)
               : error_memory(error);
}

sayso_status output_write(output *out, slice bytes, sayso_error *error)
{
    return out->codec.kind ? write_packed(out, bytes, false, error)
                           : write_bytes(out, bytes, error);
}

bool output_feeds(const output *out, int fd)
{
    struct stat info;
    return fd != out->fd && fstat(out->fd, &info) == 0 && S_ISREG(info.st_mode) &&
           is_open_as(&info, fd);
}

sayso_status output_make_folders(destination to, sayso_error *error)
{
    char *folder = mem_string(to.path);
    sayso_status status = folder ? SAYSO_OK : error_memory(error);
    mode_t mode = audience_permits(to.audience, *to.path == '/' ? "/" : ".");
    char *slash = folder ? folder + path_root_len(folder) : NULL;
    for (; status == SAYSO_OK && (slash = strpbrk(slash, PATH_SLASHES)); slash++) {
        *slash = '\0';
        if (access(folder, F_OK) != 0 && mkdir(folder, mode) != 0 && errno != EEXIST)
            status = file_error(error, "make", folder, errno);
        mode = audience_permits(to.audience, folder);
        *slash = '/';
    }
    mem_free(folder);
    return status;
}

#ifdef __linux__
static const char signature_attribute[] = "user.sayso.settings.1";

void output_sign(const output *out, uint64_t signature)
{
    if (out->target.len)
        (void)fsetxattr(out->fd, signature_attribute, &signature, sizeof signature, 0);
}

bool output_signature(const char *path, uint64_t *signature)
{
    return getxattr(path, signature_attribute, signature, sizeof *signature) == sizeof *signature;
}
#else
void output_sign(const output *out, uint64_t signature)
{
    (void)out, (void)signature;
}

bool output_signature(const char *path, uint64_t *signature)
{
    (void)path, (void)signature;
    return false;
}
#endif

sayso_status output_finish(output *out, sayso_error *error)
{
    sayso_status status = out->codec.kind ? write_packed(out, slice_of(""), true, error) : SAYSO_OK;
    if (status != SAYSO_OK || !out->target.len)
        return status;
    /* A full disk may show only here. */
    if (fsync(out->fd) != 0 && errno != EINVAL)
        return file_error(error, "write", out->name, errno);
    status = out->draft.len ? SAYSO_OK : name_draft(out, error);
    if (status != SAYSO_OK)
        return status;
    if (rename(buf_string(&out->draft), buf_string(&out->target)) != 0)
        return file_error(error, "write", out->name, errno);
    buf_clear(&out->draft);
    return SAYSO_OK;
}

void output_close(output *out)
{
    if (out->owns_fd)
        close(out->fd);
    if (out->draft.len && !out->draft.failed)
        unlink(buf_string(&out->draft));
    codec_close(&out->codec);
    buf_free(&out->packed);
    buf_free(&out->target);
    buf_free(&out->draft);
    *out = (output){0};
}
