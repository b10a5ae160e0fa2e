/* The memory that a growing arena, pool or zone takes from the heap. A chunk's record lies apart
 * from it, so that a chunk at any alignment is all payload. The heap knows no block at its base. */
#ifndef SNUG_CHUNK_H
#define SNUG_CHUNK_H

#include "region/watch.h"

#include <stdint.h>

/* Chunks double between these sizes, unless an option or one request calls for another. */
constexpr size_t CHUNK_FIRST_SIZE = 4 << 10;
constexpr size_t CHUNK_FULL_SIZE = 2 << 20;

struct chunk {
    struct chunk *next;
    char *block; /* of the heap's; NULL for a caller's buffer */
    char *base;
    size_t size;
    size_t held; /* from the heap, with this record */
    union {
        struct {
            /* The chunk that stayed or stopped being current when this one came. */
            struct chunk *interrupted;
            size_t depth; /* the arena's, before this chunk came */
        };
        size_t slots; /* in a pool */
    };
    uint16_t concealed; /* what conceal_block returned, or 0 */
    bool alone;         /* holds one big arena block, and is never current */
};

/* What such a chunk takes from the heap, with its record; SIZE_MAX if it cannot exist. */
size_t chunk_cost(size_t align, size_t size);

/* A chunk of at least `size` bytes, or NULL. `watch` may be NULL. */
struct chunk *chunk_create(struct watch *watch, size_t align, size_t size);

void chunk_destroy(struct watch *watch, struct chunk *chunk);
void chunk_destroy_list(struct watch *watch, struct chunk *first);

#endif
