#include "heap/size_class.h"

#include "heap/settings.h"

_Static_assert((int)LONE_CLASS < SNUG_CLASS_SLOTS, "every class needs a slot");

_Static_assert(SNUG_TABLED_BYTES <= FINE_BYTES, "the table knows no unused classes");

struct snug_tables snug_private_tables;

static size_t compute_bytes(size_t size_class)
{
    if (size_class <= LAST_LINEAR_CLASS)
        return size_class * QUANTUM;
    return scale_value(scale_step(LINEAR_BYTES) + size_class - LAST_LINEAR_CLASS);
}

/* Just over 2^32 / size. An offset in a slab times this has the block's index in its high word.
 * The low word is under a page for a multiple of the size under a page, and for no other distance
 * within a page either way: each step off a multiple adds the reciprocal, which exceeds a page. */
static uint32_t compute_reciprocal(size_t bytes)
{
    return (uint32_t)(((uint64_t)1 << 32) / bytes) + 1;
}

void size_class_start(void)
{
    struct snug_tables *tables = &snug_private_tables;
    size_t quantum = 0;
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++) {
        size_t bytes = compute_bytes(size_class);
        tables->size[size_class] = (uint32_t)bytes;
        tables->reciprocal[size_class] = compute_reciprocal(bytes);
        if (!snug_is_aligned(settings->min_align, bytes) || bytes > SNUG_TABLED_BYTES)
            continue;
        for (; quantum < bytes / QUANTUM; quantum++)
            SNUG_POKE(tables->class_of[quantum], (uint8_t)size_class);
    }
    tables->reciprocal[LONE_CLASS] = compute_reciprocal(PAGE);
}
