#include "heap/policy/reclaim.h"

#include "heap/caches/threads.h"
#include "heap/pages/pages.h"
#include "heap/slabs/central.h"

#define BASE_CAP (32 * MIB)
#define LARGEST_CAP_RAISE (256 * MIB)
#define SMALLEST_STEP (256 * KIB)

enum { TICK_MICROSECONDS = 1000000, POLLS_PER_CLOCK_READ = 64 };

/* Rough costs of holding to the ceiling: of looking, and of fetching a released page again. They
 * are tolerated up to a share of the time. */
enum { TIDY_MICROSECONDS = 25, PAGE_MICROSECONDS = 2, TOLERATED_SHARE = 20 };

struct reclaim snug_private_reclaim;
static struct reclaim *const state = &snug_private_reclaim;

static size_t spare_bytes(void)
{
    return pages_dirty_bytes() + central_spare_bytes();
}

static size_t footprint(void)
{
    return pages_taken_bytes() + pages_dirty_bytes();
}

static bool is_over_cap(size_t spare)
{
    return spare > BASE_CAP &&
           spare > BASE_CAP + SNUG_PEEK(state->cap_raise) + excess(footprint(), spare) / 32;
}

/* The room between a peak and its ceiling. */
static size_t step(void)
{
    return max_size(SNUG_PEEK(state->peak) / 32, SMALLEST_STEP);
}

static size_t release_down_to(size_t keep)
{
    central_retire_empty();
    size_t released = central_spare_bytes() > keep / 2 ? central_purge(false) : 0;
    return released + pages_release(excess(keep, central_spare_bytes()));
}

/* Passing a raised cap lowers it again, so a large enough free always ends under the base. */
static void enforce_cap(void)
{
    lock_acquire(&state->lock);
    if (is_over_cap(spare_bytes())) {
        SNUG_POKE(state->cap_raise, 0);
        size_t released = state->released_by_cap + release_down_to(BASE_CAP / 2);
        SNUG_POKE(state->released_by_cap, min_size(released, LARGEST_CAP_RAISE));
    }
    lock_release(&state->lock);
}

static void lower_ceiling(void)
{
    SNUG_POKE(state->peak, min_size(state->peak, footprint()));
    SNUG_POKE(state->ceiling,
              min_size(state->ceiling, footprint() + step() + state->ceiling_raise));
}

static void tick(void)
{
    lock_acquire(&state->lock);
    uint32_t now = os_microseconds();
    if (now - state->last_tick >= TICK_MICROSECONDS) {
        size_t unneeded = SNUG_PEEK(state->least_spare);
        if (unneeded > step()) {
            release_down_to(excess(spare_bytes(), unneeded / 2));
            SNUG_POKE(state->cap_raise, excess(state->cap_raise, unneeded / 2));
            state->ceiling_raise = excess(state->ceiling_raise, unneeded / 4);
            lower_ceiling();
        }
        SNUG_POKE(state->released_by_cap, state->released_by_cap / 4);
        SNUG_POKE(state->least_spare, spare_bytes());
        SNUG_POKE(state->last_tick, now);
    }
    lock_release(&state->lock);
}

/* Each thread keeps time for its own cache, and whichever is first does so for the heap. */
static void follow_clock(void)
{
    static SNUG_THREAD_LOCAL uint32_t own_tick;
    uint32_t now = os_microseconds();
    if (now - own_tick >= TICK_MICROSECONDS && threads_own_cache()) {
        own_tick = now;
        cache_shed_idle(threads_own_cache());
    }
    if (now - SNUG_PEEK(state->last_tick) >= TICK_MICROSECONDS)
        tick();
}

void reclaim_poll(void)
{
    static SNUG_THREAD_LOCAL unsigned char polls;
    if (++polls % POLLS_PER_CLOCK_READ == 0)
        follow_clock();
    size_t spare = pages_dirty_bytes() + central_rough_spare_bytes();
    if (spare < SNUG_PEEK(state->least_spare))
        SNUG_POKE(state->least_spare, spare);
    if (is_over_cap(spare))
        enforce_cap();
}

/* Back at the ceiling too soon and with no more in use, a workload needs more spare memory. One
 * that is growing pays for its own tidying, and loses the raise bit by bit. */
static void move_ceiling(size_t in_use, size_t bytes)
{
    uint32_t now = os_microseconds();
    size_t raise = state->ceiling_raise;
    if (in_use >= state->peak + step() / 2)
        raise = excess(raise, (in_use - state->peak) / 2);
    else if ((now - state->last_tidy) / TOLERATED_SHARE < state->tidy_cost)
        raise += raise / 2 + max_size(min_size(bytes, LARGEST_CAP_RAISE), step());
    state->ceiling_raise = min_size(raise, LARGEST_CAP_RAISE);
    state->last_tidy = now;
    state->tidy_cost = TIDY_MICROSECONDS;
    SNUG_POKE(state->peak, max_size(state->peak, in_use));
    SNUG_POKE(state->ceiling, state->peak + 2 * step() + state->ceiling_raise);
}

static void charge_release(size_t bytes)
{
    state->tidy_cost += (uint32_t)(min_size(bytes, LARGEST_CAP_RAISE) / PAGE) * PAGE_MICROSECONDS;
}

bool reclaim_before_growth(size_t bytes)
{
    if (bytes <= excess(SNUG_PEEK(state->ceiling), footprint()))
        return false;
    lock_acquire(&state->lock);
    struct cache *cache = threads_own_cache();
    if (cache)
        cache_shed(cache);
    central_retire_empty();
    move_ceiling(pages_taken_bytes(), bytes);
    if (central_spare_bytes() > step() + state->ceiling_raise)
        charge_release(central_purge(false));
    lock_release(&state->lock);
    return true;
}

void reclaim_after_growth(size_t bytes)
{
    if (SNUG_PEEK(state->released_by_cap) == 0 && footprint() <= SNUG_PEEK(state->ceiling))
        return;
    lock_acquire(&state->lock);
    size_t wanted_again = min_size(bytes, state->released_by_cap);
    SNUG_POKE(state->released_by_cap, state->released_by_cap - wanted_again);
    SNUG_POKE(state->cap_raise, min_size(state->cap_raise + 2 * wanted_again, LARGEST_CAP_RAISE));
    if (footprint() > state->ceiling) {
        size_t in_use = pages_taken_bytes();
        SNUG_POKE(state->peak, max_size(state->peak, in_use));
        size_t tolerated = state->peak + step() + state->ceiling_raise;
        charge_release(pages_release(tolerated - in_use));
        SNUG_POKE(state->ceiling, tolerated + step());
    }
    lock_release(&state->lock);
}

size_t reclaim_everything(void)
{
    struct cache *cache = threads_own_cache();
    if (cache)
        cache_reset(cache);
    threads_trim();
    lock_acquire(&state->lock);
    central_retire_empty();
    size_t released = central_purge(true) + pages_release(0);
    SNUG_POKE(state->cap_raise, 0);
    SNUG_POKE(state->released_by_cap, 0);
    state->ceiling_raise = 0;
    lower_ceiling();
    lock_release(&state->lock);
    return released;
}
