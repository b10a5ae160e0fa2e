#include "heap/entry/zero.h"

#include "heap/pages/pages.h"
#include "heap/records/marks.h"
#include "heap/records/settings.h"

#include <string.h>

/* Going through this much costs less than releasing it and faulting some of it in again. */
constexpr size_t LONGEST_KEPT = 2 * FRAME;
enum { MOST_STRETCHES = 8, FEWEST_RELEASED = 8 };

/* Reading this much costs about as much as a release does among threads, and that as two faults. */
constexpr size_t LONGEST_READ = 512 * KIB;
constexpr size_t RELEASE_COST = 2 * PAGE;

/* Of recent releases, in bytes that could have been faulted in. A lost update does no harm. */
PROCESS_WIDE size_t snug_private_release_cost;

/* Reading a page that is not resident does not make it so. */
static bool page_is_zero(uintptr_t page)
{
    static const char zeros[PAGE];
    return *(const size_t *)page == 0 && memcmp((const void *)page, zeros, PAGE) == 0;
}

static void clear_written(uintptr_t start, uintptr_t end)
{
    for (uintptr_t written = start; start < end; start = written + PAGE, written = start) {
        while (written < end && !page_is_zero(written))
            written += PAGE;
        memset((void *)start, 0, written - start);
    }
}

/* A huge page is resident whatever it holds. */
static bool may_be_huge(uintptr_t start, uintptr_t end)
{
    bool is_huge = false;
    lock_acquire(&runs->lock);
    for (uintptr_t frame = SNUG_ALIGN_DOWN(FRAME, start); frame < end && !is_huge; frame += FRAME)
        is_huge = marks_frame_has(FRAME_HUGE, frame);
    runs_unlock();
    return is_huge;
}

static void clear_unused(uintptr_t start, uintptr_t end)
{
    uintptr_t low = SNUG_ALIGN_UP(settings->os_page, start);
    uintptr_t high = SNUG_ALIGN_DOWN(settings->os_page, end);
    if (excess(high, low) < FEWEST_RELEASED * PAGE || may_be_huge(low, high) ||
        !os_release((void *)low, high - low))
        low = high = end;
    clear_written(start, low);
    clear_written(high, end);
}

/* Programs fill a buffer from its start, and are likely to do so again. So what has been written
 * there is cleared, and once that thins out, the rest is released without a look. */
static void clear_start(uintptr_t start, uintptr_t end, size_t step)
{
    uintptr_t edge = start;
    uintptr_t written = start;
    for (size_t used = 0, blank = 0; edge < end && blank <= 1 + used / MOST_STRETCHES;) {
        bool is_blank = page_is_zero(edge);
        ++*(is_blank ? &blank : &used);
        edge += min_size(step, end - edge);
        written = is_blank ? written : edge;
    }
    memset((void *)start, 0, written - start);
    clear_unused(step == PAGE ? edge : written, end);
}

/* Looking through a short block costs less than releasing it, but for a fault the first time that
 * each page is read. So releasing goes on only until it has cost as much as reading the whole heap.
 * Long blocks are still released, which undoes that reading. */
static void clear_sparse(uintptr_t start, uintptr_t end, bool is_likely_resident)
{
    size_t bytes = end - start;
    size_t spent = SNUG_PEEK(snug_private_release_cost);
    bool is_short = bytes <= LONGEST_READ;
    if (is_short && spent >= pages_footprint()) {
        clear_written(start, end);
        return;
    }
    SNUG_POKE(snug_private_release_cost, is_short ? spent + RELEASE_COST : excess(spent, bytes));
    if (is_likely_resident && !page_is_zero(SNUG_ALIGN_DOWN(PAGE, start + bytes / 2)))
        clear_written(start, end);
    else
        clear_start(start, end, PAGE);
}

void zero_pages(uintptr_t start, uintptr_t end, enum zeroing how)
{
    size_t bytes = end - start;
    if (how != ZERO_DENSE)
        clear_sparse(start, end, how == ZERO_SPARSE && bytes <= LONGEST_KEPT);
    else if (bytes <= LONGEST_KEPT)
        memset((void *)start, 0, bytes);
    else
        clear_start(start, end, SNUG_ALIGN_UP(PAGE, bytes / MOST_STRETCHES));
}
