/* What a short life costs. An operation is one thread or process that allocates a little and ends.
 */
#include "measure/probe/malloc_owner.h"
#include "workloads/liveset.h"
#include "workloads/thread.h"

#include <libgen.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void *start_threads(const struct workload *workload, unsigned thread)
{
    return liveset_create(workload, thread);
}

static void *live_briefly(void *set)
{
    liveset_fill(set);
    liveset_empty(set);
    return nullptr;
}

static uint64_t run_thread(void *set)
{
    pthread_join(thread_start(live_briefly, set), nullptr);
    return 1;
}

const struct pattern pattern_thread_start = {.start = start_threads, .round = run_thread};

static void *start_processes([[maybe_unused]] const struct workload *workload, unsigned thread)
{
    /* The owner of malloc is known by now, and the check would only add its own cost to each child.
     */
    const char *preload = getenv("LD_PRELOAD");
    if (!thread && getenv(MALLOC_OWNER_LOG) && preload && strchr(preload, ':'))
        setenv("LD_PRELOAD", strchr(preload, ':') + 1, 1);

    char self[PATH_MAX], *path = scratch_map(PATH_MAX);
    if (!realpath("/proc/self/exe", self))
        err(EXIT_FAILURE, "/proc/self/exe");
    snprintf(path, PATH_MAX, "%s/brief", dirname(self));
    return path;
}

static uint64_t run_process(void *path)
{
    pid_t child;
    int status;
    char *argv[] = {path, nullptr};
    if (posix_spawn(&child, path, nullptr, nullptr, argv, environ) ||
        waitpid(child, &status, 0) < 0 || status)
        errx(EXIT_FAILURE, "%s failed", argv[0]);
    return 1;
}

const struct pattern pattern_process_start = {.start = start_processes, .round = run_process};
