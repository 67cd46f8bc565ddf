/* In place of MinGW's, whose names are not UTF-8. */
#ifndef SAYSO_SYSTEMS_WINDOWS_DIRENT_H
#define SAYSO_SYSTEMS_WINDOWS_DIRENT_H

struct dirent {
    char d_name[3 * 260];
};

int scandir(const char *path, struct dirent ***entries, int (*keeps)(const struct dirent *),
            int (*compare)(const struct dirent **, const struct dirent **));

#endif
