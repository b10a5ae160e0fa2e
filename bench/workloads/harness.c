#include "workloads/harness.h"

#include "measure/probe/stopwatch.h"
#include "workloads/liveset.h"
#include "workloads/thread.h"

#include <math.h>

static const double warm_up_share = 0.25;

struct harness {
    const struct workload *workload;
    size_t rounds;
    pthread_barrier_t barrier;
    double started; /* written by one thread, between two barriers */
    double seconds;
};

struct worker {
    struct harness *harness;
    pthread_t thread;
    unsigned index;
    uint64_t operations;
    double ended;
};

/* The threads set off together, and all stop at one deadline. */
static void run_phase(struct worker *worker, void *state, double seconds, size_t rounds)
{
    struct harness *harness = worker->harness;
    if (pthread_barrier_wait(&harness->barrier)) /* nonzero in just one thread */
        harness->started = stopwatch_now();
    pthread_barrier_wait(&harness->barrier);

    double deadline = harness->started + seconds, now;
    uint64_t operations = 0;
    size_t done = 0;
    do {
        operations += harness->workload->pattern->round(state);
        now = stopwatch_now();
    } while (harness->rounds ? ++done < rounds : now < deadline);
    worker->operations = operations;
    worker->ended = now;
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    struct harness *harness = worker->harness;
    const struct pattern *pattern = harness->workload->pattern;

    void *state = pattern->start(harness->workload, worker->index);
    run_phase(worker, state, harness->seconds * warm_up_share, 1);
    run_phase(worker, state, harness->seconds, harness->rounds);
    pthread_barrier_wait(&harness->barrier);
    if (pattern->finish)
        pattern->finish(state);
    return NULL;
}

double harness_run(const struct workload *workload, double seconds, size_t rounds)
{
    unsigned count = workload->threads ? workload->threads : 1;
    struct harness harness = {
        .workload = workload,
        .rounds = rounds,
        .seconds = seconds * (workload->time_factor ? workload->time_factor : 1),
    };
    pthread_barrier_init(&harness.barrier, NULL, count);
    if (workload->is_aged)
        liveset_age_heap(workload->seed);

    /* The main thread is a worker too: allocators may be faster in a process with no others. */
    struct worker *workers = scratch_map(count * sizeof *workers);
    for (unsigned i = 0; i < count; i++) {
        workers[i] = (struct worker){.harness = &harness, .index = i};
        if (i)
            workers[i].thread = thread_start(work, &workers[i]);
    }
    work(&workers[0]);

    double ended = 0, operations = 0;
    for (unsigned i = 0; i < count; i++) {
        if (i)
            pthread_join(workers[i].thread, NULL);
        ended = fmax(ended, workers[i].ended);
        operations += (double)workers[i].operations;
    }
    return 1e9 * (ended - harness.started) / operations;
}
