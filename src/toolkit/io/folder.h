/* What a folder holds. */
#ifndef SAYSO_TOOLKIT_IO_FOLDER_H
#define SAYSO_TOOLKIT_IO_FOLDER_H

#include <dirent.h>

#include "sayso.h"

typedef struct folder_list {
    struct dirent **entries;
    size_t n;
} folder_list;

/* The names that do not start with a dot, in byte order. After a failure the list is empty. */
sayso_status folder_list_read(folder_list *list, const char *path, sayso_error *error);
void folder_list_free(folder_list *list);

#endif
