#include "heap/policy/supply.h"

#include "heap/caches/cache.h"
#include "heap/pages/huge.h"
#include "heap/pages/mapping.h"
#include "heap/pages/release.h"
#include "heap/policy/chores.h"
#include "heap/policy/reclaim.h"
#include "heap/records/settings.h"
#include "heap/slabs/central.h"
#include "platform/task.h"

/* The unused end of a huge page may be a small share of the heap, times the square of the busy
 * classes, which leave ever more unused among them anyway; or what the next two blocks would take.
 * To that comes half of what the caches may hold, and anything that does not raise the peak. The
 * more threads wait for huge pages of their own, the less likely it is that all will be needed. */
static size_t slack_allowed(struct purpose purpose)
{
    enum { SHARE_PER_CLASS = 40, MOST_CLASSES = 5 };
    size_t classes = clamp_size(SNUG_PEEK(centrals->busy_classes), 1, MOST_CLASSES);
    size_t slack = max_size(pages_taken_bytes() / SHARE_PER_CLASS * classes * classes,
                            2 * min_size(purpose.block_bytes, FRAME)) +
                   SNUG_PEEK(cache_totals->capacity_bytes) / 2 + reclaim_headroom();
    size_t waiting = SNUG_PEEK(runs->spans_in_kernel);
    return slack / (1 + waiting * waiting);
}

/* Small holes cost mappings and seldom fill again, so only a limit on addresses is worth them. */
static struct page_grant take_in_shortage(const struct page_request *request)
{
    enum { MOST_YIELDS = 1000 };
    if (request->bytes >> SNUG_LEAF_BITS >= SNUG_LEAVES)
        return (struct page_grant){};
    chores_trim();
    for (int yields = 0; yields < MOST_YIELDS && SNUG_PEEK(runs->spans_in_kernel) > 0; yields++)
        task_yield();
    struct page_grant grant = pages_take(request, GROW_SMALL_PAGES);
    if (grant.span || !os_limits_addresses())
        return grant;
    release_addresses(true);
    return pages_take(request, GROW_SMALL_PAGES);
}

/* Small pages cost a fifth less in one call than in a fault each. A slab that is longer than the
 * usual may wait long for its last blocks, and is left alone. Returns the bytes. */
static size_t populate(const struct page_grant *grant, struct purpose purpose)
{
    enum { FEWEST_PAGES = 8 };
    uintptr_t start = SNUG_ALIGN_UP(settings->os_page, grant->dirty_end);
    size_t bytes = excess(SNUG_ALIGN_DOWN(settings->os_page, span_end(grant->span)), start);
    if (bytes < FEWEST_PAGES * settings->os_page || pages_mapped_bytes() <= FIRST_CHUNK ||
        bytes > max_size(2 * FULL_SLAB_BYTES, min_size(purpose.block_bytes, 2 * FRAME) + PAGE))
        return 0;
    os_populate((void *)start, bytes);
    forecast_note_populated(bytes);
    return bytes;
}

/* In a sparse heap, each place where a block has ever started costs a page. Coarser lengths make
 * large blocks start in fewer. */
size_t supply_coarse_length(size_t bytes)
{
    bool is_sparse = forecast_sparseness() >= 2 || reclaim_is_mostly_untouched();
    return is_sparse && bytes <= PTRDIFF_MAX / 2 && !reclaim_spares_addresses()
               ? span_cache_length(bytes)
               : 0;
}

struct page_grant supply_pages(const struct page_request *request, struct purpose purpose)
{
    struct page_request usual = *request;
    bool is_for_one_block = purpose.block_bytes > LARGEST_SHARED_BYTES || purpose.is_zeroed;
    if (is_for_one_block && !request->to_extend)
        usual.least = usual.bytes = max_size(supply_coarse_length(usual.bytes), usual.bytes);
    /* Small slabs in the holes of large blocks keep those from merging, which costs addresses. */
    usual.is_lowest = reclaim_spares_addresses();
    struct page_grant grant = pages_take(&usual, GROW_NOT);
    if (grant.span)
        return grant;
    enum page_growth growth = forecast_growth(purpose, slack_allowed(purpose));
    bool was_tidied = reclaim_before_growth(usual.bytes + (growth == GROW_HUGE_AHEAD ? FRAME : 0));
    if (was_tidied && (grant = pages_take(&usual, GROW_NOT)).span)
        return grant;
    grant = pages_take(&usual, growth);
    if (!grant.span && !request->to_extend)
        grant = take_in_shortage(request);
    if (grant.span) {
        reclaim_after_growth(span_start(grant.span), grant.clean_bytes, was_tidied);
        bool populates = growth >= GROW_HUGE_WITHIN && grant.huge_bytes == 0;
        forecast_note(purpose, grant.clean_bytes,
                      populates ? populate(&grant, purpose) : grant.huge_bytes);
    }
    return grant;
}

/* The advice covers the whole span, which must stay one mapping if it is to move again. */
struct span *supply_by_moving(struct span *span, size_t align, size_t bytes)
{
    struct purpose purpose = {bytes, false};
    size_t growth = bytes - span->bytes;
    bool was_tidied = reclaim_before_growth(growth);
    bool is_huge = forecast_growth(purpose, 0) >= GROW_HUGE_WITHIN;
    span = mapping_move(span, align, bytes);
    if (!span)
        return nullptr;
    if (is_huge)
        huge_allow(span_start(span), span_end(span));
    reclaim_after_growth(span_start(span), growth, was_tidied);
    forecast_note(purpose, growth, is_huge ? growth : 0);
    return span;
}
