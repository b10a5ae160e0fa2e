#include "support/support.h"
#include "system/fuzz/fuzz.h"

#include <errno.h>
#include <snug.h>
#include <string.h>

enum { MOST_SLOTS = 300 };

static struct {
    snug_pool *pool;
    char *buffer; /* NULL for a pool on the heap */
    size_t buffer_bytes;
    size_t align;
    size_t size;
    size_t promised; /* slots that can certainly be live at once */
    char *slots[MOST_SLOTS];
    size_t count;
} model;

static int filling(const char *slot)
{
    return (int)((uintptr_t)slot % 251);
}

static void create(uint64_t choice)
{
    model.align = (size_t)1 << random_below(&choice, 14);
    model.size = random_size(&choice, 4 * KIB);
    model.promised = random_size(&choice, MOST_SLOTS);
    if (random_below(&choice, 3) == 0) {
        size_t offset = random_below(&choice, 16);
        size_t bytes = SNUG_POOL_BUFFER_SIZE(model.align, model.size, model.promised);
        model.buffer_bytes = offset + bytes;
        model.buffer = snug_malloc(model.buffer_bytes);
        model.pool = snug_pool_create_in(model.buffer + offset, bytes, model.align, model.size);
    } else {
        snug_pool_options options = {.reserve = random_below(&choice, model.promised)};
        if (random_below(&choice, 2))
            options.limit = model.promised;
        else
            model.promised = SIZE_MAX;
        model.pool = snug_pool_create(model.align, model.size, &options);
    }
    REQUIRE(model.pool != nullptr);
}

static void allocate(bool zeroed)
{
    errno = 0;
    char *slot = zeroed ? snug_pool_calloc(model.pool) : snug_pool_alloc(model.pool);
    if (!slot) {
        REQUIRE(errno == ENOMEM && model.count >= model.promised);
        return;
    }
    REQUIRE(snug_pointer_is_aligned(model.align, slot));
    REQUIRE(snug_pool_owns(model.pool, slot) && snug_size(slot) == 0);
    REQUIRE(model.buffer
                ? slot >= model.buffer && slot + model.size <= model.buffer + model.buffer_bytes
                : model.count < model.promised);
    REQUIRE(!zeroed || bytes_are(slot, model.size, 0));
    for (size_t i = 0; i < model.count; i++)
        REQUIRE(model.slots[i] != slot);
    model.slots[model.count++] = memset(slot, filling(slot), model.size);
}

static char *take_out(size_t index)
{
    char *slot = model.slots[index];
    REQUIRE(bytes_are(slot, model.size, filling(slot)));
    model.slots[index] = model.slots[--model.count];
    return slot;
}

static void take_out_all(void)
{
    while (model.count > 0)
        take_out(0);
}

void pool_model_step(uint64_t choice)
{
    if (!model.pool)
        create(choice);
    size_t operation = random_below(&choice, 32);
    size_t repeats = random_size(&choice, 40);
    if (operation < 17) {
        for (; repeats > 0 && model.count < MOST_SLOTS; repeats--)
            allocate(operation < 5);
    } else if (operation < 19) {
        snug_pool_trim(model.pool);
    } else if (operation < 30) {
        for (; repeats > 0 && model.count > 0; repeats--)
            snug_pool_free(model.pool, take_out(random_below(&choice, model.count)));
    } else if (operation < 31) {
        size_t slots = model.count + repeats;
        bool reserved = snug_pool_reserve(model.pool, slots);
        REQUIRE(reserved ? snug_pool_get_stats(model.pool).total_slots >= slots
                         : slots > model.promised);
    } else {
        take_out_all();
        snug_pool_reset(model.pool);
    }
    REQUIRE(snug_pool_get_stats(model.pool).live_slots == model.count);
}

void pool_model_clear(void)
{
    take_out_all();
    snug_pool_destroy(model.pool);
    snug_free(model.buffer);
    memset(&model, 0, sizeof model);
}
