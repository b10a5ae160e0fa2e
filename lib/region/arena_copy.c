/* Arena blocks that start as a copy. */
#include "host.h"

#include <snug/arena.h>

/* Leaves room for half as much again where it can, so that growth in small steps stays linear. */
static void *alloc_with_room(snug_arena *arena, size_t align, size_t size)
{
    size_t roomy = size <= PTRDIFF_MAX ? size + size / 2 : size;
    void *block = snug_arena_aligned_alloc(arena, align, roomy);
    if (!block)
        return snug_arena_aligned_alloc(arena, align, size);
    snug_arena_resize(arena, block, roomy, size);
    return block;
}

void *snug_arena_aligned_realloc(snug_arena *arena, void *block, size_t old_size, size_t align,
                                 size_t size)
{
    if (!block || !snug_is_power_of_two(align))
        return snug_arena_aligned_alloc(arena, align, size);
    if (snug_pointer_is_aligned(align, block) && snug_arena_resize(arena, block, old_size, size))
        return block;

    void *moved = alloc_with_room(arena, align, size);
    if (moved)
        host_copy(moved, block, old_size < size ? old_size : size);
    return moved;
}

void *snug_arena_realloc(snug_arena *arena, void *block, size_t old_size, size_t size)
{
    return snug_arena_aligned_realloc(arena, block, old_size, SNUG_ARENA_ALIGN, size);
}

void *snug_arena_memdup(snug_arena *arena, const void *bytes, size_t size)
{
    void *copy = snug_arena_alloc(arena, size);
    if (copy && size > 0)
        host_copy(copy, bytes, size);
    return copy;
}

char *snug_arena_strndup(snug_arena *arena, const char *text, size_t most)
{
    size_t length = host_text_length(text, most);
    char *copy = snug_arena_alloc(arena, length + 1);
    if (copy) {
        host_copy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

char *snug_arena_strdup(snug_arena *arena, const char *text)
{
    return snug_arena_strndup(arena, text, PTRDIFF_MAX);
}
