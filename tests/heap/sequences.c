/* Seeded random sequences of calls, checked against tests/support/model.h. */
#include "support/model.h"
#include "support/support.h"

#include <criterion/criterion.h>
#include <snug.h>
#include <string.h>

static void check_sequences(size_t largest, size_t steps)
{
    for (uint64_t seed = 1; seed <= 4; seed++) {
        struct model model = {.largest = largest};
        for (uint64_t leg = 0; leg < 10; leg++) {
            model_run(&model, seed * 100 + leg, steps / 40);
            cr_assert(snug_check(), "seed %d", (int)seed);
            cr_assert(snug_stats().live_bytes == model.live_bytes, "seed %d", (int)seed);
        }
        model_clear(&model);
    }
}

Test(sequences, of_small_blocks)
{
    check_sequences(2 * KIB, 40000);
}

Test(sequences, of_medium_blocks)
{
    check_sequences(300 * KIB, 10000);
}

Test(sequences, of_any_blocks)
{
    check_sequences(40 * MIB, 3000);
}

/* The model holds too few blocks to fill and empty slabs. */
Test(sequences, of_bursts_freed_in_random_order)
{
    static void *blocks[20000];
    uint64_t seed = 5;
    size_t count = 0;
    for (int burst = 0; burst < 12; burst++) {
        size_t largest = 32 * random_size(&seed, 64);
        for (; count < COUNT(blocks); count++) {
            void *block = snug_malloc(1 + random_below(&seed, largest));
            blocks[count] = memset(block, (int)((uintptr_t)block % 251), snug_size(block));
        }
        random_shuffle(&seed, blocks, count);
        for (size_t kept = random_size(&seed, count) - 1; count > kept; count--) {
            void *block = blocks[count - 1];
            cr_assert(bytes_are(block, snug_size(block), (int)((uintptr_t)block % 251)));
            snug_free(block);
        }
        cr_assert(snug_check());
    }
}

/* A heap that marks free blocks inside them must not take a live block's data for a mark. */
Test(sequences, a_correct_program_may_store_any_bytes)
{
    for (size_t size = 16; size <= 256 * KIB; size *= 4) {
        uintptr_t *other = snug_malloc(size);
        for (int round = 0; round < 300; round++) {
            uintptr_t *block = snug_malloc(size);
            const uintptr_t values[] = {0, UINTPTR_MAX, (uintptr_t)block, ~(uintptr_t)block,
                                        (uintptr_t)other};
            for (size_t word = 0; word < 16 / sizeof *block; word++)
                block[word] = values[round % COUNT(values)];
            /* Some rounds free a block exactly as it was handed out. */
            snug_free(snug_malloc(size));
            snug_free(block);
        }
        snug_free(other);
    }
    cr_assert(snug_stats().live_bytes == 0 && snug_check());
}
