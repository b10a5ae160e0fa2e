/* The one policy for what goes back to the system. There is no background thread, so three rules
 * run on the slow paths:
 *
 * The cap covers a process that frees and then idles. Spare memory beyond it goes back at once.
 * The clock covers a busy one. Spare memory that a whole second did not need goes back.
 * The ceiling keeps the peak low. Before the heap passes it, spare memory is reused or given back.
 *
 * The cap and the ceiling give way when holding to them makes the process fetch the same memory
 * again and again. */
#ifndef SNUG_RECLAIM_H
#define SNUG_RECLAIM_H

#include "platform/lock.h"

#include <stddef.h>
#include <stdint.h>

/* Changed under the lock, and read without it. */
struct reclaim {
    struct lock lock;
    size_t cap_raise;
    size_t released_by_cap; /* lately, and not yet wanted again */
    size_t least_spare;     /* since the last tick; changed without the lock too */
    size_t peak;            /* of the bytes in use when the ceiling was reached */
    size_t ceiling;
    size_t ceiling_raise;
    uint32_t last_tick;
    uint32_t last_tidy;
    uint32_t tidy_cost; /* estimated, in microseconds */
};

PROCESS_WIDE extern struct reclaim snug_private_reclaim;

/* Applies the cap and the clock. Call it after each slow path, with no lock held. */
void reclaim_poll(void);

/* Around taking `bytes` that are not resident. The first returns true if it has freed pages that
 * may serve instead. */
bool reclaim_before_growth(size_t bytes);
void reclaim_after_growth(size_t bytes);

/* Gives back all that this thread can reach, and returns how many resident bytes. */
size_t reclaim_everything(void);

#endif
