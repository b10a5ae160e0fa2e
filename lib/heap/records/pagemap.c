#include "heap/records/pagemap.h"

#include "heap/records/settings.h"
#include "platform/lock.h"

PROCESS_WIDE struct leaves {
    struct leaf *newest;
    size_t bytes;
} snug_private_leaves;

static struct leaves *const leaves = &snug_private_leaves;

/* Any range may straddle two leaves. The most keeps an absurd request from taking long to fail. */
enum { LEAST_RESERVE = 2, MOST_RESERVE = 1024 };

static size_t leaf_size(void)
{
    return SNUG_ALIGN_UP(settings->os_page, sizeof(struct leaf));
}

static bool map_leaves(struct leaf_reserve *reserve, uintptr_t hint, size_t count)
{
    *reserve = (struct leaf_reserve){os_map(hint, count * leaf_size()), count};
    if (reserve->next)
        counter_add(&leaves->bytes, count * leaf_size());
    return reserve->next;
}

/* False if another thread was first. */
static bool install(struct leaf *leaf, size_t index)
{
    uintptr_t none = 0;
    uintptr_t entry = (uintptr_t)leaf->pages - index * LEAF_PAGES * sizeof(struct snug_page);
    leaf->start = index << SNUG_LEAF_BITS;
    if (!__atomic_compare_exchange_n(&snug_private_tables.leaves[index], &none, entry, false,
                                     __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return false;
    leaf->older = SNUG_PEEK(leaves->newest);
    while (!__atomic_compare_exchange_n(&leaves->newest, &leaf->older, leaf, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
    return true;
}

static bool is_covered(size_t index)
{
    return __atomic_load_n(&snug_private_tables.leaves[index], __ATOMIC_ACQUIRE);
}

bool pagemap_covers(uintptr_t address)
{
    return address >> SNUG_LEAF_BITS < SNUG_LEAVES && is_covered(address >> SNUG_LEAF_BITS);
}

bool pagemap_reserve(struct leaf_reserve *reserve, size_t bytes)
{
    size_t count = (bytes >> SNUG_LEAF_BITS) + LEAST_RESERVE;
    return count <= MOST_RESERVE && map_leaves(reserve, 0, count);
}

void pagemap_settle(struct leaf_reserve *reserve, uintptr_t start, size_t bytes)
{
    size_t end = bytes ? ((start + bytes - 1) >> SNUG_LEAF_BITS) + 1 : 0;
    for (size_t index = start >> SNUG_LEAF_BITS; index < end; index++) {
        if (!is_covered(index) && install((struct leaf *)reserve->next, index)) {
            reserve->next += leaf_size();
            reserve->count--;
        }
    }
    if (reserve->count > 0 && os_unmap(reserve->next, reserve->count * leaf_size()))
        counter_add(&leaves->bytes, 0 - reserve->count * leaf_size());
}

bool pagemap_cover(uintptr_t start, size_t bytes, uintptr_t leaf_hint)
{
    size_t last = (start + bytes - 1) >> SNUG_LEAF_BITS;
    if (last >= SNUG_LEAVES)
        return false;
    size_t missing = 0;
    for (size_t index = start >> SNUG_LEAF_BITS; index <= last; index++)
        missing += !is_covered(index);
    struct leaf_reserve reserve;
    if (missing == 0 || !map_leaves(&reserve, leaf_hint, missing))
        return missing == 0;
    pagemap_settle(&reserve, start, bytes);
    return true;
}

struct leaf *pagemap_newest_leaf(void)
{
    return __atomic_load_n(&leaves->newest, __ATOMIC_ACQUIRE);
}

size_t pagemap_bytes(void)
{
    return SNUG_PEEK(leaves->bytes);
}
