#include "heap/entry/block.h"

#include "heap/caches/drain.h"
#include "heap/caches/threads.h"
#include "heap/entry/misuse.h"
#include "heap/entry/zero.h"
#include "heap/pages/mapping.h"
#include "heap/policy/reclaim.h"
#include "heap/policy/supply.h"
#include "heap/records/fault.h"

#include <string.h>

size_t snug_private_lone_padding;

static struct cache *own_cache(void)
{
    struct cache *cache = threads_own_cache();
    return cache ? cache : threads_create_cache();
}

static void *take_uncached(size_t size_class, struct span *fresh)
{
    struct chain chain = central_take(0, size_class, 1, fresh);
    struct snug_free_block *block = chain.first;
    if (block) {
        chain = (struct chain){block->next, chain.count - 1};
        snug_unseal(block);
        central_put(size_class, &chain, chain.count);
    }
    return block;
}

/* The stack has blocks if only the gate kept the fast path out. */
static void *take_block(struct cache *cache, size_t shard, size_t size_class, struct span *fresh)
{
    if (!cache)
        return take_uncached(size_class, fresh);
    void *block = nullptr;
    drain_lock_own(cache);
    bool is_empty = !cache->stacks.top[size_class];
    if (is_empty)
        block = cache_refill(cache, shard, size_class, fresh);
    else if (!snug_pop(size_class, &block))
        fault_note("corrupted free list", cache->stacks.top[size_class]);
    lock_release(&cache->lock);
    if (fresh && !is_empty)
        pages_free(fresh);
    fault_stop_if_noted();
    return block;
}

static void *allocate_in_class(size_t size_class)
{
    size_class_publish(size_class);
    struct cache *cache = own_cache();
    size_t shard = cache ? threads_shard(cache) : 0;
    void *block = take_block(cache, shard, size_class, nullptr);
    if (!block) {
        const struct central *central = central_of(shard, size_class);
        struct page_request request = slab_request(size_class, SNUG_PEEK(central->slab_bytes));
        struct purpose purpose = {size_class_bytes(size_class), false};
        /* Even when there is no span, the search may have freed blocks of this class. */
        block = take_block(cache, shard, size_class, supply_pages(&request, purpose).span);
    }
    reclaim_poll(0);
    return block;
}

static bool is_staggered(size_t align)
{
    return max_size(align, settings->min_align) <= STAGGER;
}

static struct page_request lone_request(size_t align, size_t bytes)
{
    size_t unit = mapping_unit_for(bytes);
    bytes = SNUG_ALIGN_UP(unit, bytes + (is_staggered(align) ? PAGE : 0));
    align = max_size(max_size(align, settings->min_align), unit);
    return (struct page_request){.align = align, .bytes = bytes, .least = bytes};
}

static void *make_lone(struct span *span, size_t align, size_t bytes)
{
    if (!span)
        return nullptr;
    uintptr_t block =
        span_start(span) + (is_staggered(align) ? size_class_stagger(span_start(span), bytes) : 0);
    span->padding = 0;
    block_set_padding(span, span->bytes - bytes);
    pagemap_set_block(block, LONE_CLASS, 0);
    reclaim_poll(0);
    return (void *)block;
}

static struct page_grant take_cached_span(const struct page_request *request)
{
    size_t bytes = supply_coarse_length(request->bytes);
    struct cache *cache = bytes > 0 ? own_cache() : nullptr;
    if (!cache)
        return (struct page_grant){};
    drain_lock_own(cache);
    struct span *span = cache_take_span(cache, request->align, bytes);
    lock_release(&cache->lock);
    return span ? (struct page_grant){span, 0, 0, span_start(span), span_end(span)}
                : (struct page_grant){};
}

static bool keep_span(struct span *span)
{
    struct cache *cache = threads_own_cache();
    if (!cache)
        return false;
    drain_lock_own(cache);
    bool is_kept = span_cache_keep(&cache->spans, span);
    lock_release(&cache->lock);
    return is_kept;
}

void *block_allocate_lone(size_t align, size_t bytes, bool zeroed)
{
    struct page_request request = lone_request(align, bytes);
    struct purpose purpose = {bytes, zeroed};
    if (zeroed)
        forecast_review();
    struct page_grant grant = take_cached_span(&request);
    if (!grant.span)
        grant = supply_pages(&request, purpose);
    if (zeroed && grant.span) /* a coarse length goes on past the block */
        grant.dirty_end = min_size(grant.dirty_end, span_start(grant.span) + request.bytes);
    if (zeroed && grant.dirty_end > grant.dirty_start) {
        forecast_drop_trial();
        zero_pages(grant.dirty_start, grant.dirty_end,
                   reclaim_is_mostly_untouched() ? ZERO_UNTOUCHED
                   : forecast_is_dense(purpose)  ? ZERO_DENSE
                                                 : ZERO_SPARSE);
    }
    return make_lone(grant.span, align, bytes);
}

void *block_allocate_resident(size_t align, size_t bytes, size_t room)
{
    struct page_request request = lone_request(align, bytes);
    request.least += room;
    return make_lone(pages_take(&request, GROW_NOT).span, align, bytes);
}

void *block_allocate(size_t align, size_t bytes, bool zeroed)
{
    if (bytes > LARGEST_CLASS_BYTES || (zeroed && bytes >= LEAST_LONE_ZEROED))
        return block_allocate_lone(align, bytes, zeroed);
    void *block = allocate_in_class(size_class_of(max_size(align, settings->min_align), bytes - 1));
    return block && zeroed ? memset(block, 0, bytes) : block;
}

static void free_lone(void *block)
{
    /* Of two threads that free it at once, only one may win. */
    struct span *span = pagemap_span((uintptr_t)block);
    uint16_t *mark = &pagemap_page((uintptr_t)block)->size_class;
    if (__atomic_exchange_n(mark, NO_CLASS, __ATOMIC_RELAXED) != LONE_CLASS)
        misuse_stop_at_non_block(block);
    size_t bytes = span->bytes;
    block_set_padding(span, 0);
    if (!keep_span(span))
        pages_free(span);
    reclaim_poll(bytes);
}

static void free_in_class(size_t size_class, void *block)
{
    struct cache *cache = own_cache();
    bool is_cached = false;
    snug_unseal(block); /* in case it only looked free */
    if (cache) {
        size_t shard = threads_shard(cache);
        drain_lock_own(cache);
        is_cached = cache_make_room(cache, shard, size_class) && snug_push(size_class, block);
        lock_release(&cache->lock);
    }
    if (!is_cached) {
        snug_seal(block, nullptr);
        central_put(size_class, &(struct chain){block, 1}, 1);
    }
    reclaim_poll(0);
}

void block_free(size_t size_class, void *block)
{
    if (size_class == LONE_CLASS)
        free_lone(block);
    else
        free_in_class(size_class, block);
}
