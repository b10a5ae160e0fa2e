/* The page heap: hands out spans, and trades memory with the system. Each call takes the page
 * lock itself. Sizes and alignments are multiples of PAGE. When to call which is supply.c's job. */
#ifndef SNUG_PAGES_H
#define SNUG_PAGES_H

#include "heap/records/span.h"

/* Each returns NULL if it finds none. pages_take_dirty adds nothing to the memory in use. */
struct span *pages_take_dirty(size_t align, size_t bytes);
struct span *pages_take_clean(size_t align, size_t bytes);

/* Clean pages after a start of `*dirty_bytes` that may not be zero. */
struct span *pages_take_mixed(size_t align, size_t bytes, size_t *dirty_bytes);

void pages_free(struct span *span);

/* Moves a span's end. False, with nothing changed, if the pages after it are not free. */
bool pages_resize(struct span *span, size_t bytes);

/* Grows a lone block's span by moving its pages, not their contents. The result is aligned only to
 * the system's page. False, with nothing changed, on failure. */
bool pages_remap(struct span *span, size_t bytes);

/* Gives dirty pages back until at most `keep` bytes remain, and returns how many it gave. */
size_t pages_release(size_t keep);

/* Gives back the address space of the larger clean spans. */
void pages_unmap_clean(void);

/* Snapshots that take no lock. */
size_t pages_mapped_bytes(void);
size_t pages_dirty_bytes(void);
size_t pages_taken_bytes(void);

#endif
