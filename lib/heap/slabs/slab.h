/* A slab: a span cut into equal blocks, with a bitmap of the free ones. It starts on its class's
 * own alignment and has no header. Pages are carved into blocks only as they are needed.
 * All calls on a slab are under its class's lock. */
#ifndef SNUG_SLAB_H
#define SNUG_SLAB_H

#include "heap/records/span.h"

/* Large enough that the descriptor is 0.1% of it. Larger blocks have a slab each. */
#define FULL_SLAB_BYTES (128 * KIB)

/* The size of a class's next slab, given the bytes in those it has. */
size_t slab_choose_bytes(size_t size_class, size_t class_bytes);

/* Turns a taken span into a slab, and a slab back into a plain span. */
void slab_format(struct span *span, size_t size_class);
void slab_dissolve(struct span *slab);

/* Stores up to `count` sealed blocks, in address order, and returns how many. */
size_t slab_take(struct span *slab, void **blocks, size_t count);

/* Takes back sealed blocks for as long as they are this slab's, and returns how many. */
size_t slab_put(struct span *slab, void *const *blocks, size_t count);

/* Whether the slab holds the block around `address`, rather than having lent it. */
bool slab_holds(const struct span *slab, uintptr_t address);

/* Gives back the pages on which no block is lent, and returns how many bytes. */
size_t slab_purge(struct span *slab);

#endif
