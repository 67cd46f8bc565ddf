/* Files and folders by their names. */
#include <dirent.h>
#include <stdbool.h>
#include <wchar.h>

#include "toolkit/io/path.h"
#include "win32.h"

/* Windows takes a path near or past 260 units only in full, and after one of these. */
static const wchar_t long_mark[] = L"\\\\?\\", long_share_mark[] = L"\\\\?\\UNC";
enum { LONG_UNITS = 240, MARK_UNITS = 8, PATH_UNITS = 32768 };

typedef struct wide_path {
    wchar_t room[MARK_UNITS + PATH_UNITS];
} wide_path;

/* A path that cannot be converted becomes empty, which names no file. */
static const wchar_t *widen(const char *path, wide_path *out)
{
    wchar_t given[PATH_UNITS];
    wchar_t *full = out->room + MARK_UNITS;
    DWORD len = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, PATH_UNITS)
                    ? GetFullPathNameW(given, PATH_UNITS, full, NULL)
                    : 0;
    if (!len || len >= PATH_UNITS)
        return L"";
    if (len < LONG_UNITS || wcsncmp(full, long_mark, wcslen(long_mark)) == 0)
        return full;
    bool is_share = *full == '\\';
    const wchar_t *mark = is_share ? long_share_mark : long_mark;
    return wmemcpy(full + is_share - wcslen(mark), mark, wcslen(mark));
}

/* As on POSIX, a file that is open may be renamed or deleted. */
static HANDLE open_handle(const char *path, DWORD rights, DWORD disposition)
{
    wide_path wide;
    return CreateFileW(widen(path, &wide), rights,
                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, disposition,
                       rights ? FILE_ATTRIBUTE_NORMAL : FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static struct timespec time_of(LARGE_INTEGER ticks)
{
    const int64_t per_second = 10000000, from_1601_to_1970 = 11644473600;
    return (struct timespec){ticks.QuadPart / per_second - from_1601_to_1970,
                             (long)(ticks.QuadPart % per_second * 100)};
}

static int describe(HANDLE file, struct stat *info)
{
    DWORD type = GetFileType(file);
    if (type == FILE_TYPE_CHAR || type == FILE_TYPE_PIPE) {
        *info = (struct stat){.st_ino = (uintptr_t)file,
                              .st_mode = (type == FILE_TYPE_PIPE ? S_IFIFO : S_IFCHR) | 0666};
        return 0;
    }
    BY_HANDLE_FILE_INFORMATION about;
    FILE_BASIC_INFO basic;
    if (!GetFileInformationByHandle(file, &about) ||
        !GetFileInformationByHandleEx(file, FileBasicInfo, &basic, sizeof basic))
        return failure();
    *info =
        (struct stat){.st_dev = about.dwVolumeSerialNumber,
                      .st_ino = (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow,
                      .st_mode = basic.FileAttributes & FILE_ATTRIBUTE_DIRECTORY  ? S_IFDIR | 0777
                                 : basic.FileAttributes & FILE_ATTRIBUTE_READONLY ? S_IFREG | 0444
                                                                                  : S_IFREG | 0666,
                      .st_size = (int64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow,
                      .st_mtim = time_of(basic.LastWriteTime),
                      .st_ctim = time_of(basic.ChangeTime)};
    return 0;
}

int stat(const char *path, struct stat *info)
{
    HANDLE file = open_handle(path, 0, OPEN_EXISTING);
    if (file == INVALID_HANDLE_VALUE)
        return failure();
    int status = describe(file, info);
    CloseHandle(file);
    return status;
}

int fstat(int fd, struct stat *info)
{
    return describe(handle_of(fd), info);
}

int access(const char *path, int mode)
{
    struct stat info;
    if (stat(path, &info) != 0)
        return -1;
    errno = EACCES;
    return (mode & W_OK) && !(info.st_mode & S_IWUSR) ? -1 : 0;
}

int windows_open(const char *path, int flags, ...)
{
    HANDLE file = open_handle(path, flags & O_WRONLY ? GENERIC_WRITE : GENERIC_READ,
                              flags & O_EXCL ? CREATE_NEW : OPEN_EXISTING);
    if (file == INVALID_HANDLE_VALUE)
        return failure();
    int fd = _open_osfhandle((intptr_t)file, O_NOINHERIT);
    if (fd < 0)
        CloseHandle(file);
    return fd;
}

FILE *fopen(const char *path, const char *mode)
{
    wide_path wide;
    const wchar_t *name = widen(path, &wide);
    errno = ENOENT;
    return *name ? _wfopen(name, *mode == 'r' ? L"rbN" : L"wbN") : NULL;
}

int windows_mkdir(const char *path)
{
    wide_path wide;
    return CreateDirectoryW(widen(path, &wide), NULL) ? 0 : failure();
}

int unlink(const char *path)
{
    wide_path wide;
    return DeleteFileW(widen(path, &wide)) ? 0 : failure();
}

/* A file that is replaced keeps its access list, where it has one. */
int rename(const char *from, const char *to)
{
    wide_path rooms[2];
    const wchar_t *draft = widen(from, &rooms[0]);
    const wchar_t *target = widen(to, &rooms[1]);
    DWORD list[(1 << 16) / sizeof(DWORD) + sizeof(SECURITY_DESCRIPTOR)];
    DWORD len;
    if (GetFileSecurityW(target, DACL_SECURITY_INFORMATION, list, sizeof list, &len))
        SetFileSecurityW(draft, DACL_SECURITY_INFORMATION, list);
    return MoveFileExW(draft, target, MOVEFILE_REPLACE_EXISTING) ? 0 : failure();
}

/* It gives "//?/C:/a/b" for "b". */
char *realpath(const char *path, char *resolved)
{
    HANDLE file = open_handle(path, 0, OPEN_EXISTING);
    if (file == INVALID_HANDLE_VALUE)
        return failure(), NULL;
    wide_path wide;
    char text[PATH_MAX];
    DWORD len = GetFinalPathNameByHandleW(file, wide.room, PATH_UNITS, VOLUME_NAME_DOS);
    CloseHandle(file);
    /* Some drives, such as those in memory, cannot say. */
    const wchar_t *found = len && len < PATH_UNITS ? wide.room : widen(path, &wide);
    if (!WideCharToMultiByte(CP_UTF8, 0, found, -1, text, sizeof text, NULL, NULL))
        return failure(), NULL;
    for (char *slash = text; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return resolved ? strcpy(resolved, text) : strdup(text);
}

/* MinGW's reads the path in the system's code page. */
char *dirname(char *path)
{
    size_t len = path_name_start(path, strlen(path));
    path[len] = '\0';
    return len ? path : ".";
}

static bool add_entry(struct dirent ***entries, int n, const struct dirent *entry)
{
    bool is_full = (n & (n - 1)) == 0;
    struct dirent **all = is_full ? realloc(*entries, (2 * (size_t)n + 1) * sizeof *all) : *entries;
    if (!all)
        return false;
    *entries = all;
    if ((all[n] = malloc(sizeof *entry)))
        *all[n] = *entry;
    return all[n];
}

int scandir(const char *path, struct dirent ***entries, int (*keeps)(const struct dirent *),
            int (*compare)(const struct dirent **, const struct dirent **))
{
    char pattern[PATH_MAX];
    wide_path wide;
    WIN32_FIND_DATAW found;
    (void)snprintf(pattern, sizeof pattern, *path ? "%s/*" : "%s", path);
    HANDLE search = FindFirstFileW(widen(pattern, &wide), &found);
    if (search == INVALID_HANDLE_VALUE)
        return failure();
    *entries = NULL;
    int n = 0;
    DWORD cause = 0;
    while (!cause) {
        struct dirent entry;
        WideCharToMultiByte(CP_UTF8, 0, found.cFileName, -1, entry.d_name, sizeof entry.d_name,
                            NULL, NULL);
        if (keeps(&entry) && !add_entry(entries, n++, &entry))
            cause = ERROR_OUTOFMEMORY, n--;
        else if (!FindNextFileW(search, &found))
            cause = GetLastError();
    }
    FindClose(search);
    if (cause != ERROR_NO_MORE_FILES) {
        while (n)
            free((*entries)[--n]);
        free(*entries);
        errno = errno_of(cause);
        return -1;
    }
    if (n)
        qsort(*entries, (size_t)n, sizeof **entries, (int (*)(const void *, const void *))compare);
    return n;
}
