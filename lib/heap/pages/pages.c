#include "heap/pages/pages.h"

#include "heap/pages/huge.h"
#include "heap/pages/mapping.h"
#include "heap/records/marks.h"

/* For the two ends of the span that a request is cut from, and for the rest of a huge page. */
enum { DESCRIPTORS_PER_TAKE = 3 };

static bool is_clean(uintptr_t start, uintptr_t end)
{
    return marks_start(PAGE_DIRTY, start, end) == end;
}

/* The end of a free span's dirty pages from `start` on, or `start + most` if that is lower. */
static uintptr_t dirty_until(const struct span *free, uintptr_t start, size_t most)
{
    uintptr_t end = start + min_size(most, span_end(free) - start);
    return free->marked_bytes[PAGE_DIRTY] == free->bytes
               ? end
               : marks_find(PAGE_DIRTY, start, end, false);
}

/* Where the span ends if it takes the rest of its last frame too, which must be wholly clean. */
static uintptr_t end_ahead(const struct span *free, uintptr_t start, uintptr_t end)
{
    uintptr_t frame = SNUG_ALIGN_DOWN(FRAME, end - 1);
    bool is_whole = frame >= start && span_end(free) - frame >= FRAME;
    return is_whole && is_clean(frame, frame + FRAME) ? frame + FRAME : end;
}

/* The frames at the span's end that are wholly clean. */
static void find_huge_range(const struct page_grant *grant, uintptr_t *start, uintptr_t *end)
{
    *start = SNUG_ALIGN_UP(FRAME, grant->dirty_end);
    *end = max_size(SNUG_ALIGN_DOWN(FRAME, span_end(grant->span)), *start);
}

static struct page_grant take_range(struct span *free, uintptr_t start, uintptr_t end)
{
    struct span *span = runs_take(free, start, end - start);
    struct page_grant grant = {span, span->bytes - span->marked_bytes[PAGE_DIRTY], 0, start, end};
    if (grant.clean_bytes > 0) {
        grant.dirty_end = marks_end(PAGE_DIRTY, start, end);
        grant.dirty_start = marks_start(PAGE_DIRTY, start, grant.dirty_end);
        marks_assign(PAGE_DIRTY, start, end, true);
    }
    if (span->marked_bytes[PAGE_HELD] < span->bytes)
        marks_assign(PAGE_HELD, start, end, true);
    return grant;
}

/* The rest of a huge page is freed only once it is resident. A thread that touched it before then
 * would get a small page there, or clear a second huge one for nothing. */
static struct page_grant take_and_unlock(struct span *free, uintptr_t start, uintptr_t end,
                                         enum page_growth growth)
{
    uintptr_t ahead = growth == GROW_HUGE_AHEAD ? end_ahead(free, start, end) : end;
    struct page_grant grant = take_range(free, start, ahead);
    uintptr_t huge_start = 0;
    uintptr_t huge_end = 0;
    if (growth >= GROW_HUGE_WITHIN)
        find_huge_range(&grant, &huge_start, &huge_end);
    struct span *rest = ahead > end ? runs_split(grant.span, end - start) : nullptr;
    if (rest)
        runs_send(rest);
    runs_unlock();

    grant.huge_bytes = huge_end - huge_start;
    if (grant.huge_bytes > 0)
        huge_allow(huge_start, huge_end);
    if (rest) {
        *(volatile char *)span_memory(rest) = 0;
        lock_acquire(&runs->lock);
        runs_receive(rest);
        runs_put_held(rest);
        runs_unlock();
    }
    return grant;
}

static size_t length_in(const struct page_request *request, size_t room)
{
    if (room >= request->bytes)
        return request->bytes;
    return SNUG_ALIGN_UP(PAGE, room - room % request->stride);
}

struct resident_fit {
    const struct page_request *request;
    uintptr_t start, end;
};

/* Looks at the span's first few stretches of dirty pages. */
static bool find_resident_fit(const struct span *free, void *context)
{
    enum { MOST_STRETCHES = 8 };
    struct resident_fit *fit = context;
    const struct page_request *request = fit->request;
    size_t least = request->stride ? request->least : request->bytes;
    uintptr_t last = span_end(free) - request->least;
    uintptr_t start = span_start(free);
    for (int stretch = 0; stretch < MOST_STRETCHES && free->marked_bytes[PAGE_DIRTY] >= least &&
                          (start = SNUG_ALIGN_UP(request->align, start)) <= last;
         stretch++) {
        uintptr_t end = dirty_until(free, start, request->bytes);
        if (end - start >= least) {
            *fit = (struct resident_fit){request, start, start + length_in(request, end - start)};
            return true;
        }
        if (request->is_lowest)
            break;
        start = marks_start(PAGE_DIRTY, end, span_end(free));
    }
    return false;
}

static struct page_grant take_resident_and_unlock(const struct page_request *request)
{
    struct resident_fit fit = {.request = request};
    struct span *free = tree_first_fit(&runs->free, request->align, request->least);
    if (free && !find_resident_fit(free, &fit))
        free = request->is_lowest ? nullptr
                                  : tree_first_dirty(&runs->free, request->align, request->least,
                                                     find_resident_fit, &fit);
    if (free)
        return take_and_unlock(free, fit.start, fit.end, GROW_NOT);
    runs_unlock();
    return (struct page_grant){};
}

static struct page_grant extend_and_unlock(struct span *span, size_t bytes, enum page_growth growth)
{
    struct span *free = runs_free_after(span_end(span));
    if (!free || free->bytes < bytes ||
        (growth == GROW_NOT && dirty_until(free, span_end(span), bytes) < span_end(span) + bytes)) {
        runs_unlock();
        return (struct page_grant){};
    }
    struct page_grant grant = take_and_unlock(free, span_end(span), span_end(span) + bytes, growth);
    lock_acquire(&runs->lock);
    runs_join(span, grant.span);
    runs_unlock();
    grant.span = span;
    return grant;
}

struct page_grant pages_take(const struct page_request *request, enum page_growth growth)
{
    if (!runs_lock_with(DESCRIPTORS_PER_TAKE))
        return (struct page_grant){};
    if (request->to_extend)
        return extend_and_unlock(request->to_extend, request->bytes, growth);
    if (growth == GROW_NOT)
        return take_resident_and_unlock(request);
    struct span *free = tree_first_fit(&runs->free, request->align, request->least);
    if (!free) {
        runs_unlock();
        if (!(free = mapping_grow(request->align, request->bytes, DESCRIPTORS_PER_TAKE)))
            return (struct page_grant){};
    }
    uintptr_t start = SNUG_ALIGN_UP(request->align, span_start(free));
    return take_and_unlock(free, start, start + length_in(request, span_end(free) - start), growth);
}

void pages_free(struct span *span)
{
    lock_acquire(&runs->lock);
    runs_put_held(span);
    runs_unlock();
}

bool pages_shorten(struct span *span, size_t bytes)
{
    if (!runs_lock_with(1))
        return false;
    runs_put_held(runs_split(span, bytes));
    runs_unlock();
    return true;
}

struct span *pages_split(struct span *span, size_t bytes)
{
    lock_acquire(&runs->lock);
    struct span *tail = span_pool_room() > 0 ? runs_split(span, bytes) : nullptr;
    runs_unlock();
    return tail;
}

void pages_stock_up(void)
{
    if (runs_lock_with(SLAB_MAX_BLOCKS))
        runs_unlock();
}

void pages_reset_extremes(size_t *least, size_t *most)
{
    lock_acquire(&runs->lock);
    *least = runs->least_dirty;
    *most = runs->most_dirty;
    runs->least_dirty = runs->most_dirty = runs->marked_bytes[PAGE_DIRTY];
    runs_unlock();
}
