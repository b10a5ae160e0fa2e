#include "heap/records/size_class.h"

#include "heap/records/settings.h"

static_assert(+LONE_CLASS < SNUG_CLASS_SLOTS, "every class needs a slot");

struct snug_tables snug_private_tables;

static size_t compute_bytes(size_t size_class)
{
    if (size_class <= LAST_LINEAR_CLASS)
        return size_class * QUANTUM;
    if (size_class_is_staggered(size_class))
        size_class -= TWIN_DISTANCE;
    return scale_value(scale_step(LINEAR_BYTES) + size_class - LAST_LINEAR_CLASS);
}

/* Just over 2^32 / stride. An offset in a slab times this has the block's index in its high word.
 * The low word is under a page for a multiple of the stride under a page, and for no other distance
 * within a page either way: each step off a multiple adds the reciprocal, a page or more. */
static uint32_t compute_reciprocal(size_t stride)
{
    return (uint32_t)(((uint64_t)1 << 32) / stride) + 1;
}

void size_class_start(void)
{
    struct snug_tables *tables = &snug_private_tables;
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++) {
        tables->size[size_class] = (uint32_t)compute_bytes(size_class);
        tables->reciprocal[size_class] = compute_reciprocal(size_class_stride(size_class));
    }
    tables->reciprocal[LONE_CLASS] = compute_reciprocal(PAGE);
}

size_t size_class_at_index(size_t index)
{
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_ORDINARY_CLASS; size_class++) {
        size_t twin = size_class_of(STAGGER, size_class_bytes(size_class) - 1);
        if (index-- == 0)
            return size_class;
        if (twin != size_class && index-- == 0)
            return twin;
    }
    return NO_CLASS;
}

static void publish_for(size_t align, size_t size_class)
{
    size_t end = size_class_bytes(size_class);
    size_t least = settings->min_align;
    if (SNUG_PEEK(*snug_class_entry(align, end - 1)) != NO_CLASS)
        return;
    for (; end > 0 && size_class_of(max_size(align, least), (end - 1) | (least - 1)) == size_class;
         end -= QUANTUM)
        SNUG_POKE(*snug_class_entry(align, end - 1), (uint16_t)size_class);
}

void size_class_publish(size_t size_class)
{
    if (settings->interval > 0) /* every allocation must then pass the sampler */
        return;
    publish_for(STAGGER, size_class);
    publish_for(2 * STAGGER, size_class);
}
