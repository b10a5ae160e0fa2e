/* Stands between a user and a child so that the child seems to be this process. */
#ifndef SNUG_SUPERVISOR_H
#define SNUG_SUPERVISOR_H

#include <sys/resource.h>

/* Runs the program to its end, passing on the signals meant for it. Returns its wait status. */
int supervisor_run(const char *path, const char *const *argv, struct rusage *usage);

/* Ends this process with the same exit status or signal. */
_Noreturn void supervisor_exit(int status);

#endif
