#include "heap/caches/stack.h"

#include "heap/pages/runs.h"
#include "heap/slabs/central.h"
#include "platform/message.h"

static void require_sealed(const void *block)
{
    if (SNUG_UNLIKELY(!block || !snug_is_sealed(block)))
        message_abort("corrupted free list", block);
}

static void set_stack(struct cache *cache, size_t size_class, struct snug_free_block *top,
                      size_t count)
{
    SNUG_POKE(cache->stacks.top[size_class], top);
    SNUG_POKE(cache->stacks.room[size_class], (uint32_t)(cache->bins[size_class].capacity - count));
}

/* Both directions go through an array, so that no block is touched under a class's lock. */

size_t stack_fill(struct cache *cache, size_t size_class, size_t count, struct span *fresh)
{
    void *blocks[LARGEST_BATCH];
    count = central_take(cache->shard, size_class, blocks, count, fresh);
    struct snug_free_block *top = NULL;
    for (size_t i = count; i-- > 0; top = blocks[i]) {
        require_sealed(blocks[i]);
        snug_seal(blocks[i], top);
    }
    set_stack(cache, size_class, top, count);
    return count;
}

size_t stack_flush(struct cache *cache, size_t size_class, size_t keep)
{
    size_t turns = 0;
    for (size_t held; (held = stack_count(cache, size_class)) > keep;) {
        void *blocks[LARGEST_BATCH];
        size_t count = min_size(held - keep, LARGEST_BATCH);
        struct snug_free_block *block = cache->stacks.top[size_class];
        for (size_t i = 0; i < count; i++, block = block->next) {
            require_sealed(block);
            blocks[i] = block;
        }
        set_stack(cache, size_class, block, held - count);
        turns += central_put(size_class, blocks, count);
    }
    return turns;
}

void stack_set_capacity(struct cache *cache, size_t size_class, size_t capacity)
{
    stack_flush(cache, size_class, capacity);
    size_t count = stack_count(cache, size_class);
    SNUG_POKE(cache->bins[size_class].capacity, (uint16_t)capacity);
    set_stack(cache, size_class, cache->stacks.top[size_class], count);
}

/* The page lock keeps the heap mapped, so any block of the class is safe to read. A link is
 * followed only under its seal, since the owner may pop and overwrite blocks meanwhile. */
bool stack_holds(const struct cache *cache, size_t size_class, const void *block)
{
    lock_acquire(&runs->lock);
    const struct snug_free_block *held = SNUG_PEEK(cache->stacks.top[size_class]);
    for (size_t left = UINT16_MAX; left > 0 && held != block; left--) {
        if (snug_class_at(held) != size_class)
            break;
        const struct snug_free_block *next = SNUG_PEEK(held->next);
        held = SNUG_PEEK(held->seal) == snug_seal_of(held, next) ? next : NULL;
    }
    lock_release(&runs->lock);
    return held == block;
}
