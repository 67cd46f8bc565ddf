/* Pages, processors and strings. */
#include <sys/mman.h>

#include "win32.h"

/* A file is copied, since Windows lets nobody replace one that is mapped. */
void *mmap(void *place, size_t len, int protection, int flags, int fd, long offset)
{
    (void)protection, (void)offset;
    char *pages = VirtualAlloc(place, len, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    errno = pages ? EIO : ENOMEM;
    for (size_t done = 0; pages && !(flags & MAP_ANONYMOUS) && done < len;) {
        ssize_t n = read(fd, pages + done, len - done);
        if (n <= 0) {
            munmap(pages, len);
            return MAP_FAILED;
        }
        done += (size_t)n;
    }
    return pages;
}

int munmap(void *pages, size_t len)
{
    (void)len;
    return VirtualFree(pages, 0, MEM_RELEASE) ? 0 : failure();
}

long sysconf(int name)
{
    (void)name;
    return (long)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

void *memmem(const void *bytes, size_t len, const void *wanted, size_t wanted_len)
{
    for (const char *at = bytes; len >= wanted_len; at++, len--)
        if (!wanted_len || (*at == *(const char *)wanted && memcmp(at, wanted, wanted_len) == 0))
            return (void *)at;
    return NULL;
}

char *strcasestr(const char *text, const char *wanted)
{
    for (size_t len = strlen(wanted); strncasecmp(text, wanted, len) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

char *strndup(const char *text, size_t most)
{
    size_t len = strnlen(text, most);
    char *copy = calloc(len + 1, 1);
    return copy ? memcpy(copy, text, len) : NULL;
}

char *strsep(char **rest, const char *separators)
{
    char *piece = *rest;
    if (piece && (*rest = strpbrk(piece, separators)))
        *(*rest)++ = '\0';
    return piece;
}
