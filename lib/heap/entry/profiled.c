#include "heap/entry/profiled.h"

#include "heap/entry/process.h"
#include "platform/keep_errno.h"
#include "profile/session.h"

#include <snug/heap.h>

/* For the threads that have no cache. The recorder's lock covers it. */
PROCESS_WIDE struct sampler snug_private_shared_sampler;

static size_t size_at(size_t align, size_t size)
{
    return block_size_for(align, excess(size, 1) | (align - 1));
}

static void measure(struct profile_memory *memory)
{
    snug_heap_usage usage;
    snug_get_usage(&usage, sizeof usage);
    memory->live = usage.live_bytes;
    memory->cached = usage.cached_bytes;
    memory->fragmented = usage.fragmented_bytes;
    memory->kept = usage.kept_bytes;
}

void profiled_start(void)
{
    KEEP_ERRNO;
    struct recorder_heap heap = {settings->min_align, size_at, measure, process_can_lock_all};
    settings_set_interval(session_start(settings->session, heap));
}

uint32_t profiled_weight(struct request request, size_t bytes)
{
    if (bytes >= settings->interval)
        return 1;
    size_t stream = sampler_stream(request.caller, bytes / QUANTUM);
    struct cache *cache = threads_own_cache();
    if (cache)
        return sampler_draw(&cache->sampler, stream, bytes, settings->interval);
    recorder_with_lock(lock_acquire);
    uint32_t weight = sampler_draw(&snug_private_shared_sampler, stream, bytes, settings->interval);
    recorder_with_lock(lock_release);
    return weight;
}

/* The rest of the span is padding, so the block has the size that it would have had in a slab. One
 * that is under a page asks for more alignment, which spares it the page for staggering. */
void *profiled_allocate_sample(size_t align, size_t bytes, bool zeroed)
{
    void *block = block_allocate_lone(bytes < PAGE ? max_size(align, PAGE) : align,
                                      SNUG_ALIGN_UP(PAGE, bytes), zeroed);
    if (block) {
        struct span *span = pagemap_span((uintptr_t)block);
        block_set_padding(span, span->bytes - bytes);
    }
    return block;
}

void profiled_note(struct request request, const void *block, size_t bytes, uint32_t weight)
{
    struct recorded_block record = {
        .address = (uintptr_t)block, .weight = weight, .asked = request.size, .given = bytes};
    recorder_add(record, request.align, request.caller);
    recorder_count(request.align, request.size, bytes);
}

bool snug_write_profile(const char *path)
{
    process_start();
    return session_write_profile(path);
}
