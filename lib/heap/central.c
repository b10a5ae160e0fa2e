#include "heap/central.h"

#include "heap/pagemap.h"
#include "heap/pages.h"
#include "heap/slab.h"
#include "platform/message.h"

struct centrals snug_private_centrals;

/* About the memory that one block keeps resident when it has its pages to itself. */
static size_t pinned_bytes(size_t size_class)
{
    return max_size(size_class_bytes(size_class), PAGE);
}

/* Every change to a class ends here, so the process-wide figure follows it. */
static void settle_and_unlock(size_t size_class)
{
    struct central *central = central_of(size_class);
    central->touched_bytes = min_size(central->touched_bytes, central->slab_bytes);
    size_t occupied = excess(central->touched_bytes, central->empty_bytes);
    bool scattered = occupied > (uint64_t)central->lent * pinned_bytes(size_class) * 4;
    size_t spare = central->empty_bytes + (scattered ? occupied : 0);
    if (spare != central->spare_bytes) {
        counter_add(&snug_private_centrals.spare_bytes, spare - central->spare_bytes);
        SNUG_POKE(central->spare_bytes, spare);
    }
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

size_t central_take(size_t size_class, void **blocks, size_t count, struct span *fresh)
{
    struct central *central = central_of(size_class);
    lock_acquire(&central->lock);
    if (fresh) {
        slab_format(fresh, size_class);
        list_prepend(&central->partial, &fresh->link);
        SNUG_POKE(central->slab_bytes, central->slab_bytes + fresh->bytes);
        central->touched_bytes += fresh->bytes;
    }
    size_t taken = 0;
    struct span *slab;
    while (taken < count && (slab = next_slab(central))) {
        taken += slab_take(slab, blocks + taken, count - taken);
        if (slab->lent == slab->capacity)
            list_remove(&central->partial, &slab->link);
    }
    central->lent += taken;
    central->touched_bytes += taken * pinned_bytes(size_class);
    settle_and_unlock(size_class);
    return taken;
}

/* Returns how many of the leading blocks belonged to the first one's slab. */
static size_t put_run(size_t size_class, void *const *blocks, size_t count)
{
    struct central *central = central_of(size_class);
    struct span *slab = *pagemap_span((uintptr_t)blocks[0]);
    bool was_full = slab->lent == slab->capacity;
    size_t put = slab->size_class == size_class ? slab_put(slab, blocks, count) : 0;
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

void central_put(size_t size_class, void *const *blocks, size_t count)
{
    struct central *central = central_of(size_class);
    lock_acquire(&central->lock);
    for (size_t put = 0; put < count;)
        put += put_run(size_class, blocks + put, count - put);
    central->lent -= count;
    settle_and_unlock(size_class);
}

bool central_holds(size_t size_class, const void *block)
{
    struct central *central = central_of(size_class);
    lock_acquire(&central->lock);
    bool held = snug_class_at(block) != size_class ||
                slab_holds(*pagemap_span((uintptr_t)block), (uintptr_t)block);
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
    size_t size_class = slab->size_class;
    struct central *central = central_of(size_class);
    lock_acquire(&central->lock);
    dissolve(central, slab);
    pagemap_mark(span_start(slab), LONE_CLASS);
    central->lent--;
    settle_and_unlock(size_class);
}

void central_retire_empty(void)
{
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++) {
        struct central *central = central_of(size_class);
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
        settle_and_unlock(size_class);
    }
}

size_t central_purge(bool every_class)
{
    size_t released = 0;
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++) {
        struct central *central = central_of(size_class);
        if ((every_class ? SNUG_PEEK(central->slab_bytes) : SNUG_PEEK(central->spare_bytes)) == 0)
            continue;
        lock_acquire(&central->lock);
        for (struct span *slab = list_first(&central->partial); slab; slab = list_next(&slab->link))
            released += slab_purge(slab);
        uint64_t pinned = (uint64_t)central->lent * pinned_bytes(size_class) + central->empty_bytes;
        if (pinned < central->touched_bytes)
            central->touched_bytes = (size_t)pinned;
        settle_and_unlock(size_class);
    }
    return released;
}
