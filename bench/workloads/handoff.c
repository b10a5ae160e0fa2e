/* A producer allocates and writes; a consumer thread reads and frees. An operation is one block.
 * Blocks travel in batches through a ring, so that the queue costs little beside the allocator. */
#include "workloads/liveset.h"
#include "workloads/thread.h"

#include <sched.h>
#include <snug/align.h>
#include <stdatomic.h>

enum { BATCH = 128, ROUND_BATCHES = 16, SPINS_BEFORE_YIELD = 200 };

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it keeps the counters apart */
struct handoff {
    struct liveset *set; /* its blocks are the ring */
    size_t ring_batches;
    pthread_t consumer;
    alignas(2 * SNUG_CACHE_LINE) atomic_size_t produced;
    atomic_bool is_over;
    alignas(2 * SNUG_CACHE_LINE) atomic_size_t consumed;
    struct workload shape;
};

static void pause_briefly(unsigned *spins)
{
    if (++*spins > SPINS_BEFORE_YIELD)
        sched_yield();
}

static void *consume(void *state)
{
    struct handoff *handoff = state;
    void (*release)(void *) = handoff->set->entry->release;
    void **ring = handoff->set->churn.blocks;
    uint32_t least_size = handoff->shape.size.least;

    for (size_t next = 0;; next++) {
        for (unsigned spins = 0; handoff->produced == next; pause_briefly(&spins))
            if (handoff->is_over && handoff->produced == next)
                return nullptr;
        void **batch = ring + next % handoff->ring_batches * BATCH;
        for (int i = 0; i < BATCH; i++) {
            if (entry_request_of(batch[i]).size < least_size)
                errx(EXIT_FAILURE, "a live block was overwritten");
            release(batch[i]);
        }
        atomic_store_explicit(&handoff->consumed, next + 1, memory_order_release);
    }
}

static void *start(const struct workload *workload, unsigned thread)
{
    struct handoff *handoff = scratch_map(sizeof *handoff);
    handoff->shape = *workload;
    handoff->shape.live = SNUG_ALIGN_UP((uint32_t)BATCH, workload->live);
    handoff->ring_batches = handoff->shape.live / BATCH;
    handoff->set = liveset_create(&handoff->shape, thread);
    liveset_fill(handoff->set);
    handoff->produced = handoff->ring_batches;
    handoff->consumer = thread_start(consume, handoff);
    return handoff;
}

static uint64_t produce(void *state)
{
    struct handoff *handoff = state;
    struct churn *churn = &handoff->set->churn;
    void *(*allocate)(struct request) = handoff->set->entry->allocate;
    uint64_t random = churn->random;

    for (size_t next = handoff->produced, end = next + ROUND_BATCHES; next != end; next++) {
        for (unsigned spins = 0; next - handoff->consumed == handoff->ring_batches;)
            pause_briefly(&spins);
        void **batch = churn->blocks + next % handoff->ring_batches * BATCH;
        for (int i = 0; i < BATCH; i++)
            batch[i] = allocate(churn_request(churn, random_next(&random)));
        atomic_store_explicit(&handoff->produced, next + 1, memory_order_release);
    }
    churn->random = random;
    return ROUND_BATCHES * BATCH;
}

static void finish(void *state)
{
    struct handoff *handoff = state;
    handoff->is_over = true;
    pthread_join(handoff->consumer, nullptr);
}

const struct pattern pattern_handoff = {.start = start, .round = produce, .finish = finish};
