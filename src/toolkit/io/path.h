/* The parts of a path. Windows has two kinds of slash, and roots such as C:\ and \\host\share\. */
#ifndef SAYSO_TOOLKIT_IO_PATH_H
#define SAYSO_TOOLKIT_IO_PATH_H

#include <stdbool.h>
#include <string.h>

#ifdef _WIN32
#define PATH_SLASHES "/\\"
#else
#define PATH_SLASHES "/"
#endif

static inline bool path_is_slash(char c)
{
    return c && strchr(PATH_SLASHES, c);
}

/* 0 for a path that starts from the current folder. */
static inline size_t path_root_len(const char *path)
{
#ifdef _WIN32
    if (*path && path[1] == ':')
        return 2 + path_is_slash(path[2]);
    if (path_is_slash(*path) && path_is_slash(path[1])) {
        size_t len = 2;
        for (int part = 0; part < 2; part++) {
            len += strcspn(path + len, PATH_SLASHES);
            len += path[len] != '\0';
        }
        return len;
    }
#endif
    return path_is_slash(*path);
}

/* Where the last name starts in the first `len` bytes of a path: 2 for "a/b", and 0 for "b". */
static inline size_t path_name_start(const char *path, size_t len)
{
    size_t root_len = path_root_len(path);
    while (len > root_len && !path_is_slash(path[len - 1]))
        len--;
    return len;
}

static inline const char *path_name(const char *path)
{
    return path + path_name_start(path, strlen(path));
}

#endif
