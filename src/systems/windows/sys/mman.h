/* mmap(), for fresh pages or a copy of a whole file. */
#ifndef SAYSO_SYSTEMS_WINDOWS_SYS_MMAN_H
#define SAYSO_SYSTEMS_WINDOWS_SYS_MMAN_H

#include <stddef.h>

enum { PROT_READ = 1, PROT_WRITE = 2, MAP_PRIVATE = 1, MAP_ANONYMOUS = 2, MAP_POPULATE = 4 };
#define MAP_FAILED NULL

void *mmap(void *place, size_t len, int protection, int flags, int fd, long offset);
int munmap(void *pages, size_t len);

#endif
