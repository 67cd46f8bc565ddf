/* Expat, allocating as the rest of the library does. */
#ifndef SAYSO_CORE_TEXT_EXPAT_MEMORY_H
#define SAYSO_CORE_TEXT_EXPAT_MEMORY_H

#include <expat.h>

#include "core/text/memory.h"

static inline void *mem_allocate_for_expat(size_t size)
{
    return mem_resize(NULL, size);
}

/* A parser for UTF-8, or NULL if memory ran out. */
static inline XML_Parser mem_expat_parser(void)
{
    static const XML_Memory_Handling_Suite memory = {mem_allocate_for_expat, mem_resize, mem_free};
    return XML_ParserCreate_MM("UTF-8", &memory, NULL);
}

#endif
