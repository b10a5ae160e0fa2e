/* A workload drawn from a seed. The same seed gives the same plan at any word size. */
#ifndef SNUG_PLAN_H
#define SNUG_PLAN_H

#include <stdint.h>

constexpr int PLAN_PHASES = 4;
constexpr int PLAN_MOST_THREADS = 48;
constexpr int PLAN_SIZES = 1024;
constexpr int PLAN_DESCRIPTION_BYTES = 256;

/* A grown block starts at its size over 2 to this power, and doubles. */
enum { PLAN_LEAST_SIZE = 16, PLAN_DOUBLINGS = 3 };

enum call { CALL_MALLOC, CALL_CALLOC, CALL_ALIGNED, CALL_REALLOC, CALL_COUNT };
enum writing { WRITE_HEAD, WRITE_QUARTER, WRITE_PAGES, WRITE_ALL, WRITE_COUNT };
enum order { ORDER_RANDOM, ORDER_QUEUE, ORDER_BURST, ORDER_SCATTERED, ORDER_COUNT };

struct phase {
    uint32_t sizes[PLAN_SIZES]; /* ascending; each request takes one at random */
    uint32_t blocks;            /* in each set */
    uint32_t passes;            /* by each thread; one replaces as many blocks as a set holds */
};

struct plan {
    uint32_t seed;
    enum call call;
    enum writing writing;
    enum order order;
    uint32_t align;           /* 0 unless the call is CALL_ALIGNED */
    uint32_t threads, sets;   /* threads that share blocks pass a spare set around */
    uint32_t survivor_one_in; /* or 0 */
    uint32_t trims;           /* calls to malloc_trim in each phase */
    uint32_t live_bytes;      /* the most that the sets hold together, on average */
    bool is_shifting;
    struct phase phases[PLAN_PHASES];
};

void plan_draw(struct plan *plan, uint32_t seed);

/* One line, with no newline. */
void plan_describe(const struct plan *plan, char text[PLAN_DESCRIPTION_BYTES]);

#endif
