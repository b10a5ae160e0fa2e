/* The calls of snug/heap.h that allocate and free. */
#include "heap/entry/entry.h"
#include "heap/entry/process.h"
#include "heap/policy/chores.h"
#include "platform/memcheck.h"
#include "profile/recorder.h"

#include <snug/heap.h>

void *snug_malloc(size_t size)
{
    return entry_malloc(size);
}

void *snug_calloc(size_t count, size_t size)
{
    return entry_calloc(count, size, 0);
}

void *snug_realloc(void *block, size_t size)
{
    return entry_realloc(block, size, 0);
}

void snug_free(void *block)
{
    entry_free(block);
}

void *snug_aligned_alloc(size_t align, size_t size)
{
    return entry_aligned_alloc(align, size);
}

void *snug_aligned_calloc(size_t align, size_t count, size_t size)
{
    return snug_is_power_of_two(align) ? entry_calloc(count, size, align)
                                       : entry_refuse_alignment();
}

void *snug_aligned_realloc(void *block, size_t align, size_t size)
{
    return snug_is_power_of_two(align) ? entry_realloc(block, size, align)
                                       : entry_refuse_alignment();
}

bool snug_resize(void *block, size_t size)
{
    return entry_resize(block, size);
}

/* GCC takes SNUG_ONLY_ADDRESS to mean that the block is uninitialised. */
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
size_t snug_size(const void *block)
{
    return entry_size(block);
}
#pragma GCC diagnostic pop

size_t snug_good_size(size_t size)
{
    return entry_good_size(size, 0);
}

size_t snug_aligned_good_size(size_t align, size_t size)
{
    return snug_is_power_of_two(align) ? entry_good_size(size, align) : 0;
}

size_t snug_trim(void)
{
    process_start();
    memcheck_look_away();
    size_t released = chores_trim();
    memcheck_look_back();
    if (settings->interval > 0)
        recorder_measure();
    return released;
}
