/* Zones: a heap of your own, in a buffer or under a limit. One thread at a time.
 *
 * Every block is at least 16-byte aligned, takes a multiple of 16 bytes and has no header; size 0
 * gets a block of its own. A call that fails returns NULL, sets errno in hosted builds (EINVAL for
 * an alignment that is not a power of two, otherwise ENOMEM) and leaves every block as it was.
 * Passing anything but a live block of the zone to a call that frees or resizes stops the program.
 */
#ifndef SNUG_ZONE_H
#define SNUG_ZONE_H

#include <snug/align.h>
#include <snug/api.h>

#define SNUG_ZONE_ALIGN ((size_t)16)

SNUG_BEGIN_DECLS

typedef struct snug_zone snug_zone;

typedef struct snug_zone_stats {
    size_t live_bytes;   /* in blocks that the program holds, rounded */
    size_t free_bytes;   /* ready without growing */
    size_t largest_free; /* the most that snug_zone_alloc can give without growing */
    size_t held_bytes;   /* taken from the heap, records included, or the size of the buffer */
} snug_zone_stats;

/* A zone that grows on snug's heap, and takes at most `limit` bytes from it, records included;
 * 0 for no limit. Not in freestanding builds. */
SNUG_API snug_zone *snug_zone_create(size_t limit);

/* A zone that lives in `buffer`, at any address, and never leaves it. NULL if no block fits, or if
 * `bytes` is 16 GiB or more. */
SNUG_API snug_zone *snug_zone_create_in(void *buffer, size_t bytes);

/* Frees every block and the zone, or hands its buffer back. NULL is ignored. */
SNUG_API void snug_zone_destroy(snug_zone *zone);

/* As the C functions. snug_zone_realloc(zone, block, 0) frees, as snug_realloc does. */
SNUG_API void *snug_zone_alloc(snug_zone *zone, size_t size);
SNUG_API void *snug_zone_calloc(snug_zone *zone, size_t count, size_t size);
SNUG_API void *snug_zone_realloc(snug_zone *zone, void *block, size_t size);
SNUG_API void snug_zone_free(snug_zone *zone, void *block);

/* `size` need not be a multiple of `align`. Only snug_zone_aligned_realloc keeps a block's
 * alignment when it moves. */
SNUG_API void *snug_zone_aligned_alloc(snug_zone *zone, size_t align, size_t size);
SNUG_API void *snug_zone_aligned_calloc(snug_zone *zone, size_t align, size_t count, size_t size);
SNUG_API void *snug_zone_aligned_realloc(snug_zone *zone, void *block, size_t align, size_t size);

/* Changes a block's size in place, or returns false and changes nothing. Shrinking succeeds. */
SNUG_API bool snug_zone_resize(snug_zone *zone, void *block, size_t size);

/* The bytes in a live block, all of which may be used; 0 for any other address. */
SNUG_API size_t snug_zone_size(const snug_zone *zone, const void *block);

/* Fills `stats`, of which the caller passes the size so that the struct can grow. */
SNUG_API void snug_zone_get_stats(const snug_zone *zone, snug_zone_stats *stats, size_t size);

/* Checks the zone's records and free memory against each other, in time linear in its size. False
 * if they disagree, in hosted builds after a line on stderr that names the first fault. */
SNUG_API bool snug_zone_check(const snug_zone *zone);

SNUG_END_DECLS

#endif
