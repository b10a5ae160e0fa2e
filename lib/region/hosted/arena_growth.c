/* An arena on the heap: a stack of chunks in use, and spares kept from resets and rewinds. */
#include "region/arena_core.h"
#include "region/host.h"
#include "region/hosted/chunk.h"

#include <snug/heap.h>
#include <sys/param.h>

#define DEFAULT_KEEP ((size_t)8 << 20)

/* A request gets a chunk of its own if it is over this size and a quarter of the next chunk. */
#define SMALL_REQUEST ((size_t)16 << 10)

/* Work that repeats finds its chunk first among the spares; the rest must not search for long. */
#define SPARES_SEARCHED 16

struct heap_arena {
    snug_arena core;
    struct chunk *used;    /* newest first */
    struct chunk *current; /* the newest that is not alone */
    struct chunk *spares;  /* in the order in which they were last wanted */
    size_t spare_bytes;
    size_t spare_bytes_kept;
    size_t full_size;
    size_t limit; /* 0 for none */
};

/* Keeps the first spares that fit in `most` bytes. */
static void trim_spares(struct heap_arena *arena, size_t most)
{
    size_t kept = 0;
    for (struct chunk **link = &arena->spares; arena->spare_bytes > most && *link;) {
        struct chunk *chunk = *link;
        if (chunk->held <= most - kept) {
            kept += chunk->held;
            link = &chunk->next;
            continue;
        }
        *link = chunk->next;
        arena->spare_bytes -= chunk->held;
        arena->core.held -= chunk->held;
        chunk_destroy(arena->core.watch, chunk);
    }
}

static struct chunk *take_spare(struct heap_arena *arena, bool alone, size_t align, size_t least)
{
    struct chunk **link = &arena->spares;
    for (int i = 0; i < SPARES_SEARCHED && *link; i++, link = &(*link)->next) {
        struct chunk *chunk = *link;
        if (chunk->alone != alone || chunk->size < least)
            continue;
        if (alone &&
            (!snug_pointer_is_aligned(align, chunk->base) || chunk->size / 2 > MAX(least, align)))
            continue;
        *link = chunk->next;
        arena->spare_bytes -= chunk->held;
        return chunk;
    }
    return NULL;
}

/* Short of memory or near the limit, gives up the spares, then settles for less than `size`. */
static struct chunk *take_new(struct heap_arena *arena, size_t align, size_t size, size_t least)
{
    snug_arena *core = &arena->core;
    for (;;) {
        struct chunk *chunk = NULL;
        if (!arena->limit || chunk_cost(align, size) <= arena->limit - core->held)
            chunk = chunk_create(core->watch, align, size);
        if (chunk) {
            core->held += chunk->held;
            return chunk;
        }
        if (arena->spares)
            trim_spares(arena, 0);
        else if (size > least)
            size = MAX(size / 2, least);
        else
            return NULL;
    }
}

static bool push_chunk(struct heap_arena *arena, bool alone, size_t align, size_t size,
                       size_t least)
{
    struct chunk *chunk = take_spare(arena, alone, align, least);
    if (!chunk)
        chunk = take_new(arena, align, size, least);
    if (!chunk)
        return false;
    chunk->alone = alone;
    chunk->interrupted = arena->current;
    chunk->next = arena->used;
    arena->used = chunk;
    return true;
}

static void enter_chunk(struct heap_arena *arena, struct chunk *chunk)
{
    arena->current = chunk;
    arena_enter(&arena->core, chunk->base, chunk->size);
}

static void *alloc_alone(struct heap_arena *arena, size_t align, size_t size)
{
    snug_arena *core = &arena->core;
    size_t lead = SNUG_ALIGN_UP(align, arena_gap(core));
    size_t footprint = arena_footprint(core, size);
    if (!push_chunk(arena, true, align, lead + footprint, lead + footprint))
        return host_no_memory();

    char *block = arena->used->base + lead;
    core->window.depth++;
    core->window.spent += footprint;
    core->window.padding += footprint - size;
    if (watching(core->watch))
        watch_allocated(core->watch, block, size);
    return block;
}

static void *grow_and_alloc(snug_arena *core, size_t align, size_t size)
{
    struct heap_arena *arena = (struct heap_arena *)core;
    align = MAX(align, SNUG_ARENA_ALIGN);
    size_t least; /* that holds the block wherever the chunk starts */
    if (__builtin_add_overflow(arena_footprint(core, size),
                               arena_gap(core) + align - SNUG_ARENA_ALIGN, &least) ||
        least > PTRDIFF_MAX)
        return host_no_memory();

    size_t next_size = MIN(2 * arena->current->size, arena->full_size);
    if (least <= MAX(next_size / 4, SMALL_REQUEST) &&
        push_chunk(arena, false, SNUG_ARENA_ALIGN, MAX(next_size, least), least)) {
        core->window.depth++;
        core->window.spent += (size_t)(core->window.next - core->base);
        enter_chunk(arena, arena->used);
        return snug_arena_alloc_slow(core, align, size);
    }
    return alloc_alone(arena, align, size);
}

static bool fits_alone(const snug_arena *core, const char *block, size_t footprint)
{
    const struct chunk *chunk = ((const struct heap_arena *)core)->used;
    size_t offset = (uintptr_t)block - (uintptr_t)chunk->base;
    return chunk->alone && offset < chunk->size && footprint <= chunk->size - offset;
}

static void unwind(snug_arena *core, size_t depth)
{
    struct heap_arena *arena = (struct heap_arena *)core;
    for (; core->window.depth > depth; core->window.depth--) {
        struct chunk *chunk = arena->used;
        if (watching(core->watch))
            watch_cut(core->watch, chunk->base, chunk->base + chunk->size);
        arena->current = chunk->interrupted;
        arena->used = chunk->next;
        chunk->next = arena->spares;
        arena->spares = chunk;
        arena->spare_bytes += chunk->held;
    }
    enter_chunk(arena, arena->current);
    trim_spares(arena, arena->spare_bytes_kept);
}

static void destroy(snug_arena *core)
{
    struct heap_arena *arena = (struct heap_arena *)core;
    chunk_destroy_list(core->watch, arena->spares);
    chunk_destroy_list(core->watch, arena->used);
    if (watching(core->watch))
        watch_stop(core->watch);
    SNUG_DELETE(arena);
}

static const struct arena_growth on_heap = {grow_and_alloc, fits_alone, unwind, destroy};

snug_arena *snug_arena_create(const snug_arena_options *options)
{
    size_t first = options && options->first_chunk ? options->first_chunk : CHUNK_FIRST_SIZE;
    size_t limit = options ? options->limit : 0;
    size_t keep = options && options->keep ? options->keep : DEFAULT_KEEP;

    size_t held = snug_good_size(sizeof(struct heap_arena));
    struct heap_arena *arena = !limit || held <= limit ? SNUG_NEW(struct heap_arena) : NULL;
    if (!arena)
        return host_no_memory();
    *arena = (struct heap_arena){
        .core = {.held = held, .growth = &on_heap, .watch = watch_start_on_heap()},
        .full_size = MAX(first, CHUNK_FULL_SIZE),
        .limit = limit,
    };

    /* A size that the caller chose is met in full, unless there is also a limit. */
    size_t least = arena_gap(&arena->core) + SNUG_ARENA_ALIGN;
    first = MAX(first, least);
    if (!push_chunk(arena, false, SNUG_ARENA_ALIGN, first, limit ? least : first)) {
        destroy(&arena->core);
        return host_no_memory();
    }
    enter_chunk(arena, arena->used);
    arena->spare_bytes_kept = keep - MIN(keep, arena->core.held);
    return &arena->core;
}
