/* SNUG_PROFILE and SNUG_REPORT from start-up to exit: which table is written, and where it goes. */
#ifndef SNUG_SESSION_H
#define SNUG_SESSION_H

#include "profile/recorder.h"

struct session_request {
    const char *report;  /* SNUG_REPORT's value, or NULL */
    const char *segment; /* of a command's table, in decimal; or NULL */
    uint32_t interval;   /* for a profile of the process's own, or 0 */
};

/* Called once, before the first allocation. Starts the recorder and returns the interval to sample
 * at, or 0 if there is nothing to record. What is unusable gets a line on stderr. */
uint32_t session_start(struct session_request request, struct recorder_heap heap);

/* As snug_write_profile. */
bool session_write_profile(const char *path);

#endif
