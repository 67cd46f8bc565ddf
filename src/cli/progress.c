/* The progress bar, on standard error. */
#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "cli/cli.h"

enum { BAR_CELLS = 20, MB = 1000000 };

static const double redraw_seconds = 0.2;

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* A line that wrapped could not be drawn over. */
static int terminal_width(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

void progress_watch(const sayso_progress *progress, void *context)
{
    progress_bar *bar = context;
    double seconds = seconds_now() - bar->start_seconds;
    bar->n_read_bytes = progress->n_read_bytes;
    if (!bar->is_shown || seconds < bar->drawn_seconds + redraw_seconds)
        return;
    bar->drawn_seconds = seconds;
    double rate = (double)progress->n_read_bytes / MB / seconds;
    char line[200];
    if (progress->n_read_bytes && progress->n_read_bytes <= progress->n_bytes) {
        double share = (double)progress->n_read_bytes / (double)progress->n_bytes;
        long left = (long)(seconds / share - seconds + 0.5);
        (void)snprintf(line, sizeof line,
                       "[%-*.*s] %3d%%  %.1f MB/s  %ld:%02ld:%02ld left  %zu rows", BAR_CELLS,
                       (int)(share * BAR_CELLS), "====================", (int)(share * 100), rate,
                       left / 3600, left / 60 % 60, left % 60, progress->n_rows_in);
    } else {
        (void)snprintf(line, sizeof line, "%zu MB  %.1f MB/s  %zu rows",
                       progress->n_read_bytes / MB, rate, progress->n_rows_in);
    }
    (void)fprintf(stderr, "\r%.*s\033[K\r", terminal_width() - 1, line);
    (void)fflush(stderr);
}

void progress_clear(const progress_bar *bar)
{
    if (bar->drawn_seconds > 0)
        (void)fputs("\r\033[K", stderr);
}
