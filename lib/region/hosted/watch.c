#include "region/watch.h"

#include "platform/checker.h"
#include "platform/lock.h"
#include "platform/memcheck.h"
#include "platform/message.h"
#include "platform/shared.h"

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
    /* Memcheck's leak search dies on a block within a block. So in a buffer that overlaps another
     * watch, memory is allowed and forbidden as usual but no block goes on record. */
    bool nested;
    struct snug_pool_link *oldest, *newest; /* the queue of free slots */
};

#define MOST_RETIRED_BYTES ((size_t)64 << 20)

PROCESS_WIDE struct watch_list {
    struct lock lock;    /* also covers changes to any watch's spans */
    struct watch *first; /* every watch, to find what a new buffer overlaps */
    struct span *oldest_retired, *newest_retired;
    size_t retired_bytes;
} snug_private_watches;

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

    lock_acquire(&watches->lock);
    watch->link = &watches->first;
    watch->next = watches->first;
    if (watch->next)
        watch->next->link = &watch->next;
    watches->first = watch;
    lock_release(&watches->lock);
    return watch;
}

struct watch *watch_start_on_heap(void)
{
    return checker_is_present() ? start(true, false) : NULL;
}

enum overlap {
    APART,
    HOLDS_BUFFER,
    /* The watched buffer is being used again, though what lived in it was not destroyed. */
    OVERWRITTEN,
    PARTLY_OVERWRITTEN,
};

static enum overlap overlap_of(const struct watch *watch, const char *buffer, size_t bytes)
{
    const struct span *span = watch->spans;
    if (find_span(watch, buffer))
        return HOLDS_BUFFER;
    if (watch->on_heap || !span || !within(span->base, buffer, bytes))
        return APART;
    return within(span->base + span->size - 1, buffer, bytes) ? OVERWRITTEN : PARTLY_OVERWRITTEN;
}

struct watch *watch_start_in_buffer(void *buffer, size_t bytes)
{
    if (!checker_is_present())
        return NULL;
    for (;;) {
        bool nested = false;
        lock_acquire(&watches->lock);
        struct watch *other = watches->first;
        for (; other; other = other->next) {
            enum overlap overlap = overlap_of(other, buffer, bytes);
            /* Stopping a watch changes all its memory, which outside the buffer may be in use. */
            if (overlap == OVERWRITTEN)
                break;
            if (overlap == PARTLY_OVERWRITTEN)
                checker_allow(buffer, bytes);
            nested = nested || overlap != APART;
        }
        lock_release(&watches->lock);
        if (!other)
            return start(false, nested);
        watch_stop(other);
    }
}

void watch_stop(struct watch *watch)
{
    while (watch->spans)
        watch_remove_span(watch, watch->spans->base);

    lock_acquire(&watches->lock);
    *watch->link = watch->next;
    if (watch->next)
        watch->next->link = watch->link;
    lock_release(&watches->lock);
    snug_free(watch);
}

void watch_add_span(struct watch *watch, char *base, size_t size)
{
    struct span *span = new_record(sizeof *span);
    *span = (struct span){watch->spans, base, size};
    lock_acquire(&watches->lock);
    watch->spans = span;
    lock_release(&watches->lock);

    /* Shrunk into its leading gap, the chunk no longer stands in for its blocks in reports. */
    if (watch->on_heap)
        memcheck_resized(base, size, 1);
    /* Each half of a gap is described by the block next to it. */
    checker_open_group(span, watch->on_heap ? WATCH_GAP / 2 : 0);
    checker_forbid(base, size);
}

static void free_heap_span(struct span *span)
{
    checker_allow(span->base, span->size);
    snug_free(span->base);
    snug_free(span);
}

/* AddressSanitizer does not see the heap's frees, so a span stays forbidden for a while first. */
static void retire(struct span *span)
{
    checker_forbid(span->base, span->size);
    span->next = NULL;
    lock_acquire(&watches->lock);
    *(watches->oldest_retired ? &watches->newest_retired->next : &watches->oldest_retired) = span;
    watches->newest_retired = span;
    watches->retired_bytes += span->size;
    while (watches->oldest_retired && watches->retired_bytes > MOST_RETIRED_BYTES) {
        struct span *oldest = watches->oldest_retired;
        watches->oldest_retired = oldest->next;
        watches->retired_bytes -= oldest->size;
        free_heap_span(oldest);
    }
    lock_release(&watches->lock);
}

void watch_remove_span(struct watch *watch, const char *base)
{
    struct span **link = &watch->spans;
    while ((*link)->base != base)
        link = &(*link)->next;
    struct span *span = *link;
    lock_acquire(&watches->lock);
    *link = span->next;
    lock_release(&watches->lock);

    checker_keep_blocks_within(span, NULL, 0);
    checker_close_group(span);
    if (!watch->on_heap) {
        checker_allow(span->base, span->size);
        snug_free(span);
        return;
    }
    memcheck_resized(span->base, 1, span->size);
    if (checker_is_sanitizer())
        retire(span);
    else
        free_heap_span(span);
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
