#include "platform/memcheck.h"

#include "platform/valgrind.h"

bool memcheck_is_running(void)
{
    char probe = 0;
    char bits = 0;
    return MEMCHECK(GET_VBITS, &probe, &bits, 1, 0) == 1;
}

void memcheck_allocated(void *block, size_t size, bool zeroed)
{
    (void)MEMCHECK(MALLOCLIKE_BLOCK, block, size, 0, zeroed);
}

void memcheck_resized(void *block, size_t old_size, size_t size)
{
    (void)MEMCHECK(RESIZEINPLACE_BLOCK, block, old_size, size, 0);
}

void memcheck_freed(void *block)
{
    (void)MEMCHECK(FREELIKE_BLOCK, block, 0, 0, 0);
}

void memcheck_forbid(void *start, size_t bytes)
{
    (void)MEMCHECK(MAKE_MEM_NOACCESS, start, bytes, 0, 0);
}

void memcheck_look_away(void)
{
    (void)MEMCHECK(CHANGE_ERR_DISABLEMENT, 1, 0, 0, 0);
}

void memcheck_look_back(void)
{
    (void)MEMCHECK(CHANGE_ERR_DISABLEMENT, -1, 0, 0, 0);
}
