/* Listing a folder, whatever the locale. */
#include "toolkit/io/folder.h"

#include <stdlib.h>

#include "toolkit/io/file_error.h"

static int is_shown(const struct dirent *entry)
{
    return *entry->d_name != '.';
}

static int by_bytes(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

sayso_status folder_list_read(folder_list *list, const char *path, sayso_error *error)
{
    struct dirent **entries = NULL;
    int n = scandir(path, &entries, is_shown, by_bytes);
    *list = n < 0 ? (folder_list){0} : (folder_list){entries, (size_t)n};
    return n < 0 ? file_error(error, "read", path, errno) : SAYSO_OK;
}

void folder_list_free(folder_list *list)
{
    for (size_t i = 0; i < list->n; i++)
        free(list->entries[i]);
    free((void *)list->entries);
    *list = (folder_list){0};
}
