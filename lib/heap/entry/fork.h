/* Keeps the heap whole across fork. */
#ifndef SNUG_FORK_H
#define SNUG_FORK_H

/* Registers the fork handlers unless that is done. The earlier the better: handlers registered
 * later run while the heap is unlocked, and so may wait for threads that allocate. */
void fork_guard(void);

#endif
