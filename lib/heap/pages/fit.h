/* A set of free spans, bucketed by size so that a close fit takes constant time. */
#ifndef SNUG_FIT_H
#define SNUG_FIT_H

#include "heap/records/span.h"

/* The last bucket takes everything from 128 GiB up. */
enum { FIT_BUCKETS = 22 * 16 };

struct fit_set {
    size_t bytes; /* may be read without the page lock */
    size_t occupied[(FIT_BUCKETS + WORD_BITS - 1) / WORD_BITS];
    struct list buckets[FIT_BUCKETS];
};

void fit_add(struct fit_set *set, struct span *span);
void fit_remove(struct fit_set *set, struct span *span);

/* A small span that holds `bytes` at `align`, the most recently added first; or NULL. */
struct span *fit_find(const struct fit_set *set, size_t align, size_t bytes);

/* From the largest span down, to within a bucket. Start with NULL; ends with NULL. */
struct span *fit_next_largest(const struct fit_set *set, const struct span *span);

#endif
