#include "region/hosted/chunk_table.h"

#include <snug/heap.h>
#include <string.h>

bool chunk_table_reserve(struct chunk_table *table, size_t allowed, size_t *held)
{
    if ((table->count + 1) * sizeof *table->entries <= table->bytes)
        return true;
    size_t bytes = snug_good_size((2 * table->count + 2) * sizeof *table->entries);
    struct chunk_entry *entries = bytes - table->bytes <= allowed ? snug_malloc(bytes) : nullptr;
    if (!entries)
        return false;
    if (table->entries)
        memcpy(entries, table->entries, table->count * sizeof *entries);
    snug_free(table->entries);
    *held += bytes - table->bytes;
    table->entries = entries;
    table->bytes = bytes;
    return true;
}

void chunk_table_insert(struct chunk_table *table, struct chunk *chunk)
{
    struct chunk_entry *entry = &table->entries[table->count++];
    for (; entry > table->entries && (uintptr_t)entry[-1].base > (uintptr_t)chunk->base; entry--)
        entry[0] = entry[-1];
    *entry = (struct chunk_entry){chunk->base, chunk};
}

void chunk_table_remove(struct chunk_table *table, size_t index)
{
    struct chunk_entry *entry = &table->entries[index];
    memmove(entry, entry + 1, (--table->count - index) * sizeof *entry);
}

void chunk_table_destroy(struct chunk_table *table, struct watch *watch)
{
    for (size_t i = 0; i < table->count; i++)
        chunk_destroy(watch, table->entries[i].chunk);
    snug_free(table->entries);
}
