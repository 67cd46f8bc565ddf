/* The one entry point for the library's allocations, so that a test can refuse each in turn. */
#ifndef SAYSO_CORE_TEXT_MEMORY_H
#define SAYSO_CORE_TEXT_MEMORY_H

#include <stddef.h>

/* As realloc(): NULL on failure, and the old block stays. */
void *mem_resize(void *block, size_t size);

/* n zeroed items, or NULL. */
void *mem_new(size_t n, size_t item_size);

char *mem_string(const char *text);
void mem_free(void *block);

#endif
