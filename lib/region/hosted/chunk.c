#include "region/hosted/chunk.h"

#include "heap/entry/conceal.h"

#include <snug/heap.h>

/* A chunk too small to conceal starts one alignment into its block instead. */
static size_t lead_for(size_t align, size_t bytes)
{
    return bytes < LEAST_CONCEALED ? max_size(align, QUANTUM) : 0;
}

/* 0 if there is no such block. */
static size_t block_size(size_t align, size_t size)
{
    size_t bytes = snug_aligned_good_size(align, size), lead = lead_for(align, bytes);
    if (bytes == 0 || lead == 0)
        return bytes;
    return snug_aligned_good_size(align, min_size(lead + size, LEAST_CONCEALED));
}

size_t chunk_cost(size_t align, size_t size)
{
    size_t given = block_size(align, size);
    return given ? given + snug_good_size(sizeof(struct chunk)) : SIZE_MAX;
}

struct chunk *chunk_create(struct watch *watch, size_t align, size_t size)
{
    size_t given = block_size(align, size);
    char *block = given ? snug_aligned_alloc(align, given) : nullptr;
    struct chunk *chunk = block ? SNUG_NEW(struct chunk) : nullptr;
    if (!chunk) {
        snug_free(block);
        return nullptr;
    }
    size_t lead = lead_for(align, given);
    *chunk = (struct chunk){
        .block = block,
        .base = block + lead,
        .size = given - lead,
        .held = given + snug_good_size(sizeof *chunk),
    };
    /* A watched chunk starts with a gap or with records, never with a block. */
    if (watching(watch))
        watch_add_chunk(watch, block, given);
    else if (lead == 0)
        chunk->concealed = conceal_block(block);
    return chunk;
}

void chunk_destroy(struct watch *watch, struct chunk *chunk)
{
    if (!chunk->block)
        return;
    if (chunk->concealed)
        reveal_block(chunk->block, chunk->concealed);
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
