/* Where a table comes from. Failure ends the program, with the cause. */
#ifndef SNUG_SOURCE_H
#define SNUG_SOURCE_H

#include "profile/table.h"

#include <sys/types.h>

struct source {
    const struct profile_table *table;
    const struct profile_process *only; /* NULL for all of the table's processes */
    const char *moment;                 /* to which the live figures belong: "at exit" */
    pid_t pid;                          /* of a process that is running; else 0 */
    uint64_t resident;                  /* the same */
    int status;                         /* of a command that was run, as wait gives it */
};

/* Runs the command, and waits for all that it starts. `hides_output` sends its stdout to stderr. */
struct source source_run(const char *const *argv, uint32_t interval, bool hides_output);

struct source source_attach(pid_t pid);

/* A file from snug_write_profile. */
struct source source_load(const char *path);

#endif
