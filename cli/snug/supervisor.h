/* Stands between a user and a child so that the child seems to be this process. */
#ifndef SNUG_SUPERVISOR_H
#define SNUG_SUPERVISOR_H

#include <sys/resource.h>
#include <sys/types.h>

/* As fork, but no signal is lost before supervisor_wait. */
pid_t supervisor_fork(void);

/* Passes on the signals meant for the child until it ends. Returns its wait status. */
int supervisor_wait(pid_t child, struct rusage *usage);

/* Waits for the processes that the child left behind, until a signal asks this one to end. They are
 * this process's only if it called supervisor_adopt_orphans before the fork. */
void supervisor_adopt_orphans(void);
void supervisor_wait_for_orphans(void);

/* Ends this process with the same exit status or signal. */
[[noreturn]] void supervisor_exit(int status);

#endif
