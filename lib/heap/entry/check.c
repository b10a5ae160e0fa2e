/* snug_check: the heap's invariants, as code. Each function returns what is wrong, or NULL. */
#include "heap/caches/threads.h"
#include "heap/entry/process.h"
#include "heap/pages/runs.h"
#include "heap/records/pagemap.h"
#include "heap/slabs/central.h"
#include "heap/slabs/slab.h"
#include "platform/memcheck.h"
#include "platform/message.h"

#include <snug/heap.h>

/* What the walk over all spans found, to compare with the lists and counters. */
struct tally {
    const char *fault;
    uintptr_t address;
    size_t mapped_bytes;
    size_t free_bytes[SPAN_DIRTY + 1];
    size_t slab_bytes;
    size_t unfilled_slabs;
    size_t lent;
};

static const char *check_free_span(const struct span *span)
{
    const struct span *next = runs_free_after(span_end(span));
    if (next && next->state == span->state)
        return "free neighbours are not merged";
    if (span->size_class != NO_CLASS || snug_class_at(span_memory(span)) != NO_CLASS)
        return "a free span has a block";
    return NULL;
}

static const char *check_slab(const struct span *slab, struct tally *tally)
{
    size_t size = size_class_bytes(slab->size_class);
    size_t lent = 0;
    size_t available = 0;
    if (!snug_is_aligned(snug_alignment_of(size), span_start(slab)))
        return "a slab is misaligned";
    for (size_t index = 0; index < slab->capacity; index++) {
        uintptr_t block = tally->address = span_start(slab) + index * size;
        bool carved = slab->carved >> (index * size / PAGE) & 1;
        if (snug_class_at((void *)block) != (carved ? slab->size_class : NO_CLASS) ||
            (carved && *pagemap_span(block) != slab))
            return "the page map disagrees with a slab";
        if (!slab_holds(slab, block))
            lent++;
        else if (carved && !snug_is_sealed((void *)block))
            return "a free block was written to";
        else if (carved)
            available++;
    }
    tally->slab_bytes += slab->bytes;
    tally->unfilled_slabs += slab->lent < slab->capacity;
    tally->lent += lent;
    return lent == slab->lent && available == slab->available ? NULL : "a slab is miscounted";
}

static const char *check_span(const struct span *span, struct tally *tally)
{
    tally->address = span_start(span);
    tally->mapped_bytes += span->bytes;
    tally->free_bytes[span->state] += span->bytes;
    if (*pagemap_span(span_start(span)) != span || *pagemap_span(span_end(span) - 1) != span)
        return "the page map disagrees with a span";
    if (span_is_free(span))
        return check_free_span(span);
    return span->size_class == NO_CLASS ? NULL : check_slab(span, tally);
}

static bool is_faulty(const struct span *span, void *context)
{
    struct tally *tally = context;
    tally->fault = check_span(span, tally);
    return tally->fault;
}

static bool set_matches(const struct fit_set *set, size_t bytes)
{
    size_t listed = 0;
    for (const struct span *span = NULL; listed <= bytes && (span = fit_next_largest(set, span));)
        listed += span->bytes;
    return listed == bytes && set->bytes == bytes;
}

static size_t count_slabs(const struct list *list)
{
    size_t count = 0;
    for (const struct link *link = list_first(list); link; link = list_next(link))
        count++;
    return count;
}

static const char *check_totals(struct tally *tally)
{
    tally->address = 0;
    if (tally->mapped_bytes != runs->mapped_bytes)
        return "the spans do not add up to the mapped memory";
    if (!set_matches(&runs->dirty, tally->free_bytes[SPAN_DIRTY]) ||
        !set_matches(&runs->clean, tally->free_bytes[SPAN_CLEAN]))
        return "the free lists disagree with the spans";
    for (struct central *central = NULL; (central = central_next(central));) {
        tally->slab_bytes -= central->slab_bytes;
        tally->unfilled_slabs -= count_slabs(&central->partial) + count_slabs(&central->empty);
        tally->lent -= central->lent;
    }
    return tally->slab_bytes || tally->unfilled_slabs || tally->lent
               ? "the classes disagree with their slabs"
               : NULL;
}

/* Other threads' caches change without a lock, so only this one's can be checked. */
static const char *check_cache(const struct cache *cache, struct tally *tally)
{
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++) {
        const struct snug_free_block *block = cache->stacks.top[size_class];
        for (size_t left = stack_count(cache, size_class); left > 0; left--, block = block->next) {
            tally->address = (uintptr_t)block;
            if (snug_class_at(block) != size_class ||
                slab_holds(*pagemap_span(tally->address), tally->address))
                return "a cached block is not lent by its slab";
            if (!snug_is_sealed(block))
                return "a free block was written to";
        }
        if (block)
            return "a cache is miscounted";
    }
    return NULL;
}

bool snug_check(void)
{
    struct tally tally = {0};
    process_start();
    process_lock_all();
    memcheck_look_away();
    if (!span_find(is_faulty, &tally))
        tally.fault = check_totals(&tally);
    if (!tally.fault && threads_own_cache())
        tally.fault = check_cache(threads_own_cache(), &tally);
    memcheck_look_back();
    process_unlock_all();
    if (tally.fault)
        message_print("heap check: %s: %p", tally.fault, (void *)tally.address);
    return !tally.fault;
}
