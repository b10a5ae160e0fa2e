#include "heap/policy/supply.h"

#include "heap/pages/pages.h"
#include "heap/policy/reclaim.h"
#include "heap/records/settings.h"
#include "heap/slabs/central.h"
#include "heap/slabs/slab.h"

/* Slabs of blocks up to this size fill whatever the program does, since every block gets a seal. */
#define DENSE_BLOCK_BYTES (8 * KIB)
#define POPULATE_FROM (512 * KIB)

/* How much to make resident when a dense slab finds no resident pages; may be 0. Doing so ahead of
 * use is several times cheaper than a fault per page, and a huge page is cheaper again. What is
 * ahead is unused, so it stays a small share of the dense slabs, until the heap is so large, or has
 * so many busy classes, that a huge page will soon be full. */
static size_t bytes_ahead(void)
{
    size_t dense = 0;
    size_t demand = 0;
    for (size_t shard = 0; shard <= centrals->last_shard; shard++) {
        for (size_t size_class = size_class_of(DENSE_BLOCK_BYTES - 1); size_class > 0;
             size_class--) {
            size_t bytes = SNUG_PEEK(central_of(shard, size_class)->slab_bytes);
            dense += bytes;
            demand += min_size(bytes / 2, FULL_SLAB_BYTES);
        }
    }
    if (settings->huge_pages == HUGE_PAGES_AUTO && demand + dense / 64 >= OS_HUGE_PAGE)
        return OS_HUGE_PAGE;
    if (dense < POPULATE_FROM || settings->huge_pages == HUGE_PAGES_ALWAYS)
        return 0;
    return SNUG_ALIGN_UP(PAGE, min_size(dense / 128, OS_HUGE_PAGE / 4));
}

/* Adds resident free pages to the page heap: at least `bytes`, at `align`. */
static void populate(size_t align, size_t bytes)
{
    size_t ahead = bytes_ahead();
    bool huge = ahead == OS_HUGE_PAGE;
    if (ahead == 0)
        return;
    bytes = SNUG_ALIGN_UP(settings->os_page, max_size(bytes, ahead));
    struct span *span =
        pages_take_clean(huge ? OS_HUGE_PAGE : max_size(align, settings->os_page), bytes);
    if (!span)
        return;
    (huge ? os_populate_huge : os_populate)(span_memory(span), bytes);
    reclaim_after_growth(bytes);
    pages_free(span);
}

static struct span *take_resident(size_t align, size_t bytes)
{
    struct span *span = pages_take_dirty(align, bytes);
    return !span && reclaim_before_growth(bytes) ? pages_take_dirty(align, bytes) : span;
}

static struct span *take_new(size_t align, size_t bytes, size_t *dirty_bytes)
{
    struct span *span = pages_take_mixed(align, bytes, dirty_bytes);
    if (!span) {
        reclaim_everything();
        span = pages_take_clean(align, bytes);
    }
    if (!span) {
        pages_unmap_clean();
        span = pages_take_clean(align, bytes);
    }
    if (span)
        reclaim_after_growth(bytes - *dirty_bytes);
    return span;
}

struct span *supply_span(size_t align, size_t bytes, size_t *dirty_bytes)
{
    struct span *span = take_resident(align, bytes);
    *dirty_bytes = bytes;
    return span ? span : take_new(align, bytes, dirty_bytes);
}

struct span *supply_slab(size_t shard, size_t size_class)
{
    size_t size = size_class_bytes(size_class);
    size_t align = max_size(snug_alignment_of(size), PAGE);
    size_t bytes =
        slab_choose_bytes(size_class, SNUG_PEEK(central_of(shard, size_class)->slab_bytes));
    struct span *span = take_resident(align, bytes);
    if (!span && size <= DENSE_BLOCK_BYTES) {
        populate(align, bytes);
        span = pages_take_dirty(align, bytes);
    }
    size_t dirty_bytes;
    return span ? span : take_new(align, bytes, &dirty_bytes);
}

bool supply_extend(struct span *span, size_t bytes)
{
    size_t dirty_before = pages_dirty_bytes();
    size_t growth = bytes - span->bytes;
    if (!pages_resize(span, bytes))
        return false;
    size_t new_bytes = excess(growth, excess(dirty_before, pages_dirty_bytes()));
    if (new_bytes > 0)
        reclaim_after_growth(new_bytes);
    return true;
}

bool supply_remap(struct span *span, size_t bytes)
{
    size_t growth = bytes - span->bytes;
    reclaim_before_growth(growth);
    if (!pages_remap(span, bytes))
        return false;
    reclaim_after_growth(growth);
    return true;
}
