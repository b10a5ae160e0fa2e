/* The one policy for free memory: it is kept while it is wanted again. docs/design.md explains it.
 * There is no background thread, so it runs on the slow paths. Call with no lock held. */
#ifndef SNUG_RECLAIM_H
#define SNUG_RECLAIM_H

#include <stddef.h>
#include <stdint.h>

/* Ends every slow path. `freed_bytes` is what the caller has just given the page heap directly. */
void reclaim_poll(size_t freed_bytes);

/* Around taking `bytes` that are not resident, at `start`. The first tidies the heap if it would
 * pass its ceiling, which may free pages that serve instead, and says whether it did. */
bool reclaim_before_growth(size_t bytes);
void reclaim_after_growth(uintptr_t start, size_t bytes, bool was_tidied);

/* Whether address space was last found to be limited. */
bool reclaim_spares_addresses(void);

/* Whether over half of the heap's pages have never been resident. */
bool reclaim_is_mostly_untouched(void);

/* How far the footprint is below its recent peak. */
size_t reclaim_headroom(void);

#endif
