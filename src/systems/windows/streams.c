/* Reading and writing open files, pipes and consoles. This goes past the C runtime, which would
 * change line ends and stop at a Ctrl-Z. */
#include <poll.h>
#include <stdbool.h>
#include <sys/ioctl.h>

#include "win32.h"

enum { CONSOLE_UNITS = 4096, MOST_BYTES = 1 << 30, CTRL_Z = 0x1A };

static bool is_console(HANDLE file)
{
    DWORD mode;
    return GetFileType(file) == FILE_TYPE_CHAR && GetConsoleMode(file, &mode);
}

/* `len` has room for CONSOLE_UNITS of any characters, as a block of input does. */
static ssize_t read_console(HANDLE console, char *bytes, DWORD len)
{
    wchar_t units[CONSOLE_UNITS];
    DWORD n;
    DWORD n_more = 0;
    if (!ReadConsoleW(console, units, CONSOLE_UNITS - 1, &n, NULL) ||
        (n && IS_HIGH_SURROGATE(units[n - 1]) &&
         !ReadConsoleW(console, units + n, 1, &n_more, NULL)))
        return failure();
    if (!n || *units == CTRL_Z)
        return 0;
    int n_bytes =
        WideCharToMultiByte(CP_UTF8, 0, units, (int)(n + n_more), bytes, (int)len, NULL, NULL);
    return n_bytes ? n_bytes : failure();
}

ssize_t windows_read(int fd, void *bytes, size_t len)
{
    HANDLE file = handle_of(fd);
    DWORD n = len < MOST_BYTES ? (DWORD)len : MOST_BYTES;
    if (is_console(file))
        return read_console(file, bytes, n);
    if (ReadFile(file, bytes, n, &n, NULL))
        return n;
    return GetLastError() == ERROR_BROKEN_PIPE ? 0 : failure();
}

/* A long text is cut between characters, and the caller comes again with the rest. */
static ssize_t write_console(HANDLE console, const char *bytes, size_t len)
{
    wchar_t units[CONSOLE_UNITS];
    int n_bytes = len < CONSOLE_UNITS ? (int)len : CONSOLE_UNITS;
    for (int i = 0; i < 3 && (size_t)n_bytes < len && (bytes[n_bytes] & 0xC0) == 0x80; i++)
        n_bytes--;
    DWORD n = (DWORD)MultiByteToWideChar(CP_UTF8, 0, bytes, n_bytes, units, CONSOLE_UNITS);
    for (DWORD done = 0, step; done < n; done += step)
        if (!WriteConsoleW(console, units + done, n - done, &step, NULL))
            return failure();
    return n_bytes;
}

ssize_t windows_write(int fd, const void *bytes, size_t len)
{
    HANDLE file = handle_of(fd);
    DWORD n = len < MOST_BYTES ? (DWORD)len : MOST_BYTES;
    if (is_console(file))
        return write_console(file, bytes, len);
    return WriteFile(file, bytes, n, &n, NULL) ? (ssize_t)n : failure();
}

int isatty(int fd)
{
    DWORD mode;
    return GetConsoleMode(handle_of(fd), &mode) && (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

/* A console is never ready: a person types more slowly than anyone waits. */
int poll(struct pollfd *file, int one, int wait_ms)
{
    HANDLE pipe = handle_of(file->fd);
    if (is_console(pipe))
        return 0;
    ULONGLONG end_ms = GetTickCount64() + (ULONGLONG)wait_ms;
    for (DWORD n_bytes; PeekNamedPipe(pipe, NULL, 0, NULL, &n_bytes, NULL) && !n_bytes; Sleep(1))
        if (GetTickCount64() >= end_ms)
            return 0;
    return one;
}

int ioctl(int fd, int request, struct winsize *size)
{
    (void)request;
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleScreenBufferInfo(handle_of(fd), &screen))
        return failure();
    size->ws_col = (unsigned short)(screen.srWindow.Right - screen.srWindow.Left + 1);
    return 0;
}
