/* Carving an arena's current chunk, which in a caller's buffer is the only one. */
#include "arena_room.h"
#include "buffer.h"
#include "host.h"

_Static_assert(sizeof(snug_arena) + 2 * (SNUG_ARENA_ALIGN - 1) <= SNUG_ARENA_OVERHEAD,
               "SNUG_ARENA_OVERHEAD must cover the record and the padding at both ends");

snug_arena *snug_arena_create_in(void *buffer, size_t bytes)
{
    struct buffer_layout layout;
    if (!buffer_divide(buffer, bytes, sizeof(snug_arena), SNUG_ARENA_ALIGN, SNUG_ARENA_ALIGN,
                       &layout))
        return host_no_memory();

    struct watch *watch = watch_start_in_buffer(buffer, bytes);
    snug_arena *arena = layout.record;
    host_zero(arena, sizeof *arena);
    arena->watch = watch;
    arena_enter(arena, layout.base, snug_align_down(SNUG_ARENA_ALIGN, layout.room));
    arena->margin = (unsigned char)(bytes - (size_t)(arena->end - arena->base));
    if (watching(watch))
        watch_add_buffer(watch, layout.base, layout.room);
    return arena;
}

bool snug_arena_defer(snug_arena *arena, void (*run)(void *), void *data)
{
    struct cleanup *cleanup =
        run ? arena_alloc_record(arena, sizeof *cleanup) : host_bad_argument();
    if (cleanup)
        arena_push_cleanup(arena, cleanup, run, data);
    return cleanup != NULL;
}

/* Each is off the list before it runs, since it may use the arena. */
static void run_cleanups(snug_arena *arena, size_t depth)
{
    while (arena->cleanups && arena->cleanups->depth >= depth) {
        const struct cleanup *cleanup = arena->cleanups;
        arena->cleanups = cleanup->older;
        cleanup->run(cleanup->data);
    }
}

void snug_arena_destroy(snug_arena *arena)
{
    if (!arena)
        return;
    run_cleanups(arena, 0);
    if (arena->grows)
        arena_growing(arena)->growth->destroy(arena);
    else if (watching(arena->watch))
        watch_stop(arena->watch);
}

void *snug_arena_alloc_slow(snug_arena *arena, size_t align, size_t size)
{
    if (!snug_is_power_of_two(align))
        return host_bad_argument();
    if (size > PTRDIFF_MAX)
        return host_no_memory();

    char *next = arena->window.next;
    size_t room = (size_t)(arena->end - next);
    size_t before = snug_pointer_padding(align, next);
    size_t footprint = arena_footprint(arena, size);
    if (before > room || footprint > room - before)
        return arena->grows ? arena_growing(arena)->growth->alloc(arena, align, size)
                            : host_no_memory();

    arena_seek(arena, next + before + footprint);
    arena->window.padding += before + footprint - size;
    if (watching(arena->watch))
        watch_allocated(arena->watch, next + before, size);
    return next + before;
}

/* Makes a block take more or less of the arena, which only the last can. */
static bool move_end(snug_arena *arena, char *block, size_t old_footprint, size_t footprint)
{
    /* Another chunk may end just where an empty current one begins. */
    if (block + old_footprint == arena->window.next && arena->window.next != arena->base) {
        if (footprint > (size_t)(arena->end - block))
            return false;
        arena_seek(arena, block + footprint);
    } else if (arena->grows && arena_growing(arena)->growth->fits_alone(arena, block, footprint)) {
        arena->window.spent += footprint - old_footprint;
    } else {
        return false;
    }
    arena->window.padding += footprint - old_footprint;
    return true;
}

static bool refit(snug_arena *arena, char *block, size_t old_footprint, size_t footprint)
{
    struct room *room = arena->cleanups ? *room_link(&arena->cleanups->rooms, block) : NULL;
    if (room && room->footprint >= old_footprint) {
        /* A buffer that is trimmed after each step must not lose its room each time. */
        if (footprint <= room->footprint &&
            (footprint > old_footprint || footprint > room->footprint / 4))
            return true;
        old_footprint = room->footprint;
    }
    if (!move_end(arena, block, old_footprint, footprint))
        return footprint <= old_footprint;
    /* Never raised, since a rewind may undo the growth. */
    if (room && room->footprint > footprint)
        room->footprint = footprint;
    return true;
}

bool snug_arena_resize(snug_arena *arena, void *block, size_t old_size, size_t size)
{
    if (!block || size > PTRDIFF_MAX)
        return false;
    size_t old_footprint = arena_footprint(arena, old_size);
    size_t footprint = arena_footprint(arena, size);
    if (footprint != old_footprint && !refit(arena, block, old_footprint, footprint))
        return false;

    arena->window.padding += old_size - size;
    if (watching(arena->watch))
        watch_resized(arena->watch, block, old_size, size);
    return true;
}

__attribute__((noinline)) static void unwind(snug_arena *arena, size_t depth)
{
    run_cleanups(arena, depth);
    if (arena->grows)
        arena_growing(arena)->growth->unwind(arena, depth);
    arena->window.depth = depth;
}

/* Frees the current chunk from `next` on. */
static void cut(snug_arena *arena, char *next, size_t padding, size_t spent)
{
    if (watching(arena->watch))
        watch_cut(arena->watch, next, arena->end);
    arena_seek(arena, next);
    arena->window.padding = padding;
    arena->window.spent = spent;
}

void snug_arena_rewind_slow(snug_arena *arena, char *next, size_t padding, size_t spent,
                            size_t depth)
{
    if (depth < arena->window.depth)
        unwind(arena, depth);
    /* A mark may lie ahead of the window, if the block before it has shrunk since. */
    if (depth != arena->window.depth ||
        (uintptr_t)next - (uintptr_t)arena->base > (size_t)(arena->end - arena->base))
        host_abort("rewind to a mark that is void or another arena's", next);
    cut(arena, next, padding, spent);
}

void snug_arena_reset(snug_arena *arena)
{
    if (arena->window.depth > 0)
        unwind(arena, 0);
    cut(arena, arena->base, 0, 0);
}

snug_arena_stats snug_arena_get_stats(const snug_arena *arena)
{
    size_t used = arena->window.spent + (size_t)(arena->window.next - arena->base);
    size_t held = arena->grows ? arena_growing(arena)->held
                               : (size_t)(arena->end - arena->base) + arena->margin;
    return (snug_arena_stats){used - arena->window.padding, arena->window.padding, held};
}
