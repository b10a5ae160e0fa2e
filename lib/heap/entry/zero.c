#include "heap/entry/zero.h"

#include "heap/pages/runs.h"
#include "heap/records/marks.h"
#include "heap/records/settings.h"

#include <string.h>

/* A range is judged in a few stretches, each long enough to be worth a system call. */
#define SHORTEST_STRETCH (256 * KIB)
enum { MOST_STRETCHES = 8 };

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
    if (excess(high, low) < SHORTEST_STRETCH / 2 || may_be_huge(low, high) ||
        !os_release((void *)low, high - low))
        low = high = end;
    clear_used(start, low, false);
    clear_used(high, end, false);
}

/* Stretches whose first and last pages are zero were probably not used, and are released without a
 * look. */
void zero_pages(uintptr_t start, uintptr_t end, bool is_dense)
{
    size_t stretch =
        SNUG_ALIGN_UP(PAGE, max_size((end - start) / MOST_STRETCHES, SHORTEST_STRETCH));
    uintptr_t unused = start;
    bool is_short = end - start <= (is_dense ? 2 * FRAME : stretch);
    for (uintptr_t next; !is_short && start < end; start = next) {
        next = start + min_size(stretch, end - start);
        if (page_is_zero(start) && page_is_zero(next - PAGE))
            continue;
        clear_unused(unused, start);
        clear_used(start, next, is_dense);
        unused = next;
    }
    clear_unused(unused, start);
    clear_used(start, end, is_dense);
}
