/* The allocator of the C tests. A compiler may turn realloc() into malloc() or calloc(). */
#include "support/alloc.h"

#include <stdatomic.h>

#include "support/unit.h"

void *__real_malloc(size_t size);
void *__real_calloc(size_t n, size_t item_size);
void *__real_realloc(void *block, size_t size);

static atomic_size_t count, largest_bytes;
static atomic_size_t to_refuse; /* from 1; 0 for none */
static atomic_bool refused;

static bool allows(size_t size)
{
    size_t seen = largest_bytes;
    while (size > seen && !atomic_compare_exchange_weak(&largest_bytes, &seen, size))
        ;
    if (++count != to_refuse)
        return true;
    refused = true;
    return false;
}

void *__wrap_malloc(size_t size)
{
    return allows(size) ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t n, size_t item_size)
{
    return allows(n * item_size) ? __real_calloc(n, item_size) : NULL;
}

void *__wrap_realloc(void *block, size_t size)
{
    return allows(size) ? __real_realloc(block, size) : NULL;
}

void alloc_watch(void)
{
    count = 0;
    largest_bytes = 0;
}

size_t alloc_count(void)
{
    return count;
}

size_t alloc_largest_bytes(void)
{
    return largest_bytes;
}

void alloc_allow(void)
{
    to_refuse = 0;
}

void alloc_refuse_each(sayso_status (*task)(void *context), void *context)
{
    for (size_t n = 1;; n++) {
        alloc_watch();
        refused = false;
        to_refuse = n;
        sayso_status status = task(context);
        alloc_allow();
        if (!refused) {
            assert_ok(status);
            assert_true(n > 1);
            return;
        }
        if (status != SAYSO_OK)
            assert_int_equal(status, SAYSO_ERROR_MEMORY);
    }
}
