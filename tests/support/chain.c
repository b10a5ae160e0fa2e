#include "support/chain.h"

#include "support/support.h"

#include <snug/heap.h>

static void push(void **first, void *block)
{
    *(void **)block = *first;
    *first = block;
}

static void *pop(void **first)
{
    void *block = *first;
    *first = *(void **)block;
    return block;
}

void chain_fill(struct chain *chain, size_t align, size_t size, size_t total)
{
    size_t given = snug_aligned_good_size(align, size);
    for (; chain->bytes < total; chain->bytes += given) {
        char *block = snug_aligned_alloc(align, size);
        if (!block)
            return;
        for (size_t offset = 4 * KIB; offset < given; offset += 4 * KIB)
            block[offset] = 1;
        push(&chain->first, block);
    }
}

void chain_free(struct chain *chain)
{
    while (chain->first)
        snug_free(pop(&chain->first));
    chain->bytes = 0;
}

void chain_free_scattered(struct chain *chain)
{
    struct chain piles[500] = {};
    uint64_t seed = 1;
    while (chain->first)
        push(&piles[random_below(&seed, COUNT(piles))].first, pop(&chain->first));
    for (size_t i = 0; i < COUNT(piles); i++)
        chain_free(&piles[i]);
    chain->bytes = 0;
}
