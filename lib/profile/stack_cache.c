#include "profile/stack_cache.h"

#include "platform/memcheck.h"
#include "platform/os.h"
#include "platform/shared.h"
#include "profile/map.h"

#include <snug/align.h>
#include <string.h>
#include <sys/auxv.h>

enum { SETS = 16 };

/* A longer step is taken to lead to another stack. */
constexpr size_t LARGEST_FRAME = 64 * KIB;

PROCESS_WIDE struct stack_set *_Atomic snug_private_stack_sets;

/* Mapped at the first sample, so that only a profiled process has the address space to lock. */
static struct stack_set *get_sets(void)
{
    size_t bytes = SNUG_ALIGN_UP(os_page_size(), SETS * sizeof(struct stack_set));
    struct stack_set *sets = snug_private_stack_sets, *mapped = sets ? nullptr : os_map(0, bytes);
    if (mapped && !atomic_compare_exchange_strong(&snug_private_stack_sets, &sets, mapped))
        os_unmap(mapped, bytes);
    return sets ? sets : mapped;
}

struct stack_set *stack_cache_claim(struct stack_key key)
{
    struct stack_set *set = get_sets();
    if (!set)
        return nullptr;
    set += (size_t)(profile_hash(key.caller, key.stack_pointer) >> 32) % SETS;
    return atomic_exchange_explicit(&set->is_claimed, true, memory_order_acquire) ? nullptr : set;
}

void stack_cache_release(struct stack_set *set)
{
    atomic_store_explicit(&set->is_claimed, false, memory_order_release);
}

/* In another stack, that place may be a local variable, or one that was never set. */
[[gnu::no_sanitize("address", "thread")]] static bool is_in_place(const struct cached_stack *stack,
                                                                  size_t frame)
{
    return *(const uintptr_t *)(stack->key.stack_pointer + stack->places[frame]) ==
           stack->returns[frame];
}

/* Any stack but the first thread's may have been unmapped, and a shorter one put in its place. That
 * one holds the auxiliary vector's random bytes, and the kernel maps nothing else this near it. */
static bool is_readable(const struct cached_stack *stack)
{
    uintptr_t start = SNUG_ALIGN_DOWN(os_page_size(), stack->key.stack_pointer);
    uintptr_t last = stack->key.stack_pointer + stack->places[stack->depth - 1];
    return getauxval(AT_RANDOM) - start < MIB ||
           os_is_readable((void *)start, SNUG_ALIGN_UP(os_page_size(), last + 1) - start);
}

static bool is_current(const struct cached_stack *stack)
{
    memcheck_look_away();
    size_t frame = 0;
    while (frame < stack->depth && is_in_place(stack, frame))
        frame++;
    bool is_whole = frame == stack->depth;
    memcheck_look_back();
    return is_whole;
}

const struct cached_stack *stack_cache_find(const struct stack_set *set, struct stack_key key)
{
    for (const struct cached_stack *way = set->ways; way < set->ways + STACK_CACHE_WAYS; way++)
        if (way->depth > 0 && memcmp(&way->key, &key, sizeof key) == 0 && is_readable(way) &&
            is_current(way))
            return way;
    return nullptr;
}

struct cached_stack *stack_cache_start(struct stack_set *set, struct stack_key key)
{
    struct cached_stack *stack = &set->ways[set->oldest++ % STACK_CACHE_WAYS];
    stack->key = key;
    stack->depth = 0;
    return stack;
}

struct cached_stack *stack_cache_add_frame(struct cached_stack *stack, uintptr_t return_address,
                                           uintptr_t stack_pointer)
{
    size_t frame = stack->depth++;
    uintptr_t place = stack_pointer - sizeof return_address - stack->key.stack_pointer;
    stack->returns[frame] = return_address;
    stack->places[frame] = (uint32_t)place;
    if (place - (frame > 0 ? stack->places[frame - 1] : 0) <= LARGEST_FRAME &&
        is_in_place(stack, frame))
        return stack;
    stack->depth = 0;
    return nullptr;
}
