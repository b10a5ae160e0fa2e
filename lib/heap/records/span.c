#include "heap/records/span.h"

#include "platform/shared.h"

#define BATCH_BYTES (256 * KIB)

/* Descriptors are first used in address order, so a batch becomes resident only as it fills. */
struct batch {
    struct batch *older;
    size_t used;
    struct span spans[];
};

#define BATCH_SPANS ((BATCH_BYTES - sizeof(struct batch)) / sizeof(struct span))

PROCESS_WIDE struct span_pool {
    struct batch *newest;
    struct link *unused;
    size_t unused_count;
    size_t bytes;
} snug_private_span_pool;

static struct span_pool *const pool = &snug_private_span_pool;

static bool add_batch(void)
{
    struct batch *batch = os_map(BATCH_BYTES);
    if (!batch)
        return false;
    batch->older = pool->newest;
    pool->newest = batch;
    pool->bytes += BATCH_BYTES;
    return true;
}

bool span_reserve(size_t count)
{
    while (pool->unused_count < count) {
        if ((!pool->newest || pool->newest->used == BATCH_SPANS) && !add_batch())
            return false;
        span_destroy(&pool->newest->spans[pool->newest->used++]);
    }
    return true;
}

struct span *span_create(void)
{
    struct span *span = (struct span *)pool->unused;
    pool->unused = span->link.next;
    pool->unused_count--;
    return span;
}

void span_destroy(struct span *span)
{
    span->state = SPAN_UNUSED;
    span->link.next = pool->unused;
    pool->unused = &span->link;
    pool->unused_count++;
}

const struct span *span_find(bool (*test)(const struct span *, void *), void *context)
{
    for (const struct batch *batch = pool->newest; batch; batch = batch->older)
        for (const struct span *span = batch->spans; span < batch->spans + batch->used; span++)
            if (span->state != SPAN_UNUSED && test(span, context))
                return span;
    return NULL;
}

size_t span_pool_bytes(void)
{
    return pool->bytes;
}
