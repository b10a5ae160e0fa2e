/* A child in a process group of its own, so that it can be stopped with all that it has started.
 * A signal that ends this process ends its jobs too. */
#ifndef SNUG_JOB_H
#define SNUG_JOB_H

#include <sys/types.h>

/* What the processes that have been waited for used. The peak is the largest one's. */
struct usage {
    double processor_seconds, page_faults, peak_bytes;
};

struct job {
    pid_t leader;
    bool has_ended; /* the leader has; `status` is then its wait status */
    int status;
    struct usage usage;
};

/* Returns in both processes, with a leader of 0 in the child. At most two jobs run at a time. */
struct job job_fork(void);

/* Waits for the leader, for at most `seconds`, which may be infinite. Returns has_ended. */
bool job_wait(struct job *job, double seconds);

/* Sends the group SIGTERM, and SIGKILL if that does not end it soon, and waits for it. */
void job_stop(struct job *job);

/* Forgets a job whose leader has ended. Returns whether others of its group run on. */
bool job_release(struct job *job);

#endif
