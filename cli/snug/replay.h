/* Gives every run of a command the same standard input. A pipe is recorded while the first run
 * reads it, so one that never ends holds nothing up unless the command itself waits for it. */
#ifndef SNUG_REPLAY_H
#define SNUG_REPLAY_H

#include <sys/types.h>

struct replay {
    const char *first, *later; /* paths for a trial's input; NULL if stdin is a terminal */
    pid_t recorder;
};

struct replay replay_start(void);

/* Call it after the first run. */
void replay_stop_recording(struct replay *replay);

#endif
