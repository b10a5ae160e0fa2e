/* Arena blocks that start as a copy. */
#include "arena_room.h"
#include "host.h"

static void forget_room(void *data)
{
    struct room *room = data;
    *room_link(&room->cleanup.rooms, room->block) = NULL;
}

/* A block of `size` that can grow in place to `most`, whatever is allocated after it. */
static void *alloc_with_room(snug_arena *arena, size_t align, size_t size, size_t most)
{
    snug_mark mark = snug_arena_mark(arena);
    struct room *room = arena_alloc_record(arena, sizeof *room);
    void *block = room ? snug_arena_aligned_alloc(arena, align, most) : NULL;
    if (!block) {
        snug_arena_rewind_slow(arena, mark.next, mark.padding, mark.spent, mark.depth);
        return NULL;
    }
    arena->window.padding += most - size;
    if (watching(arena->watch))
        watch_resized(arena->watch, block, most, size);

    host_zero(room->children, sizeof room->children);
    room->block = block;
    room->footprint = arena_footprint(arena, most);
    arena_push_cleanup(arena, &room->cleanup, forget_room, room);
    *room_link(&room->cleanup.rooms, block) = room;
    return block;
}

/* Growth by half or more is linear as it is, and a small block costs less to copy than to record.
 */
static bool needs_room(size_t old_size, size_t size)
{
    return old_size > sizeof(struct room) && size > old_size && size - old_size < old_size / 2;
}

void *snug_arena_aligned_realloc(snug_arena *arena, void *block, size_t old_size, size_t align,
                                 size_t size)
{
    if (!block || !snug_is_power_of_two(align))
        return snug_arena_aligned_alloc(arena, align, size);
    if (snug_pointer_is_aligned(align, block) && snug_arena_resize(arena, block, old_size, size))
        return block;

    void *moved =
        needs_room(old_size, size) ? alloc_with_room(arena, align, size, 2 * old_size) : NULL;
    if (!moved)
        moved = snug_arena_aligned_alloc(arena, align, size);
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
