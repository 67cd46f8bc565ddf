/* The calls of POSIX and GNU that sayso makes, for Windows. It comes before every source file.
 * Paths are UTF-8, of any length. Files are binary, and a console gives and takes UTF-8. */
#ifndef SAYSO_SYSTEMS_WINDOWS_POSIX_H
#define SAYSO_SYSTEMS_WINDOWS_POSIX_H

/* MinGW declares its own calls first, so that the macros below rename only their uses. */
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "../memrchr.h"

typedef unsigned gid_t;

struct windows_stat {
    uint64_t st_dev, st_ino;
    mode_t st_mode;
    gid_t st_gid;
    int64_t st_size;
    struct timespec st_mtim, st_ctim;
};

#undef PATH_MAX
#define PATH_MAX 32768
#define O_CLOEXEC 0
#define O_NONBLOCK 0
#define ACCESSPERMS 0777
#define S_ISGID 0
#define _SC_NPROCESSORS_ONLN 0

#undef stat
#undef fstat
#define stat windows_stat
#define lstat windows_stat
#define fstat windows_fstat
#define access windows_access
#define open windows_open
#define fopen windows_fopen
#define read windows_read
#define write windows_write
#define dirname windows_dirname
#define isatty windows_isatty
#define mkdir(path, mode) ((void)(mode), windows_mkdir(path))
#define rename windows_rename
#define unlink windows_unlink
#define fsync _commit
/* A closed pipe is only a failed write. */
#define signal(number, handler) 0
/* A file has its folder's access list, and no mode or group. */
#define fchmod(fd, mode) 0
#define getegid() 0

/* ---- files.c ---- */

int stat(const char *path, struct stat *info);
int fstat(int fd, struct stat *info);
int access(const char *path, int mode);
int windows_open(const char *path, int flags, ...);
FILE *fopen(const char *path, const char *mode);
int windows_mkdir(const char *path);
int rename(const char *from, const char *to);
int unlink(const char *path);
char *dirname(char *path);
char *realpath(const char *path, char *resolved);

/* ---- streams.c ---- */

ssize_t windows_read(int fd, void *bytes, size_t len);
ssize_t windows_write(int fd, const void *bytes, size_t len);

/* Only a console that obeys escape sequences counts. */
int isatty(int fd);

/* ---- memory.c ---- */

long sysconf(int name);
void *memmem(const void *bytes, size_t len, const void *wanted, size_t wanted_len);
char *strcasestr(const char *text, const char *wanted);
char *strndup(const char *text, size_t most);
char *strsep(char **rest, const char *separators);

#endif
