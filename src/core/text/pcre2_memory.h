/* PCRE2, allocating as the rest of the library does. */
#ifndef SAYSO_CORE_TEXT_PCRE2_MEMORY_H
#define SAYSO_CORE_TEXT_PCRE2_MEMORY_H

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "core/text/memory.h"

static inline void *mem_allocate_for_pcre2(PCRE2_SIZE size, void *unused)
{
    (void)unused;
    return mem_resize(NULL, size);
}

static inline void mem_free_for_pcre2(void *block, void *unused)
{
    (void)unused;
    mem_free(block);
}

/* NULL if memory ran out. */
static inline pcre2_general_context *mem_pcre2_context(void)
{
    return pcre2_general_context_create(mem_allocate_for_pcre2, mem_free_for_pcre2, NULL);
}

#endif
