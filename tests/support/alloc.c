/* The allocator of the C tests. A program's own malloc() is the one that every shared library
 * calls too, so this sees the allocations of PCRE2, ICU, expat, zlib, zstd and libc. */
#include "support/alloc.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

#include "support/unit.h"

/* The allocator underneath is ASan's if it is there, and otherwise glibc's. */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t n, size_t item_size);
void *__libc_realloc(void *block, size_t size);
__attribute__((weak)) void *__interceptor_malloc(size_t size);
__attribute__((weak)) void *__interceptor_calloc(size_t n, size_t item_size);
__attribute__((weak)) void *__interceptor_realloc(void *block, size_t size);

/* ASan allocates before it is ready to check anything. */
#define UNCHECKED __attribute__((no_sanitize("address")))
#define REPLACEMENT UNCHECKED __attribute__((visibility("default")))

static atomic_size_t count, largest_bytes;
static atomic_size_t to_refuse; /* from 1; 0 for none */
static atomic_bool refused;
static _Thread_local bool is_exempt;

/* ASan calls this as each thread starts, and dies if the allocation in it is refused. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
REPLACEMENT int pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes)
{
    is_exempt = true;
    int (*real)(pthread_t, pthread_attr_t *) = dlsym(RTLD_NEXT, "pthread_getattr_np");
    int status = real(thread, attributes);
    is_exempt = false;
    return status;
}

UNCHECKED static bool allows(size_t size)
{
    if (is_exempt)
        return true;
    size_t seen = largest_bytes;
    while (size > seen && !atomic_compare_exchange_weak(&largest_bytes, &seen, size))
        ;
    if (++count != to_refuse)
        return true;
    refused = true;
    errno = ENOMEM;
    return false;
}

REPLACEMENT void *malloc(size_t size)
{
    return allows(size) ? (__interceptor_malloc ? __interceptor_malloc : __libc_malloc)(size)
                        : NULL;
}

REPLACEMENT void *calloc(size_t n, size_t item_size)
{
    if (!allows(n * item_size))
        return NULL;
    return (__interceptor_calloc ? __interceptor_calloc : __libc_calloc)(n, item_size);
}

REPLACEMENT void *realloc(void *block, size_t size)
{
    if (!allows(size))
        return NULL;
    return (__interceptor_realloc ? __interceptor_realloc : __libc_realloc)(block, size);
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
