#include "heap/records/marks.h"

/* The part of a range that lies in one leaf, as indices into that leaf's bitmaps. */
struct stretch {
    struct leaf *leaf;
    size_t from;
    size_t to;
};

static struct stretch first_stretch(uintptr_t start, uintptr_t end)
{
    size_t from = start / PAGE % LEAF_PAGES;
    return (struct stretch){pagemap_leaf(start), from,
                            min_size(from + (end - start) / PAGE, LEAF_PAGES)};
}

static uintptr_t address_in(struct stretch stretch, size_t index)
{
    return stretch.leaf->start + index * PAGE;
}

void marks_assign(enum page_mark mark, uintptr_t start, uintptr_t end, bool value)
{
    for (struct stretch stretch; start < end; start = address_in(stretch, stretch.to)) {
        stretch = first_stretch(start, end);
        bitmap_assign(stretch.leaf->page_marks[mark], stretch.from, stretch.to, value);
    }
}

size_t marks_count(enum page_mark mark, uintptr_t start, uintptr_t end)
{
    size_t pages = 0;
    for (struct stretch stretch; start < end; start = address_in(stretch, stretch.to)) {
        stretch = first_stretch(start, end);
        pages += bitmap_count(stretch.leaf->page_marks[mark], stretch.from, stretch.to);
    }
    return pages * PAGE;
}

uintptr_t marks_find(enum page_mark mark, uintptr_t start, uintptr_t end, bool value)
{
    for (struct stretch stretch; start < end; start = address_in(stretch, stretch.to)) {
        stretch = first_stretch(start, end);
        size_t index =
            bitmap_first(stretch.leaf->page_marks[mark], stretch.from, stretch.to, value);
        if (index < stretch.to)
            return address_in(stretch, index);
    }
    return end;
}

uintptr_t marks_end(enum page_mark mark, uintptr_t start, uintptr_t end)
{
    for (struct stretch stretch; start < end; end = address_in(stretch, stretch.from)) {
        stretch = first_stretch(max_size(start, SNUG_ALIGN_DOWN(LEAF_BYTES, end - 1)), end);
        size_t index = bitmap_end(stretch.leaf->page_marks[mark], stretch.from, stretch.to, true);
        if (index > stretch.from)
            return address_in(stretch, index);
    }
    return start;
}

void marks_assign_frames(enum frame_mark mark, uintptr_t start, uintptr_t end, bool value)
{
    const size_t pages = FRAME / PAGE;
    for (struct stretch stretch; start < end; start = address_in(stretch, stretch.to)) {
        stretch = first_stretch(start, end);
        bitmap_assign(stretch.leaf->frame_marks[mark], stretch.from / pages,
                      (stretch.to + pages - 1) / pages, value);
    }
}
