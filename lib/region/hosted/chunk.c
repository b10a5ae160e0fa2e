#include "region/hosted/chunk.h"

#include <snug/heap.h>
#include <stdint.h>

size_t chunk_cost(size_t align, size_t size)
{
    size_t given = snug_aligned_good_size(align, size);
    return given ? given + snug_good_size(sizeof(struct chunk)) : SIZE_MAX;
}

struct chunk *chunk_create(struct watch *watch, size_t align, size_t size)
{
    size_t given = snug_aligned_good_size(align, size);
    char *base = given ? snug_aligned_alloc(align, given) : NULL;
    struct chunk *chunk = base ? SNUG_NEW(struct chunk) : NULL;
    if (!chunk) {
        snug_free(base);
        return NULL;
    }
    *chunk =
        (struct chunk){.base = base, .size = given, .held = given + snug_good_size(sizeof *chunk)};
    if (watching(watch))
        watch_add_span(watch, base, given);
    return chunk;
}

void chunk_destroy(struct watch *watch, struct chunk *chunk)
{
    if (watching(watch))
        watch_remove_span(watch, chunk->base);
    else
        snug_free(chunk->base);
    SNUG_DELETE(chunk);
}

void chunk_destroy_list(struct watch *watch, struct chunk *first)
{
    while (first) {
        struct chunk *chunk = first;
        first = chunk->next;
        chunk_destroy(watch, chunk);
    }
}
