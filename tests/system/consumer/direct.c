/* Calls each part of the installed library. */
#include <snug.h>
#include <stdio.h>
#include <string.h>

struct line {
    _Alignas(64) char bytes[64];
};

int main(void)
{
    struct line *line = SNUG_NEW(struct line);
    snug_arena *arena = snug_arena_create(NULL);
    snug_pool *pool = SNUG_POOL_CREATE(struct line, NULL);
    if (snug_size(line) != 64 || !snug_pointer_is_aligned(64, snug_pool_alloc(pool)))
        return 1;
    const char *compiled_for = snug_arena_printf(arena, "%d.%d.%d", SNUG_VERSION_MAJOR,
                                                 SNUG_VERSION_MINOR, SNUG_VERSION_PATCH);
    if (strcmp(snug_version(), compiled_for) != 0)
        return 1;
    puts(snug_arena_strdup(arena, "done"));
    SNUG_DELETE(line);
    snug_pool_destroy(pool);
    snug_arena_destroy(arena);
    return snug_check() ? 0 : 1;
}
