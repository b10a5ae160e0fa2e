/* What the processor charges for where data lies. No allocator takes part, and an operation is one
 * access, or one struct read. */
#include "workloads/liveset.h"

#include <stdatomic.h>
#include <unistd.h>

enum { ROUND_STEPS = 4096, PLACES = 4, COUNTER_BYTES = 1 << 16 };

typedef uint64_t loose_word __attribute__((aligned(1), may_alias));
typedef void *loose_pointer __attribute__((aligned(1), may_alias));

/* Four words, at one offset from four page boundaries: few enough to share a cache set. */
struct places {
    char *at[PLACES];
};

static void *start_places(const struct workload *workload, [[maybe_unused]] unsigned thread)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    struct places *places = scratch_map(sizeof *places);
    char *memory = scratch_map((PLACES + 1) * page);
    /* Offsets count back from a page's end, so that they mean the same at any page size. */
    for (size_t i = 0; i < PLACES; i++)
        places->at[i] = memory + (i + 1) * page - workload->offset;
    for (size_t i = 0; i < PLACES; i++)
        *(loose_pointer *)places->at[i] = places->at[(i + 1) % PLACES];
    return places;
}

/* Defines a pattern whose round repeats `access` on each `place`, unrolled to hide the loop. */
#define ACCESS_PATTERN(name, access)                                                               \
    static uint64_t name##_round(void *state)                                                      \
    {                                                                                              \
        const struct places places = *(struct places *)state;                                      \
        _Pragma("GCC unroll 16") for (unsigned step = 0; step < ROUND_STEPS; step++)               \
        {                                                                                          \
            char *place = places.at[step % PLACES];                                                \
            (void)(access);                                                                        \
        }                                                                                          \
        return ROUND_STEPS;                                                                        \
    }                                                                                              \
    const struct pattern pattern_##name = {.start = start_places, .round = name##_round};

ACCESS_PATTERN(load, *(volatile loose_word *)place)
ACCESS_PATTERN(store, *(volatile loose_word *)place = 1)
/* Four bytes, so that a misaligned one fits inside an aligned eight: some processors lock the bus
 * for any atomic that crosses such a boundary. */
ACCESS_PATTERN(atomic, atomic_fetch_add((_Atomic uint32_t *)(void *)place, 1))

static uint64_t follow_chain(void *state)
{
    void *place = ((struct places *)state)->at[0];
    for (unsigned step = 0; step < ROUND_STEPS; step++)
        place = *(volatile loose_pointer *)place;
    return ROUND_STEPS;
}

const struct pattern pattern_chain = {.start = start_places, .round = follow_chain};

#define RECORD_MEMBERS                                                                             \
    uint8_t kind;                                                                                  \
    uint64_t amount;                                                                               \
    uint16_t count;

struct natural {
    RECORD_MEMBERS
};

struct __attribute__((packed)) packed {
    RECORD_MEMBERS
};

struct records {
    void *array;
    uint32_t count;
    volatile uint64_t sum;
};

/* Defines a pattern whose round reads every member of an array of `struct name`. */
#define RECORD_PATTERN(name)                                                                       \
    static void *name##_start(const struct workload *workload, unsigned thread)                    \
    {                                                                                              \
        (void)thread;                                                                              \
        struct records *records = scratch_map(sizeof *records);                                    \
        records->array = scratch_map(workload->live * sizeof(struct name));                        \
        records->count = workload->live;                                                           \
        return records;                                                                            \
    }                                                                                              \
    static uint64_t name##_round(void *state)                                                      \
    {                                                                                              \
        struct records *records = state;                                                           \
        const struct name *array = records->array;                                                 \
        uint64_t sum = 0;                                                                          \
        for (uint32_t i = 0; i < records->count; i++)                                              \
            sum += array[i].kind + array[i].amount + array[i].count;                               \
        records->sum = sum;                                                                        \
        return records->count;                                                                     \
    }                                                                                              \
    const struct pattern pattern_##name = {.start = name##_start, .round = name##_round};

RECORD_PATTERN(natural)
RECORD_PATTERN(packed)

/* Each thread has a counter of its own, workload->offset bytes from the last thread's. */
static void *start_counter(const struct workload *workload, unsigned thread)
{
    static alignas(4096) char counters[COUNTER_BYTES];
    return counters + thread * workload->offset % COUNTER_BYTES;
}

static uint64_t count(void *counter)
{
    for (unsigned step = 0; step < ROUND_STEPS; step++)
        atomic_fetch_add_explicit((_Atomic uint32_t *)counter, 1, memory_order_relaxed);
    return ROUND_STEPS;
}

const struct pattern pattern_counter = {.start = start_counter, .round = count};
