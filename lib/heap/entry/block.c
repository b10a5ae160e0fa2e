#include "heap/entry/block.h"

#include "heap/caches/threads.h"
#include "heap/entry/misuse.h"
#include "heap/pages/pages.h"
#include "heap/policy/reclaim.h"
#include "heap/policy/supply.h"
#include "heap/slabs/central.h"
#include "platform/message.h"

#include <string.h>

/* From here on it pays to ask whether used pages are resident before writing zeros to them. */
#define LARGE_ZERO_BYTES (256 * KIB)

static struct cache *own_cache(void)
{
    struct cache *cache = threads_own_cache();
    return cache ? cache : threads_create_cache();
}

static void *take_uncached(size_t size_class, struct span *fresh)
{
    void *block;
    if (central_take(0, size_class, &block, 1, fresh) == 0)
        return NULL;
    if (!snug_is_sealed(block))
        message_abort("corrupted free list", block);
    snug_unseal(block);
    return block;
}

static void *take(size_t size_class, struct span *fresh)
{
    struct cache *cache = own_cache();
    if (!cache)
        return take_uncached(size_class, fresh);
    if (!cache->stacks.top[size_class] && !cache_refill(cache, size_class, fresh))
        return NULL;
    void *block;
    if (!snug_pop(size_class, &block))
        message_abort("corrupted free list", cache->stacks.top[size_class]);
    return block;
}

static void *allocate_in_class(size_t size_class)
{
    size_class_publish(size_class);
    void *block = take(size_class, NULL);
    if (!block) {
        /* Even when there is no span, the search may have freed blocks of this class. A thread
         * that got no cache just now must not try again: that could allocate, and strand the span.
         */
        struct span *fresh = supply_slab(threads_own_shard(), size_class);
        block = threads_own_cache() ? take(size_class, fresh) : take_uncached(size_class, fresh);
    }
    reclaim_poll();
    return block;
}

/* Pages that their last owner left untouched stay that way. */
static void zero_pages(char *start, size_t bytes)
{
    size_t head = snug_pointer_padding(settings->os_page, start);
    size_t whole = snug_align_down(settings->os_page, excess(bytes, head));
    if (bytes < LARGE_ZERO_BYTES || os_is_resident(start + head, whole) ||
        !os_release(start + head, whole)) {
        memset(start, 0, bytes);
        return;
    }
    memset(start, 0, head);
    memset(start + head + whole, 0, bytes - head - whole);
}

void *block_from_span(struct span *span)
{
    pagemap_mark(span_start(span), LONE_CLASS);
    return span_memory(span);
}

void *block_allocate_lone(size_t align, size_t bytes, bool zeroed)
{
    size_t dirty_bytes;
    struct span *span =
        supply_span(max_size(max_size(align, settings->min_align), PAGE), bytes, &dirty_bytes);
    if (!span)
        return NULL;
    if (zeroed)
        zero_pages(span_memory(span), dirty_bytes);
    reclaim_poll();
    return block_from_span(span);
}

void *block_allocate(size_t align, size_t bytes, bool zeroed)
{
    /* Only the page heap knows which pages are zero already. */
    if (bytes > LARGEST_CLASS_BYTES || (zeroed && bytes >= LARGEST_SHARED_BYTES))
        return block_allocate_lone(align, bytes, zeroed);
    void *block = allocate_in_class(size_class_of(bytes - 1));
    return block && zeroed ? memset(block, 0, bytes) : block;
}

static void free_lone(void *block)
{
    /* Of two threads that free it at once, only one may win. */
    struct span *span = *pagemap_span((uintptr_t)block);
    uint8_t *mark = &pagemap_page((uintptr_t)block)->size_class;
    if (__atomic_exchange_n(mark, NO_CLASS, __ATOMIC_RELAXED) != LONE_CLASS)
        misuse_stop_at_non_block(block);
    pages_free(span);
}

static void free_in_class(size_t size_class, void *block)
{
    struct cache *cache = own_cache();
    snug_unseal(block); /* in case it only looked free */
    if (cache && cache_make_room(cache, size_class) && snug_push(size_class, block))
        return;
    snug_seal(block, NULL);
    central_put(size_class, &block, 1);
}

void block_free(size_t size_class, void *block)
{
    if (size_class == LONE_CLASS)
        free_lone(block);
    else
        free_in_class(size_class, block);
    reclaim_poll();
}
