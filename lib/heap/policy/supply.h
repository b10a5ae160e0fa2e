/* Finds pages for slabs and lone blocks: resident ones first, then new ones, and under a memory
 * limit whatever the rest of the heap can give up. Call with no lock held. */
#ifndef SNUG_SUPPLY_H
#define SNUG_SUPPLY_H

#include "heap/records/span.h"

/* A span for the class's next slab, or NULL. */
struct span *supply_slab(size_t shard, size_t size_class);

/* A span whose bytes after the first `*dirty_bytes` are zero, or NULL. */
struct span *supply_span(size_t align, size_t bytes, size_t *dirty_bytes);

/* As pages_resize and pages_remap, for a span that grows. */
bool supply_extend(struct span *span, size_t bytes);
bool supply_remap(struct span *span, size_t bytes);

#endif
