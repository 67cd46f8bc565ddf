/* ioctl(), for the width of a console. */
#ifndef SAYSO_SYSTEMS_WINDOWS_SYS_IOCTL_H
#define SAYSO_SYSTEMS_WINDOWS_SYS_IOCTL_H

enum { TIOCGWINSZ };

struct winsize {
    unsigned short ws_col;
};

int ioctl(int fd, int request, struct winsize *size);

#endif
