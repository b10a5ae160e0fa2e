/* One watch: its spans, and the blocks in them. */
#include "platform/checker.h"
#include "platform/memcheck.h"
#include "platform/message.h"
#include "region/hosted/watch_list.h"

#include <snug/heap.h>

static void *new_record(size_t size)
{
    void *record = snug_calloc(1, size);
    if (!record)
        message_abort("no memory to track an arena, pool or zone for the memory checker", nullptr);
    return record;
}

struct watch *watch_start_on_heap(void)
{
    if (!checker_is_present())
        return nullptr;
    struct watch *watch = new_record(sizeof *watch);
    watch_list_add(watch);
    return watch;
}

struct watch *watch_start_in_buffer(void *buffer, size_t bytes)
{
    struct watch *watch = watch_start_on_heap(), *overwritten;
    while (watch && (overwritten = watch_list_claim(buffer, bytes, &watch->nested)))
        watch_stop(overwritten);
    return watch;
}

static void add_span(struct watch *watch, char *base, size_t size, bool is_chunk)
{
    struct watch_span *span = new_record(sizeof *span);
    *span = (struct watch_span){watch->spans, base, size, is_chunk};
    watch_list_store(&watch->spans, span);
    /* Each half of a gap is described by the block next to it. */
    checker_open_group(span, is_chunk ? WATCH_GAP / 2 : 0);
    checker_forbid(base, size);
}

void watch_add_buffer(struct watch *watch, char *base, size_t size)
{
    add_span(watch, base, size, false);
}

void watch_add_chunk(struct watch *watch, char *base, size_t size)
{
    /* Shrunk to its first byte, the chunk no longer stands in for its blocks in reports. */
    memcheck_resized(base, size, 1);
    add_span(watch, base, size, true);
}

static void free_span(struct watch_span *span)
{
    checker_allow(span->base, span->size);
    if (span->is_chunk)
        snug_free(span->base);
    snug_free(span);
}

static void remove_span(struct watch_span **link)
{
    struct watch_span *span = *link;
    watch_list_store(link, span->next);
    checker_keep_blocks_within(span, nullptr, 0);
    checker_close_group(span);
    if (span->is_chunk)
        memcheck_resized(span->base, 1, span->size);
    if (!span->is_chunk || !checker_is_sanitizer()) {
        free_span(span);
        return;
    }
    /* AddressSanitizer does not see the heap's frees, so a chunk stays forbidden for a while. */
    checker_forbid(span->base, span->size);
    watch_list_retire(span);
    while ((span = watch_list_take_expired()))
        free_span(span);
}

void watch_remove_chunk(struct watch *watch, const char *base)
{
    struct watch_span **link = &watch->spans;
    while ((*link)->base != base)
        link = &(*link)->next;
    remove_span(link);
}

void watch_stop(struct watch *watch)
{
    while (watch->spans)
        remove_span(&watch->spans);
    watch_list_remove(watch);
    snug_free(watch);
}

void watch_exempt(void *records, size_t size)
{
    checker_allow(records, size);
}

void watch_look_away(void)
{
    memcheck_look_away();
}

void watch_look_back(void)
{
    memcheck_look_back();
}

/* The group in which memcheck has a block on record, or NULL. */
static const struct watch_span *group_of(const struct watch *watch, const void *block)
{
    const struct watch_span *span = watch_find_span(watch, block);
    return span->is_chunk || !watch->nested ? span : nullptr;
}

void watch_allocated(struct watch *watch, void *block, size_t size)
{
    const struct watch_span *group = group_of(watch, block);
    if (group)
        checker_add_block(group, block, size);
    checker_allow(block, size);
}

void watch_resized(struct watch *watch, void *block, size_t old_size, size_t size)
{
    const struct watch_span *group = group_of(watch, block);
    if (group)
        checker_resize_block(group, block, size);
    if (size > old_size)
        checker_allow((char *)block + old_size, size - old_size);
    else
        checker_forbid((char *)block + size, old_size - size);
}

void watch_freed(struct watch *watch, void *block, size_t size)
{
    const struct watch_span *group = group_of(watch, block);
    if (group)
        checker_remove_block(group, block);
    checker_forbid(block, size);
}

size_t watch_size(void *block, size_t least, size_t most)
{
    while (most > least && checker_is_forbidden((char *)block + most - 1))
        most--;
    return most;
}

void watch_report_bad_free(void *address)
{
    checker_report_bad_free(address);
}

void watch_cut(struct watch *watch, char *from, char *end)
{
    struct watch_span *span = watch_find_span(watch, end - 1);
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
        watch->oldest = watch->newest = nullptr;
    } else {
        checker_reveal(slot, sizeof *slot);
        watch->oldest = slot->next;
        checker_forbid(slot, sizeof *slot);
    }
    return slot;
}

void watch_free_all_slots(struct watch *watch)
{
    for (struct watch_span *span = watch->spans; span; span = span->next) {
        checker_keep_blocks_within(span, nullptr, 0);
        checker_forbid(span->base, span->size);
    }
    watch->oldest = watch->newest = nullptr;
}
