/* Many blocks, linked through their own first words so that holding them costs nothing more. */
#ifndef TESTS_CHAIN_H
#define TESTS_CHAIN_H

#include <stddef.h>

struct chain {
    void *first;
    size_t bytes; /* as snug_size counts them */
};

/* Adds blocks until the chain holds `total` bytes or an allocation fails. Writes to every page. */
void chain_fill(struct chain *chain, size_t align, size_t size, size_t total);

void chain_free(struct chain *chain);

/* In an order unrelated to the addresses, which leaves a few cached blocks on many pages. */
void chain_free_scattered(struct chain *chain);

#endif
