#include "support/support.h"
#include "system/fuzz/fuzz.h"

#include <errno.h>
#include <snug.h>
#include <string.h>

enum { MOST_BLOCKS = 64, MOST_MARKS = 4, BUFFER_BYTES = 20000 };

struct block {
    char *start;
    size_t size;
};

static struct {
    snug_arena *arena;
    char *buffer; /* NULL for an arena on the heap */
    char *spilling_buffer;
    size_t cleanups; /* waiting */
    size_t limit;    /* the buffer's size, or the option; 0 for none */
    struct block blocks[MOST_BLOCKS];
    size_t count;
    struct {
        snug_mark mark;
        size_t count, cleanups;
    } marks[MOST_MARKS];
    size_t depth;
} model;

static int filling(size_t index)
{
    return (int)index + 1;
}

static void drop_blocks_from(size_t first)
{
    for (; model.count > first; model.count--) {
        const struct block *block = &model.blocks[model.count - 1];
        REQUIRE(bytes_are(block->start, block->size, filling(model.count - 1)));
    }
}

static void create(uint64_t choice)
{
    if (random_below(&choice, 3) == 0) {
        size_t offset = random_below(&choice, 16);
        model.limit = SNUG_ARENA_OVERHEAD + random_size(&choice, BUFFER_BYTES);
        model.buffer = snug_malloc(offset + model.limit);
        model.arena = snug_arena_create_in(model.buffer + offset, model.limit);
        model.limit += offset;
    } else if (random_below(&choice, 3) == 0) {
        size_t bytes = random_size(&choice, BUFFER_BYTES);
        model.spilling_buffer = snug_malloc(bytes);
        model.arena = snug_arena_create_from(model.spilling_buffer, bytes, nullptr);
    } else {
        model.limit = random_below(&choice, 3) ? 0 : 64 * KIB + random_size(&choice, MIB);
        model.arena = snug_arena_create(&(snug_arena_options){
            .first_chunk = random_size(&choice, 32 * KIB) - 1,
            .limit = model.limit,
            .keep = random_size(&choice, MIB) - 1,
        });
    }
    REQUIRE(model.arena != nullptr);
}

static void record(size_t index, char *start, size_t align, size_t size)
{
    REQUIRE(snug_pointer_is_aligned(align, start) && snug_pointer_is_aligned(16, start));
    REQUIRE(snug_size(start) == 0);
    REQUIRE(!model.buffer || (start >= model.buffer && start + size <= model.buffer + model.limit));
    REQUIRE(!model.limit || snug_arena_get_stats(model.arena).held_bytes <= model.limit);
    model.blocks[index] = (struct block){memset(start, filling(index), size), size};
}

static bool refused(const void *block)
{
    REQUIRE(block || (model.limit && errno == ENOMEM));
    return !block;
}

static void allocate(size_t align, size_t size, bool zeroed)
{
    char *start = zeroed ? snug_arena_aligned_calloc(model.arena, align, size, 1)
                         : snug_arena_aligned_alloc(model.arena, align, size);
    if (refused(start))
        return;
    REQUIRE(!zeroed || bytes_are(start, size, 0));
    record(model.count++, start, align, size);
}

/* A rewind undoes the growth of older blocks, so only those since the last mark are changed. */
static void change_size(uint64_t choice, size_t align, size_t size)
{
    size_t first = model.depth ? model.marks[model.depth - 1].count : 0;
    if (first == model.count)
        return;
    size_t index = model.count - random_size(&choice, model.count - first);
    struct block old = model.blocks[index];
    char *start = old.start;
    if (random_below(&choice, 2))
        size = old.size - old.size / 8 + random_below(&choice, old.size / 2 + 1);
    if (random_below(&choice, 2)) {
        start = snug_arena_aligned_realloc(model.arena, old.start, old.size, align, size);
        if (refused(start))
            return;
    } else if (snug_arena_resize(model.arena, old.start, old.size, size)) {
        align = 1;
    } else {
        REQUIRE(size > old.size);
        return;
    }
    REQUIRE(bytes_are(start, size < old.size ? size : old.size, filling(index)));
    record(index, start, align, size);
}

static void clean_up(void *number)
{
    REQUIRE((uintptr_t)number == --model.cleanups);
}

void arena_model_step(uint64_t choice)
{
    if (!model.arena)
        create(choice);
    size_t size = random_size(&choice, random_below(&choice, 8) ? 2 * KIB : 200 * KIB) - 1;
    size_t align = snug_alignment_of(random_size(&choice, 1 << 15)) << random_below(&choice, 8);
    size_t operation = random_below(&choice, 32);
    errno = 0;
    if (operation == 0) {
        model.cleanups += snug_arena_defer(model.arena, clean_up, (void *)model.cleanups);
    } else if (operation < 14 && model.count < MOST_BLOCKS) {
        allocate(align, size, operation < 6);
    } else if (operation < 26) {
        change_size(choice, align, size);
    } else if (operation < 29 && model.depth < MOST_MARKS) {
        model.marks[model.depth].mark = snug_arena_mark(model.arena);
        model.marks[model.depth].cleanups = model.cleanups;
        model.marks[model.depth++].count = model.count;
    } else if (operation < 31 && model.depth > 0) {
        model.depth = random_size(&choice, model.depth);
        drop_blocks_from(model.marks[model.depth - 1].count);
        snug_arena_rewind(model.arena, model.marks[model.depth - 1].mark);
        REQUIRE(model.cleanups == model.marks[model.depth - 1].cleanups);
    } else {
        drop_blocks_from(0);
        model.depth = 0;
        snug_arena_reset(model.arena);
        REQUIRE(snug_arena_get_stats(model.arena).asked_bytes == 0 && model.cleanups == 0);
    }
}

void arena_model_clear(void)
{
    drop_blocks_from(0);
    snug_arena_destroy(model.arena);
    REQUIRE(model.cleanups == 0);
    snug_free(model.spilling_buffer);
    snug_free(model.buffer);
    memset(&model, 0, sizeof model);
}
