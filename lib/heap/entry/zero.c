#include "heap/entry/zero.h"

#include "heap/pages/runs.h"
#include "heap/records/marks.h"
#include "heap/records/settings.h"

#include <string.h>

/* Where a block is dense, one page speaks for a stretch of at least this length. */
#define SHORTEST_STRETCH (256 * KIB)
enum { MOST_STRETCHES = 8, FEWEST_RELEASED = 8 };

/* Reading a page that is not resident does not make it so. */
static bool page_is_zero(uintptr_t page)
{
    static const char zeros[PAGE];
    return *(const size_t *)page == 0 && memcmp((const void *)page, zeros, PAGE) == 0;
}

/* Writing to a page that was only read costs a second fault, and interrupts the other threads. */
static void clear_used(uintptr_t start, uintptr_t end, bool is_dense)
{
    for (uintptr_t written = start; start < end; start = written + PAGE, written = start) {
        while (written < end && (is_dense || !page_is_zero(written)))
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
    clear_used(start, low, false);
    clear_used(high, end, false);
}

/* Programs fill a buffer from its start, and are likely to do so again. So what has been written
 * there is cleared, and once that thins out, the rest is released without a look. */
void zero_pages(uintptr_t start, uintptr_t end, enum zeroing how)
{
    size_t stretch =
        SNUG_ALIGN_UP(PAGE, max_size((end - start) / MOST_STRETCHES, SHORTEST_STRETCH));
    size_t step = how == ZERO_DENSE ? stretch : PAGE;
    size_t whole = how == ZERO_DENSE ? 2 * FRAME : how == ZERO_SPARSE ? SHORTEST_STRETCH : 0;
    uintptr_t edge = end - start <= whole ? end : start;
    for (size_t used = 0, blank = 0; edge < end && blank <= 1 + used / MOST_STRETCHES;) {
        ++*(page_is_zero(edge) ? &blank : &used);
        edge += min_size(step, end - edge);
    }
    clear_used(start, edge, how == ZERO_DENSE);
    clear_unused(edge, end);
}
