#include "heap/pages/release.h"

#include "heap/pages/huge.h"
#include "heap/pages/mapping.h"
#include "heap/pages/runs.h"
#include "heap/records/marks.h"
#include "heap/records/settings.h"

enum { DESCRIPTORS_PER_RELEASE = 2 };

struct extent {
    uintptr_t start, end;
};

static size_t length_of(struct extent extent)
{
    return excess(extent.end, extent.start);
}

static struct extent round_inward(size_t unit, struct extent extent)
{
    return (struct extent){SNUG_ALIGN_UP(unit, extent.start), SNUG_ALIGN_DOWN(unit, extent.end)};
}

/* The highest marked pages of a free span, out to the edges of their frames. Empty if it has none
 * below `below`. */
static struct extent choose_extent(const struct span *free, enum page_mark mark, uintptr_t below,
                                   size_t bytes)
{
    uintptr_t low = span_start(free);
    uintptr_t high = min_size(span_end(free), below);
    uintptr_t end = marks_end(mark, low, high);
    uintptr_t start = marks_start(mark, end - min_size(SNUG_ALIGN_UP(PAGE, bytes), end - low), end);
    if (start == end)
        return (struct extent){low, low};
    return (struct extent){max_size(SNUG_ALIGN_DOWN(FRAME, start), low),
                           min_size(SNUG_ALIGN_UP(FRAME, end), high)};
}

/* What is worth unmapping once `extent` is clean; may be empty. A hole is whole frames, so that the
 * heap can grow back into it, and leaves no crumbs at the edge of a mapping. */
static struct extent choose_hole(const struct span *free, struct extent extent)
{
    struct extent clean = {marks_end(PAGE_DIRTY, span_start(free), extent.start),
                           marks_start(PAGE_DIRTY, extent.end, span_end(free))};
    struct extent hole = round_inward(FRAME, clean);
    bool opens_low = clean.start == span_start(free) && !runs_adjoin_before(clean.start);
    bool opens_high = clean.end == span_end(free) && !runs_adjoin_after(clean.end);
    hole.start = opens_low ? clean.start : hole.start;
    hole.end = opens_high ? clean.end : hole.end;
    bool is_long = length_of(hole) >= max_size(2 * FRAME, mapping_least_apart());
    return is_long || (opens_low && opens_high) ? round_inward(settings->os_page, hole)
                                                : (struct extent){};
}

/* These three start with the lock held, and end without it. */

static void give_back(struct sweep *sweep, struct span *free, struct extent extent, bool unmaps)
{
    struct span *span = runs_take(free, extent.start, length_of(extent));
    size_t dirty_bytes = span->marked_bytes[PAGE_DIRTY];
    uintptr_t dirty_end = marks_end(PAGE_DIRTY, extent.start, extent.end);
    uintptr_t dirty_start = marks_start(PAGE_DIRTY, extent.start, dirty_end);
    runs_mark(span, false);
    runs_send(span);
    runs_unlock();

    huge_withdraw(extent.start, extent.end);
    /* Unmapping holds up other threads' faults, and is brief once the pages are gone. */
    bool is_clean = dirty_bytes == 0 || os_release(span_memory(span), span->bytes);
    if (unmaps && mapping_drop(span)) {
        sweep->bytes += dirty_bytes;
        return;
    }
    sweep->cannot_unmap |= unmaps;
    sweep->bytes += is_clean ? dirty_bytes : 0;

    lock_acquire(&runs->lock);
    runs_receive(span);
    if (is_clean) {
        const struct span *before = runs_free_before(extent.start);
        const struct span *after = runs_free_after(extent.end);
        huge_note_release(extent.start, extent.end, span_start(before ? before : span),
                          span_end(after ? after : span));
    } else {
        marks_assign(PAGE_DIRTY, dirty_start, dirty_end, true);
        span->marked_bytes[PAGE_DIRTY] = dirty_end - dirty_start;
    }
    runs_put(span);
    runs_unlock();
}

/* With nothing to offer, it only clears the mark. */
static size_t offer(struct span *free, struct extent extent, struct extent offered)
{
    struct span *span = runs_take(free, extent.start, length_of(extent));
    size_t held_bytes = span->marked_bytes[PAGE_HELD];
    marks_assign(PAGE_HELD, extent.start, extent.end, false);
    span->marked_bytes[PAGE_HELD] = 0;
    if (length_of(offered) > 0) {
        runs_send(span);
        runs_unlock();
        os_offer((void *)offered.start, length_of(offered));
        lock_acquire(&runs->lock);
        runs_receive(span);
    }
    runs_put(span);
    runs_unlock();
    return held_bytes;
}

/* Tearing a huge page costs more than a few of its small ones are worth. */
static bool is_worth_keeping_whole(struct sweep *sweep, uintptr_t address)
{
    uintptr_t frame = SNUG_ALIGN_DOWN(FRAME, address);
    if (!marks_frame_has(FRAME_HUGE, frame) ||
        marks_count(PAGE_DIRTY, frame, frame + FRAME) < FRAME)
        return false;
    if (frame == sweep->kept_frame)
        return true;
    size_t free_bytes = 0;
    const struct span *free = tree_last(&runs->free, frame + FRAME, 0, 0);
    for (; free && span_end(free) > frame && free_bytes <= FRAME / 5;
         free = tree_last(&runs->free, span_start(free), 0, 0))
        free_bytes += min_size(span_end(free), frame + FRAME) - max_size(span_start(free), frame);
    if (free_bytes > FRAME / 5)
        return false;
    sweep->kept_frame = frame;
    return true;
}

static void release_extent(struct sweep *sweep, struct span *free, struct extent extent)
{
    uintptr_t last_frame = SNUG_ALIGN_DOWN(FRAME, extent.end - 1);
    if (is_worth_keeping_whole(sweep, last_frame)) {
        sweep->below = max_size(extent.start, last_frame);
        offer(free, (struct extent){sweep->below, extent.end}, (struct extent){});
        return;
    }
    if (is_worth_keeping_whole(sweep, extent.start))
        extent.start = SNUG_ALIGN_UP(FRAME, extent.start);
    struct extent hole = choose_hole(free, extent);
    struct extent pages = round_inward(settings->os_page, extent);
    if (length_of(hole) > 0 && !sweep->cannot_unmap) {
        give_back(sweep, free, hole, true); /* its edges are left for the next step */
        return;
    }
    if (length_of(pages) > 0 && marks_count(PAGE_DIRTY, pages.start, pages.end) > 0)
        give_back(sweep, free, pages, false);
    else
        offer(free, extent, (struct extent){});
    sweep->below = extent.start;
}

void release_next(struct sweep *sweep, size_t bytes)
{
    enum page_mark mark = sweep->kind == RELEASE_DIRTY ? PAGE_DIRTY : PAGE_HELD;
    if (!runs_lock_with(DESCRIPTORS_PER_RELEASE)) {
        sweep->below = 0;
        return;
    }
    struct span *free = tree_last(&runs->free, sweep->below, 0, (size_t)1 << mark);
    struct extent extent =
        free ? choose_extent(free, mark, sweep->below, bytes) : (struct extent){};
    if (length_of(extent) == 0) {
        sweep->below = extent.start;
        runs_unlock();
    } else if (sweep->kind == RELEASE_OFFER) {
        sweep->bytes += offer(free, extent, round_inward(FRAME, extent));
        sweep->below = extent.start;
    } else {
        release_extent(sweep, free, extent);
    }
}

void release_addresses(bool is_shortage)
{
    size_t least = max_size(is_shortage ? settings->os_page : FRAME, mapping_least_apart());
    for (uintptr_t below = UINTPTR_MAX; below > 0 && runs_lock_with(DESCRIPTORS_PER_RELEASE);) {
        struct span *free = tree_last(&runs->free, below, least, 0);
        struct extent hole = {};
        below = free ? span_start(free) : 0;
        if (free) {
            struct extent whole = {below, span_end(free)};
            hole = is_shortage ? round_inward(settings->os_page, whole) : choose_hole(free, whole);
        }
        if (length_of(hole) > 0)
            give_back(&(struct sweep){}, free, hole, true);
        else
            runs_unlock();
    }
}

void release_descriptors(void)
{
    lock_acquire(&runs->lock);
    struct span_batch *rest = span_pool_remove_unused();
    runs_unlock();
    for (struct span_batch *batch; (batch = rest);) {
        rest = span_batch_release(batch);
        lock_acquire(&runs->lock);
        span_pool_add(batch);
        runs_unlock();
    }
}
