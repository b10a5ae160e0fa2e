#include "region/hosted/chunk.h"

#include <snug/align.h>
#include <snug/heap.h>

/* 0 if there is no such block. */
static size_t block_size(size_t align, size_t size)
{
    size_t lead = align > CHUNK_LEAD ? align : CHUNK_LEAD;
    return size <= SIZE_MAX - lead ? snug_good_size(lead + size) : 0;
}

size_t chunk_cost(size_t align, size_t size)
{
    size_t given = block_size(align, size);
    return given ? given + snug_good_size(sizeof(struct chunk)) : SIZE_MAX;
}

struct chunk *chunk_create(struct watch *watch, size_t align, size_t size)
{
    size_t given = block_size(align, size);
    char *block = given ? snug_malloc(given) : NULL;
    struct chunk *chunk = block ? SNUG_NEW(struct chunk) : NULL;
    if (!chunk) {
        snug_free(block);
        return NULL;
    }
    size_t lead = CHUNK_LEAD + snug_pointer_padding(align, block + CHUNK_LEAD);
    *chunk = (struct chunk){
        .block = block,
        .base = block + lead,
        .size = given - lead,
        .held = given + snug_good_size(sizeof *chunk),
    };
    if (watching(watch))
        watch_add_chunk(watch, block, given);
    return chunk;
}

void chunk_destroy(struct watch *watch, struct chunk *chunk)
{
    if (!chunk->block)
        return;
    if (watching(watch))
        watch_remove_chunk(watch, chunk->block);
    else
        snug_free(chunk->block);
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
