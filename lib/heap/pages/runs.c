#include "heap/pages/runs.h"

#include "heap/records/marks.h"

struct runs snug_private_runs;

bool runs_lock_with(size_t descriptors)
{
    lock_acquire(&runs->lock);
    if (SNUG_LIKELY(span_pool_room() >= descriptors))
        return true;
    runs_unlock();
    struct span_batch *batch = span_batch_map();
    if (!batch)
        return false;
    lock_acquire(&runs->lock);
    span_pool_add(batch);
    return true;
}

static void set_range(struct span *span, uintptr_t start, size_t bytes)
{
    span->first_page = start / PAGE;
    span->bytes = bytes;
    pagemap_set_span(start, span);
    pagemap_set_span(start + bytes - 1, span);
}

static struct span *create_span(enum span_state state, uintptr_t start, size_t bytes)
{
    struct span *span = span_create();
    span->state = (uint8_t)state;
    set_range(span, start, bytes);
    return span;
}

/* Wraps, so it can subtract too. */
static void add_to(size_t *figure, size_t amount)
{
    SNUG_POKE(*figure, *figure + amount);
}

struct span *runs_adopt(uintptr_t start, size_t bytes)
{
    add_to(&runs->mapped_bytes, bytes);
    add_to(&runs->taken_bytes, bytes);
    marks_assign_frames(FRAME_MAPPED, start, start + bytes, true);
    struct span *span = create_span(SPAN_TAKEN, start, bytes);
    span->marked_bytes[PAGE_DIRTY] = span->marked_bytes[PAGE_HELD] = 0;
    return span;
}

void runs_mark(struct span *span, bool value)
{
    for (enum page_mark mark = 0; mark < PAGE_MARKS; mark++) {
        marks_assign(mark, span_start(span), span_end(span), value);
        span->marked_bytes[mark] = value ? span->bytes : 0;
    }
}

void runs_send(struct span *span)
{
    span->state = SPAN_IN_KERNEL;
    add_to(&runs->spans_in_kernel, 1);
}

void runs_receive(struct span *span)
{
    span->state = SPAN_TAKEN;
    add_to(&runs->spans_in_kernel, SIZE_MAX);
}

void runs_forget(struct span *span)
{
    runs_receive(span);
    add_to(&runs->mapped_bytes, 0 - span->bytes);
    add_to(&runs->taken_bytes, 0 - span->bytes);
    span_destroy(span);
}

/* The entry may be stale, so callers check that the span is where they expect. */
static struct span *span_near(uintptr_t address)
{
    return snug_leaf_at(address) ? pagemap_span(address) : nullptr;
}

bool runs_adjoin_before(uintptr_t address)
{
    const struct span *span = span_near(address - 1);
    return span && span->state != SPAN_UNUSED && span_end(span) == address;
}

bool runs_adjoin_after(uintptr_t address)
{
    const struct span *span = span_near(address);
    return span && span->state != SPAN_UNUSED && span_start(span) == address;
}

bool runs_end_within(uintptr_t frame)
{
    for (size_t offset = 0; offset < FRAME; offset += PAGE)
        if (runs_adjoin_after(frame + offset) || runs_adjoin_before(frame + offset + PAGE))
            return true;
    return false;
}

struct span *runs_free_before(uintptr_t address)
{
    struct span *span = span_near(address - 1);
    return span && span->state == SPAN_FREE && span_end(span) == address ? span : nullptr;
}

struct span *runs_free_after(uintptr_t address)
{
    struct span *span = span_near(address);
    return span && span->state == SPAN_FREE && span_start(span) == address ? span : nullptr;
}

/* `other` adjoins `free`, and is not in the tree. */
static void absorb(struct span *free, struct span *other)
{
    for (size_t mark = 0; mark < PAGE_MARKS; mark++)
        free->marked_bytes[mark] += other->marked_bytes[mark];
    set_range(free, min_size(span_start(free), span_start(other)), free->bytes + other->bytes);
    span_destroy(other);
}

void runs_put(struct span *span)
{
    add_to(&runs->taken_bytes, 0 - span->bytes);
    for (size_t mark = 0; mark < PAGE_MARKS; mark++)
        add_to(&runs->marked_bytes[mark], span->marked_bytes[mark]);
    runs->most_dirty = max_size(runs->most_dirty, runs->marked_bytes[PAGE_DIRTY]);

    struct span *before = runs_free_before(span_start(span));
    struct span *after = runs_free_after(span_end(span));
    if (!before && !after) {
        span->state = SPAN_FREE;
        tree_insert(&runs->free, span);
        return;
    }
    if (before && after) {
        tree_remove(&runs->free, after);
        absorb(span, after);
    }
    struct span *merged = before ? before : after;
    absorb(merged, span);
    tree_refresh(merged);
}

void runs_put_held(struct span *span)
{
    span->marked_bytes[PAGE_DIRTY] = span->marked_bytes[PAGE_HELD] = span->bytes;
    runs_put(span);
}

/* Moves `part`'s share of a free span's marked bytes to it, and counts the shorter side. */
static void apportion(struct span *free, struct span *part, uintptr_t rest)
{
    size_t rest_bytes = free->bytes - part->bytes;
    for (enum page_mark mark = 0; mark < PAGE_MARKS; mark++) {
        size_t whole = free->marked_bytes[mark];
        size_t share;
        if (whole == 0 || whole == free->bytes)
            share = min_size(whole, part->bytes);
        else if (part->bytes <= rest_bytes)
            share = marks_count(mark, span_start(part), span_end(part));
        else
            share = whole - marks_count(mark, rest, rest + rest_bytes);
        part->marked_bytes[mark] = share;
        free->marked_bytes[mark] = whole - share;
    }
    set_range(free, rest, rest_bytes);
    tree_refresh(free);
}

/* The first `bytes` of a free span, as a span in `state` that is not in the tree. */
static struct span *cut_front(struct span *free, size_t bytes, enum span_state state)
{
    if (bytes == free->bytes) {
        tree_remove(&runs->free, free);
        free->state = (uint8_t)state;
        return free;
    }
    struct span *front = create_span(state, span_start(free), bytes);
    apportion(free, front, span_end(front));
    return front;
}

struct span *runs_take(struct span *free, uintptr_t start, size_t bytes)
{
    if (start > span_start(free))
        tree_insert(&runs->free, cut_front(free, start - span_start(free), SPAN_FREE));
    struct span *span = cut_front(free, bytes, SPAN_TAKEN);
    add_to(&runs->taken_bytes, bytes);
    for (size_t mark = 0; mark < PAGE_MARKS; mark++)
        add_to(&runs->marked_bytes[mark], 0 - span->marked_bytes[mark]);
    runs->least_dirty = min_size(runs->least_dirty, runs->marked_bytes[PAGE_DIRTY]);
    return span;
}

struct span *runs_split(struct span *span, size_t bytes)
{
    struct span *tail = create_span(SPAN_TAKEN, span_start(span) + bytes, span->bytes - bytes);
    set_range(span, span_start(span), bytes);
    return tail;
}

void runs_join(struct span *span, struct span *tail)
{
    set_range(span, span_start(span), span->bytes + tail->bytes);
    span_destroy(tail);
}
