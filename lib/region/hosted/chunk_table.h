/* Chunks in order of address, to find the one that holds a block. All zero is empty. */
#ifndef SNUG_CHUNK_TABLE_H
#define SNUG_CHUNK_TABLE_H

#include "region/hosted/chunk.h"

#include <stdint.h>

struct chunk_table {
    struct chunk_entry {
        char *base; /* a copy, so that a search stays in the table */
        struct chunk *chunk;
    } *entries;
    size_t count;
    size_t bytes; /* taken from the heap for the entries */
};

/* Makes room for one more entry, taking at most `allowed` more bytes, which it adds to `*held`. */
bool chunk_table_reserve(struct chunk_table *table, size_t allowed, size_t *held);

void chunk_table_insert(struct chunk_table *table, struct chunk *chunk);
void chunk_table_remove(struct chunk_table *table, size_t index);

/* Destroys the chunks too. */
void chunk_table_destroy(struct chunk_table *table, struct watch *watch);

/* The index of the last chunk that starts at or below `address`, or else 0. */
static inline size_t chunk_table_find(const struct chunk_table *table, const void *address)
{
    size_t low = 0;
    for (size_t count = table->count; count > 1; count -= count / 2) {
        size_t middle = low + count / 2;
        low = (uintptr_t)table->entries[middle].base <= (uintptr_t)address ? middle : low;
    }
    return low;
}

#endif
