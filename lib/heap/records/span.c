#include "heap/records/span.h"

#include "platform/shared.h"

constexpr size_t SPAN_BATCH_BYTES = 128 * KIB;

/* Descriptors are first used in address order, so a batch becomes resident only as it fills. */
struct span_batch {
    struct span_batch *older;
    struct span_batch *next_unfilled;
    size_t used;
    alignas(SNUG_CACHE_LINE) struct span spans[];
};

constexpr size_t BATCH_SPANS = (SPAN_BATCH_BYTES - sizeof(struct span_batch)) / sizeof(struct span);

PROCESS_WIDE struct span_pool {
    struct span_batch *newest;
    struct span_batch *unfilled;
    struct link *unused;
    size_t room;
    size_t least_room; /* since it last looked for unused batches */
    size_t bytes;
} snug_private_span_pool;

static struct span_pool *const span_pool = &snug_private_span_pool;

struct span_batch *span_batch_map(void)
{
    return os_map(0, SPAN_BATCH_BYTES);
}

void span_pool_add(struct span_batch *batch)
{
    batch->older = span_pool->newest;
    batch->next_unfilled = span_pool->unfilled;
    span_pool->newest = span_pool->unfilled = batch;
    span_pool->room += BATCH_SPANS;
    span_pool->least_room += BATCH_SPANS;
    span_pool->bytes += SPAN_BATCH_BYTES;
}

size_t span_pool_room(void)
{
    return span_pool->room;
}

struct span *span_create(void)
{
    span_pool->least_room = min_size(span_pool->least_room, --span_pool->room);
    struct span *span = (struct span *)span_pool->unused;
    if (span) {
        span_pool->unused = span->link.next;
        return span;
    }
    struct span_batch *batch = span_pool->unfilled;
    span = &batch->spans[batch->used++];
    if (batch->used == BATCH_SPANS)
        span_pool->unfilled = batch->next_unfilled;
    return span;
}

static void list_as_unused(struct span *span)
{
    span->link.next = span_pool->unused;
    span_pool->unused = &span->link;
}

void span_destroy(struct span *span)
{
    span->state = SPAN_UNUSED;
    list_as_unused(span);
    span_pool->room++;
}

static bool is_unused(const struct span_batch *batch)
{
    for (size_t i = 0; i < batch->used; i++)
        if (batch->spans[i].state != SPAN_UNUSED)
            return false;
    return batch->used == BATCH_SPANS;
}

struct span_batch *span_pool_remove_unused(void)
{
    if (span_pool->room < span_pool->least_room + 4 * BATCH_SPANS)
        return nullptr;
    struct span_batch *removed = nullptr;
    span_pool->unused = nullptr;
    for (struct span_batch **place = &span_pool->newest, *batch; (batch = *place);) {
        if (is_unused(batch)) {
            *place = batch->older;
            batch->older = removed;
            removed = batch;
            span_pool->room -= BATCH_SPANS;
            span_pool->bytes -= SPAN_BATCH_BYTES;
            continue;
        }
        for (struct span *span = batch->spans; span < batch->spans + batch->used; span++)
            if (span->state == SPAN_UNUSED)
                list_as_unused(span);
        place = &batch->older;
    }
    span_pool->least_room = span_pool->room;
    return removed;
}

struct span_batch *span_batch_release(struct span_batch *batch)
{
    struct span_batch *rest = batch->older;
    batch->used = 0;
    os_release(batch, SPAN_BATCH_BYTES);
    return rest;
}

const struct span *span_find(bool (*test)(const struct span *, void *), void *context)
{
    for (const struct span_batch *batch = span_pool->newest; batch; batch = batch->older)
        for (const struct span *span = batch->spans; span < batch->spans + batch->used; span++)
            if (span->state != SPAN_UNUSED && test(span, context))
                return span;
    return nullptr;
}

size_t span_pool_bytes(void)
{
    return span_pool->bytes;
}
