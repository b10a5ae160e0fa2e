/* Makes one memory mistake, or none, for checkers.sh to see reported: mistakes SOURCE ACTION. */
#include <snug/arena.h>
#include <snug/heap.h>
#include <snug/pool.h>
#include <snug/zone.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIZE 32

static char buffer[1 << 16];
static snug_arena *arena;
static snug_pool *pool;
static snug_zone *zone;
static size_t block_size = SIZE;

static volatile char *take(void)
{
    char *block = arena  ? snug_arena_alloc(arena, block_size)
                  : zone ? snug_zone_alloc(zone, block_size)
                  : pool ? snug_pool_alloc(pool)
                         : snug_malloc(SIZE);
    if (!block)
        abort();
    return block;
}

static void give_back(volatile char *block)
{
    if (pool)
        snug_pool_free(pool, (void *)block);
    else if (zone)
        snug_zone_free(zone, (void *)block);
    else if (!arena)
        snug_free((void *)block);
}

static void reset(void)
{
    if (arena)
        snug_arena_reset(arena);
    if (pool)
        snug_pool_reset(pool);
}

static void destroy(void)
{
    snug_arena_destroy(arena);
    snug_pool_destroy(pool);
    snug_zone_destroy(zone);
    arena = nullptr;
    pool = nullptr;
    zone = nullptr;
}

static void write_at(ptrdiff_t offset)
{
    volatile char *blocks[] = {take(), take(), take()};
    blocks[1][offset] = 1;
    for (int i = 0; i < 3; i++)
        give_back(blocks[i]);
}

static void overrun(void)
{
    write_at((ptrdiff_t)block_size);
}

static void underrun(void)
{
    write_at(-1);
}

static void use_after_free(void)
{
    volatile char *block = take();
    give_back(block);
    /* A zone would hand the same block out again. */
    volatile char *successor = zone ? nullptr : take();
    block[1] = 1;
    give_back(successor);
}

static void use_after_reset(void)
{
    for (int i = 0; i < 200; i++)
        take();
    volatile char *block = take();
    reset();
    block[1] = 1;
}

static void use_after_rewind(void)
{
    volatile char *kept = take();
    snug_mark mark = snug_arena_mark(arena);
    volatile char *block = take();
    snug_arena_rewind(arena, mark);
    kept[0] = 1;
    block[1] = 1;
}

static void use_after_shrink(void)
{
    volatile char *block = take();
    if (zone)
        snug_zone_resize(zone, (void *)block, 8);
    else
        snug_arena_resize(arena, (void *)block, block_size, 8);
    block[8] = 1;
}

static void use_after_destroy(void)
{
    volatile char *block = take();
    destroy();
    block[1] = 1;
}

static void double_free(void)
{
    volatile char *first = take(), *second = take();
    give_back(first);
    give_back(second);
    give_back(first);
}

static void interior_free(void)
{
    give_back(take() + 16);
}

static void uninitialised_read(void)
{
    volatile char *block = take();
    block[20] = 1;
    give_back(block);
    reset();
    block = take();
    if (block[20] == 1)
        puts("one");
    give_back(block);
}

static void leak(void)
{
    /* A stray copy of a pointer may hide a block or two. */
    for (int i = 0; i < 10; i++)
        take();
    exit(EXIT_SUCCESS);
}

static void never_destroyed(void)
{
    give_back(take());
    arena = nullptr;
    pool = nullptr;
    zone = nullptr;
}

static void use_correctly(void)
{
    for (int round = 0; round < 3; round++) {
        volatile char *blocks[200];
        for (int i = 0; i < 200; i++)
            blocks[i] = memset((void *)take(), i, block_size);
        for (int i = 0; i < 200; i++) {
            if (blocks[i][20] != (char)i)
                abort();
            give_back(blocks[i]);
        }
        if (pool)
            snug_pool_trim(pool);
        reset();
    }
}

/* Grows two blocks in turn, and in a zone uses their rounding too. */
static void grow_correctly(void)
{
    char *blocks[2] = {};
    for (size_t size = 0; size < 2000; size += 50) {
        for (int i = 0; i < 2; i++) {
            blocks[i] = zone ? snug_zone_realloc(zone, blocks[i], size + 50)
                             : snug_arena_realloc(arena, blocks[i], size, size + 50);
            if (size > 0 && blocks[i][size - 1] != 1)
                abort();
            memset(blocks[i], 1, zone && i ? snug_zone_size(zone, blocks[i]) : size + 50);
        }
    }
    if (zone && !snug_zone_check(zone))
        abort();
}

static void correct(void)
{
    use_correctly();
    if (arena || zone)
        grow_correctly();
    destroy();
    memset(buffer, 0, sizeof buffer);
}

/* What a correct program may leave behind: a pool in an arena's block, made twice over, that holds
 * the only pointer to a block of malloc's. */
static void live_at_exit(void)
{
    static void *volatile room, **volatile slot;
    room = snug_arena_alloc(arena, 1000);
    for (int i = 0; i < 2; i++) {
        pool = snug_pool_create_in(room, 1000, 8, SIZE);
        slot = snug_pool_calloc(pool);
    }
    *slot = malloc(1);
    exit(EXIT_SUCCESS);
}

/* Buffers used again, at shifting addresses, with nothing destroyed. */
static void buffer_reused(void)
{
    static void *volatile kept[3];
    for (size_t i = 0; i < 3; i++) {
        snug_arena *reused = snug_arena_create_in(buffer + 1000 - i * 400, 1000);
        kept[i] = snug_arena_calloc(reused, 1, 800);
    }
    if (*(char *)kept[2] != 0)
        abort();
}

static void open_source(const char *name)
{
    if (strcmp(name, "arena") == 0) {
        arena = snug_arena_create(nullptr);
    } else if (strcmp(name, "big-arena") == 0) {
        arena = snug_arena_create(nullptr);
        block_size = 1 << 16;
    } else if (strcmp(name, "buffer-arena") == 0) {
        /* A buffer has no gaps, so only the rounding lies between blocks. */
        arena = snug_arena_create_in(buffer + 1, sizeof buffer - 1);
        block_size = SIZE - 8;
    } else if (strcmp(name, "spilling-arena") == 0) {
        arena = snug_arena_create_from(buffer + 1, 2000, nullptr);
    } else if (strcmp(name, "zone") == 0) {
        zone = snug_zone_create(0);
    } else if (strcmp(name, "buffer-zone") == 0) {
        zone = snug_zone_create_in(buffer + 1, sizeof buffer - 1);
        block_size = SIZE - 8;
    } else if (strcmp(name, "pool") == 0) {
        pool = snug_pool_create(16, SIZE, nullptr);
    } else if (strcmp(name, "buffer-pool") == 0) {
        pool = snug_pool_create_in(buffer + 1, sizeof buffer - 1, 16, SIZE);
    } else if (strcmp(name, "heap") != 0) {
        abort();
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } actions[] = {
        {"overrun", overrun},
        {"underrun", underrun},
        {"use_after_free", use_after_free},
        {"use_after_reset", use_after_reset},
        {"use_after_rewind", use_after_rewind},
        {"use_after_shrink", use_after_shrink},
        {"use_after_destroy", use_after_destroy},
        {"double_free", double_free},
        {"interior_free", interior_free},
        {"uninitialised_read", uninitialised_read},
        {"leak", leak},
        {"never_destroyed", never_destroyed},
        {"buffer_reused", buffer_reused},
        {"correct", correct},
        {"live_at_exit", live_at_exit},
    };
    for (size_t i = 0; argc == 3 && i < sizeof actions / sizeof *actions; i++) {
        if (strcmp(argv[2], actions[i].name) == 0) {
            open_source(argv[1]);
            actions[i].run();
            destroy();
            return EXIT_SUCCESS;
        }
    }
    return EXIT_FAILURE;
}
