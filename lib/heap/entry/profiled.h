/* The heap while it is profiled or reported on, which adds nothing to the fast paths.
 *
 * No class is published, so every allocation misses, and passes the sampler on its way to the
 * cache. A sampled block is made a lone one, so that its free misses too and no other does. Samples
 * that are too dense for a page each leave the threads without caches instead. */
#ifndef SNUG_PROFILED_H
#define SNUG_PROFILED_H

#include "heap/caches/threads.h"
#include "heap/entry/block.h"
#include "profile/recorder.h"

/* `align` is 0 if the caller named none. `caller` is the return address into the program. */
struct request {
    size_t size, align;
    const void *caller;
};

/* Part of starting the heap, after the settings have been read. */
void profiled_start(void);

/* The fast path for a block that is no sample, in a thread that has a cache. */
SNUG_FAST bool profiled_pop(size_t size_class, size_t quanta, const void *caller, void **block)
{
    struct cache *cache = (struct cache *)snug_private_stacks;
    uint32_t *left = &cache->sampler.before_point[sampler_stream(caller, quanta)];
    uint32_t bytes = (uint32_t)(quanta * QUANTUM);
    if (SNUG_UNLIKELY(*left < bytes) || !snug_pop(size_class, block))
        return false;
    *left -= bytes;
    return true;
}

/* Both are false whenever the heap is not sampled. The first is the short way to the same result
 * for most requests. */
SNUG_FAST bool profiled_try_small(struct request request, void **block)
{
    size_t last_byte = (request.size - 1) | (request.align - (request.align > 0));
    if (SNUG_UNLIKELY(last_byte >= snug_private_stacks->small_counted_sizes))
        return false;
    if (last_byte >= LINEAR_BYTES)
        __builtin_unreachable();
    size_t size_class = size_class_of(QUANTUM, last_byte);
    return profiled_pop(size_class, size_class, request.caller, block);
}

SNUG_FAST bool profiled_try_allocate(struct request request, void **block)
{
    size_t align = max_size(request.align, settings->min_align);
    size_t last_byte = (request.size - 1) | (align - 1);
    if (last_byte >= settings->counted_sizes || !threads_own_cache())
        return false;
    size_t size_class = size_class_of(align, last_byte);
    return profiled_pop(size_class, size_class_bytes(size_class) / QUANTUM, request.caller, block);
}

/* The rest are for a heap with a sampling interval. */

/* How many blocks the next one of `bytes` stands for; 0 if it is no sample. */
uint32_t profiled_weight(struct request request, size_t bytes);

/* As block_allocate, for a sample in a heap that has caches. */
void *profiled_allocate_sample(size_t align, size_t bytes, bool zeroed);

/* Records a new block of `bytes`. `weight` is not 0. */
void profiled_note(struct request request, const void *block, size_t bytes, uint32_t weight);

/* Forgets a block, before it is freed or resized. The weight is 0 if it was no sample. */
static inline struct recorded_block profiled_forget(const void *block)
{
    bool may_be_sample = settings->observed || snug_class_at(block) == LONE_CLASS;
    return may_be_sample ? recorder_remove(block) : (struct recorded_block){};
}

#endif
