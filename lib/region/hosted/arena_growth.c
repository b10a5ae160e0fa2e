/* An arena on the heap: a stack of chunks in use, and spares kept from resets and rewinds. */
#include "region/arena_core.h"
#include "region/buffer.h"
#include "region/host.h"
#include "region/hosted/chunk.h"

#include <snug/heap.h>
#include <stdckdint.h>
#include <sys/param.h>

constexpr size_t DEFAULT_KEEP = 8 << 20;

/* A request gets a chunk of its own if it is over this size and a quarter of the next chunk. */
constexpr size_t SMALL_REQUEST = 16 << 10;

/* Work that repeats finds its chunk first among the spares; the rest must not search for long. */
constexpr int SPARES_SEARCHED = 16;

struct heap_arena {
    union {
        snug_arena core;
        struct growing_arena growing;
    };
    struct chunk *used;    /* newest first */
    struct chunk *current; /* the newest that is not alone */
    struct chunk *spares;  /* in the order in which they were last wanted */
    size_t spare_bytes;
    size_t spare_bytes_kept;
    size_t most_needed; /* at any one time */
    size_t first_size;  /* of a chunk from the heap */
    size_t limit;       /* on `held`, which counts a caller's buffer too */
    bool in_buffer;
};

/* The start of a caller's buffer, of which the rest is the first chunk. */
struct spilling_arena {
    struct heap_arena arena;
    struct chunk buffer;
};

static_assert(sizeof(struct spilling_arena) + 2 * (SNUG_ARENA_ALIGN - 1) <=
                  SNUG_ARENA_SPILL_OVERHEAD,
              "SNUG_ARENA_SPILL_OVERHEAD must cover the records and the padding at both ends");

static void drop_spare(struct heap_arena *arena, struct chunk **link)
{
    struct chunk *chunk = *link;
    *link = chunk->next;
    arena->spare_bytes -= chunk->held;
    arena->growing.held -= chunk->held;
    chunk_destroy(arena->core.watch, chunk);
}

/* Keeps the first spares that fit in `most` bytes. */
static void trim_spares(struct heap_arena *arena, size_t most)
{
    size_t kept = 0;
    for (struct chunk **link = &arena->spares; arena->spare_bytes > most && *link;) {
        struct chunk *chunk = *link;
        if (chunk->held <= most - kept) {
            kept += chunk->held;
            link = &chunk->next;
        } else {
            drop_spare(arena, link);
        }
    }
}

/* A chunk for one block must hold it at its alignment, and not be over twice what it needs. */
static bool suits(const struct chunk *chunk, bool alone, size_t align, size_t least)
{
    size_t lead = snug_pointer_padding(align, chunk->base);
    return chunk->alone == alone && chunk->size >= least && chunk->size - least >= lead &&
           (!alone || chunk->size / 2 <= least + align);
}

static struct chunk *take_spare(struct heap_arena *arena, bool alone, size_t align, size_t least)
{
    struct chunk **link = &arena->spares;
    for (int i = 0; i < SPARES_SEARCHED && *link; i++, link = &(*link)->next) {
        struct chunk *chunk = *link;
        if (!suits(chunk, alone, align, least))
            continue;
        *link = chunk->next;
        arena->spare_bytes -= chunk->held;
        return chunk;
    }
    return nullptr;
}

/* Short of memory or near the limit, gives up the spares, then settles for less than `size`. */
static struct chunk *take_new(struct heap_arena *arena, size_t align, size_t size, size_t least)
{
    for (;;) {
        struct chunk *chunk = nullptr;
        if (chunk_cost(align, size) <= arena->limit - arena->growing.held)
            chunk = chunk_create(arena->core.watch, align, size);
        if (chunk) {
            arena->growing.held += chunk->held;
            return chunk;
        }
        if (arena->spares)
            trim_spares(arena, 0);
        else if (size > least)
            size = MAX(size / 2, least);
        else
            return nullptr;
    }
}

/* Notes that the arena needs `bytes` more. Once it holds twice what it has ever needed, it gives up
 * the spares that it has just passed over, which also brings others within reach. */
static void bound_spares(struct heap_arena *arena, size_t bytes, bool missed)
{
    size_t needed = arena->core.window.spent + (arena->current ? arena->current->size : 0) + bytes;
    arena->most_needed = MAX(arena->most_needed, needed);
    while (missed && arena->spares && arena->growing.held / 2 > arena->most_needed)
        drop_spare(arena, &arena->spares);
}

static bool push_chunk(struct heap_arena *arena, bool alone, size_t align, size_t size,
                       size_t least)
{
    struct chunk *spare = take_spare(arena, alone, align, least);
    struct chunk *chunk = spare ? spare : take_new(arena, align, size, least);
    if (!chunk)
        return false;
    bound_spares(arena, alone ? least + align : chunk->size, !spare);
    chunk->alone = alone;
    chunk->depth = arena->core.window.depth;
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

    char *block = arena->used->base + snug_pointer_padding(align, arena->used->base) + lead;
    core->window.depth++;
    core->window.spent += footprint;
    core->window.padding += footprint - size;
    if (watching(core->watch))
        watch_allocated(core->watch, block, size);
    return block;
}

static size_t next_chunk_size(const struct heap_arena *arena)
{
    size_t full = MAX(arena->first_size, CHUNK_FULL_SIZE);
    return arena->current->block ? MIN(2 * arena->current->size, full) : arena->first_size;
}

static void *grow_and_alloc(snug_arena *core, size_t align, size_t size)
{
    struct heap_arena *arena = (struct heap_arena *)core;
    align = MAX(align, SNUG_ARENA_ALIGN);
    size_t least; /* that holds the block wherever the chunk starts */
    if (ckd_add(&least, arena_footprint(core, size), arena_gap(core) + align - SNUG_ARENA_ALIGN) ||
        least > PTRDIFF_MAX)
        return host_no_memory();

    size_t next_size = next_chunk_size(arena);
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
    while (arena->used->next && arena->used->depth >= depth) {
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
    if (!arena->in_buffer)
        SNUG_DELETE(arena);
}

static const struct arena_growth on_heap = {grow_and_alloc, fits_alone, unwind, destroy};

static void start(struct heap_arena *arena, const snug_arena_options *options, size_t held,
                  struct watch *watch)
{
    snug_arena_options chosen = options ? *options : (snug_arena_options){};
    *arena = (struct heap_arena){
        .growing = {.core = {.watch = watch, .grows = true}, .growth = &on_heap, .held = held},
        .spare_bytes_kept = chosen.keep ? chosen.keep : DEFAULT_KEEP,
        .first_size = chosen.first_chunk ? MIN(chosen.first_chunk, PTRDIFF_MAX) : CHUNK_FIRST_SIZE,
        .limit = chosen.limit ? chosen.limit : SIZE_MAX,
    };
}

snug_arena *snug_arena_create(const snug_arena_options *options)
{
    size_t limit = options ? options->limit : 0;
    size_t held = snug_good_size(sizeof(struct heap_arena));
    struct heap_arena *arena = !limit || held <= limit ? SNUG_NEW(struct heap_arena) : nullptr;
    if (!arena)
        return host_no_memory();
    start(arena, options, held, watch_start_on_heap());

    /* A size that the caller chose is met in full, unless there is also a limit. */
    size_t least = arena_gap(&arena->core) + SNUG_ARENA_ALIGN;
    size_t first = MAX(arena->first_size, least);
    if (!push_chunk(arena, false, SNUG_ARENA_ALIGN, first, limit ? least : first)) {
        destroy(&arena->core);
        return host_no_memory();
    }
    enter_chunk(arena, arena->used);
    arena->spare_bytes_kept -= MIN(arena->spare_bytes_kept, arena->growing.held);
    return &arena->core;
}

snug_arena *snug_arena_create_from(void *buffer, size_t bytes, const snug_arena_options *options)
{
    struct buffer_layout layout;
    if (!buffer_divide(buffer, bytes, sizeof(struct spilling_arena), SNUG_ARENA_ALIGN, WATCH_GAP,
                       &layout))
        return snug_arena_create(options);

    struct watch *watch = watch_start_in_buffer(buffer, bytes);
    struct spilling_arena *records = layout.record;
    struct heap_arena *arena = &records->arena;
    start(arena, options, bytes, watch);
    arena->in_buffer = true;
    arena->limit += MIN(bytes, SIZE_MAX - arena->limit);
    records->buffer = (struct chunk){
        .base = layout.base,
        .size = snug_align_down(SNUG_ARENA_ALIGN, layout.room),
    };
    arena->used = &records->buffer;
    enter_chunk(arena, arena->used);
    if (watching(watch))
        watch_add_buffer(watch, layout.base, layout.room);
    return &arena->core;
}
