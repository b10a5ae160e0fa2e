#include "heap/slabs/central.h"

#include "heap/records/fault.h"
#include "heap/records/pagemap.h"

/* A shard lends to others from this much free room. */
constexpr size_t SURPLUS_BYTES = 2 * FULL_SLAB_BYTES;

struct centrals snug_private_centrals;

/* `bytes` wraps, so it can subtract too. */
static void add_slab_bytes(struct central *central, size_t bytes)
{
    size_t sum = central->slab_bytes + bytes;
    size_t change = (size_t)(sum >= BUSY_CLASS_BYTES) - (central->slab_bytes >= BUSY_CLASS_BYTES);
    if (change != 0)
        counter_add(&centrals->busy_classes, change);
    SNUG_POKE(central->slab_bytes, sum);
}

static void unlist_slab(struct central *central, struct span *slab)
{
    list_remove(slab->is_sparse ? &central->sparse : &central->partial, &slab->link);
    if (slab->is_sparse)
        counter_add(&centrals->sparse_bytes, 0 - slab->bytes);
    slab->is_sparse = false;
}

static void retire_slab(struct central *central, struct span *slab)
{
    add_slab_bytes(central, 0 - slab->bytes);
    slab_dissolve(slab);
    pages_free(slab);
}

/* For a slab that is on no list. */
static void file_slab(struct central *central, struct span *slab, bool is_sparse)
{
    slab->sparse_at = slab->lent / 2;
    slab->is_sparse = is_sparse && slab->lent > 0;
    if (slab->is_sparse) {
        slab->epoch = SNUG_PEEK(centrals->epoch);
        list_append(&central->sparse, &slab->link);
        counter_add(&centrals->sparse_bytes, slab->bytes);
    } else if (slab->lent > 0) {
        if (slab->lent < slab->capacity)
            list_append(&central->partial, &slab->link);
    } else if (is_sparse && SNUG_PEEK(centrals->idle_bytes) < SNUG_PEEK(centrals->idle_limit)) {
        list_prepend(&central->empty, &slab->link);
        SNUG_POKE(central->empty_pages, central->empty_pages + (uint32_t)(slab->bytes / PAGE));
        counter_add(&centrals->idle_bytes, slab->bytes);
    } else {
        retire_slab(central, slab);
    }
}

static struct span *take_empty(struct central *central)
{
    struct span *slab = list_first(&central->empty);
    if (slab) {
        list_remove(&central->empty, &slab->link);
        SNUG_POKE(central->empty_pages, central->empty_pages - (uint32_t)(slab->bytes / PAGE));
        counter_add(&centrals->idle_bytes, 0 - slab->bytes);
    }
    return slab;
}

/* The first partial slab, making one of a sparse or an empty slab if need be; or NULL. */
static struct span *next_slab(struct central *central)
{
    struct span *slab = list_first(&central->partial);
    if (slab)
        return slab;
    if ((slab = list_first(&central->sparse)))
        unlist_slab(central, slab);
    else if ((slab = take_empty(central)))
        counter_add(&centrals->thinned_bytes, 0 - slab->bytes);
    if (slab)
        list_prepend(&central->partial, &slab->link);
    return slab;
}

/* NULL if the block is damaged, which is noted as a fault. */
static struct snug_free_block *checked(struct snug_free_block *block)
{
    if (SNUG_LIKELY(block && snug_is_sealed(block)))
        return block;
    fault_note("corrupted free list", block);
    return nullptr;
}

/* No block is touched under the lock: it may be far from the processor, or not yet resident. */
static struct chain take_and_unlock(struct central *central, size_t size_class, size_t count)
{
    void *blocks[LARGEST_BATCH];
    size_t taken = 0;
    struct fresh_blocks fresh = {};
    struct span *slab;
    while (taken < count && fresh.count == 0 && (slab = next_slab(central))) {
        taken += slab_take(slab, blocks + taken, count - taken);
        if (taken < count && slab->lent < slab->capacity)
            fresh = slab_carve(slab, count - taken);
        slab->sparse_at = slab->lent / 2;
        if (slab->lent == slab->capacity)
            list_remove(&central->partial, &slab->link);
    }
    SNUG_POKE(central->lent, central->lent + taken + fresh.count);
    lock_release(&central->lock);

    struct chain chain = {fresh.count ? slab_link_fresh(fresh, size_class) : nullptr,
                          taken + fresh.count};
    for (; taken > 0; chain.first = blocks[--taken]) {
        checked(blocks[taken - 1]);
        snug_seal(blocks[taken - 1], chain.first);
    }
    return chain;
}

static bool has_surplus(const struct central *central, size_t size_class)
{
    return SNUG_PEEK(central->empty_pages) > 0 ||
           SNUG_PEEK(central->slab_bytes) >
               SNUG_PEEK(central->lent) * size_class_stride(size_class) +
                   max_size(SURPLUS_BYTES, SNUG_PEEK(central->slab_bytes) / 16);
}

static struct chain borrow(size_t size_class, size_t count)
{
    struct chain chain = {};
    for (size_t shard = 0; shard <= centrals->last_shard && chain.count == 0; shard++) {
        struct central *central = central_of(shard, size_class);
        if (has_surplus(central, size_class)) {
            lock_acquire(&central->lock);
            chain = take_and_unlock(central, size_class, count);
        }
    }
    return chain;
}

struct chain central_take(size_t shard, size_t size_class, size_t count, struct span *fresh)
{
    struct central *central = central_of(shard, size_class);
    lock_acquire(&central->lock);
    SNUG_POKE(central->has_missed, true);
    if (fresh) {
        slab_format(fresh, size_class, shard);
        list_prepend(&central->partial, &fresh->link);
        add_slab_bytes(central, fresh->bytes);
        counter_add(&centrals->thinned_bytes, 0 - fresh->bytes);
    }
    struct chain chain = take_and_unlock(central, size_class, count);
    return chain.count > 0 ? chain : borrow(size_class, count);
}

static void note_return(struct central *central, struct span *slab, size_t count)
{
    bool was_full = slab->lent == slab->capacity;
    slab->lent = (uint16_t)(slab->lent - count);
    if (slab->lent <= slab->sparse_at) {
        counter_add(&centrals->thinned_bytes, slab->bytes);
        if (!was_full)
            unlist_slab(central, slab);
        file_slab(central, slab, true);
    } else if (was_full) {
        list_append(&central->partial, &slab->link);
    } else if (slab->is_sparse && slab->epoch != SNUG_PEEK(centrals->epoch)) {
        slab->epoch = SNUG_PEEK(centrals->epoch);
        list_remove(&central->sparse, &slab->link);
        list_append(&central->sparse, &slab->link);
    }
}

/* Takes back a chain's leading blocks for as long as they are the slab's, and returns how many. */
static size_t put_run(struct span *slab, struct chain *run)
{
    uintptr_t first = span_start(slab) + slab->offset;
    size_t bytes = span_end(slab) - first;
    uint64_t reciprocal = snug_private_tables.reciprocal[slab->size_class];
    struct snug_free_block *block = run->first;
    size_t done = 0;
    do {
        size_t index = (size_t)(((uintptr_t)block - first) * reciprocal >> 32);
        size_t *word = &slab->free_blocks[index / WORD_BITS];
        if (SNUG_UNLIKELY(*word & bitmap_bit(index)))
            break;
        *word |= bitmap_bit(index);
        block = block->next;
    } while (++done < run->count && (uintptr_t)block - first < bytes && snug_is_sealed(block));
    *run = (struct chain){block, run->count - done};
    return done;
}

/* Takes back the blocks of the first one's shard, and moves the rest to `others`. Waiting for each
 * link overlaps with the work on the block before. Returns as central_put does. */
static size_t put_in_shard(size_t size_class, struct chain *chain, struct chain *others)
{
    size_t shard = SNUG_PEEK(pagemap_page((uintptr_t)chain->first)->shard);
    struct central *central = central_of(shard, size_class);
    struct chain rest = *chain;
    size_t turns = 0;
    lock_acquire(&central->lock);
    for (struct snug_free_block *block; rest.count > 0 && (block = checked(rest.first));) {
        const struct snug_page *page = pagemap_page((uintptr_t)block);
        if (SNUG_PEEK(page->shard) != shard) {
            rest = (struct chain){block->next, rest.count - 1};
            snug_seal(block, others->first);
            *others = (struct chain){block, others->count + 1};
            continue;
        }
        struct span *slab = pagemap_span((uintptr_t)block);
        size_t put = SNUG_PEEK(page->size_class) == size_class ? put_run(slab, &rest) : 0;
        if (SNUG_UNLIKELY(put == 0)) { /* another copy of it came back before */
            fault_note("double free", block);
            break;
        }
        note_return(central, slab, put);
        turns++;
    }
    SNUG_POKE(central->lent, central->lent - (chain->count - rest.count - others->count));
    lock_release(&central->lock);
    *chain = rest;
    return turns;
}

size_t central_put(size_t size_class, struct chain *chain, size_t count)
{
    struct chain rest = {nullptr, chain->count - count};
    size_t turns = 0;
    for (struct chain batch = {chain->first, count}; batch.count > 0;) {
        struct chain others = {};
        if (checked(batch.first))
            turns += put_in_shard(size_class, &batch, &others);
        if (batch.count > 0) {
            *chain = (struct chain){};
            return turns;
        }
        rest.first = rest.first ? rest.first : batch.first;
        batch = others;
    }
    *chain = count > 0 ? rest : *chain;
    return turns;
}

bool central_park(size_t own_shard, size_t size_class, struct chain *chain, size_t count,
                  size_t most)
{
    struct snug_free_block *first = chain->first;
    size_t shard = SNUG_PEEK(pagemap_page((uintptr_t)first)->shard);
    struct central *central = central_of(shard, size_class);
    if (shard == own_shard || !SNUG_PEEK(central->has_missed) ||
        SNUG_PEEK(central->parked_count) + count > most)
        return false;
    struct snug_free_block *last = checked(first);
    for (size_t i = 1; i < count && last; i++)
        last = checked(last->next);
    *chain = last ? (struct chain){last->next, chain->count - count} : (struct chain){};
    if (!last)
        return true;
    counter_add(&centrals->idle_bytes, count * size_class_bytes(size_class));
    lock_acquire(&central->lock);
    snug_seal(last, central->parked);
    central->parked = first;
    SNUG_POKE(central->parked_count, central->parked_count + (uint32_t)count);
    lock_release(&central->lock);
    return true;
}

struct chain central_unpark(struct central *central, size_t size_class)
{
    if (SNUG_PEEK(central->parked_count) == 0)
        return (struct chain){};
    lock_acquire(&central->lock);
    struct chain chain = {central->parked, central->parked_count};
    central->parked = nullptr;
    SNUG_POKE(central->parked_count, 0);
    lock_release(&central->lock);
    counter_add(&centrals->idle_bytes, 0 - chain.count * size_class_bytes(size_class));
    return chain;
}

size_t central_retire_idle(struct central *central, size_t size_class)
{
    if (SNUG_PEEK(central->has_missed))
        SNUG_POKE(central->has_missed, false);
    struct chain chain = central_unpark(central, size_class);
    size_t count = chain.count;
    while (chain.count > 0)
        central_put(size_class, &chain, min_size(chain.count, LARGEST_BATCH));
    if (SNUG_PEEK(central->empty_pages) == 0)
        return count;
    lock_acquire(&central->lock);
    for (struct span *slab; (slab = take_empty(central)); count++)
        retire_slab(central, slab);
    lock_release(&central->lock);
    return count;
}

/* The page lock keeps the heap mapped, so any block of the class is safe to read. A link is
 * followed only under its seal, since the owner may pop and overwrite blocks meanwhile. */
bool chain_holds(struct chain chain, size_t size_class, const void *block)
{
    lock_acquire(&runs->lock);
    const struct snug_free_block *held = chain.first;
    for (; chain.count > 0 && held != block && snug_class_at(held) == size_class; chain.count--) {
        const struct snug_free_block *next = SNUG_PEEK(held->next);
        held = SNUG_PEEK(held->seal) == snug_seal_of(held, next) ? next : nullptr;
    }
    runs_unlock();
    return held == block;
}

bool central_holds(const void *block)
{
    size_t size_class = snug_class_at(block);
    if (size_class == NO_CLASS || size_class == LONE_CLASS)
        return true;
    struct central *central =
        central_of(SNUG_PEEK(pagemap_page((uintptr_t)block)->shard), size_class);
    lock_acquire(&central->lock);
    bool held = snug_class_at(block) != size_class ||
                slab_holds(pagemap_span((uintptr_t)block), (uintptr_t)block);
    lock_release(&central->lock);
    for (size_t shard = 0; shard <= centrals->last_shard && !held; shard++) {
        central = central_of(shard, size_class);
        lock_acquire(&central->lock);
        held =
            chain_holds((struct chain){central->parked, central->parked_count}, size_class, block);
        lock_release(&central->lock);
    }
    return held;
}

void central_detach(struct span *slab)
{
    struct central *central = central_of(slab->shard, slab->size_class);
    lock_acquire(&central->lock);
    add_slab_bytes(central, 0 - slab->bytes);
    SNUG_POKE(central->lent, central->lent - 1);
    counter_add(&centrals->thinned_bytes, slab->bytes);
    pagemap_set_block(slab_block(slab, 0), LONE_CLASS, 0);
    slab->size_class = NO_CLASS;
    lock_release(&central->lock);
}

/* Works from the slab's end, so that what is left keeps its descriptor. */
static void compact_slab(struct central *central, struct span *slab)
{
    size_t start;
    for (size_t bytes; slab->lent > 0 && (bytes = slab_find_unused(slab, slab->bytes, &start));) {
        struct span *tail = slab_split(slab, start + bytes < slab->bytes ? start + bytes : start);
        if (!tail)
            break;
        file_slab(central, tail, false);
    }
    file_slab(central, slab, false);
}

static struct span *next_to_compact(const struct central *central, enum compaction which)
{
    struct span *slab = list_first(&central->sparse);
    return slab && which == COMPACT_STILL && (uint8_t)(SNUG_PEEK(centrals->epoch) - slab->epoch) < 2
               ? nullptr
               : slab;
}

bool central_compact(struct central *central, enum compaction which, size_t *quota)
{
    enum { SLABS_PER_TURN = 16 };
    if (SNUG_PEEK(central->slab_bytes) == 0)
        return true;
    lock_acquire(&central->lock);
    struct span *slab;
    while (which == COMPACT_EVERY && (slab = list_first(&central->partial))) {
        unlist_slab(central, slab);
        file_slab(central, slab, true);
    }
    while (*quota > 0 && next_to_compact(central, which)) {
        lock_release(&central->lock);
        pages_stock_up();
        lock_acquire(&central->lock);
        for (int turn = 0; turn < SLABS_PER_TURN && (slab = next_to_compact(central, which));
             turn++) {
            unlist_slab(central, slab);
            compact_slab(central, slab);
            *quota = excess(*quota, 1);
        }
    }
    bool is_done = !next_to_compact(central, which);
    lock_release(&central->lock);
    return is_done;
}
