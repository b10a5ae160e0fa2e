#include "heap/entry/entry.h"

#include "heap/entry/block.h"
#include "heap/entry/guarded.h"
#include "heap/entry/misuse.h"
#include "heap/entry/process.h"
#include "heap/entry/resize.h"
#include "heap/slabs/slab.h"

#include <errno.h>
#include <string.h>

[[gnu::cold]] static void *fail(int error)
{
    errno = error;
    return nullptr;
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

static void *allocate_plainly(struct request request, size_t bytes, bool zeroed)
{
    return settings->under_memcheck
               ? guarded_allocate(max_size(request.align, 1), request.size, zeroed)
               : block_allocate(request.align, bytes, zeroed);
}

/* A sample for which there is no page of its own is given up, so that the program gets its block.
 */
[[gnu::noinline]] static void *allocate_profiled(struct request request, size_t bytes, bool zeroed)
{
    uint32_t weight = profiled_weight(request, bytes);
    if (weight == 0)
        return allocate_plainly(request, bytes, zeroed);
    void *block = settings->observed ? allocate_plainly(request, bytes, zeroed)
                                     : profiled_allocate_sample(request.align, bytes, zeroed);
    if (!block)
        return allocate_plainly(request, bytes, zeroed);
    profiled_note(request, block, bytes, weight);
    return block;
}

static void *allocate(size_t size, size_t align, const void *caller, bool zeroed)
{
    struct request request = {size, align, caller};
    size_t bytes = entry_good_size(size, align);
    if (bytes == 0)
        return fail(ENOMEM);
    void *block = SNUG_UNLIKELY(settings->interval > 0) ? allocate_profiled(request, bytes, zeroed)
                                                        : allocate_plainly(request, bytes, zeroed);
    return block ? block : fail(ENOMEM);
}

[[gnu::noinline]] void *entry_allocate_for(size_t size, size_t align, const void *caller)
{
    void *block;
    if (settings->counted_sizes > 0 &&
        profiled_try_allocate((struct request){size, align, caller}, &block))
        return block;
    return allocate(size, align, caller, false);
}

void *entry_malloc_slowly(size_t size)
{
    return entry_allocate_slowly(size, 0);
}

void *entry_aligned_alloc_slowly(size_t align, size_t size)
{
    return snug_is_power_of_two(align) ? entry_allocate_slowly(size, align) : fail(EINVAL);
}

[[gnu::noinline]] static void *calloc_slowly(size_t size, size_t align, const void *caller)
{
    void *block;
    size_t bytes = settings->counted_sizes ? block_good_size(max_size(align, 1), size) : SIZE_MAX;
    if (bytes < LEAST_LONE_ZEROED &&
        profiled_try_allocate((struct request){size, align, caller}, &block))
        return memset(block, 0, bytes);
    return allocate(size, align, caller, true);
}

/* Sizes vary from call to call, and a few stores too many cost less than a wrong branch. */
static inline void *zero_quanta(char *block, size_t bytes)
{
    enum { SHORT_QUANTA = 8 };
    if (bytes > SHORT_QUANTA * QUANTUM)
        return memset(block, 0, bytes);
#pragma GCC unroll 8
    for (size_t i = 0; i < SHORT_QUANTA; i++)
        memset(block + min_size(i * QUANTUM, bytes - QUANTUM), 0, QUANTUM);
    return block;
}

void *entry_calloc(size_t count, size_t size, size_t align)
{
    void *block;
    size_t size_class;
    size = capped_product(count, size);
    if (!snug_find_class(max_size(align, 1), size, &size_class) ||
        size_class_bytes(size_class) >= LEAST_LONE_ZEROED || !snug_pop(size_class, &block))
        return calloc_slowly(size, align, ENTRY_CALLER);
    return zero_quanta(block, size_class_bytes(size_class));
}

void entry_free_slowly(void *block)
{
    if (!block)
        return;
    if (SNUG_UNLIKELY(settings->interval > 0))
        profiled_forget(block);
    if (settings->under_memcheck)
        guarded_free(block);
    else
        block_free(misuse_checked_class(block), block);
}

/* Both return the block, or NULL if it is as it was. */
typedef void *resizer(void *block, size_t size, size_t align);

static void *resize_anywhere(void *block, size_t size, size_t align)
{
    return settings->under_memcheck
               ? guarded_reallocate(block, max_size(align, 1), size)
               : resize_or_move(misuse_checked_class(block), block, max_size(align, 1), size);
}

static void *resize_here(void *block, size_t size, [[maybe_unused]] size_t align)
{
    bool is_resized = settings->under_memcheck
                          ? guarded_resize(block, size)
                          : resize_in_place(misuse_checked_class(block), block, size);
    return is_resized ? block : nullptr;
}

/* A block that resize_here has changed is a lone one already, and so never moves here. */
static void *sample_resized(struct request request, void *block, size_t bytes)
{
    uint32_t weight = profiled_weight(request, bytes);
    if (weight == 0)
        return block;
    if (!settings->observed && snug_class_at(block) != LONE_CLASS) {
        void *sample = profiled_allocate_sample(request.align, bytes, false);
        if (!sample)
            return block;
        memcpy(sample, block, bytes);
        block_free(snug_class_at(block), block);
        block = sample;
    }
    profiled_note(request, block, bytes, weight);
    return block;
}

/* A resize is a free and an allocation, unless it leaves the block alone. A buffer that grows a
 * byte at a time would otherwise be unwound at every call. */
[[gnu::noinline]] static void *resize_profiled(resizer *resize, void *block, struct request request)
{
    size_t old_bytes = bytes_of(block);
    struct recorded_block record = profiled_forget(block);
    void *resized = resize(block, request.size, request.align);
    if (resized && (resized != block || bytes_of(resized) != old_bytes))
        return sample_resized(request, resized, bytes_of(resized));
    if (resized) {
        record.asked = request.size;
        recorder_count(request.align, request.size, old_bytes);
    }
    if (record.weight > 0)
        recorder_restore(record);
    return resized;
}

[[gnu::noinline]] static void *reallocate(void *block, size_t size, size_t align,
                                          const void *caller)
{
    if (size == 0) {
        entry_free(block);
        return nullptr;
    }
    block = SNUG_UNLIKELY(settings->interval > 0)
                ? resize_profiled(resize_anywhere, block, (struct request){size, align, caller})
                : resize_anywhere(block, size, align);
    return block ? block : fail(ENOMEM);
}

void *entry_realloc_slowly(void *block, size_t size, size_t align)
{
    return reallocate(block, size, align, ENTRY_CALLER);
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

SNUG_FAST void *finish_move(void *moved, void *block, size_t bytes, size_t size_class)
{
    copy_quanta(moved, block, bytes);
    if (SNUG_UNLIKELY(!snug_push(size_class, block)))
        block_free(size_class, block);
    return moved;
}

[[gnu::noinline]] static void *move_slowly(void *block, size_t size, size_t align,
                                           size_t size_class)
{
    void *moved;
    size_t old_bytes = size_class_bytes(size_class);
    struct request request = {resize_wanted(old_bytes, size), align, ENTRY_CALLER};
    if (request.size > LARGEST_SHARED_BYTES ||
        (!profiled_try_small(request, &moved) && !profiled_try_allocate(request, &moved)))
        return reallocate(block, size, align, ENTRY_CALLER);
    return finish_move(moved, block, min_size(old_bytes, size), size_class);
}

void *entry_move(void *block, size_t size, size_t align, size_t size_class)
{
    void *moved;
    size_t old_bytes = size_class_bytes(size_class);
    size_t wanted = resize_wanted(old_bytes, size);
    if (wanted > LARGEST_SHARED_BYTES || !snug_try_allocate(align ? align : 1, wanted, &moved))
        return move_slowly(block, size, align, size_class);
    return finish_move(moved, block, min_size(old_bytes, size), size_class);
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
    return SNUG_UNLIKELY(settings->interval > 0)
               ? resize_profiled(resize_here, block, (struct request){size, 0, ENTRY_CALLER})
               : resize_here(block, size, 0);
}

size_t entry_size(const void *block)
{
    if (SNUG_UNLIKELY(settings->under_memcheck))
        return guarded_claim_slack(block);
    return block_bytes(snug_class_at(block), block);
}
