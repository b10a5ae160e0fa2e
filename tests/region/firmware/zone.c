/* A zone with no C library, kept nearly full by random calls. firmware.sh also counts each call's
 * instructions. Exits with the line of the first check that fails. */
#include <snug/zone.h>

#define CHECK(condition)                                                                           \
    if (!(condition))                                                                              \
    return __LINE__

#ifndef BYTES
#define BYTES 1024
#endif
enum { BLOCKS = BYTES / 96, STEPS = 3000 };

static char memory[BYTES];
static unsigned char *blocks[BLOCKS];

/* Inline, so that all the code outside main is the library's. */
__attribute__((always_inline)) static inline size_t draw(uint32_t *seed, size_t mask)
{
    *seed = *seed * 1664525 + 1013904223;
    return (size_t)(*seed >> 16) & mask;
}

/* Inline for the same reason. Frees part of a zone that is full of 16-byte blocks. */
__attribute__((always_inline)) static inline void punch(snug_zone *zone, char *start, size_t count)
{
    for (size_t i = 0; i < count; i++)
        snug_zone_free(zone, start + 16 * i);
}

/* The longest searches: the last hole that is tried is the first that will do, and is split. */
__attribute__((always_inline)) static inline int search_longest(void)
{
    for (int aligned = 0; aligned < 2; aligned++) {
        snug_zone *zone = snug_zone_create_in(memory, BYTES);
        char *page = snug_pointer_align_up(1024, (char *)snug_zone_alloc(zone, 16) + 1024);
        while (snug_zone_alloc(zone, 16))
            continue;
        punch(zone, page - 256, aligned ? 60 : 35);
        for (size_t i = 1; i < 8; i++)
            punch(zone, page + 1024 * i + 16, aligned ? i * i : 32);
        CHECK(aligned ? snug_zone_aligned_alloc(zone, 1024, 16) == page
                      : snug_zone_alloc(zone, 34 * 16) == page - 256);
    }
    return 0;
}

int main(void)
{
    CHECK(!snug_zone_create_in(memory, 64));
    snug_zone *zone = snug_zone_create_in(memory + 1, BYTES - 1);
    snug_zone_stats empty, stats;
    snug_zone_get_stats(zone, &empty, sizeof empty);
    CHECK(empty.largest_free >= BYTES / 4 * 3 && !snug_zone_alloc(zone, SIZE_MAX - 3));

    uint32_t seed = 1;
    unsigned refusals = 0;
    for (size_t step = 0, i = 0; step < STEPS; step++) {
        i += 1 + draw(&seed, 7);
        i -= i < BLOCKS ? 0 : BLOCKS;
        size_t size = 1 + draw(&seed, ((size_t)16 << draw(&seed, 7)) - 1);
        size_t align = (size_t)8 << draw(&seed, 7);
        if (!blocks[i]) {
            blocks[i] =
                step & 1 ? snug_zone_aligned_alloc(zone, align, size) : snug_zone_alloc(zone, size);
            CHECK(snug_pointer_is_aligned(step & 1 ? align : 16, blocks[i]));
            if (blocks[i])
                blocks[i][0] = blocks[i][size - 1] = (unsigned char)i;
            refusals += !blocks[i];
            continue;
        }
        CHECK(blocks[i][0] == (unsigned char)i);
        if (step & 1 && snug_zone_resize(zone, blocks[i], size)) {
            CHECK(snug_zone_size(zone, blocks[i]) == SNUG_ALIGN_UP(16, size));
            continue;
        }
        snug_zone_free(zone, blocks[i]);
        blocks[i] = NULL;
        if (draw(&seed, 15) == 0)
            snug_zone_get_stats(zone, &stats, sizeof stats);
    }
    CHECK(refusals > 0 && snug_zone_check(zone));

    for (size_t i = 0; i < BLOCKS; i++)
        snug_zone_free(zone, blocks[i]);
    snug_zone_get_stats(zone, &stats, sizeof stats);
    CHECK(stats.live_bytes == 0 && stats.largest_free == empty.largest_free);

    char *text = snug_zone_calloc(zone, 2, 2);
    text[0] = 'a';
    CHECK(snug_zone_alloc(zone, 1) == text + 16);
    char *moved = snug_zone_realloc(zone, text, 100);
    CHECK(moved == text + 32 && moved[0] == 'a' && moved[3] == '\0');
    snug_zone_destroy(zone);
    return BYTES >= 12 * 1024 ? search_longest() : 0;
}
