#include "zone_model.h"

#include "support/support.h"

#include <errno.h>
#include <snug.h>
#include <string.h>

enum { MOST_BLOCKS = 200 };

struct block {
    char *start;
    size_t size;
};

static struct {
    snug_zone *zone;
    char *buffer; /* NULL for a zone on the heap */
    size_t limit; /* the buffer's size, or the zone's limit; 0 for none */
    size_t largest_request, first_free;
    struct block blocks[MOST_BLOCKS];
} model;

static snug_zone_stats stats(void)
{
    snug_zone_stats now;
    snug_zone_get_stats(model.zone, &now, sizeof now);
    return now;
}

static void create(uint64_t choice)
{
    model.limit = 512 + random_size(&choice, 1024) * KIB / 2 + random_below(&choice, 512);
    model.largest_request = 64 + random_size(&choice, 64) * model.limit / 200;
    if (random_below(&choice, 2)) {
        size_t offset = random_below(&choice, 16);
        model.buffer = snug_malloc(model.limit);
        model.zone = snug_zone_create_in(model.buffer + offset, model.limit - offset);
    } else {
        model.limit *= random_below(&choice, 2);
        model.zone = snug_zone_create(model.limit);
    }
    REQUIRE(model.zone != nullptr);
    model.first_free = stats().free_bytes;
}

static size_t rounded(size_t size)
{
    return size ? SNUG_ALIGN_UP(16, size) : 16;
}

static int filling(const struct block *block)
{
    return (int)(block - model.blocks) + 1;
}

static void record(struct block *block, char *start, size_t align, size_t size)
{
    REQUIRE(snug_pointer_is_aligned(align, start) && snug_pointer_is_aligned(16, start));
    REQUIRE(snug_zone_size(model.zone, start) == rounded(size) && snug_size(start) == 0);
    size = rounded(size);
    REQUIRE(!model.buffer || (start > model.buffer && start + size <= model.buffer + model.limit));
    *block = (struct block){memset(start, filling(block), size), size};
}

/* A refusal needs a limit, and no free block that must do. */
static bool refused(const void *start, size_t align, size_t size)
{
    REQUIRE(start || (model.limit && errno == ENOMEM &&
                      stats().largest_free <
                          rounded(size) + (align > 16 ? align + size / 2 + align / 2 : 0)));
    return !start;
}

static void allocate(struct block *block, size_t align, size_t size, bool zeroed)
{
    char *start = zeroed      ? snug_zone_aligned_calloc(model.zone, align, size, 1)
                  : align > 1 ? snug_zone_aligned_alloc(model.zone, align, size)
                              : snug_zone_alloc(model.zone, size);
    if (refused(start, align, size))
        return;
    REQUIRE(!zeroed || bytes_are(start, size, 0));
    record(block, start, align, size);
}

static void change_size(struct block *block, size_t align, size_t size, bool in_place)
{
    char *start = block->start;
    if (in_place) {
        if (!snug_zone_resize(model.zone, start, size)) {
            REQUIRE(size > block->size);
            return;
        }
    } else if (refused(start = snug_zone_aligned_realloc(model.zone, start, align, size), align,
                       size)) {
        return;
    }
    REQUIRE(bytes_are(start, size < block->size ? size : block->size, filling(block)));
    record(block, start, in_place ? 1 : align, size);
}

static void release(struct block *block)
{
    REQUIRE(bytes_are(block->start, block->size, filling(block)));
    snug_zone_free(model.zone, block->start);
    REQUIRE(snug_zone_size(model.zone, block->start) == 0);
    *block = (struct block){};
}

static void audit(void)
{
    size_t live = 0;
    for (size_t i = 0; i < MOST_BLOCKS; i++)
        live += model.blocks[i].size;
    snug_zone_stats now = stats();
    REQUIRE(snug_zone_check(model.zone) && (!model.limit || now.held_bytes <= model.limit));
    /* On the heap, a memory checker adds gaps. */
    REQUIRE(model.buffer ? now.live_bytes == live && now.free_bytes == model.first_free - live
                         : now.live_bytes >= live && now.live_bytes <= 3 * live);
}

void zone_model_step(uint64_t choice)
{
    if (!model.zone)
        create(choice);
    struct block *block = &model.blocks[random_below(&choice, MOST_BLOCKS)];
    size_t size = random_size(&choice, model.largest_request);
    size_t align = random_below(&choice, 3) ? 1 : (size_t)1 << random_below(&choice, 14);
    size_t operation = random_below(&choice, 16);
    errno = 0;
    if (!block->start)
        allocate(block, align, size - 1, operation < 3);
    else if (operation < 7)
        change_size(block, align, size, operation < 2);
    else
        release(block);
    if (random_below(&choice, 16) == 0)
        audit();
}

void zone_model_clear(void)
{
    if (!model.zone)
        return;
    audit();
    for (size_t i = 0; i < MOST_BLOCKS; i++) {
        if (model.blocks[i].start)
            release(&model.blocks[i]);
    }
    audit();
    REQUIRE(!model.buffer || stats().largest_free == model.first_free);
    snug_zone_destroy(model.zone);
    snug_free(model.buffer);
    memset(&model, 0, sizeof model);
}
