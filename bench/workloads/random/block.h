/* The life of one block of a random workload. Its stamp names the slot that holds it, so a block
 * that is handed out twice, or written to by the allocator, is found when it is freed. */
#ifndef SNUG_RANDOM_BLOCK_H
#define SNUG_RANDOM_BLOCK_H

#include "measure/probe/churn.h"
#include "workloads/random/plan.h"

#include <err.h>
#include <snug/align.h>
#include <stdlib.h>
#include <string.h>

/* It begins a block, and ends one that is written to its end. */
struct stamp {
    uint32_t size, check;
};

static inline struct stamp block_stamp_for(char *const *slot, uint32_t size)
{
    return (struct stamp){size, (uint32_t)(uintptr_t)slot * 2654435761u ^ size};
}

static inline void block_stamp(const struct plan *plan, char *const *slot, uint32_t size)
{
    struct stamp stamp = block_stamp_for(slot, size);
    __builtin_memcpy(*slot, &stamp, sizeof stamp);
    if (plan->writing >= WRITE_PAGES)
        __builtin_memcpy(*slot + size - sizeof stamp, &stamp, sizeof stamp);
}

/* Returns the block's size. */
static inline uint32_t block_verify(const struct plan *plan, char *const *slot)
{
    struct stamp head, tail;
    __builtin_memcpy(&head, *slot, sizeof head);
    bool is_intact = head.check == block_stamp_for(slot, head.size).check;
    if (is_intact && plan->writing >= WRITE_PAGES) {
        __builtin_memcpy(&tail, *slot + head.size - sizeof tail, sizeof tail);
        is_intact = tail.size == head.size && tail.check == head.check;
    }
    if (!is_intact)
        errx(EXIT_FAILURE, "a live block was overwritten");
    return head.size;
}

/* Writes what the plan says of a block that has grown from `old_size` to `size`. */
static inline void block_write(const struct plan *plan, char **slot, uint32_t old_size,
                               uint32_t size)
{
    if (plan->writing == WRITE_ALL)
        memset(*slot + old_size, 1, size - old_size);
    else if (plan->writing == WRITE_QUARTER)
        memset(*slot + old_size / 4, 1, size / 4 - old_size / 4);
    else if (plan->writing == WRITE_PAGES)
        churn_touch(*slot, old_size, size);
    block_stamp(plan, slot, size);
}

static inline char *block_require(void *block)
{
    if (!block)
        errx(EXIT_FAILURE, "out of memory");
    return block;
}

static inline void block_grow(const struct plan *plan, char **slot, uint32_t size)
{
    uint32_t old_size = 0;
    *slot = nullptr;
    for (int halvings = PLAN_DOUBLINGS; halvings >= 0; halvings--) {
        uint32_t new_size = size >> halvings;
        if (new_size < PLAN_LEAST_SIZE)
            continue;
        *slot = block_require(realloc(*slot, new_size));
        if (old_size)
            block_verify(plan, slot);
        block_write(plan, slot, old_size, new_size);
        old_size = new_size;
    }
}

static inline void block_create(const struct plan *plan, char **slot, uint32_t size)
{
    if (plan->call == CALL_REALLOC) {
        block_grow(plan, slot, size);
        return;
    }
    if (plan->call == CALL_MALLOC) {
        *slot = block_require(malloc(size));
    } else if (plan->call == CALL_CALLOC) {
        *slot = block_require(calloc(1, size));
        /* Reading a fresh page before writing it would cost a second fault. */
        ((volatile char *)*slot)[0] = 1;
        if ((*slot)[offsetof(struct stamp, check)])
            errx(EXIT_FAILURE, "calloc gave a block that is not zero");
    } else {
        void *block;
        *slot = block_require(posix_memalign(&block, plan->align, size) ? nullptr : block);
        if (!snug_pointer_is_aligned(plan->align, *slot))
            errx(EXIT_FAILURE, "got a misaligned block");
    }
    block_write(plan, slot, 0, size);
}

#endif
