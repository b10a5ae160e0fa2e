#include "workloads/random/crew.h"

#include "workloads/random/block.h"
#include "workloads/scratch.h"
#include "workloads/thread.h"

#include <malloc.h>
#include <stdatomic.h>
#include <unistd.h>

/* Small stacks, so that the address space reported is the heap's. */
enum { STACK_BYTES = 256 << 10 };

/* Survivors hold up to this fraction of the live bytes or blocks; then the oldest make room. */
enum { SURVIVOR_SHARE = 2 };

struct set {
    alignas(2 * SNUG_CACHE_LINE) char **slots;
    uint32_t count;
};

struct survivors {
    char **slots; /* a ring */
    uint32_t capacity, oldest, count;
    size_t bytes;
};

struct worker {
    alignas(2 * SNUG_CACHE_LINE) uint64_t random;
    const struct phase *phase;
    struct set *set;
    struct survivors survivors;
    uint64_t steps_to_trim, trim_period; /* only the first worker trims */
    pthread_t thread;
};

static const struct plan *plan;
static struct worker workers[PLAN_MOST_THREADS];
static struct set sets[PLAN_MOST_THREADS + 1];
static struct set *_Atomic spare_set;
static pthread_barrier_t barrier;

static uint32_t wrap(uint32_t index, uint32_t count)
{
    return index < count ? index : index - count;
}

static void survivors_free_oldest(struct survivors *survivors)
{
    char **slot = &survivors->slots[survivors->oldest];
    survivors->bytes -= block_verify(plan, slot);
    free(*slot);
    survivors->oldest = wrap(survivors->oldest + 1, survivors->capacity);
    survivors->count--;
}

static void survivors_add(struct survivors *survivors, char *block, uint32_t size)
{
    while (survivors->count == survivors->capacity ||
           survivors->bytes > plan->live_bytes / SURVIVOR_SHARE / plan->threads)
        survivors_free_oldest(survivors);
    char **slot =
        &survivors->slots[wrap(survivors->oldest + survivors->count++, survivors->capacity)];
    *slot = block;
    block_stamp(plan, slot, size);
    survivors->bytes += size;
}

static inline void acquire(struct worker *worker, char **slot)
{
    block_create(plan, slot, worker->phase->sizes[random_below(&worker->random, PLAN_SIZES)]);
    if (worker->trim_period && !--worker->steps_to_trim) {
        worker->steps_to_trim = worker->trim_period;
        malloc_trim(0);
    }
}

static inline void release(struct worker *worker, char **slot)
{
    uint32_t size = block_verify(plan, slot);
    if (plan->survivor_one_in && !random_below(&worker->random, plan->survivor_one_in))
        survivors_add(&worker->survivors, *slot, size);
    else
        free(*slot);
}

static void resize_set(struct worker *worker, struct set *set, uint32_t count)
{
    while (set->count > count)
        release(worker, &set->slots[--set->count]);
    while (set->count < count)
        acquire(worker, &set->slots[set->count++]);
}

static uint32_t common_divisor(uint32_t a, uint32_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

static void empty_set(struct worker *worker, struct set *set)
{
    bool is_scattered = plan->order == ORDER_RANDOM || plan->order == ORDER_SCATTERED;
    uint32_t count = set->count, stride = 1;
    /* A stride that shares no factor with the count visits every slot once. */
    if (is_scattered && count) {
        stride += random_below(&worker->random, count);
        while (common_divisor(count, stride) != 1)
            stride--;
    }
    for (uint32_t index = 0; set->count; set->count--, index = wrap(index + stride, count))
        release(worker, &set->slots[index]);
}

/* A pass ends with the set full, so the peak of live bytes does not depend on the scheduler. */
static void run_pass(struct worker *worker)
{
    struct set *set = worker->set;
    bool is_burst = plan->order == ORDER_BURST || plan->order == ORDER_SCATTERED;
    if (is_burst)
        empty_set(worker, set);
    resize_set(worker, set, worker->phase->blocks);
    for (uint32_t step = 0; !is_burst && step < set->count; step++) {
        uint32_t index =
            plan->order == ORDER_QUEUE ? step : random_below(&worker->random, set->count);
        release(worker, &set->slots[index]);
        acquire(worker, &set->slots[index]);
    }
    if (plan->sets > plan->threads)
        worker->set = atomic_exchange(&spare_set, set);
}

static void work(struct worker *worker)
{
    for (const struct phase *phase = plan->phases; phase < plan->phases + PLAN_PHASES; phase++) {
        worker->phase = phase;
        if (worker == workers && plan->trims) {
            uint64_t steps = (uint64_t)phase->passes * phase->blocks;
            worker->steps_to_trim = worker->trim_period = (steps + plan->trims - 1) / plan->trims;
        }
        for (uint32_t pass = 0; pass < phase->passes; pass++)
            run_pass(worker);
        pthread_barrier_wait(&barrier);
    }
    empty_set(worker, worker->set);
    if (worker == workers)
        empty_set(worker, spare_set);
    pthread_barrier_wait(&barrier);
}

static void finish(struct worker *worker)
{
    pthread_barrier_wait(&barrier);
    while (worker->survivors.count)
        survivors_free_oldest(&worker->survivors);
}

static void *help(void *worker)
{
    work(worker);
    finish(worker);
    return nullptr;
}

static char **map_slots(uint32_t count, size_t *total_bytes)
{
    size_t bytes = SNUG_ALIGN_UP((size_t)getpagesize(), count * sizeof(char *));
    *total_bytes += bytes;
    return scratch_map(bytes);
}

size_t crew_prepare(const struct plan *drawn)
{
    plan = drawn;
    uint32_t blocks = 0;
    for (const struct phase *phase = plan->phases; phase < plan->phases + PLAN_PHASES; phase++)
        blocks = phase->blocks > blocks ? phase->blocks : blocks;

    size_t bytes = 0;
    for (uint32_t i = 0; i < plan->sets; i++)
        sets[i].slots = map_slots(blocks, &bytes);
    spare_set = &sets[plan->threads];
    for (uint32_t i = 0; i < plan->threads; i++) {
        workers[i] = (struct worker){.random = random_seed(plan->seed, 1 + i), .set = &sets[i]};
        workers[i].survivors.capacity = 1 + (plan->survivor_one_in ? blocks / SURVIVOR_SHARE : 0);
        workers[i].survivors.slots = map_slots(workers[i].survivors.capacity, &bytes);
    }

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_setattr_default_np(&attributes);
    pthread_barrier_init(&barrier, nullptr, plan->threads);
    return bytes;
}

void crew_run(void)
{
    for (uint32_t i = 1; i < plan->threads; i++)
        workers[i].thread = thread_start(help, &workers[i]);
    work(workers);
}

void crew_finish(void)
{
    finish(workers);
    for (uint32_t i = 1; i < plan->threads; i++)
        pthread_join(workers[i].thread, nullptr);
}
