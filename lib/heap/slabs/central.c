#include "heap/slabs/central.h"

#include "heap/pages/pages.h"
#include "heap/records/pagemap.h"
#include "heap/slabs/slab.h"
#include "platform/message.h"

/* A shard lends to others from this much free room in part-filled slabs. Empty slabs reach other
 * shards through the page heap. */
#define SURPLUS_BYTES (4 * FULL_SLAB_BYTES)

struct centrals snug_private_centrals;

static void publish_spare(struct central *central, size_t spare)
{
    size_t change = spare - central->spare_bytes;
    size_t before = counter_add(&centrals->shards[central->shard].spare_bytes, change);
    size_t megabytes = (before + change) / MIB - before / MIB;
    if (megabytes != 0)
        counter_add(&centrals->spare_megabytes, megabytes);
    SNUG_POKE(central->spare_bytes, spare);
}

/* Every change to a class ends here, so the process-wide figure follows it. */
static inline void settle_and_unlock(struct central *central)
{
    central->touched_bytes = min_size(central->touched_bytes, central->slab_bytes);
    size_t occupied = excess(central->touched_bytes, central->empty_bytes);
    bool scattered =
        occupied > (uint64_t)central->lent * size_class_pinned_bytes(central->size_class) * 4;
    size_t spare = central->empty_bytes + (scattered ? occupied : 0);
    if (spare != central->spare_bytes)
        publish_spare(central, spare);
    lock_release(&central->lock);
}

/* The first partial slab, making one of an empty slab if need be; or NULL. */
static struct span *next_slab(struct central *central)
{
    struct span *slab = list_first(&central->partial);
    if (!slab && (slab = list_first(&central->empty))) {
        list_remove(&central->empty, &slab->link);
        list_append(&central->partial, &slab->link);
        central->empty_bytes -= slab->bytes;
    }
    return slab;
}

static size_t take_and_unlock(struct central *central, void **blocks, size_t count)
{
    size_t taken = 0;
    struct span *slab;
    while (taken < count && (slab = next_slab(central))) {
        taken += slab_take(slab, blocks + taken, count - taken);
        if (slab->lent == slab->capacity)
            list_remove(&central->partial, &slab->link);
    }
    SNUG_POKE(central->lent, central->lent + taken);
    central->touched_bytes += taken * size_class_pinned_bytes(central->size_class);
    settle_and_unlock(central);
    return taken;
}

static size_t borrow(size_t size_class, void **blocks, size_t count)
{
    for (size_t shard = 0; shard <= centrals->last_shard; shard++) {
        struct central *central = central_of(shard, size_class);
        if (central_free_bytes(central, size_class) < SURPLUS_BYTES)
            continue;
        lock_acquire(&central->lock);
        if (central_free_bytes(central, size_class) >= SURPLUS_BYTES + central->empty_bytes &&
            list_first(&central->partial))
            return take_and_unlock(central, blocks, count);
        lock_release(&central->lock);
    }
    return 0;
}

size_t central_take(size_t shard, size_t size_class, void **blocks, size_t count,
                    struct span *fresh)
{
    struct central *central = central_of(shard, size_class);
    lock_acquire(&central->lock);
    if (fresh) {
        central->shard = fresh->shard = (uint8_t)shard;
        central->size_class = (uint8_t)size_class;
        slab_format(fresh, size_class);
        list_prepend(&central->partial, &fresh->link);
        SNUG_POKE(central->slab_bytes, central->slab_bytes + fresh->bytes);
        central->touched_bytes += fresh->bytes;
    }
    size_t taken = take_and_unlock(central, blocks, count);
    return taken > 0 ? taken : borrow(size_class, blocks, count);
}

static struct span *slab_of(const void *block)
{
    return *pagemap_span((uintptr_t)block);
}

/* Returns how many of the leading blocks belonged to the slab. */
static size_t put_run(struct central *central, struct span *slab, void *const *blocks, size_t count)
{
    bool was_full = slab->lent == slab->capacity;
    size_t put = slab->size_class == central->size_class ? slab_put(slab, blocks, count) : 0;
    if (put == 0) /* its slab is gone, so another copy of it came back before */
        message_abort("double free", blocks[0]);

    if (slab->lent == 0) {
        if (!was_full)
            list_remove(&central->partial, &slab->link);
        list_prepend(&central->empty, &slab->link);
        central->empty_bytes += slab->bytes;
    } else if (was_full) {
        list_append(&central->partial, &slab->link);
    }
    return put;
}

/* Each pass serves the first block's shard, and gathers the other shards' blocks for the next. */
size_t central_put(size_t size_class, void **blocks, size_t count)
{
    size_t turns = 0;
    while (count > 0) {
        size_t shard = slab_of(blocks[0])->shard;
        struct central *central = central_of(shard, size_class);
        size_t left = 0;
        lock_acquire(&central->lock);
        for (size_t next = 0; next < count;) {
            struct span *slab = slab_of(blocks[next]);
            if (slab->shard == shard) {
                next += put_run(central, slab, blocks + next, count - next);
                turns++;
            } else {
                blocks[left++] = blocks[next++];
            }
        }
        SNUG_POKE(central->lent, central->lent - (count - left));
        settle_and_unlock(central);
        count = left;
    }
    return turns;
}

bool central_holds(const void *block)
{
    const struct span *slab = slab_of(block);
    struct central *central = central_of(slab->shard, slab->size_class);
    lock_acquire(&central->lock);
    bool held = slab->size_class == NO_CLASS || slab_holds(slab, (uintptr_t)block);
    lock_release(&central->lock);
    return held;
}

static void dissolve(struct central *central, struct span *slab)
{
    SNUG_POKE(central->slab_bytes, central->slab_bytes - slab->bytes);
    central->touched_bytes = excess(central->touched_bytes, slab->bytes);
    slab_dissolve(slab);
}

void central_detach(struct span *slab)
{
    struct central *central = central_of(slab->shard, slab->size_class);
    lock_acquire(&central->lock);
    dissolve(central, slab);
    pagemap_mark(span_start(slab), LONE_CLASS);
    SNUG_POKE(central->lent, central->lent - 1);
    settle_and_unlock(central);
}

size_t central_spare_bytes(void)
{
    size_t bytes = 0;
    for (size_t shard = 0; shard <= centrals->last_shard; shard++)
        bytes += centrals->shards[shard].spare_bytes;
    return bytes;
}

void central_retire_empty(void)
{
    for (struct central *central = NULL; (central = central_next(central));) {
        if (SNUG_PEEK(central->spare_bytes) == 0)
            continue;
        lock_acquire(&central->lock);
        struct span *slab;
        while ((slab = list_first(&central->empty))) {
            list_remove(&central->empty, &slab->link);
            dissolve(central, slab);
            pages_free(slab);
        }
        central->empty_bytes = 0;
        settle_and_unlock(central);
    }
}

size_t central_purge(bool every_class)
{
    size_t released = 0;
    for (struct central *central = NULL; (central = central_next(central));) {
        if ((every_class ? SNUG_PEEK(central->slab_bytes) : SNUG_PEEK(central->spare_bytes)) == 0)
            continue;
        lock_acquire(&central->lock);
        for (struct span *slab = list_first(&central->partial); slab; slab = list_next(&slab->link))
            released += slab_purge(slab);
        uint64_t pinned = (uint64_t)central->lent * size_class_pinned_bytes(central->size_class) +
                          central->empty_bytes;
        if (pinned < central->touched_bytes)
            central->touched_bytes = (size_t)pinned;
        settle_and_unlock(central);
    }
    return released;
}
