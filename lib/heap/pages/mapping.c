#include "heap/pages/mapping.h"

#include "heap/pages/huge.h"
#include "heap/pages/pages.h"
#include "heap/records/marks.h"
#include "heap/records/settings.h"
#include "platform/checker.h"

#include <string.h>

constexpr size_t LARGEST_CHUNK = 64 * MIB;
#define ROOM_TO_GROW capped_product(MIB, MIB)
enum { MOST_MAPPINGS = 1024 };

/* The kernel places mappings from the top down. The heap asks for its own from this address up, far
 * below those, so that its chunks join into one and its oldest pages are its lowest. Nothing is
 * reserved, and any other address will do too. Under the page lock. */
PROCESS_WIDE struct placement {
    uintptr_t base;
    size_t growing;        /* threads whose chunks are not yet among the heap's frames */
    uintptr_t claimed_end; /* of what those have asked for */
} snug_private_placement;

static struct placement *const placement = &snug_private_placement;

struct hints {
    uintptr_t chunk, leaf;
};

static uintptr_t choose_base(void)
{
    uintptr_t top = (uintptr_t)&top;
    return SNUG_ALIGN_DOWN(FRAME, top - min_size(top / 2, ROOM_TO_GROW));
}

/* The first gap of `bytes` among the heap's frames that no other thread has asked for. */
static uintptr_t find_gap(size_t bytes)
{
    uintptr_t gap = placement->growing > 0 ? placement->claimed_end : placement->base;
    for (uintptr_t frame = gap; frame - gap < bytes && pagemap_covers(frame);) {
        const struct leaf *leaf = pagemap_leaf(frame);
        const size_t *mapped = leaf->frame_marks[FRAME_MAPPED];
        size_t index = (frame - leaf->start) / FRAME;
        bool is_mapped = bitmap_test(mapped, index);
        uintptr_t next = leaf->start + bitmap_first(mapped, index, LEAF_FRAMES, !is_mapped) * FRAME;
        if (next < frame)
            return 0;
        frame = next;
        if (is_mapped)
            gap = frame;
    }
    return gap;
}

/* The first chunk ends where the others begin. The first leaf straddles a frame's edge below it.
 * Neither has room for a huge page, so a small program needs no advice against them. */
static struct hints choose_hints(size_t bytes)
{
    struct hints hints = {};
    lock_acquire(&runs->lock);
    if (!placement->base) {
        uintptr_t base = placement->base = choose_base();
        hints.chunk = bytes == FIRST_CHUNK ? base - bytes : base;
        hints.leaf = SNUG_ALIGN_DOWN(settings->os_page, base - 2 * FRAME - sizeof(struct leaf) / 2);
    } else {
        hints.chunk = find_gap(bytes);
    }
    placement->growing++;
    placement->claimed_end = max_size(SNUG_ALIGN_UP(FRAME, hints.chunk + bytes), placement->base);
    runs_unlock();
    return hints;
}

static struct span *add_chunk(struct hints hints, size_t bytes, size_t descriptors)
{
    void *memory = os_map(hints.chunk, bytes);
    uintptr_t start = (uintptr_t)memory;
    if (!memory)
        return nullptr;
    bool is_covered = pagemap_cover(start, bytes, hints.leaf);
    if (is_covered) {
        checker_add_roots(memory, bytes);
        if (settings->huge_pages == HUGE_PAGES_ALWAYS)
            huge_allow(start, start + bytes);
    }
    if (!is_covered || !runs_lock_with(descriptors + 1)) {
        os_unmap(memory, bytes);
        return nullptr;
    }
    struct span *before = runs_free_before(start);
    uintptr_t merged = before ? span_start(before) : start;
    runs_put(runs_adopt(start, bytes));
    return runs_free_after(merged);
}

/* The heap grows by an eighth. Near a limit on address space it halves that until it fits. Going
 * straight to the request's own size would spend a frame and a mapping on each slab. */
struct span *mapping_grow(size_t align, size_t bytes, size_t descriptors)
{
    size_t enough = SNUG_ALIGN_UP(settings->os_page, bytes) + excess(align, settings->os_page);
    if (enough > PTRDIFF_MAX)
        return nullptr;
    size_t mapped = pages_mapped_bytes();
    size_t chunk = max_size(min_size(mapped / 8, LARGEST_CHUNK), enough);
    chunk = mapped == 0 && enough <= FIRST_CHUNK ? FIRST_CHUNK : SNUG_ALIGN_UP(FRAME, chunk);
    for (;; chunk = max_size((size_t)1 << highest_bit(chunk - 1), enough)) {
        struct span *span = add_chunk(choose_hints(chunk), chunk, descriptors);
        if (!span)
            lock_acquire(&runs->lock);
        placement->growing--;
        if (span)
            return span;
        runs_unlock();
        if (chunk == enough)
            return nullptr;
    }
}

/* A frame may be unmapped in parts. If it stayed marked after the last, the heap would move on to
 * new addresses, and need ever more leaves. */
static void forget(struct span *span)
{
    uintptr_t start = span_start(span);
    uintptr_t end = span_end(span);
    huge_note_release(start, end, start, end);
    runs_forget(span);
    marks_assign_frames(FRAME_MAPPED, start, end, false);
    if (start % FRAME != 0 && runs_end_within(SNUG_ALIGN_DOWN(FRAME, start)))
        marks_assign_frames(FRAME_MAPPED, start, start + PAGE, true);
    if (end % FRAME != 0 && runs_end_within(SNUG_ALIGN_DOWN(FRAME, end)))
        marks_assign_frames(FRAME_MAPPED, end - PAGE, end, true);
}

bool mapping_drop(struct span *span)
{
    if (!os_unmap(span_memory(span), span->bytes))
        return false;
    lock_acquire(&runs->lock);
    forget(span);
    runs_unlock();
    return true;
}

/* The kernel aligns a range only to its page, so the range has `slack` bytes more than it needs,
 * and its pages move a second time. Failing that, its `used` bytes are copied within it. Returns
 * where the range, with its slack, then is. */
static char *realign(char *range, size_t align, size_t bytes, size_t slack, size_t used)
{
    char *target = os_map(0, bytes + slack);
    if (target && os_move(range, bytes + slack, bytes, snug_pointer_align_up(align, target)))
        return target;
    if (target)
        os_unmap(target, bytes + slack);
    memmove(snug_pointer_align_up(align, range), range, used);
    return range;
}

/* With the lock held. Frees the ends of a moved range. */
static struct span *adopt_moved(uintptr_t range, size_t align, size_t bytes, size_t slack)
{
    struct span *span = runs_adopt(range, bytes + slack);
    runs_mark(span, true);
    marks_assign_frames(FRAME_HUGE, range, span_end(span), true);
    if (!snug_is_aligned(align, range)) {
        struct span *head = span;
        span = runs_split(head, snug_padding(align, range));
        runs_put_held(head);
    }
    if (span->bytes > bytes)
        runs_put_held(runs_split(span, bytes));
    return span;
}

struct span *mapping_move(struct span *span, size_t align, size_t bytes)
{
    enum { ENDS = 2 };
    uintptr_t start = span_start(span);
    size_t old_bytes = span->bytes;
    size_t slack = excess(align, settings->os_page);
    struct leaf_reserve reserve;
    if (!snug_is_aligned(settings->os_page, start | old_bytes | bytes) ||
        bytes + slack > PTRDIFF_MAX || !pagemap_reserve(&reserve, bytes + slack))
        return nullptr;
    huge_withdraw(start, start + old_bytes);

    /* Nothing may fail once the pages have moved, so the descriptors are set aside first. */
    struct span *spares[ENDS];
    char *range = nullptr;
    bool is_ready = runs_lock_with(ENDS);
    bool leaves_hole = is_ready && (runs_adjoin_before(start) || runs_adjoin_after(span_end(span)));
    if (is_ready) {
        for (size_t i = 0; i < ENDS; i++)
            *(spares[i] = span_create()) = (struct span){.state = SPAN_IN_KERNEL};
        runs_mark(span, false);
        runs_send(span);
        runs_unlock();
        range = os_remap((void *)start, old_bytes, bytes + slack);
    }
    if (range && !snug_pointer_is_aligned(align, range))
        range = realign(range, align, bytes, slack, old_bytes);
    pagemap_settle(&reserve, (uintptr_t)range, range ? bytes + slack : 0);
    if (!is_ready)
        return nullptr;

    lock_acquire(&runs->lock);
    for (size_t i = 0; i < ENDS; i++)
        span_destroy(spares[i]);
    if (range) {
        forget(span);
        span = adopt_moved((uintptr_t)range, align, bytes, slack);
    } else {
        runs_receive(span);
        runs_mark(span, true);
    }
    runs_unlock();
    if (!range)
        return nullptr;
    checker_add_roots(range, bytes + slack);
    /* A hole would keep its neighbours from ever merging. */
    if (leaves_hole && (uintptr_t)range != start &&
        add_chunk((struct hints){start, 0}, old_bytes, 0))
        runs_unlock();
    return span;
}

size_t mapping_least_apart(void)
{
    return pages_mapped_bytes() / MOST_MAPPINGS;
}

void mapping_forget_other_threads(void)
{
    runs->spans_in_kernel = 0;
    placement->growing = 0;
}
