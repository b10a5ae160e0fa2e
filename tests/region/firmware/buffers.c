/* The buffer forms with no C library. Exits with the line of the first check that fails. */
#include <snug/arena.h>
#include <snug/pool.h>

#define CHECK(condition)                                                                           \
    if (!(condition))                                                                              \
    return __LINE__

static char memory[1024];

static void count_call(void *calls)
{
    ++*(int *)calls;
}

static int check_arena(char *buffer, size_t bytes, size_t align)
{
    CHECK(!snug_arena_create_in(buffer, 16));
    snug_arena *arena = snug_arena_create_in(buffer, bytes);
    CHECK(arena);
    CHECK(!snug_arena_alloc(arena, SIZE_MAX - 3) && !snug_arena_aligned_alloc(arena, 3, 1));
    CHECK(!snug_arena_calloc(arena, SIZE_MAX / 2 + 2, 2));

    char *text = snug_arena_strdup(arena, "abc");
    snug_mark mark = snug_arena_mark(arena);
    size_t count = 0;
    for (char *block; (block = snug_arena_aligned_calloc(arena, align, 3, 3)); count++) {
        CHECK(snug_pointer_is_aligned(align, block) && block + 16 <= buffer + bytes);
        CHECK(snug_load_u64(block + 1) == 0);
        snug_store_u64(block + 1, UINT64_MAX);
    }
    CHECK(count > 0 && snug_arena_get_stats(arena).asked_bytes == 4 + 9 * count);

    snug_arena_rewind(arena, mark);
    CHECK(snug_arena_realloc(arena, text, 4, 100) == text);
    CHECK(snug_arena_alloc(arena, 1) == text + 112);
    char *moved = snug_arena_realloc(arena, text, 100, 200);
    CHECK(moved == text + 128 && moved[2] == 'c' && moved[3] == '\0');
    int calls = 0;
    CHECK(snug_arena_defer(arena, count_call, &calls));
    snug_arena_reset(arena);
    CHECK(calls == 1);
    CHECK(snug_arena_alloc(arena, bytes - SNUG_ARENA_OVERHEAD) == text);
    snug_arena_destroy(arena);
    return 0;
}

/* At alignment 1 the links in freed slots are misaligned, which a Cortex-M0 does not forgive. */
static int check_pool(char *buffer, size_t align)
{
    size_t bytes = SNUG_POOL_BUFFER_SIZE(align, 7, 3), stride = SNUG_POOL_STRIDE(align, 7);
    CHECK(!snug_pool_create_in(buffer, 16, align, 7) && !snug_pool_create_in(buffer, bytes, 3, 7));
    CHECK(!snug_pool_create_in(buffer, bytes, align, SIZE_MAX));
    snug_pool *pool = snug_pool_create_in(buffer, bytes, align, 7);
    CHECK(pool);

    char *first = snug_pool_alloc(pool);
    size_t count = 1;
    for (char *slot; (slot = snug_pool_calloc(pool)); count++)
        CHECK(slot == first + count * stride && slot + stride <= buffer + bytes && slot[6] == 0);
    CHECK(count >= 3 && snug_pointer_is_aligned(align, first));

    CHECK(snug_pool_owns(pool, first + stride) && !snug_pool_owns(pool, first + 1));
    snug_pool_free(pool, first);
    snug_pool_free(pool, first + stride);
    snug_pool_free(pool, NULL);
    CHECK(snug_pool_get_stats(pool).live_slots == count - 2);
    CHECK(snug_pool_alloc(pool) == first + stride && snug_pool_alloc(pool) == first);
    snug_pool_reset(pool);
    CHECK(snug_pool_alloc(pool) == first && snug_pool_get_stats(pool).live_slots == 1);
    snug_pool_destroy(pool);
    return 0;
}

int main(void)
{
    int line = 0;
    for (size_t offset = 0; offset < 64 && !line; offset++) {
        for (size_t align = 1; align <= 128 && !line; align *= 2) {
            line = check_arena(memory + offset, 701, align);
            line = line ? line : check_pool(memory + offset, align);
        }
    }
    return line;
}
