#include "platform/memcheck.h"

#include <config.h>

#ifdef HAVE_VALGRIND_MEMCHECK_H
#include <valgrind/memcheck.h>
#else
#define VALGRIND_GET_VBITS(address, bits, bytes) ((void)(address), (void)(bits), 0)
#define VALGRIND_MALLOCLIKE_BLOCK(block, size, gap, zeroed) (void)(block), (void)((size) + (zeroed))
#define VALGRIND_RESIZEINPLACE_BLOCK(block, old, size, gap) (void)(block), (void)((old) + (size))
#define VALGRIND_FREELIKE_BLOCK(block, gap) (void)(block)
#define VALGRIND_MAKE_MEM_NOACCESS(start, bytes) ((void)(start), (bytes))
#define VALGRIND_DISABLE_ERROR_REPORTING
#define VALGRIND_ENABLE_ERROR_REPORTING
#endif

bool memcheck_is_running(void)
{
    char probe = 0;
    char bits = 0;
    return VALGRIND_GET_VBITS(&probe, &bits, 1) == 1;
}

void memcheck_allocated(void *block, size_t size, bool zeroed)
{
    VALGRIND_MALLOCLIKE_BLOCK(block, size, 0, zeroed);
}

void memcheck_resized(void *block, size_t old_size, size_t size)
{
    VALGRIND_RESIZEINPLACE_BLOCK(block, old_size, size, 0);
}

void memcheck_freed(void *block)
{
    VALGRIND_FREELIKE_BLOCK(block, 0);
}

void memcheck_forbid(void *start, size_t bytes)
{
    (void)VALGRIND_MAKE_MEM_NOACCESS(start, bytes);
}

void memcheck_look_away(void)
{
    VALGRIND_DISABLE_ERROR_REPORTING;
}

void memcheck_look_back(void)
{
    VALGRIND_ENABLE_ERROR_REPORTING;
}
