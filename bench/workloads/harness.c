/* Threads work in phases, and each does the same number of rounds in a phase. Warm-up phases go on
 * until the heap stops growing; the last of them sets the size of the one phase that is timed. */
#include "workloads/harness.h"

#include "measure/probe/stopwatch.h"
#include "workloads/liveset.h"
#include "workloads/thread.h"

#include <math.h>
#include <stdatomic.h>
#include <sys/resource.h>

/* As shares of the timed phase. Some allocators fault pages in for ever, so warm-up has a limit,
 * which is higher while peak memory is still rising. */
static const double warm_up_phase = 0.25, faulting_limit = 1, growing_limit = 10;
static const double least_timed = 0.4;

enum { SETTLED_GROWTH_ONE_IN = 1000, MOST_GROWTH = 16 };

/* Thread 0 changes this between two barriers, while the others wait. */
struct phase {
    size_t rounds; /* 0 once the work is over */
    bool is_timed;
    double started;
    struct rusage usage_before;
    alignas(8) _Atomic uint64_t operations;
};

struct harness {
    const struct workload *workload;
    double seconds, warmed_up, result;
    size_t fixed_rounds;
    pthread_barrier_t barrier;
    atomic_uint threads_started;
    struct phase phase;
};

static void begin_phase(struct harness *harness, double rounds, bool is_timed)
{
    harness->phase.rounds = (size_t)fmax(round(rounds), 1);
    harness->phase.is_timed = is_timed;
    harness->phase.operations = 0;
    getrusage(RUSAGE_SELF, &harness->phase.usage_before);
    harness->phase.started = stopwatch_now();
}

/* `share` is the length of the phase just ended. */
static bool is_warm(const struct harness *harness, double share)
{
    if (harness->warmed_up > growing_limit * harness->seconds)
        return true;
    if (share < warm_up_phase / 2)
        return false; /* too short to tell */

    const struct rusage *before = &harness->phase.usage_before;
    struct rusage now;
    getrusage(RUSAGE_SELF, &now);
    bool is_growing = now.ru_maxrss - before->ru_maxrss > now.ru_maxrss / SETTLED_GROWTH_ONE_IN;
    return now.ru_minflt == before->ru_minflt ||
           (!is_growing && harness->warmed_up > faulting_limit * harness->seconds);
}

static void end_phase(struct harness *harness)
{
    struct phase *phase = &harness->phase;
    double elapsed = stopwatch_now() - phase->started, rounds = (double)phase->rounds;
    double share = elapsed / harness->seconds;
    /* A timed phase that ends far too soon was sized on an unsettled heap, and is redone. */
    if (phase->is_timed && (share > least_timed || harness->fixed_rounds)) {
        harness->result = 1e9 * elapsed / (double)phase->operations;
        phase->rounds = 0;
        return;
    }

    harness->warmed_up += elapsed;
    if (harness->fixed_rounds)
        begin_phase(harness, (double)harness->fixed_rounds, true);
    else if (phase->is_timed || is_warm(harness, share))
        begin_phase(harness, rounds / share, true);
    else
        begin_phase(harness, rounds * fmin(warm_up_phase / share, MOST_GROWTH), false);
}

static void work(struct harness *harness, unsigned thread)
{
    const struct pattern *pattern = harness->workload->pattern;
    void *state = pattern->start(harness->workload, thread);
    pthread_barrier_wait(&harness->barrier);
    if (!thread)
        begin_phase(harness, 1, pattern->is_cold);

    for (;;) {
        pthread_barrier_wait(&harness->barrier);
        if (!harness->phase.rounds)
            break;
        uint64_t operations = 0;
        for (size_t left = harness->phase.rounds; left; left--)
            operations += pattern->round(state);
        harness->phase.operations += operations;
        pthread_barrier_wait(&harness->barrier);
        if (!thread)
            end_phase(harness);
    }
    if (pattern->finish)
        pattern->finish(state);
}

static void *help(void *argument)
{
    struct harness *harness = argument;
    work(harness, atomic_fetch_add(&harness->threads_started, 1) + 1);
    return nullptr;
}

double harness_run(const struct workload *workload, double seconds, size_t rounds)
{
    unsigned count = workload->threads ? workload->threads : 1;
    struct harness harness = {
        .workload = workload,
        .seconds = seconds * (workload->time_factor ? workload->time_factor : 1),
        .fixed_rounds = workload->pattern->is_cold ? 1 : rounds,
    };
    pthread_barrier_init(&harness.barrier, nullptr, count);
    if (workload->is_aged)
        liveset_age_heap(workload->seed);

    /* The main thread works too: allocators may be faster in a process that has no others. */
    pthread_t helpers[HARNESS_THREAD_LIMIT];
    for (unsigned i = 1; i < count; i++)
        helpers[i] = thread_start(help, &harness);
    work(&harness, 0);
    for (unsigned i = 1; i < count; i++)
        pthread_join(helpers[i], nullptr);
    return harness.result;
}
