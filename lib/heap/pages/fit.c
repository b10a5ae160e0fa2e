#include "heap/pages/fit.h"

/* Spans in the first buckets of a search may be too short or misaligned. Trying only a few of each
 * bounds the time, and still finds a block that was just freed. */
enum { TRIES_PER_BUCKET = 4 };

static size_t bucket_of(size_t bytes)
{
    return min_size(scale_step(bytes / PAGE), FIT_BUCKETS - 1);
}

static size_t bucket_bit(size_t bucket)
{
    return (size_t)1 << bucket % WORD_BITS;
}

void fit_add(struct fit_set *set, struct span *span)
{
    size_t bucket = bucket_of(span->bytes);
    list_prepend(&set->buckets[bucket], &span->link);
    set->occupied[bucket / WORD_BITS] |= bucket_bit(bucket);
    SNUG_POKE(set->bytes, set->bytes + span->bytes);
}

void fit_remove(struct fit_set *set, struct span *span)
{
    size_t bucket = bucket_of(span->bytes);
    list_remove(&set->buckets[bucket], &span->link);
    if (!list_first(&set->buckets[bucket]))
        set->occupied[bucket / WORD_BITS] &= ~bucket_bit(bucket);
    SNUG_POKE(set->bytes, set->bytes - span->bytes);
}

static struct span *find_in_bucket(const struct list *bucket, size_t align, size_t bytes)
{
    struct span *span = list_first(bucket);
    for (int tries = 0; span && tries < TRIES_PER_BUCKET; tries++, span = list_next(&span->link))
        if (excess(span->bytes, snug_padding(align, span_start(span))) >= bytes)
            return span;
    return NULL;
}

struct span *fit_find(const struct fit_set *set, size_t align, size_t bytes)
{
    size_t first = bucket_of(bytes);
    size_t wanted = 0 - bucket_bit(first);
    for (size_t word = first / WORD_BITS; word * WORD_BITS < FIT_BUCKETS; word++) {
        for (size_t bits = set->occupied[word] & wanted; bits; bits &= bits - 1) {
            struct span *span =
                find_in_bucket(&set->buckets[word * WORD_BITS + lowest_bit(bits)], align, bytes);
            if (span)
                return span;
        }
        wanted = SIZE_MAX;
    }
    return NULL;
}

struct span *fit_next_largest(const struct fit_set *set, const struct span *span)
{
    if (span && span->link.next)
        return list_next(&span->link);
    size_t above = span ? bucket_of(span->bytes) : FIT_BUCKETS;
    while (above > 0) {
        size_t word = (above - 1) / WORD_BITS;
        size_t bits = set->occupied[word] & (bucket_bit(above - 1) * 2 - 1);
        if (bits)
            return list_first(&set->buckets[word * WORD_BITS + highest_bit(bits)]);
        above = word * WORD_BITS;
    }
    return NULL;
}
