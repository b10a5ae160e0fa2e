#include "heap/entry/entry.h"

#include "heap/entry/block.h"
#include "heap/entry/guarded.h"
#include "heap/entry/misuse.h"
#include "heap/entry/process.h"
#include "heap/entry/resize.h"
#include "heap/slabs/slab.h"
#include "report/report.h"

#include <errno.h>
#include <string.h>

__attribute__((cold)) static void *fail(int error)
{
    errno = error;
    return NULL;
}

void *entry_refuse_alignment(void)
{
    return fail(EINVAL);
}

static size_t bytes_of(const void *block)
{
    return settings->under_memcheck ? guarded_bytes(block)
                                    : block_bytes(snug_class_at(block), block);
}

size_t entry_good_size(size_t size, size_t align)
{
    process_start();
    return block_good_size(max_size(align, 1), size);
}

static void *allocate(size_t size, size_t align, bool zeroed)
{
    size_t bytes = entry_good_size(size, align);
    if (bytes == 0)
        return fail(ENOMEM);
    void *block = settings->under_memcheck ? guarded_allocate(max_size(align, 1), size, zeroed)
                                           : block_allocate(align, bytes, zeroed);
    if (!block)
        return fail(ENOMEM);
    if (settings->reporting)
        report_allocated(align, size, bytes);
    return block;
}

void *entry_allocate_slowly(size_t size, size_t align)
{
    return allocate(size, align, false);
}

void *entry_aligned_alloc_slowly(size_t align, size_t size)
{
    return snug_is_power_of_two(align) ? allocate(size, align, false) : fail(EINVAL);
}

void *entry_calloc(size_t count, size_t size, size_t align)
{
    void *block;
    size_t size_class;
    size = capped_product(count, size);
    if (!snug_find_class(max_size(align, 1), size, &size_class) ||
        size_class_bytes(size_class) >= LEAST_LONE_ZEROED || !snug_pop(size_class, &block))
        return allocate(size, align, true);
    return memset(block, 0, size_class_bytes(size_class));
}

void entry_free_slowly(void *block)
{
    if (!block)
        return;
    if (settings->reporting)
        report_freed(bytes_of(block));
    if (settings->under_memcheck)
        guarded_free(block);
    else
        block_free(misuse_checked_class(block), block);
}

static void report_resized(size_t old_bytes, const void *block, size_t size, size_t align)
{
    report_freed(old_bytes);
    report_allocated(align, size, bytes_of(block));
}

__attribute__((noinline)) static void *realloc_observed(void *block, size_t size, size_t align)
{
    size_t old_bytes = bytes_of(block);
    block = settings->under_memcheck
                ? guarded_reallocate(block, max_size(align, 1), size)
                : resize_or_move(misuse_checked_class(block), block, max_size(align, 1), size);
    if (block && settings->reporting)
        report_resized(old_bytes, block, size, align);
    return block;
}

void *entry_realloc_slowly(void *block, size_t size, size_t align)
{
    if (size == 0) {
        entry_free(block);
        return NULL;
    }
    block = SNUG_UNLIKELY(settings->observed)
                ? realloc_observed(block, size, align)
                : resize_or_move(misuse_checked_class(block), block, max_size(align, 1), size);
    return block ? block : fail(ENOMEM);
}

/* For a few quanta, a loop beats a call. */
static inline void copy_quanta(char *to, const char *from, size_t bytes)
{
    enum { SHORT_COPY = 4 * QUANTUM };
    if (bytes > SHORT_COPY) {
        memcpy(to, from, bytes);
        return;
    }
    size_t last = (bytes - 1) & (0 - QUANTUM);
    memcpy(to, from, QUANTUM);
    memcpy(to + (last >> 1 & QUANTUM), from + (last >> 1 & QUANTUM), QUANTUM);
    memcpy(to + (last & 2 * QUANTUM), from + (last & 2 * QUANTUM), QUANTUM);
    memcpy(to + last, from + last, QUANTUM);
}

void *entry_move(void *block, size_t size, size_t align, size_t size_class)
{
    void *moved;
    size_t old_bytes = size_class_bytes(size_class);
    size_t wanted = resize_wanted(old_bytes, size);
    if (wanted > LARGEST_SHARED_BYTES || !snug_try_allocate(align ? align : 1, wanted, &moved))
        return entry_realloc_slowly(block, size, align);
    copy_quanta(moved, block, min_size(old_bytes, size));
    if (SNUG_UNLIKELY(!snug_push(size_class, block)))
        block_free(size_class, block);
    return moved;
}

void entry_set_keep(size_t bytes)
{
    process_start();
    settings_set_keep(bytes);
}

bool entry_resize(void *block, size_t size)
{
    if (!block)
        return false;
    size_t old_bytes = settings->reporting ? bytes_of(block) : 0;
    bool resized = settings->under_memcheck
                       ? guarded_resize(block, size)
                       : resize_in_place(misuse_checked_class(block), block, size);
    if (resized && settings->reporting)
        report_resized(old_bytes, block, size, 0);
    return resized;
}

size_t entry_size(const void *block)
{
    if (SNUG_UNLIKELY(settings->under_memcheck))
        return guarded_claim_slack(block);
    return block_bytes(snug_class_at(block), block);
}
