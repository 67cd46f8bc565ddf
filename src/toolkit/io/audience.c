/* Reading permissions off inputs, and choosing them for outputs. */
#include "toolkit/io/audience.h"

#include <unistd.h>

audience audience_meet(audience a, audience b)
{
    if (a.kind == AUDIENCE_GROUP && b.kind == AUDIENCE_GROUP && a.group != b.group)
        return (audience){.kind = AUDIENCE_OWNER};
    return a.kind > b.kind ? a : b;
}

audience audience_of(const struct stat *info)
{
    if (!S_ISREG(info->st_mode) && !S_ISDIR(info->st_mode))
        return (audience){0};
    if (!(info->st_mode & S_IRGRP))
        return (audience){.kind = AUDIENCE_OWNER};
    return (audience){info->st_mode & S_IROTH ? AUDIENCE_ALL : AUDIENCE_GROUP, info->st_gid};
}

mode_t audience_permits(audience who, const char *folder)
{
    if (who.kind != AUDIENCE_GROUP)
        return who.kind == AUDIENCE_ALL ? ACCESSPERMS : S_IRWXU;
    /* The group that a new file gets may not be the input's. */
    struct stat info;
    gid_t group = stat(folder, &info) == 0 && (info.st_mode & S_ISGID) ? info.st_gid : getegid();
    return group == who.group ? S_IRWXU | S_IRWXG : S_IRWXU;
}
