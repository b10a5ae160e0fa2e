/* Address space: taking it from the system, moving it and giving it up. Call with no lock held. */
#ifndef SNUG_MAPPING_H
#define SNUG_MAPPING_H

#include "heap/records/settings.h"
#include "heap/records/span.h"

/* A heap that has mapped no more has nothing worth a system call. It starts small because limits on
 * locked memory count address space. */
constexpr size_t FIRST_CHUNK = 512 * KIB;

/* Below this, copying a block costs less than moving its pages. */
constexpr size_t SMALLEST_REMAP = 1 * MIB;

/* What the start and length of such a span must be multiples of, if it is ever to move. */
static inline size_t mapping_unit_for(size_t bytes)
{
    return bytes < SMALLEST_REMAP ? PAGE : settings->os_page;
}

/* Returns a free span that holds `bytes` at `align`, with the page lock held and that many
 * descriptors at hand; or NULL, and no lock. */
struct span *mapping_grow(size_t align, size_t bytes, size_t descriptors);

/* Unmaps a span of whole system pages that runs_send has had, and forgets it. False, with nothing
 * changed, on failure. */
bool mapping_drop(struct span *span);

/* Grows a taken span to `bytes` at `align` by moving its pages, not their contents. Returns the
 * span that replaces it, or NULL with nothing changed. */
struct span *mapping_move(struct span *span, size_t align, size_t bytes);

/* A process may have only so many mappings, and each hole or moved span costs one. This is the
 * least length that is worth it. */
size_t mapping_least_apart(void);

/* In a child after fork. What other threads had with the kernel is lost to it. */
void mapping_forget_other_threads(void);

#endif
