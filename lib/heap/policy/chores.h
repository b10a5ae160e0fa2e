/* Handing free memory down a level, as the policy orders. What one call has no time for is left to
 * the next, from any thread. Call with no lock held. */
#ifndef SNUG_CHORES_H
#define SNUG_CHORES_H

#include "heap/caches/drain.h"
#include "heap/pages/release.h"

/* What one call may give back, beyond the blocks that it frees or takes itself. */
constexpr size_t BYTES_PER_CALL = 32 * MIB;

enum chore {
    DRAIN_CACHES = 1,
    COMPACT_STILL_SLABS = 2,
    COMPACT_SLABS = 4,
    RELEASE_PAGES = 8,
    SPLIT_HUGE_PAGES = 16,
};

/* No lock covers these; a lost order is made good by the next. */
struct chores {
    unsigned pending;
    bool is_working; /* one thread at a time, and the others do not wait */
    size_t next_central;
    size_t bytes_to_release;
    uintptr_t release_below;
};

PROCESS_WIDE extern struct chores snug_private_chores;
static struct chores *const chores = &snug_private_chores;

void chores_order(unsigned set);
void chores_order_release(size_t bytes); /* or what is left of an earlier order, if that is more */
void chores_work(void);

/* As drain_caches, leaving the rest as a chore. */
void chores_drain(enum drain_scope scope, size_t stack_bytes);

/* Gives back about `bytes` from below an address, or less if that takes too many system calls.
 * Returns how many. */
size_t chores_sweep(enum release_kind kind, uintptr_t below, size_t bytes);

/* Gives back all free memory, however long it takes, and returns how many resident bytes. */
size_t chores_trim(void);

#endif
