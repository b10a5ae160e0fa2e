#include "heap/records/size_class.h"

#include "heap/records/settings.h"

_Static_assert((int)LONE_CLASS < SNUG_CLASS_SLOTS, "every class needs a slot");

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
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++) {
        size_t bytes = compute_bytes(size_class);
        tables->size[size_class] = (uint32_t)bytes;
        tables->reciprocal[size_class] = compute_reciprocal(bytes);
    }
    tables->reciprocal[LONE_CLASS] = compute_reciprocal(PAGE);
}

void size_class_publish(size_t size_class)
{
    uint8_t *class_of = snug_private_tables.class_of;
    size_t end = size_class_bytes(size_class) / QUANTUM;
    if (SNUG_PEEK(class_of[end - 1]) != NO_CLASS)
        return;
    while (end > 0 && size_class_of((end * QUANTUM - 1) | (settings->min_align - 1)) == size_class)
        SNUG_POKE(class_of[--end], (uint8_t)size_class);
}
