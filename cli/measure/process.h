/* What starting another program takes. No shell ever parses an argument. */
#ifndef SNUG_PROCESS_H
#define SNUG_PROCESS_H

#include <sys/types.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

/* The program that `name` means under PATH, or NULL with errno set. */
char *process_find(const char *name);

/* Ends this process as a shell would for a program that it cannot start, given errno. */
[[noreturn]] void process_cannot_run(const char *name);

/* As fork, but the child gets `orphan_signal` if this process dies first. Failure ends the program.
 */
pid_t process_fork(int orphan_signal);

/* As execvp, so /bin/sh runs a script that has no #! line. */
[[noreturn]] void process_exec(const char *path, const char *const *argv);

/* Returns the wait status. */
int process_wait(pid_t child);

/* An empty file in memory, closed on exec. */
int process_scratch_file(void);

/* A name by which other processes can open this one's `fd`, for as long as this one lives. */
char *process_fd_path(int fd);

/* A name for `library` that LD_PRELOAD will not split. If it is not `library` itself, it is a
 * process_fd_path. */
const char *process_preload_name(const char *library);

/* Puts `name` first in LD_PRELOAD. */
void process_preload(const char *name);

/* Sets SNUG_MIN_ALIGN, unless `align` is 0. */
void process_set_min_align(size_t align);

#endif
