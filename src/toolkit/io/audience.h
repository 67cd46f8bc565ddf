/* Who may read what is made from some files: nobody who could not read them all. */
#ifndef SAYSO_TOOLKIT_IO_AUDIENCE_H
#define SAYSO_TOOLKIT_IO_AUDIENCE_H

#include <stdbool.h>
#include <sys/stat.h>

/* A zeroed audience is everybody. */
typedef struct audience {
    enum { AUDIENCE_ALL, AUDIENCE_GROUP, AUDIENCE_OWNER } kind;
    gid_t group;
} audience;

/* Those who are in both. */
audience audience_meet(audience a, audience b);

/* Of a file or a folder. A pipe or a device says nothing about its text, and gives everybody. */
audience audience_of(const struct stat *info);

/* The permissions that a new file or folder in this folder may have. */
mode_t audience_permits(audience who, const char *folder);

#endif
