/* The memory that a growing arena or pool takes from the heap. A chunk's record lies apart from
 * it, so that a chunk at any alignment is all payload. */
#ifndef SNUG_CHUNK_H
#define SNUG_CHUNK_H

#include "region/watch.h"

/* Chunks double between these sizes, unless an option or one request calls for another. */
#define CHUNK_FIRST_SIZE ((size_t)4 << 10)
#define CHUNK_FULL_SIZE ((size_t)2 << 20)

struct chunk {
    struct chunk *next;
    char *base;
    size_t size;
    size_t held; /* from the heap, with this record */
    union {
        /* In an arena: the chunk that stayed or stopped being current when this one came. */
        struct chunk *interrupted;
        size_t slots; /* in a pool */
    };
    bool alone; /* holds one big arena block, and is never current */
};

/* What such a chunk takes from the heap, with its record; SIZE_MAX if it cannot exist. */
size_t chunk_cost(size_t align, size_t size);

/* A chunk of at least `size` bytes, or NULL. `watch` may be NULL. */
struct chunk *chunk_create(struct watch *watch, size_t align, size_t size);

void chunk_destroy(struct watch *watch, struct chunk *chunk);
void chunk_destroy_list(struct watch *watch, struct chunk *first);

#endif
