/* A radio's loop, with no heap and no C library. DMA packets come from a pool and scratch memory
 * from an arena, each in a static buffer. docs/firmware.md shows how to build it for a board. */
#include <snug/arena.h>
#include <snug/pool.h>

enum { DMA_ALIGN = 32, PACKETS = 4, SAMPLES = 24 };

struct packet {
    struct packet *next;
    uint8_t samples[SAMPLES];
};

static char packet_memory[SNUG_POOL_BUFFER_SIZE(DMA_ALIGN, sizeof(struct packet), PACKETS)];
static char scratch_memory[SNUG_ARENA_OVERHEAD + 256];

/* Stands in for the driver: receives packets until the pool runs out. */
static struct packet *receive(snug_pool *packets, uint8_t level)
{
    struct packet *received = NULL;
    for (struct packet *packet; (packet = snug_pool_alloc(packets)); received = packet) {
        packet->next = received;
        for (int i = 0; i < SAMPLES; i++)
            packet->samples[i] = i % 3 ? level : (uint8_t)(i * 37);
    }
    return received;
}

/* The most frequent sample, or -1 if there is no memory to find it. */
static int most_frequent(snug_arena *scratch, const struct packet *packet)
{
    snug_mark mark = snug_arena_mark(scratch);
    uint8_t *counts = SNUG_ARENA_ARRAY_ZEROED(scratch, uint8_t, 256);
    int best = -1;
    for (int i = 0; counts && i < SAMPLES; i++) {
        counts[packet->samples[i]]++;
        if (best < 0 || counts[packet->samples[i]] > counts[best])
            best = packet->samples[i];
    }
    snug_arena_rewind(scratch, mark);
    return best;
}

int main(void)
{
    snug_pool *packets =
        snug_pool_create_in(packet_memory, sizeof packet_memory, DMA_ALIGN, sizeof(struct packet));
    snug_arena *scratch = snug_arena_create_in(scratch_memory, sizeof scratch_memory);
    if (!packets || !scratch)
        return 1;

    int decoded = 0;
    for (uint8_t level = 0; level < 100; level++) {
        for (struct packet *packet = receive(packets, level), *next; packet; packet = next) {
            decoded += most_frequent(scratch, packet) == level;
            next = packet->next;
            snug_pool_free(packets, packet);
        }
    }
    return decoded >= 100 * PACKETS ? 0 : 1;
}
