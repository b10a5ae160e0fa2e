#include "region/watch.h"

#include "platform/message.h"
#include "platform/shared.h"
#include "region/hosted/checker.h"

#include <pthread.h>
#include <snug/heap.h>
#include <snug/pool.h>

/* Each is a group of its own to memcheck, which can cut a group only at one address. */
struct span {
    struct span *next;
    char *base;
    size_t size;
};

struct watch {
    struct watch *next, **link;
    struct span *spans; /* newest first */
    bool on_heap;
    /* Memcheck's leak search dies on a block within a block. So in a buffer that came from another
     * arena or pool, memory is allowed and forbidden as usual but no block goes on record. */
    bool nested;
    struct snug_pool_link *oldest, *newest; /* the queue of free slots */
};

/* Every watch, to find what a new buffer overlaps. The lock also covers changes to their spans. */
PROCESS_WIDE struct watch_list {
    pthread_mutex_t lock;
    struct watch *first;
} snug_private_watches = {PTHREAD_MUTEX_INITIALIZER, NULL};

static struct watch_list *const watches = &snug_private_watches;

static void *new_record(size_t size)
{
    void *record = snug_calloc(1, size);
    if (!record)
        message_abort("no memory to track an arena or pool for the memory checker", NULL);
    return record;
}

static bool within(const void *address, const void *base, size_t size)
{
    return (uintptr_t)address - (uintptr_t)base < size;
}

static struct span *find_span(const struct watch *watch, const void *address)
{
    struct span *span = watch->spans;
    while (span && !within(address, span->base, span->size))
        span = span->next;
    return span;
}

static struct watch *start(bool on_heap, bool nested)
{
    struct watch *watch = new_record(sizeof *watch);
    watch->on_heap = on_heap;
    watch->nested = nested;

    pthread_mutex_lock(&watches->lock);
    watch->link = &watches->first;
    watch->next = watches->first;
    if (watch->next)
        watch->next->link = &watch->next;
    watches->first = watch;
    pthread_mutex_unlock(&watches->lock);
    return watch;
}

struct watch *watch_start_on_heap(void)
{
    return checker_is_present() ? start(true, false) : NULL;
}

/* Whether the watch is on an arena or pool whose record, which comes just before its span, lies in
 * the buffer. Such a one was dropped without being destroyed. */
static bool is_overwritten(const struct watch *watch, const void *buffer, size_t bytes)
{
    return !watch->on_heap && watch->spans && within(watch->spans->base - 1, buffer, bytes);
}

struct watch *watch_start_in_buffer(void *buffer, size_t bytes)
{
    if (!checker_is_present())
        return NULL;
    for (;;) {
        bool nested = false;
        pthread_mutex_lock(&watches->lock);
        struct watch *other = watches->first;
        for (; other && !is_overwritten(other, buffer, bytes); other = other->next)
            nested = nested || find_span(other, buffer);
        pthread_mutex_unlock(&watches->lock);
        if (!other)
            return start(false, nested);
        watch_stop(other);
    }
}

void watch_stop(struct watch *watch)
{
    while (watch->spans)
        watch_remove_span(watch, watch->spans->base);

    pthread_mutex_lock(&watches->lock);
    *watch->link = watch->next;
    if (watch->next)
        watch->next->link = watch->link;
    pthread_mutex_unlock(&watches->lock);
    snug_free(watch);
}

void watch_add_span(struct watch *watch, char *base, size_t size)
{
    struct span *span = new_record(sizeof *span);
    *span = (struct span){watch->spans, base, size};
    pthread_mutex_lock(&watches->lock);
    watch->spans = span;
    pthread_mutex_unlock(&watches->lock);

    if (watch->on_heap) {
        /* Shrunk into its leading gap, the chunk no longer stands in for its blocks in reports. */
        checker_resize_heap_block(base, size, 1);
        checker_add_roots(base, size);
    }
    checker_open_group(span, watch->on_heap ? WATCH_GAP : 0);
    checker_forbid(base, size);
}

void watch_remove_span(struct watch *watch, const char *base)
{
    struct span **link = &watch->spans;
    while ((*link)->base != base)
        link = &(*link)->next;
    struct span *span = *link;
    pthread_mutex_lock(&watches->lock);
    *link = span->next;
    pthread_mutex_unlock(&watches->lock);

    checker_keep_blocks_within(span, NULL, 0);
    checker_close_group(span);
    if (watch->on_heap) {
        checker_resize_heap_block(base, 1, span->size);
        checker_remove_roots(base, span->size);
    }
    checker_allow(span->base, span->size);
    snug_free(span);
}

void watch_allocated(struct watch *watch, void *block, size_t size)
{
    if (!watch->nested)
        checker_add_block(find_span(watch, block), block, size);
    checker_allow(block, size);
}

void watch_resized(struct watch *watch, void *block, size_t old_size, size_t size)
{
    if (!watch->nested)
        checker_resize_block(find_span(watch, block), block, size);
    if (size > old_size)
        checker_allow((char *)block + old_size, size - old_size);
    else
        checker_forbid((char *)block + size, old_size - size);
}

void watch_cut(struct watch *watch, char *from, char *end)
{
    struct span *span = find_span(watch, end - 1);
    checker_keep_blocks_within(span, span->base, (size_t)(from - span->base));
    checker_forbid(from, (size_t)(end - from));
}

static void set_link(struct snug_pool_link *slot, struct snug_pool_link *next)
{
    checker_allow(slot, sizeof *slot);
    slot->next = next;
    checker_forbid(slot, sizeof *slot);
}

void watch_queue_slot(struct watch *watch, void *slot)
{
    if (watch->newest)
        set_link(watch->newest, slot);
    else
        watch->oldest = slot;
    watch->newest = slot;
}

void *watch_take_slot(struct watch *watch)
{
    struct snug_pool_link *slot = watch->oldest;
    if (slot == watch->newest) {
        watch->oldest = watch->newest = NULL;
    } else {
        checker_reveal(slot, sizeof *slot);
        watch->oldest = slot->next;
        checker_forbid(slot, sizeof *slot);
    }
    return slot;
}

bool watch_free_slot(struct watch *watch, void *slot, size_t lead, size_t stride)
{
    struct span *span = find_span(watch, slot);
    if (!span || checker_is_forbidden(slot) ||
        ((size_t)((char *)slot - span->base) - lead) % stride) {
        checker_report_bad_free(slot);
        return false;
    }
    if (!watch->nested)
        checker_remove_block(span, slot);
    checker_forbid(slot, stride);
    watch_queue_slot(watch, slot);
    return true;
}

void watch_free_all_slots(struct watch *watch)
{
    for (struct span *span = watch->spans; span; span = span->next) {
        checker_keep_blocks_within(span, NULL, 0);
        checker_forbid(span->base, span->size);
    }
    watch->oldest = watch->newest = NULL;
}
