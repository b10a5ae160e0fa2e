/* A segment is one stretch of memory that a zone carves into blocks, in granules of 16 bytes. It
 * starts with all its own bookkeeping, and every call on a made segment but the check takes bounded
 * time. Free neighbours merge at once, so no two holes touch. */
#ifndef SNUG_SEGMENT_H
#define SNUG_SEGMENT_H

#include <snug/zone.h>

#define GRANULE SNUG_ZONE_ALIGN

/* A link is an unsigned that counts unsigneds. */
#if __SIZEOF_SIZE_T__ > __SIZEOF_INT__
#define SEGMENT_MOST_BYTES ((sizeof(unsigned) << 8 * sizeof(unsigned)) - 1)
#else
#define SEGMENT_MOST_BYTES ((size_t)PTRDIFF_MAX)
#endif

struct segment;

/* A size from which a segment can hold that block; SIZE_MAX if none can. */
size_t segment_bytes_for(size_t align, size_t size);

/* The part of `bytes` that comes before the first block. */
size_t segment_overhead(size_t bytes);

/* `start` is aligned to a granule, and `bytes` leaves at least one after the overhead. */
struct segment *segment_create(void *start, size_t bytes);

/* NULL if there is no room. `align` is a power of two. */
void *segment_alloc(struct segment *segment, size_t align, size_t size);

/* Takes any address, and gives 0 unless a live block starts there. */
size_t segment_size(const struct segment *segment, const void *block);

/* In place, from `old_size` as segment_size gives it. */
bool segment_resize(struct segment *segment, void *block, size_t old_size, size_t size);

bool segment_is_empty(const struct segment *segment);

/* Adds to the live and free bytes, and raises the largest free. */
void segment_add_stats(const struct segment *segment, snug_zone_stats *stats);

/* NULL, or what is wrong. */
const char *segment_find_fault(const struct segment *segment);

#endif
