/* The heap's address space as adjoining spans, which split and merge. Free neighbours are always
 * merged, resident or not, so that addresses are reused as readily as memory.
 * Everything here but the first two calls is under the page lock. */
#ifndef SNUG_RUNS_H
#define SNUG_RUNS_H

#include "heap/pages/tree.h"
#include "platform/lock.h"

/* The figures may be read without the lock. */
struct runs {
    alignas(SNUG_CACHE_LINE) struct lock lock;
    struct tree free;
    size_t taken_bytes;
    size_t marked_bytes[PAGE_MARKS]; /* of free pages */
    size_t least_dirty, most_dirty;  /* since the policy last reset them */
    size_t mapped_bytes;
    size_t spans_in_kernel;
};

PROCESS_WIDE extern struct runs snug_private_runs;
static struct runs *const runs = &snug_private_runs;

/* Takes the lock, with that many descriptors at hand. False, and no lock, if memory is out. */
bool runs_lock_with(size_t descriptors);

static inline void runs_unlock(void)
{
    lock_release(&runs->lock);
}

/* Makes a taken span of newly mapped memory, with no marks. Needs a descriptor. */
struct span *runs_adopt(uintptr_t start, size_t bytes);

/* Gives a taken span's pages every mark, or none. */
void runs_mark(struct span *span, bool value);

/* No system call is made under the lock. A taken span is sent to the kernel, and then either
 * received again or, if it is no longer mapped, forgotten. One that may be unmapped goes without
 * its marks, since another thread may map its addresses at once. */
void runs_send(struct span *span);
void runs_receive(struct span *span);
void runs_forget(struct span *span);

/* Whether any span ends, or starts, at `address`. */
bool runs_adjoin_before(uintptr_t address);
bool runs_adjoin_after(uintptr_t address);

/* Whether any span has its first or last page in a frame. */
bool runs_end_within(uintptr_t frame);

/* The free span that ends, or starts, at `address`; or NULL. */
struct span *runs_free_before(uintptr_t address);
struct span *runs_free_after(uintptr_t address);

/* Frees a taken span whose pages have both marks. Frees one whose `marked_bytes` are right. */
void runs_put_held(struct span *span);
void runs_put(struct span *span);

/* Takes part of a free span. The result's `marked_bytes` are right, and the marks unchanged.
 * Needs two descriptors. */
struct span *runs_take(struct span *free, uintptr_t start, size_t bytes);

/* Splits a taken span after `bytes`, and returns the tail; needs a descriptor. Joins two. */
struct span *runs_split(struct span *span, size_t bytes);
void runs_join(struct span *span, struct span *tail);

#endif
