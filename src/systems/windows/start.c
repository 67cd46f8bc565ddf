/* Where the command starts on Windows: it gets its arguments in UTF-8, and writes that. */
#include "win32.h"

/* The command's own main(). */
int command_main(int argc, char **argv);

static const DWORD streams[] = {STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
static DWORD old_modes[ARRAYSIZE(streams)];
static UINT old_code_page;

/* The console outlives the command. */
static void restore_console(void)
{
    (void)fflush(NULL);
    SetConsoleOutputCP(old_code_page);
    for (size_t i = ARRAYSIZE(streams); i--;)
        SetConsoleMode(GetStdHandle(streams[i]), old_modes[i]);
}

static BOOL WINAPI on_interrupt(DWORD event)
{
    (void)event;
    restore_console();
    return FALSE;
}

static void prepare_console(void)
{
    BOOL is_used = FALSE;
    for (size_t i = 0; i < ARRAYSIZE(streams); i++) {
        HANDLE stream = GetStdHandle(streams[i]);
        if (GetConsoleMode(stream, &old_modes[i])) {
            SetConsoleMode(stream, old_modes[i] | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
            is_used = TRUE;
        }
    }
    if (!is_used)
        return;
    /* printf() would otherwise pass a character on byte by byte. */
    (void)setvbuf(stdout, NULL, _IOFBF, 1 << 16);
    (void)setvbuf(stderr, NULL, _IOFBF, 1 << 16);
    old_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    SetConsoleCtrlHandler(on_interrupt, TRUE);
    (void)atexit(restore_console);
}

int wmain(int argc, wchar_t **words)
{
    char **argv = calloc((size_t)argc + 1, sizeof *argv);
    for (int i = 0; i < argc; i++) {
        int len = WideCharToMultiByte(CP_UTF8, 0, words[i], -1, NULL, 0, NULL, NULL);
        if (!argv || !(argv[i] = malloc((size_t)len))) {
            (void)fputs("sayso: out of memory\n", stderr);
            return EXIT_FAILURE;
        }
        WideCharToMultiByte(CP_UTF8, 0, words[i], -1, argv[i], len, NULL, NULL);
    }
    _setmode(STDOUT_FILENO, O_BINARY);
    _setmode(STDERR_FILENO, O_BINARY);
    prepare_console();
    return command_main(argc, argv);
}
