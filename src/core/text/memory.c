/* The one entry point for the library's allocations. */
#include "core/text/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void *mem_resize(void *block, size_t size)
{
    return realloc(block, size ? size : 1);
}

void *mem_new(size_t n, size_t item_size)
{
    if (item_size && n > SIZE_MAX / item_size)
        return NULL;
    void *block = mem_resize(NULL, n * item_size);
    return block ? memset(block, 0, n * item_size) : NULL;
}

char *mem_string(const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = mem_resize(NULL, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void mem_free(void *block)
{
    free(block);
}
