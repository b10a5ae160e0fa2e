/* The heap's address space as adjoining spans: splitting, merging and finding free ones.
 * Everything here is under the page lock. Free neighbours in the same state are always merged. */
#ifndef SNUG_RUNS_H
#define SNUG_RUNS_H

#include "heap/pages/fit.h"
#include "platform/lock.h"

struct runs {
    struct lock lock;
    size_t mapped_bytes; /* may be read without the lock */
    struct fit_set dirty;
    struct fit_set clean;
};

PROCESS_WIDE extern struct runs snug_private_runs;
static struct runs *const runs = &snug_private_runs;

/* Makes `span` describe this range, in the page map too. */
void runs_place(struct span *span, uintptr_t start, size_t bytes);

/* The free span that ends, or starts, at `address`; or NULL. */
struct span *runs_free_before(uintptr_t address);
struct span *runs_free_after(uintptr_t address);

/* Makes a taken span free, and merges its neighbours into it. */
void runs_put(struct span *span, enum span_state state);

/* Makes a free span taken, whole. */
void runs_take(struct span *span);

/* Takes only this part of a free span. Needs two reserved descriptors. */
void runs_take_part(struct span *span, uintptr_t start, size_t bytes);

/* Grows a taken span by `bytes` from the free spans after it, which must have that many. */
void runs_extend(struct span *span, size_t bytes);

/* Frees all of a taken span but its first `bytes`. Needs a reserved descriptor. */
void runs_shorten(struct span *span, size_t bytes, enum span_state state);

#endif
