#include "heap/records/pagemap.h"

#include "platform/shared.h"

PROCESS_WIDE struct leaf_stock {
    struct leaf *spare;
    size_t spare_count;
    size_t bytes;
} snug_private_leaf_stock;

static struct leaf_stock *const stock = &snug_private_leaf_stock;

/* Any range may straddle two leaves. The most keeps an absurd request from taking long to fail. */
enum { LEAST_RESERVE = 2, MOST_RESERVE = 1024 };

static size_t leaf_bytes(void)
{
    return SNUG_ALIGN_UP(os_page_size(), sizeof(struct leaf));
}

static bool stock_up(size_t count)
{
    while (stock->spare_count < count) {
        struct leaf *leaf = os_map(sizeof *leaf);
        if (!leaf)
            return false;
        leaf->next_spare = stock->spare;
        stock->spare = leaf;
        stock->spare_count++;
        stock->bytes += leaf_bytes();
    }
    return true;
}

static struct leaf *take_spare(void)
{
    struct leaf *leaf = stock->spare;
    stock->spare = leaf->next_spare;
    stock->spare_count--;
    return leaf;
}

bool pagemap_cover(uintptr_t start, size_t bytes)
{
    size_t last = (start + bytes - 1) >> SNUG_LEAF_BITS;
    if (last >= SNUG_LEAVES)
        return false;
    for (size_t index = start >> SNUG_LEAF_BITS; index <= last; index++) {
        if (snug_private_tables.leaves[index])
            continue;
        if (!stock_up(1))
            return false;
        size_t bias = index * LEAF_PAGES * sizeof(struct snug_page);
        SNUG_POKE(snug_private_tables.leaves[index], (uintptr_t)take_spare()->pages - bias);
    }
    return true;
}

bool pagemap_reserve(size_t bytes)
{
    size_t count = (bytes >> SNUG_LEAF_BITS) + LEAST_RESERVE;
    return count <= MOST_RESERVE && stock_up(count);
}

void pagemap_drop_reserve(void)
{
    while (stock->spare_count > LEAST_RESERVE) {
        struct leaf *next = stock->spare->next_spare;
        if (!os_unmap(stock->spare, leaf_bytes()))
            return;
        stock->spare = next;
        stock->spare_count--;
        stock->bytes -= leaf_bytes();
    }
}

size_t pagemap_bytes(void)
{
    return stock->bytes;
}
