/* The page map's marks on pages and frames, by address. All calls are under the page lock, and on
 * ranges of whole pages that the map covers. */
#ifndef SNUG_MARKS_H
#define SNUG_MARKS_H

#include "heap/records/pagemap.h"

void marks_assign(enum page_mark mark, uintptr_t start, uintptr_t end, bool value);

/* The bytes in marked pages. */
size_t marks_count(enum page_mark mark, uintptr_t start, uintptr_t end);

/* The start of the first page whose mark has `value`, or else `end`. */
uintptr_t marks_find(enum page_mark mark, uintptr_t start, uintptr_t end, bool value);

static inline uintptr_t marks_start(enum page_mark mark, uintptr_t start, uintptr_t end)
{
    return marks_find(mark, start, end, true);
}

/* The end of the last marked page, or else `start`. */
uintptr_t marks_end(enum page_mark mark, uintptr_t start, uintptr_t end);

static inline bool marks_frame_has(enum frame_mark mark, uintptr_t address)
{
    return bitmap_test(pagemap_leaf(address)->frame_marks[mark], address / FRAME % LEAF_FRAMES);
}

/* For each frame that the range reaches into. */
void marks_assign_frames(enum frame_mark mark, uintptr_t start, uintptr_t end, bool value);

#endif
