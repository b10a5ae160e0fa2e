#include "measure/job.h"

#include "measure/probe/stopwatch.h"
#include "measure/process.h"
#include "measure/text.h"

#include <math.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GRACE_SECONDS = 5 };

static volatile sig_atomic_t groups[2];

static void end_with_jobs(int number)
{
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (groups[i])
            kill(-groups[i], SIGTERM);
    signal(number, SIG_DFL);
    raise(number);
}

/* A terminal's signals reach only this process's group. */
static void catch_fatal_signals(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        if (signal(fatal[i], end_with_jobs) == SIG_IGN)
            signal(fatal[i], SIG_IGN);
}

struct job job_fork(void)
{
    catch_fatal_signals();
    pid_t leader = process_fork(SIGTERM);
    setpgid(leader, 0); /* in both processes, since either may run first */
    if (leader) {
        groups[groups[0] != 0] = leader;
    } else {
        /* A prompt on the terminal must fail, and not stop the job for ever. */
        signal(SIGTTIN, SIG_IGN);
        signal(SIGTTOU, SIG_IGN);
    }
    return (struct job){.leader = leader};
}

static double seconds_in(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

/* Collects the children that have ended among `which`, as wait4 means it. True if none is left. */
static bool collect(struct job *job, pid_t which)
{
    struct rusage used;
    int status;
    pid_t child;
    while ((child = wait4(which, &status, WNOHANG, &used)) > 0) {
        job->usage.processor_seconds += seconds_in(used.ru_utime) + seconds_in(used.ru_stime);
        job->usage.page_faults += (double)(used.ru_minflt + used.ru_majflt);
        job->usage.peak_bytes = fmax(job->usage.peak_bytes, 1024 * (double)used.ru_maxrss);
        if (child == job->leader) {
            job->has_ended = true;
            job->status = status;
        }
    }
    return child < 0;
}

static bool await(struct job *job, pid_t which, double seconds)
{
    sigset_t ended, before;
    sigemptyset(&ended);
    sigaddset(&ended, SIGCHLD);
    sigprocmask(SIG_BLOCK, &ended, &before);
    double deadline = stopwatch_now() + seconds;
    bool is_over;
    while (!(is_over = collect(job, which)) && (seconds = deadline - stopwatch_now()) > 0) {
        struct timespec pause = {.tv_nsec = (long)(fmin(seconds, 0.5) * 1e9)};
        sigtimedwait(&ended, nullptr, &pause);
    }
    sigprocmask(SIG_SETMASK, &before, nullptr);
    return is_over;
}

bool job_wait(struct job *job, double seconds)
{
    return job->has_ended || await(job, job->leader, seconds);
}

void job_stop(struct job *job)
{
    /* A wrapper script dies before the program that it started, which then becomes our child. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    kill(-job->leader, SIGTERM);
    await(job, -job->leader, GRACE_SECONDS);
    kill(-job->leader, SIGKILL);
    await(job, -job->leader, INFINITY);
    if (!job->has_ended) {
        kill(job->leader, SIGKILL); /* it has left its group */
        job_wait(job, INFINITY);
    }
    prctl(PR_SET_CHILD_SUBREAPER, 0);
}

bool job_release(struct job *job)
{
    groups[groups[0] != job->leader] = 0;
    return !kill(-job->leader, 0);
}
