/* What the arena, pool and zone tests share. */
#ifndef TESTS_REGION_H
#define TESTS_REGION_H

#include "support/support.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <signal.h>
#include <snug/arena.h>
#include <snug/heap.h>
#include <snug/pool.h>
#include <snug/zone.h>
#include <string.h>

#define assert_fails(error, call)                                                                  \
    do {                                                                                           \
        errno = 0;                                                                                 \
        cr_assert_not(call);                                                                       \
        cr_assert_eq(errno, error);                                                                \
    } while (0)

/* Under a memory checker, blocks on the heap have gaps and slots come in another order. */
static inline bool under_checker(void)
{
    snug_arena *arena = snug_arena_create(nullptr);
    const struct snug_arena_window *window = (const struct snug_arena_window *)arena;
    bool empty = window->next == window->end;
    snug_arena_destroy(arena);
    return empty;
}

static inline size_t checker_gap(void)
{
    return under_checker() ? 32 : 0;
}

static inline bool lies_in(const void *block, size_t size, const void *buffer, size_t bytes)
{
    size_t offset = (uintptr_t)block - (uintptr_t)buffer;
    return offset <= bytes && size <= bytes - offset;
}

#endif
