/* snug_check: the heap's invariants, as code. Each function returns what is wrong, or NULL. */
#include "heap/caches/threads.h"
#include "heap/entry/process.h"
#include "heap/pages/runs.h"
#include "heap/records/marks.h"
#include "heap/slabs/central.h"
#include "heap/slabs/slab.h"
#include "platform/memcheck.h"
#include "platform/message.h"

#include <snug/heap.h>
#include <string.h>

/* What the walk over all spans found, to compare with the lists and counters. */
struct tally {
    const char *fault;
    uintptr_t address;
    size_t mapped_bytes;
    size_t taken_bytes;
    size_t marked_bytes[PAGE_MARKS];
    size_t slab_bytes;
    size_t unfilled_slabs;
    size_t lent;
};

static const char *check_free_span(const struct span *span, struct tally *tally)
{
    if (runs_free_after(span_end(span)))
        return "free neighbours are not merged";
    if (span->size_class != NO_CLASS || snug_class_at(span_memory(span)) != NO_CLASS)
        return "a free span has a block";
    if (!tree_is_sound_at(span) || tree_last(&runs->free, span_end(span), span->bytes, 0) != span)
        return "the tree disagrees with a free span";
    for (enum page_mark mark = 0; mark < PAGE_MARKS; mark++) {
        tally->marked_bytes[mark] += span->marked_bytes[mark];
        if (span->marked_bytes[mark] != marks_count(mark, span_start(span), span_end(span)))
            return "a free span's pages are miscounted";
    }
    return nullptr;
}

/* A block that has just been lent for the first time may not be in the page map yet. */
static const char *check_slab(const struct span *slab, struct tally *tally)
{
    size_t lent = 0;
    if (!snug_is_aligned(size_class_alignment(slab->size_class), slab_block(slab, 0)))
        return "a slab is misaligned";
    for (size_t index = 0; index < slab->capacity; index++) {
        uintptr_t block = tally->address = slab_block(slab, index);
        bool is_carved = index < slab->carved;
        bool is_free = slab_holds(slab, block);
        if (pagemap_span(block) != slab || (!is_free && !is_carved) ||
            (is_free && snug_class_at((void *)block) != (is_carved ? slab->size_class : NO_CLASS)))
            return "the page map disagrees with a slab";
        if (is_free && is_carved && !snug_is_sealed((void *)block))
            return "a free block was written to";
        lent += !is_free;
    }
    tally->slab_bytes += slab->bytes;
    tally->unfilled_slabs += slab->lent < slab->capacity;
    tally->lent += lent;
    return lent == slab->lent ? nullptr : "a slab is miscounted";
}

static const char *check_span(const struct span *span, struct tally *tally)
{
    tally->address = span_start(span);
    tally->mapped_bytes += span->bytes;
    tally->taken_bytes += span->state == SPAN_FREE ? 0 : span->bytes;
    if (span->state == SPAN_IN_KERNEL)
        return nullptr;
    if (pagemap_span(span_start(span)) != span || pagemap_span(span_end(span) - 1) != span)
        return "the page map disagrees with a span";
    if (span->state == SPAN_FREE)
        return check_free_span(span, tally);
    if (marks_count(PAGE_HELD, span_start(span), span_end(span)) != span->bytes)
        return "a taken page is not marked";
    return span->size_class == NO_CLASS ? nullptr : check_slab(span, tally);
}

static bool is_faulty(const struct span *span, void *context)
{
    struct tally *tally = context;
    tally->fault = check_span(span, tally);
    return tally->fault;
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
    if (tally->mapped_bytes != runs->mapped_bytes || tally->taken_bytes != runs->taken_bytes ||
        memcmp(tally->marked_bytes, runs->marked_bytes, sizeof tally->marked_bytes) != 0)
        return "the spans do not add up to the page heap's figures";
    for (size_t i = 0; i < central_count(); i++) {
        const struct central *central = central_at(i);
        tally->slab_bytes -= central->slab_bytes;
        tally->unfilled_slabs -= count_slabs(&central->partial) + count_slabs(&central->empty) +
                                 count_slabs(&central->sparse);
        tally->lent -= central->lent;
    }
    return tally->slab_bytes || tally->unfilled_slabs || tally->lent
               ? "the classes disagree with their slabs"
               : nullptr;
}

/* Other threads' caches change without a lock, so only this one's can be checked. */
static const char *check_cache(const struct cache *cache, struct tally *tally)
{
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++) {
        const struct snug_free_block *block = cache->stacks.top[size_class];
        for (size_t left = cache_count(cache, size_class); left > 0; left--, block = block->next) {
            tally->address = (uintptr_t)block;
            if (snug_class_at(block) != size_class ||
                slab_holds(pagemap_span(tally->address), tally->address))
                return "a cached block is not lent by its slab";
            if (!snug_is_sealed(block))
                return "a free block was written to";
        }
        if (block)
            return "a cache is miscounted";
    }
    return nullptr;
}

bool snug_check(void)
{
    struct tally tally = {};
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
