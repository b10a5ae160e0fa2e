#include "heap/pages/pages.h"

#include "heap/pages/runs.h"
#include "heap/records/pagemap.h"
#include "heap/records/settings.h"
#include "heap/records/size_class.h"
#include "platform/checker.h"

#include <string.h>

/* The heap doubles from the first to the usual chunk, and then grows by a quarter. It starts small
 * because limits on locked memory count address space. */
#define FIRST_CHUNK (512 * KIB)
#define USUAL_CHUNK (4 * MIB)
#define LARGEST_CHUNK (64 * MIB)

/* Each hole in the address space costs one of the process's limited mappings, so only a clean span
 * this large is unmapped unasked, and even on request only about MOST_HOLES are. */
#define UNMAP_BYTES (64 * MIB)
enum { MOST_HOLES = 1024 };

/* For a new chunk, and for the two ends of the span that a block is cut from. */
enum { DESCRIPTORS_PER_TAKE = 3 };

static void set_mapped(size_t bytes)
{
    SNUG_POKE(runs->mapped_bytes, bytes);
}

static struct span *map_chunk(size_t bytes)
{
    void *start = os_map(bytes);
    if (!start)
        return NULL;
    if (!pagemap_cover((uintptr_t)start, bytes)) {
        os_unmap(start, bytes);
        return NULL;
    }
    if (settings->huge_pages == HUGE_PAGES_ALWAYS)
        os_allow_huge(start, bytes);
    checker_add_roots(start, bytes);
    set_mapped(runs->mapped_bytes + bytes);
    struct span *span = span_create();
    runs_place(span, (uintptr_t)start, bytes);
    runs_put(span, SPAN_CLEAN);
    return span;
}

/* Under a limit on address space, exactly enough will do. */
static struct span *grow(size_t align, size_t bytes)
{
    size_t enough = SNUG_ALIGN_UP(settings->os_page, bytes) + excess(align, settings->os_page);
    if (enough > PTRDIFF_MAX)
        return NULL;
    size_t least = clamp_size(runs->mapped_bytes, FIRST_CHUNK, USUAL_CHUNK);
    size_t chunk = max_size(clamp_size(runs->mapped_bytes / 4, least, LARGEST_CHUNK), enough);
    struct span *span =
        map_chunk(SNUG_ALIGN_UP(chunk < OS_HUGE_PAGE ? FIRST_CHUNK : OS_HUGE_PAGE, chunk));
    return span ? span : map_chunk(enough);
}

static struct span *cut(struct span *span, size_t align, size_t bytes)
{
    if (span)
        runs_take_part(span, SNUG_ALIGN_UP(align, span_start(span)), bytes);
    return span;
}

static struct span *take_clean(size_t align, size_t bytes)
{
    struct span *span = fit_find(&runs->clean, align, bytes);
    return cut(span ? span : grow(align, bytes), align, bytes);
}

static bool free_after(uintptr_t address, size_t bytes)
{
    /* Clean and dirty spans may alternate for long; a few are enough to look at. */
    enum { MOST_SPANS = 8 };
    size_t found = 0;
    for (int spans = 0; spans < MOST_SPANS && found < bytes; spans++) {
        const struct span *next = runs_free_after(address + found);
        if (!next)
            return false;
        found += next->bytes;
    }
    return found >= bytes;
}

/* Completes one of the largest dirty spans with the clean span after it. */
static struct span *take_straddling(size_t align, size_t bytes, size_t *dirty_bytes)
{
    enum { TRIES = 4 };
    struct span *span = NULL;
    for (int tries = 0; tries < TRIES && (span = fit_next_largest(&runs->dirty, span)); tries++) {
        size_t dirty = min_size(excess(span->bytes, snug_padding(align, span_start(span))), bytes);
        const struct span *next = runs_free_after(span_end(span));
        if (dirty > 0 && next && next->bytes >= bytes - dirty) {
            runs_extend(cut(span, align, dirty), bytes - dirty);
            *dirty_bytes = dirty;
            return span;
        }
    }
    return NULL;
}

struct span *pages_take_dirty(size_t align, size_t bytes)
{
    struct span *span = NULL;
    lock_acquire(&runs->lock);
    if (span_reserve(DESCRIPTORS_PER_TAKE))
        span = cut(fit_find(&runs->dirty, align, bytes), align, bytes);
    lock_release(&runs->lock);
    return span;
}

struct span *pages_take_clean(size_t align, size_t bytes)
{
    lock_acquire(&runs->lock);
    struct span *span = span_reserve(DESCRIPTORS_PER_TAKE) ? take_clean(align, bytes) : NULL;
    lock_release(&runs->lock);
    return span;
}

struct span *pages_take_mixed(size_t align, size_t bytes, size_t *dirty_bytes)
{
    *dirty_bytes = 0;
    lock_acquire(&runs->lock);
    struct span *span =
        span_reserve(DESCRIPTORS_PER_TAKE) ? take_straddling(align, bytes, dirty_bytes) : NULL;
    lock_release(&runs->lock);
    return span ? span : pages_take_clean(align, bytes);
}

void pages_free(struct span *span)
{
    lock_acquire(&runs->lock);
    runs_put(span, SPAN_DIRTY);
    lock_release(&runs->lock);
}

bool pages_resize(struct span *span, size_t bytes)
{
    lock_acquire(&runs->lock);
    bool shrinks = bytes < span->bytes;
    bool possible = shrinks ? span_reserve(1) : free_after(span_end(span), bytes - span->bytes);
    if (possible && shrinks)
        runs_shorten(span, bytes, SPAN_DIRTY);
    else if (possible)
        runs_extend(span, bytes - span->bytes);
    lock_release(&runs->lock);
    return possible;
}

/* The lock is held throughout: another thread could map the old addresses as soon as they move. */
bool pages_remap(struct span *span, size_t bytes)
{
    if (!snug_is_aligned(settings->os_page, span_start(span) | span->bytes | bytes))
        return false;
    lock_acquire(&runs->lock);
    void *moved = pagemap_reserve(bytes) ? os_remap(span_memory(span), span->bytes, bytes) : NULL;
    if (moved) {
        pagemap_cover((uintptr_t)moved, bytes);
        checker_add_roots(moved, bytes);
        pagemap_mark(span_start(span), NO_CLASS);
        pagemap_mark((uintptr_t)moved, LONE_CLASS);
        set_mapped(runs->mapped_bytes - span->bytes + bytes);
        runs_place(span, (uintptr_t)moved, bytes);
    }
    pagemap_drop_reserve();
    /* Remapping always takes new addresses, so without this the unused ones would pile up. */
    bool piled_up = runs->clean.bytes > max_size(UNMAP_BYTES, runs->mapped_bytes / 2);
    lock_release(&runs->lock);
    if (piled_up)
        pages_unmap_clean();
    return moved;
}

/* Unmaps the system pages that lie wholly inside a clean span. */
static bool unmap(struct span *span)
{
    uintptr_t start = SNUG_ALIGN_UP(settings->os_page, span_start(span));
    size_t bytes = excess(SNUG_ALIGN_DOWN(settings->os_page, span_end(span)), start);
    bool has_ends = bytes < span->bytes;
    if ((has_ends && !span_reserve(2)) || !os_unmap((void *)start, bytes))
        return false;
    runs_take_part(span, start, bytes);
    span_destroy(span);
    set_mapped(runs->mapped_bytes - bytes);
    return true;
}

/* Frees a taken span as clean. What the system will not take, being locked or part of one of its
 * pages that is still in use, is zeroed by hand. Returns the bytes that it took. */
static size_t clean(struct span *span)
{
    uintptr_t start = span_start(span);
    uintptr_t end = span_end(span);
    runs_put(span, SPAN_CLEAN);

    size_t page = settings->os_page;
    uintptr_t low = max_size(SNUG_ALIGN_DOWN(page, start), SNUG_ALIGN_UP(page, span_start(span)));
    uintptr_t high = min_size(SNUG_ALIGN_UP(page, end), SNUG_ALIGN_DOWN(page, span_end(span)));
    if (low >= high || !os_release((void *)low, high - low))
        low = high = end;
    memset((void *)start, 0, excess(low, start));
    memset((void *)high, 0, excess(end, high));

    if (span->bytes >= UNMAP_BYTES)
        unmap(span);
    return high - low;
}

size_t pages_release(size_t keep)
{
    size_t released = 0;
    lock_acquire(&runs->lock);
    while (runs->dirty.bytes > keep) {
        struct span *span = fit_next_largest(&runs->dirty, NULL);
        size_t surplus = SNUG_ALIGN_UP(PAGE, runs->dirty.bytes - keep);
        /* Keep the front, where the next block would go. */
        if (surplus < span->bytes && span_reserve(1))
            runs_take_part(span, span_end(span) - surplus, surplus);
        else
            runs_take(span);
        released += clean(span);
    }
    lock_release(&runs->lock);
    return released;
}

void pages_unmap_clean(void)
{
    lock_acquire(&runs->lock);
    size_t least = max_size(runs->mapped_bytes / MOST_HOLES, 2 * settings->os_page);
    struct span *span;
    while ((span = fit_next_largest(&runs->clean, NULL)) && span->bytes >= least && unmap(span))
        continue;
    lock_release(&runs->lock);
}

size_t pages_mapped_bytes(void)
{
    return SNUG_PEEK(runs->mapped_bytes);
}

size_t pages_dirty_bytes(void)
{
    return SNUG_PEEK(runs->dirty.bytes);
}

size_t pages_taken_bytes(void)
{
    return excess(pages_mapped_bytes(), pages_dirty_bytes() + SNUG_PEEK(runs->clean.bytes));
}
