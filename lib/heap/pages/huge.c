#include "heap/pages/huge.h"

#include "heap/pages/runs.h"
#include "heap/records/marks.h"
#include "heap/records/settings.h"

/* Each allowed range costs two of the process's limited mappings. */
enum { ALLOWED_RANGES = 32 };

struct address_range {
    uintptr_t start, end;
};

/* Under the page lock. */
PROCESS_WIDE struct allowed {
    size_t oldest;
    struct address_range ranges[ALLOWED_RANGES];
} snug_private_allowed;

static struct allowed *const allowed = &snug_private_allowed;

static void refuse_range(struct address_range range)
{
    if (range.start < range.end)
        os_refuse_huge((void *)range.start, range.end - range.start);
}

void huge_allow(uintptr_t start, uintptr_t end)
{
    os_allow_huge((void *)start, end - start);
    struct address_range evicted = {};
    lock_acquire(&runs->lock);
    marks_assign_frames(FRAME_HUGE, start, end, true);
    struct address_range *newest = &allowed->ranges[(allowed->oldest - 1) % ALLOWED_RANGES];
    if (newest->end == start) {
        newest->end = end;
    } else if (settings->huge_pages != HUGE_PAGES_ALWAYS) {
        struct address_range *oldest = &allowed->ranges[allowed->oldest++ % ALLOWED_RANGES];
        evicted = *oldest;
        *oldest = (struct address_range){start, end};
    }
    runs_unlock();
    refuse_range(evicted);
}

void huge_withdraw(uintptr_t start, uintptr_t end)
{
    if (settings->huge_pages == HUGE_PAGES_ALWAYS)
        return;
    struct address_range met[ALLOWED_RANGES];
    size_t count = 0;
    lock_acquire(&runs->lock);
    for (size_t i = 0; i < ALLOWED_RANGES; i++) {
        if (allowed->ranges[i].start < end && allowed->ranges[i].end > start) {
            met[count++] = allowed->ranges[i];
            allowed->ranges[i] = (struct address_range){};
        }
    }
    bool could_hold_one = end - start >= FRAME;
    if (could_hold_one)
        marks_assign_frames(FRAME_HUGE, start, end, true);
    runs_unlock();
    while (count > 0)
        refuse_range(met[--count]);
    if (could_hold_one)
        refuse_range((struct address_range){start, end});
}

void huge_note_release(uintptr_t start, uintptr_t end, uintptr_t low, uintptr_t high)
{
    for (uintptr_t frame = SNUG_ALIGN_DOWN(FRAME, start); frame < end; frame += FRAME) {
        if (!marks_frame_has(FRAME_HUGE, frame))
            continue;
        bool is_gone = frame >= low && frame + FRAME <= high &&
                       marks_count(PAGE_DIRTY, frame, frame + FRAME) == 0;
        marks_assign_frames(FRAME_TORN, frame, frame + FRAME, !is_gone);
        marks_assign_frames(FRAME_HUGE, frame, frame + FRAME,
                            !is_gone || settings->huge_pages == HUGE_PAGES_ALWAYS);
    }
}

static size_t next_torn(const struct leaf *leaf, size_t from)
{
    return bitmap_first(leaf->frame_marks[FRAME_TORN], from, LEAF_FRAMES, true);
}

bool huge_split_one(void)
{
    lock_acquire(&runs->lock);
    const struct leaf *leaf = pagemap_newest_leaf();
    while (leaf && next_torn(leaf, 0) == LEAF_FRAMES)
        leaf = leaf->older;
    uintptr_t frame = leaf ? leaf->start + next_torn(leaf, 0) * FRAME : 0;
    if (leaf) {
        marks_assign_frames(FRAME_TORN, frame, frame + FRAME, false);
        marks_assign_frames(FRAME_HUGE, frame, frame + FRAME,
                            settings->huge_pages == HUGE_PAGES_ALWAYS);
    }
    runs_unlock();
    if (leaf)
        os_split_huge((void *)frame);
    return leaf;
}

size_t huge_torn_bytes(void)
{
    size_t bytes = 0;
    for (const struct leaf *leaf = pagemap_newest_leaf(); leaf; leaf = leaf->older) {
        for (size_t i = next_torn(leaf, 0); i < LEAF_FRAMES; i = next_torn(leaf, i + 1)) {
            uintptr_t frame = leaf->start + i * FRAME;
            bytes += FRAME - marks_count(PAGE_DIRTY, frame, frame + FRAME);
        }
    }
    return bytes;
}
