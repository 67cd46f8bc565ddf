/* GNU's memrchr(). */
#ifndef SAYSO_SYSTEMS_MEMRCHR_H
#define SAYSO_SYSTEMS_MEMRCHR_H

#include <stddef.h>

static inline void *memrchr(const void *bytes, int byte, size_t len)
{
    while (len--)
        if (((const char *)bytes)[len] == (char)byte)
            return (char *)bytes + len;
    return NULL;
}

#endif
