#include "heap/policy/reclaim.h"

#include "heap/caches/threads.h"
#include "heap/pages/mapping.h"
#include "heap/policy/chores.h"
#include "heap/policy/forecast.h"
#include "heap/records/fault.h"
#include "heap/records/settings.h"

constexpr size_t SMALL_BOUND = 32 * MIB;       /* what a sleeping process keeps in free pages */
constexpr size_t UNTOUCHED_BOUND = 1024 * MIB; /* the same, if they are not resident */
constexpr size_t TOLERANCE = 4 * MIB;          /* what a growing one leaves unused */
enum {
    BOUND_SHARE = 32,     /* the bound grows by this share of the heap */
    TOLERANCE_SHARE = 12, /* and the tolerance by this */
    TRUST = 16,           /* how far a repeat may outgrow the evidence for it */
    EPOCH_MILLISECONDS = 500,
};

/* All are estimates, so no lock covers them and a lost update does no harm. */
PROCESS_WIDE struct policy {
    size_t given_back; /* lately, and not taken again since */
    size_t wanted;     /* what may be kept beyond the bound, having been taken again */
    size_t outgrown;   /* half of `wanted`, when more than that was last free */
    size_t ceiling;    /* the footprint that the heap may reach without tidying */
    size_t shrunk_at;  /* the ceiling when the caches were last shrunk to stay under it */
    size_t peak_resident;
    uint32_t sampled_at; /* when that was read */
    uint32_t epoch_start;
} snug_private_policy;

static struct policy *const policy = &snug_private_policy;

/* With a frame to spare, since a release rounds out to one. */
static size_t always_kept(void)
{
    size_t keep = SNUG_PEEK(settings->keep);
    return keep == KEEP_UNSET || keep == 0 ? 0 : min_size(keep + FRAME, KEEP_ALL);
}

/* SIZE_MAX where even untouched memory is dear, since addresses are. */
static size_t peak_resident(uint32_t now)
{
    if (now != SNUG_PEEK(policy->sampled_at) || SNUG_PEEK(policy->peak_resident) == 0) {
        SNUG_POKE(policy->peak_resident,
                  os_limits_addresses() ? SIZE_MAX : os_usage().peak_resident);
        SNUG_POKE(policy->sampled_at, now);
    }
    return SNUG_PEEK(policy->peak_resident);
}

/* A process that has never had twice the bound resident cannot be keeping more. Its free memory is
 * mostly untouched. */
static size_t bound_for(size_t free_bytes, uint32_t now)
{
    size_t bound = SMALL_BOUND + pages_taken_bytes() / BOUND_SHARE;
    bool is_small = SNUG_PEEK(policy->peak_resident) <= 2 * SMALL_BOUND &&
                    (free_bytes <= bound || peak_resident(now) <= 2 * SMALL_BOUND);
    return is_small ? UNTOUCHED_BOUND : bound;
}

static void note_given_back(size_t bytes)
{
    SNUG_POKE(policy->given_back, min_size(SNUG_PEEK(policy->given_back) + bytes, PTRDIFF_MAX));
}

/* Half of the pages that an epoch never needed go back. So do the unused pages of slabs that
 * it left alone. The caches hand down all that they have, since a busy one soon refills. */
static void end_epoch(uint32_t start, uint32_t now)
{
    size_t least, most;
    if (!__atomic_compare_exchange_n(&policy->epoch_start, &start, now, false, __ATOMIC_RELEASE,
                                     __ATOMIC_RELAXED))
        return;
    pages_reset_extremes(&least, &most);
    if (start == 0 || pages_footprint() <= always_kept())
        return;
    size_t epochs = min_size((now - start) / EPOCH_MILLISECONDS, WORD_BITS - 1);
    size_t wanted = SNUG_PEEK(policy->wanted);
    size_t given_back = SNUG_PEEK(policy->given_back) >> epochs;
    size_t unneeded = excess(least, always_kept());
    SNUG_POKE(policy->wanted,
              clamp_size(capped_product(most - least, 2), wanted >> epochs, wanted));
    SNUG_POKE(policy->ceiling,
              min_size(SNUG_PEEK(policy->ceiling), pages_taken_bytes() + most + given_back));
    SNUG_POKE(policy->given_back, given_back);
    note_given_back(unneeded - (unneeded >> epochs));
    chores_order_release(unneeded - (unneeded >> epochs));
    SNUG_POKE(centrals->epoch, (uint8_t)(SNUG_PEEK(centrals->epoch) + 1));
    chores_order(COMPACT_STILL_SLABS | SPLIT_HUGE_PAGES);
    chores_drain(DRAIN_ALL, 0);
    threads_unmap_empty();
}

static size_t cache_capacity(void)
{
    return SNUG_PEEK(cache_totals->capacity_bytes) + SNUG_PEEK(centrals->idle_bytes);
}

/* Idle stacks go first. Then the largest halve, until they earn their share back by missing. */
static void shrink_caches(size_t (*measure)(void), size_t bytes)
{
    chores_drain(DRAIN_IDLE, LARGEST_SHARE);
    for (size_t share = SIZE_MAX; share >= PAGE && measure() > bytes;) {
        share = min_size(min_size(SNUG_PEEK(cache_totals->share), share) / 2, bytes);
        SNUG_POKE(cache_totals->share, max_size(share, PAGE));
        chores_drain(DRAIN_ALL, share < PAGE ? 0 : share);
    }
}

/* A cached block can hold far more than its own bytes, by keeping a slab or a frame from emptying.
 * So while much is free, the caches are emptied each time that an eighth as much has thinned. */
static void unpin(size_t free_bytes, size_t bound)
{
    ptrdiff_t thinned = (ptrdiff_t)SNUG_PEEK(centrals->thinned_bytes);
    bool is_due = free_bytes > bound && thinned > (ptrdiff_t)(max_size(free_bytes / 8, bound / 2));
    bool is_stale =
        thinned < -(ptrdiff_t)SMALL_BOUND || (free_bytes <= bound && thinned > (ptrdiff_t)bound);
    if (is_due || is_stale)
        SNUG_POKE(centrals->thinned_bytes, 0);
    if (is_due)
        chores_drain(DRAIN_ALL, 0);
}

/* Free pages beyond the bound are offered to the kernel if they are likely to be wanted again, and
 * else released. More free than was ever wanted is no repeat, and all of it goes. */
static void bound_pages(size_t bound, size_t freed_bytes)
{
    size_t wanted = SNUG_PEEK(policy->wanted);
    bool is_wanted = excess(pages_free_bytes(PAGE_DIRTY), bound) <= wanted;
    size_t surplus = excess(pages_free_bytes(PAGE_HELD), max_size(bound / 2, always_kept()));
    size_t bytes = chores_sweep(is_wanted ? RELEASE_OFFER : RELEASE_HELD, UINTPTR_MAX,
                                min_size(surplus, BYTES_PER_CALL + freed_bytes));
    if (is_wanted)
        return;
    size_t offered =
        wanted > 0 ? excess(pages_free_bytes(PAGE_DIRTY), bound / 2 + always_kept()) : 0;
    note_given_back(bytes + offered);
    if (wanted > 0) {
        SNUG_POKE(policy->outgrown, wanted / 2);
        SNUG_POKE(policy->wanted, 0);
        chores_order_release(offered);
    }
}

void reclaim_poll(size_t freed_bytes)
{
    fault_stop_if_noted();
    size_t keep = SNUG_PEEK(settings->keep);
    if (pages_mapped_bytes() <= FIRST_CHUNK && keep != 0)
        return;
    uint32_t epoch_start = __atomic_load_n(&policy->epoch_start, __ATOMIC_ACQUIRE);
    uint32_t now = os_milliseconds();
    if (now - epoch_start >= EPOCH_MILLISECONDS)
        end_epoch(epoch_start, now);

    size_t free_bytes = SNUG_PEEK(centrals->sparse_bytes) + pages_free_bytes(PAGE_DIRTY);
    size_t bound = bound_for(max_size(cache_capacity(), free_bytes), now);
    size_t budget = SNUG_ALIGN_DOWN(MIB, clamp_size(keep, MIB, 2 * bound));
    if (SNUG_PEEK(centrals->idle_limit) != min_size(budget / 2, keep))
        SNUG_POKE(centrals->idle_limit, min_size(budget / 2, keep));
    if (cache_capacity() > budget)
        shrink_caches(cache_capacity, budget - budget / 4);
    bound = keep == KEEP_UNSET ? bound : always_kept();
    unpin(free_bytes, max_size(bound, MIB));
    bound += keep == KEEP_UNSET ? min_size(SNUG_PEEK(policy->wanted), SMALL_BOUND) : 0;
    if (pages_free_bytes(PAGE_HELD) > bound)
        bound_pages(bound, freed_bytes);
    chores_work();
    fault_stop_if_noted();
}

/* The newest blocks may be about to be filled, so a few prove nothing. */
bool reclaim_is_mostly_untouched(void)
{
    size_t half = excess(pages_footprint() / 2, 2 * TOLERANCE);
    return half > 0 && half >= peak_resident(os_milliseconds());
}

/* Each doubling of the threads adds half. Untouched bytes add nothing to the peak, but reuse soon
 * touches the whole of a heap that is a quarter full, so only a sparser one earns much more. */
static size_t tolerance(void)
{
    size_t footprint = pages_footprint();
    size_t resident = peak_resident(os_milliseconds());
    size_t sparseness = max_size(forecast_sparseness(), footprint / resident);
    size_t halves = 2 + highest_bit(SNUG_PEEK(threads->owned_count) | 1);
    size_t factor = clamp_size(capped_product(sparseness, sparseness) / 16, 1, sparseness);
    size_t untouched = excess(footprint, capped_product(resident, 3));
    size_t most = resident == SIZE_MAX ? SMALL_BOUND : UNTOUCHED_BOUND;
    return footprint / TOLERANCE_SHARE + min_size(untouched, most) +
           min_size(capped_product(TOLERANCE / 2 * halves, factor), most);
}

static size_t ceiling_step(void)
{
    return TOLERANCE / 4 + pages_footprint() / BOUND_SHARE / 2;
}

/* Caches that fill up again under the same ceiling are in use, and shrinking them for ever would
 * cost more than their memory. So a repeat lifts the ceiling, until they reach twice the limit. */
static void shrink_caches_for_room(size_t cached, size_t limit)
{
    size_t ceiling = SNUG_PEEK(policy->ceiling);
    if (ceiling == SNUG_PEEK(policy->shrunk_at) && cached / 2 <= limit)
        SNUG_POKE(policy->ceiling, max_size(ceiling, pages_footprint()) + ceiling_step());
    SNUG_POKE(policy->shrunk_at, ceiling);
    shrink_caches(drain_cached_bytes, limit);
}

bool reclaim_before_growth(size_t bytes)
{
    if (bytes <= excess(max_size(SNUG_PEEK(policy->ceiling), TOLERANCE), pages_footprint()))
        return false;
    size_t unused = tolerance();
    if (SNUG_PEEK(centrals->sparse_bytes) > unused / 2) {
        chores_order(COMPACT_SLABS);
        chores_work();
    }
    size_t limit = unused - min_size(pages_free_bytes(PAGE_DIRTY), unused / 2);
    size_t cached = cache_capacity() > limit / 2 ? drain_cached_bytes() : 0;
    if (cached > limit)
        shrink_caches_for_room(cached, limit);
    else if (cached > limit / 2)
        chores_drain(DRAIN_OWN_IDLE, LARGEST_SHARE);
    return true;
}

/* At a new peak, free pages that were of no use are traded for the new ones, those below them
 * first. Holes may be unavoidable, so the ceiling still rises, but by less than the trade costs. */
static void trade_pages(uintptr_t start, size_t bytes)
{
    size_t unused = tolerance();
    size_t step = ceiling_step();
    unused -= min_size(SNUG_PEEK(centrals->sparse_bytes) + cache_capacity(), unused / 2);
    size_t surplus = excess(pages_free_bytes(PAGE_DIRTY), max_size(unused, always_kept()));
    size_t wanted = min_size(max_size(bytes, step), surplus);
    size_t traded = chores_sweep(RELEASE_DIRTY, start, wanted);
    traded += chores_sweep(RELEASE_DIRTY, UINTPTR_MAX, excess(wanted, traded));
    size_t rise = traded > 0 && traded < surplus ? min_size(step, traded / 2) : step;
    SNUG_POKE(policy->ceiling, max_size(SNUG_PEEK(policy->ceiling), pages_footprint()) + rise);
}

void reclaim_after_growth(uintptr_t start, size_t bytes, bool was_tidied)
{
    size_t given_back = SNUG_PEEK(policy->given_back);
    size_t wanted = SNUG_PEEK(policy->wanted);
    size_t again = SNUG_PEEK(settings->keep) == 0 ? 0 : min_size(bytes, given_back);
    size_t credible =
        reclaim_spares_addresses()
            ? SMALL_BOUND + pages_taken_bytes() / 4
            : capped_product(max_size(SNUG_PEEK(policy->outgrown), SMALL_BOUND), TRUST);
    if (again > 0) {
        SNUG_POKE(policy->given_back, given_back - again);
        SNUG_POKE(policy->wanted,
                  wanted + min_size(capped_product(again, TRUST), excess(credible, wanted)));
    }
    if (was_tidied && pages_footprint() > SNUG_PEEK(policy->ceiling))
        trade_pages(start, bytes);
}

bool reclaim_spares_addresses(void)
{
    return SNUG_PEEK(policy->peak_resident) == SIZE_MAX;
}

size_t reclaim_headroom(void)
{
    return excess(SNUG_PEEK(policy->ceiling), pages_footprint() + ceiling_step());
}
