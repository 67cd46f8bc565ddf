/* poll(), for one file and a limited time. */
#ifndef SAYSO_SYSTEMS_WINDOWS_POLL_H
#define SAYSO_SYSTEMS_WINDOWS_POLL_H

enum { POLLIN = 1, POLLOUT = 4 };

struct pollfd {
    int fd;
    short events;
};

int poll(struct pollfd *file, int one, int wait_ms);

#endif
