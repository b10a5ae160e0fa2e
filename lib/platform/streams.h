/* glibc's lock on its list of streams. Its fork takes that lock after the prepare handlers, and the
 * holder may be waiting for a stream whose owner is allocating. So the heap's handlers take it
 * first; it is recursive. Other C libraries have no such lock. */
#ifndef SNUG_STREAMS_H
#define SNUG_STREAMS_H

#include <stdio.h>

#ifdef __GLIBC__
void streams_lock(void) __asm__("_IO_list_lock");
void streams_unlock(void) __asm__("_IO_list_unlock");
void streams_reset_lock(void) __asm__("_IO_list_resetlock");
#else
#define streams_lock() ((void)0)
#define streams_unlock() ((void)0)
#define streams_reset_lock() ((void)0)
#endif

#endif
